from arkham_envs.games.reign_of_cthulhu.state import ReignState


def hand(state: ReignState, seat: int) -> list[tuple[str, str]]:
    return []
