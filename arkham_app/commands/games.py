"""`arkham games`: the games and their options."""

import argparse

import arkham_envs
from arkham_app.arguments import Subparsers, format_value
from arkham_envs import GameSpec


def add_parser(subparsers: Subparsers) -> None:
    summary = "list the games and their options"
    parser = subparsers.add_parser("games", help=summary, description=f"{summary.capitalize()}.")
    parser.add_argument("game", metavar="GAME", nargs="?", help="show this game alone")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    names = arkham_envs.game_names() if args.game is None else [args.game]
    for name in names:
        print(_describe(arkham_envs.game_spec(name)), end="\n\n")
    print("Set options with --players N and -o KEY=VALUE; -o content=DIR uses your own cards.")


def _describe(spec: GameSpec) -> str:
    kind = "cooperative" if spec.cooperative else "rival teams"
    lines = [
        f"{spec.name} (v{spec.version}): {spec.title}",
        f"  {kind}, {spec.actions.size} actions, {spec.observation.size} observation cells",
    ]
    for option in spec.options:
        default = "" if option.default is None else f" (default {format_value(option.default)})"
        lines += [f"  {option.name}: {option.allowed()}{default}", f"      {option.doc}"]
    return "\n".join(lines)
