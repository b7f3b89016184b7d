"""The games that can be loaded by name."""

import os
from typing import Any

from arkham_envs.core.content import load_pack
from arkham_envs.core.errors import OptionError, suggest
from arkham_envs.core.game import Game
from arkham_envs.core.options import settle
from arkham_envs.core.spec import GameSpec

_SPECS: dict[str, GameSpec] = {}


def add_spec(spec: GameSpec) -> None:
    if _SPECS.setdefault(spec.name, spec) is not spec:
        raise OptionError(f"a game called {spec.name!r} is already registered")


def game_names() -> list[str]:
    return list(_SPECS)


def game_spec(name: str) -> GameSpec:
    key = str(name).strip().casefold()
    if key not in _SPECS:
        raise OptionError(f"there is no game {name!r}; {suggest(key, _SPECS)}")
    return _SPECS[key]


def load(name: str, /, *, content: str | os.PathLike[str] | None = None, **options: Any) -> Game:
    """A game by name. `content` is a folder of TOML rows that replace the built-in ones."""
    spec = game_spec(name)
    return Game(spec, settle(spec.name, spec.options, options), load_pack(spec.content, content))
