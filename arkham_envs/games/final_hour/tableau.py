from arkham_envs.games.final_hour.state import FinalHourState


def hand(state: FinalHourState, seat: int) -> list[tuple[str, str]]:
    return []
