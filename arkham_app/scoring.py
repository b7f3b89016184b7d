"""What `benchmark`, `crossplay` and `compare` share: their arguments, and playing the games."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from arkham_agents.benchmark.rows import export
from arkham_agents.benchmark.running import Order, Plan
from arkham_agents.benchmark.scores import Scores
from arkham_agents.benchmark.store import Results
from arkham_agents.benchmark.tables import Sheet
from arkham_app.terminal import GameCounter, columns

ENTRY_HELP = (
    "an agent as SPEC or LABEL=SPEC: random, scripted, search, pretrained, a checkpoint, a run's "
    "folder, a folder of runs from several seeds, or module:factory"
)


def add_task_arguments(parser: argparse.ArgumentParser, tracks: str) -> None:
    add = parser.add_argument
    add(
        "--tasks",
        action="append",
        default=[],
        metavar="NAME[,NAME...]",
        help="tasks, or games for all their tasks (default all; see `arkham benchmark --list`)",
    )
    add(
        "--tracks",
        action="append",
        default=[],
        metavar="NAME[,NAME...]",
        help=f"self-play or ad-hoc (default {tracks})",
    )


def listed(values: Sequence[str]) -> list[str]:
    """The items of a repeatable argument that also takes commas, which a path may hold."""
    items = []
    for value in values:
        is_path = any(os.access(text, os.F_OK) for text in (value, value.partition("=")[2]))
        items += [value] if is_path else value.split(",")
    return items


def play(orders: Sequence[Order], args: argparse.Namespace) -> tuple[Scores, Scores]:
    """The scores of just the ordered games, and of all games in `--out`."""
    out: Path | None = args.out and args.out.expanduser()
    plan = Plan(orders, out)
    if plan.saved:
        print(f"{plan.saved:,} games are saved in {out}; {plan.lacking:,} to play", flush=True)
    try:
        with GameCounter(plan.lacking) as counter:
            results = plan.play(args.workers, args.cluster, counter.add)
    except BaseException:
        if out is not None and counter.done:
            print(f"Finished games are in {out}; the same command resumes.", file=sys.stderr)
        raise
    ordered = Results()
    for order, header in zip(orders, plan.headers, strict=True):
        games = results.series[header.key].games
        ordered.add(header, "this command").games |= {i: games[i] for i in range(order.games)}
    return Scores(ordered), Scores(results) if out is None else export(out)


def show(sheets: Sequence[Sheet]) -> None:
    for sheet in sheets:
        print(f"{sheet.title}\n{sheet.note}\n{columns(sheet.rows, '<' * len(sheet.rows[0]))}\n")
