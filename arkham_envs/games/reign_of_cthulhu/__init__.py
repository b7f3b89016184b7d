"""Pandemic: Reign of Cthulhu. Seal four gates before the cultists or the clock win."""

from operator import attrgetter
from pathlib import Path

from arkham_envs.core.generating import GeneratedChoice
from arkham_envs.core.options import Choice, Handicap, Number, Roster
from arkham_envs.core.revisions import Revision
from arkham_envs.core.spec import GameSpec
from arkham_envs.games.reign_of_cthulhu import state
from arkham_envs.games.reign_of_cthulhu.actions import ACTIONS
from arkham_envs.games.reign_of_cthulhu.components import DIFFICULTIES, ROLE_IDS
from arkham_envs.games.reign_of_cthulhu.content.generator import generate_board
from arkham_envs.games.reign_of_cthulhu.content.loading import load_rules
from arkham_envs.games.reign_of_cthulhu.mechanics.trades import Consent
from arkham_envs.games.reign_of_cthulhu.observation import LAYOUT, SECRETS
from arkham_envs.games.reign_of_cthulhu.summary import summary


def asks_consent_with_open_hands(position: state.ReignState) -> bool:
    return isinstance(position.question, Consent) and not position.content.closed


SPEC = GameSpec(
    name="reign_of_cthulhu",
    version=0,
    title="Pandemic: Reign of Cthulhu",
    options=(
        Number("players", 2, "The number of players.", 2, 4),
        Choice("difficulty", "introductory", "11, 10 or 9 clues of each town.", DIFFICULTIES),
        Roster("investigators", None, "In seat order; drafted by default.", ROLE_IDS),
        Choice("hands", "open", "Whether players see each other's cards.", ("open", "closed")),
        GeneratedChoice(
            "board",
            "boxed",
            "The map. A generated one is not in the box.",
            ("boxed",),
            generate_board,
        ),
        Handicap.of("sealed_gates", "this many gates, drawn at random, start sealed.", 3),
        Handicap.of(
            "opening_clues", "each opening hand has this many face-up clues of one open town.", 6
        ),
    ),
    primer=(Path(__file__).parent / "render" / "primer.md").read_text(encoding="utf-8"),
    content=Path(__file__).parent / "content",
    rules=load_rules,
    actions=ACTIONS,
    observation=LAYOUT,
    secrets=SECRETS,
    outcomes={
        state.WON: "The fourth gate was sealed: everyone wins.",
        state.AWOKEN: "A seventh ritual revealed Cthulhu.",
        state.NO_CULTISTS: "The supply lacked a cultist that had to be placed or removed.",
        state.NO_SHOGGOTHS: "A fourth Shoggoth had to be placed.",
        state.NO_CARDS: "A player had fewer than two cards to draw.",
        state.ALL_INSANE: "Every investigator was insane at once.",
    },
    grid=(
        {},
        {"players": 3, "hands": "closed", "investigators": ("magician", "reporter", "occultist")},
        {"players": 4, "hands": "closed", "difficulty": "expert"},
    ),
    clock=attrgetter("turn"),
    summary=summary,
    revisions=(
        Revision(
            content_hash="191f55bf71cfe3f0",
            options=("players", "difficulty", "investigators", "hands"),
            features=51,
            secrets=4,
            action_groups=29,
            never_asked=asks_consent_with_open_hands,
        ),
    ),
)
