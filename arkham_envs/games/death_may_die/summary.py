"""A position as search's value reads it: the script's prices, with investigators in turn order."""

from typing import Final

from mypy_extensions import i64

from arkham_envs.core.engine.piles import bit, count, has, lowest, total
from arkham_envs.core.engine.strategy import Dials
from arkham_envs.core.engine.summary import Summary
from arkham_envs.games.death_may_die.components import (
    CONDITION,
    ELDER_ONE,
    ELDER_ONE_IDS,
    EPISODE_IDS,
    FIRE,
    INSANITIES,
    MAX_STRESS,
    MYTHOS,
    NONE,
    SIGNATURE_IDS,
    SKILLS,
    STAGES,
    SYMBOLS_TO_ADVANCE,
    TEAM,
    TOKENS,
    TRACK,
    TYPES,
)
from arkham_envs.games.death_may_die.mechanics.acting import ACTIONS_A_TURN
from arkham_envs.games.death_may_die.score import ritual_share, slain_share
from arkham_envs.games.death_may_die.state import DeathState
from arkham_envs.games.death_may_die.strategy.params import Params
from arkham_envs.games.death_may_die.strategy.planner import Planner
from arkham_envs.games.death_may_die.strategy.prices import Prices, best_odds

USUAL: Final = Params(Dials({}))
INVESTIGATOR_CELLS: Final = 69
FAR: Final = 6  # steps


def summary(state: DeathState) -> list[float]:
    """The next two to play each have their cells. Any others share theirs, as a mean."""
    out, others, number = Summary(), [0.0] * INVESTIGATOR_CELLS, i64(0)
    _clock(out, state)
    _map(out, state)
    for place in range(state.places):
        you = state.clockwise(state.active, place)
        if not state.lives(you):
            continue
        number += 1
        if number <= 2:
            _investigator(out, state, you)
            continue
        own = Summary()
        _investigator(own, state, you)
        for at in range(INVESTIGATOR_CELLS):
            others[at] += own.values[at] / float(count(state.alive) - 2)
    out.pad(INVESTIGATOR_CELLS * max(2 - number, 0))
    return out.values + others


def _clock(out: Summary, state: DeathState) -> None:
    content = state.content
    out.levels(state.places - 2, TEAM - 2)
    out.levels(count(state.alive) - 1, TEAM - 1)
    out.one_hot(content.episode.index, len(EPISODE_IDS))
    out.one_hot(content.elder_one.index, len(ELDER_ONE_IDS))
    out.levels(state.track - 1, TRACK - 2)
    out.levels(state.symbols_discarded(), SYMBOLS_TO_ADVANCE - 1)
    out.members(state.mythos_deck, MYTHOS)
    out.add(float(count(state.mythos_deck & content.symbols)) / float(count(state.mythos_deck) + 1))
    out.levels(state.stage, STAGES - 1)
    out.flag(state.disrupted)
    out.add(ritual_share(state, state.ritual_work()))
    out.levels(i64(0) if state.disrupted else state.objectives_done(), 3)
    out.count(total(state.objective_wounds))
    out.add(0.0 if state.disrupted else best_odds(state, state.alive))
    out.add(slain_share(state))
    out.count(state.enemy_wounds[ELDER_ONE])
    out.count(count(state.discovery_deck))


def _map(out: Summary, state: DeathState) -> None:
    for kind in range(i64(1), i64(TYPES)):
        figures, health = state.on_map & state.content.figures_of[kind], i64(0)
        out.count(count(figures))
        while figures:
            health += state.health_left(lowest(figures))
            figures &= figures - 1
        out.count(health)
    for kind in range(i64(TOKENS)):
        out.count(count(state.token_spaces[kind]))
        out.count(state.pool[kind])


def _investigator(out: Summary, state: DeathState, you: i64) -> None:
    content, planner = state.content, Planner(Prices(state, USUAL, you))
    prices, madness = planner.prices, state.madness[you]
    for signature in range(len(SIGNATURE_IDS)):
        out.count(state.power(you, signature))
    for skill in range(i64(SKILLS)):
        out.count(state.level(you, skill))
    out.one_hot(state.insanity[you], INSANITIES)
    out.count(state.insanity_tokens[you])
    out.levels(prices.health - 1, 6)
    out.count(prices.health)
    out.levels(state.stress[you], MAX_STRESS)
    out.count(madness)
    out.price(float(content.last_sanity - madness))
    out.count(count(content.thresholds & (bit(madness + 1) - 1)))
    out.count(lowest((content.thresholds | bit(content.last_sanity)) >> (madness + 1)))
    sides, conditions = state.held[you], i64(0)
    while sides:
        conditions += 1 if state.side(lowest(sides)).kind == CONDITION else 0
        sides &= sides - 1
    out.count(conditions)
    out.count(count(state.held[you]) - conditions)
    out.count(state.carrying(you, content.tradable))
    out.count(state.carried[you * TOKENS + FIRE])
    out.add(0.0 if state.disrupted else best_odds(state, bit(you)))
    out.flag(not state.stands(you))
    out.add(planner.close)
    out.add(planner.labour)
    _surroundings(out, planner)


def _surroundings(out: Summary, planner: Planner) -> None:
    state, outlook, space = planner.state, planner.outlook, planner.space
    episode, nearest, company = state.content.episode, i64(FAR), i64(FAR)
    objectives = i64(0) if state.disrupted else state.objectives
    while objectives:
        goal = episode.objective_spaces[lowest(objectives)]
        nearest = min(nearest, episode.distance(space, goal))
        objectives &= objectives - 1
    for other in range(state.places):
        if other != planner.prices.you and state.lives(other):
            company = min(company, episode.distance(space, state.space[other]))
    lair = state.enemy_space[ELDER_ONE]
    steps = i64(FAR) if lair == NONE else episode.distance(space, lair)
    out.count(nearest)
    out.count(company)
    out.count(steps)
    out.levels(steps, 2)
    out.flag(has(planner.survey.meetings, space))
    out.count(count(planner.crowd))
    out.price(outlook.threat(planner.crowd))
    out.price(outlook.threat(outlook.beside[space]))
    out.price(outlook.threat(outlook.near[space]))
    out.price(outlook.comfort[space])
    out.price(planner.survey.pull(space, 0))
    out.price(planner.survey.tasks[space].worth)
    out.price(planner.end())
    # What the script makes of a turn from here, whoever's turn it is.
    planner.left = ACTIONS_A_TURN if planner.prices.you != state.active else planner.left
    out.price(best := planner.best())
    out.add(min(max(best, -20.0), 20.0))
