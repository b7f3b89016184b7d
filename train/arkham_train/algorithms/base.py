"""The loop that PPO, PQN and imitation share: one network plays a rollout, then learns from it."""

from abc import ABC, abstractmethod
from contextlib import ExitStack
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from arkham_agents.policy.layers import Floats, Indices
from arkham_envs import Game, View
from arkham_train.batches import Views
from arkham_train.config import Config
from arkham_train.learner import Report
from arkham_train.networks.base import Scores, Sequences
from arkham_train.networks.devices import autocast, find_device
from arkham_train.networks.inputs import Inputs, LegalActions, Tensors
from arkham_train.networks.making import make_network
from arkham_train.networks.sparse import SparseInput
from arkham_train.ranks import ALONE, Ranks
from arkham_train.selfplay import Choice, SelfPlay

Columns = dict[str, NDArray[Any]]  # with a row for each decision of the rollout
Figures = dict[str, Tensor]


class Minibatch(NamedTuple):
    tensors: Tensors
    columns: dict[str, Tensor]
    taken: Tensor  # for each decision, the place of the chosen action among the logits
    sequences: Sequences | None

    def mean(self, values: Tensor) -> Tensor:
        """Of a value for each decision."""
        return values @ self.columns["weights"]

    def total(self, values: Tensor) -> Tensor:
        """Of a value for each legal action: the mean of the decisions' sums."""
        return values @ self.tensors.rows.spread(self.columns["weights"])

    def log_probs(self, logits: Tensor) -> Tensor:
        """The log-softmax over each decision's legal actions."""
        rows = self.tensors.rows
        logits = logits - rows.spread(rows.max(logits))
        return logits - rows.spread(rows.sum(logits.exp()).log())


class RolloutLearner(ABC):
    """An algorithm only says how to choose an action, and what to minimise."""

    ranks: Ranks = ALONE  # the processes that average their gradients

    def __init__(self, game: Game, config: Config, seed: int) -> None:
        self.config = config
        self.random = np.random.default_rng([seed, 3])
        self.device = find_device(config)
        self.autocast = autocast(config, self.device)
        self.model = make_network(game, config, seed)
        self._weights = list(self.model.parameters())
        embeddings = self.model.embeddings()
        others = [one for one in self._weights if one not in {*embeddings}]
        groups = [
            {"params": others, "multiple": 1.0},
            {"params": embeddings, "multiple": config.embedding_rate},
        ]
        self.optimizer: torch.optim.Optimizer = torch.optim.AdamW(
            groups, config.learning_rate, weight_decay=config.weight_decay, fused=True
        )
        self.games = SelfPlay(game, config, seed)
        self.run_fraction = 0.0

    @abstractmethod
    def choose(
        self, legal: LegalActions, logits: Floats, values: Floats
    ) -> tuple[Indices, Floats, Floats]:
        """For each decision: an action's place in `legal`, its log-probability, and the value."""

    @abstractmethod
    def loss(self, scores: Scores, batch: Minibatch) -> tuple[Tensor, Figures]:
        """What a gradient step minimises, and the figures to log."""

    def weigh(self, columns: Columns) -> Floats:
        """Each decision's weight in the loss. With 0 it is skipped."""
        return np.ones(len(columns["returns"]), np.float32)

    def label(self, inputs: Inputs, views: list[View], rows: Indices) -> Columns:
        return {}

    def iterate(self, run_fraction: float) -> Report:
        self.run_fraction = run_fraction
        for group in self.optimizer.param_groups:
            group["lr"] = self.config.learning_rate * group["multiple"] * (1 - run_fraction)
        with ExitStack() as stack:
            for layer in self.model.modules():
                if isinstance(layer, SparseInput):
                    stack.enter_context(layer.held())
            with torch.no_grad(), self.autocast:
                report = self.games.play(self, run_fraction)
        report.update = self.update()
        return report

    def encode(self, views: Views, legal: LegalActions, variants: Indices) -> Inputs:
        return self.model.encode(views, legal, variants)

    def act(self, inputs: Inputs, memory: Floats) -> Choice:
        batch = Tensors(inputs, self.model.num_actions, self.device)
        logits, values, after = (
            t.cpu().numpy() for t in self.model.score(batch, batch.move(memory))
        )
        return Choice(*self.choose(inputs.legal, logits, values), after)

    def update(self) -> dict[str, float]:
        """Some epochs of gradient steps on the rollout's complete transitions."""
        rollout = self.games.rollout
        complete, estimates = rollout.advantages()
        advantages, returns = np.zeros((2, rollout.nobody), np.float32)
        returns[complete] = estimates + rollout.values[complete]
        if len(complete):
            advantages[complete] = (estimates - estimates.mean()) / (estimates.std() + 1e-8)
        columns = rollout.columns | {"advantages": advantages, "returns": returns}
        columns["weights"] = self.weigh(columns) * rollout.closed[: rollout.nobody]
        batches = [self._minibatch(part, columns) for part in self._partition(columns["weights"])]
        logged = []
        for _ in range(self.config.epochs):
            for index in self.random.permutation(len(batches)):
                if figures := self._step(batches[index]):
                    logged.append(figures)
        if not logged:
            return {}
        means = {
            name: torch.stack([row[name] for row in logged]).mean().item() for name in logged[0]
        }
        explained = 1 - estimates.var() / (returns[complete].var() + 1e-8)
        return {**means, "explained_variance": float(explained)}

    def close(self) -> None:
        self.games.close()

    def _partition(self, weights: Floats) -> list[Indices]:
        """Shuffled decisions; for a recurrent policy, whole columns of the rollout.

        Every epoch uses the same minibatches, so that each is gathered and sorted only once. Their
        number follows from the settings alone, so that all processes take the same steps.
        """
        config = self.config
        count = max(1, round(config.envs * config.rollout / config.minibatch))
        if not config.memory:
            parts = np.array_split(self.random.permutation(np.flatnonzero(weights)), count)
            return [np.sort(part) for part in parts]  # to read memory in order
        grid = np.arange(len(weights)).reshape(-1, config.envs)
        order = self.random.permutation(config.envs)
        return np.array_split(grid[:, order], min(count, config.envs), axis=1)

    def _minibatch(self, part: Indices, columns: Columns) -> Minibatch | None:
        own = {name: column[part.ravel()] for name, column in columns.items()}
        if not own["weights"].any():
            return None
        own["weights"] /= own["weights"].sum()
        inputs = self.games.inputs.take(part.ravel())
        tensors = Tensors(inputs, self.model.num_actions, self.device)
        # A row into which nothing was carried has a stale choice, and no weight.
        taken = inputs.legal.starts + np.minimum(own.pop("choices"), inputs.legal.counts - 1)
        sequences = None
        if part.ndim == 2:
            sequences = Sequences(*map(tensors.move, self.games.rollout.sequences(part)))
        moved = {name: tensors.move(column) for name, column in own.items()}
        return Minibatch(tensors, moved, tensors.move(taken), sequences)

    def _step(self, batch: Minibatch | None) -> Figures:
        figures: Figures = {}
        for weight in self._weights:
            weight.grad = None
        if batch is not None:
            with self.autocast:
                scores = self.model.score(batch.tensors, batch.columns["memory"], batch.sequences)
            loss, figures = self.loss(scores, batch)
            torch.autograd.backward(loss)
        self.ranks.average_gradients(self._weights)
        nn.utils.clip_grad_norm_(self._weights, self.config.max_grad_norm, foreach=True)
        self.optimizer.step()
        return {name: figure.detach() for name, figure in figures.items()}


def softmax(legal: LegalActions, logits: Floats) -> Floats:
    """Over each decision's legal actions."""
    odds = np.exp(logits - np.maximum.reduceat(logits, legal.starts)[legal.rows])
    return np.asarray(odds / np.add.reduceat(odds, legal.starts)[legal.rows], np.float32)
