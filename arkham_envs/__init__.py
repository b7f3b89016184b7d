"""Board games as multi-agent reinforcement-learning environments."""

from arkham_envs.core import state as _state
from arkham_envs.core.errors import (
    ArkhamError,
    ContentError,
    FormatError,
    IllegalActionError,
    OptionError,
    StaleViewError,
)
from arkham_envs.core.game import Game
from arkham_envs.core.registry import add_spec, game_names, game_spec, load
from arkham_envs.core.spec import GameSpec
from arkham_envs.core.state import State
from arkham_envs.core.view import View
from arkham_envs.games import BUILT_IN

__version__ = "0.1.0"
COMPILED = not _state.__file__.endswith(".py")

__all__ = [
    "COMPILED",
    "ArkhamError",
    "ContentError",
    "FormatError",
    "Game",
    "GameSpec",
    "IllegalActionError",
    "OptionError",
    "StaleViewError",
    "State",
    "View",
    "game_names",
    "game_spec",
    "load",
    "register",
]


def register(spec: GameSpec) -> None:
    """Enrol a game in every adapter, command and shared test."""
    add_spec(spec)


for _spec in BUILT_IN:
    register(_spec)
