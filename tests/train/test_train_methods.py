"""Imitation, memory, partners, opponents and mixed tables."""

from typing import ClassVar

import numpy as np
import pytest
import torch

import arkham_agents
import arkham_envs
import small_runs
from arkham_envs import ArkhamError
from arkham_train import load_config, train
from arkham_train.algorithms.imitation import sampling_probs
from arkham_train.folder import RunFolder
from small_runs import seeded_and_quiet  # noqa: F401

pytestmark = [pytest.mark.filterwarnings("ignore:.*compiled"), pytest.mark.slow]

GAME = arkham_envs.load("final_hour")
SIZES = {"envs": 8, "rollout": 32, "hidden": [16], "embedding": 16, "minibatch": 64, "epochs": 2}


def learner(game="final_hour", **settings):
    return small_runs.learner(game, **{**SIZES, "withhold": [], **settings})


def run(out, **settings):
    return small_runs.small_run(out, **{**SIZES, "withhold": [], **settings})


class Last:
    """Plays the highest legal id, and notes each call."""

    made: ClassVar = []

    def __init__(self, game):
        self.calls, self.seats, self.events = [], set(), []
        self.made.append(self)

    def reset(self, seed):
        self.calls.append("reset")
        self.events, self.seats = [], set()

    def observe(self, events):
        self.events += events

    def act(self, view):
        assert self.events == view.events()
        self.seats.add(view.seat)
        assert len(self.seats) == 1
        return view.legal_actions()[-1]

    def finish(self, view, reward):
        assert self.events == view.events() and self.events[-1].startswith("The game ends")
        self.calls.append("finish")


class Lawless(Last):
    def act(self, view):
        return 0


@pytest.mark.parametrize(
    "settings",
    [{"algo": "imitation"}, {"algo": "imitation", "network": "mlp"}, {"imitation_weight": 50}],
)
def test_a_network_comes_to_agree_with_its_teacher(settings):
    with learner(teacher=f"{__name__}:Last", learning_rate=0.02, **settings) as student:
        updates = [student.iterate(0).update for _ in range(6)]
    assert updates[-1]["imitation_loss"] < updates[0]["imitation_loss"] / 3
    assert updates[-1]["agreement"] > 0.9


def test_skipping_easy_decisions_leaves_the_agreement_unbiased():
    with learner(algo="imitation", envs=64, minibatch=128, learning_rate=0.02) as student:
        for _ in range(3):
            student.iterate(0)
        logged = student.iterate(1).update["agreement"]  # at the end, nothing is learnt
        rollout = student.games.rollout
    complete, columns = rollout.advantages()[0], rollout.columns
    agreed = (columns["actions"] == columns["advice"])[complete]
    probs = sampling_probs(columns)[complete]
    assert logged == pytest.approx(agreed.mean(), abs=0.03)
    assert np.average(agreed, weights=probs) < agreed.mean() - 0.06


def test_a_teacher_keeps_to_one_seat_and_gets_its_events_and_results():
    Last.made.clear()
    with learner(algo="imitation", teacher=f"{__name__}:Last", envs=2, rollout=400) as student:
        student.iterate(0)
    calls = [" ".join(agent.calls).removeprefix("reset reset") for agent in Last.made]
    assert sum(one.count("finish") for one in calls) >= 8 and 4 <= len(calls) <= 5
    assert not any("reset reset" in one or "finish finish" in one for one in calls)


def test_an_illegal_teacher_is_named():
    with (
        learner(algo="imitation", teacher=f"{__name__}:Lawless") as student,
        pytest.raises(arkham_agents.AgentError, match="Lawless chose 0"),
    ):
        student.iterate(0)


@pytest.mark.parametrize(("share", "done", "led"), [(1, 0, True), (1, 1, False), (0, 0, False)])
def test_the_teacher_makes_its_share_of_the_moves(share, done, led):
    with learner(algo="imitation", teacher_share=share) as student:
        batches, played = student.games.batches, []
        step = batches.step
        batches.step = lambda actions: played.append(actions) or step(actions)
        student.iterate(done)
        advice = student.games.rollout.columns["advice"][-256:]
    assert (np.concatenate(played) == advice).all() == led


def test_ppo_starts_from_an_imitations_policy_and_critic(tmp_path):
    run(tmp_path / "first", algo="imitation")
    run(tmp_path / "next", start=str(tmp_path / "first"), learning_rate=0, seed=5)
    first, following = (RunFolder(tmp_path / name).weights() for name in ("first", "next"))
    assert "critic.0.weight" in first and not following["secrets.weight"].any()
    assert all(np.array_equal(weight, following[name]) for name, weight in first.items())
    run(tmp_path / "sharp", start=str(tmp_path / "first"), learning_rate=0, sharpen=2)
    sharp = RunFolder(tmp_path / "sharp").weights()
    changed = {name for name in first if not np.array_equal(first[name], sharp[name])}
    assert changed == {"policy.head.0.weight", "policy.head.0.bias"}
    assert all(np.array_equal(2 * first[name][16:], sharp[name][16:]) for name in changed)
    with pytest.raises(ArkhamError, match=r"set hidden = \[16\]"):
        run(tmp_path / "wider", start=str(tmp_path / "first"), hidden=[32])
    assert not (tmp_path / "wider").exists()


def test_replaying_a_rollout_through_memory_gives_the_probabilities_that_were_played():
    """Across seats, ends of games, tables of two sizes and the edges of rollouts."""
    with learner(
        precision="float32", memory=6, learning_rate=0, mix=["players=2", "players=4"]
    ) as student:
        torch.nn.init.normal_(student.model.policy.head[-1].weight)
        ended = sum(len(student.iterate(0).wins) for _ in range(3))
        rollout = student.games.rollout
        grid = np.arange(rollout.nobody).reshape(-1, 8)
        batch = student._minibatch(grid, rollout.columns | {"weights": np.ones(grid.size)})
        memory = batch.columns["memory"].requires_grad_()
        logits = student.model.score(batch.tensors, memory, batch.sequences).logits
    complete, first = rollout.advantages()[0], batch.sequences.first.ravel()
    found, played = batch.log_probs(logits)[batch.taken], batch.columns["log_probs"]
    assert ended and memory[complete].any()
    torch.testing.assert_close(found[complete], played[complete], atol=1e-4, rtol=0)
    # A decision's gradient reaches back to its seat's first one.
    late = complete[~first[complete]][-1]
    reached = torch.autograd.grad(found[late], memory)[0].any(1).nonzero()[:, 0]
    assert len(reached) == 1 and reached < late and first[reached]


def test_a_recurrent_run_survives_truncation_and_its_checkpoint_plays(tmp_path):
    run(tmp_path, memory=4, max_episode_steps=5, mix=["players=1", "players=3"])
    assert arkham_agents.load(str(tmp_path), GAME).network.design.memory == 4
    assert arkham_agents.evaluate(GAME, str(tmp_path), games=2).games == 2


def test_mix_and_partners_share_out_the_games():
    settings = {"mix": ["players=2", "players=4 difficulty=normal"], "partner_share": 0.75}
    with learner(partners=["partners:train"], **settings) as student:
        student.iterate(0)
        batches, seats = student.games.batches, student.games.rollout.columns["seats"][-256:]
    assert [part.num_envs for part in batches.parts] == [2, 6]
    assert [game.players for game in batches.parts[1].games] == [2, 4]
    assert batches.parts[1].games[1].options["difficulty"] == "normal"
    early = seats.reshape(32, 8)[:4]
    assert (early == early[0]).all(0).tolist() == [False] * 2 + [True] * 6


class Rival(Last):
    """Plays like `Last`, and notes the roles that it is asked in."""

    roles: ClassVar = set()

    def act(self, view):
        self.roles.add(view.role())
        return super().act(view)


def test_one_side_is_learnt_against_a_mixture_of_opponents_and_paid_its_own_result():
    opponents = [f"{__name__}:Rival", "scripted:traitors=hostile"]
    settings = {"side": "human", "opponents": opponents, "reward": "sparse"}
    with learner("unfathomable", envs=6, rollout=700, **settings) as student, torch.no_grad():
        batches, roles, results = student.games.batches, [], []
        step = batches.step

        def watched(actions):
            roles.append([view.role() for view in batches.seat_views()])
            moves = step(actions)
            for index in np.flatnonzero(moves.terminated):
                finals = [batches.parts[0].final_view(index, seat) for seat in range(5)]
                results.append(max(won for view, won in finals if view.role() == "human"))
                assert (moves.rewards[index] == results[-1]).all()
            return moves

        batches.step = watched
        report = student.games.play(student, 0)
    human, rollout = np.ravel(roles) == "human", student.games.rollout
    learnt = rollout.advantages()[0] - 5 * 6
    assert human[learnt].all() and report.steps == human.sum() < len(human)
    assert Rival.roles and "human" not in Rival.roles
    assert results and report.wins == results


def test_beside_partners_a_traitor_game_reports_the_learners_own_wins():
    settings = {"partners": ["scripted"], "envs": 4, "rollout": 400, "reward": "sparse"}
    with learner("unfathomable", **settings) as student, torch.no_grad():
        report = student.games.play(student, 0)
    rollout = student.games.rollout
    assert report.wins
    assert sum(report.wins) == rollout.rewards[rollout.advantages()[0]].sum()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"mix": ["3"]}, "key=value"),
        ({"mix": ["player=3"]}, "did you mean 'players'"),
        ({"side": "human"}, "no role 'human'"),
        ({"game": "unfathomable", "side": "hybird"}, "did you mean 'hybrid'"),
        ({"game": "unfathomable", "side": "human", "opponents": ["nobody"]}, "no agent 'nobody'"),
        ({"game": "unfathomable", "reward": "shaped"}, "no shaped reward"),
        ({"game": "unfathomable", "algo": "mine:Own", "reward": "dense"}, "no dense reward"),
        ({"game": "unfathomable", "progress_fade": 1}, "needs a cooperative game"),
        ({"withhold": ["redy"]}, "did you mean 'ready'"),
        ({"network": "schema", "channels": 4}, "channels is a part of the network mlp"),
        ({"network": "mlp", "embedding_rate": 2}, "embedding_rate needs the network schema"),
        ({"algo": "sb3", "embedding_rate": 2}, "embedding_rate needs the network schema"),
        ({"hidden": [8192] * 16}, "a checkpoint's limit"),
        ({"start": "os:getcwd"}, "must name a network"),
        ({"partners": ["scriptd"]}, "did you mean 'scripted'"),
        ({"algo": "imitation", "teacher": "nobody"}, "no agent 'nobody'"),
        ({"start": "scripted"}, "must name a network"),
        ({"algo": "sb3", "memory": 8}, "sb3 cannot train with memory"),
    ],
)
def test_a_bad_setting_is_refused_before_the_folder_is_made(tmp_path, settings, message):
    with pytest.raises(ArkhamError, match=message):
        run(tmp_path / "run", **settings)
    assert not (tmp_path / "run").exists()


def test_the_embedding_rate_scales_the_step_of_the_actions_vectors_and_of_nothing_else():
    moves = []
    for rate in (1, 20):
        torch.manual_seed(0)
        with learner(residual=True, embedding_rate=rate, epochs=1, minibatch=256) as student:
            weights = dict(student.model.named_parameters())
            before = {name: weight.detach().clone() for name, weight in weights.items()}
            student.iterate(0.5)
        moves.append({name: (weights[name] - old).norm().item() for name, old in before.items()})
    ratios = {name: moves[1][name] / move for name, move in moves[0].items() if move}
    faster = {f"policy.{name}" for name in ("actions", "groups", "scripted_key", "scripted_bonus")}
    assert faster < ratios.keys()
    assert ratios == pytest.approx({name: 20 if name in faster else 1 for name in ratios}, 0.01)


@pytest.mark.parametrize("settings", [{"residual": True}, {"embedding_rate": 2}])
def test_a_start_that_is_an_mlp_refuses_the_schema_networks_settings(tmp_path, settings):
    run(tmp_path / "first", network="mlp")
    with pytest.raises(ArkhamError, match=f"{next(iter(settings))} needs a schema network"):
        run(tmp_path / "next", start=str(tmp_path / "first"), **settings)


def test_a_run_takes_the_kind_and_sizes_of_its_start_unless_they_are_given(tmp_path):
    run(tmp_path / "first", network="mlp", channels=2, hidden=[5])
    settings = {"envs": 2, "rollout": 4, "steps": 1, "start_share": 0, "eval_games": 0}
    config = load_config("final_hour", start=str(tmp_path / "first"), **settings)
    saved = load_config("final_hour", train(config, tmp_path / "next", bar=False).folder.config)
    assert (saved.network, saved.channels, saved.hidden) == ("mlp", 2, (5,))
