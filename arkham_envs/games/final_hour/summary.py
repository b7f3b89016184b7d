"""A position as search's value reads it: every hand, the script's prices, and no solution."""

from typing import Final

from mypy_extensions import i64

from arkham_envs.core.engine.piles import bit, count, has, lowest, total, zeros
from arkham_envs.core.engine.summary import Summary
from arkham_envs.games.final_hour.components import (
    ANCIENT_ONE_IDS,
    DIFFICULTIES,
    GATES,
    HAND,
    INVESTIGATOR_IDS,
    ITEMS,
    KEY,
    LOCATIONS,
    MAX_HEALTH,
    MAX_PATHS,
    MAX_SLOTS,
    NONE,
    PLAIN,
    ROUNDS,
    SYMBOL_CLUES,
    SYMBOLS,
    TEAM,
    ZONE_NAMES,
)
from arkham_envs.games.final_hour.score import symbols_found
from arkham_envs.games.final_hour.state import FinalHourState
from arkham_envs.games.final_hour.strategy.evidence import USUAL
from arkham_envs.games.final_hour.strategy.hand import worth
from arkham_envs.games.final_hour.strategy.odds import chance_to_score, symbols_of
from arkham_envs.games.final_hour.strategy.survey import Survey

SEAT_CELLS: Final = 18
FAR: Final = 4  # moves, when no clue is left


def summary(state: FinalHourState) -> list[float]:
    out, content, survey = Summary(), state.content, Survey(state, USUAL)
    out.levels(state.game.players - 1, TEAM - 1)
    out.one_hot(content.ancient_one.index, len(ANCIENT_ONE_IDS))
    out.levels(content.setup.difficulty, len(DIFFICULTIES) - 1)
    out.levels(state.round - 1, ROUNDS - 1)
    out.flag(state.blind)
    _reversal(out, state)
    _map(out, survey)
    team, items, weakest = i64(0), i64(0), i64(MAX_HEALTH)
    for place in range(i64(TEAM)):
        if place < content.team:
            seat = state.clockwise(state.lead, place)
            team |= bit(state.identity[seat])
            items |= state.items[seat]
            weakest = min(weakest, state.health[seat])
            _seat(out, survey, seat)
        else:
            out.pad(SEAT_CELLS)
    out.members(team, len(INVESTIGATOR_IDS))
    out.members(items, ITEMS)
    out.levels(weakest - 1, 2)
    return out.values


def _committed(state: FinalHourState, seat: i64) -> i64:
    """The cards that the script would commit now."""
    cards = hand = state.hands[seat]
    if count(hand) < HAND:
        return hand
    worst = lowest(cards)
    while cards:
        if worth(state, USUAL, lowest(cards)) < worth(state, USUAL, worst):
            worst = lowest(cards)
        cards &= cards - 1
    return hand & ~bit(worst)


def _by_clues_left(out: Summary, state: FinalHourState, cards: i64, whole: i64) -> None:
    """The shares of some cards whose symbols have two unfound clues, and one."""
    held, found = symbols_of(state, cards), zeros(3)
    for symbol in range(i64(SYMBOLS)):
        found[state.unfound(symbol)] += held[symbol]
    out.add(float(found[2]) / float(max(whole, 1)))
    out.add(float(found[1]) / float(max(whole, 1)))


def _reversal(out: Summary, state: FinalHourState) -> None:
    content, cards, hands, open_symbols = state.content, state.stash, state.stash, i64(0)
    for seat in range(i64(0) if content.solo else content.team):
        cards |= _committed(state, seat)
        hands |= state.hands[seat]
    for short in range(i64(4)):
        out.add(chance_to_score(state, cards, content.needed - short))
    out.add(chance_to_score(state, cards, content.needed + 1))
    out.add(chance_to_score(state, hands, content.needed))
    for some in (cards, hands, state.priority_deck):
        _by_clues_left(out, state, some, count(some))
    held = symbols_of(state, hands)
    ranked = sorted([(state.unfound(symbol), held[symbol]) for symbol in range(SYMBOLS)])
    for unfound, number in ranked:
        open_symbols += 1 if unfound else 0
        out.count(unfound)
        out.add(float(number) / float(content.needed))
    out.levels(open_symbols - 1, SYMBOLS - 1)
    out.levels(symbols_found(state), SYMBOL_CLUES)
    out.count(state.found[KEY])
    out.count(count(state.priority_deck))


def _map(out: Summary, survey: Survey) -> None:
    state, content = survey.state, survey.content
    zones, classes, on_site = zeros(len(ZONE_NAMES)), zeros(PLAIN + 1), zeros(PLAIN + 1)
    threat, guard, health = 0.0, 0.0, i64(0)
    for location in range(i64(LOCATIONS)):
        zones[content.board.zone[location]] |= bit(location)
        out.count(state.crowd[location])
        out.count(state.damage[location])
        out.flag(has(state.clues, location))
        for slot in range(state.crowd[location]):
            kind = state.kind_at(location, slot)
            threat += survey.monster(kind, location)
            health += state.monster_health(kind, state.crowd[location])
            classes[content.monsters.leftmost[kind]] += 1
            on_site[content.monsters.leftmost[kind]] += 1 if location == content.site else 0
    for at in range(i64(PLAIN + 1)):
        out.count(classes[at])
        out.count(on_site[at])
    for zone in zones:
        out.price(survey.activation(zone, NONE))
    for gate in range(i64(GATES)):
        out.count(state.gate_tokens[gate])
        out.add(survey.leak(content.setup.gates[gate], 0))
        out.add(survey.leak(content.setup.gates[gate], 1))
    for path in range(i64(MAX_PATHS)):
        guard += survey.traffic[path] * float(state.seals[path])
    out.levels(survey.site_room, MAX_SLOTS)
    out.price(survey.activation(bit(LOCATIONS) - 1, NONE))
    out.price(survey.flood)
    out.price(threat)
    out.price(guard)
    out.count(total(state.seals))
    out.count(total(state.supply))
    out.count(health)


def _seat(out: Summary, survey: Survey, seat: i64) -> None:
    state, board = survey.state, survey.content.board
    location, nearest, near, clues = state.location[seat], i64(FAR), i64(0), state.clues
    while clues:
        distance = board.distance(location, lowest(clues))
        nearest, near = min(nearest, distance), near + (1 if distance <= 1 else 0)
        clues &= clues - 1
    cards, omens, kept, numbers = state.hands[seat], i64(0), 0.0, i64(0)
    while cards:
        omens += state.content.omens[lowest(cards)]
        kept += worth(state, USUAL, lowest(cards))
        numbers += lowest(cards)
        cards &= cards - 1
    out.levels(state.health[seat], MAX_HEALTH)
    out.levels(nearest, 2)
    out.count(near)
    out.count(board.distance(location, state.content.site))
    out.count(survey.killers(location))
    out.price(survey.attack(location, 3, state.crowd[location], 0, NONE))
    out.count(count(state.items[seat]))
    out.count(omens)
    out.count(numbers)
    out.add(kept)
    for least in range(i64(1), i64(HAND)):
        out.add(chance_to_score(state, _committed(state, seat), least))
