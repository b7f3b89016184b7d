"""From series of games to the estimates that tables and figures show."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from arkham_agents import statistics
from arkham_agents.benchmark.store import Header, Record, Results, Series
from arkham_agents.benchmark.tasks import CROSS_PLAY, TASKS
from arkham_agents.statistics import Difference, Estimate

_ORDER = {(task.track, task.name): place for place, task in enumerate(TASKS)}
_BUILT_IN = ("random", "scripted", "search", "pretrained")


def seat_of(record: Record) -> int:
    """The seat that is scored. An agent that has all seats wins or loses in all."""
    return int(record["seat"] or 0)


@dataclass(frozen=True)
class Score:
    """An entry at a task, on the games that all its runs have finished."""

    runs: tuple[Series, ...]
    indices: tuple[int, ...]

    @property
    def header(self) -> Header:
        return self.runs[0].header

    @property
    def games(self) -> int:
        return len(self.indices)

    @cached_property
    def rate(self) -> Estimate:
        return statistics.win_rate(self.wins())

    def wins(self, indices: Iterable[int] | None = None) -> list[list[float]]:
        chosen = self.indices if indices is None else list(indices)
        games = ([run.games[index] for index in chosen] for run in self.runs)
        return [[record["returns"][seat_of(record)] for record in row] for row in games]

    def records(self) -> list[Record]:
        return [run.games[index] for run in self.runs for index in self.indices]

    def where(self, name: str, value: object) -> "Score":
        """Only the games whose set-up has this `variant`, `seat`, `partner` or `dealt_role`."""
        games = self.runs[0].games
        return Score(self.runs, tuple(i for i in self.indices if games[i][name] == value))

    def values(self, name: str) -> list[str]:
        return sorted({self.runs[0].games[index][name] or "" for index in self.indices} - {""})

    def shared(self, other: "Score") -> list[int]:
        return sorted(set(self.indices) & set(other.indices))

    def minus(self, other: "Score") -> Difference | None:
        """The paired difference on the games that both have played, if there are any."""
        shared = self.shared(other)
        return statistics.difference(self.wins(shared), other.wins(shared)) if shared else None

    def losses(self) -> Counter[str]:
        """The endings of the games that were lost."""
        return Counter(r["outcome"] for r in self.records() if not r["returns"][seat_of(r)])

    def counts(self) -> Counter[str]:
        """The sums of what the agent counted, such as a language model's time-outs."""
        total: Counter[str] = Counter()
        for record in self.records():
            for seat, counts in enumerate(record["counts"]):
                if record["seat"] in (None, seat):
                    total.update(counts)
        return total


class Scores:
    """Each entry's score at each task, and each cross-play matrix."""

    def __init__(self, results: Results) -> None:
        # By track, task and label; and by task, then the labels of the agent and its partners.
        self.tracks: dict[str, dict[str, dict[str, Score]]] = {}
        self.matrices: dict[str, dict[tuple[str, str], Score]] = {}
        groups: dict[tuple[str, ...], list[Series]] = {}
        for key, series in results.series.items():
            if series.games:
                groups.setdefault(key[:-1], []).append(series)
        labels = dict.fromkeys(key[-1] for key in groups)
        self.labels = [name for name in _BUILT_IN if name in labels]
        self.labels += [name for name in labels if name not in _BUILT_IN]
        for group in sorted(
            groups, key=lambda k: (_ORDER.get((k[0], k[1]), 99), self._place(k[3]))
        ):
            track, task, partners, label = group
            runs = sorted(groups[group], key=lambda series: series.header.run)
            shared = set.intersection(*(set(series.games) for series in runs))
            if not shared:
                continue
            score = Score(tuple(runs), tuple(sorted(shared)))
            if track == CROSS_PLAY:
                self.matrices.setdefault(task, {})[label, partners] = score
            else:
                self.tracks.setdefault(track, {}).setdefault(task, {})[label] = score

    def labels_on(self, track: str) -> list[str]:
        tasks = self.tracks[track].values()
        return [label for label in self.labels if any(label in scores for scores in tasks)]

    def of(self, track: str, label: str) -> list[Score]:
        return [scores[label] for scores in self.tracks[track].values() if label in scores]

    def _place(self, label: str) -> int:
        return self.labels.index(label)


def iqm(scores: Sequence[Score]) -> Estimate:
    """The interquartile mean over an entry's runs and tasks."""
    strata: dict[object, list[list[list[float]]]] = {}
    for score in scores:
        strata.setdefault(_stratum(score), []).append(score.wins())
    return statistics.iqm(list(strata.values()))


def mean_difference(pairs: Sequence[tuple[Score, Score]]) -> Difference:
    """The mean of the paired differences at several tasks."""
    strata: dict[object, list[tuple[list[list[float]], list[list[float]]]]] = {}
    for first, second in pairs:
        shared = first.shared(second)
        stratum = strata.setdefault((_stratum(first), _stratum(second)), [])
        stratum.append((first.wins(shared), second.wins(shared)))
    return statistics.mean_difference(list(strata.values()))


def _stratum(score: Score) -> tuple[str, ...]:
    """One network plays all tasks of its game, so its luck in training is common to them."""
    return (score.header.game, *(run.header.run for run in score.runs))
