"""How a set of priority cards scores, over the solutions that the found clues leave."""

from librt.vecs import vec
from mypy_extensions import i64

from arkham_envs.core.engine.piles import lowest, zeros
from arkham_envs.games.final_hour.components import NONE, SYMBOLS
from arkham_envs.games.final_hour.mechanics.turns import committed_by
from arkham_envs.games.final_hour.state import FinalHourState


def symbols_of(state: FinalHourState, cards: i64) -> vec[i64]:
    held = zeros(SYMBOLS)
    while cards:
        held[state.content.symbol[lowest(cards)]] += 1
        cards &= cards - 1
    return held


def solutions(state: FinalHourState, first: i64, second: i64) -> float:
    """How many pairs of unfound clues show these two symbols."""
    if first == second:
        return 1.0 if state.unfound(first) == 2 else 0.0
    return float(state.unfound(first) * state.unfound(second))


def score_of(state: FinalHourState, held: vec[i64], first: i64, second: i64) -> i64:
    return held[first] * state.most_points() if first == second else held[first] + held[second]


def chance_to_score(state: FinalHourState, cards: i64, least: i64) -> float:
    held = symbols_of(state, cards)
    chance = ways = 0.0
    for first in range(i64(SYMBOLS)):
        for second in range(first, SYMBOLS):
            weight = solutions(state, first, second)
            ways += weight
            chance += weight if score_of(state, held, first, second) >= least else 0.0
    return chance / ways


def expected_return(state: FinalHourState, seat: int) -> float:
    """Nobody saw the solution before the reversal, so any that fits the clues was as likely."""
    if state.score == NONE:
        return 0.0
    cards = state.stash
    for player in range(i64(0) if state.content.solo else state.content.team):
        cards |= committed_by(state, player)
    return chance_to_score(state, cards, state.content.needed)
