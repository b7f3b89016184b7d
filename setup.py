"""Compiles the engine with mypyc when a wheel is built. pyproject.toml holds all else.

ARKHAM_COMPILE is `auto` (the default: if compiling fails, warn and install the same code
interpreted), `require` (fail instead) or `never`.
"""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from setuptools import Extension, setup
from setuptools.command.build import build
from setuptools.command.build_ext import build_ext

# Modules that run once, or only for people: compiling them would only slow the build.
INTERPRETED = {
    "__init__", "actions", "content", "drawing", "errors", "files", "layout", "loading", "options",
    "registry", "row", "saving", "seeds", "spec", "stamp", "svg", "text", "vocabulary",
    "boxes", "phrases", "tableau",
}  # fmt: skip
# Editable installs, source archives and requests for metadata run other commands.
COMPILING_COMMANDS = {"bdist_wheel", "build", "build_ext"}
# The rules are many tiny functions, which the C compiler can otherwise neither inline nor call
# directly.
INLINING = ["-fvisibility=hidden", "-flto=auto", "--param=max-inline-insns-auto=60"]
INLINING += ["--param=early-inlining-insns=30"]
MODE = os.environ.get("ARKHAM_COMPILE", "").strip().lower() or "auto"


def extensions() -> list[Extension]:
    if MODE not in ("auto", "require", "never"):
        sys.exit(f"ARKHAM_COMPILE must be auto, require or never, not {MODE!r}")
    if MODE == "never" or not COMPILING_COMMANDS.intersection(sys.argv[1:]):
        return []
    sources = [
        str(path)
        for folder in ("core", "games")
        for path in sorted(Path("arkham_envs", folder).rglob("*.py"))
        if path.stem not in INTERPRETED
    ]
    # No config file, so that the project's strict settings cannot break an install, and no
    # installed packages, whose analysis would take minutes.
    flags = ["--config-file=", "--no-site-packages", "--ignore-missing-imports"]
    flags.append("--follow-imports=silent")
    try:
        from mypyc.build import mypycify

        return mypycify(
            [*flags, *sources],
            multi_file=True,
            opt_level="2",
            debug_level="0",
            group_name="arkham_envs",
        )
    except (Exception, SystemExit) as error:  # mypyc exits on a type error
        if MODE == "require":
            raise
        warn(error)
        return []


def warn(error: BaseException) -> None:
    print(
        f"warning: the engine could not be compiled ({error}). It will run interpreted: the same "
        "games, several times slower. Install a C compiler and Python's headers, then reinstall.",
        file=sys.stderr,
    )


class Build(build):
    def run(self) -> None:
        # Whatever an earlier build left would end up in the wheel. Current extensions may stay.
        current = set()
        if self.distribution.ext_modules:
            current = set(map(Path, self.get_finalized_command("build_ext").get_outputs()))
        for path in Path(self.build_lib).rglob("*"):
            if path.is_file() and path not in current:
                path.unlink()
        super().run()


class BuildExtensions(build_ext):
    def run(self) -> None:
        try:
            super().run()
        except Exception as error:
            if MODE == "require":
                raise
            warn(error)
            for output in self.get_outputs():  # the engine is compiled whole or not at all
                Path(output).unlink(missing_ok=True)
            self.extensions.clear()

    def build_extensions(self) -> None:
        """Compile on every core: setuptools would take an extension's files one by one."""
        compile_files = self.compiler.compile

        def compile_in_parallel(sources: list[str], *args: Any, **kwargs: Any) -> list[str]:
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                done = pool.map(lambda source: compile_files([source], *args, **kwargs), sources)
                return [path for objects in done for path in objects]

        if self.compiler.compiler_type == "unix":
            self.compiler.compile = compile_in_parallel
        if sys.platform == "linux" and "clang" not in " ".join(self.compiler.compiler_so):
            for extension in self.extensions:
                extension.extra_compile_args = [*extension.extra_compile_args, *INLINING]
                extension.extra_link_args = [*extension.extra_link_args, *INLINING]
        super().build_extensions()


setup(ext_modules=extensions(), cmdclass={"build": Build, "build_ext": BuildExtensions})
