from arkham_envs.games.unfathomable.state import ShipState


def draw(state: ShipState, seat: int) -> str:
    return '<svg xmlns="http://www.w3.org/2000/svg" width="10" height="10"/>'
