"""A run's measurements: one row an update, as CSV, for TensorBoard and as a picture."""

import csv
import io
import math
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from torch.utils.tensorboard import SummaryWriter

from arkham_envs import FormatError
from arkham_envs.core.files import read_text, write_atomically
from arkham_train.learner import Report

VERSION = 1
MOST_BYTES = 1 << 30
MOST_POINTS = 60  # of a curve
UPDATE = (
    "kl", "entropy", "clipped", "explained_variance", "policy_loss", "value_loss",
    "imitation_loss", "agreement",
)  # fmt: skip
MEASURES = ("seconds", "steps_per_second", "games", "win_rate", "progress", *UPDATE)
COLUMNS = ("steps", *MEASURES, "format_version")

Row = dict[str, float]


class Metrics:
    def __init__(self, table: Path, board: Path, steps: int) -> None:
        """Continue after `steps`. Later rows were lost with the weights that made them."""
        self.table = table
        earlier = read_rows(table) if steps and table.exists() else []
        self.rows = [row for row in earlier if row["steps"] <= steps]
        self.board = SummaryWriter(str(board), purge_step=steps + 1)

    def add(self, steps: int, seconds: float, speed: float, report: Report) -> None:
        row = {
            "steps": steps,
            "seconds": seconds,
            "steps_per_second": speed,
            "games": len(report.wins),
            "win_rate": float(np.mean(report.wins)) if report.wins else math.nan,
            "progress": float(np.mean(report.progress)) if report.progress else math.nan,
            **{name: report.update.get(name, math.nan) for name in UPDATE},
            "format_version": VERSION,
        }
        self.rows.append(row)
        for name in MEASURES:
            if not math.isnan(row[name]):
                self.board.add_scalar(name, row[name], steps)

    def save(self) -> None:
        lines = [",".join(COLUMNS)]
        lines += [",".join(_cell(row[name]) for name in COLUMNS) for row in self.rows]
        write_atomically(self.table, "\n".join(lines) + "\n")
        self.board.flush()

    def close(self) -> None:
        self.board.close()


def read_rows(path: Path) -> list[Row]:
    try:
        rows = [
            {name: float(line[name] or "nan") for name in COLUMNS}
            for line in csv.DictReader(io.StringIO(read_text(path, MOST_BYTES)))
        ]
    except (KeyError, ValueError, csv.Error) as error:
        raise FormatError(f"{path}: not a table of metrics ({error}); move it away") from None
    if any(row["format_version"] != VERSION for row in rows):
        raise FormatError(f"{path}: this release reads format version {VERSION} only")
    return rows


def per_game(rows: Sequence[Row], name: str) -> float:
    """The mean of a measure over all the games that ended in `rows`."""
    games = sum(row["games"] for row in rows)
    total = sum(row[name] * row["games"] for row in rows if row["games"])
    return total / games if games else math.nan


def plot(path: Path, title: str, rows: Sequence[Row], levels: Mapping[str, float]) -> None:
    """Draw the learning curve, with a line for each evaluated win rate in `levels`."""
    # Importing matplotlib takes a second, which need not delay the start of a run.
    from matplotlib.figure import Figure
    from matplotlib.ticker import EngFormatter, PercentFormatter

    size = math.ceil(len(rows) / MOST_POINTS) or 1
    groups = [rows[start : start + size] for start in range(0, len(rows), size)]
    steps = [group[-1]["steps"] for group in groups]
    figure = Figure(figsize=(10, 4), layout="constrained")
    figure.suptitle(title)
    wins, progress = figure.subplots(1, 2)
    for axes, name, label in (
        (wins, "win_rate", "Win rate"),
        (progress, "progress", "Progress score"),
    ):
        axes.plot(steps, [per_game(group, name) for group in groups], ".-", label="in training")
        axes.set(xlabel="Decisions", ylabel=label, xlim=(0, None), ylim=(0, 1))
        axes.xaxis.set_major_formatter(EngFormatter())
        axes.grid(alpha=0.3)
    for index, (name, level) in enumerate(levels.items(), 1):
        wins.axhline(level, color=f"C{index}", linestyle="--", label=f"{name}: {level:.1%}")
    wins.yaxis.set_major_formatter(PercentFormatter(1))
    wins.legend(loc="upper left")
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=110)
    write_atomically(path, picture.getvalue())


def _cell(value: float) -> str:
    if math.isnan(value):
        return ""
    return str(int(value)) if float(value).is_integer() else f"{value:.6g}"
