"""Frozen pools of partners: `train` to learn beside, and `test` to be measured beside."""

from arkham_agents.partners.pools import POOL_NAMES, Member, Pool, PoolAgent, pool

__all__ = ["POOL_NAMES", "Member", "Pool", "PoolAgent", "pool"]
