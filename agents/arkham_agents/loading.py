"""From a spec to an agent."""

import importlib
import operator
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeGuard

from arkham_agents.agent import Agent, AgentError, AgentSpec, describe_error
from arkham_agents.roles import ByRole
from arkham_envs import ArkhamError, Game, OptionError
from arkham_envs.core.errors import suggest
from arkham_envs.core.strategy import RandomStrategy

BUILT_IN: dict[str, Callable[[Game], Agent]] = {
    "random": lambda game: RandomStrategy(),
    "scripted": lambda game: game.strategy(),
}
_FACTORY = re.compile(r"(?P<module>\w[\w.-]*?)(?:\.py)?:(?P<factory>\w[\w.]*)")
_ROLE = re.compile(r"\w+ *=")
_TRAIN_EXTRA = ("torch", "safetensors")


def load(spec: AgentSpec, game: Game) -> Agent:
    """An agent for `game`.

    `spec` is "random", "scripted", a checkpoint file or its run's folder, or "module:factory",
    whose module may lie in the current folder. A factory is called with the game, and may also be
    passed itself. A ready agent is returned as it is. In a game with roles,
    "human=SPEC+hybrid=SPEC" gives each role its own agent; a role left out is scripted.
    """
    if not isinstance(game, Game):
        raise OptionError(f"expected a game made by arkham_envs.load, not {game!r}")
    if isinstance(spec, str):
        return _load_named(spec.strip(), game)
    if isinstance(spec, os.PathLike):
        return _load_checkpoint(Path(spec), game)
    if is_agent(spec):
        return spec
    if callable(spec):
        return _call_factory(spec, name_of(spec), game)
    raise OptionError(f"an agent is a name, a path, a factory or has reset and act; not {spec!r}")


def is_agent(value: object) -> TypeGuard[Agent]:
    # An agent's class has `reset` and `act` too, but it is a factory.
    return isinstance(value, Agent) and not isinstance(value, type)


def name_of(spec: AgentSpec) -> str:
    """What results and messages call the agent."""
    if isinstance(spec, str | os.PathLike):
        return os.fspath(spec).strip()
    named: Any = spec if hasattr(spec, "__qualname__") else type(spec)
    return f"{named.__module__}:{named.__qualname__}"


def _load_named(name: str, game: Game) -> Agent:
    if name.casefold() in BUILT_IN:
        return BUILT_IN[name.casefold()](game)
    if name and Path(name).exists():
        return _load_checkpoint(Path(name), game)
    if _ROLE.match(name):
        return _load_by_role(name, game)
    if match := _FACTORY.fullmatch(name):
        return _call_factory(_import_factory(match["module"], match["factory"]), name, game)
    if any(mark in name for mark in "/\\."):
        return _load_checkpoint(Path(name), game)
    raise OptionError(
        f"there is no agent {name!r}; {suggest(name, BUILT_IN)} "
        "(a checkpoint, a run's folder or module:factory will also do)"
    )


def _load_by_role(name: str, game: Game) -> Agent:
    specs: dict[str, str] = {}
    for part in re.split(r"\+ *(?=\w+ *=)", name):
        role, _, spec = part.partition("=")
        role = role.strip().casefold()
        if role not in game.spec.roles:
            raise OptionError(f"{game.name} has no role {role!r}; {suggest(role, game.spec.roles)}")
        if role in specs:
            raise OptionError(f"the role {role} is given two agents")
        specs[role] = spec
    return ByRole({role: load(specs.get(role, "scripted"), game) for role in game.spec.roles})


def _load_checkpoint(path: Path, game: Game) -> Agent:
    path = path.expanduser()
    if not path.exists():
        raise OptionError(f"{path}: there is no such checkpoint or run folder")
    try:
        from arkham_agents.neural import load_agent
    except ModuleNotFoundError as error:
        if str(error.name).partition(".")[0] not in _TRAIN_EXTRA:
            raise
        raise AgentError(
            f'playing a checkpoint needs {error.name}: run pip install ".[train]" in a clone'
        ) from None
    agent: Agent = load_agent(path, game)
    return agent


def _import_factory(module: str, factory: str) -> Callable[[Game], Any]:
    # A console script, unlike `python -m`, starts without the current folder on its path.
    if (folder := str(Path.cwd())) not in sys.path:
        sys.path.insert(0, folder)
    importlib.invalidate_caches()
    try:
        imported = importlib.import_module(module)
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and f"{module}.".startswith(f"{error.name}."):
            raise OptionError(f"there is no module {module!r}, installed or in {folder}") from None
        raise AgentError(f"importing {module} raised {describe_error(error)}") from error
    try:
        found: Callable[[Game], Any] = operator.attrgetter(factory)(imported)
    except AttributeError:
        known = [n for n, value in vars(imported).items() if callable(value) and n[0] != "_"]
        raise OptionError(
            f"module {module} has no {factory!r}; {suggest(factory, known)}"
        ) from None
    if not callable(found):
        raise OptionError(f"{module}:{factory} must be a function or class that takes the game")
    return found


def _call_factory(factory: Callable[[Game], Any], name: str, game: Game) -> Agent:
    try:
        agent: Agent = factory(game)
    except ArkhamError:
        raise
    except Exception as error:
        raise AgentError(f"calling {name} with the game raised {describe_error(error)}") from error
    if not is_agent(agent):
        raise AgentError(f"{name} returned {agent!r}; an agent has reset(seed) and act(view)")
    return agent
