"""The table as one seat sees it: the ship, the players, its hand, and a button for each choice."""

from collections import Counter

from arkham_envs.core import svg
from arkham_envs.core.piles import has, members
from arkham_envs.core.state import EVERYONE
from arkham_envs.core.svg import INK, LINE, MUTED, TINTS, WHITE, Box, Canvas
from arkham_envs.core.text import listed, plural
from arkham_envs.games.unfathomable import choices, ship, text
from arkham_envs.games.unfathomable import components as c
from arkham_envs.games.unfathomable.check_abilities import TakeFromCheck
from arkham_envs.games.unfathomable.checks import ZeroCards
from arkham_envs.games.unfathomable.peeks import Sort
from arkham_envs.games.unfathomable.ship import NONE
from arkham_envs.games.unfathomable.state import ShipState
from arkham_envs.games.unfathomable.talk import TOKEN_WORDS, Talk
from arkham_envs.games.unfathomable.windows import power_words

KIND_COLOURS = (svg.ORANGE, svg.PURPLE, svg.GREEN, svg.RED, svg.BLUE, svg.CHOICE, MUTED)
ROOM_NUMBERS = ("1-2", "3", "4", "5", "6", "7-8")
# From the Deep Ones on: each figure's name, its mark in a crowded space, and its colour.
PIECES = (
    ("Deep One", "D", svg.GREEN), ("passenger", "P", svg.BLUE), ("Dagon", "Da", svg.RED),
    ("Hydra", "Hy", svg.RED), ("Shoggoth", "Sh", svg.PURPLE), ("Spirit", "Sp", svg.PURPLE),
    ("Tendril", "Te", svg.PURPLE),
)  # fmt: skip
SEA = Box(8, 42, 880, 402)
HULL = ((10, 243), (30, 95), (810, 95), (816, 243), (810, 391), (30, 391))
COLUMNS = (36, 232, 428, 624)  # the bow is on the left
BOXES = [
    *(Box(x, y, 180, 42) for rows in ((46, 398), (101, 343)) for x in COLUMNS for y in rows),
    Box(36, 207, 180, 72),
    *(Box(x, y, 180, 56) for x in COLUMNS[1:3] for y in (157, 273)),
    Box(624, 207, 180, 72),
    Box(252, 223, 160, 40),
    Box(448, 223, 160, 40),
    Box(820, 150, 64, 186),
]


def draw(state: ShipState, seat: int) -> str:
    canvas = _final_table(state) if state.over else svg.table(state, seat, text.moment(state))
    _routes(canvas)
    for space in range(ship.SPACES):
        _space(canvas, state, space)
    side = Box(894, 42, 378, 402)
    voyage, rest = side.cut_top(124, 5)
    _voyage(canvas, state, voyage)
    _news(canvas, state, seat, rest)
    for player, box in enumerate(Box(8, 450, 1264, 136).columns(state.places, 6)):
        _player(canvas, state, seat, player, box)
    hand, rest = Box(8, 592, 1264, 202).cut_left(470, 6)
    _hand(canvas, state, seat, hand)
    if canvas.legal:
        _buttons(canvas, state, canvas.panel(rest, "Your choices"))
    else:
        _history(canvas, state, rest)
    return canvas.svg()


def _final_table(state: ShipState) -> Canvas:
    """The shared bar says "won" or "lost", which here depends on the seat."""
    canvas = Canvas(svg.WIDTH, svg.HEIGHT, f"The table of {state.game.spec.title}")
    canvas.rect(Box(0, 0, svg.WIDTH, 36), INK, radius=0)
    canvas.label(Box(12, 2, svg.WIDTH - 24, 32), text.ending(state), 16, WHITE, bold=True)
    return canvas


def _fits(box: Box, words: str, size: float) -> bool:
    lines = svg.wrap(words, box.width, size)
    narrow = all(svg.text_width(line, size) <= box.width for line in lines)
    return narrow and len(lines) <= max(1, int(box.height / (size * svg.LEADING)))


def _grid(box: Box, columns: int, rows: int, gap: float) -> list[Box]:
    return [cell for column in box.columns(columns, gap) for cell in column.rows(rows, gap)]


# The ship


def _routes(canvas: Canvas) -> None:
    canvas.rect(SEA, TINTS[svg.BLUE])
    canvas.polygon(HULL, TINTS[svg.ORANGE], stroke=svg.ORANGE, stroke_width=2)
    for space in range(ship.BRIDGE):
        end, x = BOXES[ship.inward(space)], BOXES[space].centre[0]
        start = BOXES[space]
        if space % 2:
            canvas.arrow((x, start.y), (x, end.y + end.height), MUTED)
        else:
            canvas.arrow((x, start.y + start.height), (x, end.y), MUTED)
    for space in range(ship.D1, ship.DEEP):
        row = ship.DECK if space < ship.BRIDGE else ship.ROOMS | ship.QUARTERS
        for other in members(ship.NEIGHBOURS[space] & row):
            start, end = BOXES[space], BOXES[other]
            if other > space:
                # A route across the ship passes beside whatever lies between its ends.
                aside = -80 if start.x == end.x else 0
                if aside and space < ship.BRIDGE:
                    aside = -98 if space == ship.D1 else 96
                    for y in (start.centre[1], end.centre[1]):
                        canvas.line((start.centre[0], y), (start.centre[0] + aside, y), LINE, 4)
                (x, y), (end_x, end_y) = start.centre, end.centre
                canvas.line((x + aside, y), (end_x + aside, end_y), LINE, 4)


def _space(canvas: Canvas, state: ShipState, space: int) -> None:
    box, damaged = BOXES[space], has(state.damaged, space)
    wet = space < ship.D1 or space == ship.DEEP
    fill = TINTS[svg.RED] if damaged else TINTS[MUTED] if has(ship.QUARTERS, space) else WHITE
    name = ship.space_name(space).removeprefix("the ")
    if has(ship.ROOMS, space):
        name = f"{ROOM_NUMBERS[space - ship.BRIDGE]} {name}"
    head, body = box.inset(3).cut_top(16, 1)
    with canvas.clickable(box, choices.SPACE + space):
        edge = svg.BLUE if wet else svg.RED if damaged else MUTED
        canvas.rect(box, TINTS[svg.BLUE] if wet else fill, stroke=edge, stroke_width=1 + damaged)
        aboard = members(state.present[space] & ship.CHARACTERS)
        title, pawns = head.cut_left(head.width - 17 * len(aboard))
        if has(ship.QUARTERS, space):
            title, pawns = head, body._replace(width=17 * len(aboard))
        canvas.label(title, name, 11, bold=True)
        if damaged:
            note, body = body.cut_top(13, 1)
            canvas.label(note, f"DAMAGED: {text.repair_cost(state, space)}", 10, svg.RED, bold=True)
    for player, spot in zip(aboard, pawns.columns(len(aboard)), strict=False):
        with canvas.group(state.name(player)):
            canvas.pawn(spot, str(player), acting=player == state.current and not state.over)
    _pieces(canvas, state, space, body)


def _pieces(canvas: Canvas, state: ShipState, space: int, box: Box) -> None:
    figures = members(state.present[space] & ~ship.CHARACTERS & ~ship.ALL_ALLIES)
    allies = members(state.present[space] & ship.ALL_ALLIES)
    number = len(figures) + bool(allies)
    crowded = number > 2 and space != ship.DEEP
    spots = box._replace(height=18).columns(max(number, 2), 2)
    if space == ship.DEEP:
        spots = box.rows(5, 3)
    for figure, spot in zip(figures, spots, strict=False):
        name, mark, colour = PIECES[figure - ship.DEEP_ONE]
        action = choices.FIGURE + figure
        if figure <= ship.PASSENGER:
            action = (choices.DEEP_ONE_AT, choices.PASSENGER_AT)[figure - ship.DEEP_ONE] + space
            here = state.count_at(figure, space)
            name, mark = plural(here, name), f"{here}{mark}"
        with canvas.group(text.figure_words(state, figure, space)), canvas.clickable(spot, action):
            canvas.chip(spot, mark if crowded else name, colour, 10)
    if allies:
        name = f"{len(allies)} {'ally' if len(allies) == 1 else 'allies'}"
        with canvas.group(listed(map(state.name, allies))):
            canvas.chip(spots[number - 1], f"{len(allies)}A" if crowded else name, svg.ORANGE, 10)


# The panels


def _voyage(canvas: Canvas, state: ShipState, box: Box) -> None:
    awakening = "after the awakening" if state.awake else f"awakening at {c.AWAKENING}"
    body = canvas.panel(box, f"Distance {state.distance} of {c.HOME}, {awakening}")
    dials, rest = body.cut_top(40, 5)
    for name, value, dial in zip(
        c.RESOURCE_NAMES, state.resources, dials.columns(c.RESOURCES, 5), strict=True
    ):
        canvas.rect(dial, TINTS[svg.RED if value <= 3 else MUTED], stroke=LINE)
        number, words = dial.inset(2).cut_top(22)
        canvas.label(number, str(value), 18, bold=True, align="middle")
        canvas.label(words, name, 11, align="middle")
    tracks, foot = rest.cut_top(30, 3)
    for (name, at, end), column in zip(text.tracks(state), tracks.columns(3, 10), strict=False):
        title, steps = column.rows(2)
        canvas.label(title, f"{name} {'set aside' if at == NONE else f'{at} of {end}'}", 11)
        for step, spot in enumerate(steps.columns(end + 1, 2)):
            canvas.rect(spot, INK if step == at else WHITE, 3, stroke=MUTED)
    canvas.label(foot, text.supply(state), 11, MUTED)


def _news(canvas: Canvas, state: ShipState, seat: int, box: Box) -> None:
    now, rest = box.cut_top(178, 5)
    lines = [*text.pending(state, seat), *text.notices(state)]
    latest = [f"Last check: {text.check_words(record)}" for record in state.checks[-1:]]
    words = "\n".join(lines or latest) or "Nothing is pending."
    canvas.label(canvas.panel(now, "In progress"), words, 11.5, top=True)
    aboard = [ship.FIRST_ALLY + ally for ally in text.allies_aboard(state)]
    places = [f"{state.name(a)} in {ship.space_name(state.position[a])}" for a in aboard]
    lines = [f"Allies: {listed(places)}."] * state.content.expansion
    for index, deck in enumerate(state.decks):
        if seen := text.seen_places(seat, deck.top):
            names = (f"{at} {state.content.deck_card_name(index, card)}" for at, card in seen)
            lines.append(f"Top of {c.DECK_NAMES[index]}: {listed(names)}.")
    title = "Allies and cards seen" if state.content.expansion else "Cards seen"
    canvas.label(canvas.panel(rest, title), "\n".join(lines), 11, top=True)


def _player(canvas: Canvas, state: ShipState, seat: int, player: int, box: Box) -> None:
    # Actions count seats from the decider, and only the decider has any to click.
    with canvas.clickable(box, choices.FIGURE + state.relative(player, state.seat)):
        fill = TINTS[svg.RED] if has(state.traitors, player) else WHITE
        mine = player == seat
        canvas.rect(box, fill, stroke=INK if mine else LINE, stroke_width=1 + mine)
        head, body = box.inset(5).cut_top(17, 2)
        pawn, name = head.cut_left(18, 3)
        canvas.pawn(pawn, str(player), acting=player == state.current and not state.over)
        canvas.label(name, state.name(player) + " (you)" * mine, 12, bold=True)
        facts = [*text.titles(state, player), plural(state.hands[player].size(), "card")]
        if player == state.actor and not state.over:
            facts.append(plural(state.actions, "action"))
        lines = [listed(facts), f"Loyalty: {text.loyalty_cards(state, seat, player)}"]
        lines.append(f"Holds: {listed(text.holding_names(state, player))}")
        if seat not in (EVERYONE, player) and (seen := text.seen_hand(state, seat, player)):
            lines.append(f"Seen: {text.skill_names(seen)}")
        token, about = state.said[2 * player], state.said[2 * player + 1]
        if token != NONE:
            lines.append(f'"{_speech(token, about)}"')
        canvas.label(body, "\n".join(lines), 11, top=True)


def _speech(token: int, about: int) -> str:
    return list(TOKEN_WORDS.values())[token].replace("#", f"seat {about}")


def _hand(canvas: Canvas, state: ShipState, seat: int, box: Box) -> None:
    if seat == EVERYONE:
        lines = [f"Seat {p}: {text.skill_names(state.hands[p].cards)}" for p in range(state.places)]
        canvas.label(canvas.panel(box, "Hands"), "\n".join(lines), 11.5, top=True)
        return
    side = c.LOYALTY_NAMES[state.loyalty_of(seat)]
    body = canvas.panel(box, f"Your hand (you are a {side})").inset(2)
    cards = Counter(state.hands[seat].cards)
    rows = max(3, -(-len(cards) // 5))
    spots = [spot for row in body.rows(rows, 7) for spot in row.columns(5, 7)]
    # These two questions are about the check's cards, which may have twins in the hand.
    own = not isinstance(state.question, TakeFromCheck | ZeroCards)
    for (card, copies), spot in zip(cards.items(), spots, strict=False):
        power, colour = state.content.skills[card], KIND_COLOURS[card // c.VALUES]
        actions = [choices.PLAY + card] + [choices.CARD + card] * own
        with canvas.group(power_words(power)), canvas.clickable(spot, *actions):
            canvas.rect(spot, TINTS[colour], stroke=colour)
            words, number = text.skill_name(card), f" x{copies}" * (copies > 1)
            if rows > 4:
                canvas.label(spot.inset(1), words + number, 10, align="middle")
                continue
            head, rest = spot.inset(2).cut_top(14)
            canvas.label(head, words, 11, bold=True, align="middle")
            canvas.label(rest, power.name + number, 10, align="middle")


def _buttons(canvas: Canvas, state: ShipState, box: Box) -> None:
    number = len(canvas.legal)
    columns = 1 if number <= 3 else 2 if number <= 8 else 3 if number <= 15 else 5
    columns += number > 45
    spots = _grid(box.inset(2), columns, max(3, -(-number // columns)), 6 if number <= 30 else 3)
    for (action, label), spot in zip(canvas.legal.items(), spots, strict=False):
        room = Box(spot.x + 5, spot.y + 1, spot.width - 9, spot.height - 2)
        wordings = _wordings(state, action, label)
        words = next((words for words in wordings if _fits(room, words, 9)), wordings[-1])
        tooltip = "" if words == wordings[0] else wordings[0]
        with canvas.group(tooltip), canvas.clickable(spot.inset(1.5), action):
            canvas.rect(spot, TINTS[svg.CHOICE], 3)
            canvas.label(room, words, 12 if number <= 30 else 9.5)


def _wordings(state: ShipState, action: int, label: str) -> list[str]:
    """What a button could say, the longest first."""
    question = state.question
    if isinstance(question, Talk) and action != choices.PASS:
        token, about = question.meaning(state, action)
        name = list(TOKEN_WORDS)[token].replace("_", " ")
        return [_speech(token, about), name if about == NONE else f"{name}: seat {about}"]
    if isinstance(question, Sort):
        card = question.card(state, (action - choices.KEEP) % choices.MOST_LOOKED)
        return [f"{label.split()[0]} {text.card_words(state, question.deck, card)}", label]
    head, _, tail = label.partition(": ")
    brief = tail if head in choices.TOPICS else head
    return [label, brief, state.game.action_name(action)]


def _history(canvas: Canvas, state: ShipState, box: Box) -> None:
    left, right = box.columns(2, 6)
    checks = [text.check_words(record) for record in state.checks[-3:]]
    canvas.label(canvas.panel(left, "Latest checks"), "\n".join(checks), 11, top=True)
    deeds = [text.deed_words(state, deed) for deed in state.deeds[-8:]]
    canvas.label(canvas.panel(right, "Latest choices and talk"), "\n".join(deeds), 11, top=True)
