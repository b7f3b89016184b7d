"""A skill check, from the first card added to the last 0 card resolved."""

from typing import Any, Final, final

from librt.vecs import extend, vec
from mypy_extensions import i64

from arkham_envs.core.engine.piles import bit, has, zeros
from arkham_envs.core.engine.steps import Legal, Step
from arkham_envs.core.text import NO_EFFECT, conditional, plural
from arkham_envs.games.unfathomable.actions import ASK_ADD, ASK_ZERO, CARD, PASS, Effect, afresh
from arkham_envs.games.unfathomable.components import (
    AFTER,
    BOON,
    BOONS_OPPOSE,
    NOTHING,
    PRECHECK,
    TAINTS_ALL,
    TAINTS_OWN,
    TOTAL,
    TREACHERY,
    TREACHERY_SUPPORTS,
    VALUES,
    ZERO,
)
from arkham_envs.games.unfathomable.mechanics.chaos import take_chaos
from arkham_envs.games.unfathomable.mechanics.conduct import note_modifier
from arkham_envs.games.unfathomable.mechanics.events import (
    CANCELLED,
    CHECK,
    COUNTED,
    DOOMED,
    FACE_UP,
    FAIL,
    NO_CHAOS,
    PARTIAL,
    PASSED,
    RESULT_VERBS,
    Pending,
)
from arkham_envs.games.unfathomable.mechanics.grammar import skill_names
from arkham_envs.games.unfathomable.mechanics.hands import guess_gone, show, slip, take_skill
from arkham_envs.games.unfathomable.mechanics.records import RECENT, SUMMARY, CheckRecord, summarise
from arkham_envs.games.unfathomable.mechanics.ship import BRIG, NONE, SEATS
from arkham_envs.games.unfathomable.mechanics.talk import (
    AFTER_CHECK,
    BEFORE_CHECK,
    OWN_CARDS,
    all_talk,
    one_talks,
)
from arkham_envs.games.unfathomable.mechanics.windows import Outcome, check_title, window
from arkham_envs.games.unfathomable.state import (
    CARDS_ADDED,
    CHECKS_JOINED,
    SPOILT_JOINED,
    TALLIES,
    ShipState,
)

CHAOS_CARDS: Final = 2
ANY_NUMBER: Final = 999


def supporting(state: ShipState, event: Pending) -> i64:
    """The set of kinds that count for a check, given the cards revealed so far."""
    kinds = event.subject | bit(BOON)
    for card in state.pot.cards if event.has(COUNTED) else vec[i64]():
        rule = state.content.skills[card].rule
        kinds |= bit(TREACHERY) if rule == TREACHERY_SUPPORTS else i64(0)
        kinds &= ~bit(BOON) if rule == BOONS_OPPOSE else i64(-1)
    return kinds


def check_total(state: ShipState, event: Pending) -> i64:
    kinds, value = supporting(state, event), event.modifier
    for card in state.pot.cards:
        value += card % VALUES if has(kinds, card // VALUES) else -(card % VALUES)
    return value


def allowance(state: ShipState, seat: i64) -> i64:
    """How many more cards a seat may add."""
    limited = has(state.traitors, seat) or state.position[seat] == BRIG
    size = state.hands[seat].size()
    return min(size, 1 - state.added[seat]) if limited else size


def join(state: ShipState, card: i64, revealed: bool) -> None:
    """Add a card that comes from no hand."""
    if card != NONE:
        (state.pot if revealed else state.laid[SEATS]).add(card)
        state.added[SEATS] += 1


@final
class Check(Effect):
    """`results` are the effects of failing, of a partial result and of passing."""

    def __init__(
        self, target: i64, partial: i64, kinds: i64, results: list[Step[Any]], flags: i64
    ) -> None:
        self.target = target
        self.partial = partial  # the target, if there is no partial result
        self.kinds = kinds
        self.results = results
        self.flags = flags

    def can(self, state: ShipState, secretly: bool) -> bool:
        return state.find_event(CHECK) is None

    def run(self, state: ShipState) -> None:
        if not self.can(state, False):
            return
        event = Pending(CHECK, state.you, self.kinds, NONE, self.partial, self.target)
        event.flags = self.flags
        state.events.append(event)
        if state.logging:
            about = "" if state.target == NONE else f" It is about {state.mention(state.target)}."
            state.tell(
                f"The players {self.words().replace('{}', 'them')}.{about}".replace(
                    "send it", "send them"
                )
            )
        if not event.has(DOOMED):
            state.push(CleanUp())
        state.push(Judge(self))
        if not event.has(DOOMED):
            state.push(Gather())
            state.push(window(PRECHECK))
            all_talk(state, BEFORE_CHECK)

    def words(self) -> str:
        heads = ("If it fails", f"On {self.partial} to {self.target - 1}", "If it passes")
        parts = [f"make a {check_title(self.target, self.target, self.kinds)}"]
        for result in (PASSED, PARTIAL, FAIL):
            effect = self.results[result].words()
            if effect != NO_EFFECT:
                parts.append(conditional(heads[result], effect))
            elif result == PARTIAL and self.partial < self.target:
                parts.append(f"{heads[result]}, nothing happens")
        return ". ".join(parts)


@final
class Gather(Step[ShipState]):
    def run(self, state: ShipState) -> None:
        event = state.event()
        if event.has(CANCELLED):  # its result was chosen
            return
        for _ in range(0 if event.has(NO_CHAOS) else CHAOS_CARDS):
            join(state, take_chaos(state), False)
            guess_gone(state, SEATS, 0)
        for seat in range(i64(0) if event.has(NO_CHAOS) else state.places):
            if state.ruled_by(seat, TAINTS_ALL) and state.position[seat] != BRIG:
                join(state, take_skill(state, TREACHERY), False)
        state.push(Count())
        for place in range(state.places, 0, -1):
            seat = state.clockwise(state.current, place)
            one_talks(state, OWN_CARDS, seat)
            state.push(CONTRIBUTIONS[seat])


@final
class Contribute(Effect):
    """A seat adds up to `most` cards; `adder` NONE means you."""

    def __init__(self, adder: i64, most: i64) -> None:
        self.adder = adder
        self.most = most

    def seat(self, state: ShipState) -> i64:
        return state.you if self.adder == NONE else self.adder

    def can(self, state: ShipState, secretly: bool) -> bool:
        in_check = len(state.events) > 0 and state.event().kind == CHECK
        return in_check and self.most > 0 and allowance(state, self.seat(state)) > 0

    def topic(self) -> i64:
        return ASK_ADD

    def private(self, state: ShipState) -> bool:
        return True

    def options(self, state: ShipState, legal: Legal) -> None:
        if self.can(state, False):
            legal.add(PASS)
            legal.add_set(CARD, state.hands[self.seat(state)].members())

    def face_up(self, state: ShipState) -> bool:
        return state.event().has(FACE_UP) or state.event().has(COUNTED)

    def choose(self, state: ShipState, action: i64) -> None:
        seat, card, event = self.seat(state), action - CARD, state.event()
        if action == PASS:
            self.report(state, seat)
            return
        if self.face_up(state):
            if not has(supporting(state, event), card // VALUES):
                note_modifier(state, seat, -(card % VALUES))
            show(state, seat, card)
            state.pot.add(card)
        else:
            slip(state, seat, card, event.subject)
            state.laid[seat].add(card)
        if state.added[seat] == 0 and state.ruled_by(seat, TAINTS_OWN):
            join(state, take_skill(state, TREACHERY), event.has(COUNTED))
        state.added[seat] += 1
        if self.most > 1 and allowance(state, seat) > 0:
            state.push(self if self.most == ANY_NUMBER else Contribute(self.adder, self.most - 1))
        else:
            self.report(state, seat)

    def report(self, state: ShipState, seat: i64) -> None:
        if state.logging and not self.face_up(state):
            cards = plural(state.added[seat], "card") if state.added[seat] else "no cards"
            state.tell(f"{state.name(seat)} adds {cards}.", ~bit(seat))

    def supports(self, state: ShipState, action: i64) -> bool:
        return has(supporting(state, state.event()), (action - CARD) // VALUES)

    def label(self, state: ShipState, action: i64) -> str:
        if action == PASS:
            return "add no more cards" if state.added[self.seat(state)] else "add no cards"
        points = (action - CARD) % VALUES * (1 if self.supports(state, action) else -1)
        return f"add {self.named(state, action)} for {points:+}"

    def heading(self, state: ShipState, action: i64) -> str:
        if action == PASS:
            return ""
        return "Supports the check" if self.supports(state, action) else "Opposes the check"

    def announce(self, state: ShipState, action: i64) -> str:
        return self.label(state, action) if action != PASS and self.face_up(state) else ""

    def prompt(self, state: ShipState) -> str:
        event, cards = state.event(), "card" if self.most == 1 else "cards"
        check = check_title(event.high, event.low, event.subject)
        return (
            f"which {cards} to add face {'up' if self.face_up(state) else 'down'} to the {check}."
        )

    def words(self) -> str:
        return "add a card to the check" if self.most == 1 else "add cards to the check"


CONTRIBUTIONS: Final = [Contribute(seat, ANY_NUMBER) for seat in range(SEATS)]


def total_words(state: ShipState, event: Pending) -> str:
    """The sum of a check's shown cards, written out."""
    kinds, parts = supporting(state, event), []
    for sign in (1, -1):
        cards = [card for card in state.pot.cards if has(kinds, card // VALUES) == (sign > 0)]
        if cards:
            points = sum([card % VALUES for card in cards])
            parts.append(f"{'+' if sign > 0 else '-'}{points} from {skill_names(cards)}")
    parts += [f"{event.modifier:+} from abilities"] * (event.modifier != 0)
    return f"The total is {check_total(state, event)}: {'; '.join(parts) or 'there are no cards'}."


@final
class Count(Step[ShipState]):
    def run(self, state: ShipState) -> None:
        for pile in state.laid:
            state.pot.take_all(pile)
        state.event().set(COUNTED)
        if state.logging:
            state.tell(total_words(state, state.event()))
        state.push(window(TOTAL))


@final
class Judge(Outcome):
    def __init__(self, check: Check) -> None:
        self.check = check

    def run(self, state: ShipState) -> None:
        event = state.events.pop() if state.event().has(DOOMED) else state.event()
        margin: i64 = 0
        if event.has(COUNTED):
            total = check_total(state, event)
            event.value = PASSED if total >= event.high else PARTIAL if total >= event.low else FAIL
            margin = max(total - event.high, 0)
            _record(state, event, total)
        result = max(event.value, FAIL)
        if state.logging:
            counted = f", with {check_total(state, event)} against {event.high}" * event.has(
                COUNTED
            )
            state.tell(f"The check {RESULT_VERBS[result]}{counted}.")
        if event.has(COUNTED):
            state.push(window(AFTER))
            afresh(state, state.current, ZeroCards(0))
            all_talk(state, AFTER_CHECK)
        while state.on_pass:
            step = state.on_pass.pop()
            state.push(step if result == PASSED else NOTHING)
        state.push(state.frame(self.check.results[result]).with_result(margin))

    def kind(self) -> i64:
        return CHECK

    def stakes(self, state: ShipState, event: Pending, target: i64) -> str:
        return total_words(state, event) if event.has(COUNTED) else ""


def check_results(state: ShipState) -> list[Step[Any]]:
    """The effects of failing, partly passing and passing the check that is yet to be judged."""
    stack = state.stack
    for at in range(state.depth - 1, -1, -1):
        step = stack[at]
        if isinstance(step, Judge):
            return step.check.results
    return []


def _record(state: ShipState, event: Pending, total: i64) -> None:
    opposing: i64 = 0
    for card in state.pot.cards:
        opposing += 0 if has(event.subject | bit(BOON), card // VALUES) else 1
    for seat in range(state.places):
        if state.added[seat]:
            state.tallies[seat * TALLIES + CARDS_ADDED] += state.added[seat]
            state.tallies[seat * TALLIES + CHECKS_JOINED] += 1
            state.tallies[seat * TALLIES + SPOILT_JOINED] += (
                1 if opposing > state.added[SEATS] else 0
            )
    added, cards = state.added[:], state.pot.cards[:]
    record = CheckRecord(
        state.turn, event.subject, event.high, total, event.value, added, cards, state.awake
    )
    state.checks = [*state.checks, record]
    state.recent = extend(state.recent[-(RECENT - 1) * SUMMARY :], summarise(record))


@final
class CleanUp(Step[ShipState]):
    def run(self, state: ShipState) -> None:
        state.events.pop()
        for card in state.pot.cards:
            state.discards[card // VALUES].add(card)
        state.pot.cards = vec[i64]()
        state.added = zeros(SEATS + 1)


@final
class ZeroCards(Effect):
    """The abilities of a resolved check's 0 cards, in the current player's order."""

    def __init__(self, waiting: i64, begun: bool = False) -> None:
        self.waiting = waiting  # a set of cards
        self.begun = begun

    def run(self, state: ShipState) -> None:
        if self.begun:
            state.ask(self)
            return
        waiting: i64 = 0
        for card in state.pot.cards:
            waiting |= i64(0) if state.content.skills[card].at(ZERO) is None else bit(card)
        state.push(ZeroCards(waiting, True))

    def topic(self) -> i64:
        return ASK_ZERO

    def options(self, state: ShipState, legal: Legal) -> None:
        legal.add_set(CARD, self.waiting)

    def choose(self, state: ShipState, action: i64) -> None:
        ability = state.content.skills[action - CARD].at(ZERO)
        assert ability is not None
        state.push(ZeroCards(self.waiting & ~bit(action - CARD), True))
        afresh(state, state.current, ability.effect)

    def label(self, state: ShipState, action: i64) -> str:
        ability = state.content.skills[action - CARD].at(ZERO)
        assert ability is not None
        return f"resolve {self.named(state, action)}: {ability.effect.words()}"
