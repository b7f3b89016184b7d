"""Features of one member of an axis, such as a location, worked out from a game's schema.

A member's features are its own cells, the cells of the members of other axes that it is related
to, and on a map how near each of those things is. They have no weights, as in SIGN (Frasca et al.,
2020), so a trainer computes them once a decision, and only for the members that legal actions name.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arkham_agents.policy.layers import Floats, Indices
from arkham_envs import Game, GameSpec

SEAT = "seat"  # the axis whose first member is the viewer
SCALAR = "scalar"  # a relation to this axis is a fixed property of each member
DISTANCE = "distance"
DECAY = 0.25  # of a thing's nearness with each step
FLOOR = DECAY**14  # the nearness of what is nowhere
MAX_GAIN = 1.5  # steps nearer or farther that an action's features tell apart


class Source(NamedTuple):
    """The cells along one axis, and how they add up for each member of another."""

    cells: Indices | None  # a row for each member, or None for the constant 1
    kernels: Floats  # by option set, member of the other axis, sum, and member of this one
    sums: int  # of related cells; any kernels after these give nearness


class AxisReader:
    """Reads the members of one axis, in one or more option sets of a game."""

    def __init__(self, games: Sequence[Game], spec: GameSpec, name: str, main: bool) -> None:
        schema = games[0].schema
        self.name = name
        self.own = _cells_along(spec, name, schema.axes[name])
        self.width = self.own.shape[1]
        self.sources: list[Source] = []
        nearness = [_nearness(game, name) for game in games]
        self.is_map = nearness[0] is not None
        for other, size in schema.axes.items():
            sums = np.array([_sums(game, name, other) for game in games], np.float32)
            if not (sums.size or (self.is_map and other == name)):
                continue
            sums = sums.reshape(len(games), -1, len(self.own), size)
            kernels = sums
            if self.is_map:
                near = np.array(nearness, np.float32)[:, None]
                kernels = np.concatenate([sums, near if other == name else near @ sums], axis=1)
            cells = None if other == SCALAR else _cells_along(spec, other, size)
            if cells is None or cells.size:
                self.sources.append(Source(cells, kernels.swapaxes(1, 2).copy(), sums.shape[1]))
                self.width += kernels.shape[1] * (1 if cells is None else cells.shape[1])
        places = [f for f in spec.observation.features if f.axes == (SEAT, name) and f.high == 1]
        self.position = None  # on the main map, the cells that say where the viewer stands
        if main and places:
            self.position = slice(places[0].start, places[0].start + len(self.own))

    def read(
        self, observations: NDArray[np.uint8], variants: Indices, rows: Indices, members: Indices
    ) -> tuple[Floats, Floats | None]:
        """The features of one member in each of `rows`, and of the viewer's place in every row.

        Where the viewer has a place, a member's nearness is given as steps gained from there.
        """
        count = len(rows)
        if self.position is not None:
            rows = np.concatenate([rows, np.arange(len(observations))])
            members = np.concatenate([members, observations[:, self.position].argmax(1)])
        own = observations.take(self.own[members] + observations.shape[1] * rows[:, None])
        counts: list[NDArray[Any]] = [own]
        near = []
        for cells, kernels, sums in self.sources:
            added = kernels[variants[rows], members]
            if cells is not None and len(rows) < len(observations):
                added = added @ observations[rows].take(cells, axis=1).astype(np.float32)
            elif cells is not None:
                added = added @ observations.take(cells, axis=1)[rows].astype(np.float32)
            counts.append(added[:, :sums].reshape(len(rows), -1))
            near.append(added[:, sums:].reshape(len(rows), -1))
        features = np.concatenate(counts + near, axis=1, dtype=np.float32)
        np.sqrt(features, out=features)  # the first of a thing matters most
        nearness = features[:, sum(part.shape[1] for part in counts) :]
        if self.position is None:
            np.sqrt(nearness, out=nearness)
            return features, None
        steps = np.log(nearness + np.float32(FLOOR**0.5)) * np.float32(-2 / np.log(DECAY))
        gain = steps[:count] - steps[count:][rows[:count]]
        np.clip(gain, -MAX_GAIN, MAX_GAIN, out=nearness[:count])
        np.sqrt(nearness[count:], out=nearness[count:])
        return features[:count], features[count:]


class SchemaReader:
    """Reads every axis that actions run along, and the viewer's place on the largest map."""

    def __init__(self, games: Sequence[Game], spec: GameSpec) -> None:
        groups = spec.actions.groups
        named = {group.axis for group in groups if group.size > 1}
        maps = {one.axes[0] for one in games[0].schema.relations.values() if len({*one.axes}) == 1}
        main = sorted(sorted(maps - {SEAT}), key=games[0].schema.axes.__getitem__)[-1:]
        readers = [AxisReader(games, spec, name, name in main) for name in sorted({*named, *main})]
        self.axes = [
            axis
            for axis in readers
            if axis.width and (axis.name in named or axis.position is not None)
        ]
        number = {axis.name: index for index, axis in enumerate(self.axes)}
        sizes = [group.size for group in groups]
        # For each action id
        self.axis_of = np.repeat([number.get(group.axis, -1) for group in groups], sizes)
        self.group_of = np.repeat(np.arange(len(groups)), sizes)
        self.member_of = np.concatenate([np.arange(size) for size in sizes])
        self.here_width = sum(axis.width for axis in self.axes if axis.position is not None)

    def read(
        self, observations: NDArray[np.uint8], variants: Indices, rows: Indices, ids: Indices
    ) -> tuple[Floats, list[Floats]]:
        """The features of the viewer's place, and for each axis those of its actions in order.

        Args:
            observations: A row for each decision.
            variants: For each decision, its option set.
            rows: For each legal action, its decision.
            ids: For each legal action, its id.
        """
        axes, members = self.axis_of[ids], self.member_of[ids]
        here, features = np.zeros((len(observations), 0), np.float32), []
        for index, axis in enumerate(self.axes):
            at = np.flatnonzero(axes == index)
            if not len(at) and axis.position is None:
                features.append(np.zeros((0, axis.width), np.float32))
                continue
            named, own = axis.read(observations, variants, rows[at], members[at])
            features.append(named)
            if own is not None:
                here = own
        return here, features

    def here(self, observations: NDArray[np.uint8], variants: Indices | None = None) -> Floats:
        """The features of the viewer's place alone, by default in the first option set."""
        if variants is None:
            variants = np.zeros(len(observations), np.intp)
        none = np.zeros(0, np.intp)
        return self.read(observations, variants, none, none)[0]


def _cells_along(spec: GameSpec, axis: str, size: int) -> Indices:
    """For each member, the cells that have it as an index."""
    parts = [np.zeros((size, 0), np.intp)]
    for feature in spec.observation.features:
        cells = np.arange(feature.cells.start, feature.cells.stop).reshape(feature.shape)
        for at, name in enumerate(feature.axes):
            if name == axis:
                parts.append(np.moveaxis(cells, at, 0).reshape(size, -1))
    return np.concatenate(parts, axis=1)


def _sums(game: Game, axis: str, other: str) -> list[NDArray[Any]]:
    """Each relation between two different axes, from 0 to 1, with a row for each of `axis`."""
    found = []
    for relation in game.schema.relations.values():
        if axis != other and {*relation.axes} == {axis, other}:
            matrix = np.maximum(relation.matrix, 0) / max(relation.matrix.max(), 1)
            found.append(matrix if relation.axes[0] == axis else matrix.T)
    return found


def _nearness(game: Game, axis: str) -> NDArray[Any] | None:
    """By the axis's `distance`, or else along its first relation to itself, if it has one."""
    own = {name: one for name, one in game.schema.relations.items() if one.axes == (axis, axis)}
    if not own:
        return None
    lengths = own.get(DISTANCE, next(iter(own.values()))).matrix
    steps = np.where(lengths > 0, lengths, np.inf)
    np.fill_diagonal(steps, 0)
    for via in range(len(steps)):  # Floyd and Warshall's shortest paths
        steps = np.minimum(steps, steps[:, via, None] + steps[via])
    return np.where(DECAY**steps < FLOOR, 0, DECAY**steps)
