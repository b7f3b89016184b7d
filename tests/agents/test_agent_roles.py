"""Agents for each role, and win rates by role."""

import pytest

import arkham_agents
import arkham_envs
from arkham_agents.roles import ByRole
from arkham_app.cli import main
from arkham_envs import OptionError

SHORT = {"players": 4, "talk": False, "resources": "scarce", "expansion": False}


class Recorder:
    def __init__(self):
        self.roles = set()

    def reset(self, seed):
        pass

    def act(self, view):
        self.roles.add(view.role())
        return view.legal_actions()[0]


def test_each_agent_plays_only_its_own_role():
    game = arkham_envs.load("unfathomable", max_turns=1, **SHORT)
    agents = {role: Recorder() for role in game.spec.roles}
    arkham_agents.evaluate(game, lambda game: ByRole(agents), games=8)
    assert {role: agent.roles for role, agent in agents.items()} == {r: {r} for r in agents}


def test_a_spec_names_an_agent_for_a_role_and_the_rest_are_scripted():
    game = arkham_envs.load("unfathomable")
    agents = arkham_agents.load("Hybrid=random + cultist=random", game).agents
    kinds = {role: type(agent).__name__ for role, agent in agents.items()}
    assert kinds == {"human": "ShipStrategy"} | dict.fromkeys(
        ["hybrid", "cultist"], "RandomStrategy"
    )


@pytest.mark.parametrize(
    ("name", "spec", "cause"),
    [
        ("unfathomable", "hybird=random", "did you mean 'hybrid'"),
        ("unfathomable", "human=random+human=scripted", "two agents"),
        ("final_hour", "human=random", "has no role 'human'"),
    ],
)
def test_a_bad_role_is_refused(name, spec, cause):
    with pytest.raises(OptionError, match=cause):
        arkham_agents.load(spec, arkham_envs.load(name))


def test_a_role_counts_once_in_each_game_that_has_it():
    def row(roles, returns):
        return {"returns": returns, "details": {"roles": roles}}

    rows = [
        row(["human", "human", "hybrid"], [1.0, 1.0, 0.0]),
        row(["hybrid", "human", "cultist"], [1.0, 0.0, 0.0]),
        row(["human", "human", "human"], [0.0, 0.0, 0.0]),
    ]
    result = arkham_agents.Result({}, ["a", "b", "c"], 0, rows)
    assert result.role_wins == {"cultist": (0, 1), "human": (1, 3), "hybrid": (1, 2)}


def test_the_command_prints_the_win_rate_of_each_role(capsys):
    options = ["-o", "talk=false", "-o", "max_turns=1"]
    main(["eval", "unfathomable", *options, "--team", "human=random", "--games", "6"])
    printed = capsys.readouterr().out
    assert "role human" in printed
    assert "role hybrid" in printed
