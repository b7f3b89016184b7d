"""The built-in games. Each is a folder that exports a `SPEC`; none imports another."""

from arkham_envs.games import death_may_die, final_hour, reign_of_cthulhu, unfathomable

BUILT_IN = (final_hour.SPEC, reign_of_cthulhu.SPEC, death_may_die.SPEC, unfathomable.SPEC)

__all__: list[str] = []  # nothing here is public
