"""Samples a second of `arkham_train`'s PPO, beside MaskablePPO over `DummyVecEnv`.

Both sides have the same network, optimiser, precision, rollout, minibatches and epochs, and in both
the learner plays every seat, or one seat beside scripted ones in a game with rival teams. They run
on one core, are timed in CPU seconds, and take turns: a round is one rollout and its update.
"""

import argparse
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from statistics import median
from typing import Any

import gymnasium
from sb3_contrib import MaskablePPO
from speed import use_one_core
from stable_baselines3.common.vec_env import DummyVecEnv

import arkham_envs
from arkham_envs.adapters.single import SingleEnv
from arkham_train import sb3
from arkham_train.actor_critic import ActorCritic
from arkham_train.config import Config, load_config
from arkham_train.learner import batch_arguments, torch_threads
from arkham_train.ppo import PPO


def same_settings(name: str, **changes: Any) -> Config:
    """The game's own for PPO, less all that MaskablePPO lacks."""
    partners = [] if arkham_envs.game_spec(name).cooperative else ["scripted"]
    plain = {"withhold": [], "mix": [], "memory": 0, "imitation_weight": 0}
    return load_config(name, algo="ppo", partners=partners, partner_share=1, **plain, **changes)


def maskable_ppo(game: arkham_envs.Game, config: Config) -> MaskablePPO:
    arguments = batch_arguments(config)
    del arguments["num_envs"]
    if config.partners:
        arguments |= {"teammates": "scripted", "seat": "random"}

    def make_env() -> gymnasium.Env[Any, Any]:
        return SingleEnv(game, **arguments)

    envs = DummyVecEnv([make_env] * config.envs)
    return sb3.maskable_ppo(ActorCritic(game, config, 0), envs, config, 0)


def compare(config: Config, rounds: int) -> list[tuple[float, float]]:
    """For each round after one to warm up, the samples a second of PPO and of MaskablePPO."""
    game = config.load_game()

    def rate(iterate: Callable[[], object]) -> float:
        start = time.process_time()
        iterate()
        return config.envs * config.rollout / (time.process_time() - start)

    with torch_threads(1), closing(PPO(game, config, 0)) as learner:
        ours = partial(learner.iterate, 0.0)
        # `learn` rounds its one step up to a whole rollout.
        theirs = partial(maskable_ppo(game, config).learn, 1, reset_num_timesteps=False)
        return [(rate(ours), rate(theirs)) for _ in range(rounds + 1)][1:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    names = arkham_envs.game_names()
    parser.add_argument("--games", nargs="+", choices=names, default=names, help="default: all")
    parser.add_argument("--rounds", type=int, default=5, help="updates of each side (default 5)")
    args = parser.parse_args()
    if args.rounds <= 0:
        parser.error("--rounds must be positive")
    use_one_core()
    engine = "compiled" if arkham_envs.COMPILED else "NOT COMPILED"
    print(f"Samples a second ({engine}), median of {args.rounds} rounds")
    print(f"{'':<20}{'PPO':>8}{'MaskablePPO':>13}  ratio (range of the rounds)")
    for name in args.games:
        config = same_settings(name)
        rates = compare(config, args.rounds)
        ours, theirs = map(median, zip(*rates, strict=True))
        ratios = [top / bottom for top, bottom in rates]
        print(
            f"{name:<20}{ours:>8,.0f}{theirs:>13,.0f}  "
            f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f}); "
            f"{config.envs} environments, layers {config.hidden}, {config.epochs} epochs",
            flush=True,
        )


if __name__ == "__main__":
    main()
