"""A versioned set of tasks on reserved seeds, and the summary of agents' results at them."""

import os
from collections.abc import Sequence
from pathlib import Path

from arkham_agents.benchmark.entries import parse
from arkham_agents.benchmark.orders import at_tasks
from arkham_agents.benchmark.rows import export
from arkham_agents.benchmark.running import Plan
from arkham_agents.benchmark.scores import Score, Scores
from arkham_agents.benchmark.store import Results
from arkham_agents.benchmark.tasks import GAMES, TASKS, VERSION, select

__all__ = ["TASKS", "VERSION", "Results", "Score", "Scores", "run"]


def run(
    entries: Sequence[str],
    out: str | os.PathLike[str] | None = None,
    *,
    tasks: Sequence[str] = (),
    tracks: Sequence[str] = (),
    games: int = GAMES,
    workers: int = 1,
    cluster: str | None = None,
) -> Scores:
    """Score entries as `arkham benchmark` does. With `out`, save there and resume from there."""
    chosen = select(_listed(tasks), _listed(tracks))
    plan = Plan(at_tasks(parse(_listed(entries)), chosen, games, {}), out)
    results = plan.play(workers, cluster)
    return Scores(results) if out is None else export(Path(out).expanduser())


def _listed(names: Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names
