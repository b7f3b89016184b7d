"""Numbers that describe a whole position, from which search's value is fitted."""

import math
from typing import final

from mypy_extensions import i64


@final
class Summary:
    """A list of `values`, whose length must not depend on the position or on the options."""

    def __init__(self) -> None:
        self.values: list[float] = []

    def add(self, value: float) -> None:
        self.values.append(value)

    def price(self, value: float) -> None:
        """A worth with no bound, on a logarithmic scale."""
        self.add(math.log(1.0 + value) if value >= 0.0 else -math.log(1.0 - value))

    def count(self, number: i64) -> None:
        self.add(float(number))

    def flag(self, holds: bool) -> None:
        self.add(1.0 if holds else 0.0)

    def one_hot(self, number: i64, size: i64) -> None:
        for at in range(size):
            self.flag(at == number)

    def levels(self, number: i64, most: i64) -> None:
        """Whether it is at least 1, at least 2, and so on."""
        for at in range(most):
            self.flag(number > at)

    def members(self, cards: i64, size: i64) -> None:
        for at in range(size):
            self.count((cards >> at) & 1)

    def pad(self, size: i64) -> None:
        for _ in range(size):
            self.add(0.0)
