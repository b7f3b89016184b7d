"""A position as search's value reads it: the ship, and what each side truly holds."""

from typing import Final

from mypy_extensions import i64

from arkham_envs.core.engine.piles import bit, count, has, lowest, total, zeros
from arkham_envs.core.engine.strategy import Dials
from arkham_envs.core.engine.summary import Summary
from arkham_envs.games.unfathomable.components import (
    ALL_FEATS,
    ALL_ITEMS,
    CAST,
    CULTIST,
    FIRST_KEPT,
    FUEL,
    HOME,
    HYBRID,
    KINDS,
    MYTHOS,
    RESOURCES,
    RITUAL,
    SHEET,
    TRACK_END,
    TRAVEL,
    VALUES,
)
from arkham_envs.games.unfathomable.mechanics.ship import (
    BOILER,
    BRIDGE,
    BRIG,
    DAGON,
    DECK,
    DEEP,
    DEEP_ONE,
    FIRST_ALLY,
    HYDRA,
    MONSTERS,
    NONE,
    ROOMS,
    SICK_BAY,
    SPACES,
    STERN,
    WATER,
)
from arkham_envs.games.unfathomable.state import ShipState
from arkham_envs.games.unfathomable.strategy.grades import GRADES, TRAITORS, wants_ship_lost
from arkham_envs.games.unfathomable.strategy.outlook import STRENGTH, Outlook, legs_left
from arkham_envs.games.unfathomable.strategy.params import Params
from arkham_envs.games.unfathomable.strategy.suspicion import suspicion

USUAL: Final = Params(Dials({}))
NEXT_SEATS: Final = 3  # that are described one by one


def summary(state: ShipState) -> list[float]:
    out, against = Summary(), i64(0)
    for seat in range(state.places):
        against |= bit(seat) if wants_ship_lost(state, seat) else i64(0)
    _voyage(out, state)
    _ship(out, state)
    _sides(out, state, against)
    for place in range(i64(NEXT_SEATS)):
        _seat(out, state, state.clockwise(state.current, place), against)
    return out.values


def _voyage(out: Summary, state: ShipState) -> None:
    grade = state.game.options.get(TRAITORS.name, TRAITORS.default)
    for name in GRADES:
        out.flag(name == grade)
    out.levels(state.places - 3, 3)
    out.flag(state.content.expansion)
    steps = float(TRACK_END) * (legs_left(state.distance) + 1.0) - float(state.tracks[TRAVEL])
    out.add(steps)
    out.price(steps)
    out.levels(state.distance // 2, HOME // 2)
    out.count(min(state.distance, HOME))
    out.flag(state.awake)
    out.levels(state.tracks[TRAVEL], TRACK_END - 1)
    out.levels(state.tracks[RITUAL], TRACK_END - 1)
    for resource in range(i64(RESOURCES)):
        left = state.resources[resource]
        out.price(float(left))
        out.levels(left - 1, 4)
        out.price(float(left) / (steps + 1.0))
    out.price(float(state.resources[FUEL]) - 0.6 * float(max(HOME - state.distance, 0)))
    out.count(state.providence)
    out.flag(state.barricaded)
    out.flag(state.respite)
    out.count(len(state.decks[MYTHOS].top))


def _ship(out: Summary, state: ShipState) -> None:
    out.members(state.damaged >> BRIDGE, SICK_BAY - BRIDGE)
    out.levels(count(state.damaged), 5)
    out.levels(state.spare_deep_ones() // 3, 4)
    out.count(total(state.deep_ones))
    out.count(state.deep_ones[DEEP])
    for region in (WATER, DECK, ROOMS):
        deep_ones, taken, passengers, menaced = i64(0), i64(0), i64(0), i64(0)
        for space in range(i64(SPACES)):
            if has(region, space):
                deep_ones += state.deep_ones[space]
                passengers += state.passengers[space]
                if state.present[space] & MONSTERS:
                    taken += 0 if state.present[space] & state.humans() else 1
                    menaced += state.passengers[space]
        for number in (deep_ones, taken, passengers, menaced):
            out.count(number)
        for figure in range(i64(DAGON), i64(FIRST_ALLY)):
            out.flag(state.position[figure] != NONE and has(region, state.position[figure]))
    for room in range(i64(BRIDGE), i64(SICK_BAY)):
        out.flag(state.present[room] & MONSTERS != 0)
    allies: i64 = 0
    for figure in range(FIRST_ALLY, len(state.position)):
        allies += 0 if state.position[figure] == NONE else 1
    out.count(allies)
    out.count(state.horror_token)
    out.count(state.passengers[STERN] + state.passengers[STERN + 1])
    outlook = Outlook(state, USUAL, False)
    for monster in (DEEP_ONE, DAGON, HYDRA):
        out.price(outlook.activation(monster))
    out.price(outlook.banishment(False))


def _sides(out: Summary, state: ShipState, against: i64) -> None:
    loyal, hidden = state.everyone() & ~against, against & ~state.traitors
    doubts = suspicion(state, NONE)
    for seats in (loyal, hidden, state.traitors):
        _side(out, state, seats)
    for seats in (loyal, hidden):
        most = whole = 0.0
        for seat in range(state.places):
            if has(seats, seat):
                most, whole = max(most, doubts[seat]), whole + doubts[seat]
        out.add(most)
        out.add(whole)
    for holder in state.titles:
        out.flag(holder != NONE and has(against, holder))
    characters, cultists, held, undealt = zeros(2), i64(0), i64(0), i64(0)
    for seat in range(state.places):
        characters[1 if has(against, seat) else 0] |= bit(state.identity[seat])
        cultists += 1 if state.loyalty_of(seat) == CULTIST else 0
        held |= state.held[seat] if has(loyal, seat) else i64(0)
    for card in state.loyalty_deck.cards:
        undealt += 1 if card == HYBRID else 0
    out.count(cultists)
    out.count(i64(0) if state.awake else undealt)
    out.members(characters[0], CAST)
    out.members(characters[1], CAST)
    out.members(held >> FIRST_KEPT, SHEET - FIRST_KEPT)


def _side(out: Summary, state: ShipState, seats: i64) -> None:
    cards, points, held, free = i64(0), zeros(KINDS), i64(0), seats & state.free()
    improved, left = i64(0), seats
    while left:
        seat = lowest(left)
        left &= left - 1
        held |= state.held[seat]
        improved += count(state.improved[seat])
        for card in state.hands[seat].cards:
            cards += 1
            points[card // VALUES] += card % VALUES
    out.count(count(seats))
    out.count(count(seats & ~free))
    out.count(count(seats & state.present[SICK_BAY]))
    out.count(count(seats & state.present[BOILER]))
    out.count(cards)
    out.price(float(total(points)))
    for number in points:
        out.count(number)
    out.count(count(held & ALL_ITEMS))
    out.count(count(held & state.content.weapons))
    out.count(count(held & ALL_FEATS))
    out.count(improved)


def _seat(out: Summary, state: ShipState, seat: i64, against: i64) -> None:
    space, strength, side = state.position[seat], i64(0), -1.0 if has(against, seat) else 1.0
    for card in state.hands[seat].cards:
        strength = max(strength, card % VALUES if card // VALUES == STRENGTH else i64(0))
    out.flag(has(against, seat))
    out.flag(has(state.traitors, seat))
    out.add(side * float(state.hands[seat].size()))
    out.count(i64(0) if has(against, seat) else strength)
    for place in (bit(BRIG), bit(SICK_BAY), bit(BOILER), DECK):
        out.add(side if has(place, space) else 0.0)
    out.add(side if state.present[space] & MONSTERS else 0.0)
