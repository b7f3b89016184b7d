"""Advantages along each seat's own decisions, against calculations by hand."""

import numpy as np
import pytest

from arkham_train.rollout import Rollout

A, B = 0, 1
GAME = np.array([0])


def step(rollout, seat, value, rewards=(0, 0)):
    tag = {"tag": np.array([value])}
    rollout.decide(np.array([seat]), np.array([value], np.float32), tag)
    rollout.pay(np.array([rewards], np.float32))


def advantages(rollout):
    """Each complete decision's advantage, keyed by the value that it was given."""
    complete, found = rollout.advantages()
    return dict(zip(rollout.columns["tag"][complete].tolist(), found.tolist(), strict=True))


def test_advantages_follow_each_seats_own_decisions():
    rollout = Rollout(steps=4, envs=1, seats=2, gamma=0.9, gae_lambda=0.5)
    step(rollout, A, 0.1, (1, 10))
    step(rollout, A, 0.2, (2, 20))
    step(rollout, B, 0.3, (3, 30))
    step(rollout, A, 0.4, (4, 40))
    rollout.finish(GAME)
    last = 4 - 0.4
    second = (2 + 3) + 0.9 * 0.4 - 0.2 + 0.9 * 0.5 * last
    first = 1 + 0.9 * 0.2 - 0.1 + 0.9 * 0.5 * second
    other = (30 + 40) - 0.3
    assert advantages(rollout) == pytest.approx({0.1: first, 0.2: second, 0.3: other, 0.4: last})


def test_a_traitors_win_pays_each_seat_its_own_teams_result():
    rollout = Rollout(3, 1, 2, gamma=1, gae_lambda=1)
    step(rollout, B, 0.25)
    step(rollout, A, 0.5)
    step(rollout, A, 0.75, (0, 1))
    rollout.finish(GAME)
    returns = {value: value + advantage for value, advantage in advantages(rollout).items()}
    assert returns == {0.25: 1, 0.5: 0, 0.75: 0}


def test_a_seat_that_left_the_game_rollouts_ago_gets_the_final_reward_once():
    rollout = Rollout(2, 1, 2, gamma=0.5, gae_lambda=0)
    seen = []
    for turns in ([(B, 8.0), (A, 1.0)], [(A, 2.0), (A, 3.0)], [(A, 4.0, (1, 1))], [(B, 5.0)]):
        rollout.restart()
        for turn in turns:
            step(rollout, *turn)
        if len(turns[-1]) == 3:
            rollout.finish(GAME)
        seen += advantages(rollout).items()
    by_hand = [(1, 0.5 * 2 - 1), (2, 0.5 * 3 - 2), (3, 0.5 * 4 - 3), (4, 1 - 4), (8, 1 - 8)]
    assert sorted(seen) == by_hand


@pytest.mark.parametrize(("final", "expected"), [(0.0, (-1, -2)), (np.array([[8, 16]]), (3, 6))])
def test_only_truncation_bootstraps_and_no_transition_spans_two_games(final, expected):
    rollout = Rollout(4, 1, 2, gamma=0.5, gae_lambda=1)
    step(rollout, A, 1.0)
    step(rollout, B, 2.0)
    rollout.finish(GAME, final)
    step(rollout, A, 100.0)
    step(rollout, B, 200.0, (1, 1))
    rollout.finish(GAME)
    assert advantages(rollout) == {1: expected[0], 2: expected[1], 100: -99, 200: -199}


def test_games_side_by_side_do_not_mix():
    rollout = Rollout(2, 2, 2, gamma=1, gae_lambda=1)
    zeros = np.zeros(2, np.float32)
    for seats, tags, rewards in (([A, B], [1, 2], 0), ([B, B], [3, 4], [[5, 6], [7, 8]])):
        rollout.decide(np.array(seats), zeros, {"tag": np.array(tags)})
        rollout.pay(zeros[:, None] + rewards)
    rollout.finish(np.array([0, 1]))
    assert advantages(rollout) == {1: 5, 2: 8, 3: 6, 4: 8}
