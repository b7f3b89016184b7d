"""Run `pytest` here once the package is installed."""

import pytest

import arkham_envs
from arkham_envs.testing import cases
from vigil.play import LAY


@pytest.mark.parametrize("case", cases("vigil"), ids=str)
def test_the_shared_suite(case):
    case.run()


def test_other_hands_change_nothing_that_a_seat_sees():
    first, second = (arkham_envs.load("vigil").new(seed=0) for _ in range(2))
    first.hands, second.hands = [[2, 9, 20], [1, 3, 4]], [[2, 9, 20], [22, 23, 24]]
    one, other = first.view(0), second.view(0)
    assert one.tensor().tolist() == other.tensor().tolist()
    assert one.sample(seed=1).to_json() == other.sample(seed=1).to_json()
    assert first.view(1).tensor().tolist() != second.view(1).tensor().tolist()


@pytest.mark.parametrize(("order", "outcome"), [("123456", "dawn"), ("14", "too_soon")])
def test_cards_must_be_laid_in_rising_order(order, outcome):
    state = arkham_envs.load("vigil").new(seed=0)
    state.hands = [[1, 3, 5], [2, 4, 6]]
    state = state.game.from_json(state.to_json())  # which works out the legal actions again
    for card in order:
        state.apply(LAY + int(card))
    assert state.outcome == outcome
