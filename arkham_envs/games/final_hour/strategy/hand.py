"""Priority cards: which to keep, which to play, and when the hand is good enough."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from arkham_envs.core.engine.piles import count, lowest
from arkham_envs.games.final_hour.components import (
    HAND,
    LOCATIONS,
    NONE,
    PLAYS,
    PRIORITIES,
    SYMBOLS,
    TOP_PLAYS,
)
from arkham_envs.games.final_hour.state import FinalHourState
from arkham_envs.games.final_hour.strategy.conventions import (
    asked,
    candour,
    guarding,
    place,
    pledge_kept,
)
from arkham_envs.games.final_hour.strategy.odds import score_of, solutions, symbols_of
from arkham_envs.games.final_hour.strategy.outlook import Outlook, Todo
from arkham_envs.games.final_hour.strategy.params import Params
from arkham_envs.games.final_hour.strategy.survey import power

MAX_OMENS_WEIGHED: Final = 9


def worth(state: FinalHourState, params: Params, card: i64) -> float:
    """A card's expected score, plus a bonus for the symbols that the team has agreed to collect.

    Hands that bet on the same symbols win together, which beats hedging against each other.
    """
    symbol = state.content.symbol[card]
    first: i64 = int(params.first_symbol) % SYMBOLS
    unfound: i64 = 0
    rank: i64 = 0
    for other in range(i64(SYMBOLS)):
        unfound += state.unfound(other)
        earlier = (other + SYMBOLS - first) % SYMBOLS < (symbol + SYMBOLS - first) % SYMBOLS
        lead = state.unfound(other) - state.unfound(symbol)
        rank += 1 if lead > 0 or (lead == 0 and earlier) else 0
    expected = 2 * float(state.unfound(symbol)) / float(unfound)
    if rank > 1 or unfound == 2 or expected == 0:
        return expected
    return expected + params.convention * (params.second_symbol if rank else 1.0)


def top_gain(outlook: Outlook, play: i64) -> float:
    """How much more than usual one of the actor's own cards gains by resolving its top."""
    card, here = outlook.state.card(play), outlook.state.here()
    top = outlook.value(Todo(card.top, None), here, 0)
    usual = outlook.params.usual_top - outlook.params.guard_top * guarding(outlook.state)
    return top - outlook.value(Todo(card.bottom, None), here, 0) - usual


def choose_priority(outlook: Outlook) -> i64:
    state, params = outlook.state, outlook.params
    turn = state.current
    numbers = vec[i64]([NONE] * PLAYS)
    gains = vec[float]([0.0] * PLAYS)
    omens: i64 = 0
    for play in range(turn + 1):
        if state.sees_priority(state.actor, play):
            numbers[play] = state.play_priority[play]
            omens += state.content.omens[numbers[play]]
            gains[play] = params.signal * (1 - 2 * float(numbers[play]) / PRIORITIES)
            gains[play] += asked(params, numbers[play])
        if state.play_owner[play] == state.actor:
            gains[play] = top_gain(outlook, play)
    unknown: i64 = -1
    for number in numbers:
        unknown += 1 if number == NONE else 0
    reckonings = _reckonings(outlook, unknown)
    keeping = params.hand + params.hand_growth * float(state.round)
    best, best_value = i64(NONE), 0.0
    cards = state.hands[state.actor]
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        numbers[turn] = card
        value = params.omens * reckonings[min(omens + state.content.omens[card], MAX_OMENS_WEIGHED)]
        value -= keeping * worth(state, params, card)
        if turn < PLAYS - 1 and not state.blind:
            value += candour(params, card, gains[turn])
        for play in range(turn + 1):
            value += gains[play] * _chance_of_top(numbers, play, unknown)
        if best == NONE or value > best_value:
            best, best_value = card, value
    return best


def _chance_of_top(numbers: vec[i64], play: i64, unknown: i64) -> float:
    """The chance that at most one card is lower, if each unknown one is a random number."""
    if numbers[play] == NONE:
        return 0.0
    lower: i64 = 0
    for number in numbers:
        lower += 1 if NONE < number < numbers[play] else 0
    if lower >= TOP_PLAYS:
        return 0.0
    under = float(numbers[play]) / (PRIORITIES - 1)
    none_under = power(1 - under, unknown)
    if lower or unknown == 0:
        return none_under
    return none_under + float(unknown) * under * power(1 - under, unknown - 1)


def _reckonings(outlook: Outlook, unknown: i64) -> vec[float]:
    """For each sum of known omens, the reckoning's worth once unknown cards add 0 to 2 each."""
    state = outlook.state
    ancient_one = state.content.ancient_one
    nothing = outlook.value(None, state.here(), 0)
    values = vec[float]([0.0] * (MAX_OMENS_WEIGHED + 1))
    for band in ancient_one.bands:
        value = outlook.value(Todo(band.effect, None), state.here(), 0) - nothing
        for omens in range(band.omens, MAX_OMENS_WEIGHED + 1):
            values[omens] = value
    for _ in range(unknown):
        for omens in range(i64(MAX_OMENS_WEIGHED)):
            two_more = values[min(omens + 2, MAX_OMENS_WEIGHED)]
            values[omens] = 0.37 * values[omens] + 0.37 * values[omens + 1] + 0.26 * two_more
    return values


def win_chance(state: FinalHourState, params: Params) -> float:
    """The chance of a reversal now: exact for a stash, and else a guess from this hand alone."""
    content = state.content
    held = symbols_of(state, state.stash if content.solo else state.hands[state.actor])
    chance = ways = 0.0
    for first in range(i64(SYMBOLS)):
        for second in range(first, SYMBOLS):
            weight, score = solutions(state, first, second), score_of(state, held, first, second)
            ways += weight
            if params.pledges and not content.solo:
                chance += weight * pledge_kept(state, params, score)
            elif score >= (content.needed if content.solo else i64(HAND - 1)):
                chance += weight
            elif score and not content.solo:
                chance += weight * (params.one_point if score == 1 else params.two_points)
    return chance / ways


def is_ready(outlook: Outlook) -> bool:
    """Whether the hand is worth more now than after another round, given the danger."""
    state, params, survey = outlook.state, outlook.params, outlook.survey
    site = state.content.site
    stirred = survey.activation((1 << LOCATIONS) - 1, NONE) > survey.site_loss(9) / 2
    squeeze = power(0.5, survey.site_room) * (1.0 if stirred else 0.5)
    flood = survey.flood / float(1 + state.room(site))
    wounds = 0.0
    for investigator in range(state.content.team):
        wounds += power(0.3, state.health[investigator] - 1)
    danger = params.fear_site * squeeze + params.fear_flood * flood + params.fear_wounds * wounds
    wanted = params.patience - params.haste * float(state.round) - danger
    if state.voted and state.ready == state.voted:
        wanted -= params.trust * float(count(state.voted))
    if place(state, params) == 0:
        wanted += params.first_doubt
    chance = win_chance(state, params)
    return chance > 0 and chance >= wanted
