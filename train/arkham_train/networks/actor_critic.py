"""A built-in policy with its critic."""

import math
from contextlib import closing

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from arkham_agents.policy.checkpoint import check_size
from arkham_agents.policy.critic import CriticConfig
from arkham_agents.policy.layers import Indices
from arkham_agents.policy.mlp import MLPConfig
from arkham_agents.policy.network import Network
from arkham_agents.policy.schema_network import SchemaConfig
from arkham_envs import Game, make_vec
from arkham_train.config import Config
from arkham_train.networks.base import Model, Scores, Sequences, linear, perceptron
from arkham_train.networks.inputs import Inputs, LegalActions, Tensors
from arkham_train.networks.mlp import MLPPolicy
from arkham_train.networks.schema import SchemaPolicy
from arkham_train.networks.sparse import SparseInput

SURVEY_GAMES = 64  # side by side, at most
SURVEY_STEPS = 48


class ActorCritic(Model):
    """The critic shares the policy's first layer.

    A central critic's views hold the game's secrets after the observation. The policy never
    reads those cells.
    """

    design: SchemaConfig | MLPConfig

    def __init__(self, game: Game, config: Config, seed: int) -> None:
        super().__init__(game)
        self.visible = game.observation_size
        games = config.load_mix() or [game]
        self.design = design = _design(game, config)
        critic = zip(config.critic, [config.hidden[0], *config.critic], strict=False)
        check_size({**design.shapes(game, game.spec), "critic": (sum(map(math.prod, critic)),)})
        self.policy: SchemaPolicy | MLPPolicy = (
            SchemaPolicy(games, design)
            if isinstance(design, SchemaConfig)
            else MLPPolicy(game, design)
        )
        observations, variants = _survey(games, config, seed)
        self.policy.calibrate(observations, variants)
        self.policy.stem.expect(observations)
        self.shared = linear(self.policy.width, config.critic[0], 2**0.5)
        high = game.spec.secrets.high()
        # It starts at zero, so that a critic that was trained without secrets can take them up.
        self.secrets = (
            SparseInput(high, config.critic[0], 0) if config.central and len(high) else None
        )
        self.critic = perceptron([*config.critic, 1], 0.1)

    def encode(self, views: NDArray[np.uint8], legal: LegalActions, variants: Indices) -> Inputs:
        observations, secrets = np.split(views, [self.visible], axis=1)
        inputs = self.policy.encode(np.ascontiguousarray(observations), legal, variants)
        if self.secrets is not None and secrets.size:
            inputs.columns["secrets"] = self.secrets.encode(np.ascontiguousarray(secrets))
        return inputs

    def score(self, batch: Tensors, memory: Tensor, sequences: Sequences | None = None) -> Scores:
        logits, features, memory = self.policy(batch, memory, sequences)
        hidden = self.shared(features).float()
        if self.secrets is not None and "secrets" in batch.columns:
            hidden += self.secrets(batch.columns["secrets"])
        # Advantages are small differences between values, which bfloat16 would round away.
        with torch.autocast(batch.device.type, enabled=False):
            return Scores(logits, self.critic(hidden.relu_()).squeeze(1), memory)

    def embeddings(self) -> list[nn.Parameter]:
        return self.policy.embeddings() if isinstance(self.policy, SchemaPolicy) else []

    def frozen(self, game: Game) -> Network:
        live = self.state_dict() | self.policy.state_dict()
        names = self.design.shapes(game, game.spec)
        weights = {name: live[name].cpu().numpy().copy() for name in names}
        return self.design.build(game, game.spec, weights)


def _design(game: Game, config: Config) -> SchemaConfig | MLPConfig:
    if config.network == SchemaConfig.kind:
        central = config.central and game.spec.secrets.size > 0
        critic = CriticConfig(config.critic, central, config.reward in ("shaped", "dense"))
        saved = None if config.memory else critic  # a position alone gives it no memory
        return SchemaConfig(config.hidden, config.memory, config.embedding, config.residual, saved)
    revision = config.first_revision or game.revision
    return MLPConfig(config.hidden, config.memory, config.channels, revision)


def _survey(games: list[Game], config: Config, seed: int) -> tuple[NDArray[np.uint8], Indices]:
    """Observations from a short spell of random play, and their option sets."""
    random = np.random.default_rng(seed)
    seen, variants = [], []
    arguments = config.batch_arguments() | {"num_envs": min(config.envs, SURVEY_GAMES)}
    with closing(make_vec(games, **arguments)) as env:
        info = env.reset(seed=seed)[1]
        for _ in range(SURVEY_STEPS):
            masks = info["action_mask"]
            observations, *_, info = env.step((random.random(masks.shape) + masks).argmax(1))
            seen.append(observations)
            variants.append(info["variant"])
    return np.concatenate(seen), np.concatenate(variants)
