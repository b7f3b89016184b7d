"""All that a game outside this package has to import. The modules behind these names may move."""

from arkham_envs.core.actions import Actions
from arkham_envs.core.audit import require
from arkham_envs.core.content import Pack
from arkham_envs.core.game import Game
from arkham_envs.core.layout import Layout
from arkham_envs.core.options import Choice, Flag, Number, Roster
from arkham_envs.core.part import Part
from arkham_envs.core.row import Row, Vocabulary
from arkham_envs.core.rules import Rules
from arkham_envs.core.spec import GameSpec
from arkham_envs.core.state import EVERYONE, State
from arkham_envs.core.steps import Legal, Question, Step
from arkham_envs.core.strategy import Dials, Strategy
from arkham_envs.core.svg import Box, Canvas, table

__all__ = [
    "EVERYONE",
    "Actions",
    "Box",
    "Canvas",
    "Choice",
    "Dials",
    "Flag",
    "Game",
    "GameSpec",
    "Layout",
    "Legal",
    "Number",
    "Pack",
    "Part",
    "Question",
    "Roster",
    "Row",
    "Rules",
    "State",
    "Step",
    "Strategy",
    "Vocabulary",
    "require",
    "table",
]
