"""A position as search's value reads it: the script's prices, with towns and seats in order."""

from functools import lru_cache
from typing import Final

from mypy_extensions import i64

from arkham_envs.core.engine.piles import bit, count, has, lowest
from arkham_envs.core.engine.strategy import Dials
from arkham_envs.core.engine.summary import Summary
from arkham_envs.games.reign_of_cthulhu.components import (
    FULL,
    LOCATIONS,
    NONE,
    OLD_ONES,
    PILES,
    RELICS,
    RITUALS,
    ROLES,
    SANITY,
    SEATS,
    SHOGGOTHS,
    TOWNS,
    Content,
)
from arkham_envs.games.reign_of_cthulhu.state import ReignState
from arkham_envs.games.reign_of_cthulhu.strategy.params import Params
from arkham_envs.games.reign_of_cthulhu.strategy.planner import Planner
from arkham_envs.games.reign_of_cthulhu.strategy.routes import Routes
from arkham_envs.games.reign_of_cthulhu.strategy.stage import Stage, present
from arkham_envs.games.reign_of_cthulhu.strategy.survey import Survey

TOWN_CELLS: Final = 21
SHOGGOTH_CELLS: Final = 8
SEAT_CELLS: Final = 22
MOST_GAIN: Final = 50.0  # of a plan, since one that wins is off the scale


@lru_cache(maxsize=32)
def _routes(content: Content) -> Routes:
    return Routes(content, Params(Dials({})))


def summary(state: ReignState) -> list[float]:
    out, stage = Summary(), present(Survey(state, _routes(state.content)))
    _clock(out, stage.survey)
    _cultists(out, stage)
    _towns(out, stage)
    _shoggoths(out, stage)
    relics: i64 = 0
    for place in range(i64(SEATS)):
        if place < state.game.players:
            seat = state.clockwise(state.active, place)
            relics |= state.relics[seat]
            _seat(out, stage.survey, seat)
        else:
            out.pad(SEAT_CELLS)
    out.members(relics, RELICS)
    return out.values


def _clock(out: Summary, survey: Survey) -> None:
    state = survey.state
    out.levels(state.game.players - 2, 2)
    out.count(state.content.clues_per_town)
    out.flag(state.content.closed)
    out.price(survey.turns)
    out.levels(state.cards_left() // 2, 6)
    out.levels(count(state.sealed), TOWNS - 1)
    out.levels(state.rituals(), RITUALS - 1)
    out.levels(state.stirs_drawn, PILES)
    out.members(state.revealed, OLD_ONES - 1)
    out.count(count(state.cancelled))
    out.add(survey.stirs)
    out.add(survey.stirs_soon)
    out.add(survey.icons_now)
    out.add(survey.icons_soon)
    out.add(survey.horizon)
    out.price(survey.haste)
    out.price(survey.ritual)
    out.count(survey.summons)
    out.levels(survey.sanity, 5)
    out.flag(survey.sanity <= survey.toll)
    out.flag(survey.rolling)
    out.flag(state.cheaper_seal)
    out.count(state.relic_deck)
    out.count(state.actions)
    out.count(count(state.protected))


def _cultists(out: Summary, stage: Stage) -> None:
    survey, state = stage.survey, stage.survey.state
    threat = 0.0
    for cultists in range(i64(1), i64(FULL + 1)):
        found, due = i64(0), 0.0
        for location in range(i64(LOCATIONS)):
            if state.cultists[location] == cultists:
                found |= bit(location)
                due += survey.now[location]
            if state.cultists[location] >= cultists:
                threat += survey.step(location, cultists)
        out.count(count(found))
        out.count(count(found & state.summoning_discards))
        out.add(due)
    out.price(threat)
    out.price(float(state.supply))
    out.levels(state.supply // 2, 4)
    out.price(survey.flood(state.supply))
    # What the script thinks of staying put, and of its best turn.
    planner = Planner(stage)
    still = stage.here() - survey.flood(state.supply)
    gain = min(planner.from_here(state.actions, NONE) - still, MOST_GAIN)
    out.price(survey.chores(planner.cultists, state.here()))
    out.price(gain)
    out.flag(gain == MOST_GAIN)
    out.price(still - threat + gain - survey.params.seal * survey.haste * float(TOWNS))


def _towns(out: Summary, stage: Stage) -> None:
    """The open ones, the nearest to a seal first."""
    state = stage.survey.state
    left = (bit(TOWNS) - 1) & ~state.sealed
    out.pad(TOWN_CELLS * count(state.sealed))
    while left:
        best = lowest(left)
        for town in range(i64(TOWNS)):
            if has(left, town) and _prospect(stage, town) > _prospect(stage, best):
                best = town
        left &= ~bit(best)
        _town(out, stage, best)


def _prospect(stage: Stage, town: i64) -> float:
    return stage.prospects[town * LOCATIONS + stage.survey.state.here()]


def _town(out: Summary, stage: Stage, town: i64) -> None:
    survey, state = stage.survey, stage.survey.state
    collector, lack, team = state.active, i64(99), i64(0)
    for place in range(survey.players):
        seat = state.clockwise(state.active, place)
        team += stage.held(seat, town)
        if stage.needs(seat) - stage.held(seat, town) < lack:
            collector, lack = seat, stage.needs(seat) - stage.held(seat, town)
    short = stage.needs(collector) - team
    way = survey.routes.way(
        survey.gaits[collector], state.location[collector], state.content.board.gate[town]
    )
    out.price(_prospect(stage, town))
    out.levels(5 - lack, 5)
    out.levels(5 - short, 6)
    out.levels(survey.to_come[town] - short + 1, 4)
    out.add(float(max(short, 0)) / float(survey.to_come[town] + 1))
    out.add(way)
    out.add(way if lack <= 0 else 0.0)
    out.flag(collector == state.active)
    out.flag(stage.lacks_tribute(collector, town))


def _shoggoths(out: Summary, stage: Stage) -> None:
    """The nearest to an open gate first."""
    survey, state = stage.survey, stage.survey.state
    found: list[tuple[int, int]] = []
    for index in range(i64(SHOGGOTHS)):
        if state.shoggoths[index] != NONE:
            at = state.sealed * LOCATIONS + state.shoggoths[index]
            found.append((survey.routes.gate_distances[at], index))
    for distance, number in sorted(found):
        out.levels(distance + 1, 5)
        out.price(stage.threats[number])
        out.add(survey.reach(state.active, state.here(), state.shoggoths[number]))
        out.add(stage.threats[SHOGGOTHS + number])
    out.pad(SHOGGOTH_CELLS * (SHOGGOTHS - len(found)))


def _seat(out: Summary, survey: Survey, seat: i64) -> None:
    state, board = survey.state, survey.state.content.board
    location, tickets = state.location[seat], i64(0)
    for town in range(i64(TOWNS)):
        tickets += state.clues[seat * TOWNS + town] if has(state.sealed, town) else i64(0)
    out.one_hot(state.role[seat], ROLES)
    out.levels(state.sanity[seat], SANITY)
    out.count(state.clue_count(seat) - tickets)
    out.count(tickets)
    out.count(count(state.relics[seat]))
    out.levels(state.hand_size(seat) - state.hand_limit(seat) + 2, 2)
    out.count(survey.routes.gate_distances[state.sealed * LOCATIONS + location])
    out.count(board.distance(location, state.here()))
    out.count(state.cultists[location])
    out.flag(board.has_bus(location))
    out.flag(state.shoggoths_at(location) > 0)
    out.add(survey.hopes[seat])
