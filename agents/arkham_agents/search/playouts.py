"""Playouts from what one seat knows, on common random numbers."""

import math
import random
from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import accumulate, cycle, islice
from typing import Any, NamedTuple

from arkham_agents.search.policies import Playout, Policy
from arkham_agents.search.value import Value
from arkham_envs import State, View
from arkham_envs.authoring import Strategy

MAX_PLAYOUTS = 100_000
BATCH = 256  # playouts that are held at once
DRAWS = 4  # samples that the evidence weighs, for each one that it picks
MIN_DRAWS = 12


class Trial(NamedTuple):
    """Actions to compare in one determinization."""

    root: State
    actions: list[int]


class Playouts:
    """Scores actions in a series of determinizations, which all actions share.

    With a `value`, a playout stops once `turns` more turns have begun, and the value scores it.
    `policy` plays the viewer's seat, and the others too unless there are `partners`.
    """

    def __init__(
        self,
        view: View,
        policy: Policy,
        seed: int,
        value: Value | None,
        turns: int,
        partners: Policy | None = None,
    ) -> None:
        self.view, self.policy, self.partners = view, policy, partners or policy
        self.value, self.turns = value, turns
        self.random = random.Random(seed)
        self.weight: Callable[[State], float] | None = None
        self.played = 0

    def extend(self, scores: dict[int, list[float]], samples: int) -> None:
        """Add to each action's scores the seat's results, from 0 to 1, in further samples."""
        step = max(BATCH // len(scores), 1)
        for start in range(0, samples, step):
            drawn = self._draw(min(step, samples - start))
            found = self._score(drawn, list(scores))
            for at, results in enumerate(scores.values()):
                results += found[at :: len(scores)]
            self.played += len(found)

    def _score(self, samples: list[State], actions: list[int]) -> list[float]:
        """The result of each action in the first sample, then in the second, and so on."""
        seeds = [self.random.getrandbits(62) for _ in samples]
        self.policy.reset(seeds[0])
        self.partners.reset(seeds[0])
        if self.policy.strategy is not None and self.partners is self.policy:
            trials = [Trial(sample, actions) for sample in samples]
            found = scripted_scores(trials, self.policy.strategy, self.value, self.turns)
            return [score for scores in found for score in scores]
        states = [sample.clone() for sample in samples for _ in actions]
        for state, action in zip(states, cycle(actions)):
            state.play(action)
        self._play_together(states, seeds, _going(samples[0], self.value, self.turns))
        return _results(states, self.view.seat, self.value)

    def _play_together(
        self, states: list[State], seeds: list[int], going: Callable[[State], bool]
    ) -> None:
        """A decision at a time in all playouts, so that a network gets them as one batch."""
        width = len(states) // len(seeds)
        playouts = [Playout(at, seeds[at // width], state) for at, state in enumerate(states)]
        while playouts := [playout for playout in playouts if going(playout.state)]:
            asked: dict[Policy, list[Playout]] = {}
            for playout in playouts:
                state = playout.state
                if len(legal := state.legal_actions()) == 1:
                    state.play(legal[0])
                else:
                    policy = self.policy if state.seat == self.view.seat else self.partners
                    asked.setdefault(policy, []).append(playout)
            for policy, group in asked.items():
                for playout, action in zip(group, policy.choose(group), strict=True):
                    playout.state.play(action)

    def _draw(self, number: int) -> list[State]:
        """Samples, by systematic importance resampling in a game that weighs the evidence."""
        view, evidence, bits = self.view, self.view.game.spec.evidence, self.random.getrandbits
        if evidence is None:
            return [view.sample(bits(63)) for _ in range(number)]
        pool = [view.sample(bits(63)) for _ in range(max(DRAWS * number, MIN_DRAWS))]
        if self.weight is None:
            self.weight = evidence(pool[0], view.seat)
        totals = list(accumulate(map(self.weight, pool)))
        step, offset = totals[-1] / number, self.random.random()
        picked = [
            pool[bisect_left(totals, (at + offset) * step, hi=len(pool) - 1)].clone()
            for at in range(number)
        ]
        for sample in picked:  # one that is picked twice has two futures
            sample.chance.reseed(bits(63))
        return picked


def scripted_scores(
    trials: Sequence[Trial], strategy: Strategy[Any], value: Value | None, turns: int
) -> list[list[float]]:
    """For each trial, the deciding seat's result of each action, if a strategy plays on."""
    leaves: dict[int, list[State]] = {trial.root.seat: [] for trial in trials}
    for root, actions in trials:
        going, choose = _going(root, value, turns), strategy.choose
        for action in actions:
            state = root.clone()
            state.play(action)
            while going(state):
                state.play(choose(state))
            leaves[root.seat].append(state)
    results = {seat: iter(_results(states, seat, value)) for seat, states in leaves.items()}
    return [[*islice(results[root.seat], len(actions))] for root, actions in trials]


def _going(root: State, value: Value | None, turns: int) -> Callable[[State], bool]:
    """Whether a playout from `root` goes on."""
    seat, clock = root.seat, root.game.spec.clock
    if value is None or clock is None:
        return lambda state: not state.over
    stop, reads = clock(root) + turns, value.reads
    return lambda state: not state.over and (clock(state) < stop or not reads(state, seat))


def _results(states: list[State], seat: int, value: Value | None) -> list[float]:
    leaves = [state for state in states if not state.over]
    values = iter(value(leaves, seat) if value and leaves else ())
    return [final_score(state, seat) if state.over else next(values) for state in states]


def final_score(state: State, seat: int) -> float:
    """A finished game's return, without the luck that the game can average out."""
    expected = state.game.spec.expected_return
    return state.returns()[seat] if expected is None else expected(state, seat)


def paired(scores: Sequence[float], others: Sequence[float]) -> tuple[float, float]:
    """The mean lead of `scores` over `others`, sample by sample, and its standard error."""
    leads = [score - other for score, other in zip(scores, others, strict=True)]
    size, mean = len(leads), sum(leads) / len(leads)
    if size == 1:
        return mean, math.inf
    return mean, math.sqrt(sum([(lead - mean) ** 2 for lead in leads]) / (size - 1) / size)
