"""A trained network as a player."""

import copy
import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from arkham_agents.policy.checkpoint import load_network
from arkham_agents.policy.layers import Floats, Indices
from arkham_agents.policy.network import Network
from arkham_envs import Game, View
from arkham_envs.authoring import Strategy
from arkham_envs.utils import WAIT, derive_seed

__all__ = ["NeuralAgent", "load_agent"]

NEAR_TIE = 1e-3  # between two logits, far more than a batch's rounding can move them


class NeuralAgent:
    """Plays the legal action that its network rates highest.

    A recurrent network remembers each real choice that it is shown. As in training, a forced move
    is not one. A network from an earlier revision reads the cells that it knows, and leaves
    questions that it never met to the scripted player. A residual policy asks that player once at
    each real choice.
    """

    def __init__(self, network: Network) -> None:
        self.network = network
        self._script: tuple[Game, Strategy[Any]] | None = None
        self.reset(0)
        if self.memory.size:  # it would carry a batch's rounding on, and so change rows
            self.concurrency = 1

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_script": None}  # a compiled strategy does not pickle

    def __deepcopy__(self, memo: dict[int, Any]) -> "NeuralAgent":
        memo[id(self.network)] = self.network  # which never changes
        twin = copy.copy(self)
        vars(twin).update(copy.deepcopy(vars(twin), memo))
        return twin

    def reset(self, seed: int) -> None:
        self.memory: Floats = np.zeros(self.network.design.memory, np.float32)
        self._seed, self._asked = seed, 0

    def act(self, view: View) -> int:
        probs = self.probabilities(view)
        return max(probs, key=probs.__getitem__)

    def probabilities(self, view: View) -> dict[int, float]:
        """The policy's chance of each legal action. Ask once a decision, in place of `act`."""
        legal = view.legal_actions()
        if len(legal) == 1:
            return {legal[0]: 1.0}
        if not view.known_in(self.network.spec.revision):
            chosen = self._ask_script(view)
            return {action: float(action == chosen) for action in legal}
        return self._softmax(view, self._scripted([self], [view]))

    def act_batch(self, agents: Sequence["NeuralAgent"], views: Sequence[View]) -> list[int]:
        """Each agent's choice at its view, in one pass. A batch asks only about real choices."""
        replaced = any(agent.network is not self.network for agent in agents)
        if replaced or not all(view.known_in(self.network.spec.revision) for view in views):
            return [agent.act(view) for agent, view in zip(agents, views, strict=True)]
        scripted = self._scripted(agents, views)
        logits = self._logits(agents, views, scripted)
        choices: list[int] = logits.argmax(1).tolist()
        if not self.memory.size:
            # A batch rounds otherwise than one row does, so a near tie is settled alone.
            close = logits > logits.max(1, keepdims=True) - NEAR_TIE
            for at in np.flatnonzero(close.sum(1) > 1).tolist():
                probs = agents[at]._softmax(views[at], scripted[at : at + 1])
                choices[at] = max(probs, key=probs.__getitem__)
        return choices

    def script_for(self, game: Game) -> Strategy[Any]:
        """The scripted player that it asks in `game`."""
        if self._script is None or self._script[0] is not game:
            self._script = game, game.strategy()
        return self._script[1]

    def _softmax(self, view: View, scripted: Indices) -> dict[int, float]:
        legal = view.legal_actions()
        logits = self._logits([self], [view], scripted)[0, legal]
        odds = np.exp(logits - logits.max())
        return dict(zip(legal, (odds / odds.sum()).tolist(), strict=True))

    def _scripted(self, agents: Sequence["NeuralAgent"], views: Sequence[View]) -> Indices:
        if not self.network.design.residual:
            return np.full(len(views), WAIT)
        return np.array([one._ask_script(view) for one, view in zip(agents, views, strict=True)])

    def _ask_script(self, view: View) -> int:
        script = self.script_for(view.game)
        self._asked += 1
        script.reset(derive_seed(self._seed, "script", self._asked))
        return script.act(view)

    def _logits(
        self, agents: Sequence["NeuralAgent"], views: Sequence[View], scripted: Indices
    ) -> Floats:
        logits, memories = self.network(
            np.array([view.tensor() for view in views]),
            np.array([view.mask() for view in views], np.bool_),
            np.array([agent.memory for agent in agents]),
            scripted,
        )
        for agent, memory in zip(agents, memories, strict=True):
            agent.memory = memory
        return logits


def load_agent(path: str | os.PathLike[str], game: Game) -> NeuralAgent:
    """A checkpoint file or a run folder as an agent."""
    agent = NeuralAgent(load_network(path, game))
    if agent.network.design.residual:
        agent.script_for(game)  # now, so that the script is part of the agent's identity
    return agent
