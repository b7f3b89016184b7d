import json
import subprocess
import sys
from pathlib import Path

import pytest
import safetensors.torch
import torch

import arkham_agents
import arkham_envs
from arkham_agents.checkpoint import load_policy, read_tensors, save_policy, write_tensors
from arkham_agents.network import Policy
from arkham_agents.neural import load_agent
from arkham_envs import FormatError

SAMPLE = Path(__file__).parents[1] / "samples" / "checkpoint.safetensors"
GAME = arkham_envs.load("final_hour")

IN_A_NEW_PROCESS = """
import json, sys, torch, arkham_envs
from arkham_agents.neural import load_agent
def refuse(event, args):
    assert event != "pickle.find_class", args
sys.addaudithook(refuse)
game = arkham_envs.load("final_hour")
policy = load_agent(sys.argv[1], game).policy
view = game.new(3).view(0)
print(json.dumps(policy(torch.from_numpy(view.tensor()[None]))[0][0].tolist()))
"""


def fresh(folder, game=GAME):
    torch.manual_seed(0)
    policy = Policy(game, (8, 8))
    save_policy(folder / "checkpoint.safetensors", policy, game, {})
    return folder / "checkpoint.safetensors", policy


def test_a_fresh_checkpoint_gives_equal_logits_in_a_new_process_without_unpickling(tmp_path):
    policy = fresh(tmp_path)[1]
    command = [sys.executable, "-c", IN_A_NEW_PROCESS, str(tmp_path)]
    printed = subprocess.run(command, stdout=subprocess.PIPE, check=True, cwd=tmp_path).stdout
    observation = torch.from_numpy(GAME.new(3).view(0).tensor()[None])
    logits = policy(observation)[0][0].tolist()
    assert json.loads(printed) == pytest.approx(logits, rel=1e-5, abs=1e-9)


@pytest.mark.parametrize("name", arkham_envs.game_names())
def test_an_untrained_checkpoint_plays_legally_under_all_options_of_its_game(tmp_path, name):
    path = fresh(tmp_path, arkham_envs.load(name))[0]
    for options in arkham_envs.game_spec(name).grid:
        result = arkham_agents.evaluate(arkham_envs.load(name, **options), str(path), games=1)
        assert result.rows[0]["decisions"] > 0


def test_the_agent_plays_its_best_legal_action_and_leaves_torchs_threads_alone(tmp_path):
    agent = load_agent(fresh(tmp_path)[0], GAME)
    state = GAME.new(1)
    legal = state.legal_actions()
    agent.policy.head[-1].bias[0] = 100  # wait, which is not legal
    agent.policy.head[-1].bias[legal[1]] = 50
    threads = torch.get_num_threads()
    assert agent.act(state.view(state.seat)) == legal[1]
    assert agent.act(state.view(1 - state.seat)) == 0
    assert torch.get_num_threads() == threads


def test_one_weight_applies_a_feature_to_every_action_that_it_lines_up_with():
    policy = Policy(GAME, (8,)).requires_grad_(False)
    clues = GAME.layout["clues"][0]
    weights = [(actions, cells) for actions, group in policy.pointers for cells in group]
    steps = next(actions for actions, cells in weights if cells == clues)
    policy.head[-1].weight.zero_()
    policy.head[-1].bias[GAME.num_actions + weights.index((steps, clues))] = 2
    observation = torch.from_numpy(GAME.new(1).view(0).tensor())
    wanted = torch.zeros(GAME.num_actions)
    wanted[steps] = 2.0 * observation[clues]
    assert GAME.action_name(steps.start).startswith("location") and wanted.any()
    assert torch.equal(policy(observation[None])[0][0], wanted)


def test_the_sample_checkpoint_still_plays():
    assert arkham_agents.evaluate(GAME, str(SAMPLE), games=2).games == 2


@pytest.mark.parametrize("keep", [0, 5, 100, -1])
def test_a_cut_checkpoint_is_refused(tmp_path, keep):
    path = fresh(tmp_path)[0]
    path.write_bytes(path.read_bytes()[:keep])
    with pytest.raises(FormatError, match=r"checkpoint\.safetensors: .*cut short"):
        load_policy(path, GAME)


@pytest.mark.parametrize(
    ("header", "tensors", "message"),
    [
        ({"game": "chess"}, {}, "saved with game 'chess'"),
        ({"layout_hash": "0"}, {}, "layout hash"),
        ({"format_version": 99}, {}, "format version 99"),
        ({"format": "arkham-trainer"}, {}, "not an Arkham Envs checkpoint"),
        ({"network": {"kind": "mlp", "hidden": [10**9]}}, {}, "cannot build"),
        ({"network": {"kind": "mlp", "hidden": [9, 8]}}, {}, "the network needs"),
        ({"network": {"kind": "mlp", "hidden": [8, 8, 8]}}, {}, "is missing"),
        ({}, {"stem.bias": torch.full((8,), torch.nan)}, "not finite"),
    ],
)
def test_a_mismatched_checkpoint_is_refused(tmp_path, header, tensors, message):
    path = fresh(tmp_path)[0]
    old_tensors, old_header = read_tensors(path, "checkpoint", 1)
    write_tensors(path, old_tensors | tensors, old_header | header)
    with pytest.raises(FormatError, match=message):
        load_policy(path, GAME)


def test_other_files_are_refused(tmp_path):
    torch.save({"weight": torch.ones(2)}, tmp_path / "pickled.pt")
    safetensors.torch.save_file({"weight": torch.ones(2)}, tmp_path / "foreign.safetensors")
    for name, message in (
        ("pickled.pt", "not a safetensors file"),
        ("foreign.safetensors", "not an Arkham Envs checkpoint"),
        (".", "no such checkpoint"),
    ):
        with pytest.raises(FormatError, match=message):
            load_policy(tmp_path / name, GAME)
