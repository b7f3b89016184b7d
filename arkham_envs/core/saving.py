"""States as JSON. Reading builds only numbers, text, lists and the game's own parts."""

from __future__ import annotations

import inspect
import json
from functools import cache
from typing import TYPE_CHECKING, Any

from librt.vecs import vec
from mypy_extensions import i64

from arkham_envs.core.errors import FormatError
from arkham_envs.core.files import digest
from arkham_envs.core.part import Part
from arkham_envs.core.stamp import check_format, check_game, stamp
from arkham_envs.core.steps import NOTHING

if TYPE_CHECKING:
    from arkham_envs.core.game import Game
    from arkham_envs.core.state import State

FORMAT_VERSION = 1
MOST_CHARACTERS = 16 << 20
_DERIVED = {"game", "content", "places", "legal", "depth"}


def dump_state(state: State) -> str:
    fields = {name: _encode(getattr(state, name)) for name in _attributes(state) - {"stack"}}
    fields["stack"] = _encode(state.pending())
    body = {"state": dict(sorted(fields.items())), "checksum": digest(fields)}
    return json.dumps(stamp(state.game, "state", FORMAT_VERSION) | body, separators=(",", ":"))


def load_state(game: Game, text: str) -> State:
    if len(text) > MOST_CHARACTERS:
        raise FormatError(f"the state is longer than the limit of {MOST_CHARACTERS:,} characters")
    try:
        saved = json.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise FormatError(f"the state is not valid JSON: {error}") from None
    check_game(check_format(saved, "state", FORMAT_VERSION), game, "state")
    try:
        if saved.get("checksum") != digest(saved.get("state")):
            raise ValueError("its checksum does not match")
        return _rebuild(game, saved["state"])
    except (ValueError, TypeError, LookupError, ArithmeticError, AttributeError) as error:
        raise FormatError(f"the state is damaged: {error}") from None
    except RecursionError:
        raise FormatError("the state is damaged: it is nested too deeply") from None


def _rebuild(game: Game, fields: dict[str, Any]) -> State:
    state: State = game.rules.blank(game)
    if odd := _attributes(state) ^ set(fields):
        raise ValueError(f"missing or unknown fields: {', '.join(sorted(odd))}")
    parts = _parts(type(state).__module__.rpartition(".")[0] or type(state).__module__)
    for name, value in fields.items():
        if name != "stack":
            setattr(state, name, _decode(value, parts))
    for step in _decode(fields["stack"], parts):
        state.push(step)
    if state.question is not None:
        state.question.options(state, state.legal)
    if state.over == bool(state.legal.size):
        raise ValueError("it is neither over nor at a decision")
    game.check_seat(state.seat)
    game.rules.audit(state)
    return state


def _attributes(state: State) -> set[str]:
    """A compiled class lists its attributes; an interpreted one keeps them in a dictionary."""
    names = {*getattr(state, "__mypyc_attrs__", ()), *getattr(state, "__dict__", ())}
    return names - _DERIVED - {"__dict__"}


@cache
def _arguments(part: type) -> tuple[str, ...]:
    try:
        return tuple(inspect.signature(part).parameters)
    except ValueError:  # a compiled class without a constructor has no signature
        return ()


@cache
def _parts(package: str) -> dict[str, type[Part]]:
    """By name, the parts of the core and of one game's package."""
    found: dict[str, type[Part]] = {}
    waiting = [Part]
    while waiting:
        part = waiting.pop()
        waiting += part.__subclasses__()
        ours = f"{part.__module__}.".startswith((f"{package}.", f"{__package__}."))
        if ours and found.setdefault(part.__name__, part) is not part:
            raise RuntimeError(f"two parts of {package} are called {part.__name__}")
    return found


def _encode(value: Any) -> Any:
    if value is None or isinstance(value, int | str):
        return value
    if isinstance(value, vec):
        return {"vec": list(value)}
    if isinstance(value, list):
        return [_encode(item) for item in value]
    if isinstance(value, Part):
        part: type = type(value)
        return {part.__name__: {name: _encode(getattr(value, name)) for name in _arguments(part)}}
    raise TypeError(f"a state cannot hold a {type(value).__name__}")


def _decode(value: Any, parts: dict[str, type[Part]]) -> Any:
    if isinstance(value, list):
        return [_decode(item, parts) for item in value]
    if not isinstance(value, dict):
        return value
    ((kind, body),) = value.items()
    if kind == "vec":
        return vec[i64](body)
    if (kind, body) == ("Sequence", {"steps": []}):
        return NOTHING
    return parts[kind](**{name: _decode(item, parts) for name, item in body.items()})
