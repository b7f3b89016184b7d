"""How each game is searched by default."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    playouts: int = 128  # the most at one decision
    opening: int = 2  # samples in which every action is tried, at that budget
    turns: int = 2  # turns that begin before a playout is cut short, in a game with a value
    caution: float = 1.0  # standard errors by which an action must beat the script's
    ignored: tuple[str, ...] = ()  # groups of actions that are left to the script


SETTINGS = {
    "final_hour": Settings(playouts=480, opening=12, caution=1.5),
    "reign_of_cthulhu": Settings(playouts=200, opening=5, turns=3),
    "death_may_die": Settings(playouts=240, opening=6),
    # Most decisions are talk, with many options that scripted listeners make little of.
    "unfathomable": Settings(
        playouts=192,
        opening=6,
        turns=1,
        ignored=("say", "accuse", "vouch", "saw_loyal", "saw_traitor", "request"),
    ),
}
