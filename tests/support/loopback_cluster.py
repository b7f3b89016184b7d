"""A Dask scheduler and workers on loopback, each in an empty folder of its own.

Every process refuses, and notes down, any use of a socket beyond loopback.
"""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager

LAUNCH = """
import sys

def only_loopback(event, arguments):
    if event in ("socket.connect", "socket.bind", "socket.sendto"):
        address = arguments[1]
        if isinstance(address, tuple) and address[0] != "127.0.0.1":
            with open(sys.argv[1], "a") as notes:
                print(event, address, file=notes)
            raise PermissionError(f"{event} beyond loopback")

sys.addaudithook(only_loopback)
from distributed.cli import dask_scheduler, dask_worker
{"scheduler": dask_scheduler, "worker": dask_worker}[sys.argv[2]].main(sys.argv[3:])
"""
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return found


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.outside = folder / "outside.txt"
        self.processes = []

    def start_scheduler(self):
        file = self.folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file)
        wait_for(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def add_worker(self, threads=1):
        worker = self._start("worker", self.address, "--no-nanny", "--nthreads", str(threads))
        wait_for(lambda: "Registered to" in (worker.folder / "log").read_text())
        return worker

    def _start(self, *arguments):
        folder = self.folder / f"machine-{len(self.processes)}"
        folder.mkdir()
        with (folder / "log").open("w") as log:
            process = subprocess.Popen(
                [sys.executable, "-c", LAUNCH, self.outside, *arguments, *LOOPBACK],
                cwd=folder,
                env=os.environ | {"TMPDIR": str(folder), "HOME": str(folder)},
                stdout=log,
                stderr=log,
            )
        process.folder = folder
        self.processes.append(process)
        return process


@contextmanager
def cluster_in(folder):
    cluster = Cluster(folder)
    try:
        cluster.start_scheduler()
        yield cluster
    finally:
        for process in cluster.processes:
            process.kill()
            process.wait()
    assert not cluster.outside.exists(), cluster.outside.read_text()
