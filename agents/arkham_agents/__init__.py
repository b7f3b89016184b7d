"""Players for the games of `arkham_envs`, and their evaluation."""

from arkham_agents.agent import Agent, AgentError, AgentSpec
from arkham_agents.evaluation import evaluate, play
from arkham_agents.loading import load
from arkham_agents.replay import Replay
from arkham_agents.result import Result, Row

__all__ = [
    "Agent",
    "AgentError",
    "AgentSpec",
    "Replay",
    "Result",
    "Row",
    "evaluate",
    "load",
    "play",
]
