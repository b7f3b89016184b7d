"""A trained network as a player."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from arkham_agents.checkpoint import load_policy
from arkham_agents.network import Policy
from arkham_envs import Game, View

__all__ = ["NeuralAgent", "load_agent", "torch_threads"]


class NeuralAgent:
    """Plays the legal action that its policy rates highest."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy

    def reset(self, seed: int) -> None:
        """Nothing to do: this agent has no memory and uses no chance."""

    def act(self, view: View) -> int:
        legal = view.legal_actions()
        if len(legal) == 1:
            return legal[0]
        # One row is too little work to share, and waiting threads would starve other workers.
        with torch_threads(1), torch.inference_mode():
            logits = self.policy(torch.from_numpy(view.tensor()[None]))[0]
        return legal[int(logits.numpy()[0, legal].argmax())]


def load_agent(path: str | os.PathLike[str], game: Game) -> NeuralAgent:
    """A checkpoint file or a run folder as an agent."""
    return NeuralAgent(load_policy(path, game))


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    """Use `count` threads, then give the caller's setting back."""
    before = torch.get_num_threads()
    if before == count:
        yield
        return
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)
