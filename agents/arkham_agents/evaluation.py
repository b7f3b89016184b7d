"""Scoring a team on games that no learner has trained on."""

import pickle
from collections.abc import Callable, Generator
from contextlib import closing
from functools import lru_cache, partial

import cloudpickle

from arkham_agents.agent import AgentError, AgentSpec, Team
from arkham_agents.loading import name_of
from arkham_agents.result import Result, Row
from arkham_agents.table import Table, seat_specs
from arkham_agents.workers import MOST_WORKERS, check_count, chunks, spread
from arkham_envs import Game
from arkham_envs.core.seeds import check_seed, evaluation_seed

MOST_GAMES = 1_000_000


def evaluate(
    game: Game,
    team: Team,
    games: int = 1000,
    seed: int = 0,
    workers: int = 1,
    *,
    on_row: Callable[[Row], object] | None = None,
) -> Result:
    """Play `games` games with `team`: one agent spec for all seats, or one for each.

    Each game depends only on `seed` and its place in the series. So the rows are the same for any
    number of workers, and two teams given one seed meet the same deals. `on_row` is called with
    each row in order, as the games finish.
    """
    specs = seat_specs(game, team)
    games = check_count("games", games, MOST_GAMES)
    workers = check_count("workers", workers, MOST_WORKERS)
    seed = check_seed(seed)
    rows = []
    with closing(_rows(game, specs, games, seed, workers)) as played:
        for row in played:
            rows.append(row)
            if on_row is not None:
                on_row(row)
    return Result.of(game, [name_of(spec) for spec in specs], seed, rows)


def play(game: Game, team: Team, seed: int) -> Row:
    """Play one game in this process. The seed of an evaluation's row gives that row again."""
    return Table(game, team).play(check_seed(seed))


def _rows(
    game: Game, specs: list[AgentSpec], games: int, seed: int, workers: int
) -> Generator[Row, None, None]:
    if workers == 1:
        table = Table(game, specs)
        for index in range(games):
            yield table.play(evaluation_seed(seed, index))
        return
    try:
        packed = cloudpickle.dumps((game, specs))
    except Exception as error:
        raise AgentError(
            f"the team cannot be sent to worker processes ({error}); "
            "pass names or factories, or use one worker"
        ) from error
    with closing(
        spread(partial(_play_chunk, packed, seed), chunks(games, workers), workers)
    ) as done:
        for rows in done:
            yield from rows


def _play_chunk(packed: bytes, seed: int, indices: range) -> list[Row]:
    table = _unpack_table(packed)
    return [table.play(evaluation_seed(seed, index)) for index in indices]


@lru_cache(maxsize=1)
def _unpack_table(packed: bytes) -> Table:
    """A worker makes its agents once. The bytes come from the process that started it."""
    return Table(*pickle.loads(packed))
