"""A small network that scores a playout cut short: a seat's chance to win if all follow the script.

It reads the seat's view at the first decision of a turn. examples/fit_values.py makes the files.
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
KIND, VERSION = "value", 2
MAX_BYTES = 1 << 21


class FittedValue:
    """One hidden layer, with an output for each role.

    It reads named features, the game's scores, and what lies near the seat's own place.
    """

    def __init__(self, game: Game, saved: Mapping[str, Any]) -> None:
        spec, layout = game.spec, game.layout
        self.reader = SchemaReader([game], spec)
        self.here = np.array(saved.get("here", ()), np.float64)
        if len(self.here) not in (0, self.reader.here_width):
            raise FormatError(f"{spec.name} has another schema than its value was fitted to")
        self.bias = np.array(saved["bias"], np.float64)
        self.scores = np.array(saved["scores"], np.float64)
        self.heads = {
            role: (np.array(head["weights"], np.float64), float(head["bias"]))
            for role, head in saved["heads"].items()
        }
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
        observations = np.array([view.tensor() for view in views])
        hidden = observations.take(self.cells, axis=1) @ self.weights + self.bias
        if len(self.here):
            hidden += self.reader.here(observations) @ self.here
        hidden += np.array([scores(state) for state in states], np.float64) @ self.scores
        weights, biases = zip(*(self.heads[view.role()] for view in views), strict=True)
        logits = (np.maximum(hidden, 0) * weights).sum(1) + biases
        return rounded(0.5 + 0.5 * np.tanh(0.5 * logits))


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
