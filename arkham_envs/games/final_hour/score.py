"""How well a game is going: the progress score, and the potential that shapes rewards."""

from mypy_extensions import i64

from arkham_envs.games.final_hour.components import NONE, ROUNDS, SYMBOLS
from arkham_envs.games.final_hour.state import FinalHourState


def symbols_found(state: FinalHourState) -> i64:
    found: i64 = 0
    for symbol in range(SYMBOLS):
        found += state.found[symbol]
    return found


def progress(state: FinalHourState) -> float:
    """1 for a win. Otherwise up to 0.9, for clues found, rounds reached and a near miss."""
    if state.winners:
        return 1.0
    scored = 0.0 if state.score == NONE else float(state.score) / float(state.content.needed)
    return 0.4 * float(symbols_found(state)) / 8 + 0.2 * float(state.round) / ROUNDS + 0.3 * scored


def potential(state: FinalHourState) -> float:
    """Rises with the clues found, the room left on the site and the weakest one's health."""
    content = state.content
    weakest = content.full_health
    for investigator in range(content.team):
        weakest = min(weakest, state.health[investigator])
    room = float(state.room(content.site)) / float(content.board.slots[content.site])
    return 0.05 * float(symbols_found(state)) + 0.1 * room + 0.02 * float(weakest)
