"""Many states at once give what each gives alone."""

import pickle

import numpy as np
import pytest

from arkham_envs import IllegalActionError, OptionError, StateBatch, game_names, load
from tug import CHARM, PASS, PULL, PUSH, TugRules, tug


def texts(states):
    return [state.to_json() for state in states]


@pytest.mark.parametrize("name", game_names())
def test_a_batch_samples_expands_and_observes_as_single_states_do(name):
    game = load(name)
    view = game.new(1).view(0)
    batch, states = StateBatch.sample(view, range(3)), [view.sample(seed) for seed in range(3)]
    for _ in range(4):
        before = texts(batch)
        rows, actions = (picked[:: max(len(picked) // 16, 1)] for picked in batch.masks().nonzero())
        children = batch.expand(rows, actions)
        leaves = batch.lookahead(rows, actions)
        assert texts(batch) == before
        for field, array in leaves._asdict().items():
            assert np.array_equal(array, getattr(children, field)()), field
        states = [states[row].clone() for row in rows]
        for state, action in zip(states, actions, strict=True):
            state.apply(action)
        views = [state.view(state.seat) for state in states]
        assert np.array_equal(children.observations(), [view.tensor() for view in views])
        assert np.array_equal(children.masks(), [view.mask() for view in views])
        assert children.seats().tolist() == [state.seat for state in states]
        batch = children
    assert texts(batch) == texts(states)
    assert np.array_equal(batch.observations(1), [state.view(1).tensor() for state in states])
    assert np.array_equal(batch.observations(secrets=True), list(map(game.full_tensor, states)))


@pytest.mark.parametrize("name", game_names())
def test_a_clone_over_a_spare_state_is_exact_and_neither_changes_the_other(name):
    game = load(name)
    script, state, spare = game.strategy(), game.new(2), game.new(3)

    def play(played, decisions):
        for _ in range(decisions):
            if not played.over:
                played.apply(script.act(played.view(played.seat)))

    while not state.over:
        before, spare = state.to_json(), state.clone_over(spare)
        assert spare.to_json() == before
        play(spare, 60)
        assert state.to_json() == before
        kept = state.clone()
        play(state, 25)
        assert kept.to_json() == before


def test_a_batch_works_on_copies():
    state = tug().new(0)
    batch = StateBatch(state.game, [state, state])
    twin = batch.clone([1, 1, 0])
    batch.step([PUSH, -1])
    twin.extend(batch)
    twin.step([PULL, -1, -1, -1, PUSH])
    assert state.rope == 3
    assert [each.rope for each in batch] == [4, 3]
    assert [each.rope for each in pickle.loads(pickle.dumps(twin))] == [2, 3, 3, 4, 4]


def test_results_are_given_for_each_seat(monkeypatch):
    monkeypatch.setattr(TugRules, "seat_progress", lambda self, state, seat: seat / 4)
    game = tug(rope=1)
    batch = StateBatch(game, [game.new(0)] * 2)
    batch.step([PULL, PUSH])
    batch.step([0, PASS])
    assert batch.over().tolist() == [True, False]
    assert batch.returns().tolist() == [batch[0].returns(), [0, 0, 0]]
    assert batch.returns().sum() == 1
    assert batch.progress().tolist() == [[0, 0.25, 0.5]] * 2
    assert batch.masks()[0].nonzero()[0].tolist() == [0]


def test_lookahead_shows_any_seat_the_children_that_it_does_not_keep():
    game = tug(rope=1)
    batch, moves = StateBatch(game, [game.new(0)]), ([0, 0], [PULL, PUSH], True)
    leaves, children = batch.lookahead(*moves, seats=[2, 0], secrets=True), batch.expand(*moves)
    assert np.array_equal(leaves.observations, children.observations([2, 0], secrets=True))
    assert leaves.over.tolist() == [True, False]
    assert leaves.returns.tolist() == [children[0].returns(), [0, 0, 0]]


def test_forced_answers_are_skipped_only_on_request():
    game = tug()
    batch = StateBatch(game, map(game.new, range(12)))
    assert batch.expand(range(12), [PUSH] * 12).masks()[:, PASS].all()
    batch.step([PUSH] * 12, skip_forced=True)
    masks = batch.masks()
    assert np.array_equal(masks[:, PASS], masks[:, CHARM])
    assert masks[:, PUSH].any()


def test_a_strategy_plays_on_to_a_seat_a_limit_or_the_end():
    game = tug(cooperative=True, rope=1)
    batch = StateBatch(game, [game.new(0)] * 3)
    batch.play(game.strategy(), until_seat=[0, 1, 2])
    assert batch.seats().tolist() == [0, 1, 2]
    before = [state.decisions for state in batch]
    batch.play(game.strategy(), max_decisions=2)
    assert [state.decisions - 2 for state in batch] == before
    batch.play(game.strategy())
    assert batch.returns().all()


def test_an_empty_batch_has_empty_arrays():
    game = tug()
    empty = StateBatch(game).expand([], [])
    assert empty.observations().shape == (0, game.observation_size)
    assert empty.masks().shape == (0, game.num_actions)
    assert empty.returns().shape == empty.progress().shape == (0, 3)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda batch: batch.step([PUSH, PASS]), IllegalActionError, "state 1: action 4"),
        (lambda batch: batch.step([PUSH, 0]), IllegalActionError, "state 1: action 0"),
        (lambda batch: batch.step([PUSH]), IllegalActionError, "1 actions were given for 2"),
        (lambda batch: batch.step([1.0, 1.0]), IllegalActionError, "integer"),
        (lambda batch: batch.step([PUSH, 1 << 70]), IllegalActionError, "integer"),
        (lambda batch: batch.step([[PUSH], [PUSH]]), IllegalActionError, "flat list"),
        (lambda batch: batch.expand([2], [PUSH]), OptionError, "no row 2"),
        (lambda batch: batch.clone([True, False]), OptionError, "integer"),
        (lambda batch: batch.observations([0, 3]), OptionError, "a seat must be"),
        (lambda batch: batch.play("scripted"), OptionError, "Strategy"),
        (lambda batch: batch.extend([batch[0], tug(players=2).new(0)]), OptionError, "players=2"),
        (lambda batch: batch.extend([batch[0].view(0)]), OptionError, "holds states"),
    ],
)
def test_a_bad_call_is_named_and_changes_nothing(call, error, cause):
    game = tug()
    batch = StateBatch(game, [game.new(0)] * 2)
    with pytest.raises(error, match=cause):
        call(batch)
    assert [state.decisions for state in batch] == [0, 0]
