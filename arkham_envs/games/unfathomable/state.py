"""Where every component is, and the facts that follow directly from that."""

from __future__ import annotations

from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from arkham_envs.core.engine.game import Game
from arkham_envs.core.engine.piles import bit, filled, has, total, zeros
from arkham_envs.core.engine.state import State
from arkham_envs.core.engine.steps import Step
from arkham_envs.core.revisions import FIRST_REVISION
from arkham_envs.games.unfathomable.components import (
    ALL_ITEMS,
    ALLY_DECK,
    CULTIST,
    DECKS,
    HOME,
    HYBRID,
    KINDS,
    LOYAL,
    NOTHING,
    RESOURCES,
    SHEET,
    Content,
    Power,
)
from arkham_envs.games.unfathomable.mechanics.decks import ALL_SEATS, Deck, Pile, new_deck, new_pile
from arkham_envs.games.unfathomable.mechanics.events import Pending
from arkham_envs.games.unfathomable.mechanics.records import CHOSE, SAILED, CheckRecord, Deed
from arkham_envs.games.unfathomable.mechanics.ship import (
    BRIG,
    D1,
    DEEP_ONE,
    FIGURE_NAMES,
    FIGURES,
    FIRST_ALLY,
    HORRORS,
    NONE,
    PASSENGER,
    SEATS,
    SHOGGOTH,
    SPACES,
    TENDRIL,
)

# Streams of chance. Each `Deck` has the stream of its own number, and each skill deck one more.
SKILL_STREAM: Final = DECKS
DIE_STREAM: Final = SKILL_STREAM + KINDS
LOYALTY_STREAM: Final = DIE_STREAM + 1
PASSENGER_STREAM: Final = DIE_STREAM + 2
SETUP_STREAM: Final = DIE_STREAM + 3  # also random picks from hands and items
STREAMS: Final = DIE_STREAM + 4

PHASE_NAMES: Final = ("set-up", "draw", "actions", "Mythos", "discard")
SETTING_UP: Final = 0
DRAWING: Final = 1
ACTING: Final = 2
MYTHOS_STEP: Final = 3
DISCARDING: Final = 4

# What a seat has used in this turn, as members of its set `done`. Spaces are members too.
USED_ALLY: Final = SPACES
USED_SOUL: Final = SPACES + 1
CAST_SPELL: Final = SPACES + 2

ARRIVED: Final = "arrived"
EXHAUSTED: Final = ("out_of_fuel", "out_of_food", "out_of_sanity", "out_of_souls")
SUNK: Final = "sunk"
SWARMED: Final = "swarmed"
TURN_CAP: Final = "turn_cap"


def _copies(piles: list[Pile], spare: list[Pile] | None) -> list[Pile]:
    if spare is None:
        return [pile.copy() for pile in piles]
    for at in range(len(piles)):
        piles[at].copy(spare[at])
    return spare


def _deck_copies(decks: list[Deck], spare: list[Deck] | None) -> list[Deck]:
    if spare is None:
        return [deck.copy() for deck in decks]
    for at in range(len(decks)):
        decks[at].copy(spare[at])
    return spare


def _piles(number: i64) -> list[Pile]:
    return [new_pile() for _ in range(number)]


@final
class ShipState(State):
    def __init__(
        self,
        game: Game,
        content: Content,
        old: ShipState | None = None,
        spare: ShipState | None = None,
    ) -> None:
        super().__init__(game, STREAMS, old)
        self.content = content
        self.turn: i64 = old.turn if old else i64(0)
        self.phase: i64 = old.phase if old else i64(SETTING_UP)
        self.current: i64 = old.current if old else i64(0)
        self.actor: i64 = old.actor if old else i64(NONE)  # who is taking actions
        self.actions: i64 = old.actions if old else i64(0)
        self.granted: vec[i64] = old.granted[:] if old else vec[i64]()  # seat, actions, seat...

        # What "you", "here", "there", "target" and "result" mean in the effect being resolved.
        self.you: i64 = old.you if old else i64(0)
        self.spot: i64 = old.spot if old else i64(NONE)  # NONE follows `you`
        self.there: i64 = old.there if old else i64(NONE)
        self.target: i64 = old.target if old else i64(NONE)
        self.result: i64 = old.result if old else i64(0)
        self.unpaid: bool = old.unpaid if old else False  # the latest cost fell through
        self.events: list[Pending] = [event.copy() for event in old.events] if old else []

        self.resources: vec[i64] = old.resources[:] if old else zeros(RESOURCES)
        self.tracks: vec[i64] = old.tracks[:] if old else zeros(2)
        self.horror_token: i64 = old.horror_token if old else i64(0)  # NONE while set aside
        self.distance: i64 = old.distance if old else i64(0)
        self.awake: bool = old.awake if old else False
        self.titles: vec[i64] = old.titles[:] if old else zeros(2)
        self.providence: i64 = old.providence if old else i64(0)
        self.barricaded: bool = old.barricaded if old else False
        self.respite: bool = old.respite if old else False
        self.rumours: i64 = old.rumours if old else i64(0)  # skill decks that may hold other kinds
        self.preludes: vec[i64] = old.preludes[:] if old else vec[i64]()

        # Figures. Deep Ones and passengers are counted; any other off the board is at NONE.
        self.position: vec[i64] = old.position[:] if old else filled(FIGURES, NONE)
        self.present: vec[i64] = old.present[:] if old else zeros(SPACES)  # sets of figures
        self.deep_ones: vec[i64] = old.deep_ones[:] if old else zeros(SPACES)
        self.passengers: vec[i64] = old.passengers[:] if old else zeros(SPACES)
        self.waiting: vec[i64] = old.waiting[:] if old else zeros(SPACES)  # yet to activate
        self.passenger_tokens: Pile = (
            old.passenger_tokens.copy(spare and spare.passenger_tokens) if old else new_pile()
        )
        self.damage: vec[i64] = old.damage[:] if old else filled(SPACES, NONE)  # cards
        self.damaged: i64 = old.damaged if old else i64(0)  # a set of rooms
        self.last_damaged: i64 = old.last_damaged if old else i64(NONE)

        # For each seat. `traitors` is the set of those who have revealed.
        self.identity: vec[i64] = old.identity[:] if old else zeros(SEATS)
        self.traitors: i64 = old.traitors if old else i64(0)
        self.held: vec[i64] = old.held[:] if old else zeros(SEATS)  # sets of holdings
        self.used: vec[i64] = old.used[:] if old else zeros(SEATS)  # of them, in this turn
        self.cards_used: vec[i64] = old.cards_used[:] if old else zeros(SEATS)
        self.done: vec[i64] = old.done[:] if old else zeros(SEATS)
        self.improved: vec[i64] = old.improved[:] if old else zeros(SEATS)  # active improvements
        self.free_uses: vec[i64] = old.free_uses[:] if old else zeros(SEATS)  # of allies
        self.souls: vec[i64] = old.souls[:] if old else zeros(SEATS)  # sets of kept allies
        self.has_crisis: i64 = old.has_crisis if old else i64(0)  # still have their character card
        self.seers: i64 = old.seers if old else i64(0)  # have seen another's loyalty cards
        self.removed: vec[i64] = old.removed[:] if old else zeros(DECKS)  # face up, by deck

        # Each loyalty card is `(holder * 4 + kind) << SEEN_BITS | seats that know it`.
        self.loyalty: vec[i64] = old.loyalty[:] if old else vec[i64]()
        self.loyalty_deck: Pile = (
            old.loyalty_deck.copy(spare and spare.loyalty_deck) if old else new_pile()
        )

        self.decks: list[Deck] = (
            _deck_copies(old.decks, spare and spare.decks)
            if old
            else [new_deck() for _ in range(DECKS)]
        )
        self.mythos_discards: Pile = (
            old.mythos_discards.copy(spare and spare.mythos_discards) if old else new_pile()
        )
        self.crisis: i64 = old.crisis if old else i64(NONE)  # the Mythos card being resolved
        self.skill_decks: list[Pile] = (
            _copies(old.skill_decks, spare and spare.skill_decks) if old else _piles(KINDS)
        )
        self.discards: list[Pile] = (
            _copies(old.discards, spare and spare.discards) if old else _piles(KINDS)
        )
        self.hands: list[Pile] = _copies(old.hands, spare and spare.hands) if old else _piles(SEATS)
        self.in_use: Pile = old.in_use.copy(spare and spare.in_use) if old else new_pile()
        self.last_discard: i64 = old.last_discard if old else i64(NONE)
        self.to_draw: vec[i64] = old.to_draw[:] if old else zeros(KINDS)  # declared draws
        # Cards known to be in a hand: `(card * 8 + holder) << SEEN_BITS | seats that know`.
        self.known: vec[i64] = old.known[:] if old else vec[i64]()
        # Everyone's best guess at the kinds in each hand, and then in the chaos deck.
        self.likely: vec[i64] = old.likely[:] if old else zeros((SEATS + 1) * KINDS)

        # A check's cards: face down from each seat and then from no seat, and those revealed.
        self.laid: list[Pile] = (
            _copies(old.laid, spare and spare.laid) if old else _piles(SEATS + 1)
        )
        self.added: vec[i64] = old.added[:] if old else zeros(SEATS + 1)
        self.pot: Pile = old.pot.copy(spare and spare.pot) if old else new_pile()
        self.on_pass: list[Step[Any]] = old.on_pass.copy() if old else []

        # The evidence. Clones share the first three, which are replaced instead of changed.
        self.checks: list[CheckRecord] = old.checks if old else []
        self.recent: vec[i64] = old.recent if old else vec[i64]()  # see `records.summarise`
        self.deeds: list[Deed] = old.deeds if old else []
        self.tallies: vec[i64] = old.tallies[:] if old else zeros(SEATS * TALLIES)
        self.harms: vec[i64] = old.harms[:] if old else zeros(SEATS * 2)  # see `conduct`
        # Each seat's latest `Mythos card * 2 + option`, and latest waypoint.
        self.latest: vec[i64] = old.latest[:] if old else filled(SEATS * 2, NONE)
        self.said: vec[i64] = old.said[:] if old else filled(SEATS * 2, NONE)  # token and seat
        self.stances: vec[i64] = old.stances[:] if old else zeros(SEATS * SEATS)  # token sets

    def clone(self) -> ShipState:
        return ShipState(self.game, self.content, self)

    def clone_over(self, spare: State) -> ShipState:
        """Allocating the decks and piles is most of a clone's time."""
        assert isinstance(spare, ShipState)
        return ShipState(self.game, self.content, self, spare)

    def first_revision(self) -> bool:
        """Whether an old file set this game up, so that rules corrected since keep their fault."""
        return self.game.revision == FIRST_REVISION

    # Effects

    def frame(self, effect: Step[Any]) -> Within:
        """An effect bound to the present meaning of "you" and the rest."""
        return Within(self.you, self.spot, self.there, self.target, self.result, effect)

    def as_seat(self, seat: i64, effect: Step[Any]) -> None:
        if effect is not NOTHING:
            self.push(Within(seat, NONE, self.there, NONE, self.result, effect))

    def here(self) -> i64:
        return self.position[self.you] if self.spot == NONE else self.spot

    def event(self) -> Pending:
        return self.events[len(self.events) - 1]

    def find_event(self, kind: i64) -> Pending | None:
        for at in range(len(self.events) - 1, -1, -1):
            if self.events[at].kind == kind:
                return self.events[at]
        return None

    def note(self, seat: i64, kind: i64, subject: i64, detail: i64 = 0) -> None:
        self.deeds = [*self.deeds, Deed(self.turn, seat, kind, subject, detail)]
        if kind == CHOSE:
            self.latest[2 * seat] = 2 * subject + detail
        elif kind == SAILED:
            self.latest[2 * seat + 1] = subject

    # Players

    def name(self, figure: i64) -> str:
        if figure < SEATS:
            return self.content.characters[self.identity[figure]].name
        if figure < FIRST_ALLY:
            return FIGURE_NAMES[figure - DEEP_ONE]
        return self.content.deck_card_name(ALLY_DECK, figure - FIRST_ALLY)

    def mention(self, figure: i64) -> str:
        """A figure's name with its article, as in the middle of a sentence."""
        if figure in (DEEP_ONE, PASSENGER):
            return f"a {self.name(figure)}"
        return f"the {self.name(figure)}" if figure >= SHOGGOTH else self.name(figure)

    def everyone(self) -> i64:
        return bit(self.places) - 1

    def humans(self) -> i64:
        return self.everyone() & ~self.traitors

    def free(self) -> i64:
        return self.everyone() & ~self.present[BRIG]

    def power(self, seat: i64, holding: i64) -> Power:
        if holding == SHEET:
            return self.content.characters[self.identity[seat]].sheet
        return self.content.holdings[holding]

    def working(self, seat: i64) -> i64:
        """The set of a seat's holdings that work now: no items in the Brig."""
        return self.held[seat] & ~ALL_ITEMS if self.position[seat] == BRIG else self.held[seat]

    def ruled_by(self, seat: i64, rule: i64) -> i64:
        """The set of a seat's working holdings that have a lasting rule."""
        found = self.working(seat) & self.content.with_rule[rule]
        if has(self.held[seat], SHEET) and self.power(seat, SHEET).rule == rule:
            found |= bit(SHEET)
        return found

    def loyalty_of(self, seat: i64) -> i64:
        found: i64 = LOYAL
        for entry in self.loyalty:
            kind = (entry >> 6) & 3
            if entry >> 8 == seat and kind != LOYAL and found != HYBRID:
                found = kind
        return found

    def end(self, outcome: str) -> None:
        """The ship has arrived, or is lost."""
        winners: i64 = 0
        for seat in range(self.places):
            loyalty = self.loyalty_of(seat)
            late = loyalty == CULTIST and self.distance >= HOME
            if (loyalty == LOYAL) if outcome == ARRIVED else (loyalty == HYBRID or late):
                winners |= bit(seat)
        self.finish(outcome, winners)
        for at in range(len(self.loyalty)):  # every card is turned up
            self.loyalty[at] |= ALL_SEATS

    # Figures

    def enemies_of(self, seat: i64) -> i64:
        if has(self.traitors, seat):
            return self.humans()
        return bit(DEEP_ONE) | HORRORS | self.traitors

    def count_at(self, figure: i64, space: i64) -> i64:
        if figure == DEEP_ONE:
            return self.deep_ones[space]
        return (
            self.passengers[space] if figure == PASSENGER else (self.present[space] >> figure) & 1
        )

    def spare_deep_ones(self) -> i64:
        return self.content.deep_ones - total(self.deep_ones)

    def spare_passengers(self) -> i64:
        return self.passenger_tokens.size() - total(self.passengers)

    def shift(self, figure: i64, start: i64, end: i64) -> None:
        """Move a figure, with no consequences. NONE is off the board."""
        if figure in (DEEP_ONE, PASSENGER):
            counts = self.deep_ones if figure == DEEP_ONE else self.passengers
            if start != NONE:
                counts[start] -= 1
                self.present[start] &= ~bit(figure) if counts[start] == 0 else i64(-1)
            if end != NONE:
                counts[end] += 1
                self.present[end] |= bit(figure)
            return
        start = self.position[figure]
        span: i64 = D1 if figure == TENDRIL else 0  # it also occupies its deck space
        if start != NONE:
            self.present[start] &= ~bit(figure)
            self.present[start + span] &= ~bit(figure)
        self.position[figure] = end
        if end != NONE:
            self.present[end] |= bit(figure)
            self.present[end + span] |= bit(figure)


# What `tallies` counts for each seat.
CARDS_ADDED: Final = 0
CHECKS_JOINED: Final = 1
SPOILT_JOINED: Final = 2  # checks with more opposing cards than chaos explains
CHOSE_FIRST: Final = 3
CHOSE_SECOND: Final = 4
TALLIES: Final = 5


@final
class Within(Step[ShipState]):
    """Resolves an effect with its own meaning of "you" and the rest, and then restores theirs."""

    def __init__(
        self, you: i64, spot: i64, there: i64, target: i64, result: i64, effect: Step[Any]
    ) -> None:
        self.you = you
        self.spot = spot
        self.there = there
        self.target = target
        self.result = result
        self.effect = effect

    def on(self, figure: i64, space: i64) -> Within:
        return Within(self.you, space, self.there, figure, self.result, self.effect)

    def towards(self, space: i64) -> Within:
        return Within(self.you, self.spot, space, self.target, self.result, self.effect)

    def with_result(self, result: i64) -> Within:
        return Within(self.you, self.spot, self.there, self.target, result, self.effect)

    def enter(self, state: ShipState) -> None:
        state.you, state.spot, state.there = self.you, self.spot, self.there
        state.target, state.result = self.target, self.result

    def run(self, state: ShipState) -> None:
        if self.effect is not NOTHING:
            state.push(Restore(state.frame(NOTHING)))
            state.push(self.effect)
            self.enter(state)


@final
class Restore(Step[ShipState]):
    def __init__(self, frame: Within) -> None:
        self.frame = frame

    def run(self, state: ShipState) -> None:
        self.frame.enter(state)
