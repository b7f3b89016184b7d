"""The policy network that every trainer produces and every checkpoint holds."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from arkham_envs import Game

__all__ = ["Policy", "mask_logits", "perceptron"]

# Finite, so that a row without a legal action gives a uniform distribution instead of NaN.
ILLEGAL_LOGIT = -1e9


def mask_logits(logits: Tensor, mask: Tensor) -> Tensor:
    return torch.where(mask, logits.float(), ILLEGAL_LOGIT)


def linear(inputs: int, outputs: int, gain: float) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    nn.init.normal_(layer.weight, std=gain / inputs**0.5)
    nn.init.zeros_(layer.bias)
    return layer


def perceptron(widths: Sequence[int], outputs: int, gain: float) -> nn.Sequential:
    """ReLU layers from `widths[0]` inputs, then a linear one whose start is scaled by `gain`."""
    layers: list[nn.Module] = []
    for before, after in pairwise(widths):
        layers += [linear(before, after, 2**0.5), nn.ReLU()]
    return nn.Sequential(*layers, linear(widths[-1], outputs, gain))


class Policy(nn.Module):
    """From raw observations to a logit for each action.

    The observation is far wider than any layer, so the first layer, `stem`, takes most of the
    time. It stands apart so that a critic can share it.
    """

    scale: Tensor

    def __init__(self, game: Game, hidden: Sequence[int]) -> None:
        super().__init__()
        self.hidden = tuple(hidden)
        # Counts are mostly far below their bounds; dividing by the bound would drown them out.
        high = torch.tensor(game.spec.observation.high(), dtype=torch.float32)
        self.register_buffer("scale", high.rsqrt())
        self.stem = linear(game.observation_size, hidden[0], 2**0.5)
        self.head = perceptron(hidden, game.num_actions, 0.01)

    def features(self, observations: Tensor) -> Tensor:
        return torch.relu(self.stem(observations * self.scale))

    def forward(self, observations: Tensor, masks: Tensor) -> Tensor:
        return mask_logits(self.head(self.features(observations)), masks)
