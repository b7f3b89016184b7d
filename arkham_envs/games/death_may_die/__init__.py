"""Cthulhu: Death May Die. Disrupt the ritual, then kill the Elder One before madness kills you."""

from operator import attrgetter
from pathlib import Path

from arkham_envs.core.generating import GeneratedChoice
from arkham_envs.core.options import Handicap, Number, OpenChoice, Roster
from arkham_envs.core.revisions import Revision
from arkham_envs.core.spec import GameSpec
from arkham_envs.games.death_may_die import state
from arkham_envs.games.death_may_die.actions import ACTIONS, is_new_question
from arkham_envs.games.death_may_die.components import ELDER_ONE_IDS, EPISODE_IDS, INVESTIGATOR_IDS
from arkham_envs.games.death_may_die.content.generator.episode import generate_episode
from arkham_envs.games.death_may_die.content.loading import load_rules
from arkham_envs.games.death_may_die.layout import LAYOUT, SECRETS
from arkham_envs.games.death_may_die.summary import summary

SPEC = GameSpec(
    name="death_may_die",
    version=0,
    title="Cthulhu: Death May Die",
    options=(
        Number("players", 2, "A solo player runs two investigators.", 1, 5),
        GeneratedChoice(
            "episode",
            EPISODE_IDS[0],
            "The map and ritual; a pack may add more. A generated one is not in the box.",
            EPISODE_IDS,
            generate_episode,
        ),
        OpenChoice("elder_one", ELDER_ONE_IDS[0], "The foe; a pack may add more.", ELDER_ONE_IDS),
        Roster("investigators", None, "In seat order; random by default.", INVESTIGATOR_IDS),
        Handicap.of("removed_objectives", "this many Labs or Tomes start removed.", 4),
        Handicap.of("skipped_stages", "the Elder One is summoned this many Stages further on.", 2),
        Handicap.of("stage_wounds", "each Stage has this much less health, but at least 1.", 11),
    ),
    primer=(Path(__file__).parent / "render" / "primer.md").read_text(encoding="utf-8"),
    content=Path(__file__).parent / "content",
    rules=load_rules,
    actions=ACTIONS,
    observation=LAYOUT,
    secrets=SECRETS,
    outcomes={
        state.WON: "The Final Stage was defeated: everyone wins, the eliminated too.",
        state.EARLY_DEATH: "An investigator was eliminated before the Elder One was summoned.",
        state.ALL_ELIMINATED: "Every investigator was eliminated.",
        state.TOO_LATE: "The Progression token reached the end of the track.",
    },
    grid=(
        {},
        {"players": 1, "episode": "tomes_of_madness", "elder_one": "hastur"},
        {"players": 5, "episode": "tomes_of_madness"},
    ),
    clock=attrgetter("turn"),
    summary=summary,
    revisions=(
        Revision(
            content_hash="d422d85a70e080ea",
            options=("players", "episode", "elder_one", "investigators"),
            features=58,
            secrets=0,
            action_groups=22,
            never_asked=is_new_question,
            pack_format=1,
        ),
    ),
)
