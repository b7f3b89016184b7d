from arkham_envs.games.reign_of_cthulhu.state import ReignState


def describe(state: ReignState, seat: int) -> str:
    return f"Turn {state.turn}."
