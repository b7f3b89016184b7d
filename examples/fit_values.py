"""Fit the network with which `search` scores playouts that it cuts short. Needs the train extra.

    python examples/fit_values.py reign_of_cthulhu

It plays scripted games on training seeds, fits each turn's win chance by TD(lambda), and replaces
the game's file in arkham_agents/search/values.
"""

import argparse
import json
import random
from itertools import cycle, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import Linear
from torch.nn.functional import binary_cross_entropy_with_logits

import arkham_envs
from arkham_agents.policy.members import SchemaReader
from arkham_agents.search import fitted
from arkham_agents.search.playouts import final_score
from arkham_envs import Game
from arkham_envs.storage import stamp, write_atomically
from arkham_envs.utils import derive_seed

HIDDEN, BATCH, RATE, LAMBDA = (128, 32), 1024, 3e-3, 0.4
RANDOM_MOVES = 0.15  # in a mean turn, since search scores positions that the script would not reach
VIEWS = 2  # kept from each game, if it has no summary
SEATS = 5  # whose results one summary is fitted to, if they can differ
HELD_OUT = 0.03
SURVEY = 1000  # games that show which cells vary


class Recipe(NamedTuple):
    games: int
    decisions: int  # in a usual turn
    options: list[dict[str, Any]]  # played in turn, so one that is listed twice counts twice
    decay: float = 0.3  # of the weights; less with more games
    epochs: int = 8  # each also backs the targets up by a turn or two


RECIPES = {
    "final_hour": Recipe(
        300_000,
        20,
        [{"players": players} for players in (2, 3, 4)] * 5
        + [{"players": 1}, {"difficulty": "normal"}]
        + [
            {"ancient_one": name, "players": players, "difficulty": level}
            for name in ("shudde_mell", "umordhoth")
            for players, level in ((2, "easy"), (3, "normal"), (4, "easy"))
        ],
        decay=0.1,
    ),
    "reign_of_cthulhu": Recipe(
        200_000,
        10,
        [{"difficulty": level} for level in ("introductory", "standard", "expert")] * 5
        + [{"players": 3}, {"players": 4}, {"hands": "closed"}]
        + [{"players": players, "difficulty": "standard"} for players in (3, 4)]
        + [{"players": 3, "hands": "closed"}],
        decay=0.1,
        epochs=16,
    ),
    "death_may_die": Recipe(
        80_000,
        20,
        [
            {"players": players, "elder_one": elder_one, **episode}
            for players in (2,) * 6 + (3, 4)
            for episode in ({}, {"episode": "tomes_of_madness"})
            for elder_one in ("cthulhu", "hastur")
        ],
    ),
    "unfathomable": Recipe(
        60_000,
        35,
        # The humans seldom win, so games with more resources show what saves the ship.
        [{"talk": False}] * 6
        + [{"talk": False, "resources": "plentiful"}] * 2
        + [{"talk": False, "traitors": grade} for grade in ("checks", "hidden", "sleeper")]
        + [{"talk": False, "players": players} for players in (3, 4, 6)]
        + [{"talk": False, "expansion": False}],
    ),
}


class Turns(NamedTuple):
    """A row for each turn of each game, in order."""

    inputs: NDArray[np.float16]  # the summary, or else each kept seat's view
    roles: NDArray[np.int64]  # of each kept seat
    wins: NDArray[np.float32]
    left: NDArray[np.int64]  # turns still to come
    explored: NDArray[np.bool_]  # whether a random move followed in this turn


def play(game: Game, recipe: Recipe, numbers: range, cells: NDArray[np.intp]) -> Turns:
    spec, script = game.spec, game.strategy()
    clock, summary, sides = spec.clock, spec.summary, spec.roles or ("",)
    if clock is None:
        raise SystemExit(f"the spec of {game.name} needs a clock")
    kept = VIEWS if summary is None else 1 if spec.cooperative else SEATS
    scores: list[tuple[float, ...]] = []
    views, roles, wins, left, explored = [], [], [], [], []
    for lap, number in enumerate(numbers):
        state, luck = game.new(derive_seed(0, "value", number)), random.Random(number)
        seats = [(lap // 2 + seat) % game.players for seat in range(kept)]
        now, turns, exploring = 0, 0, lap % 2
        while not state.over:
            if clock(state) != now:
                now, turns = clock(state), turns + 1
                if summary is None:
                    views += [state.view(seat).tensor() for seat in seats]
                    scores += [fitted.scores(state)] * kept
                else:
                    scores.append((*summary(state), *fitted.scores(state)))
                roles.append([sides.index(state.view(seat).role()) for seat in seats])
                explored.append(False)
            action = script.choose(state)
            if exploring and not turns:  # or the value would never see a poor set-up
                action = luck.choice(state.legal_actions())
            elif exploring and luck.random() < 2 * RANDOM_MOVES / recipe.decisions:
                usual, action = action, luck.choice(state.legal_actions())
                explored[-1] |= action != usual
            state.play(action)
        wins += [[final_score(state, seat) for seat in seats]] * turns
        left += reversed(range(turns))
    inputs = np.array(scores, np.float32)
    if views:
        seen = np.array(views)
        inputs = np.c_[seen.take(cells, axis=1), SchemaReader([game], spec).here(seen), inputs]
    return Turns(
        inputs.astype(np.float16).reshape(len(left), -1, inputs.shape[1]),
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
    """Those of an observation that are worth reading; none in a game with a summary."""
    every = np.arange(0 if game.spec.summary else game.observation_size)
    if not len(every):
        return every
    inputs = collect(game.name, recipe, min(SURVEY, recipe.games), every).inputs
    return every[inputs[:, 0, : len(every)].std(0, np.float32) > 0.02]


def fit(turns: Turns, roles: int, recipe: Recipe) -> tuple[list[Linear], dict[str, float]]:
    """The layers, and their squared error on held-out games beside the variance of the results."""
    torch.manual_seed(0)
    torch.set_num_threads(1)
    inputs, sides = torch.from_numpy(turns.inputs), torch.from_numpy(turns.roles)
    seen = inputs[:: 1 + len(inputs) // 20_000, 0].float()
    # A flag that is seldom set would be magnified by its deviation alone.
    least = 0.3 * (seen.amax(0) - seen.amin(0)).clamp(0.1, 1)
    mean, scale = seen.mean(0), 1 / seen.std(0).maximum(least)
    layers = [Linear(*sizes) for sizes in pairwise((len(mean), *HIDDEN, roles))]

    def logits(batch: torch.Tensor) -> torch.Tensor:
        outputs = layers[0](inputs.index_select(0, batch).float().sub_(mean).mul_(scale))
        for layer in layers[1:]:
            outputs = layer(outputs.relu())
        wanted = sides[batch]
        found: torch.Tensor = outputs.expand(*wanted.shape, -1).gather(2, wanted[..., None])
        return found[..., 0]

    # After a random move, the rest of a game says nothing of the turn's value under the script.
    usable = torch.from_numpy(np.flatnonzero(~turns.explored))
    size = min(BATCH, len(usable) // 8)
    batches = int(len(usable) * (1 - HELD_OUT)) // size
    weights = [weight for layer in layers for weight in layer.parameters()]
    optimizer = torch.optim.AdamW(weights, RATE, weight_decay=recipe.decay, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, recipe.epochs * batches)
    targets = torch.tensor(turns.wins)
    for _ in range(recipe.epochs):
        for batch in usable[torch.randperm(batches * size)].view(batches, size):
            optimizer.zero_grad()
            torch.autograd.backward(binary_cross_entropy_with_logits(logits(batch), targets[batch]))
            optimizer.step()
            schedule.step()
        with torch.no_grad():
            parts = [logits(batch) for batch in torch.arange(len(inputs)).split(BATCH)]
        probs = torch.cat(parts).sigmoid().numpy()
        targets = torch.from_numpy(_returns(probs, turns))
    with torch.no_grad():  # the scaling of the inputs is folded into the first layer
        layers[0].weight *= scale
        layers[0].bias -= layers[0].weight @ mean
    unseen = usable[batches * size :].numpy()
    error = np.mean((probs[unseen] - turns.wins[unseen]) ** 2)
    figures = {"error": error, "variance": turns.wins[unseen].var()}
    return layers, {name: round(float(figure), 4) for name, figure in figures.items()}


def _returns(probs: NDArray[np.float32], turns: Turns) -> NDArray[np.float32]:
    """Each turn's target: a blend of the next turn's estimate and the next turn's target."""
    targets = turns.wins.copy()
    for left in range(1, int(turns.left.max()) + 1):
        after = np.flatnonzero(turns.left == left) + 1
        trace = LAMBDA * ~turns.explored[after, None]  # cut as in Watkins's Q(lambda)
        targets[after - 1] = (1 - trace) * probs[after] + trace * targets[after]
    return targets


def tables(game: Game, cells: NDArray[np.intp], layers: list[Linear]) -> dict[str, Any]:
    """The layers as a value's file names them."""
    first, *middle, last = layers
    rows = _rounded(first.weight.T)
    by_cell = dict(zip(cells.tolist(), rows, strict=False))
    features = {}
    for name, (part, shape) in game.layout.items():
        if own := [cell for cell in range(part.start, part.stop) if cell in by_cell]:
            features[name] = {
                "shape": shape,
                "cells": [cell - part.start for cell in own],
                "weights": [by_cell[cell] for cell in own],
            }
    return {
        "features": features,
        "summary" if game.spec.summary else "here": rows[len(cells) : -2],
        "scores": rows[-2:],
        "bias": _rounded(first.bias),
        "layers": [
            {"weights": _rounded(one.weight.T), "bias": _rounded(one.bias)} for one in middle
        ],
        "heads": {
            role: {"weights": _rounded(last.weight[at]), "bias": _rounded(last.bias[at])}
            for at, role in enumerate(game.spec.roles or ("",))
        },
    }


def _rounded(weights: torch.Tensor) -> Any:
    return weights.detach().double().numpy().round(5).tolist()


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
    game = arkham_envs.load(args.game)
    cells = varied_cells(game, recipe)
    turns = collect(args.game, recipe, recipe.games, cells)
    layers, figures = fit(turns, len(game.spec.roles) or 1, recipe)
    saved = {
        **stamp(game, fitted.KIND, fitted.VERSION),
        "fit": {"games": recipe.games, **figures},
        **tables(game, cells, layers),
    }
    write_atomically(args.out / f"{args.game}.json", json.dumps(saved, separators=(",", ":")))
    print(saved["fit"])


if __name__ == "__main__":
    main()
