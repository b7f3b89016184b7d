import random
from xml.etree import ElementTree

import pytest

import arkham_envs
from arkham_envs.core.svg import Box, Canvas
from arkham_envs.games.final_hour.choices import READY


def positions(options, seed):
    """Every seventh position of a random game without an early reversal, and its end."""
    state, luck = arkham_envs.load("final_hour", **options).new(seed), random.Random(seed)
    while not state.over:
        if state.decisions % 7 == 0 or state.blind:
            yield state
        state.apply(luck.choice([a for a in state.legal_actions() if a != READY]))
    yield state


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("options", arkham_envs.game_spec("final_hour").grid, ids=str)
def test_text_and_drawing_are_whole_and_equal_for_a_sample(options, seed):
    for state in positions(options, seed):
        view = state.view(state.decisions % state.game.players)
        sample = view.sample(seed)
        state.game.rules.audit(sample)
        twin, drawing = sample.view(view.seat), view.svg()
        assert (twin.text(), twin.svg()) == (view.text(), drawing)
        assert "…" not in drawing
        marked = ElementTree.fromstring(drawing).iterfind(".//*[@data-action]")
        assert {int(piece.get("data-action")) for piece in marked} <= set(view.legal_actions())


def test_only_the_deciding_seat_can_click_its_cards():
    state = arkham_envs.load("final_hour").new(0)
    assert all(f'data-action="{a}"' in state.view(0).svg() for a in state.legal_actions())
    assert "data-action" not in state.view(1).svg() + state.svg()
    assert "Solution: hidden" in state.view(0).svg()
    assert "Solution: hidden" not in state.svg()


def test_markup_in_a_name_stays_text():
    name = '<b>"A" & B</b>'
    canvas = Canvas(300, 40, name, {3: name})
    with canvas.clickable(Box(0, 0, 300, 40), 3):
        canvas.label(Box(0, 0, 300, 40), name)
    root = ElementTree.fromstring(canvas.svg())
    assert "".join(root.itertext()).strip() == name
    assert root.find(".//*[@data-action]").get("aria-label") == name
