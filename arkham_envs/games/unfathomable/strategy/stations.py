"""What the deciding seat could do in each space, and so where it wants to stand."""

from typing import Final

from mypy_extensions import i64

from arkham_envs.core.piles import bit, has, lowest
from arkham_envs.games.unfathomable.components import DAMAGE, FUEL, NO_ATTACKS, SANITY, SHUNNED
from arkham_envs.games.unfathomable.hands import Discard
from arkham_envs.games.unfathomable.harm import Repair, undisturbed
from arkham_envs.games.unfathomable.ship import (
    BOILER,
    BRIDGE,
    CHAPEL,
    D1,
    DECK,
    DEEP_ONE,
    GALLEY,
    NONE,
    PASSENGER,
    SICK_BAY,
    SPACES,
)
from arkham_envs.games.unfathomable.strategy.outlook import Outlook

FOOD: Final = 1
REPAIR: Final = Repair()


def hit_chance(figure: i64, bonus: i64) -> float:
    return float(min((5 if figure == DEEP_ONE else 3) + bonus, 8)) / 8.0


def fight(outlook: Outlook, space: i64) -> float:
    state, best = outlook.state, 0.0
    enemies = state.present[space] & state.enemies_of(outlook.me)
    if enemies == 0 or state.ruled_by(outlook.me, NO_ATTACKS):
        return 0.0
    bonus: i64 = 1 if state.held[outlook.me] & state.content.weapons else 0
    while enemies:
        figure = lowest(enemies)
        enemies &= enemies - 1
        best = max(best, outlook.side * hit_chance(figure, bonus) * outlook.defeat(figure, space))
    return best


def rescue(outlook: Outlook, space: i64) -> float:
    """The gain from the rescue action, with which a revealed traitor defeats a passenger."""
    state = outlook.state
    if not has(DECK, space) or state.passengers[space] + state.passengers[space - D1] == 0:
        return 0.0
    if outlook.revealed:
        free = undisturbed(state, outlook.me, space)
        return outlook.side * outlook.defeat(PASSENGER, space) if free else 0.0
    if state.ruled_by(outlook.me, SHUNNED):
        return 0.0
    number = state.passengers[space] if state.content.expansion else min(state.passengers[space], 1)
    saved = -float(number) * outlook.standing(PASSENGER, space)
    if state.passengers[space - D1]:
        saved = max(saved, -outlook.standing(PASSENGER, space - D1))
    return outlook.side * (saved + (outlook.style.ally if state.content.expansion else 0.0))


def _room(outlook: Outlook, space: i64) -> float:
    state, me = outlook.state, outlook.me
    if space < BRIDGE or outlook.revealed or not undisturbed(state, me, space):
        return 0.0
    effect = state.content.rooms[space - BRIDGE]
    if has(state.damaged, space):
        card = state.content.cards[DAMAGE][state.damage[space]]
        effect = Discard(0, card.cost, card.kinds, False, REPAIR)
    elif has(state.done[me], space):
        return 0.0
    return outlook.side * outlook.under(effect, me, space, NONE, NONE, 0)


def task(outlook: Outlook, space: i64) -> float:
    """The deciding seat's gain from its best basic action in a space."""
    if not outlook.tasks:
        outlook.tasks = [0.0] * SPACES  # a room's action may itself move someone
        found = [0.0] * SPACES
        for at in range(i64(D1), i64(SICK_BAY)):
            found[at] = max(max(fight(outlook, at), rescue(outlook, at)), _room(outlook, at))
        outlook.tasks = found
    return outlook.tasks[space]


def perch(outlook: Outlook, space: i64) -> float:
    """The gain from ending the turn in a space. A traitor blocks rooms, and can ransack three."""
    if outlook.revealed and has(bit(CHAPEL) | bit(GALLEY) | bit(BOILER), space):
        resource = FUEL if space == BOILER else FOOD if space == GALLEY else SANITY
        blocked = outlook.style.boiler if space == BOILER else 0.0
        return outlook.side * 0.4 * (outlook.change(resource, -1) - blocked)
    return -outlook.hazard(space)


def appeal(outlook: Outlook, space: i64, actions: i64) -> float:
    """The gain from being in a space with so many actions left."""
    share = 1.0 if actions > 0 else outlook.style.next_turn
    return share * task(outlook, space) + perch(outlook, space)
