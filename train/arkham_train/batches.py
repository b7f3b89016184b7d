"""A run's environments as one batch: those in self-play, and those with partners."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arkham_agents.policy.layers import Floats, Indices
from arkham_envs import Game, State, View, make_vec
from arkham_envs.adapters.vector import BatchEnv
from arkham_envs.utils import derive_seed
from arkham_train.config import PAID_PROGRESS, Config
from arkham_train.rollout import Flags
from arkham_train.shaping import RivalShaping

Views = NDArray[np.uint8]  # observations, followed by the secrets for a central critic


class Moves(NamedTuple):
    """What one step did in each environment."""

    rewards: Floats  # for each seat, with zeros for those that a smaller table lacks
    terminated: Flags
    truncated: Flags
    # Of the games that ended and were played from the deal
    wins: list[float]  # the learner's, or in self-play seat 0's
    progress: list[float]


class Batches:
    """`views`, `masks`, `seats` and `variants` describe each environment's next decision."""

    def __init__(self, game: Game, config: Config, seed: int, log: bool = False) -> None:
        self.config, self.seed = config, seed
        self.games = config.load_mix() or [game]
        self.parts: list[BatchEnv] = []
        beside = round(config.envs * config.partner_share) if config.partners else 0
        partnered: dict[str, Any] = {"teammates": config.partners, "seat": "random"}
        for size, extra in ((config.envs - beside, {}), (beside, partnered)):
            if size:
                arguments: dict[str, Any] = config.batch_arguments() | extra | {"num_envs": size}
                self.parts.append(
                    make_vec(self.games, autoreset_mode="same_step", log=log, **arguments)
                )
        self.partnered = np.arange(config.envs) >= config.envs - beside
        self.sides: list[str] = np.resize(config.sides, config.envs).tolist()
        self.max_seats = max(one.players for one in self.games)
        self.places = [(part, at) for part in self.parts for at in range(part.num_envs)]
        self._shaping = RivalShaping(config, self.max_seats) if config.shapes_rivals else None
        self._dealt = False
        self._faded = 0.0  # of the progress score's weight

    def prepare(self, run_fraction: float) -> None:
        """Follow the curriculum. The first games wait for this, as a run may be resuming."""
        for part in self.parts:
            self.config.set_shares(part, run_fraction)
        if self.config.reward in PAID_PROGRESS:
            self._faded = self.config.progress_weight * self.config.progress_fade * run_fraction
        if not self._dealt:
            self._dealt = True
            started = [p.reset(seed=derive_seed(self.seed, at)) for at, p in enumerate(self.parts)]
            self._look(*zip(*started, strict=True))
            if self._shaping is not None:
                self._shaping.look(self.parts, self.seats)

    def step(self, actions: Indices) -> Moves:
        first = self.parts[0].num_envs
        shares = zip(self.parts, (actions[:first], actions[first:]), strict=False)
        observations, _, terminated, truncated, infos = zip(
            *[part.step(share) for part, share in shares], strict=True
        )
        over, cut = _joined(terminated), _joined(truncated)
        rewards = _joined(infos, "rewards").astype(np.float32)
        ended = np.flatnonzero(over | cut)
        wins = _joined(infos, "winners")[ended, (self.seats * self.partnered)[ended]]
        if self.config.side:
            for number, index in enumerate(ended.tolist()):
                wins[number], rewards[index] = self._result_of_side(index, rewards[index])
        whole = ~self._late[ended]
        progress = _joined(infos, "progress")[ended]
        if self._faded:
            rewards[ended] -= self._faded * (progress * over[ended] * (wins == 0))[:, None]
        self._look(observations, infos)
        if self._shaping is not None:
            rewards += self._shaping.pay(self.parts, self.seats, over, cut)
        wins = wins[whole].astype(float)
        return Moves(rewards, over, cut, wins.tolist(), progress[whole].tolist())

    def seat_views(self) -> list[View]:
        return [view for part in self.parts for view in part.views()]

    def states(self) -> list[State]:
        return [state for part in self.parts for state in part.positions()]

    def final_views(self, index: int) -> Views:
        """A row for each seat of the game that the last step ended in one environment."""
        part, at = self.places[index]
        finals = part.final_state(at)[:, : self.views.shape[1]]
        return np.pad(finals, ((0, self.max_seats - len(finals)), (0, 0)))

    def close(self) -> None:
        for part in self.parts:
            part.close()

    def _result_of_side(self, index: int, rewards: Floats) -> tuple[float, float]:
        """Its win and its reward. A seat that has changed sides is paid these for what it did."""
        part, at = self.places[index]
        for seat in range(self.games[self.variants[index]].players):
            view, won = part.final_view(at, seat)
            if view.role() == self.sides[index]:
                return won, rewards[seat]
        return 0.0, 0.0

    def _look(self, observations: Any, infos: Any) -> None:
        shown = [part.state() for part in self.parts] if self.config.central else observations
        self.views: Views = _joined(shown)
        self.masks: Flags = _joined(infos, "action_mask").view(np.bool_)
        self.seats: Indices = _joined(infos, "seat")
        self.variants: Indices = _joined(infos, "variant")
        self._late: Flags = _joined(infos, "late_start")


def _joined(parts: Any, key: str | None = None) -> NDArray[Any]:
    arrays: list[NDArray[Any]] = [part if key is None else part[key] for part in parts]
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)
