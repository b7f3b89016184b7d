"""AggreVaTe: the labels that playouts give, and what the network makes of them."""

import numpy as np
import pytest
import torch

from arkham_train.algorithms import aggrevate
from arkham_train.algorithms.aggrevate import IGNORED_LEAD
from small_runs import learner, seeded_and_quiet  # noqa: F401

pytestmark = [pytest.mark.filterwarnings("ignore:.*compiled"), pytest.mark.slow]


@pytest.fixture
def even_ids_win(monkeypatch):
    def scores(trials, strategy, value, turns):
        return [[0.5 + 0.02 * (action % 2 == 0) for action in trial.actions] for trial in trials]

    monkeypatch.setattr(aggrevate, "scripted_scores", scores)


def labels(student):
    """For each decision of a rollout that has any: the actions tried, and their leads."""
    with torch.no_grad():
        student.games.play(student, 0)
    legal, rollout = student.games.inputs.legal, student.games.rollout
    for row in rollout.advantages()[0]:
        places = rollout.columns["tried"][row]
        if (known := places >= 0).any():
            ids = legal.ids[legal.starts[row] + places[known]]
            yield row, ids, rollout.columns["leads"][row][known]


def test_each_rival_is_labelled_with_its_lead_over_the_script_less_the_margin(even_ids_win):
    with learner(algo="aggrevate", residual=True, rivals=2, margin=0.003, samples=2) as student:
        found = list(labels(student))
        scripted = student.games.inputs.columns["scripted"]
    assert {len(ids) for _, ids, _ in found} == {2, 3}
    for row, ids, leads in found:
        assert ids[0] == scripted[row] and len({*ids}) == len(ids)
        wanted = 0.02 * (ids[0] % 2 - ids[1:] % 2) - 0.003
        assert leads == pytest.approx([0, *wanted], abs=1e-6)


def test_a_lead_is_that_of_playing_both_actions_out_in_the_game_itself():
    with learner(algo="aggrevate", withhold=[], turns=100, margin=0) as student:
        label, states = student.label, []

        def spy(*arguments):
            states.extend(student.games.batches.states())
            return label(*arguments)

        student.label = spy
        found = list(labels(student))
    first = len(student.games.inputs.legal.counts) - len(states)
    for row, ids, leads in found:
        ends = [states[row - first].clone() for _ in ids]
        for end, action in zip(ends, ids.tolist(), strict=True):
            end.apply(action)
            end.game.strategy().play_out(end)
        results = [end.game.spec.expected_return(end, 0) for end in ends]
        assert leads.tolist() == pytest.approx([result - results[0] for result in results])
    assert any(leads.any() for _, _, leads in found)


def test_a_student_that_is_sure_of_the_script_plays_out_few_decisions(even_ids_win):
    shares = []
    for bonus in (0, 30):
        with learner(algo="aggrevate", residual=True, withhold=[]) as student:
            student.model.policy.scripted_bonus.detach().fill_(bonus)
            shares.append(len([*labels(student)]) / len(student.games.rollout.advantages()[0]))
    assert shares[0] > 0.95 and 0 < shares[1] < 0.3


def test_talk_is_left_to_the_script(even_ids_win):
    with learner("unfathomable", algo="aggrevate", envs=2, options={"talk": True}) as student:
        ignored = student.searchers[0].ignored
        talk = [leads[1:] for _, ids, leads in labels(student) if ids[0] in ignored]
    assert talk and np.concatenate(talk) == pytest.approx(IGNORED_LEAD)


def test_the_student_comes_to_choose_what_the_playouts_favour(even_ids_win):
    sizes = {"envs": 8, "rollout": 32, "hidden": [16], "embedding": 16, "minibatch": 32}
    shares = []
    with learner(algo="aggrevate", withhold=[], learning_rate=0.02, **sizes) as student:
        for _ in range(8):
            student.iterate(0)
            legal, actions = student.games.inputs.legal, student.games.rollout.columns["actions"]
            offered = np.add.reduceat(legal.ids % 2 == 0, legal.starts) > 0
            shares.append((actions[-256:] % 2 == 0)[offered[-256:]].mean())
    assert shares[0] < 0.75 and shares[-1] > 0.9
