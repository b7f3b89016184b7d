"""Filling a rollout from the batch, with one actor in every seat."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from arkham_envs import Game, make_vec
from arkham_train.config import Config
from arkham_train.curriculum import Curriculum
from arkham_train.learner import Report, batch_arguments
from arkham_train.rollout import Flags, Floats, Indices, Rollout

Views = NDArray[np.uint8]  # observations, followed by the secrets for a central critic


class Actor(Protocol):
    def act(self, views: Views, masks: Flags) -> tuple[Indices, Floats, Floats]: ...

    def value(self, views: Views) -> Floats: ...


class SelfPlay:
    def __init__(self, game: Game, config: Config, seed: int) -> None:
        self.config = config
        self.width = game.state_size if config.central_critic else game.observation_size
        self.curriculum = Curriculum(game, config, seed)
        self.rollout = Rollout(
            config.rollout, config.envs, game.players, config.gamma, config.gae_lambda
        )
        self.env = make_vec(game, autoreset_mode="same_step", **batch_arguments(config))
        self.observations, self.info = self.env.reset(seed=seed)

    def play(self, actor: Actor, done: float) -> Report:
        """Replace the rollout with the next one. `done` is the share of the run that is over."""
        config, rollout, env = self.config, self.rollout, self.env
        report = Report(steps=config.rollout * config.envs)
        self.curriculum.fade(done)
        rollout.restart()
        for _ in range(config.rollout):
            views = env.state() if config.central_critic else self.observations
            masks = self.curriculum.restrict(self.info["action_mask"].view(np.bool_))
            actions, log_probs, values = actor.act(views, masks)
            kept = {"views": views, "masks": masks, "actions": actions, "log_probs": log_probs}
            rollout.decide(self.info["seat"], values, kept)

            self.observations, _, terminated, truncated, self.info = env.step(actions)
            rollout.pay(self.info["rewards"])
            rollout.finish(np.flatnonzero(terminated))
            if truncated.any():
                games = np.flatnonzero(truncated)
                finals = np.concatenate([env.final_state(index) for index in games.tolist()])
                rollout.finish(games, actor.value(finals[:, : self.width]).reshape(len(games), -1))

            ended = terminated | truncated
            self.curriculum.step(ended)
            report.wins += self.info["winners"][ended, 0].tolist()
            report.progress += self.info["progress"][ended].tolist()
        return report

    def close(self) -> None:
        self.env.close()
