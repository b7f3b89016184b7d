"""The processes of a data-parallel run under `torchrun`.

Each plays its own games, and they average their gradients. Rank 0 leads: it alone keeps the clock
and touches the run's folder, so the others need not share a disk with it.
"""

import os
import socket
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

import torch
import torch.distributed as dist
from torch import Tensor, nn

from arkham_envs import ArkhamError

T = TypeVar("T")


@dataclass(frozen=True)
class Ranks:
    rank: int
    size: int

    @property
    def leads(self) -> bool:
        return self.rank == 0

    def from_leader(self, value: T) -> T:
        return self.gather(value)[0]

    def gather(self, value: T) -> list[T]:
        """Every process's value, in the order of their ranks."""
        values = [value] * self.size
        if self.size > 1:
            with _connection():
                dist.all_gather_object(values, value)
        return values

    def copy_leader(self, tensors: Iterable[Tensor]) -> None:
        for tensor in tensors if self.size > 1 else ():
            with _connection():
                dist.broadcast(tensor, 0)

    def average_gradients(self, model: nn.Module) -> None:
        if self.size == 1:
            return
        weights = list(model.parameters())
        flat = torch.cat([(0 * w.data if w.grad is None else w.grad).ravel() for w in weights])
        with _connection():
            dist.all_reduce(flat)
        shares = torch.split(flat.div_(self.size), [weight.numel() for weight in weights])
        for weight, share in zip(weights, shares, strict=True):
            weight.grad = share.view_as(weight)


ALONE = Ranks(0, 1)


def launched_ranks() -> Ranks:
    """What `torchrun` has told this process."""
    try:
        size = int(os.environ.get("WORLD_SIZE", "1"))
        return Ranks(int(os.environ["RANK"]), size) if size > 1 else ALONE
    except (KeyError, ValueError):
        raise ArkhamError("WORLD_SIZE and RANK must be numbers, as torchrun sets them") from None


@contextmanager
def joined(device: torch.device) -> Iterator[Ranks]:
    ranks = launched_ranks()
    if ranks.size == 1:
        yield ranks
        return
    if device.type == "cuda" and device.index is None:
        torch.cuda.set_device(int(os.environ.get("LOCAL_RANK", "0")))
    with _connection():
        backend = "cpu:gloo,cuda:nccl" if device.type == "cuda" else "gloo"
        dist.init_process_group(
            backend, rank=ranks.rank, world_size=ranks.size, store=_store(ranks)
        )
    try:
        yield ranks
    finally:
        dist.destroy_process_group()


def _store(ranks: Ranks) -> Any:
    """Unless torchrun lends its own. Torch's would listen on every interface, not on one."""
    if os.environ.get("TORCHELASTIC_USE_AGENT_STORE") == "True":
        return None
    host, port = os.environ["MASTER_ADDR"], int(os.environ["MASTER_PORT"])
    listener = socket.create_server((host, port)).detach() if ranks.leads else None
    return dist.TCPStore(  # type: ignore[attr-defined]
        host, port, ranks.size, ranks.leads, master_listen_fd=listener
    )


@contextmanager
def _connection() -> Iterator[None]:
    try:
        yield
    except (RuntimeError, KeyError, ValueError) as error:
        reason = str(error).strip().partition("\n")[0][:200]
        raise ArkhamError(f"cannot reach the run's other processes: {reason}") from None
