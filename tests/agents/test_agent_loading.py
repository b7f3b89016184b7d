import subprocess
import sys

import pytest

import arkham_agents
import arkham_envs
from arkham_agents import Agent, AgentError
from arkham_envs import OptionError

MODULE = """
class First:
    def __init__(self, game):
        self.game = game

    def reset(self, seed):
        pass

    def act(self, view):
        return view.legal_actions()[0]

def nothing(game):
    return None

def broken(game):
    raise KeyError("no weights")

NUMBER = 3
"""


@pytest.fixture
def game():
    return arkham_envs.load(arkham_envs.game_names()[0])


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "my_players.py").write_text(MODULE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [entry for entry in sys.path if entry])
    yield tmp_path
    sys.modules.pop("my_players", None)


@pytest.mark.parametrize("name", arkham_envs.game_names())
@pytest.mark.parametrize("spec", ["random", "scripted", " Scripted "])
def test_built_in_agents_play_legally(name, spec):
    game = arkham_envs.load(name)
    agent = arkham_agents.load(spec, game)
    assert isinstance(agent, Agent)
    agent.reset(1)
    state = game.new(1)
    while not state.over:
        action = agent.act(state.view(state.seat))
        assert action in state.legal_actions()
        state.apply(action)


@pytest.mark.parametrize("spec", ["my_players:First", "my_players.py:First"])
def test_a_factory_may_lie_in_the_current_folder(game, folder, spec):
    assert arkham_agents.load(spec, game).game is game


def test_a_factory_or_a_ready_agent_may_be_passed_itself(game):
    agent = game.strategy()
    assert arkham_agents.load(agent, game) is agent
    assert arkham_agents.load(lambda game: agent, game) is agent


@pytest.mark.parametrize(
    ("spec", "error", "message"),
    [
        ("scriptd", OptionError, "did you mean 'scripted'"),
        ("", OptionError, "no agent ''"),
        ("runs/lost", OptionError, "no such checkpoint or run folder"),
        ("absent_players:First", OptionError, "no module 'absent_players'"),
        ("my_players:Frist", OptionError, "did you mean 'First'"),
        ("my_players:NUMBER", OptionError, "must be a function or class"),
        ("my_players:nothing", AgentError, "returned None"),
        ("my_players:broken", AgentError, r"KeyError: 'no weights' \(.*my_players.py, line \d+"),
        (7, OptionError, "not 7"),
    ],
)
def test_a_bad_spec_names_its_fault(game, folder, spec, error, message):
    with pytest.raises(error, match=message):
        arkham_agents.load(spec, game)


def test_a_module_that_lacks_a_library_is_not_called_missing(game, folder):
    (folder / "needy_players.py").write_text("import an_absent_library\n")
    with pytest.raises(AgentError, match=r"importing needy_players raised .*an_absent_library"):
        arkham_agents.load("needy_players:make", game)


def test_a_checkpoint_without_torch_names_the_extra(game, folder, monkeypatch):
    monkeypatch.delitem(sys.modules, "arkham_agents.neural", raising=False)
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(AgentError, match=r"pip install \".\[train\]\""):
        arkham_agents.load(folder, game)


def test_importing_the_package_imports_no_heavy_library(tmp_path):
    code = "import sys, arkham_agents; print(sorted({'torch', 'scipy'} & set(sys.modules)))"
    output = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert output.strip() == "[]"
