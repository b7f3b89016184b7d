"""A game's entries in Gymnasium's and PettingZoo's registries."""

import gymnasium
import pettingzoo

from arkham_envs.core.spec import GameSpec


def env_id(spec: GameSpec) -> str:
    return _id(spec.name, spec.version)


def _id(name: str, version: int) -> str:
    return f"arkham/{name}-v{version}"


def enrol(name: str, version: int) -> None:
    """Entry points are named as text, so that specs can be saved as JSON, as Minari does."""
    id, arguments = _id(name, version), {"game": name}
    if id in gymnasium.registry:
        return
    gymnasium.register(
        id,
        entry_point=f"{__package__}.single:SingleEnv",
        vector_entry_point=f"{__package__}.vector:BatchEnv",
        kwargs=arguments,
    )
    pettingzoo.register("aec", id, f"{__package__}.multi_agent:AECGameEnv", kwargs=arguments)
    pettingzoo.register(
        "parallel", id, f"{__package__}.multi_agent:ParallelGameEnv", kwargs=arguments
    )
