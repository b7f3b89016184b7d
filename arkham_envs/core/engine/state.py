"""A game in progress, and the loop that runs its rules from one decision to the next."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any, Final, Self, final

from librt.vecs import append, vec
from mypy_extensions import i64, mypyc_attr

from arkham_envs.core import saving
from arkham_envs.core.engine.chance import Chance, new_chance
from arkham_envs.core.engine.part import Part
from arkham_envs.core.engine.steps import Legal, Question, Step
from arkham_envs.core.engine.view import View
from arkham_envs.core.errors import ContentError, IllegalActionError

if TYPE_CHECKING:
    from arkham_envs.core.engine.game import Game

EVERYONE: Final = -1
MAX_STEPS: Final = 100_000  # between two decisions; real games need a few hundred
MAX_DECISIONS: Final = 100_000  # in a game; real ones need a few thousand at most


def action_id(action: Any) -> int:
    """`action` as a plain integer, legal or not. A float or an array is a bug of the caller's."""
    try:
        if not isinstance(action, bool):
            return operator.index(action)
    except TypeError:
        pass
    raise IllegalActionError(
        f"action {repr(action)[:80]} is not legal: a legal action is one integer, "
        f"and this is of type {type(action).__name__}"
    )


@final
class Event(Part):
    """A line of the log, and the set of seats that saw it."""

    def __init__(self, text: str, seats: i64) -> None:
        self.text = text
        self.seats = seats


@mypyc_attr(allow_interpreted_subclasses=True)
class State:
    """The whole truth about a game, secrets included. Agents get a `View` instead.

    A game's subclass adds its components as attributes. Its constructor makes either a blank
    state or a copy of `old`; every attribute but `content` is saved.

    Args:
        game: The game that it belongs to.
        streams: How many random streams `chance` has: one for each deck and die.
        old: The state to copy, or None for a blank one.
    """

    def __init__(self, game: Game, streams: i64, old: State | None) -> None:
        self.game = game
        self.places: i64 = game.players  # round the table; a solo player may fill several
        self.chance: Chance = new_chance(streams) if old is None else old.chance.copy()
        # Only the first `depth` steps count; the rest is room to reuse.
        self.stack: vec[Step] = (  # type: ignore[type-arg]
            vec[Step](capacity=16) if old is None else old.stack[: old.depth]  # type: ignore[type-arg]
        )
        self.depth: i64 = i64(0) if old is None else old.depth
        self.question: Question[Any] | None = None if old is None else old.question
        self.legal: Legal = Legal(vec[i64]() if old is None else old.legal.ids[: old.legal.size])
        self.seat: i64 = i64(0) if old is None else old.seat
        self.decisions: i64 = i64(0) if old is None else old.decisions
        self.over: bool = old is not None and old.over
        self.truncated: bool = old is not None and old.truncated
        self.outcome: str | None = None if old is None else old.outcome
        self.winners: i64 = i64(0) if old is None else old.winners
        self.logging: bool = old is not None and old.logging
        self.log: list[Event] = [] if old is None else old.log.copy()

    # For users

    def legal_actions(self) -> list[int]:
        """The deciding seat's action ids, sorted. Empty once the game is over."""
        return [self.legal.ids[at] for at in range(self.legal.size)]

    def apply(self, action: object) -> None:
        """Play an action and run the rules up to the next decision."""
        self.play(self.check_action(action))

    def returns(self) -> list[float]:
        """For each seat, 1.0 if it has won and 0.0 otherwise."""
        return [1.0 if (self.winners >> seat) & 1 else 0.0 for seat in range(self.game.players)]

    def progress(self) -> float:
        """How near the team came to winning, from 0 to 1. It may depend on secrets."""
        return self.game.rules.progress(self)

    def view(self, seat: object) -> View:
        """What a seat knows now: all that its agent is given."""
        return View(self, self.game.check_seat(seat))

    def svg(self) -> str:
        """The board with every secret shown."""
        return self.game.rules.draw(self, EVERYONE)

    def _repr_svg_(self) -> str:
        """What a notebook shows."""
        return self.svg()

    def clone(self) -> Self:
        """An independent copy, with the same secrets and random streams."""
        raise NotImplementedError

    def to_json(self) -> str:
        """The whole state as text, for `Game.from_json`."""
        return saving.dump_state(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return saving.load_state, (self.game, self.to_json())

    def __copy__(self) -> State:
        return self.clone()

    def __deepcopy__(self, memo: object) -> State:
        return self.clone()

    # For adapters

    def clone_over(self, spare: State) -> State:
        """A clone, which may take over the memory of a state that will never be used again."""
        return self.clone()

    def check_action(self, action: Any) -> i64:
        """`action` as a legal id, or an error that names the legal ones."""
        if self.over:
            raise IllegalActionError(f"the game is over ({self.outcome}); no action is legal")
        try:
            number = -1 if isinstance(action, bool) else operator.index(action)
        except TypeError:
            number = -1
        # A huge number has to be caught before it meets a machine integer.
        if 0 <= number < 1 << 30 and self.legal.has(number):
            return number
        legal = ", ".join([f"{a} ({self.game.action_name(a)})" for a in self.legal_actions()])
        raise IllegalActionError(
            f"action {action!r} is not legal for seat {self.seat}; the legal actions are {legal}"
        )

    def play(self, action: i64) -> None:
        """`apply` for an action that is known to be legal."""
        question = self.question
        assert question is not None
        if self.logging:
            self._log_choice(question, action)
        self.question = None
        self.decisions += 1
        question.choose(self, action)
        self.advance()

    # For rules

    def clockwise(self, place: i64, steps: i64) -> i64:
        """The place up to one lap further round the table."""
        ahead = place + steps
        return ahead - self.places if ahead >= self.places else ahead

    def relative(self, place: i64, origin: i64) -> i64:
        """How many steps clockwise from `origin` a place is."""
        steps = place - origin
        return steps + self.places if steps < 0 else steps

    def seat_of(self, place: i64) -> i64:
        """Who plays a place: its own seat, or the solo player."""
        return place if self.game.players > 1 else i64(0)

    def push(self, step: Step[Any]) -> None:
        """Put a step on the stack. The one pushed last runs first."""
        depth = self.depth
        self.depth = depth + 1
        if depth < len(self.stack):
            self.stack[depth] = step
        else:
            self.stack = append(self.stack, step)

    def pending(self) -> list[Step[Any]]:
        """The steps still to run, the next one last."""
        return [self.stack[at] for at in range(self.depth)]

    def ask(self, question: Question[Any]) -> None:
        """Put a question to its seat. This must be the last thing that a step does."""
        legal = self.legal
        legal.size = 0
        question.options(self, legal)
        if legal.size > 1 or (legal.size == 1 and question.private(self)):
            self.question = question
            self.seat = question.seat(self)
        elif legal.size == 1:
            question.choose(self, legal.ids[0])

    def advance(self) -> None:
        """Run steps until one asks a question or ends the game."""
        steps: i64 = 0
        if self.decisions >= MAX_DECISIONS:
            self._stop(f"the game has not ended after {MAX_DECISIONS} decisions")
        while self.question is None and not self.over:
            steps += 1
            if steps > MAX_STEPS:
                self._stop(f"effects ran for {MAX_STEPS} steps without a decision")
            self.depth = top = self.depth - 1
            assert top >= 0, "the rules left nothing to do"
            self.stack[top].run(self)
        if self.over:
            self.question = None
            self.depth = 0
            self.legal.size = 0

    def finish(self, outcome: str, winners: i64 = 0, truncated: bool = False) -> None:
        """End the game for the set of seats `winners`. The first ending stands."""
        if not self.over:
            self.over = True
            self.outcome = outcome
            self.winners = winners
            self.truncated = truncated
            if self.logging:
                self.tell(f"The game ends: {outcome.replace('_', ' ')}.")

    def win(self, outcome: str) -> None:
        """End the game with every seat a winner."""
        self.finish(outcome, (1 << self.game.players) - 1)

    def tell(self, text: str, seats: i64 = EVERYONE) -> None:
        """Log what a set of seats sees. Check `logging` first, to spare building the text."""
        self.log.append(Event(text, seats))

    def _stop(self, cause: str) -> None:
        """End a game that loops, so that no half-resolved state is left to play on."""
        self.finish("effects_looped", 0, True)
        self.question = None
        self.depth = self.legal.size = 0
        raise ContentError(f"{cause}; the content pack's effects loop")

    def _log_choice(self, question: Question[Any], action: i64) -> None:
        chooser: i64 = 1 << self.seat
        name = self.game.rules.seat_name(self, self.seat)
        public = question.announce(self, action)
        if public or self.legal.size > 1:  # a forced pass that nobody sees is no news
            self.tell(f"{name}: {question.label(self, action)}.", chooser)
        if public:
            self.tell(f"{name}: {public}.", ~chooser)
