"""Jobs on the workers of a Dask scheduler."""

from collections.abc import Callable, Generator, Sequence
from typing import TypeVar

J = TypeVar("J")
R = TypeVar("R")


def spread_on_cluster(
    work: Callable[[J], R], jobs: Sequence[J], address: str
) -> Generator[R, None, None]:
    from distributed import Client

    with Client(address, set_as_default=False) as client:
        for future in client.map(work, jobs, pure=False):
            yield future.result()
