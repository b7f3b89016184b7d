"""Phrases for every game's text and drawing."""

from collections.abc import Iterable


def plural(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def listed(names: Iterable[object]) -> str:
    return ", ".join(map(str, names)) or "none"
