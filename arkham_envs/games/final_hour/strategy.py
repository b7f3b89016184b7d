from typing import Any

from mypy_extensions import i64

from arkham_envs.core.strategy import Strategy
from arkham_envs.games.final_hour.components import Content
from arkham_envs.games.final_hour.state import FinalHourState


class FinalHourStrategy(Strategy[FinalHourState]):
    def __init__(self, content: Content, style: dict[str, Any]) -> None:
        super().__init__()

    def choose(self, state: FinalHourState) -> i64:
        return state.legal.ids[state.legal.size - 1]
