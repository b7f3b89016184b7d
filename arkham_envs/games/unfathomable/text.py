from arkham_envs.games.unfathomable.state import ShipState


def describe(state: ShipState, seat: int) -> str:
    return f"Turn {state.turn}."
