"""The agent that follows the script until playouts show a better action."""

from arkham_agents.workers import check_count
from arkham_envs import Game, View
from arkham_envs.core.seeds import check_seed, derive_seed


class SearchAgent:
    def __init__(self, game: Game, playouts: int | None = None) -> None:
        self.playouts = 16 if playouts is None else check_count("playouts", playouts, 1_000_000)
        self.script = game.strategy()
        self.reset(0)

    def reset(self, seed: int) -> None:
        self.seed = check_seed(seed)
        self.decisions = 0

    def act(self, view: View) -> int:
        actions, usual = view.legal_actions(), self.script.act(view)
        self.decisions += 1
        wins = dict.fromkeys(actions, 0.0)
        for index in range(self.playouts // len(actions) if len(actions) > 1 else 0):
            sample = view.sample(derive_seed(self.seed, self.decisions, index))
            for action in actions:
                state = sample.clone()
                state.play(action)
                self.script.play_out(state)
                wins[action] += state.returns()[view.seat]
        best = max(actions, key=wins.__getitem__)
        return best if wins[best] > wins[usual] + 3 else usual
