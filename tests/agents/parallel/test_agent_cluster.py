"""Evaluation on a real scheduler and workers, which do not share the client's folder."""

import os
import socket
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import arkham_envs
from arkham_agents import AgentError, evaluate, play
from arkham_agents.parallel import dask_client, file_transfer
from arkham_agents.parallel.workers import parallel_map
from arkham_envs import ArkhamError, FormatError, OptionError
from loopback_cluster import cluster_in, wait_for
from networks import save_random_network

PLAYER = """
class Player:
    def __init__(self, game):
        pass

    def reset(self, seed):
        self.seed = seed

    def act(self, view):
        from far_taste import PLACE  # found only in mid-game
        print("an agent may print")
        return view.legal_actions()[PLACE]

class Raising(Player):
    def act(self, view):
        return view.legal_actions()[0 // (self.seed % 5)]

class Illegal(Player):
    def act(self, view):
        return view.legal_actions()[0] if self.seed % 5 else 0
"""
# Holds up the first job that it is given on one worker, so that this can be killed in mid-game.
# The other worker waits for that, or it might play every game first.
STALLING = """
import os, pathlib, time

def make(game):
    if os.getppid() == {pid}:
        pathlib.Path({mark!r}).write_text(str(os.getpid()))
        time.sleep(600)
    deadline = time.monotonic() + 120
    while os.getppid() == {other} and not os.path.exists({mark!r}) and time.monotonic() < deadline:
        time.sleep(0.05)
    return game.strategy()
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with cluster_in(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.worker = cluster.add_worker(threads=2)
        yield cluster


@pytest.fixture
def game():
    return arkham_envs.load("final_hour", players=2)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "far_player.py").write_text(PLAYER)
    (tmp_path / "far_taste.py").write_text("PLACE = 0")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield tmp_path
    for name in ("far_player", "far_taste"):
        sys.modules.pop(name, None)


def test_no_game_is_lost_or_counted_twice_when_a_worker_is_killed(cluster, game, folder):
    doomed, mark = cluster.add_worker(), folder / "stalled"
    stalling = STALLING.format(pid=doomed.pid, other=cluster.worker.pid, mark=str(mark))
    (folder / "stalling.py").write_text(stalling)
    seen, children = [], []

    def kill():
        children.append(psutil.Process(int(wait_for(lambda: mark.exists() and mark.read_text()))))
        doomed.kill()

    with ThreadPoolExecutor() as threads:
        killing = threads.submit(kill)
        far = evaluate(game, "stalling:make", 60, cluster=cluster.address, on_row=seen.append)
        killing.result()
    assert far.rows == seen == evaluate(game, "scripted", 60).rows
    wait_for(lambda: not children[0].is_running() or children[0].status() == psutil.STATUS_ZOMBIE)
    assert not list(doomed.folder.glob("arkham-*"))


def test_checkpoints_and_modules_travel_and_are_never_stale(cluster, game, folder):
    team, rounds = ["run", "far_player:Player"], []
    for change in (0, -1):
        save_random_network(folder / "run" / "checkpoint.safetensors", game, seed=-change)
        (folder / "far_taste.py").write_text(f"PLACE = {change}")
        sys.modules.pop("far_taste", None)
        far = evaluate(game, team, 12, cluster=cluster.address)
        assert far == evaluate(game, team, 12)
        rounds.append(far.rows)
    assert rounds[0] != rounds[1]
    assert not psutil.Process(cluster.worker.pid).children()
    assert not list(cluster.worker.folder.glob("arkham-*"))


@pytest.mark.parametrize("spec", ["far_player:Raising", "far_player:Illegal"])
def test_a_failing_agent_is_reported_with_the_seed_that_reproduces_it(cluster, game, spec):
    with pytest.raises(AgentError) as far:
        evaluate(game, spec, 30, cluster=cluster.address)
    with pytest.raises(AgentError) as near:
        evaluate(game, spec, 30)
    advice = str(far.value).splitlines()[-1]
    assert advice == str(near.value).splitlines()[-1]
    with pytest.raises(AgentError) as again:
        play(game, spec, int(advice.rpartition("seed=")[2].rstrip(")")))
    assert str(again.value) == str(near.value)


def test_a_damaged_checkpoint_is_refused_under_its_own_name(cluster, game, folder):
    (folder / "cut.safetensors").write_bytes(b"cut")
    with pytest.raises(FormatError, match=r"^cut\.safetensors"):
        evaluate(game, "cut.safetensors", 1, cluster=cluster.address)


def test_a_job_that_crashes_its_process_leaves_the_worker_alive(cluster):
    with pytest.raises(ArkhamError, match="crashed or was killed"):
        list(parallel_map(os._exit, [3], 1, cluster.address))
    assert list(parallel_map(abs, [-2, -2, 1], 1, cluster.address)) == [2, 2, 1]


def test_a_job_that_outlasts_dasks_patience_with_dying_workers_is_reported(
    tmp_path_factory, monkeypatch
):
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "0")
    with cluster_in(tmp_path_factory.mktemp("fragile")) as fragile:
        worker = fragile.add_worker()
        with pytest.raises(ArkhamError, match="kept dying during one job"):
            list(
                parallel_map(
                    lambda pid: psutil.Process(pid).kill(), [worker.pid], 1, fragile.address
                )
            )


def test_workers_of_another_release_are_refused(cluster, monkeypatch):
    monkeypatch.setattr(arkham_envs, "__version__", "0.0")
    with pytest.raises(ArkhamError, match=r"and this machine 0\.0"):
        list(parallel_map(abs, [1], 1, cluster.address))


def test_a_scheduler_without_workers_or_one_that_dies_is_reported(tmp_path_factory, monkeypatch):
    monkeypatch.setattr(dask_client, "CONNECT_SECONDS", 2)
    with cluster_in(tmp_path_factory.mktemp("empty")) as empty:
        with monkeypatch.context() as patch:
            patch.setattr(dask_client, "NO_WORKER_SECONDS", 0)
            with pytest.raises(ArkhamError, match="has had no worker"):
                list(parallel_map(abs, [1], 1, empty.address))
        empty.add_worker()
        results = parallel_map(abs, range(100), 1, empty.address)
        assert next(results) == 0
        empty.scheduler.kill()
        with pytest.raises(ArkhamError, match="lost the scheduler"):
            list(results)


@pytest.mark.parametrize("listening", [False, True])
def test_an_address_that_is_closed_or_silent_is_named(monkeypatch, listening):
    monkeypatch.setattr(dask_client, "CONNECT_SECONDS", 0.3)
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if listening:
            port.listen()
        address = f"127.0.0.1:{port.getsockname()[1]}"
        with pytest.raises(ArkhamError, match=f"cannot reach a Dask scheduler at {address}"):
            list(parallel_map(abs, [1], 1, address))


@pytest.mark.parametrize("address", ["", "127.0.0.1", "http://127.0.0.1:1", "127.0.0.1:99999"])
def test_a_malformed_address_is_refused(address):
    with pytest.raises(OptionError, match="tcp://HOST:PORT"):
        list(parallel_map(abs, [1], 1, address))


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ArkhamError, match=r"\[cluster\]"):
        list(parallel_map(abs, [1], 1, "127.0.0.1:1"))


def test_a_package_travels_with_its_data_but_not_its_hidden_files(folder, monkeypatch):
    (folder / "kit").mkdir()
    for name in ("__init__.py", "weights.bin", ".env"):
        (folder / "kit" / name).write_text("123")
    assert set(file_transfer.pack("module", "kit")) == {"kit/__init__.py", "kit/weights.bin"}
    monkeypatch.setattr(file_transfer, "MAX_BYTES", 5)
    with pytest.raises(OptionError, match="install large packages"):
        file_transfer.pack("module", "kit")
