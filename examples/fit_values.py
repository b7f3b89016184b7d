"""Fit the network with which `search` scores playouts that it cuts short. Needs the train extra.

    python examples/fit_values.py reign_of_cthulhu

It plays scripted games on training seeds, fits each turn's win chance by TD(lambda), and replaces
the game's file in arkham_agents/search/values.
"""

import argparse
import json
import random
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import binary_cross_entropy_with_logits

import arkham_envs
from arkham_agents.policy.members import SchemaReader
from arkham_agents.search import fitted
from arkham_envs import Game
from arkham_envs.storage import stamp, write_atomically
from arkham_envs.utils import derive_seed

HIDDEN, EPOCHS, BATCH, RATE, DECAY, LAMBDA = 64, 10, 512, 3e-3, 0.3, 0.3
RANDOM_MOVES = 0.15  # in a mean turn, since search scores positions that the script would not reach
SEATS = 2  # whose views are kept from each game
HELD_OUT = 0.03
SURVEY = 1000  # games that show which cells vary


class Recipe(NamedTuple):
    games: int
    decisions: int  # in a usual turn
    options: list[dict[str, Any]]  # played in turn, so one that is listed twice counts twice
    features: tuple[str, ...] = ()  # all of them if empty


RECIPES = {
    "final_hour": Recipe(
        200_000,
        20,
        [{"players": players} for players in (2, 3, 4)] * 5
        + [{"players": 1}, {"difficulty": "normal"}]
        + [{"ancient_one": name, "players": 3} for name in ("shudde_mell", "umordhoth")],
    ),
    "reign_of_cthulhu": Recipe(
        80_000,
        10,
        [{"difficulty": level} for level in ("introductory", "standard", "expert")] * 5
        + [{"players": 3}, {"players": 4}, {"hands": "closed"}],
    ),
    "death_may_die": Recipe(
        36_000,
        20,
        [
            {"players": players, "elder_one": elder_one, **episode}
            for players in (2,) * 12 + (3, 4)
            for episode in ({}, {"episode": "tomes_of_madness"})
            for elder_one in ("cthulhu", "hastur")
        ],
    ),
    "unfathomable": Recipe(
        24_000,
        35,
        # The humans seldom win, so games with more resources show what saves the ship.
        [{"talk": False}, {"talk": False}, {"talk": False, "resources": "plentiful"}],
        (
            *("resources", "tracks", "distance", "awake", "deep_ones", "passengers", "supply"),
            *("monsters", "damage", "status", "hand_sizes", "loyalty", "lasting", "allies"),
            *("characters", "hand", "ally_keepers", "active_improvements", "harms"),
        ),
    ),
}


class Turns(NamedTuple):
    """A row for each turn of each game, in order, and a column for each seat kept."""

    views: NDArray[np.uint8]
    extras: NDArray[np.float16]  # the game's scores, then the features of the seat's place
    roles: NDArray[np.int64]
    wins: NDArray[np.float32]
    left: NDArray[np.int64]  # turns still to come
    explored: NDArray[np.bool_]  # whether a random move followed in this turn


def play(game: Game, recipe: Recipe, numbers: range, cells: NDArray[np.intp]) -> Turns:
    script, clock, sides = game.strategy(), game.spec.clock, game.spec.roles or ("",)
    if clock is None:
        raise SystemExit(f"the spec of {game.name} needs a clock")
    views, scores, roles, wins, left, explored = [], [], [], [], [], []
    for lap, number in enumerate(numbers):
        state, luck = game.new(derive_seed(0, "value", number)), random.Random(number)
        seats = [(lap // 2 + seat) % game.players for seat in range(SEATS)]
        now, turns, exploring = 0, 0, lap % 2
        while not state.over:
            if clock(state) != now:
                now, turns = clock(state), turns + 1
                views += [state.view(seat).tensor() for seat in seats]
                roles.append([sides.index(state.view(seat).role()) for seat in seats])
                scores += [fitted.scores(state)] * SEATS
                explored.append(False)
            action = script.choose(state)
            if exploring and not turns:  # or the value would never see a poor set-up
                action = luck.choice(state.legal_actions())
            elif exploring and luck.random() < 2 * RANDOM_MOVES / recipe.decisions:
                usual, action = action, luck.choice(state.legal_actions())
                explored[-1] |= action != usual
            state.play(action)
        wins += [[state.returns()[seat] for seat in seats]] * turns
        left += reversed(range(turns))
    seen = np.array(views)
    extras = np.c_[scores, SchemaReader([game], game.spec).here(seen)].astype(np.float16)
    return Turns(
        seen.take(cells, axis=1).reshape(len(left), SEATS, -1),
        extras.reshape(len(left), SEATS, -1),
        np.array(roles),
        np.array(wins, np.float32),
        np.array(left),
        np.array(explored),
    )


def collect(name: str, recipe: Recipe, count: int, cells: NDArray[np.intp]) -> Turns:
    """The option sets take turns, at a few dozen games each."""
    games = [arkham_envs.load(name, **options) for options in recipe.options]
    size = min(48, max(2, count // len(games)))
    parts = [
        play(game, recipe, range(start, min(start + size, count)), cells)
        for game, start in zip(cycle(games), range(0, count, size))
    ]
    return Turns(*map(np.concatenate, zip(*parts, strict=True)))


def varied_cells(game: Game, recipe: Recipe) -> NDArray[np.intp]:
    every = np.arange(game.observation_size)
    cells = np.concatenate([every[game.layout[name][0]] for name in recipe.features or game.layout])
    views = collect(game.name, recipe, min(SURVEY, recipe.games), cells).views
    return cells[views[:, 0].std(0, np.float32) > 0.02]


def fit(game: Game, recipe: Recipe) -> dict[str, Any]:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    cells = varied_cells(game, recipe)
    turns = collect(game.name, recipe, recipe.games, cells)
    rows, sides = len(turns.left), game.spec.roles or ("",)
    some = slice(None, None, 1 + rows // 20_000)
    seen = np.c_[turns.views[some, 0], turns.extras[some, 0]].astype(np.float32)
    least = np.r_[np.ones(len(cells)), 0.01, 0.01, np.full(turns.extras.shape[2] - 2, 0.3)]
    mean = torch.tensor(seen.mean(0))
    scale = 1 / torch.tensor(np.maximum(seen.std(0), least), dtype=torch.float32)
    scale[len(cells) :][:2] *= 2  # the scores say most
    views, extras, roles = map(torch.from_numpy, turns[:3])
    first, last = torch.nn.Linear(len(mean), HIDDEN), torch.nn.Linear(HIDDEN, len(sides))

    def logits(batch: torch.Tensor, seat: int) -> torch.Tensor:
        inputs = torch.cat([views[batch, seat].float(), extras[batch, seat].float()], 1)
        outputs: torch.Tensor = last(first(inputs.sub_(mean).mul_(scale)).relu())
        return outputs.gather(1, roles[batch, seat, None])[:, 0]

    # After a random move, the rest of a game says nothing of the turn's value under the script.
    usable = torch.from_numpy(np.flatnonzero(~turns.explored))
    batches = int(len(usable) * (1 - HELD_OUT)) // BATCH
    weights = [*first.parameters(), *last.parameters()]
    optimizer = torch.optim.AdamW(weights, RATE, weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, EPOCHS * batches)
    targets = torch.tensor(turns.wins[:, 0])
    for epoch in range(EPOCHS):
        seat, other = epoch % SEATS, (epoch + 1) % SEATS
        for batch in usable[torch.randperm(batches * BATCH)].view(batches, BATCH):
            optimizer.zero_grad()
            loss = binary_cross_entropy_with_logits(logits(batch, seat), targets[batch])
            torch.autograd.backward(loss)
            optimizer.step()
            schedule.step()
        with torch.no_grad():
            parts = [logits(batch, other) for batch in torch.arange(rows).split(BATCH)]
        probs = torch.cat(parts).sigmoid().numpy()
        targets = torch.from_numpy(_returns(probs, turns.wins[:, other], turns))
    unseen = usable[batches * BATCH :].numpy()
    wins = turns.wins[unseen, other]
    error, variance = float(np.mean((probs[unseen] - wins) ** 2)), float(wins.var())

    # The scaling of the inputs is folded into the first layer.
    scaled = (first.weight * scale).detach()
    by_cell = dict(zip(cells.tolist(), _rounded(scaled.T), strict=False))
    features = {}
    for name, (part, shape) in game.layout.items():
        if own := [cell for cell in range(part.start, part.stop) if cell in by_cell]:
            features[name] = {
                "shape": shape,
                "cells": [cell - part.start for cell in own],
                "weights": [by_cell[cell] for cell in own],
            }
    return {
        **stamp(game, fitted.KIND, fitted.VERSION),
        "fit": {"games": recipe.games, "error": round(error, 4), "variance": round(variance, 4)},
        "features": features,
        "scores": _rounded(scaled.T[len(cells) :][:2]),
        "here": _rounded(scaled.T[len(cells) :][2:]),
        "bias": _rounded(first.bias - scaled @ mean),
        "heads": {
            side: {"weights": _rounded(last.weight[at]), "bias": _rounded(last.bias[at])}
            for at, side in enumerate(sides)
        },
    }


def _returns(
    probs: NDArray[np.float32], wins: NDArray[np.float32], turns: Turns
) -> NDArray[np.float32]:
    """Each turn's target: a blend of the next turn's estimate and the next turn's target."""
    targets = wins.copy()
    for left in range(1, int(turns.left.max()) + 1):
        after = np.flatnonzero(turns.left == left) + 1
        trace = LAMBDA * ~turns.explored[after]  # cut as in Watkins's Q(lambda)
        targets[after - 1] = (1 - trace) * probs[after] + trace * targets[after]
    return targets


def _rounded(weights: torch.Tensor) -> Any:
    return weights.detach().double().numpy().round(4).tolist()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("game", choices=RECIPES)
    parser.add_argument("--games", type=int, help="fewer or more than the recipe's")
    parser.add_argument("--out", type=Path, default=fitted.FOLDER, help="another folder")
    args = parser.parse_args()
    recipe = RECIPES[args.game]
    if args.games is not None:
        if args.games < 100:
            parser.error("--games must be at least 100")
        recipe = recipe._replace(games=args.games)
    saved = fit(arkham_envs.load(args.game), recipe)
    write_atomically(args.out / f"{args.game}.json", json.dumps(saved, separators=(",", ":")))
    print(saved["fit"])


if __name__ == "__main__":
    main()
