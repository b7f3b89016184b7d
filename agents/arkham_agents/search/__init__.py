"""Choosing by playouts of the scripted strategy from sampled states."""

from arkham_agents.search.agent import SearchAgent

__all__ = ["SearchAgent"]
