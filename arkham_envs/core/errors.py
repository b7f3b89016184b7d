"""The errors that a user's input can cause. Each message names the cause."""

from collections.abc import Iterable
from difflib import get_close_matches


class ArkhamError(Exception):
    """Base of every error that the `arkham` command reports without a traceback."""


class OptionError(ArkhamError, ValueError):
    """An unknown or bad game name, option or argument."""


class ContentError(ArkhamError, ValueError):
    """A content pack that cannot be played."""


class FormatError(ArkhamError, ValueError):
    """A file that is unreadable, damaged, or meant for another game or version."""


class IllegalActionError(ArkhamError, ValueError):
    """An action that is not legal now. Nothing has changed."""


class StaleViewError(ArkhamError, RuntimeError):
    """A view was used after its state had moved on."""


class NotResetError(ArkhamError, RuntimeError):
    """An environment was used before `reset`."""


def suggest(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest known one, or all of them."""
    names = list(known)
    nearest = get_close_matches(word.casefold(), names, n=1)
    if nearest:
        return f"did you mean {nearest[0]!r}?"
    return f"choose from {', '.join(names)}" if names else "none is allowed here"
