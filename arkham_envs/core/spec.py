"""A game's registration: all that is known about it before options are chosen."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from arkham_envs.core.actions import Actions
from arkham_envs.core.content import Pack
from arkham_envs.core.engine.rules import Rules
from arkham_envs.core.errors import FormatError, OptionError
from arkham_envs.core.files import digest
from arkham_envs.core.layout import Layout
from arkham_envs.core.options import Option
from arkham_envs.core.revisions import FIRST_REVISION, Revision

NAME = re.compile(r"[a-z][a-z0-9_]*")  # it has to serve in file names and in registries' ids


@dataclass(frozen=True, eq=False)
class GameSpec:
    """All that is known about a game before its options are chosen.

    It is pickled for workers, so its functions must be importable, which a lambda is not.

    Args:
        name: In lower case, such as "my_game".
        version: The number in the environment's id, as in `my_game-v0`.
        title: The name that people see.
        options: A `Number`, `Flag`, `Choice` or `Roster` for each. One is called `players`.
        content: The folder of the built-in pack.
        rules: Makes the `Rules` from a pack and the options' values.
        actions: The action ids.
        observation: The cells of a seat's observation.
        secrets: The cells that central critics see beside the observation.
        outcomes: Each ending, and what it means.
        grid: Sets of options that cover the game, for the shared suite.
        cooperative: Whether all seats always win or lose together.
        roles: The sides that a seat can be on, if there are several.
        primer: The rules in brief, as Markdown, for language models and new players.
        clock: Gives the number of a state's turn or round, for search and the replay viewer.
        evidence: For search. Given one of a seat's determinizations and that seat, it returns a
            function that weighs any of them by how well its secrets explain what the seat has seen
            others do.
        revisions: The earlier revisions, oldest first.
        clock_unit: What `clock` counts.
        summary: For search's fitted value, which then reads it in place of an observation. Given
            a state at the first decision of a turn, it returns the same number of floats. They
            may tell secrets, since the state is a determinization.
        expected_return: For search. Given a finished state and a seat, it returns the mean of that
            seat's return over a last reveal on which no choice can have depended.
    """

    name: str
    version: int
    title: str
    options: tuple[Option, ...]
    content: Path
    rules: Callable[[Pack, dict[str, Any]], Rules[Any]]
    actions: Actions
    observation: Layout
    secrets: Layout
    outcomes: Mapping[str, str]
    grid: tuple[Mapping[str, Any], ...]
    cooperative: bool = True
    roles: tuple[str, ...] = ()
    primer: str = ""
    clock: Callable[[Any], int] | None = None
    evidence: Callable[[Any, int], Callable[[Any], float]] | None = None
    revisions: tuple[Revision, ...] = ()
    clock_unit: str = "turn"
    summary: Callable[[Any], list[float]] | None = None
    expected_return: Callable[[Any, int], float] | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not NAME.fullmatch(self.name):
            raise OptionError(f"a game's name must look like my_game, not {self.name!r}")
        if type(self.version) is not int or self.version < 0:
            raise OptionError(f"{self.name}: version must be a whole number, not {self.version!r}")
        if all(option.name != "players" for option in self.options):
            raise OptionError(f"{self.name} needs an option called players")

    @property
    def revision(self) -> int:
        """The number of the current revision."""
        return FIRST_REVISION + len(self.revisions)

    def earlier(self, revision: int) -> Revision | None:
        """A revision's entry, or None for the current one."""
        if type(revision) is not int or not FIRST_REVISION <= revision <= self.revision:
            raise FormatError(
                f"it is for revision {revision!r:.80} of {self.name}, "
                f"and this release knows {FIRST_REVISION} to {self.revision}"
            )
        return None if revision == self.revision else self.revisions[revision - FIRST_REVISION]

    def at(self, revision: int) -> "GameSpec":
        """With only the options, cells and action ids that the game had in a revision."""
        entry = self.earlier(revision)
        if entry is None:
            return self
        return replace(
            self,
            options=tuple(option for option in self.options if option.name in entry.options),
            actions=self.actions.first(entry.action_groups),
            observation=self.observation.first(entry.features),
            secrets=self.secrets.first(entry.secrets),
            revisions=self.revisions[: revision - FIRST_REVISION],
        )

    @cached_property
    def layout_hash(self) -> str:
        """Changes whenever a network trained on this game would misread it."""
        features = [*self.observation.features, *self.secrets.features]
        return digest(
            [
                [(feature.name, feature.shape, feature.high) for feature in features],
                [(group.name, group.size) for group in self.actions.groups],
            ]
        )
