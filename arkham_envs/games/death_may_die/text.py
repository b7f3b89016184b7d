from arkham_envs.games.death_may_die.state import DeathState


def describe(state: DeathState, seat: int) -> str:
    return f"Turn {state.turn}."
