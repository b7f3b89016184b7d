"""Unfathomable with From the Abyss. Bring the ship home, though someone aboard is lying."""

from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import Any

from arkham_envs.core.errors import OptionError
from arkham_envs.core.options import Choice, Flag, Handicap, Number, Roster
from arkham_envs.core.revisions import Revision
from arkham_envs.core.spec import GameSpec
from arkham_envs.games.unfathomable import state
from arkham_envs.games.unfathomable.actions import ACTIONS
from arkham_envs.games.unfathomable.components import CHARACTER_IDS, LOYALTY_NAMES, RESOURCE_NAMES
from arkham_envs.games.unfathomable.content.loading import (
    PRELUDE_MIXES,
    RESOURCE_SHIFTS,
    load_rules,
)
from arkham_envs.games.unfathomable.layout import LAYOUT, SECRETS
from arkham_envs.games.unfathomable.strategy.evidence import evidence
from arkham_envs.games.unfathomable.strategy.grades import TRAITORS
from arkham_envs.games.unfathomable.summary import summary


@dataclass(frozen=True)
class Preludes(Choice):
    """True, false, or the name of another mix."""

    def parse(self, value: Any) -> Any:
        try:
            return Flag(self.name, True, "").parse(value)
        except OptionError:
            return super().parse(value)


SPEC = GameSpec(
    name="unfathomable",
    version=0,
    title="Unfathomable with From the Abyss",
    options=(
        Number("players", 5, "The number of players.", 3, 6),
        Flag("expansion", True, "Whether From the Abyss is in play."),
        Preludes(
            "preludes",
            True,
            "The expansion's three opening cards.",
            tuple(str(mix).lower() for mix in PRELUDE_MIXES),
        ),
        Roster("characters", None, "In seat order; random by default.", CHARACTER_IDS),
        Flag("cultist", True, "False leaves the cultist out of games of 4 and 6."),
        Choice(
            "resources", "standard", "Each dial starts 2 higher or lower.", tuple(RESOURCE_SHIFTS)
        ),
        Flag("talk", True, "Whether players talk."),
        Number("max_turns", 150, "The game is truncated after this many.", 1, 150),
        TRAITORS,
        Handicap.of("start_distance", "the ship starts at this distance.", 12),
        Handicap.of("start_travel", "the travel track starts this many steps on.", 3),
        Handicap.of("spent_resources", "each dial starts this much lower, but at least at 1.", 7),
    ),
    primer=(Path(__file__).parent / "render" / "primer.md").read_text(encoding="utf-8"),
    content=Path(__file__).parent / "content",
    rules=load_rules,
    actions=ACTIONS,
    observation=LAYOUT,
    secrets=SECRETS,
    outcomes={
        state.ARRIVED: "The ship arrived: the loyal humans win.",
        **{
            end: f"The {name} ran out: the ship is lost."
            for end, name in zip(state.EXHAUSTED, RESOURCE_NAMES, strict=True)
        },
        state.SUNK: "All six rooms were damaged: the ship is lost.",
        state.SWARMED: "A Deep One had to spawn from an empty supply: the ship is lost.",
        state.TURN_CAP: "The turn cap truncated the game, and nobody wins.",
    },
    grid=(
        {"talk": False, "players": 3, "expansion": False},
        {},
        {"players": 6, "talk": False, "preludes": "harder", "max_turns": 8},
    ),
    cooperative=False,
    roles=LOYALTY_NAMES,
    clock=attrgetter("turn"),
    evidence=evidence,
    summary=summary,
    revisions=(
        Revision(
            content_hash="61388c88197e24f9",
            options=(
                "players",
                "expansion",
                "preludes",
                "characters",
                "cultist",
                "resources",
                "talk",
                "max_turns",
            ),
            features=68,
            secrets=3,
            action_groups=30,
        ),
    ),
)
