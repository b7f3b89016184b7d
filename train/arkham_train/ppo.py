"""Masked self-play PPO: one network plays every seat, and each seat learns from its own rewards."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn

from arkham_agents.network import mask_logits
from arkham_envs import Game
from arkham_train.actor_critic import ActorCritic
from arkham_train.config import Config
from arkham_train.learner import Report, find_device, wants_bfloat16
from arkham_train.rollout import Flags, Floats, Indices
from arkham_train.selfplay import SelfPlay, Views


def ppo_loss(
    logits: Tensor, values: Tensor, batch: Mapping[str, Tensor], config: Config
) -> tuple[Tensor, dict[str, Tensor]]:
    """The clipped objective on a minibatch, and the figures to log."""
    logits = mask_logits(logits, batch["masks"])
    log_probs = logits.log_softmax(1)
    entropy = -(logits.softmax(1) * log_probs).sum(1).mean()
    log_ratio = log_probs.gather(1, batch["actions"][:, None]).squeeze(1) - batch["log_probs"]
    ratio = log_ratio.exp()
    clipped = ratio.clamp(1 - config.clip, 1 + config.clip)
    policy_loss = -torch.min(ratio * batch["advantages"], clipped * batch["advantages"]).mean()
    value_loss = (values - batch["returns"]).square().mean()
    loss = policy_loss + config.value_weight * value_loss - config.entropy_weight * entropy
    return loss, {
        "kl": (ratio - 1 - log_ratio).mean(),
        "entropy": entropy,
        "clipped": (ratio != clipped).float().mean(),
        "policy_loss": policy_loss,
        "value_loss": value_loss,
    }


class PPO:
    def __init__(self, game: Game, config: Config, seed: int) -> None:
        self.config = config
        self.device = find_device(config)
        self.bfloat16 = wants_bfloat16(config, self.device)
        self.network = ActorCritic(game, config.hidden, config.central_critic, seed).to(self.device)
        self.model: nn.Module = self.network
        self.policy = self.network.policy
        self.optimizer: torch.optim.Optimizer = torch.optim.Adam(
            self.network.parameters(), config.learning_rate, fused=True
        )
        self.games = SelfPlay(game, config, seed)

    def iterate(self, done: float) -> Report:
        self.optimizer.param_groups[0]["lr"] = self.config.learning_rate * (1 - done)
        with torch.no_grad(), self._autocast():
            report = self.games.play(self, done)
        report.update = self.update()
        return report

    def act(self, views: Views, masks: Flags) -> tuple[Indices, Floats, Floats]:
        """Sampled actions, their log-probabilities, and the views' values."""
        logits, values = self.network(self._tensor(views))
        logits = mask_logits(logits, self._tensor(masks))
        # One random number a row; `multinomial` draws one for every action.
        totals = logits.softmax(1).cumsum(1)
        draws = (1 - torch.rand_like(values)) * totals[:, -1]
        actions = torch.searchsorted(totals, draws[:, None])
        log_probs = logits.log_softmax(1).gather(1, actions)
        return actions.cpu().numpy()[:, 0], log_probs.cpu().numpy()[:, 0], values.cpu().numpy()

    def value(self, views: Views) -> Floats:
        values: Floats = self.network(self._tensor(views))[1].cpu().numpy()
        return values

    def update(self) -> dict[str, float]:
        """Some epochs of gradient steps on the rollout's complete transitions."""
        config, rollout = self.config, self.games.rollout
        complete, advantages = rollout.advantages()
        if len(complete) < 2:
            return {}
        returns = advantages + rollout.values[complete]
        normalised = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
        logged = []
        for _ in range(config.epochs):
            order = torch.randperm(len(complete)).numpy()
            for part in np.array_split(order, max(1, round(len(order) / config.minibatch))):
                arrays = {name: column[complete[part]] for name, column in rollout.columns.items()}
                arrays |= {"advantages": normalised[part], "returns": returns[part]}
                batch = {name: self._tensor(array) for name, array in arrays.items()}
                with self._autocast():
                    logits, values = self.network(batch["views"])
                loss, figures = ppo_loss(logits, values, batch, config)
                self.optimizer.zero_grad()
                torch.autograd.backward(loss)
                nn.utils.clip_grad_norm_(self.network.parameters(), config.max_grad_norm)
                self.optimizer.step()
                logged.append({name: figure.item() for name, figure in figures.items()})
        means = {name: float(np.mean([row[name] for row in logged])) for name in logged[0]}
        return {**means, "explained_variance": float(1 - advantages.var() / (returns.var() + 1e-8))}

    def close(self) -> None:
        self.games.close()

    def _autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.bfloat16)

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.device)
