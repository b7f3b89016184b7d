"""Tune a scripted strategy's settings by the cross-entropy method, on training seeds.

    python examples/tune_strategy.py final_hour --tasks players=2 players=4,difficulty=normal

Each generation prints the mean win rate of its candidates, and the settings so far, as
keywords for `game.strategy(...)`.
"""

import argparse
import json

import numpy as np

import arkham_envs


def win_rate(games: list[arkham_envs.Game], style: dict[str, float], seeds: range) -> float:
    wins = 0.0
    for game in games:
        strategy = game.strategy(**style)
        for seed in seeds:
            state = game.new(seed)
            strategy.play_out(state)
            wins += state.returns()[0]
    return wins / (len(games) * len(seeds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("game")
    parser.add_argument("--tasks", nargs="+", default=[""], help="options, as a=1,b=2")
    parser.add_argument("--generations", type=int, default=20)
    parser.add_argument("--candidates", type=int, default=40)
    parser.add_argument("--games", type=int, default=200, help="for each candidate and task")
    parser.add_argument("--spread", type=float, default=0.25, help="of each setting's logarithm")
    args = parser.parse_args()

    tasks = [dict(pair.split("=") for pair in task.split(",") if pair) for task in args.tasks]
    games = [arkham_envs.load(args.game, **options) for options in tasks]
    start = games[0].strategy().style
    rng = np.random.default_rng(0)
    shift, spread = np.zeros(len(start)), np.full(len(start), args.spread)

    def scaled(logs: np.ndarray) -> dict[str, float]:
        """Settings move by factors, so they keep their signs and a zero stays fixed."""
        values = np.array(list(start.values())) * np.exp(logs)
        return {name: float(f"{value:.3g}") for name, value in zip(start, values, strict=True)}

    for generation in range(args.generations):
        noise = rng.normal(0, spread, (args.candidates // 2, len(start)))
        candidates = shift + np.concatenate([noise, -noise])
        seeds = range(generation * args.games, (generation + 1) * args.games)
        rates = np.array([win_rate(games, scaled(logs), seeds) for logs in candidates])
        best = candidates[np.argsort(rates)[-max(len(rates) // 4, 1) :]]
        spread = np.sqrt(0.6 * spread**2 + 0.4 * ((best - shift) ** 2).mean(axis=0))
        shift = best.mean(axis=0)
        print(f"{rates.mean():.1%} {json.dumps(scaled(shift))}", flush=True)


if __name__ == "__main__":
    main()
