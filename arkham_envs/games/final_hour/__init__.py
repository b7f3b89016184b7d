"""Arkham Horror: Final Hour. Hold the campus while silently building a hand for the ritual."""

from operator import attrgetter
from pathlib import Path

from arkham_envs.core.options import Choice, Handicap, Number, Roster
from arkham_envs.core.revisions import Revision
from arkham_envs.core.spec import GameSpec
from arkham_envs.games.final_hour.actions import ACTIONS
from arkham_envs.games.final_hour.components import ANCIENT_ONE_IDS, DIFFICULTIES, INVESTIGATOR_IDS
from arkham_envs.games.final_hour.content.loading import load_rules
from arkham_envs.games.final_hour.observation import LAYOUT, SECRETS
from arkham_envs.games.final_hour.state import DEFEATED, FAILED, OVERRUN, WON
from arkham_envs.games.final_hour.strategy.evidence import evidence
from arkham_envs.games.final_hour.strategy.odds import expected_return
from arkham_envs.games.final_hour.summary import summary

SPEC = GameSpec(
    name="final_hour",
    version=0,
    title="Arkham Horror: Final Hour",
    options=(
        Number("players", 2, "A solo player runs two investigators.", 1, 4),
        Choice("ancient_one", "cthulhu", "Its map set-up and reckonings.", ANCIENT_ONE_IDS),
        Choice("difficulty", "easy", "Which of its set-ups is used.", DIFFICULTIES),
        Roster("investigators", None, "In seat order; random by default.", INVESTIGATOR_IDS),
        Number("lead", 0, "The seat that leads the first round.", 0, 3),
        Handicap.of("found_symbols", "this many of the map's symbol clues start found.", 8),
        Handicap.of("skipped_rounds", "the game starts this many rounds nearer its last.", 7),
    ),
    primer=(Path(__file__).parent / "render" / "primer.md").read_text(encoding="utf-8"),
    content=Path(__file__).parent / "content",
    rules=load_rules,
    actions=ACTIONS,
    observation=LAYOUT,
    secrets=SECRETS,
    outcomes={
        WON: "The committed cards scored enough: everyone wins.",
        FAILED: "The committed cards scored too little.",
        OVERRUN: "A monster or damage had to be placed on the full ritual site.",
        DEFEATED: "An investigator lost their last health.",
    },
    grid=(
        {},
        {"players": 1, "difficulty": "normal"},
        {"players": 3, "ancient_one": "shudde_mell", "lead": 2},
        {"players": 4, "ancient_one": "umordhoth", "difficulty": "nightmare"},
    ),
    clock=attrgetter("round"),
    clock_unit="round",
    evidence=evidence,
    summary=summary,
    expected_return=expected_return,
    revisions=(
        Revision(
            content_hash="6eb6a56df31a8d47",
            options=("players", "ancient_one", "difficulty", "investigators", "lead"),
            features=55,
            secrets=7,
            action_groups=14,
        ),
    ),
)
