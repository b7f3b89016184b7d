"""The speed benchmark's counting. Nothing here is timed."""

import runpy
from pathlib import Path

import numpy as np
import pytest

import arkham_envs
from arkham_envs import final_hour_v0

speed = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "speed.py"))


def test_random_actions_are_legal_and_uniform_and_forced_rows_do_not_count():
    masks = np.tile(np.array([[1, 0, 0, 0], [0, 1, 1, 1]], np.int8), (3000, 1))
    actions, decisions = speed["random_actions"](masks, np.random.default_rng(0))
    assert decisions == 3000
    assert not actions[::2].any()
    assert np.bincount(actions[1::2]) == pytest.approx([0, 1000, 1000, 1000], rel=0.1)


def test_the_aec_loop_counts_only_real_choices():
    class Counting:
        def __init__(self, env):
            self.env, self.choices = env, 0

        def __getattr__(self, name):
            return getattr(self.env, name)

        def step(self, action):
            self.choices += self.env.last()[0]["action_mask"].sum() > 1
            self.env.step(action)

    env = Counting(final_hour_v0.env())
    assert speed["aec_loop"](env)() == (env.choices, 1)
    assert env.choices > 0


@pytest.mark.parametrize("name", arkham_envs.game_names())
def test_the_batch_loop_does_not_count_the_step_that_resets(name):
    play = speed["batch_loop"](name, 1)
    while play()[1] == 0:
        pass
    assert play() == (0, 0)


def test_open_spiel_plays_whole_games_from_the_shuffled_deck():
    pytest.importorskip("pyspiel")
    decisions, games = speed["open_spiel_hanabi"]()()
    assert decisions >= 3 * games > 0  # a game takes at least three misplays
