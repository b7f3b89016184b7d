"""Each saved file has a sample, and a damaged copy of it either works or is refused."""

import json
import math
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import arkham_agents
import arkham_envs
import fuzz
from arkham_agents import Replay, Result, Review
from arkham_agents.partners import pools
from arkham_agents.policy.checkpoint import read_tensors, write_tensors
from arkham_agents.search import fitted, value
from arkham_app.cli import main
from arkham_envs import FormatError
from arkham_envs.core.files import digest, parse_json
from arkham_envs.games import BUILT_IN
from arkham_envs.testing.engine import positions
from paths import ROOT

SAMPLES = ROOT / "tests" / "samples"
GAME = arkham_envs.load("final_hour")
REPLAY = SAMPLES / "final_hour_v1.replay.json"


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def damaged_copies(sample, number):
    rng, data = random.Random(sample.name), sample.read_bytes()
    for _ in range(number):
        yield json.dumps(fuzz.damaged(json.loads(data), rng)).encode()
        if rng.random() < 0.2:
            yield fuzz.garbled(data, rng)


def refusals(path, copies, use):
    """How many of the copies are refused, each with the file's name. Any other error is raised."""
    refused = 0
    for data in copies:
        path.write_bytes(data)
        try:
            use(path)
        except FormatError as error:
            assert path.name in str(error)
            refused += 1
    return refused


def test_every_format_in_the_source_has_a_sample_and_a_row_in_the_manual():
    sources = [path for package in ("agents", "train") for path in (ROOT / package).rglob("*.py")]
    pattern = re.compile(r'^KIND\b.* = "([a-z-]+)"', re.MULTILINE)
    kinds = {kind for path in sources for kind in pattern.findall(path.read_text(encoding="utf-8"))}
    assert {"value", "partners", "config", "benchmark-part"} <= kinds
    samples = b"".join(path.read_bytes() for path in SAMPLES.rglob("*") if path.is_file())
    manual = (ROOT / "docs" / "formats.md").read_text(encoding="utf-8")
    for kind in {*kinds, "state"}:
        assert f"arkham-{kind}".encode() in samples, kind
        assert f"`arkham-{kind}`" in manual, kind


@pytest.mark.parametrize(("version", "logit"), [(1, 0), (2, 0.8), (3, 1)])
def test_the_sample_value_still_scores_a_position(monkeypatch, version, logit):
    shutil.copy(SAMPLES / f"value_v{version}.json", "final_hour.json")
    monkeypatch.setattr(fitted, "FOLDER", Path.cwd())
    # In round 1 the hidden units are 2.5 and 0, so the logit is 2.5 * 0.4 - 1.
    # Version 2 adds 2 to the first unit for the ritual site, where the game begins.
    # Version 3 reads a second player from the summary, not the round, and doubles the unit.
    assert value.value_of(GAME)([GAME.new(0)], 0) == pytest.approx([1 / (1 + math.exp(-logit))])


@pytest.mark.parametrize("version", [1, 2])
def test_the_sample_pools_still_play(monkeypatch, version):
    shutil.copy(SAMPLES / f"partners_v{version}.toml", "final_hour.toml")
    shutil.copy(SAMPLES / "checkpoint.safetensors", ".")
    monkeypatch.setattr(pools, "FOLDER", Path.cwd())
    assert pools.pool(GAME, "train").member("hasty").agent(GAME).style["patience"] == 0.5
    assert arkham_agents.evaluate(GAME, "partners:test/learnt", games=1).games == 1


def test_a_key_that_stands_twice_and_deep_nesting_are_refused():
    with pytest.raises(FormatError, match="'seed' stands twice"):
        parse_json('{"team": 0, "seed": 1, "seed": 2}')
    for depth in (300, 100_000):
        with pytest.raises(FormatError, match="the limit is 200 levels"):
            parse_json("[" * depth + "]" * depth)


def test_a_damaged_replay_is_refused_or_is_the_same_game():
    def use(path):
        assert Replay.load(path).checksum == checksum

    checksum = Replay.load(REPLAY).checksum
    assert refusals(Path("a.json"), damaged_copies(REPLAY, 150), use) > 100


def test_a_replay_with_a_damaged_pack_is_refused():
    game = arkham_envs.load("final_hour", content=SAMPLES / "pack_v1")
    saved, rng = json.loads(Replay(game, ["a", "b"], 0).to_json()), random.Random(0)
    copies = [saved | {"content": fuzz.damaged(saved["content"], rng)} for _ in range(60)]
    copies = [json.dumps(copy).encode() for copy in copies if digest(copy) != digest(saved)]
    assert refusals(Path("a.json"), copies, Replay.load) > 0.9 * len(copies)


def test_a_damaged_review_is_refused_or_can_be_used():
    def use(path):
        review = Review.load(path, replay)
        assert all(mark.interval[0] <= mark.interval[1] for mark in review.mistakes + review.marks)
        review.save("again.json")

    replay, sample = Replay.load(REPLAY), SAMPLES / "final_hour_v1.review.json"
    assert refusals(Path("a.json"), damaged_copies(sample, 100), use) > 40


def test_a_damaged_result_is_refused_or_can_be_used():
    def use(path):
        result = Result.load(path)
        assert all(wins <= games for wins, games in result.role_wins.values())
        result.save("again.json")

    sample = SAMPLES / "evaluation_v1.json"
    assert refusals(Path("a.json"), damaged_copies(sample, 200), use) > 80


def test_a_damaged_part_of_a_benchmark_is_refused_or_summarised(capsys):
    (sample,) = (SAMPLES / "benchmark_v1" / "games").rglob("*.json")
    path = Path("results", "games", "a", "b", "part.json")
    path.parent.mkdir(parents=True)
    statuses = set()
    for data in damaged_copies(sample, 80):
        path.write_bytes(data)
        statuses.add(main(["benchmark"]))
        errors = capsys.readouterr().err
        assert not errors or "part.json" in errors
    assert statuses == {0, 1}


def test_a_damaged_checkpoint_is_refused_or_plays():
    def copies():
        for _ in range(100):
            yield fuzz.garbled(sample.read_bytes(), rng, within=1200)
            write_tensors(Path("draft"), tensors, fuzz.damaged(header, rng))
            yield Path("draft").read_bytes()

    def use(path):
        shutil.copy(path, own := Path(f"{rng.random()}-{path}"))  # networks are cached by file
        state = GAME.new(0)
        assert arkham_agents.load(str(own), GAME).act(state.view(0)) in state.legal_actions()

    sample, rng = SAMPLES / "checkpoint.safetensors", random.Random(0)
    tensors, header = read_tensors(sample, "checkpoint", 1)
    assert refusals(Path("a.safetensors"), copies(), use) > 100


@pytest.mark.parametrize("name", [spec.name for spec in BUILT_IN])
def test_a_garbled_state_is_refused_or_is_the_same(name):
    game, rng = arkham_envs.load(name), random.Random(name)
    text = game.new(0).to_json()
    for _ in range(40):
        try:
            state = game.from_json(fuzz.garbled(text.encode(), rng).decode(errors="replace"))
        except FormatError:
            continue
        assert state.to_json() == text


@pytest.mark.skipif(not arkham_envs.COMPILED, reason="it looks for crashes of compiled code")
def test_a_forged_state_neither_crashes_nor_hangs_and_seldom_fails_after_loading():
    done = subprocess.run(
        [sys.executable, "-P", fuzz.__file__], capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, done.stdout[-300:] + done.stderr
    tally = json.loads(done.stdout.splitlines()[-1])
    assert tally["refused"] > 300 and tally["played"] > 150 and tally.get("failed", 0) < 15


def forged(text, **fields):
    saved = json.loads(text)
    state = saved["state"] | fields
    return json.dumps(saved | {"state": state, "checksum": digest(state)})


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"seals": {"vec": [0]}}, "seals has the wrong form"),
        ({"chance": {"Chance": {"streams": {"vec": []}, "scripted": {"vec": []}}}}, "wrong form"),
        ({"round": 1.5}, "not a whole number"),
        ({"phase": 10**6}, "the rules cannot use it"),
        ({"stack": []}, "nothing to do"),
        ({"stack": [{"Repeat": {"times": 2**60, "step": {"Search": {}}}}]}, "from 0 to 1000"),
        ({"stack": [{"Cycle": {"cards": 2**60}}]}, "from 0 to 1000"),
    ],
)
def test_an_impossible_state_is_refused_on_loading(fields, cause):
    with pytest.raises(FormatError, match=cause):
        GAME.from_json(forged(GAME.new(1).to_json(), **fields))


def test_a_state_with_scripted_luck_keeps_it():
    state = next(state for state in positions(GAME, 0) if state.decisions == 3)
    state.chance.script(1, [0, 0, 0])  # no deck could give these
    assert GAME.from_json(state.to_json()).to_json() == state.to_json()
