"""The CPU time that an agent takes over a decision with several legal actions."""

import argparse
import time
from statistics import mean

import arkham_agents
import arkham_envs
from arkham_envs import Game


def seconds(game: Game, spec: str, seed: int) -> list[float]:
    """For each of the agent's decisions in one game, in seat 0 beside `scripted`."""
    team = [arkham_agents.load(spec, game), *[game.strategy()] * (game.players - 1)]
    state, taken = game.new(seed), []
    while not state.over:
        view, start = state.view(state.seat), time.process_time()
        action = team[state.seat].act(view)
        if state.seat == 0 and len(view.legal_actions()) > 1:
            taken.append(time.process_time() - start)
        state.apply(action)
    return taken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agent", nargs="?", default="search")
    parser.add_argument("--games", type=int, default=5)
    args = parser.parse_args()
    for name in arkham_envs.game_names():
        game = arkham_envs.load(name)
        taken = [one for seed in range(args.games) for one in seconds(game, args.agent, seed)]
        print(f"{name}: mean {mean(taken):.3f} s, most {max(taken):.3f} s, of {len(taken)}")


if __name__ == "__main__":
    main()
