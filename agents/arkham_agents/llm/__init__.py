"""Language models as players, through an OpenAI-compatible endpoint that the user names."""

from arkham_agents.llm.agent import LanguageModelAgent
from arkham_agents.llm.endpoint import Endpoint

__all__ = ["Endpoint", "LanguageModelAgent"]
