from arkham_envs.games.death_may_die.state import DeathState


def draw(state: DeathState, seat: int) -> str:
    return '<svg xmlns="http://www.w3.org/2000/svg" width="10" height="10"/>'
