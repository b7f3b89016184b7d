"""The suite that every game must pass, as plain functions that take a loaded game and assert.

@pytest.mark.parametrize("check", arkham_envs.testing.CHECKS)
def test_my_game(check):
    check(arkham_envs.load("my_game"))
"""

from collections.abc import Callable

from arkham_envs import Game
from arkham_envs.testing import adapters, engine
from arkham_envs.testing.adapters import NEED_TORCH, SLOW_CHECKS

__all__ = ["CHECKS", "NEED_TORCH", "SLOW_CHECKS"]

CHECKS: tuple[Callable[[Game], None], ...] = tuple(
    getattr(module, name)
    for module in (engine, adapters)
    for name in module.__all__
    if name.startswith("check_")
)
