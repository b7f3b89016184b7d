"""Unfathomable with From the Abyss, as PettingZoo environments."""

from functools import partial

from arkham_envs.adapters.multi_agent import AECGameEnv, ParallelGameEnv

__all__ = ["env", "parallel_env", "raw_env"]

# The environment checks its own calls and actions, so `env` needs no wrappers around `raw_env`.
env = raw_env = partial(AECGameEnv, "unfathomable")
parallel_env = partial(ParallelGameEnv, "unfathomable")
