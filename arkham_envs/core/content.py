"""Content packs: folders of TOML files whose tables are rows, written `[section.id]`."""

import os
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar

from arkham_envs.core.errors import ContentError, FormatError, suggest
from arkham_envs.core.files import digest, read_toml
from arkham_envs.core.row import Row

T = TypeVar("T")

FORMAT_VERSION = 1
MOST_FILES = 200
PROVENANCES = ("printed", "published", "reconstructed")  # from the strongest to the weakest

# For each section and id: the file that gave the row, and its values.
Sections = dict[str, dict[str, tuple[str, dict[str, Any]]]]


class Pack:
    """A game's rows: the built-in ones, with a user's laid over them."""

    def __init__(self, sections: Sections, built_in: Sections) -> None:
        self.sections = sections
        self.built_in = built_in
        self._rows: dict[str, list[Row]] = {}

    @cached_property
    def hash(self) -> str:
        return digest(
            {
                section: [(id, values) for id, (_, values) in rows.items()]
                for section, rows in self.sections.items()
            }
        )

    def rows(self, section: str, most: int | None = None) -> list[Row]:
        """A section's rows, built-in ids first. Without `most`, a pack may not add any."""
        if section not in self._rows:
            self._rows[section] = [
                Row(id, f"{file}: [{section}.{id}]", values)
                for id, (file, values) in self.sections.get(section, {}).items()
            ]
        rows, known = self._rows[section], self.built_in.get(section, {})
        if most is None and len(rows) > len(known):
            extra = rows[len(known)]
            raise extra.error(f"there is no such {section}; {suggest(extra.id, known)}")
        if most is not None and len(rows) > most:
            raise rows[most].error(f"the game holds at most {most} {section} rows")
        return rows

    def read(self, reader: Callable[["Pack", dict[str, Any]], T], options: dict[str, Any]) -> T:
        """Let a game read every row, then refuse whatever it left unread."""
        fresh = Pack(self.sections, self.built_in)
        result = reader(fresh, options)
        for section in self.sections:
            for row in fresh.rows(section, len(self.sections[section])):
                _provenance(row)
                row.finish()
        return result

    def provenance(self) -> dict[str, Counter[str]]:
        """For each section, how many rows have each provenance. A row counts as its weakest."""
        return {
            section: Counter(_provenance(row) for row in self.rows(section, len(rows)))
            for section, rows in self.sections.items()
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return Pack, (self.sections, self.built_in)


def load_pack(built_in: Path, user: str | os.PathLike[str] | None = None) -> Pack:
    base = _built_in(built_in)
    if user is None:
        return Pack(base, base)
    if not isinstance(user, str | os.PathLike):
        raise ContentError(f"content must be the path of a folder, not {user!r}")
    merged = {section: dict(rows) for section, rows in base.items()}
    for section, rows in _read_folder(Path(user).expanduser(), base).items():
        merged[section].update(rows)
    return Pack(merged, base)


@cache
def _built_in(folder: Path) -> Sections:
    return _read_folder(folder, None)


def _read_folder(folder: Path, known: Mapping[str, object] | None) -> Sections:
    if not folder.is_dir():
        raise ContentError(f"{folder}: there is no such folder")
    # Hidden files are editors' and file systems' own, such as macOS's "._cards.toml".
    files = [p for p in folder.iterdir() if p.suffix.lower() == ".toml" and p.name[0] != "."]
    if not 1 <= len(files) <= MOST_FILES:
        raise ContentError(f"{folder}: a pack is 1 to {MOST_FILES} .toml files, not {len(files)}")
    sections: Sections = {}
    for path in sorted(files, key=lambda path: path.name):
        for section, id, values in _read_file(path):
            if known is not None and section not in known:
                raise ContentError(f"{path}: no section {section!r}; {suggest(section, known)}")
            rows = sections.setdefault(section, {})
            if id in rows:
                raise ContentError(f"{path}: [{section}.{id}] also stands in {rows[id][0]}")
            rows[id] = (str(path), values)
    return sections


def _read_file(path: Path) -> list[tuple[str, str, dict[str, Any]]]:
    try:
        tables = read_toml(path)
    except FormatError as error:
        raise ContentError(str(error)) from None
    rows = []
    for name, table in tables.items():
        section = name.casefold()
        if section == "format":
            if type(table) is not int or not 1 <= table <= FORMAT_VERSION:
                raise ContentError(
                    f"{path}: format is {table!r}, and this release reads up to {FORMAT_VERSION}"
                )
        elif isinstance(table, dict) and all(isinstance(row, dict) for row in table.values()):
            rows += [(section, id.strip().casefold(), row) for id, row in table.items()]
        else:
            raise ContentError(f"{path}: {name!r} must hold rows, each headed [{name}.some_id]")
    return rows


def _provenance(row: Row) -> str:
    """A row's provenance is one word, or a table with a word for each part of the row."""
    value = row.value("provenance")
    words = list(value.values()) if isinstance(value, dict) and value else [value]
    return PROVENANCES[max(row.index("provenance", word, PROVENANCES) for word in words)]
