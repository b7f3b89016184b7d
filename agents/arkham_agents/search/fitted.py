"""A small network that scores a playout cut short: a seat's chance to win if all follow the script.

It scores the first decision of a turn. examples/fit_values.py makes the files.
"""

import json
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arkham_agents.policy.members import SchemaReader
from arkham_envs import FormatError, Game, State
from arkham_envs.storage import check_format, check_game, read_text

FOLDER = Path(__file__).parent / "values"
KIND, VERSION = "value", 3
MAX_BYTES = 1 << 21


class FittedValue:
    """One or two hidden layers, with an output for each role.

    It reads the game's scores and summary. Without a summary it reads named features of the seat's
    view, and what lies near the seat's own place.
    """

    def __init__(self, game: Game, saved: Mapping[str, Any]) -> None:
        spec, layout = game.spec, game.layout
        self.reader = SchemaReader([game], spec)
        self.here = np.array(saved.get("here", ()), np.float64)
        if len(self.here) not in (0, self.reader.here_width):
            raise FormatError(f"{spec.name} has another schema than its value was fitted to")
        self.bias = np.array(saved["bias"], np.float64)
        self.scores = np.array(saved["scores"], np.float64)
        self.summary = np.array(saved.get("summary", ()), np.float64)
        self.layers = [_layer(layer) for layer in saved.get("layers", ())]
        self.heads = {role: _layer(head) for role, head in saved["heads"].items()}
        cells, rows = [], []
        for name, feature in saved["features"].items():
            if name not in layout or list(layout[name][1]) != feature["shape"]:
                raise FormatError(f"{spec.name} has no feature {name!r} as its value was fitted to")
            cells += [layout[name][0].start + cell for cell in feature["cells"]]
            rows += feature["weights"]
        self.cells = np.array(cells)
        self.weights = np.array(rows, np.float64)

    def reads(self, state: State, seat: int) -> bool:
        return True

    def __call__(self, states: Sequence[State], seat: int) -> list[float]:
        views = [state.view(seat) for state in states]
        hidden = np.array([scores(state) for state in states]) @ self.scores + self.bias
        if len(self.summary):
            hidden += self._summaries(states) @ self.summary
        if len(self.cells):
            observations = np.array([view.tensor() for view in views])
            hidden += observations.take(self.cells, axis=1) @ self.weights
            if len(self.here):
                hidden += self.reader.here(observations) @ self.here
        for weights, bias in self.layers:
            hidden = np.maximum(hidden, 0) @ weights + bias
        heads, biases = zip(*(self.heads[view.role()] for view in views), strict=True)
        logits = (np.maximum(hidden, 0) * heads).sum(1) + biases
        return rounded(0.5 + 0.5 * np.tanh(0.5 * logits))

    def _summaries(self, states: Sequence[State]) -> NDArray[np.float64]:
        spec = states[0].game.spec
        rows = [spec.summary(state) if spec.summary else [] for state in states]
        if any(len(row) != len(self.summary) for row in rows):
            raise FormatError(f"{spec.name} has another summary than its value was fitted to")
        return np.array(rows, np.float64)


def _layer(saved: Mapping[str, Any]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    return np.array(saved["weights"], np.float64), np.array(saved["bias"], np.float64)


def rounded(chances: NDArray[Any]) -> list[float]:
    """Values are computed in double precision and cut to single, since a product's last digits
    depend on the batch and on the number of threads."""
    single: list[float] = chances.astype(np.float32).tolist()
    return single


def scores(state: State) -> tuple[float, float]:
    return state.game.rules.potential(state), state.progress()


def fitted_value(game: Game) -> FittedValue | None:
    """The game's fitted value, if it has one."""
    return _load_once(FOLDER / f"{game.name}.json", game)


@lru_cache(maxsize=32)
def _load_once(path: Path, game: Game) -> FittedValue | None:
    saved = _read(path)
    if saved is None or game.spec.clock is None:
        return None
    check_game(saved, game, KIND, ("game", "game_version"))
    return FittedValue(game, saved)


@cache
def _read(path: Path) -> dict[str, Any] | None:
    if not path.exists():
        return None
    return check_format(json.loads(read_text(path, MAX_BYTES)), KIND, VERSION)
