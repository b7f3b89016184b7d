"""Checkpoints for tests that need a network but no training."""

import numpy as np

from arkham_agents.policy.checkpoint import save_network
from arkham_agents.policy.critic import CriticConfig
from arkham_agents.policy.mlp import MLPConfig
from arkham_agents.policy.schema_network import SchemaConfig

RESIDUAL = SchemaConfig((16,), residual=True, critic=CriticConfig((8,), central=True, shaped=False))


def save_random_network(path, game, seed=0, memory=0, design=None):
    """Its weights are large enough for every cell of the observation to sway its choices."""
    design, rng = design or MLPConfig((16,), memory, 0, game.revision), np.random.default_rng(seed)
    weights = {
        name: rng.standard_normal(shape, np.float32)
        for name, shape in design.shapes(game, game.spec).items()
    }
    save_network(path, design.build(game, game.spec, weights), game, {})
    return path
