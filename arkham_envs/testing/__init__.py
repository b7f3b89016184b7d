"""The suite that every game must pass. It needs no particular test runner.

@pytest.mark.parametrize("case", arkham_envs.testing.cases("my_game"), ids=str)
def test_my_game(case):
    case.run()
"""

from arkham_envs.testing.suite import CHECKS, Case, cases

__all__ = ["CHECKS", "Case", "cases"]
