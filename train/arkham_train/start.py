"""Starting from the weights of an earlier run."""

import json
from dataclasses import asdict, replace

from arkham_agents import load
from arkham_agents.policy.agent import NeuralAgent
from arkham_agents.policy.checkpoint import find_checkpoint
from arkham_agents.policy.critic import PREFIXES
from arkham_agents.policy.network import Network
from arkham_envs import Game, OptionError
from arkham_train.config import Config
from arkham_train.folder import RunFolder
from arkham_train.loading import SELF_PLAYING, names_module
from arkham_train.networks.actor_critic import ActorCritic
from arkham_train.networks.base import Model
from arkham_train.networks.custom import CustomModel, load_weights
from arkham_train.snapshot import copy_padded, earlier_shapes


def shaped_like_start(config: Config, game: Game) -> Config:
    """The settings, with the kind and the sizes of the network in `start`."""
    if config.custom_network:
        return config
    design = _network(config.start, game).design
    wanted = {"network": design.kind, "channels": 0, **asdict(design)}
    first_revision = wanted.pop("revision", 0)
    if (critic := wanted.pop("critic", None)) and "critic" not in config.given:
        wanted["critic"] = critic["hidden"]
    if design.kind == "schema":  # only our own rollouts tell it the script's action
        wanted["residual"] = config.residual or (design.residual and config.algo in SELF_PLAYING)
    elif config.residual or config.embedding_rate != 1:
        key = "residual" if config.residual else "embedding_rate"
        raise OptionError(f"{key} needs a schema network, and {config.start} is an mlp")
    for key, value in wanted.items():
        if key in config.given and getattr(config, key) != value:
            shown = json.dumps(value).strip('"')
            raise OptionError(f"to start from {config.start}, set {key} = {shown} or leave it out")
    return replace(config, first_revision=first_revision, **wanted)


def start_from(config: Config, game: Game, model: Model) -> None:
    """Copy a network's policy, and its critic if that was saved and has the same size."""
    if isinstance(model, CustomModel):
        load_weights(model.module, find_checkpoint(config.start), game)
        return
    assert isinstance(model, ActorCritic)
    network, folder = _network(config.start, game), RunFolder(config.start)
    shapes = earlier_shapes(model, game, network.spec)
    weights = folder.weights() if folder.trainer.is_file() else dict(network.weights)
    weights = {name: weights[name] for name in weights.keys() & shapes.keys()}
    if any(weight.shape != shapes[name] for name, weight in weights.items()):
        weights = {}
    policy = [name for name in network.weights if not name.startswith(PREFIXES)]
    weights |= {f"policy.{name}": network.weights[name] for name in policy}
    live = model.state_dict()
    for name in weights.keys() & live.keys():  # a policy that is no longer residual has fewer
        copy_padded(live[name], weights[name], name)
    model.policy.sharpen(config.sharpen)


def _network(spec: str, game: Game) -> Network:
    agent = None if names_module(spec) and not RunFolder(spec).path.exists() else load(spec, game)
    if not isinstance(agent, NeuralAgent):
        raise OptionError(f"start must name a network, not {spec!r}; imitate that as the teacher")
    return agent.network
