"""The network that both algorithms train."""

from collections.abc import Sequence
from contextlib import closing

import numpy as np
import torch
from torch import Tensor, nn

from arkham_agents.network import Policy, perceptron, scaled
from arkham_envs import Game, make_vec

SURVEY = (16, 64)  # games side by side, and decisions of each


class ActorCritic(nn.Module):
    """A policy, and a critic that reads the policy's first layer.

    A central critic's views hold the game's secrets after the observation. The policy never
    reads those cells.
    """

    secret_scale: Tensor

    def __init__(self, game: Game, hidden: Sequence[int], central: bool, seed: int) -> None:
        super().__init__()
        self.policy = Policy(game, hidden)
        # Left in, the cells that hardly change would move every unit together at each update.
        self.policy.centre.copy_(mean_observation(game, seed) * self.policy.scale)
        self.visible = game.observation_size
        high = game.spec.secrets.high()[: None if central else 0]
        self.register_buffer("secret_scale", torch.tensor(high, dtype=torch.float32).rsqrt())
        self.critic = perceptron([hidden[0] + len(high), *(hidden[1:] or hidden)], 1, 0.1)

    def forward(self, views: Tensor) -> tuple[Tensor, Tensor]:
        """Logits, not yet masked, and values."""
        logits, features = self.policy(views[:, : self.visible])
        secrets = scaled(views[:, self.visible :], self.secret_scale)
        hidden = torch.cat([features, secrets], dim=1)
        *layers, last = self.critic
        for layer in layers:
            hidden = layer(hidden)
        # Advantages are small differences between values, which bfloat16 would round away.
        with torch.autocast(views.device.type, enabled=False):
            return logits, last(hidden.float()).squeeze(1)


def mean_observation(game: Game, seed: int) -> Tensor:
    """Over a short spell of random play."""
    random = np.random.default_rng(seed)
    seen = []
    with closing(make_vec(game, SURVEY[0])) as env:
        env.reset(seed=seed)
        for _ in range(SURVEY[1]):
            masks = env.action_masks()
            seen.append(env.step((random.random(masks.shape) + masks).argmax(1))[0])
    return torch.from_numpy(np.mean(seen, axis=(0, 1)))
