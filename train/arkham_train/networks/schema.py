"""The trainable twin of `arkham_agents.policy.schema_network`."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from arkham_agents.policy.layers import Indices
from arkham_agents.policy.members import SchemaReader
from arkham_agents.policy.schema_network import EPSILON, SchemaConfig
from arkham_envs import Game
from arkham_train.networks.base import Sequences, linear, remember
from arkham_train.networks.inputs import Inputs, LegalActions, Tensors
from arkham_train.networks.sparse import SparseInput

SCRIPTED_BONUS = 3.0  # at first, so that the script's action is about 20 times as likely


class SchemaPolicy(nn.Module):
    here_centre: Tensor  # the typical features of the viewer's place
    _group_of: Tensor

    def __init__(self, games: Sequence[Game], design: SchemaConfig) -> None:
        super().__init__()
        spec, first, size = games[0].spec, design.hidden[0], design.embedding
        self.design, self.reader = design, SchemaReader(games, spec)
        self._high = spec.observation.high()
        self.stem = SparseInput(self._high, first, 2.0)
        self.here = _random(self.reader.here_width, first, 1.0)
        self.register_buffer("here_centre", torch.zeros(self.reader.here_width))
        self.gru = nn.GRUCell(first, design.memory) if design.memory else None
        widths = design.widths()
        self.width = widths[0]
        self.head = nn.ModuleList([linear(*pair, 1.0) for pair in pairwise(widths)])
        self._scale_queries(0.01)
        self.groups = nn.Parameter(torch.randn(len(spec.actions.groups), size))
        # Small, so that what is learnt about one member of an axis first holds for all of them.
        self.actions = nn.Parameter(0.1 * torch.randn(spec.actions.size, size))
        self.axes = nn.ParameterList([_random(axis.width, size, 1.5) for axis in self.reader.axes])
        if design.residual:
            self.scripted_key = nn.Parameter(torch.zeros(size))
            self.scripted_bonus = nn.Parameter(torch.full([len(self.groups)], SCRIPTED_BONUS))
        self.register_buffer("_group_of", torch.from_numpy(self.reader.group_of), persistent=False)

    def calibrate(self, observations: NDArray[np.uint8], variants: Indices) -> None:
        """Scale each cell by its usual size when it is not zero, and centre all inputs."""
        cells = observations.astype(np.float32)
        usual = np.sqrt(np.square(cells).sum(0) / np.maximum(np.count_nonzero(cells, axis=0), 1))
        scale = 1 / np.maximum(usual, self._high.astype(np.float32) ** 0.25)
        self.stem.scale.copy_(torch.from_numpy(scale))
        self.stem.centre.copy_(torch.from_numpy(cells.mean(0) * scale))
        here = self.reader.here(observations, variants)
        self.here_centre.copy_(torch.from_numpy(here.mean(0)))

    def embeddings(self) -> list[nn.Parameter]:
        residual = [self.scripted_key, self.scripted_bonus] if self.design.residual else []
        return [self.groups, self.actions, *residual]

    def sharpen(self, factor: float) -> None:
        self._scale_queries(factor)
        if self.design.residual:
            self.scripted_bonus.detach().mul_(factor)

    def encode(
        self, observations: NDArray[np.uint8], legal: LegalActions, variants: Indices
    ) -> Inputs:
        here, members = self.reader.read(observations, variants, legal.rows, legal.ids)
        columns = {"cells": self.stem.encode(observations), "here": here}
        return Inputs(legal, columns, members, self.reader.axis_of[legal.ids])

    def forward(
        self, batch: Tensors, memory: Tensor, sequences: Sequences | None
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The legal actions' logits, what the critic reads, and the new memory."""
        here = batch.columns["here"] - self.here_centre
        features = _activate(self.stem(batch.columns["cells"]).addmm_(here, self.here))
        if self.gru is not None:
            memory = remember(self.gru, features, memory, sequences)
            features = torch.cat([features, memory], dim=1)
        hidden = features
        for index, layer in enumerate(self.head):
            hidden = layer(_activate(hidden) if index else hidden).float()
        context, query = batch.rows.gather(hidden).chunk(2, dim=1)
        keys = batch.ids.gather(self.groups.index_select(0, self._group_of) + self.actions)
        if batch.features:
            named = [(rows @ self.axes[index]).float() for index, rows in batch.features.items()]
            keys += batch.feature_rows.gather(torch.cat([*named, keys.new_zeros(1, keys.shape[1])]))
        scripted = batch.columns.get("scripted")
        if scripted is not None:
            marked = (batch.ids.tensor == batch.rows.spread(scripted)).float()
            keys.addmm_(marked[:, None], self.scripted_key[None])
        logits = (keys.add_(context).relu_() * query).sum(1) / self.design.embedding**0.5
        if scripted is not None:
            bonus = self.scripted_bonus.gather(0, self._group_of.gather(0, scripted))
            logits = logits.addcmul(marked, batch.rows.spread(bonus))
        return logits, features, memory

    def _scale_queries(self, factor: float) -> None:
        for weight in self.head[-1].state_dict().values():
            weight[self.design.embedding :] *= factor


def _random(inputs: int, outputs: int, gain: float) -> nn.Parameter:
    return nn.Parameter(torch.randn(inputs, outputs) * gain / max(inputs, 1) ** 0.5)


def _activate(values: Tensor) -> Tensor:
    return nn.functional.layer_norm(values, values.shape[1:], eps=EPSILON).relu_()
