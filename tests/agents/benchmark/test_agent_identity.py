"""A saved row counts only for the agent that played it."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import arkham_envs
from arkham_agents import benchmark
from arkham_agents.benchmark import Results, entries, orders, tasks
from arkham_agents.benchmark.running import Plan
from arkham_agents.identity import code
from arkham_agents.identity.hashing import identify
from arkham_envs import ArkhamError, FormatError
from networks import save_random_network

GAME = arkham_envs.load("final_hour")
ONE = {"tasks": "final_hour_2p", "tracks": "self-play", "games": 1}
AGENT = """
import importlib, os, pathlib, subprocess, sys
{top}
class Own:
    def __init__(self, game, argument=""):
        {made}
    def reset(self, seed):
        {played}
    def act(self, view):
        return view.legal_actions()[0]
    {more}
"""
READ = "pathlib.Path('da' + 'ta.txt').read_text()"  # the code does not name the file


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setenv("OWN_LEVEL", "1")
    Path("kit").mkdir()
    for name in ("helper.py", "kit/deep.py", "data.txt", "other.txt"):
        Path(name).write_text("LEVEL = 1")
    Path("kit/__init__.py").write_text("from . import deep")
    yield
    forget()


def forget():
    """As a new process would."""
    for name in ("own", "helper", "kit", "kit.deep"):
        sys.modules.pop(name, None)


def write_agent(top="", made="pass", played="pass", more=""):
    Path("own.py").write_text(AGENT.format(top=top, made=made, played=played, more=more))


def lacking(*given, task="final_hour_2p", out="out"):
    """How many games a new command would have to play."""
    forget()
    chosen = tasks.select([task], ["self-play"])
    return Plan(orders.at_tasks(entries.parse(given), chosen, 1, {}), out).lacking


@pytest.mark.parametrize(
    ("source", "spec", "changed"),
    [
        ({}, "own:Own", "own.py"),
        ({"top": "from helper import LEVEL"}, "own:Own", "helper.py"),
        ({"top": "import kit"}, "own:Own", "kit/deep.py"),
        ({"played": "if seed < 0: import helper"}, "own:Own", "helper.py"),
        ({"played": "importlib.import_module('hel' + 'per')"}, "own:Own", "helper.py"),
        ({"top": READ}, "own:Own", "data.txt"),
        ({"made": READ}, "own:Own", "data.txt"),
        ({"played": READ}, "own:Own", "data.txt"),
        ({"played": READ, "more": "def identity(self): return 1"}, "own:Own", "data.txt"),
        ({"played": "'data.txt'  # for a compiled library"}, "own:Own", "data.txt"),
        ({}, "own.py:Own:data.txt", "data.txt"),
    ],
)
def test_rows_are_reused_until_something_that_the_agent_depends_on_changes(source, spec, changed):
    write_agent(**source)
    benchmark.run([f"x={spec}"], "out", **ONE)
    Path("other.txt").write_text("LEVEL = 2")
    assert lacking(f"x={spec}") == 0
    with Path(changed).open("a") as file:
        file.write("\nLEVEL = 2\n")
    for task in ("final_hour_2p", "final_hour_3p", "reign_expert"):
        with pytest.raises(FormatError, match=r"agent version.*another label"):
            lacking(f"x={spec}", task=task)
    assert lacking(f"y={spec}") == 1


@pytest.mark.parametrize(
    "source",
    [
        {"played": "os.environ.get('OWN_LEVEL')"},
        {"made": "self.level = os.environ['OWN_' + 'LEVEL']"},
        {"more": "def identity(self): return os.environ['OWN_' + 'LEVEL']"},
    ],
)
def test_a_setting_from_the_environment_is_part_of_the_agent(source, monkeypatch):
    write_agent(**source)
    benchmark.run(["x=own:Own"], "out", **ONE)
    assert lacking("x=own:Own") == 0
    monkeypatch.setenv("OWN_LEVEL", "2")
    for task in ("final_hour_2p", "final_hour_3p"):
        with pytest.raises(FormatError, match="another label"):
            lacking("x=own:Own", task=task)


def test_an_argument_and_a_factory_inside_a_role_are_part_of_the_agent():
    write_agent(top="import helper")
    game = arkham_envs.load("unfathomable")
    before = {identify(spec, game).code for spec in ("own:Own:a", "own:Own:b", "human=own:Own")}
    Path("helper.py").write_text("LEVEL = 2")
    forget()
    assert len(before | {identify("human=own:Own", game).code}) == 4


def test_source_that_is_read_for_a_traceback_is_no_part_of_the_agent():
    write_agent(played="__import__('inspect').stack()")
    benchmark.run(["x=own:Own"], "out", **ONE)
    assert [list(one.origin.inputs) for one in Results.load("out").series.values()] == [["own.py"]]


def test_a_log_that_the_agent_writes_is_no_part_of_it():
    write_agent(played="open('log.txt', 'a').write('.')")
    Path("log.txt").write_text("earlier")
    benchmark.run(["x=own:Own"], "out", **ONE)
    forget()
    benchmark.run(["x=own:Own"], "out", **ONE | {"games": 2})
    assert lacking("x=own:Own") == 0


@pytest.mark.parametrize("hook", ["", "def identity(self): return 'v1'"])
def test_an_agent_that_runs_a_program_is_reused_only_if_it_says_what_it_is(hook):
    write_agent(played="subprocess.run([sys.executable, '-S', '-c', ''])", more=hook)
    benchmark.run(["x=own:Own"], "out", **ONE)
    if hook:
        assert lacking("x=own:Own") == 0
    else:
        with pytest.raises(FormatError, match=r"runs another program.*identity\(\)"):
            lacking("x=own:Own")
    assert len(Results.load("out").series) == 1


def test_a_module_that_was_imported_unwatched_is_not_reused():
    write_agent()
    __import__("own")
    benchmark.run(["x=own:Own"], "out", **ONE)
    with pytest.raises(FormatError, match="own was imported before"):
        benchmark.run(["x=own:Own"], "out", **ONE)


@pytest.mark.slow
def test_what_a_worker_reads_is_known_to_the_next_command():
    write_agent(played=READ)
    words = "-m arkham_app benchmark x=own:Own --tasks final_hour_2p --tracks self-play --games 2"
    subprocess.run([sys.executable, *words.split(), "--workers", "2", "--out", "out"], check=True)
    assert lacking("x=own:Own") == 0
    Path("data.txt").write_text("LEVEL = 2")
    with pytest.raises(FormatError, match=r"data\.txt has changed"):
        lacking("x=own:Own")


def test_a_file_that_changes_between_games_stops_the_run():
    write_agent(played=READ)
    plan = Plan(orders.at_tasks(entries.parse(["own:Own"]), tasks.TASKS[:1], 3, {}), "out")
    with pytest.raises(ArkhamError, match=r"data\.txt has changed"):
        plan.play(on_games=lambda count: Path("data.txt").write_text("LEVEL = 22"))
    assert [len(series.games) for series in Results.load("out").series.values()] == [1]


def test_folders_are_not_joined_if_the_agent_read_other_data():
    write_agent(played=READ)
    benchmark.run(["x=own:Own"], "a", **ONE)
    Path("data.txt").write_text("LEVEL = 2")
    benchmark.run(["x=own:Own"], "b", **ONE | {"tasks": "final_hour_3p"})
    with pytest.raises(FormatError, match=r"data\.txt has changed"):
        Results.load("a", "b")


@pytest.mark.parametrize("spec", ["scripted", "search:4", "partners:test", "pretrained"])
def test_a_built_in_agent_follows_the_code_of_its_script(spec, monkeypatch):
    before, real = identify(spec, GAME).whole, code.file_hash
    assert identify(f" {spec.upper()}", GAME).whole == before
    edited = lambda path: "edited" if path.parent.name == "strategy" else real(path)  # noqa: E731
    monkeypatch.setattr(code, "file_hash", edited)
    assert identify(spec, GAME).whole != before


def test_a_label_may_gain_runs_but_not_name_others():
    for seed in (1, 2, 3):
        save_random_network(Path(f"runs/seed-{seed}/checkpoint.safetensors"), GAME, seed)
    shutil.move("runs/seed-3", ".")
    benchmark.run(["x=runs"], "out", **ONE)
    shutil.move("seed-3", "runs")
    assert lacking("x=runs") == 1
    shutil.rmtree("runs/seed-1")
    with pytest.raises(FormatError, match="seed-1, seed-2"):
        lacking("x=runs")
    benchmark.run(["x=runs"], "other", **ONE)
    with pytest.raises(FormatError, match="the label names"):
        Results.load("out", "other")
    shutil.rmtree("runs/seed-3")
    with pytest.raises(FormatError, match="seed-1, seed-2"):
        lacking("x=runs")


def test_a_label_is_one_agent_at_every_game():
    benchmark.run(["x=random"], "out", **ONE)
    assert lacking("x=Random", task="reign_expert") == 1
    with pytest.raises(FormatError, match="another label"):
        lacking("x=scripted", task="reign_expert")


def test_of_two_commands_that_start_together_with_one_label_the_second_is_stopped():
    first, second = (
        Plan(orders.at_tasks(entries.parse([f"x={spec}"]), tasks.TASKS[:1], 1, {}), "out")
        for spec in ("random", "scripted")
    )
    first.play()
    with pytest.raises(FormatError, match="another label"):
        second.play()
    assert [series.header.agent for series in Results.load("out").series.values()] == ["random"]
