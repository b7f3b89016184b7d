"""Phrases for every game's text and drawing."""

from collections.abc import Iterable


def plural(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def listed(names: Iterable[object]) -> str:
    return ", ".join(map(str, names)) or "none"


def sentences(*parts: str) -> str:
    """Each part that has any words, with a capital and a full stop."""
    return " ".join(f"{part[0].upper()}{part[1:].removesuffix('.')}." for part in parts if part)
