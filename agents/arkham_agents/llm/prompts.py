"""What a language model is told, and how its reply is read."""

import re
from collections.abc import Sequence

from arkham_envs import Game, View

HOW_TO_ANSWER = "End your reply with the line `ACTION: N`, where N is the number of a legal action."
_NAMED = re.compile(r"""action[ *"'`]{0,4}[:=][\s*"'`<\[]{0,8}([0-9]{1,9})(?!\.?[0-9])""", re.I)
_DECORATION = " \t\r\n*`\"'."


def briefing(game: Game) -> str:
    """The system message. It is the same for every request, so servers can cache it."""
    parts = [
        f"You play one seat in the board game {game.spec.title}, and you want to win.",
        game.spec.primer.strip(),
        "Each message shows what your seat knows, a question, and the legal actions by number. "
        "A move may take several questions in a row. You may reason briefly first. "
        + HOW_TO_ANSWER,
    ]
    return "\n\n".join(filter(None, parts))


def question(view: View, events: Sequence[str]) -> str:
    recent = "\n".join(["Recent events, the latest last:", *events]) if events else ""
    return "\n\n".join(filter(None, [recent, view.text(), HOW_TO_ANSWER]))


def correction(view: View) -> str:
    numbers = ", ".join(map(str, view.legal_actions()))
    return f"That names no legal action. Choose one of {numbers}. {HOW_TO_ANSWER}"


def read_action(reply: str, view: View) -> int | None:
    """The last `ACTION: N`, or else a reply that is just an action's number or label.

    A number in passing is not a choice, and nor is anything in the model's `<think>` block.
    """
    answer = reply.rpartition("</think>")[2].partition("<think>")[0]
    legal = view.legal_actions()
    if named := _NAMED.findall(answer):
        return int(named[-1]) if int(named[-1]) in legal else None
    answer = _plain(answer)
    meant = [
        action
        for action in legal
        if answer
        in map(_plain, (str(action), view.label(action), f"{action}: {view.label(action)}"))
    ]
    return meant[0] if len(meant) == 1 else None


def _plain(text: str) -> str:
    return text.strip(_DECORATION).casefold()
