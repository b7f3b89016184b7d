"""What the algorithms need from a network, and layers that the built-in ones share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from arkham_agents.policy.layers import Indices
from arkham_agents.policy.network import Network, NetworkConfig
from arkham_envs import Game
from arkham_train.networks.inputs import Inputs, LegalActions, Tensors

# Finite, so that a row without a legal action gives a uniform distribution instead of NaN.
ILLEGAL_LOGIT = -1e9


class Sequences(NamedTuple):
    """How decisions follow each other: a row for each moment, and a column for each game."""

    seats: Tensor
    first: Tensor  # whether a decision is its seat's first here, so that its stored memory counts


class Scores(NamedTuple):
    logits: Tensor  # of the legal actions alone
    values: Tensor
    memory: Tensor  # after each decision; a network without one has rows of none


class Model(nn.Module, ABC):
    """A policy and a critic. The algorithms use `encode` and `score`, to skip illegal actions."""

    design: NetworkConfig

    def __init__(self, game: Game) -> None:
        super().__init__()
        self.num_actions = game.num_actions

    @abstractmethod
    def encode(self, views: NDArray[np.uint8], legal: LegalActions, variants: Indices) -> Inputs:
        """All that needs no weights. `variants` are the decisions' entries of `mix`."""

    @abstractmethod
    def score(self, batch: Tensors, memory: Tensor, sequences: Sequences | None = None) -> Scores:
        """With `sequences`, each seat's memory and its gradient pass from decision to decision."""

    @abstractmethod
    def frozen(self, game: Game) -> Network:
        """A copy that plays, and that a checkpoint can hold."""

    def embeddings(self) -> list[nn.Parameter]:
        """The weights that `embedding_rate` applies to."""
        return []

    def tensors(self, inputs: Inputs) -> Tensors:
        return Tensors(inputs, self.num_actions, next(self.parameters()).device)

    def forward(self, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
        """A logit for every action, hugely negative where it is illegal, and a value."""
        legal = LegalActions.of(masks.cpu().numpy())
        views = observations.to("cpu", torch.uint8).contiguous().numpy()
        batch = self.tensors(self.encode(views, legal, np.zeros(len(views), np.intp)))
        memory = torch.zeros(len(views), self.design.memory, device=batch.device)
        logits, values, _ = self.score(batch, memory)
        every = logits.new_full(masks.shape, ILLEGAL_LOGIT)
        return every.index_put((batch.rows.tensor, batch.ids.tensor), logits), values


def linear(inputs: int, outputs: int, gain: float) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    nn.init.normal_(layer.weight, std=gain / inputs**0.5)
    nn.init.zeros_(layer.bias)
    return layer


def perceptron(widths: Sequence[int], gain: float) -> nn.Sequential:
    """ReLU layers from `widths[0]` inputs, then a linear one whose start is scaled by `gain`."""
    layers: list[nn.Module] = []
    for before, after in pairwise(widths[:-1]):
        layers += [linear(before, after, 2**0.5), nn.ReLU(inplace=True)]
    return nn.Sequential(*layers, linear(widths[-2], widths[-1], gain))


def remember(
    gru: nn.GRUCell, features: Tensor, stored: Tensor, sequences: Sequences | None
) -> Tensor:
    """The memory after each decision."""
    if sequences is None:
        memory: Tensor = gru(features, stored)
        return memory.float()
    moments, width = sequences.seats.shape
    games = torch.arange(width, device=features.device)
    latest = stored.new_zeros(int(sequences.seats.max()) + 1, width, gru.hidden_size)
    memories = []
    rows = zip(features.chunk(moments), stored.chunk(moments), *sequences, strict=True)
    for seen, kept, seats, first in rows:
        memories.append(gru(seen, torch.where(first[:, None], kept, latest[seats, games])).float())
        latest = latest.index_put((seats, games), memories[-1])
    return torch.cat(memories)
