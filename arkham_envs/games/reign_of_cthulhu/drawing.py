from arkham_envs.games.reign_of_cthulhu.state import ReignState


def draw(state: ReignState, seat: int) -> str:
    return '<svg xmlns="http://www.w3.org/2000/svg" width="10" height="10"/>'
