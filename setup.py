from pathlib import Path

from mypyc.build import mypycify
from setuptools import setup

# Modules that run once, or only for people: compiling them would only slow the build.
INTERPRETED = {
    "__init__", "actions", "content", "drawing", "errors", "files", "layout", "loading", "options",
    "registry", "row", "saving", "seeds", "spec", "stamp", "svg", "text",
}  # fmt: skip
sources = [
    str(path)
    for folder in ("core", "games")
    for path in sorted(Path("arkham_envs", folder).rglob("*.py"))
    if path.stem not in INTERPRETED
]
flags = ["--config-file=", "--ignore-missing-imports", "--follow-imports=silent"]
setup(
    ext_modules=mypycify(
        [*flags, *sources], multi_file=True, opt_level="2", debug_level="0", group_name="arkham_envs"
    )
)
