from arkham_envs.games.unfathomable.state import ShipState


def hand(state: ShipState, seat: int) -> list[tuple[str, str]]:
    return []
