"""`arkham train`: learn a game, then compare the team with the baselines."""

from __future__ import annotations

import argparse
import shlex
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arkham_app.arguments import add_game_arguments, game_options
from arkham_envs import ArkhamError, OptionError

if TYPE_CHECKING:
    from arkham_train import Config, Outcome

FLAGS = ("algo", "seed", "minutes", "steps", "device")
INTERRUPTED = 130  # the shell's code for Ctrl-C


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "train",
        help="train a team by self-play, imitation or beside partners",
        description="Train a team, then compare it with the baselines. Settings come "
        "from the defaults, the game's own config, --config and the flags, in that order.",
    )
    add_game_arguments(parser)
    parser.add_argument("--algo", help="mappo (the default), ppo, sb3 for MaskablePPO, or imitation")
    parser.add_argument("--config", type=Path, metavar="FILE", help="a TOML file of settings")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="change one setting, such as envs=128; may be repeated",
    )
    parser.add_argument("--seed", type=int, help="seeds the network and the training games")
    parser.add_argument("--minutes", type=float, help="stop after this much training time")
    parser.add_argument("--steps", type=int, help="stop after this many decisions")
    parser.add_argument("--device", help="a torch device: cpu (the default), cuda, ...")
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="the run's folder (default: a new one in runs/)"
    )
    parser.add_argument("--resume", action="store_true", help="continue the run in --out")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    if args.resume and args.out is None:
        raise OptionError("--resume needs the run's folder as --out DIR")
    try:
        from arkham_train import train
        from arkham_train.ranks import launched_ranks

        leads = launched_ranks().leads
        config = _config(args)
        out = args.out or Path("runs") / f"{config.game}-{time.strftime('%Y%m%d-%H%M%S')}"
        if leads:
            print(f"Training {config.game} with {config.algo} in {out}", flush=True)
        outcome = train(config, out, resume=args.resume)
    except ModuleNotFoundError as error:
        raise ArkhamError(
            f'training needs {error.name}; in a clone of the project, run: pip install ".[train]"'
        ) from None
    if leads:
        print(_summary(config, outcome))
    return INTERRUPTED if outcome.interrupted else 0


def _config(args: argparse.Namespace) -> Config:
    from arkham_train.config import load_config, parse_setting
    from arkham_train.folder import RunFolder

    files = [args.config] if args.config else []
    if args.resume:
        folder = RunFolder(args.out)
        folder.check_resumable()
        files.insert(0, folder.config)
    settings = dict(map(parse_setting, args.set))
    settings |= {name: value for name in FLAGS if (value := getattr(args, name)) is not None}
    return load_config(args.game, *files, **settings, options=game_options(args))


def _summary(config: Config, outcome: Outcome) -> str:
    folder = outcome.folder
    verb = "Stopped after" if outcome.interrupted else "Trained for"
    lines = [f"{verb} {outcome.steps:,} decisions in {outcome.seconds / 60:.1f} minutes.", ""]
    if outcome.results:
        lines.append(
            f"Win rate over {config.eval_games:,} evaluation games, with its 95% interval, "
            "and the mean progress score:"
        )
        for name, result in outcome.results.items():
            low, high = result.interval
            rate = f"{result.win_rate:6.1%}  ({low:.1%} to {high:.1%})"
            lines.append(f"  {name:<10}{rate:<28}progress {result.progress:.3f}")
        lines.append("")
    lines += [f"Checkpoint:     {folder.checkpoint}", f"Learning curve: {folder.curve}"]
    if outcome.interrupted:
        command = ["arkham", "train", config.game, "--out", str(folder.path), "--resume"]
        lines.append(f"To continue:    {shlex.join(command)}")
    return "\n".join(lines)
