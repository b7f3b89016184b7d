from arkham_envs.games.final_hour.state import FinalHourState


def describe(state: FinalHourState, seat: int) -> str:
    return f"Round {state.round}."
