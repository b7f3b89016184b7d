"""Text for the terminal."""

import sys
import time
from collections.abc import Mapping, Sequence
from typing import Self

from arkham_envs import GameSpec


def columns(rows: Sequence[Sequence[str]], align: str) -> str:
    """Indented rows in columns. `align` has `<` or `>` for each column."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = (
        "  ".join(
            f"{cell:{side}{width}}" for cell, side, width in zip(row, align, widths, strict=True)
        )
        for row in rows
    )
    return "\n".join(f"  {line}".rstrip() for line in lines)


def endings(spec: GameSpec, counts: Mapping[str, int]) -> str:
    """How often each of a game's endings came up, commonest first."""
    total = max(1, sum(counts.values()))
    full = dict.fromkeys(spec.outcomes, 0) | dict(counts)
    rows = [
        (outcome, f"{count:,}", f"{count / total:.1%}", spec.outcomes.get(outcome, ""))
        for outcome, count in sorted(full.items(), key=lambda item: -item[1])
    ]
    return columns(rows, "<>><")


class GameCounter:
    """Counts finished games on one line of a terminal. In a log it prints nothing."""

    SECONDS_BETWEEN = 0.2

    def __init__(self, total: int) -> None:
        self.total = total
        self.done = 0
        self._line = ""
        self._shown = time.monotonic()

    def add(self, games: int = 1) -> None:
        self.done += games
        if time.monotonic() - self._shown > self.SECONDS_BETWEEN and sys.stderr.isatty():
            self._shown = time.monotonic()
            self._line = f"{self.done:,} of {self.total:,} games"
            print(f"\r{self._line}", end="", file=sys.stderr, flush=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._line:
            print(f"\r{' ' * len(self._line)}\r", end="", file=sys.stderr, flush=True)
