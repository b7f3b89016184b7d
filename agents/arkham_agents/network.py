"""The policy network that every trainer produces and every checkpoint holds."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from arkham_envs import Game

__all__ = ["Policy", "mask_logits", "perceptron", "scaled"]

# Finite, so that a row without a legal action gives a uniform distribution instead of NaN.
ILLEGAL_LOGIT = -1e9


def mask_logits(logits: Tensor, mask: Tensor) -> Tensor:
    return torch.where(mask, logits.float(), ILLEGAL_LOGIT)


def scaled(cells: Tensor, scale: Tensor) -> Tensor:
    """`cells * scale`, made at once in the type that the next layer computes in."""
    device = cells.device.type
    kind = torch.get_autocast_dtype(device) if torch.is_autocast_enabled(device) else scale.dtype
    return cells.to(kind, copy=True).mul_(scale.to(kind))


def linear(inputs: int, outputs: int, gain: float) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    nn.init.normal_(layer.weight, std=gain / inputs**0.5)
    nn.init.zeros_(layer.bias)
    return layer


def perceptron(widths: Sequence[int], outputs: int, gain: float) -> nn.Sequential:
    """ReLU layers from `widths[0]` inputs, then a linear one whose start is scaled by `gain`."""
    layers: list[nn.Module] = []
    for before, after in pairwise(widths):
        layers += [linear(before, after, 2**0.5), nn.ReLU(inplace=True)]
    return nn.Sequential(*layers, linear(widths[-1], outputs, gain))


def pointers(game: Game) -> list[tuple[slice, list[slice]]]:
    """Each group of actions, with the features that have a cell for each of its members."""
    found = []
    for group in game.spec.actions.groups:
        features = game.spec.observation.features
        cells = [feature.cells for feature in features if feature.shape == (group.size,)]
        if cells and group.size > 1:
            found.append((slice(group.start, group.start + group.size), cells))
    return found


class Policy(nn.Module):
    """From raw observations to a logit for each action.

    Beside the logits, the head gives a weight for each feature that lines up with a group of
    actions, and each action adds its own cells times those weights. So "step to where a clue
    is" is learnt once, not once for every location.
    """

    scale: Tensor
    centre: Tensor  # the typical scaled observation; a trainer sets it

    def __init__(self, game: Game, hidden: Sequence[int]) -> None:
        super().__init__()
        self.hidden = tuple(hidden)
        self.pointers = pointers(game)
        self.outputs = [game.num_actions, *(len(cells) for _, cells in self.pointers)]
        # Counts are mostly far below their bounds; dividing by the bound would drown them out.
        high = torch.tensor(game.spec.observation.high(), dtype=torch.float32)
        self.register_buffer("scale", high.rsqrt())
        self.register_buffer("centre", torch.zeros_like(high))
        self.stem = linear(game.observation_size, hidden[0], 2**0.5)
        self.head = perceptron(hidden, sum(self.outputs), 0.01)

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        """The logits, not yet masked, and the first layer's output.

        That layer takes most of the time, so a critic does well to share it.
        """
        cells = scaled(observations, self.scale)
        lined_up = [torch.stack([cells[:, at] for at in group], 1) for _, group in self.pointers]
        features = self.stem(cells.sub_(self.centre.to(cells.dtype))).relu_()
        own, *weights = self.head(features).float().split(self.outputs, dim=1)
        parts, done = [], 0
        for (actions, _), weight, rows in zip(self.pointers, weights, lined_up, strict=True):
            parts.append(own.new_zeros(len(own), actions.start - done))
            parts.append((weight[:, :, None] * rows.float()).sum(1))
            done = actions.stop
        parts.append(own.new_zeros(len(own), own.shape[1] - done))
        return own + torch.cat(parts, dim=1), features
