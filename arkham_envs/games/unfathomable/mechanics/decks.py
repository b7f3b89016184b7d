"""Piles of numbered cards, and decks whose top and bottom some players have seen."""

from typing import Final, final

from librt.vecs import append, pop, vec
from mypy_extensions import i64

from arkham_envs.core.engine.chance import UNSCRIPTED, Chance
from arkham_envs.core.engine.part import Part

# A placed card is `card << SEEN_BITS | seats`, with the set of seats that have seen it.
SEEN_BITS: Final = 6
ALL_SEATS: Final = (1 << SEEN_BITS) - 1


def insert(values: vec[i64], at: i64, value: i64) -> vec[i64]:
    values = append(values, value)
    for slot in range(len(values) - 1, at, -1):
        values[slot] = values[slot - 1]
    values[at] = value
    return values


@final
class Pile(Part):
    """Kept sorted, so that it holds no order that could leak.

    Copies share `cards` until one of them changes, so only a pile's methods may write into it.
    """

    def __init__(self, cards: vec[i64]) -> None:
        self.cards = cards
        self.shared = False

    def copy(self, spare: "Pile | None" = None) -> "Pile":
        """A `spare` is overwritten to be the copy, which saves an allocation."""
        pile = spare or new_pile()
        pile.cards = self.cards
        pile.shared = self.shared = True
        return pile

    def size(self) -> i64:
        return len(self.cards)

    def add(self, card: i64) -> None:
        self._unshare()
        at = len(self.cards)
        while at and self.cards[at - 1] > card:
            at -= 1
        self.cards = insert(self.cards, at, card)

    def remove(self, card: i64) -> None:
        self._unshare()
        for at in range(len(self.cards)):
            if self.cards[at] == card:
                self.cards, _ = pop(self.cards, at)
                return
        raise ValueError(f"the pile does not hold card {card}")

    def draw(self, chance: Chance, stream: i64) -> i64:
        card = chance.take_scripted(stream)
        if card == UNSCRIPTED:
            self._unshare()
            self.cards, card = pop(self.cards, chance.below(stream, len(self.cards)))
        else:
            self.remove(card)
        return card

    def take_all(self, other: "Pile") -> None:
        for card in other.cards:
            self.add(card)
        other.cards = vec[i64]()

    def members(self) -> i64:
        """The set of its cards, which must be numbered below 63."""
        found: i64 = 0
        for card in self.cards:
            found |= 1 << card
        return found

    def _unshare(self) -> None:
        if self.shared:
            self.cards, self.shared = self.cards[:], False


def new_pile() -> Pile:
    return Pile(vec[i64]())


@final
class Deck(Part):
    """`top`, then a `middle` in no order, then `bottom`. `lost` cards were removed unseen."""

    def __init__(self, top: vec[i64], middle: Pile, bottom: vec[i64], lost: vec[i64]) -> None:
        self.top = top
        self.middle = middle
        self.bottom = bottom
        self.lost = lost

    def copy(self, spare: "Deck | None" = None) -> "Deck":
        """As `Pile.copy`."""
        deck = spare or new_deck()
        deck.top, deck.bottom, deck.lost = self.top[:], self.bottom[:], self.lost[:]
        self.middle.copy(deck.middle)
        return deck

    def size(self) -> i64:
        return len(self.top) + self.middle.size() + len(self.bottom)

    def settle(self, number: i64, chance: Chance, stream: i64) -> i64:
        """Fix up to `number` top cards, and say how many there are."""
        while len(self.top) < number and self.size() > len(self.top):
            if self.middle.size():
                placed = self.middle.draw(chance, stream) << SEEN_BITS
            else:
                self.bottom, placed = pop(self.bottom, 0)
            self.top = append(self.top, placed)
        return min(number, len(self.top))

    def lift(self, at: i64) -> i64:
        """Remove one of the fixed top cards, with the record of who saw it."""
        self.top, placed = pop(self.top, at)
        return placed

    def draw(self, chance: Chance, stream: i64) -> i64:
        """The top card of a deck that is not empty."""
        self.settle(1, chance, stream)
        return self.lift(0) >> SEEN_BITS

    def bury(self, placed: i64) -> None:
        self.bottom = append(self.bottom, placed)

    def shuffle(self) -> None:
        for placed in self.top:
            self.middle.add(placed >> SEEN_BITS)
        for placed in self.bottom:
            self.middle.add(placed >> SEEN_BITS)
        self.top, self.bottom = vec[i64](), vec[i64]()

    def cards(self) -> list[int]:
        """Every card, lost ones included."""
        placed = [*self.top, *self.bottom, *self.lost]
        return [*self.middle.cards, *[entry >> SEEN_BITS for entry in placed]]


def new_deck() -> Deck:
    return Deck(vec[i64](), new_pile(), vec[i64](), vec[i64]())
