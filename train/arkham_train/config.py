"""Every setting of a run."""

# ruff: noqa: RUF009 - `setting` only makes a field

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Annotated, Any

import tomli_w
from annotated_types import Interval, MaxLen

import arkham_envs
from arkham_agents.policy.checkpoint import Channels, Memory, Width, Widths
from arkham_envs import Game, OptionError
from arkham_envs.storage import Count, Share, stamp, user_path

ALGORITHMS = ("mappo", "ppo", "pqn", "sb3", "imitation", "aggrevate")
NETWORKS = ("schema", "mlp")
KIND = "config"
VERSION = 2
PAID_PROGRESS = ("progress", "dense")

Amount = Annotated[float, Interval(ge=0, le=1e9)]
Names = Annotated[tuple[str, ...], MaxLen(256)]


def setting(default: Any, doc: str, *choices: str) -> Any:
    """A field of `Config`, with its line in the manual."""
    return field(default=default, metadata={"doc": doc, "choices": choices})


@dataclass(frozen=True)
class Config:
    """A run's settings. Make one with `load_config`, which adds the game's own and checks them.

    The manual's page on training lists each setting, with its default and meaning.

    Attributes:
        game: The game's name.
        options: Its options, as for `arkham_envs.load`.
        given: The names of the settings that the user chose.
        first_revision: Of an `mlp` network that was first trained on an earlier one.
    """

    algo: str = setting(
        "mappo",
        "`mappo`, `ppo`, `pqn`, `sb3`, `imitation`, `aggrevate`, or `module:Learner`.",
        *ALGORITHMS,
    )
    start: str = setting("", "A run's folder, a checkpoint or `pretrained` to start from.")
    sharpen: Annotated[float, Interval(ge=0.01, le=100)] = setting(
        1.0, "The inverse temperature that multiplies the logits of `start`."
    )
    seed: Count = setting(0, "Seeds the network and the training games.")
    minutes: Amount = setting(10.0, "Training time over the whole run; 0 is no limit.")
    steps: Count = setting(0, "Decisions over the whole run; 0 is no limit.")
    device: str = setting("cpu", "A torch device, such as `cuda`.")
    processes: Annotated[int, Interval(ge=1, le=256)] = setting(
        1, "Local processes that each play `envs` games and average their gradients."
    )
    threads: Annotated[int, Interval(ge=1, le=1024)] = setting(1, "For torch, in each process.")
    precision: str = setting(
        "auto",
        "Of matrix products. `auto` is bfloat16 where the hardware has it.",
        *("auto", "float32", "bfloat16"),
    )

    envs: Annotated[int, Interval(ge=1, le=65_536)] = setting(256, "Games played side by side.")
    rollout: Annotated[int, Interval(ge=2, le=65_536)] = setting(
        32, "Decisions of each game between updates."
    )
    mix: Names = setting((), "Changes of options, of which each game draws one.")
    partners: Names = setting((), "Agents or pools that take all seats but one.")
    partner_share: Share = setting(1.0, "The share of the games that have partners.")
    side: str = setting("", "The role to learn, or several with commas; empty learns all at once.")
    opponents: Names = setting(("scripted",), "Agents for the other roles; each game draws one.")
    max_episode_steps: Annotated[int, Interval(ge=0, le=2**31)] = setting(
        0, "Truncate longer games; 0 is no limit."
    )
    reward: str = setting(
        "sparse",
        "`sparse`, `shaped`, `progress` or `dense`.",
        *("sparse", "shaped", *PAID_PROGRESS),
    )
    progress_weight: Share = setting(0.5, "Of the progress score, in `progress` and `dense`.")
    progress_fade: Share = setting(0.0, "The share of that weight that is gone by the run's end.")
    start_share: Share = setting(0.0, "The share of games that start within a scripted game.")
    final_start_share: Share = setting(0.0, "What `start_share` falls to by the end of the run.")
    withhold: Names = setting((), "Actions that the curriculum holds back, by name.")
    withhold_steps: Annotated[int, Interval(ge=1, le=2**31)] = setting(
        100, "A held-back game goes without them for up to this many decisions."
    )
    withhold_until: Share = setting(
        0.5, "The share of the run by which the curriculum has faded out."
    )

    network: str = setting("schema", "`schema`, `mlp`, or `module:function`.", *NETWORKS)
    hidden: Widths = setting((128, 128), "Layer widths.")
    embedding: Width = setting(32, "In `schema`, the width of each action's key.")
    residual: bool = setting(False, "In `schema`, whether it is told the script's action.")
    memory: Memory = setting(0, "The units of a GRU; 0 is a policy without one.")
    channels: Channels = setting(0, "In `mlp`, for each place on the board; 0 reads none.")
    critic: Widths = setting((128,), "The critic's own layers.")

    teacher: str = setting("scripted", "The agent to imitate.")
    teacher_share: Share = setting(
        0.5, "In `imitation`, the share of moves that the teacher makes; it falls to 0."
    )
    imitation_weight: Amount = setting(0.0, "Of imitation in PPO's loss; it falls to 0.")
    rivals: Annotated[int, Interval(ge=1, le=256)] = setting(
        3, "In `aggrevate`, the most actions that are played out besides the script's."
    )
    samples: Annotated[int, Interval(ge=1, le=10_000)] = setting(
        1, "The determinizations in which each of them is."
    )
    turns: Annotated[int, Interval(ge=0, le=1000)] = setting(
        0, "The turns that begin before such a playout is cut short; 0 is as in `search`."
    )
    margin: Share = setting(0.001, "The win chance that leaving the script is charged.")

    learning_rate: Share = setting(2e-3, "Adam's at the start; it falls linearly to 0.")
    embedding_rate: Annotated[float, Interval(gt=0, le=1000)] = setting(
        1.0, "In `schema`, multiplies that rate for the vectors of single actions and of groups."
    )
    weight_decay: Share = setting(0.0, "Adam's, decoupled as in AdamW.")
    epochs: Annotated[int, Interval(ge=1, le=1000)] = setting(2, "Passes over each rollout.")
    minibatch: Annotated[int, Interval(ge=2, le=2**31)] = setting(
        1024, "Decisions in each gradient step, in each process."
    )
    gamma: Share = setting(1.0, "The discount for each of the learner's steps.")
    gae_lambda: Share = setting(0.9, "The trace decay of GAE, or in `pqn` of Q(λ).")
    clip: Share = setting(0.2, "PPO's limit on the change of a probability ratio.")
    entropy_weight: Amount = setting(0.02, "The weight of the entropy bonus.")
    barrier_weight: Amount = setting(0.0, "Of the log barrier, which keeps rare actions in play.")
    value_weight: Amount = setting(10.0, "The weight of the critic's loss, or of the Q loss.")
    max_grad_norm: Amount = setting(0.5, "Longer gradients are scaled down to this.")
    epsilon: Share = setting(0.02, "In `pqn`, the final share of random moves.")
    epsilon_until: Share = setting(0.1, "The share of the run over which that falls from 1.")

    save_seconds: Amount = setting(30.0, "Time between checkpoints.")
    keep_every: Count = setting(0, "Decisions between checkpoints that are kept; 0 keeps none.")
    eval_every: Count = setting(0, "Decisions between held-out evaluations; 0 makes none.")
    curve_games: Annotated[int, Interval(ge=1, le=10**6)] = setting(
        200, "Games of each of those evaluations."
    )
    eval_games: Annotated[int, Interval(ge=0, le=10**6)] = setting(
        2000, "Games of the closing evaluation; 0 skips it."
    )
    eval_seed: Count = setting(0, "Names the evaluations' games.")

    game: str = ""
    options: Mapping[str, Any] = field(default_factory=dict)
    given: frozenset[str] = field(default=frozenset(), compare=False)
    first_revision: int = 0

    @property
    def central(self) -> bool:
        """Whether the critic sees the game's secrets."""
        return self.algo == "mappo" and not self.custom_network

    @property
    def custom_network(self) -> bool:
        return self.network not in NETWORKS

    @property
    def taught(self) -> bool:
        return self.algo == "imitation" or self.imitation_weight > 0

    @property
    def sides(self) -> tuple[str, ...]:
        """The roles that the environments learn, in turn. Evaluations score the first."""
        return tuple(role.strip() for role in self.side.split(","))

    @property
    def shapes_rivals(self) -> bool:
        """Whether the trainer pays the potential itself, as no batch does with rival teams."""
        return self.reward == "dense" and not arkham_envs.game_spec(self.game).cooperative

    def load_game(self) -> Game:
        return arkham_envs.load(self.game, **self.options)

    def load_mix(self) -> list[Game]:
        """A game for each entry of `mix`, which is written as "players=3 difficulty=normal"."""
        games = []
        for entry in self.mix:
            pairs = [word.partition("=") for word in entry.split()]
            if not all(key and value for key, _, value in pairs):
                raise OptionError(f"an entry of mix is written key=value key=value, not {entry!r}")
            changes = {key.casefold(): value for key, _, value in pairs}
            games.append(arkham_envs.load(self.game, **{**self.options, **changes}))
        return games

    def batch_arguments(self) -> dict[str, Any]:
        """The keywords for `make_vec` or `make_sb3` that these settings stand for."""
        dense = self.reward == "dense"
        return {
            "num_envs": self.envs,
            "reward": "progress" if self.shapes_rivals else "shaped" if dense else self.reward,
            "gamma": 1.0 if dense else self.gamma,
            "progress_weight": self.progress_weight if self.reward in PAID_PROGRESS else None,
            "starts": "scripted" if self.start_share else None,
            "start_share": self.start_share,
            "withhold": self.withhold,
            "withhold_steps": self.withhold_steps,
            "max_episode_steps": self.max_episode_steps or None,
            "dtype": "uint8",  # the networks scale their own input
        }

    def set_shares(self, env: Any, run_fraction: float) -> None:
        """Set a batch's shares of late starts and held-back games for this point of the run."""
        fall = max(self.start_share - self.final_start_share, 0)
        env.start_share = self.start_share - fall * run_fraction
        until = self.withhold_until
        active = self.withhold and run_fraction < until
        env.withhold_share = min(1.0, 2 * (1 - run_fraction / until)) if active else 0.0

    def to_toml(self, game: Game) -> str:
        """A file that `load_config` reads back to these settings."""
        header = stamp(game, KIND, VERSION)
        options = header.pop("options")
        if self.options.get("content") is not None:
            options["content"] = str(user_path(self.options["content"]).resolve())
        values = {name: getattr(self, name) for name in SETTINGS}
        options = {name: value for name, value in options.items() if value is not None}
        return tomli_w.dumps({**values, "options": options, "stamp": header})


SETTINGS = {entry.name: entry for entry in fields(Config) if entry.metadata}
