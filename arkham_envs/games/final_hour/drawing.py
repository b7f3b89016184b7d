from arkham_envs.games.final_hour.state import FinalHourState


def draw(state: FinalHourState, seat: int) -> str:
    return '<svg xmlns="http://www.w3.org/2000/svg" width="10" height="10"/>'
