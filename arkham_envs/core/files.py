"""Reading files as people save them, and writing files that a crash cannot cut short."""

import codecs
import hashlib
import json
import os
import secrets
import tomllib
from pathlib import Path
from typing import Any

from arkham_envs.core.errors import FormatError

MOST_TOML_BYTES = 1 << 20


def read_text(path: Path, most_bytes: int) -> str:
    """A file in UTF-8 or UTF-16, with or without a byte-order mark or Windows line ends."""
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise FormatError(f"{path}: {error.strerror or error}") from None
    if len(data) > most_bytes:
        raise FormatError(f"{path}: the file is larger than the limit of {most_bytes:,} bytes")
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FormatError(f"{path}: line {line} is not UTF-8; save the file as UTF-8") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path, MOST_TOML_BYTES)
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise FormatError(f"{path}: its values are nested too deeply") from None
    except ValueError as error:
        raise FormatError(f"{path}: not valid TOML: {error}") from None


def write_atomically(path: Path, data: bytes | str) -> None:
    """Replace `path` whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data.encode() if isinstance(data, str) else data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def digest(value: object) -> str:
    """A short hash of JSON data, whatever the order of its keys."""
    text = json.dumps(value, sort_keys=True, separators=(",", ":"), default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:16]
