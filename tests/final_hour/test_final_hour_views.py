from xml.etree import ElementTree

import arkham_envs
from arkham_envs.core.svg import Box, Canvas


def test_only_the_deciding_seat_can_click_its_cards():
    state = arkham_envs.load("final_hour").new(0)
    assert all(f'data-actions="{a}"' in state.view(0).svg() for a in state.legal_actions())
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
    assert root.find(".//*[@data-actions]").get("aria-label") == name
