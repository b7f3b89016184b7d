"""sb3-contrib's MaskablePPO, shaped so that its actor is an ordinary `Policy`."""

from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env import VecEnvWrapper
from stable_baselines3.common.vec_env.base_vec_env import VecEnvObs, VecEnvStepReturn
from torch import Tensor, nn

from arkham_agents.network import Policy
from arkham_envs import Game, make_sb3
from arkham_train.config import Config
from arkham_train.curriculum import Curriculum
from arkham_train.learner import Report, batch_arguments, find_device, wants_bfloat16

LOGGED = {
    "kl": "approx_kl",
    "entropy": "entropy_loss",
    "clipped": "clip_fraction",
    "explained_variance": "explained_variance",
    "policy_loss": "policy_gradient_loss",
    "value_loss": "value_loss",
}


class Stem(BaseFeaturesExtractor):
    """A policy's first layer, which SB3 shares between its actor and its critic."""

    def __init__(self, space: spaces.Space[Any], policy: Policy, bfloat16: bool) -> None:
        super().__init__(space, policy.hidden[0])
        self.layer = policy.stem
        self.features = policy.features
        self.half_precision = bfloat16

    def forward(self, observations: Tensor) -> Tensor:
        with torch.autocast(observations.device.type, torch.bfloat16, enabled=self.half_precision):
            return self.features(observations).float()


class Coach(VecEnvWrapper):
    """Applies the curriculum to the masks, and notes how games end."""

    def __init__(self, game: Game, config: Config, seed: int) -> None:
        self.curriculum = Curriculum(game, config, seed)
        self.games = make_sb3(game, **batch_arguments(config))
        super().__init__(self.games)
        self.report = Report()

    def reset(self) -> VecEnvObs:
        return self.venv.reset()

    def step_wait(self) -> VecEnvStepReturn:
        observations, rewards, ended, infos = self.venv.step_wait()
        self.curriculum.step(ended)
        self.report.steps += self.num_envs
        for index in np.flatnonzero(ended):
            self.report.wins.append(float(infos[index]["is_success"]))
            self.report.progress.append(infos[index]["progress"])
        return observations, rewards, ended, infos

    def env_method(self, method_name: str, *args: Any, **kwargs: Any) -> list[Any]:
        if method_name == "action_masks":
            return list(self.curriculum.restrict(self.games.action_masks()))
        return self.venv.env_method(method_name, *args, **kwargs)


class Maskable:
    def __init__(self, game: Game, config: Config, seed: int) -> None:
        self.config = config
        device = find_device(config)
        self.policy = Policy(game, config.hidden).to(device)
        self.env = Coach(game, config, seed)
        size = config.envs * config.rollout
        self.algorithm = MaskablePPO(
            "MlpPolicy",
            self.env,
            learning_rate=config.learning_rate,
            n_steps=config.rollout,
            batch_size=_even_batch(size, config.minibatch),
            n_epochs=config.epochs,
            gamma=config.gamma,
            gae_lambda=config.gae_lambda,
            clip_range=config.clip,
            ent_coef=config.entropy_weight,
            vf_coef=config.value_weight,
            max_grad_norm=config.max_grad_norm,
            policy_kwargs={
                "features_extractor_class": Stem,
                "features_extractor_kwargs": {
                    "policy": self.policy,
                    "bfloat16": wants_bfloat16(config, device),
                },
                "net_arch": list(config.hidden[1:]),
                "activation_fn": nn.ReLU,
            },
            seed=seed % 2**32,  # NumPy's old generator takes no more
            device=device,
        )
        self.algorithm.set_logger(Logger(None, []))
        actor = self.algorithm.policy
        # The policy shares SB3's own layers, so a checkpoint needs neither a copy nor a pickle.
        self.policy.head = nn.Sequential(*actor.mlp_extractor.policy_net, actor.action_net)
        self.model: nn.Module = actor
        self.optimizer = actor.optimizer

    def iterate(self, done: float) -> Report:
        self.env.curriculum.fade(done)
        self.env.report = report = Report()
        self.algorithm.lr_schedule = lambda _: self.config.learning_rate * (1 - done)
        self.algorithm.learn(1, reset_num_timesteps=False)  # rounds up to one whole rollout
        logged = self.algorithm.logger.name_to_value
        report.update = {name: float(logged[f"train/{key}"]) for name, key in LOGGED.items()}
        report.update["entropy"] *= -1
        return report

    def close(self) -> None:
        self.env.close()


def _even_batch(size: int, wanted: int) -> int:
    """The next divisor of `size` from `wanted` up. A last minibatch of one would give SB3 NaN."""
    return next(batch for batch in range(min(wanted, size), size + 1) if size % batch == 0)
