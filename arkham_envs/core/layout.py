"""An observation vector, declared as named features with true bounds."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Feature:
    name: str
    start: int
    shape: tuple[int, ...]
    high: int
    doc: str

    @property
    def cells(self) -> slice:
        return slice(self.start, self.start + math.prod(self.shape))


class Layout:
    """Hands out cells in the order of the calls to `add`. Every cell's lowest value is 0."""

    def __init__(self) -> None:
        self.features: list[Feature] = []
        self.size = 0

    def add(self, name: str, *shape: int, high: int = 1, doc: str) -> int:
        """Reserve a feature's cells, row by row, and return the index of the first."""
        if not 1 <= high <= 255:
            raise ValueError(f"feature {name!r}: its bound {high} does not fit a byte")
        feature = Feature(name, self.size, shape or (1,), high, doc)
        self.features.append(feature)
        self.size = feature.cells.stop
        return feature.start

    def slices(self) -> dict[str, tuple[slice, tuple[int, ...]]]:
        return {feature.name: (feature.cells, feature.shape) for feature in self.features}

    def high(self) -> NDArray[np.uint8]:
        """Each cell's highest value."""
        bounds = np.empty(self.size, np.uint8)
        for feature in self.features:
            bounds[feature.cells] = feature.high
        return bounds
