from arkham_envs.games.death_may_die.state import DeathState


def hand(state: DeathState, seat: int) -> list[tuple[str, str]]:
    return []
