from typing import Any

from mypy_extensions import i64

from arkham_envs.core.strategy import Strategy
from arkham_envs.games.unfathomable.state import ShipState


class ShipStrategy(Strategy[ShipState]):
    def __init__(self, changes: dict[str, Any]) -> None:
        super().__init__()

    def choose(self, state: ShipState) -> i64:
        return state.legal.ids[self.chance.below(0, state.legal.size)]
