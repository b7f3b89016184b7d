"""The search agent, its estimates, its values and the evidence that weights its samples."""

import copy
import dataclasses
import json
import math
import runpy
import sys

import numpy as np
import pytest

import arkham_agents
import arkham_envs
from arkham_agents.search import SearchAgent, estimate, fitted
from arkham_agents.search.playouts import Playouts, paired
from arkham_agents.search.policies import Policy
from arkham_agents.search.settings import SETTINGS
from arkham_envs import FormatError, OptionError
from arkham_envs.core.engine.piles import members
from arkham_envs.games.final_hour.strategy.evidence import USUAL
from arkham_envs.games.final_hour.strategy.hand import worth
from paths import ROOT, SAMPLES

GAMES = ["final_hour", "reign_of_cthulhu", "death_may_die", "unfathomable"]


def positions(game, seed):
    """Each decision of a scripted game, as one state that moves on."""
    state, script = game.new(seed), game.strategy()
    while not state.over:
        yield state
        state.apply(script.act(state.view(state.seat)))


def choices(game, seed):
    """Copies of the positions with several actions that are not talk."""
    ignored = SearchAgent(game).ignored
    return [s.clone() for s in positions(game, seed) if len(set(s.legal_actions()) - ignored) > 1]


def choice(agent, state, seed=3):
    agent.reset(seed)
    return agent.act(state.view(state.seat))


def last_commit(game, seed):
    """A scripted game's final decision, if it is the last card left out of the reversal."""
    state = choices(game, seed)[-1]
    return state if "commit" in state.view(state.seat).prompt() else None


@pytest.mark.parametrize("name", GAMES)
def test_choices_and_estimates_do_not_change_with_hidden_facts(name):
    game = arkham_envs.load(name)
    agent, states = SearchAgent(game, 24), choices(game, 1)
    for state in states[:: len(states) // 4]:
        before, other = state.to_json(), state.view(state.seat).sample(9)
        assert other.to_json() != before
        assert choice(agent, state) == choice(agent, other) in state.legal_actions()
        first, second = (estimate(s.view(s.seat), 5, 2, turns=1) for s in (state, other))
        assert first == second
        assert state.to_json() == before


def test_a_seed_repeats_a_game_and_the_search_leaves_the_script():
    game = arkham_envs.load("final_hour")
    agent = SearchAgent(game, 24)
    row = arkham_agents.play(game, agent, 4)
    assert row == arkham_agents.play(game, copy.deepcopy(agent), 4)
    assert row != arkham_agents.play(game, "scripted", 4)


@pytest.mark.parametrize("playouts", [1, 2, 7, 16, 33, 100])
def test_no_decision_exceeds_the_budget(monkeypatch, playouts):
    game, spent = arkham_envs.load("reign_of_cthulhu"), []

    def score(self, samples, actions):
        spent[-1] += len(samples) * len(actions)
        return [self.random.random() for _ in samples for _ in actions]

    monkeypatch.setattr(Playouts, "_score", score)
    agent = SearchAgent(game, playouts)
    for state in positions(game, 2):
        spent.append(0)
        assert agent.act(state.view(state.seat)) in state.legal_actions()
    assert max(spent) <= playouts
    assert playouts < 7 or max(spent) > playouts // 2


@pytest.mark.parametrize(
    ("leads", "leaves"),
    [([0.0], False), ([-0.1], False), ([0.001], False), ([0.4, -0.38], False), ([0.2, 0.0], True)],
)
def test_only_a_clear_lead_overrules_the_script(monkeypatch, leads, leaves):
    game = arkham_envs.load("final_hour")
    state = game.new(0)
    usual = game.strategy().act(state.view(0))
    rival = next(action for action in state.legal_actions() if action != usual)

    def extend(playouts, scores, samples):
        for action, results in scores.items():
            for _ in range(samples):
                results.append(0.5 + (action == rival) * leads[len(results) % len(leads)])
            playouts.played += samples

    monkeypatch.setattr(Playouts, "extend", extend)
    assert choice(SearchAgent(game), state) == (rival if leaves else usual)


def test_it_corrects_a_script_that_throws_the_game_away():
    game = arkham_envs.load("reign_of_cthulhu")
    state = next(
        last
        for last in (choices(game, seed)[-1] for seed in range(20))
        if estimate(last.view(last.seat), 0, 4)[0].chance == 1
    )
    probs = {one.action: one.chance for one in estimate(state.view(state.seat), 0, 20)}
    worst, agent = min(probs, key=probs.get), SearchAgent(game)
    assert probs[worst] < 0.9
    playouts = Playouts(state.view(state.seat), agent.policy, 1, agent.value, agent.turns)
    assert probs[agent._successive_halving(playouts, worst, [a for a in probs if a != worst])] == 1


def test_talk_and_idle_seats_cost_no_playouts(monkeypatch):
    game = arkham_envs.load("unfathomable")
    assert set(SETTINGS[game.name].ignored) <= {group.name for group in game.spec.actions.groups}
    monkeypatch.delattr(Playouts, "extend")
    state = next(s for s in positions(game, 0) if type(s.question).__name__ == "Talk")
    assert choice(SearchAgent(game), state) == game.strategy().act(state.view(state.seat))
    assert SearchAgent(game).act(state.view((state.seat + 1) % 5)) == 0


def test_a_game_without_a_value_is_searched_by_whole_playouts(monkeypatch, tmp_path):
    monkeypatch.setattr(fitted, "FOLDER", tmp_path)
    game = arkham_envs.load("final_hour")
    state = game.new(0)
    assert choice(SearchAgent(game, 16), state) in state.legal_actions()
    assert estimate(state.view(0), 1, 4, turns=1) == estimate(state.view(0), 1, 4)


def test_estimates_cover_the_legal_actions_best_first():
    game = arkham_envs.load("final_hour")
    view = game.new(0).view(0)
    found = estimate(view, 1, 20)
    assert sorted(one.action for one in found) == view.legal_actions()
    assert [one.chance for one in found] == sorted((one.chance for one in found), reverse=True)
    (usual,) = [one for one in found if one.scripted]
    assert (usual.action, usual.lead, usual.error) == (game.strategy().act(view), 0, 0)
    assert [one.lead for one in found] == pytest.approx([o.chance - usual.chance for o in found])
    assert found != estimate(view, 2, 20)


def test_actions_with_one_effect_tie_exactly_on_common_random_numbers():
    game, ties = arkham_envs.load("final_hour"), 0
    for state in filter(None, (last_commit(game, seed) for seed in range(8))):
        symbols, found = state.content.symbol, {}
        cards = dict(zip(state.legal_actions(), members(state.hands[state.seat]), strict=True))
        for one in estimate(state.view(state.seat), 0, 30):
            ties += symbols[cards[one.action]] in found and 0 < one.chance < 1
            assert found.setdefault(symbols[cards[one.action]], one.chance) == one.chance
    assert ties


def test_the_error_is_that_of_paired_differences():
    assert paired([1, 1, 0, 1], [0, 1, 0, 0]) == pytest.approx((0.5, math.sqrt(1 / 12)))
    assert paired([1], [0]) == (1, math.inf)


@pytest.mark.parametrize("playouts", [0, -1, 1.5, True, "8", 10**9])
def test_a_bad_budget_is_refused(playouts):
    game = arkham_envs.load("final_hour")
    with pytest.raises(OptionError, match="playouts must be"):
        SearchAgent(game, playouts)
    with pytest.raises(OptionError, match="playouts must be"):
        estimate(game.new(0).view(0), 0, playouts)


def test_estimates_need_a_deciding_view():
    state = arkham_envs.load("final_hour").new(0)
    with pytest.raises(OptionError, match="seat 1 has no decision"):
        estimate(state.view(1))
    with pytest.raises(OptionError, match="expected a view"):
        estimate(state)


@pytest.mark.parametrize("name", GAMES)
def test_the_value_foresees_results_a_turn_before_the_end(name):
    game, seen = arkham_envs.load(name), {0.0: [], 1.0: []}
    value, clock = fitted.fitted_value(game), game.spec.clock
    for seed in range(60 if name == "final_hour" else 12):
        now = 0
        for state in positions(game, seed):
            if clock(state) != now:
                now, chance = clock(state), value([state], 0)[0]
        seen[state.returns()[0]].append(chance)
    assert np.mean(seen[1.0]) > np.mean(seen[0.0]) + 0.05


def test_a_value_for_another_layout_is_refused():
    saved = json.loads((SAMPLES / "value_v2.json").read_text())
    saved["features"]["round"]["shape"] = [99]
    with pytest.raises(FormatError, match="no feature 'round'"):
        fitted.FittedValue(arkham_envs.load("final_hour"), saved)


def test_a_value_for_another_schema_is_refused():
    saved = json.loads((SAMPLES / "value_v2.json").read_text())
    saved["here"].pop()
    with pytest.raises(FormatError, match="another schema"):
        fitted.FittedValue(arkham_envs.load("final_hour"), saved)


def test_a_value_for_another_summary_is_refused():
    saved = json.loads((SAMPLES / "value_v3.json").read_text())
    saved["summary"].pop()
    game = arkham_envs.load("final_hour")
    with pytest.raises(FormatError, match="another summary"):
        fitted.FittedValue(game, saved)([game.new(0)], 0)


@pytest.mark.parametrize("summary", [True, False])
def test_the_recipe_makes_a_value_that_loads(monkeypatch, tmp_path, summary):
    pytest.importorskip("torch")
    usual = arkham_envs.load("final_hour")
    spec = usual.spec if summary else dataclasses.replace(usual.spec, summary=None)
    game = arkham_envs.Game(spec, usual.options, usual.pack)
    monkeypatch.setattr(arkham_envs, "load", lambda name, **options: game)
    monkeypatch.setattr(sys, "argv", ["", "final_hour", "--games", "300", "--out", str(tmp_path)])
    runpy.run_path(ROOT / "examples" / "fit_values.py")["main"]()
    monkeypatch.setattr(fitted, "FOLDER", tmp_path)
    value = fitted.fitted_value(game)
    assert (len(value.summary) > 0, len(value.cells) > 0) == (summary, not summary)
    assert 0.2 < value([game.new(0)], 0)[0] < 0.9


def draws(state, seat):
    """Samples as the search weights them, and as the view gives them."""
    view = state.view(seat)
    playouts = Playouts(view, Policy("scripted", state.game), 0, None, 0)
    return playouts._draw(30), [view.sample(seed) for seed in range(30)]


def test_evidence_finds_the_true_traitors_more_often():
    game, hits = arkham_envs.load("unfathomable", talk=False), np.zeros(2)
    for seed in range(12):
        states = choices(game, seed)
        state = states[len(states) * 2 // 3]
        roles = [state.view(seat).role() for seat in range(5)]
        hidden = [s for s in range(5) if roles[s] != "human" and s not in members(state.traitors)]
        for kind, samples in enumerate(draws(state, roles.index("human"))):
            hits[kind] += sum(one.view(s).role() != "human" for one in samples for s in hidden)
    assert hits[0] > 1.1 * hits[1]


def test_evidence_gives_a_final_hour_teammate_a_hand_nearer_its_true_worth():
    def held(state):
        return sum(worth(state, USUAL, card) for card in members(state.hands[1]))

    game, gaps = arkham_envs.load("final_hour"), np.zeros(2)
    for seed in range(30):
        for state in positions(game, seed):
            if state.round == 4:
                gaps += [held(state) - np.mean([*map(held, some)]) for some in draws(state, 0)]
                break
    assert abs(gaps[0]) < gaps[1] / 2
