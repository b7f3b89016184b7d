"""Many states cloned, stepped and observed in compiled loops, for tree search."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator
from typing import Any, Final, NamedTuple, final

import numpy as np
from librt.vecs import vec
from mypy_extensions import i64, u8
from numpy.typing import NDArray

from arkham_envs.core.actions import WAIT
from arkham_envs.core.engine.cells import array_of
from arkham_envs.core.engine.game import Game
from arkham_envs.core.engine.rows import RowWriter, outgrows_cache, prefetch
from arkham_envs.core.engine.starts import game_difference
from arkham_envs.core.engine.state import MAX_DECISIONS, State
from arkham_envs.core.engine.strategy import Strategy
from arkham_envs.core.engine.view import View, write_mask
from arkham_envs.core.errors import IllegalActionError, OptionError

SKIP: Final = -1  # in place of an action or a seat


class Leaves(NamedTuple):
    """What `StateBatch.lookahead` saw. Each array is as from the method of that name."""

    observations: NDArray[np.uint8]
    masks: NDArray[np.bool_]
    seats: NDArray[np.int64]
    over: NDArray[np.bool_]
    returns: NDArray[np.float64]


@final
class StateBatch:
    """States of one game, with a row for each in every array. The arrays belong to the caller.

    Args:
        game: The game that every state belongs to.
        states: The first states. They are copied, so the originals never change.
    """

    def __init__(self, game: Game, states: Iterable[State] = ()) -> None:
        self.game = game
        self._states: list[State] = []
        self.extend(states)

    @staticmethod
    def sample(view: View, seeds: Iterable[Any]) -> StateBatch:
        """Determinizations: `view.sample(seed)` for each seed.

        Args:
            view: What one seat knows.
            seeds: Non-negative integers.
        """
        batch = StateBatch(view.game)
        batch._states = [view.sample(seed) for seed in seeds]
        return batch

    def __len__(self) -> int:
        return len(self._states)

    def __getitem__(self, row: Any) -> State:
        """The state in a row, not a copy of it."""
        return self._states[operator.index(row)]

    def __iter__(self) -> Iterator[State]:
        return iter(self._states)

    def extend(self, states: Iterable[Any]) -> None:
        """Append copies of some states, or of those in another batch."""
        copies: list[State] = []
        for state in states:
            if not isinstance(state, State):
                raise OptionError(f"a batch holds states, not {repr(state)[:80]}")
            difference = game_difference(state.game, self.game, "the batch")
            if difference:
                raise OptionError(f"state {len(copies)} is from another game: {difference}")
            copies.append(state.clone())
        self._states.extend(copies)

    def clone(self, rows: Any = None) -> StateBatch:
        """A new batch with copies of some states.

        Args:
            rows: Their row numbers, which may repeat. By default, every row once.
        """
        batch = StateBatch(self.game)
        batch._states = [self._states[row].clone() for row in self._rows(rows)]
        return batch

    def step(self, actions: Any, skip_forced: bool = False) -> None:
        """Apply an action to each state, or to none if one of the actions is illegal.

        Args:
            actions: One for each state. -1 leaves a state as it is, and so does 0 (`wait`) for a
                finished game.
            skip_forced: Also answer the questions after it that have one legal action, as
                `make_vec` does, so that a network trained there is asked nothing new.
        """
        chosen = self._checked(self._rows(None), actions)
        for row in range(len(chosen)):
            self._prefetch_after(row)
            _play(self._states[row], chosen[row], skip_forced)

    def expand(self, rows: Any, actions: Any, skip_forced: bool = False) -> StateBatch:
        """The children of some states: `clone(rows)` and then `step(actions)`, in one pass.

        Args:
            rows: The row number of each child's parent.
            actions: The action that leads to each child.
            skip_forced: As in `step`.
        """
        parents = self._rows(rows)
        chosen = self._checked(parents, actions)
        children = StateBatch(self.game)
        for at in range(len(chosen)):
            child = self._states[parents[at]].clone()
            _play(child, chosen[at], skip_forced)
            children._states.append(child)
        return children

    def lookahead(
        self,
        rows: Any,
        actions: Any,
        skip_forced: bool = False,
        seats: Any = None,
        secrets: bool = False,
    ) -> Leaves:
        """What a network needs of some children, without keeping them.

        It is faster than `expand`, since each child takes over the memory of the one before.

        Args:
            rows: The row number of each child's parent.
            actions: The action that leads to each child.
            skip_forced: As in `step`.
            seats: As in `observations`: one seat, or one for each child.
            secrets: As in `observations`.
        """
        game, parents = self.game, self._rows(rows)
        chosen = self._checked(parents, actions)
        size = len(chosen)
        viewers = self._seats(seats, size)
        array = np.empty((size, game.state_size if secrets else game.observation_size), np.uint8)
        writer, masks = RowWriter(game, array, secrets), vec[u8]([0] * (size * game.num_actions))
        deciding, over, winners = vec[i64]([0] * size), vec[u8]([0] * size), vec[i64]([0] * size)
        spare: State | None = None
        for at in range(size):
            parent = self._states[parents[at]]
            spare = child = parent.clone() if spare is None else parent.clone_over(spare)
            _play(child, chosen[at], skip_forced)
            writer.write(child, child.seat if viewers[at] == SKIP else viewers[at])
            write_mask(child, child.seat, masks, at * game.num_actions)
            deciding[at], over[at], winners[at] = child.seat, u8(child.over), child.winners
        return Leaves(
            array,
            array_of(masks, np.bool_).reshape(size, game.num_actions),
            array_of(deciding, np.int64),
            array_of(over, np.bool_),
            self._returns(winners),
        )

    def play(self, strategy: Any, max_decisions: Any = None, until_seat: Any = None) -> None:
        """Let a strategy play every seat of each state on, by default to the end of the game.

        Args:
            strategy: `game.strategy()` or another compiled strategy. Seed it with its `reset`.
            max_decisions: Stop each game after this many decisions.
            until_seat: Stop each game when this seat has a choice: one seat, or one for each state.
        """
        if not isinstance(strategy, Strategy):
            raise OptionError(f"play needs a Strategy such as game.strategy(), not {strategy!r}")
        limit = _integers([MAX_DECISIONS if max_decisions is None else max_decisions], "a limit")[0]
        if limit < 0:
            raise OptionError(f"max_decisions cannot be negative, as {max_decisions} is")
        stops = self._seats(until_seat, len(self._states))
        for row in range(len(stops)):
            state, left = self._states[row], limit
            while left and not state.over:
                if state.seat == stops[row] and state.legal.size > 1:
                    break
                state.play(strategy.choose(state))
                left -= 1

    def observations(self, seats: Any = None, secrets: bool = False) -> NDArray[np.uint8]:
        """`view.tensor()` for each state.

        Args:
            seats: Whose views: one seat, or one for each state. By default, the deciding seats'.
            secrets: Append the secrets, as `game.full_tensor` does for a central critic.
        """
        game, viewers = self.game, self._seats(seats, len(self._states))
        width = game.state_size if secrets else game.observation_size
        array = np.empty((len(viewers), width), np.uint8)
        writer = RowWriter(game, array, secrets)
        for row in range(len(viewers)):
            self._prefetch_after(row)
            state = self._states[row]
            writer.write(state, state.seat if viewers[row] == SKIP else viewers[row])
        return array

    def masks(self) -> NDArray[np.bool_]:
        """The deciding seats' legal actions. A finished game has only `wait`."""
        width = self.game.num_actions
        cells = vec[u8]([0] * (len(self._states) * width))
        at: i64 = 0
        for state in self._states:
            write_mask(state, state.seat, cells, at)
            at += width
        return array_of(cells, np.bool_).reshape(len(self._states), width)

    def seats(self) -> NDArray[np.int64]:
        """The deciding seats."""
        return array_of(vec[i64]([state.seat for state in self._states]), np.int64)

    def over(self) -> NDArray[np.bool_]:
        """Which games have ended."""
        return array_of(vec[u8]([u8(state.over) for state in self._states]), np.bool_)

    def returns(self) -> NDArray[np.float64]:
        """For each state and seat, 1 if the seat has won and otherwise 0."""
        return self._returns(vec[i64]([state.winners for state in self._states]))

    def progress(self) -> NDArray[np.float64]:
        """For each state and seat, the progress score of the seat's side, from 0 to 1."""
        rules, players = self.game.rules, self.game.players
        scores = vec[float]([0.0] * (len(self._states) * players))
        at: i64 = 0
        for state in self._states:
            for seat in range(players):
                scores[at + seat] = rules.seat_progress(state, seat)
            at += players
        return array_of(scores, np.float64).reshape(len(self._states), players)

    def __reduce__(self) -> tuple[Any, ...]:
        return StateBatch, (self.game, self._states)

    def _returns(self, winners: vec[i64]) -> NDArray[np.float64]:
        sets = array_of(winners, np.int64)
        won: NDArray[np.int64] = (sets[:, None] >> np.arange(self.game.players)) & 1
        return won.astype(np.float64)

    def _prefetch_after(self, row: i64) -> None:
        if row + 1 < len(self._states) and outgrows_cache(self.game, len(self._states)):
            prefetch(self._states[row + 1])

    def _rows(self, rows: Any) -> vec[i64]:
        size = len(self._states)
        numbers = _integers(np.arange(size) if rows is None else rows, "a row number")
        for row in numbers:
            if not 0 <= row < size:
                raise OptionError(f"there is no row {row} in a batch of {size} states")
        return numbers

    def _seats(self, seats: Any, size: i64) -> vec[i64]:
        if np.ndim(seats) == 0:
            seat = i64(SKIP) if seats is None else self.game.check_seat(seats)
            return vec[i64]([seat] * size)
        numbers = _integers(seats, "a seat")
        if len(numbers) != size:
            raise OptionError(f"{len(numbers)} seats were given for {size} states")
        for seat in numbers:
            if not 0 <= seat < self.game.players:
                self.game.check_seat(seat)
        return numbers

    def _checked(self, rows: vec[i64], actions: Any) -> vec[i64]:
        try:
            chosen = _integers(actions, "an action")
        except OptionError as error:
            raise IllegalActionError(str(error)) from None
        if len(chosen) != len(rows):
            raise IllegalActionError(f"{len(chosen)} actions were given for {len(rows)} states")
        for at in range(len(rows)):
            state, action = self._states[rows[at]], chosen[at]
            if not (action == SKIP or state.legal.has(action) or (state.over and action == WAIT)):
                try:
                    state.check_action(action)
                except IllegalActionError as error:
                    raise IllegalActionError(f"state {rows[at]}: {error}") from None
        return chosen


def _play(state: State, action: i64, skip_forced: bool) -> None:
    if action != SKIP and not state.over:
        state.play(action)
        while skip_forced and state.legal.size == 1:
            state.play(state.legal.ids[0])


def _integers(values: Any, what: str) -> vec[i64]:
    array = np.asarray(values)
    if array.ndim != 1:
        raise OptionError(f"expected a flat list, each entry {what}, not the shape {array.shape}")
    if array.size and not (array.dtype.kind in "iu" and array.max() < 1 << 62):
        raise OptionError(f"{what} must be an integer below 2**62, and these are {array.dtype}")
    numbers: Any = np.ascontiguousarray(array, np.int64)
    return vec[i64](numbers)
