"""Reading a run's settings from their layers: the defaults, files, and the command line."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import arkham_envs
from arkham_agents.benchmark.tasks import select
from arkham_agents.loading import FACTORY
from arkham_envs import ArkhamError, FormatError, OptionError
from arkham_envs.storage import SAME_GAME, check_format, parse_toml, read_toml, user_path, validate
from arkham_envs.utils import match_name, settle, suggest
from arkham_train.config import ALGORITHMS, KIND, SETTINGS, VERSION, Config, Names

CONFIGS = Path(__file__).parent / "configs"
TRAINER_FILE = "trainer.safetensors"  # in a run's folder
MAX_DECISIONS = 1 << 22  # in one rollout, at a kilobyte or two each
TABLES = ("stamp", "options", *ALGORITHMS)
STAMP_KEYS = ("format", "format_version", *(key for key in SAME_GAME if key != "options"))
SELF_PLAYING = ("mappo", "ppo", "pqn", "imitation", "aggrevate")
NOT_IN = {
    "sb3": ("mix", "partners", "memory", "residual", "imitation_weight", "progress_fade"),
    "pqn": ("imitation_weight",),
    "aggrevate": ("imitation_weight",),
}
# In an agent's spec, also after "ROLE=". The names before the colon are the built-in kinds.
_MODULE = re.compile(r"(?:^|=)\s*(?!(?i:scripted|search|partners|llm)\s*:)\w[\w.-]*:\w")


class Layer(NamedTuple):
    source: str  # for messages
    table: Mapping[str, Any]
    saved: bool = False  # by a run, which may be anybody's; the user writes the other layers


def load_config(game: str, /, *files: str | Path, **settings: Any) -> Config:
    """The defaults, overlaid by the game's own file, then by `files`, then by `settings`.

    In each layer, a table `options` holds game options, and a table named after an algorithm
    holds settings for that one alone. A run's saved config takes the place of the game's own file.

    Args:
        game: The game's name.
        files: TOML files of settings.
        settings: The fields of `Config`.

    Raises:
        ArkhamError: A key or a value is wrong, or a run's saved config names a module to import
            that no later layer names again.
    """
    name = arkham_envs.game_spec(game).name
    layers = [_read(user_path(file), name) for file in files]
    layers.append(Layer("", _check_layer(settings, name)))
    users = len(layers)
    if (own := CONFIGS / f"{name}.toml").is_file() and not any("stamp" in x.table for x in layers):
        layers.insert(0, _read(own, name))

    algo = next((x.table["algo"] for x in reversed(layers) if "algo" in x.table), Config.algo)
    values: dict[str, Any] = {}
    options: dict[str, Any] = {}
    origins: dict[str, Layer] = {}
    for layer in layers:
        options |= layer.table.get("options", {})
        for table in (layer.table, layer.table.get(algo, {})):
            changes = {key: value for key, value in table.items() if key in SETTINGS}
            values |= _implied(table) | changes
            origins |= dict.fromkeys(changes, layer)
    given = frozenset(key for key, layer in origins.items() if layer in layers[-users:])
    config = Config(**values, game=name, options=options, given=given)
    for key in modules_named(config):
        if origins[key].saved:
            raise OptionError(
                f"{origins[key].source}{key} = {values[key]!r:.200} names a module, and a saved "
                f"run never imports one; if you trust it, name it yourself with --set {key}=..."
            )
    _check_together(config)
    return config


def task_settings(name: str) -> tuple[str, dict[str, Any]]:
    """The game of a task of the benchmark, and the settings that train on it."""
    tasks = select([name])  # one name may stand on several tracks, of which self-play is first
    if tasks[0].name != name.strip().casefold().replace("-", "_"):
        known = ", ".join(dict.fromkeys(task.name for task in tasks))
        raise OptionError(f"{name} is a game, not a task; its tasks are {known}")
    task = select([tasks[0].trained_on])[0] if tasks[0].trained_on else tasks[0]
    options = arkham_envs.load(task.game, **task.variants[0]).options
    settings: dict[str, Any] = {"options": {k: v for k, v in options.items() if v is not None}}
    if len(task.variants) > 1:
        settings["mix"] = [" ".join(f"{k}={v}" for k, v in one.items()) for one in task.variants]
    if task.side:
        settings |= {"side": task.side, "opponents": [task.opponents]}
    return task.game, settings


def parse_setting(text: str) -> tuple[str, Any]:
    """`key=value` from a command line. The value is TOML, or else plain text."""
    key, equals, value = (part.strip() for part in text.partition("="))
    if not equals:
        raise OptionError(f"a setting is written key=value, not {text!r}")
    key = _fold(key)
    _known(key)
    try:
        return key, parse_toml(f"value = {value}")["value"]
    except FormatError:
        return key, value


def modules_named(config: Config) -> list[str]:
    """The settings that make a run import the user's code."""
    keys = ["algo", "network", "partners"]
    keys += ["teacher"] * config.taught + ["opponents"] * bool(config.side)
    specs = {key: getattr(config, key) for key in keys}
    return [
        key
        for key, value in specs.items()
        if any(
            ":" in spec if key in ("algo", "network") else names_module(spec)
            for spec in ([value] if isinstance(value, str) else value)
        )
    ]


def names_module(agent: str) -> bool:
    return _MODULE.search(agent) is not None


def _implied(table: Mapping[str, Any]) -> dict[str, Any]:
    """What a table's settings undo in the layers before it."""
    implied: dict[str, Any] = {}
    if "minutes" in table or "steps" in table:
        implied |= {"minutes": 0.0, "steps": 0}
    if table.get("partners"):
        implied["side"] = ""
    if table.get("channels") or "stamp" in table:  # a saved run that names no network is an mlp
        implied["network"] = "mlp"
    return implied


def _check_together(config: Config) -> None:
    if not config.minutes and not config.steps:
        raise OptionError("training needs a budget: set minutes or steps above 0")
    if config.envs * config.rollout > MAX_DECISIONS:
        raise OptionError(f"envs times rollout must be at most {MAX_DECISIONS:,}")
    for key in NOT_IN.get(config.algo, ()):
        if getattr(config, key):
            raise OptionError(f"{config.algo} cannot train with {key}; use mappo or ppo")
    if config.channels and config.network != "mlp":
        raise OptionError(f"channels is a part of the network mlp, not of {config.network}")
    if config.residual and (config.network != "schema" or config.algo not in ALGORITHMS):
        raise OptionError("residual needs the network schema and a built-in algorithm")
    if config.embedding_rate != 1 and (
        config.network != "schema" or config.algo not in SELF_PLAYING
    ):
        raise OptionError(
            f"embedding_rate needs the network schema, and one of {', '.join(SELF_PLAYING)}"
        )
    if config.custom_network and (config.memory or config.sharpen != 1):
        key = "memory" if config.memory else "sharpen"
        raise OptionError(f"{key} needs a built-in network, not {config.network}")
    if config.progress_fade and not arkham_envs.game_spec(config.game).cooperative:
        raise OptionError(f"progress_fade needs a cooperative game, not {config.game}")
    by_seat = config.algo in SELF_PLAYING or (config.side and config.algo != "sb3")
    if config.shapes_rivals and not by_seat:
        raise OptionError(f'with rival teams {config.algo} has no dense reward; use "progress"')
    if config.side:
        roles = arkham_envs.game_spec(config.game).roles
        for side in sorted({*config.sides} - {*roles}):
            hint = suggest(side, roles) if roles else "all of its seats are on one side"
            raise OptionError(f"side: {config.game} has no role {side!r}; {hint}")
        if config.partners or not config.opponents:
            raise OptionError("side needs opponents for the other roles, and takes no partners")


def _read(path: Path, game: str) -> Layer:
    table = read_toml(path)
    try:
        checked = _check_layer(table, game)
    except ArkhamError as error:
        raise type(error)(f"{path}: {error}") from None
    in_run = path.name == "config.toml" and path.with_name(TRAINER_FILE).exists()
    return Layer(f"{path}: ", checked, in_run or "stamp" in checked)


def _check_layer(layer: Mapping[str, Any], game: str) -> dict[str, Any]:
    checked: dict[str, Any] = {}
    for key, value in _folded(layer).items():
        if key not in TABLES:
            _known(key, *TABLES)
            checked[key] = _check_setting(key, value)
        elif not isinstance(value, Mapping):
            raise OptionError(f"{key} must be a table, not {value!r}")
        elif key == "stamp":
            checked[key] = _check_stamp(_folded(value), game)
        elif key == "options":
            checked[key] = _check_options(_folded(value), game)
        elif "algo" in (value := _folded(value)):
            raise OptionError(f"algo cannot be set inside the table {key}")
        else:
            checked[key] = {name: _check_setting(name, item) for name, item in value.items()}
    return checked


def _fold(key: str) -> str:
    return key.strip().casefold().replace("-", "_")


def _folded(table: Mapping[str, Any]) -> dict[str, Any]:
    folded = {}
    for key, value in table.items():
        if _fold(key) in folded:
            raise OptionError(f"{_fold(key)} is given twice, in different spellings")
        folded[_fold(key)] = value
    return folded


def _check_stamp(table: dict[str, Any], game: str) -> dict[str, Any]:
    for key in table:
        if key not in STAMP_KEYS:  # a line added at the end of a run's config lands here
            hint = "move it above the tables" if key in SETTINGS else suggest(key, STAMP_KEYS)
            raise OptionError(f"the table stamp has no key {key!r}; {hint}")
    if check_format(table, KIND, VERSION).get("game") != game:
        raise OptionError(f"this config is for {table.get('game')!r}, not {game!r}")
    return table


def _check_options(table: dict[str, Any], game: str) -> dict[str, Any]:
    """Checked here as well as on loading the game, so that the error can name the file."""
    spec = arkham_envs.game_spec(game)
    own = {key: value for key, value in table.items() if key != "content"}
    for key in own.keys() & SETTINGS.keys() - {option.name for option in spec.options}:
        raise OptionError(f"{key} is a setting, not an option; move it above the tables")
    settle(game, spec.options, own)
    _check_text("content", table.get("content"))
    return table


def _known(key: str, *tables: str) -> None:
    if key not in SETTINGS:
        raise OptionError(f"there is no setting {key!r}; {suggest(key, [*SETTINGS, *tables])}")


def _check_setting(key: str, value: Any) -> Any:
    _known(key)
    kind: Any = SETTINGS[key].type
    if kind == Names and isinstance(value, str):
        value = [value]
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**63:
        value = int(value)  # as in steps = 1e6
    try:
        value = validate(kind, value, field=key)
    except FormatError as error:
        raise OptionError(str(error)) from None
    for item in value if isinstance(value, tuple) else [value]:
        _check_text(key, item)
    choices = SETTINGS[key].metadata["choices"]
    if key in ("algo", "network") and FACTORY.fullmatch(value.strip()):
        return value.strip()
    if key == "side":
        return _fold(value)
    return match_name(key, value, choices) if choices else value


def _check_text(key: str, value: object) -> None:
    if isinstance(value, str) and any(letter < " " for letter in value):
        raise OptionError(
            f"{key} holds a control character: {value!r:.200}; "
            "write a Windows path with / or in single quotes"
        )
