"""What the games tell search's value of a position."""

import math

import pytest

import arkham_envs
from arkham_envs.core.engine.summary import Summary
from arkham_envs.games.final_hour.mechanics.turns import hide_solution

MORE_OPTIONS = {
    "final_hour": [{"players": 1}, {"players": 3}],
    "reign_of_cthulhu": [{"board": "generated_3"}, {"sealed_gates": 3}],
    "death_may_die": [{"players": 1}, {"episode": "generated_3"}],
    "unfathomable": [{"talk": False, "start_distance": 12, "traitors": "checks"}],
}


def turns(game, seed):
    """The first decision of each turn of a scripted game, as one state that moves on."""
    state, script, now = game.new(seed), game.strategy(), 0
    while not state.over:
        if game.spec.clock(state) != now:
            now = game.spec.clock(state)
            yield state
        state.play(script.choose(state))


@pytest.mark.parametrize("name", MORE_OPTIONS)
def test_a_summary_has_one_length_under_all_options_and_leaves_the_state_alone(name):
    spec, lengths = arkham_envs.game_spec(name), set()
    for options in (*spec.grid, *MORE_OPTIONS[name]):
        for seed in range(3):
            for state in turns(arkham_envs.load(name, **options), seed):
                before, values = state.to_json(), spec.summary(state)
                assert all(math.isfinite(value) and abs(value) < 1000 for value in values)
                assert state.to_json() == before
                lengths.add(len(values))
    assert len(lengths) == 1


def test_a_summary_spells_out_numbers_and_sets():
    out = Summary()
    out.one_hot(1, 3)
    out.levels(2, 3)
    out.members(0b101, 3)
    out.price(1 - math.e)
    assert out.values == pytest.approx([0, 1, 0, 1, 1, 0, 1, 0, 1, -1])


def test_final_hours_summary_does_not_read_the_solution():
    game, changed = arkham_envs.load("final_hour"), 0
    for state in turns(game, 0):
        other = state.clone()
        hide_solution(other)
        changed += list(other.solution) != list(state.solution)
        assert game.spec.summary(other) == game.spec.summary(state)
    assert changed


@pytest.mark.parametrize("players", [1, 2, 4])
def test_a_reversals_expected_return_is_its_share_of_wins_over_the_solutions(players):
    game, doubtful = arkham_envs.load("final_hour", players=players), 0
    for seed in range(12):
        state, script = game.new(seed), game.strategy()
        while not state.over:
            last, action = state.clone(), script.choose(state)
            state.play(action)
        expected, wins = game.spec.expected_return(state, 0), 0
        if state.outcome not in ("ritual_reversed", "reversal_failed"):
            assert expected == 0
        elif list(last.found) == list(state.found) and last.round == state.round:
            for trial in range(400):
                again = last.clone()
                again.chance.reseed(trial)
                hide_solution(again)
                again.play(action)
                wins += again.returns()[0]
            assert wins / 400 == pytest.approx(expected, abs=0.08)
            doubtful += 0 < expected < 1
    assert doubtful
