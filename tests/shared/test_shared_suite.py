"""Every registered game, over its grid of options, through the engine and every RL interface."""

import pytest

import arkham_envs
from arkham_envs.testing import CHECKS, adapters
from tug import tug

pytestmark = pytest.mark.filterwarnings("ignore:arkham_envs is not compiled")

CASES = [
    pytest.param(check, name, options, id=f"{check.__name__}-{name}-{index}")
    for name in arkham_envs.game_names()
    for index, options in enumerate(arkham_envs.game_spec(name).grid)
    for check in CHECKS
    if index == 0 or check not in adapters.SLOW_CHECKS
]
# The toy is not registered, and Gymnasium's checker refuses a game that one step can truncate.
NOT_FOR_TOYS = (*adapters.SLOW_CHECKS, adapters.check_registries, adapters.check_gymnasium_api)
TOY_CHECKS = [c for c in CHECKS if c.__name__ in adapters.__all__ and c not in NOT_FOR_TOYS]
TOYS = {
    "traitor": {},
    "truncated": {"turns": 4},
    "truncated_allies": {"cooperative": True, "turns": 2},
}


@pytest.fixture(autouse=True)
def no_screen(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")


@pytest.mark.parametrize(("check", "name", "options"), CASES)
def test_registered_game(check, name, options):
    check(arkham_envs.load(name, **options))


@pytest.mark.parametrize("toy", TOYS)
@pytest.mark.parametrize("check", TOY_CHECKS)
def test_toy_game_with_a_traitor_elimination_and_truncation(check, toy):
    check(tug(**TOYS[toy]))


def test_gymnasiums_checker_accepts_a_game_with_a_traitor():
    adapters.check_gymnasium_api(tug(players=4, turns=50))
