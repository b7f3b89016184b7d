"""The built-in games. Each is a folder that exports a `SPEC`; none imports another."""

from arkham_envs.games import final_hour

BUILT_IN = (final_hour.SPEC,)
