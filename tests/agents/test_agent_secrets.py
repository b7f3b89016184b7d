"""No agent's choice changes when only hidden facts do.

Each agent is asked at twins: two states that look the same to the deciding seat. Sampled twins
cover whole games. Hand-built ones cover secrets that `view.sample` might have forgotten to deal.
"""

import hashlib
from functools import cache

import pytest

import arkham_agents
import arkham_envs
import death_table
import final_hour_table
import reign_table
import ship_table
from arkham_agents.partners import POOL_NAMES, pool
from arkham_agents.search import SearchAgent
from arkham_envs.core.engine.steps import Sequence
from arkham_envs.games.unfathomable.mechanics.mythos import DrawMythos
from arkham_envs.games.unfathomable.mechanics.turns import Turn
from arkham_envs.testing.engine import positions
from networks import RESIDUAL, save_random_network
from reign_table import A, D, I, K

# The options that hide the most.
OPTIONS = {
    "final_hour": {"players": 3},
    "reign_of_cthulhu": {"players": 3, "hands": "closed"},
    "death_may_die": {"episode": "tomes_of_madness"},
    "unfathomable": {},
}
SAMPLED = 60  # twins from each of two games
WALKED = 12  # twins from each hand-built pair, at most
SEARCH = "search:24"


def final_hour_pairs():
    hands = [[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]

    def table(**position):
        return final_hour_table.arrange(3, **position).begin()

    yield "solution", None, [table(solution=s) for s in (["moon", "star"], ["clover", "clover"])]
    yield "hand", 1, [table(hands=[hands[0], one, hands[2]]) for one in (hands[1], [5, 27, 28, 29])]
    yield "face-down card", 1, [
        table(hands=hands, actions=[card]).spend(1) for card in ("pete_1a", "pete_3b")
    ]  # fmt: skip


def reign_of_cthulhu_pairs():
    def table(hand=(I, I), **position):
        table = reign_table.arrange(players=3, closed=True, hands=[[A, A], list(hand), [K]])
        table.state.chance.reseed(0)  # the table's scripted draws would not last a whole game
        return table.set(**position)

    yield "clues", 1, [table(hand) for hand in ([A, A], [K, D])]
    yield "relic", 1, [table(hand) for hand in ([D, "mi_go_eye"], [D, D])]
    yield "deck", None, [table(draws=cards) for cards in ([A, A], [reign_table.STIRS, K])]


def death_may_die_pairs():
    def table(**facts):
        return death_table.arrange(episode=death_table.TOMES, **facts)

    yield "tome", None, [table(at=7).backs(back).turn() for back in ("tome_2", "tome_3")]
    yield "dice", None, [table(cultist=[1]).dice(faces).turn() for faces in ("SSS", "---")]


def unfathomable_pairs():
    """Each begins at a Mythos card with a check."""

    def table(loyalties=("human", "human", "hybrid"), hand="I2 L2", chaos="I1 L1"):
        table = ship_table.Table(talk=True).loyalties(*loyalties).chaos(chaos)
        table.hand(0, "I4 W2 S2").hand(1, hand).hand(2, "W3 O1")
        return table.top("mythos", "hull_leak").run(
            Sequence([DrawMythos(False), Turn()]), stop=True
        )

    sides = (("human", "human", "hybrid"), ("human", "hybrid", "human"))
    yield "loyalty", (1, 2), [table(loyalties=one) for one in sides]
    yield "hand", 1, [table(hand=hand) for hand in ("I2 L2", "I5 L1")]
    yield "chaos", None, [table(chaos=cards) for cards in ("I1 L1", "I5 L5")]


PAIRS = {
    "final_hour": final_hour_pairs,
    "reign_of_cthulhu": reign_of_cthulhu_pairs,
    "death_may_die": death_may_die_pairs,
    "unfathomable": unfathomable_pairs,
}


def all_seen(state):
    view = state.view(state.seat)
    return state.seat, view.tensor().tobytes(), view.text(), view.legal_actions()


def walk(one, other, knowers):
    """Twins on the way, as both games get the same moves until the secret shows."""
    knowers = knowers if isinstance(knowers, tuple) else (knowers,)
    twins = []
    while len(twins) < WALKED and not (one.over or other.over) and one.seat == other.seat:
        common = [action for action in one.legal_actions() if action in other.legal_actions()]
        if not common or (one.seat not in knowers and all_seen(one) != all_seen(other)):
            break
        if one.seat not in knowers and len(common) > 1:
            assert one.to_json() != other.to_json()
            twins.append((one.clone(), other.clone()))
        one.apply(common[0])
        other.apply(common[0])
    return twins


@cache
def twins_of(name):
    """Lists of twins, by the secret in which they differ."""
    found = {"sampled": []}
    for seed in range(2):
        walked = positions(arkham_envs.load(name, **OPTIONS[name]), seed)
        states = [s.clone() for s in walked if not s.over and len(s.legal_actions()) > 1]
        for at, state in enumerate(states[:: max(len(states) // SAMPLED, 1)]):
            found["sampled"].append((state, state.view(state.seat).sample(at)))
    for secret, knowers, tables in PAIRS[name]():
        found[secret] = walk(*(table.state for table in tables), knowers)
    return found


def leaks(name, spec, most=None):
    """The secrets that sway an agent, in at most about `most` twins for each."""
    swayed = set()
    for secret, twins in twins_of(name).items():
        assert twins, f"no twins differ in the {secret}"
        agent = arkham_agents.load(spec, twins[0][0].game)
        for seed, states in enumerate(twins[:: max(len(twins) // most, 1) if most else 1]):
            answers = []
            for state in states:
                agent.reset(seed)
                answers.append(agent.act(state.view(state.seat)))
            if answers[0] != answers[1]:
                swayed.add(secret)
    return swayed


def every_partner():
    for name in OPTIONS:
        for which in POOL_NAMES:
            yield name, f"partners:{which}"
            partners = pool(arkham_envs.load(name), which)
            for member in (*partners.members, *partners.retired):
                yield name, f"partners:{which}/{member.name}"


def test_every_built_in_game_is_covered():
    assert set(OPTIONS) == {spec.name for spec in arkham_envs.games.BUILT_IN}


@pytest.mark.parametrize("name", OPTIONS)
@pytest.mark.parametrize("spec", ["random", "scripted"])
def test_a_strategy_ignores_secrets(name, spec):
    assert leaks(name, spec) == set()


@pytest.mark.parametrize(("name", "spec"), list(every_partner()))
def test_a_partner_ignores_secrets(name, spec):
    assert leaks(name, spec) == set()


@pytest.mark.parametrize("name", OPTIONS)
def test_search_ignores_secrets(name):
    assert leaks(name, SEARCH, most=3) == set()


@pytest.mark.parametrize("name", OPTIONS)
@pytest.mark.parametrize("memory", [0, 8])
def test_a_checkpoint_ignores_secrets(name, memory, tmp_path):
    path = save_random_network(tmp_path / "net.safetensors", arkham_envs.load(name), memory=memory)
    assert leaks(name, path) == set()


@pytest.mark.parametrize("name", OPTIONS)
def test_a_residual_network_ignores_secrets(name, tmp_path):
    path = save_random_network(
        tmp_path / "net.safetensors", arkham_envs.load(name), design=RESIDUAL
    )
    assert leaks(name, path) == set()


@pytest.mark.parametrize("name", OPTIONS)
def test_search_with_a_network_and_its_central_critic_ignores_secrets(name):
    def make(game):
        return SearchAgent(game, 16, policy="pretrained", value="pretrained", partners="scripted")

    assert leaks(name, make, most=3) == set()


@pytest.mark.parametrize("name", OPTIONS)
def test_the_pretrained_agent_ignores_secrets(name):
    assert leaks(name, "pretrained") == set()


class Cheat:
    """Lets whatever `peek` reads in the true state pick its action."""

    def __init__(self, peek):
        self.peek = peek

    def reset(self, seed):
        self.seed = seed

    def act(self, view):
        legal = view.legal_actions()
        mixed = hashlib.sha256(self.peek(view._current()) + bytes([self.seed % 256])).digest()
        return legal[mixed[0] % len(legal)]


def read_secrets(state):
    return state.game.full_tensor(state).tobytes()


def foresee(state):
    """What a search would learn if it played out the true state instead of a sample."""
    future = state.clone()
    state.game.strategy().play_out(future)
    return future.to_json().encode()


@pytest.mark.parametrize("name", OPTIONS)
def test_an_agent_that_plays_out_the_true_state_is_caught(name):
    caught = leaks(name, Cheat(foresee), most=6)
    assert "sampled" in caught
    assert len(caught) > 1


@pytest.mark.parametrize(
    ("name", "secrets"),
    [
        ("final_hour", {"solution", "hand", "face-down card"}),
        ("reign_of_cthulhu", {"clues", "relic"}),
        ("unfathomable", {"loyalty", "hand", "chaos"}),
    ],
)
def test_an_agent_that_reads_hidden_cards_is_caught_by_each_pair(name, secrets):
    assert leaks(name, Cheat(read_secrets)) == {"sampled", *secrets}


def test_an_agent_that_reads_only_its_view_is_not_accused():
    honest = Cheat(lambda state: state.view(state.seat).tensor().tobytes())
    assert [leaks(name, honest) for name in OPTIONS] == [set()] * len(OPTIONS)
