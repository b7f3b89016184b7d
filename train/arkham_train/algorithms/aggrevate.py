"""AggreVaTe (Ross and Bagnell, 2014): learn how well the script does after each action.

At the student's decisions a few actions are played out as `search` would, on common random numbers.
The logits are regressed on the differences, so the largest is that of the best action.
"""

import numpy as np
import torch
from torch import Tensor

from arkham_agents.policy.layers import Floats, Indices
from arkham_agents.search import SearchAgent
from arkham_agents.search.playouts import Trial, scripted_scores
from arkham_envs import Game, View
from arkham_train.algorithms.base import Columns, Figures, Minibatch, RolloutLearner, softmax
from arkham_train.config import Config
from arkham_train.networks.base import Scores
from arkham_train.networks.inputs import Inputs, LegalActions

CHANCE_PER_LOGIT = 0.005
TEMPERATURE = 3.0  # logits behind the script's action that make a rival e times less often tried
LEAST_TRIED = 0.05  # so that an action that is wrongly thought bad is put right
ERROR_WEIGHT = 0.05  # brings the gradients near PPO's, which the critic's weight is set for
IGNORED_LEAD = -0.02  # of any action against the script's, where search leaves it the choice


class AggreVaTe(RolloutLearner):
    def __init__(self, game: Game, config: Config, seed: int) -> None:
        super().__init__(game, config, seed)
        self.searchers = [SearchAgent(one) for one in self.games.batches.games]
        for searcher in self.searchers:
            searcher.reset(seed)
        self._logits = np.zeros(0, np.float32)

    def choose(
        self, legal: LegalActions, logits: Floats, values: Floats
    ) -> tuple[Indices, Floats, Floats]:
        self._logits, places = logits, legal.best(logits)
        return places, np.log(softmax(legal, logits)[places]), values

    def label(self, inputs: Inputs, views: list[View], rows: Indices) -> Columns:
        """The places of the actions tried, the script's first, and their leads over that."""
        legal, batches = inputs.legal, self.games.batches
        tried = np.full((len(views), 1 + self.config.rivals), -1)
        leads = np.zeros(tried.shape, np.float32)
        states, drawn = batches.states(), self._draw(inputs, views, rows)
        for variant, searcher in enumerate(self.searchers):
            trials, cells = [], []
            for row, places in drawn:
                if batches.variants[row] != variant:
                    continue
                tried[row, : len(places)], leads[row, 1 : len(places)] = places, IGNORED_LEAD
                actions = legal.ids[legal.starts[row] + places].tolist()
                played = [at for at, one in enumerate(actions) if one not in searcher.ignored]
                if len(played) > 1 and played[0] == 0:
                    trials.append(Trial(states[row], [actions[at] for at in played]))
                    cells.append((row, played[1:]))
            for cell, found in zip(cells, self._leads(searcher, trials), strict=True):
                leads[cell] = found - self.config.margin
        return {"tried": tried, "leads": leads}

    def _leads(self, searcher: SearchAgent, trials: list[Trial]) -> list[Floats]:
        """Of each trial's later actions over its first.

        The game itself is the first determinization, since no other is drawn exactly.
        """
        samples, every = self.config.samples, []
        for state, actions in trials:
            seeds = self.random.integers(2**63, size=samples - 1).tolist()
            roots = [state, *map(state.view(state.seat).sample, seeds)]
            every += [Trial(root, actions) for root in roots]
        script, turns = searcher.policy.strategy, self.config.turns or searcher.turns
        assert script is not None
        found = scripted_scores(every, script, searcher.value, turns)
        totals = [np.add.reduce(found[at : at + samples]) for at in range(0, len(found), samples)]
        return [(total[1:] - total[0]) / samples for total in totals]

    def _draw(self, inputs: Inputs, views: list[View], rows: Indices) -> list[tuple[int, Indices]]:
        """For some decisions, the script's action and its rivals, as places among the legal ones.

        Playouts go where the choice is in doubt, by priority sampling (Duffield et al., 2007).
        """
        legal, scripted = inputs.legal, inputs.columns.get("scripted")
        if scripted is None:
            scripted, variants = np.zeros(len(views), np.intp), self.games.batches.variants
            scripted[rows] = [
                self.searchers[variants[row]].blueprint.act(views[row]) for row in rows
            ]
        usual = legal.ids == scripted[legal.rows]
        gaps = self._logits - np.add.reduceat(self._logits * usual, legal.starts)[legal.rows]
        priorities = np.maximum(gaps / TEMPERATURE, np.log(LEAST_TRIED))
        priorities += self.random.exponential(size=len(gaps))
        priorities[legal.best(self._logits)] = np.finfo(priorities.dtype).max
        priorities[usual] = np.inf
        order = np.lexsort((-priorities, legal.rows)) - legal.starts[legal.rows]
        counts = np.add.reduceat(priorities > 0, legal.starts).clip(max=1 + self.config.rivals)
        counts *= np.add.reduceat(usual, legal.starts)  # the curriculum may hold the script's back
        starts = legal.starts
        return [(row, order[starts[row] :][: counts[row]]) for row in rows[counts[rows] > 1]]

    def update(self) -> dict[str, float]:
        """`lead` is what the student's choice gains over the script's, in a mean decision."""
        rollout = self.games.rollout
        columns, own = rollout.columns, rollout.closed[: rollout.nobody]
        chosen = (columns["tried"] == columns["choices"][:, None])[:, 1:]
        gains = ((columns["leads"][:, 1:] + self.config.margin) * chosen).sum(1)
        return {**super().update(), "lead": float(gains @ own / max(own.sum(), 1))}

    def loss(self, scores: Scores, batch: Minibatch) -> tuple[Tensor, Figures]:
        """Only differences between a decision's logits count, so each error is less their mean."""
        tried, legal = batch.columns["tried"], batch.tensors.inputs.legal
        known = (tried >= 0).float()
        # A row into which nothing was carried has stale places, and no weight.
        last = batch.tensors.move(legal.counts - 1)[:, None]
        places = batch.tensors.move(legal.starts)[:, None] + tried.clamp(min=0).minimum(last)
        logits = scores.logits.gather(0, places.ravel()).view_as(places)
        errors = (logits - batch.columns["leads"] / CHANCE_PER_LOGIT) * known
        errors = errors - errors.sum(1, keepdim=True) / known.sum(1, keepdim=True).clamp(min=1)
        figures = {
            "policy_loss": ERROR_WEIGHT * batch.mean((errors.square() * known).sum(1)),
            "value_loss": batch.mean((scores.values - batch.columns["returns"]).square()),
        }
        with torch.no_grad():  # a choice that is not the script's is always tried
            figures["agreement"] = batch.mean(
                ((batch.taken == places[:, 0]) | (tried[:, 0] < 0)).float()
            )
        return figures["policy_loss"] + self.config.value_weight * figures["value_loss"], figures
