"""Residual policies, the critic in a checkpoint, and learning several sides in one run."""

import copy
import pickle

import numpy as np
import pytest
import torch

import arkham_agents
import arkham_envs
from arkham_agents.policy.agent import NeuralAgent
from arkham_agents.policy.checkpoint import load_network
from arkham_envs import FormatError, OptionError
from arkham_train import load_config, make_network, train
from arkham_train.folder import RunFolder
from arkham_train.networks.inputs import LegalActions
from small_runs import learner, seeded_and_quiet, small, small_run  # noqa: F401

pytestmark = pytest.mark.filterwarnings("ignore:.*compiled")

GAME = arkham_envs.load("final_hour")


def choices(game, count):
    state, script, found = game.new(1), game.strategy(), []
    while len(found) < count:
        if len(state.legal_actions()) > 1:
            found.append(state.clone())
        state.apply(script.act(state.view(state.seat)))
    return found


def shaken(game, **settings):
    model = make_network(game, small(game.name, envs=1, residual=True, **settings), 0)
    for weight in model.parameters():
        weight.data += 0.3 * torch.randn_like(weight)
    return model


def test_an_untrained_residual_policy_plays_as_the_script_does():
    network = make_network(GAME, small(residual=True), 0).frozen(GAME)
    ours, scripts = (arkham_agents.play(GAME, a, 3) for a in (NeuralAgent(network), "scripted"))
    assert ours == scripts


@pytest.mark.parametrize("algo", ["mappo", "ppo"])
def test_the_frozen_network_gives_the_trainers_logits_and_values(algo):
    model, states = shaken(GAME, algo=algo, critic=[8, 5]), choices(GAME, 20)
    cells = np.array([GAME.full_tensor(state) for state in states])
    masks = np.array([state.view(state.seat).mask() for state in states], bool)
    scripted = np.array([state.legal_actions()[-1] for state in states])
    inputs = model.encode(cells, LegalActions.of(masks), np.zeros(20, int))
    inputs.columns["scripted"] = scripted
    with torch.no_grad():
        logits, values, _ = model.score(model.tensors(inputs), torch.zeros(20, 0))
    network, none = model.frozen(GAME), np.zeros((20, 0), np.float32)
    assert network(cells, masks, none, scripted)[0][masks] == pytest.approx(logits, abs=1e-4)
    assert network(cells, masks, none)[0][masks] != pytest.approx(logits, abs=1e-2)
    parts = np.split(cells, [GAME.observation_size], axis=1)
    assert network.values(*parts) == pytest.approx(values, abs=1e-4)
    assert network.design.critic.central == (algo == "mappo")


def test_training_shows_the_policy_the_scripts_action_at_each_decision():
    with learner(residual=True, teacher="scripted", imitation_weight=0.1, withhold=[]) as student:
        student.iterate(0)
        games = student.games
        shown, taught = games.inputs.columns["scripted"], games.rollout.columns["advice"]
        assert np.array_equal(shown[-256:], taught[-256:])
        assert student.model.policy.scripted_key.any()


@pytest.mark.slow
def test_a_residual_agent_plays_alike_in_a_batch_alone_and_after_copying():
    game = arkham_envs.load("unfathomable", players=3)  # whose script draws random numbers
    network = shaken(game).frozen(game)
    rows = [
        arkham_agents.evaluate(game, lambda _: NeuralAgent(network), games=2, concurrency=at).rows
        for at in (1, 2)
    ]
    assert rows[0] == rows[1]
    agent, views = NeuralAgent(network), [s.view(s.seat) for s in choices(game, 30)]
    agent.act(views[0])
    twins = [agent, copy.deepcopy(agent), pickle.loads(pickle.dumps(agent))]
    assert len({tuple(twin.act(view) for view in views) for twin in twins}) == 1


def test_a_checkpoint_alone_starts_a_residual_run_with_its_policy_and_critic(tmp_path):
    first = small_run(tmp_path / "first", critic=[6]).folder
    lone = first.checkpoint.rename(tmp_path / "lone.safetensors")
    small_run(tmp_path / "next", start=str(lone), critic=[6], residual=True, learning_rate=0)
    before, after = first.weights(), RunFolder(tmp_path / "next").weights()
    assert all(np.array_equal(weight, after[name]) for name, weight in before.items())
    assert load_network(tmp_path / "next", GAME).design.residual
    with pytest.raises(OptionError, match="set residual = true"):
        small_run(tmp_path / "plain", start=str(tmp_path / "next"), residual=False)
    with pytest.raises(FormatError, match="residual"):
        small_run(tmp_path / "next", resume=True, critic=[6], steps=999)


@pytest.mark.parametrize(("algo", "residual"), [("mappo", True), ("sb3", False)])
def test_a_run_from_pretrained_is_residual_only_if_it_is_told_the_script(algo, residual, tmp_path):
    sizes = {"envs": 2, "rollout": 8, "steps": 16, "eval_games": 0, "learning_rate": 0}
    train(load_config("final_hour", algo=algo, start="pretrained", **sizes), tmp_path, bar=False)
    network, shipped = load_network(tmp_path, GAME), arkham_agents.load("pretrained", GAME).network
    assert network.design.residual == residual
    assert np.array_equal(network.weights["stem.weight"], shipped.weights["stem.weight"])


@pytest.mark.parametrize("settings", [{"network": "mlp"}, {"algo": "sb3"}, {"algo": "mine:Own"}])
def test_only_the_schema_network_under_our_algorithms_can_be_residual(settings):
    with pytest.raises(OptionError, match="residual"):
        small(residual=True, **settings)


def test_the_environments_take_the_listed_sides_in_turn():
    with learner("unfathomable", side="human, hybrid", rollout=200) as student, torch.no_grad():
        batches, roles = student.games.batches, []
        step = batches.step
        batches.step = lambda a: roles.append([v.role() for v in batches.seat_views()]) or step(a)
        report = student.games.play(student, 0)
    own = np.array(roles) == ["human", "hybrid"] * 2
    learnt = student.games.rollout.advantages()[0] - 5 * 4
    assert own.ravel()[learnt].all() and report.steps == own.sum()
    assert {*learnt % 2} == {0, 1}
