"""The compiled batch as a Gymnasium `VectorEnv`."""

import warnings
from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import DTypeLike, NDArray

from arkham_envs.adapters import encoding, rendering, settings
from arkham_envs.adapters.encoding import Array
from arkham_envs.adapters.shard import Report, Shard
from arkham_envs.adapters.workers import Workers
from arkham_envs.core.actions import WAIT
from arkham_envs.core.engine import batch
from arkham_envs.core.engine.state import State
from arkham_envs.core.engine.view import View
from arkham_envs.core.errors import IllegalActionError, OptionError
from arkham_envs.core.seeds import check_seed, derive_seed

MAX_WORKERS = 256
_RESULTS = ("rewards", "winners", "progress")  # the info that belongs to the move just made
_AUTORESET = {
    AutoresetMode.NEXT_STEP: batch.NEXT_STEP,
    AutoresetMode.SAME_STEP: batch.SAME_STEP,
    AutoresetMode.DISABLED: batch.NEVER,
}


class BatchEnv(settings.Shares, VectorEnv[Any, Any, Any]):
    """Many games of one kind. `make_vec` documents the arguments.

    In the info, `action_mask`, `seat`, `variant`, `partner` and `late_start` belong to the
    observation. `rewards`, `winners` and `progress` belong to the move just made; the last two
    are zero unless it ended the game.
    """

    metadata = rendering.metadata(autoreset_mode=AutoresetMode.NEXT_STEP)

    def __init__(
        self,
        game: settings.Games,
        num_envs: int = 1,
        *,
        teammates: settings.Teammates = None,
        seat: int | str | None = None,
        observation: str = "vector",
        dtype: DTypeLike = "uint8",
        reward: str = "sparse",
        gamma: float = 0.99,
        progress_weight: float | None = None,
        starts: settings.StartSource = None,
        start_share: float | None = None,
        withhold: str | Sequence[str] = (),
        withhold_steps: int = 100,
        withhold_until: int | None = None,
        on_illegal: str = "raise",
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
        log: bool = False,
        workers: int = 1,
        **options: Any,
    ) -> None:
        self.closed = True  # Gymnasium 1.2 closes a dropped batch, even one that was refused here
        self.games = settings.find_games(game, options)
        self.game = self.games[0]
        self.num_envs = settings.count("num_envs", num_envs, settings.MAX_ENVS)
        self.autoreset_mode = _autoreset_mode(autoreset_mode)
        self.metadata = rendering.metadata(autoreset_mode=self.autoreset_mode)
        self._encoding = encoding.Encoding(self.game, observation, dtype)
        self._renderer = rendering.Renderer(render_mode)
        self.render_mode = self._renderer.mode
        self._starts = settings.starts_of(self.games, starts, start_share)
        self._curriculum = settings.curriculum_of(
            self.game, withhold, withhold_steps, withhold_until, self.num_envs
        )
        chosen = settings.batch_settings(
            self._starts,
            settings.reward_of(self.game, reward, gamma, progress_weight),
            self._curriculum,
            teammates=teammates,
            seat=seat,
            on_illegal=on_illegal,
            max_episode_steps=max_episode_steps,
            autoreset=_AUTORESET[self.autoreset_mode],
            log=log,
        )
        count = min(settings.count("workers", workers, MAX_WORKERS), self.num_envs)
        self._games: Shard | Workers = (
            Shard(0, self.num_envs, chosen, self._encoding)
            if count == 1
            else Workers(self.num_envs, count, chosen, self._encoding)
        )
        self.closed = False
        self.single_observation_space = self._encoding.observation_space()
        self.single_action_space = spaces.Discrete(self.game.num_actions)
        self.single_state_space = self._encoding.state_space()
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        _warn_if_interpreted()
        encoding.keep_freed_memory()

    # These two are made on demand: a batched box keeps four arrays as large as an observation.

    @cached_property
    def observation_space(self) -> spaces.Space[Any]:  # type: ignore[override]
        return batch_space(self.single_observation_space, self.num_envs)

    @cached_property
    def state_space(self) -> spaces.Space[Any]:
        return batch_space(self.single_state_space, self.num_envs)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Any, dict[str, Any]]:
        """Start new games.

        Args:
            seed: One seed for the whole batch, or a list that deals `game.new(seed)` in each
                environment.
            options: `"states"` has a `State` to play on from, or None, for each environment.
                `"reset_mask"` has a boolean for each, and only those that are true are reset.
        """
        chosen = np.asarray((options or {}).get("reset_mask", [True] * self.num_envs))
        if chosen.shape != (self.num_envs,) or chosen.dtype != np.bool_:
            raise OptionError(f"reset_mask must hold {self.num_envs} booleans")
        exact = isinstance(seed, list | tuple | range) or np.ndim(seed) > 0  # type: ignore[arg-type]
        seeds, states = self._seeds(seed, exact), self._states(options or {}, chosen)
        if not chosen.all():
            self._games.check_ready()
        if seed is not None and not exact:
            super().reset(seed=check_seed(seed))
        observations, *_, info = self._present(
            self._games.reset(chosen.tolist(), seeds, states, exact)
        )
        return observations, info

    def step(self, actions: Any) -> tuple[Any, Array, Array, Array, dict[str, Any]]:
        given = actions
        if not isinstance(given, np.ndarray):
            given = actions.tolist() if hasattr(actions, "tolist") else actions  # such as a tensor
        listed = isinstance(given, Sequence) or np.ndim(given) > 0
        if not listed or len(given) != self.num_envs:
            raise IllegalActionError(f"step needs a sequence of {self.num_envs} actions")
        return self._present(self._games.step(given))

    def action_masks(self) -> Array:
        """The info's `action_mask` as booleans."""
        return self._games.masks()

    def state(self) -> Array:
        """For central critics: each observation, followed by its game's secrets."""
        return self._games.critic_inputs()

    def final_state(self, index: int) -> Array:
        """Every seat's critic input in the game that the last step ended in one environment.

        A learner that follows each seat bootstraps from these after a truncation. A row starts
        with that seat's observation.
        """
        last = self._last(index)
        seats = range(last.game.players)
        return self._encoding.features(np.array([last.game.full_tensor(last, at) for at in seats]))

    def views(self) -> list[View]:
        """The view behind each observation, so that any agent can choose the actions."""
        return [View(state, seat) for state, seat in self._games.positions()]

    def positions(self) -> list[State]:
        """A copy of each current game, secrets and all, for a teacher that looks ahead."""
        return [state.clone() for state, _ in self._games.positions()]

    def potentials(self) -> NDArray[np.float64]:
        """The potential of each current game. With rival teams it is that of the first role."""
        return np.array([state.game.rules.potential(state) for state, _ in self._games.positions()])

    def final_view(self, index: int, seat: int) -> tuple[View, float]:
        """A seat's last view and its result, in the game that the last step ended there."""
        last = self._last(index)
        return last.view(seat), last.returns()[seat]

    def final_potential(self, index: int) -> float:
        """The potential of the game that the last step ended there, to shape a truncation."""
        last = self._last(index)
        return last.game.rules.potential(last)

    def game_seeds(self) -> list[int | None]:
        """The seeds with which `reset` deals the current games. None for one from a given state."""
        return self._games.seeds()

    def render(self) -> tuple[Any, ...] | None:
        """A frame for each environment. The `human` window shows the first."""
        if self.render_mode in ("ansi", "rgb_array"):
            return tuple(self._renderer.render(view) for view in self.views())
        self._renderer.render(self.views()[0])
        return None

    def close_extras(self, **kwargs: Any) -> None:
        self._games.close()
        self._renderer.close()

    def _last(self, index: int) -> State:
        state = self._games.ended_state(range(self.num_envs)[index])
        if state is None:
            raise OptionError(f"no game has ended in environment {index} in the last step")
        return state

    def _seeds(self, seed: Any, exact: bool) -> list[int | None]:
        if seed is None:
            return [None] * self.num_envs
        if not exact:
            return [derive_seed(seed, "environment", index) for index in range(self.num_envs)]
        if len(seed) != self.num_envs:
            raise OptionError(f"{len(seed)} seeds were given for {self.num_envs} environments")
        return [None if own is None else check_seed(own) for own in seed]

    def _states(self, options: dict[str, Any], chosen: Array) -> list[State | None]:
        """Gymnasium's own vectors give one `state` to every environment, so this one does too."""
        states = options.get("states")
        if states is None:
            states = [options.get("state") if wanted else None for wanted in chosen.tolist()]
        if not isinstance(states, Sequence | np.ndarray) or len(states) != self.num_envs:
            raise OptionError(f"states must be a list of {self.num_envs}, each a State or None")
        for index, state in enumerate(states):
            if state is not None:
                self._starts.variant_of_state(state, f"the state for environment {index}")
                if not chosen[index]:
                    raise OptionError(f"environment {index} has a state, but reset_mask skips it")
        return list(states)

    def _present(self, report: Report) -> tuple[Any, Array, Array, Array, dict[str, Any]]:
        info: dict[str, Any] = report.columns
        reward, terminated = info.pop("reward"), info.pop("terminated")
        truncated = info.pop("truncated")
        if self.autoreset_mode is AutoresetMode.SAME_STEP:
            info |= self._finals(report)
        if self.render_mode == "human":
            self.render()
        observations = self._encoding.observation(report.observations, info["action_mask"])
        return observations, reward, terminated, truncated, info

    def _finals(self, report: Report) -> dict[str, Any]:
        """Gymnasium's same-step keys. They are always there, with zeros for running games."""
        done = np.zeros(self.num_envs, np.bool_)
        done[report.ended] = True
        final = {
            key: values.copy() if key in _RESULTS else np.zeros(values.shape, values.dtype)
            for key, values in {"observation": report.observations, **report.columns}.items()
        }
        final["action_mask"][:, WAIT] = 1
        for key, values in report.finals.items():
            final[key][report.ended] = values
        return {
            "final_obs": self._encoding.observation(final.pop("observation"), final["action_mask"]),
            "_final_obs": done,
            "final_info": final,
            "_final_info": done.copy(),
        }


def make_vec(game: settings.Games, num_envs: int = 1, **arguments: Any) -> BatchEnv:
    """Many games stepped in one compiled loop, as a Gymnasium `VectorEnv`.

    Args:
        game: A game's name or a loaded game. Given a list of option sets of one game, one is drawn
            for each episode.
        num_envs: The number of games in progress.
        **arguments: The game's options, such as `players=3`, and any of those below.

    Keyword Args:
        teammates: Who plays the other seats: an agent spec such as `"scripted"`, a function from
            the game to a new agent, or a list to draw from for each game. By default the learner
            plays every seat in turn.
        seat: The learner's seat beside teammates: a number (default 0) or `"random"`.
        observation: `"vector"`, or `"dict"` to have the action mask inside.
        dtype: `"uint8"`, or `"float32"` for each feature divided by its bound.
        reward: `"sparse"` (1 for a win), `"progress"` or `"shaped"`.
        progress_weight: For `"progress"`, the `w` in `(1 - w) * won + w * progress`. Default 0.5.
            `"shaped"` takes it too, and there it defaults to 0.
        gamma: For `"shaped"`, the learner's discount. Default 0.99.
        starts: Where games begin instead of the deal: `"scripted"` for a random point of a
            scripted game, or a function from a seed to a `State`.
        start_share: The share of games that begin there. Default 1.
        withhold: Names of actions, or of groups of them, to hide from the mask early in a game.
        withhold_steps: They are hidden for 1 to this many decisions. Default 100.
        withhold_until: The number of steps, over all environments, by which that has faded out.
        on_illegal: `"raise"`, or `"substitute"` to play a random legal action instead.
        autoreset_mode: `"next_step"`, `"same_step"` or `"disabled"`.
        max_episode_steps: Truncate a game after this many of the learner's steps.
        render_mode: `"ansi"`, `"rgb_array"` or `"human"`.
        log: Keep each game's log, for `view.events()`.
        workers: The number of processes that step the games, this one included. Default 1.
    """
    return BatchEnv(game, num_envs, **arguments)


def _autoreset_mode(mode: AutoresetMode | str) -> AutoresetMode:
    """The mode itself, Gymnasium's word for it ("SameStep"), or its name ("same_step")."""
    for known in AutoresetMode:
        if mode in (known, known.value):
            return known
    names = [known.name.lower() for known in AutoresetMode]
    return AutoresetMode[settings.choice("autoreset_mode", mode, *names).upper()]


@cache
def _warn_if_interpreted() -> None:
    if batch.__file__.endswith(".py"):
        warnings.warn(
            "arkham_envs is not compiled, so this batch is many times slower; with a C compiler "
            'present, run "pip install ." in a clone',
            RuntimeWarning,
            stacklevel=4,
        )
