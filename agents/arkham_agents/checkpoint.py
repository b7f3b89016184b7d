"""Checkpoints: safetensors files with a JSON header. Nothing here is ever unpickled."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
import torch
from torch import Tensor

from arkham_agents.network import Policy
from arkham_envs import FormatError, Game
from arkham_envs.core.files import write_atomically
from arkham_envs.core.stamp import SAME_SHAPE, check_format, check_game, stamp

__all__ = [
    "FILE_NAME",
    "check_tensors",
    "load_policy",
    "read_tensors",
    "save_policy",
    "write_tensors",
]

FILE_NAME = "checkpoint.safetensors"  # inside a run folder
KIND = "checkpoint"
VERSION = 1
HEADER_KEY = "arkham"
MOST_LAYERS = 16
MOST_WIDTH = 8192


def save_policy(path: Path, policy: Policy, game: Game, training: Mapping[str, Any]) -> None:
    """Write a checkpoint. `training` is JSON data that says how it was made."""
    header = {
        **stamp(game, KIND, VERSION),
        "network": {"kind": "mlp", "hidden": policy.hidden},
        "training": dict(training),
    }
    write_tensors(path, policy.state_dict(), header)


def load_policy(path: str | os.PathLike[str], game: Game) -> Policy:
    """The network in a checkpoint file or a run folder, for any options of its game."""
    file = Path(path).expanduser()
    if file.is_dir():
        file /= FILE_NAME
    tensors, header = read_tensors(file, KIND, VERSION)
    try:
        check_game(header, game, KIND, SAME_SHAPE)
        hidden = _hidden_widths(header.get("network"))
        # On this device the shapes cost no memory, whatever the header claims.
        with torch.device("meta"):
            policy = Policy(game, hidden)
        check_tensors(tensors, policy.state_dict())
    except FormatError as error:
        raise FormatError(f"{file}: {error}") from None
    policy.load_state_dict(tensors, assign=True)
    return policy.eval().requires_grad_(False)


def write_tensors(path: Path, tensors: Mapping[str, Tensor], header: Mapping[str, Any]) -> None:
    copies = {name: tensor.detach().to("cpu", copy=True) for name, tensor in tensors.items()}
    write_atomically(path, safetensors.torch.save(copies, {HEADER_KEY: json.dumps(header)}))


def read_tensors(path: Path, kind: str, newest: int) -> tuple[dict[str, Tensor], dict[str, Any]]:
    """The tensors and the header of a file of one kind."""
    if not path.is_file():
        raise FormatError(f"{path}: there is no such {kind}")
    try:
        with safetensors.safe_open(path, "pt") as file:
            header = json.loads((file.metadata() or {}).get(HEADER_KEY, "null"))
            check_format(header, kind, newest)
            names = file.keys()
            # Copies, because the originals are mapped onto a file that a trainer may replace.
            return {name: file.get_tensor(name).clone() for name in names}, header
    except (FormatError, OSError) as error:
        raise FormatError(f"{path}: {error}") from None
    except (safetensors.SafetensorError, ValueError, RecursionError) as error:
        raise FormatError(
            f"{path}: the {kind} is cut short, damaged or not a safetensors file ({error})"
        ) from None


def check_tensors(found: Mapping[str, Tensor], wanted: Mapping[str, Tensor]) -> None:
    """Refuse tensors that are not finite, or differ from `wanted` in name, shape or type."""
    for name in sorted(found.keys() ^ wanted.keys()):
        raise FormatError(f"tensor {name!r} is {'missing' if name in wanted else 'unknown'}")
    for name, tensor in found.items():
        model = wanted[name]
        if (tensor.shape, tensor.dtype) != (model.shape, model.dtype):
            raise FormatError(
                f"tensor {name!r} is {tensor.dtype} {list(tensor.shape)}, "
                f"but the network needs {model.dtype} {list(model.shape)}"
            )
        if not tensor.isfinite().all():
            raise FormatError(f"tensor {name!r} holds values that are not finite")


def _hidden_widths(network: object) -> list[int]:
    if isinstance(network, dict) and network.get("kind") == "mlp":
        hidden = network.get("hidden")
        if (
            isinstance(hidden, list)
            and 1 <= len(hidden) <= MOST_LAYERS
            and all(type(width) is int and 1 <= width <= MOST_WIDTH for width in hidden)
        ):
            return hidden
    raise FormatError(f"this release cannot build the network {network!r:.200}")
