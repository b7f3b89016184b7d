"""The numbers that the scripted player weighs its choices by. An action is worth about 1."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from arkham_envs.core.strategy import Dials
from arkham_envs.games.reign_of_cthulhu.components import ROLE_IDS

WIN: Final = 10_000.0


def series(dials: Dials, name: str, values: list[float]) -> vec[float]:
    """The dials `name_0`, `name_1` and so on."""
    return vec[float]([dials.get(f"{name}_{at}", value) for at, value in enumerate(values)])


def entry(values: vec[float], at: i64) -> float:
    """A series goes on with its end values."""
    return values[max(min(at, len(values) - 1), 0)]


@final
class Style:
    def __init__(self, dials: Dials) -> None:
        ranks = [6.0, 5.0, 4.0, 7.0, 3.0, 1.0, 2.0]
        self.draft = vec[float]([dials.get(ROLE_IDS[at], rank) for at, rank in enumerate(ranks)])
        # The clock
        self.loss = dials.get("loss", 80.0)
        self.horizon = series(dials, "horizon", [0.6, 0.8, 0.9, 1.0])  # by open gates, less one
        self.last_turns = dials.get("last_turns", 1.0)  # turns left when the horizon has halved
        self.haste = dials.get("haste", 1.0)  # for each open gate per turn left
        self.team_haste = dials.get("team_haste", 0.1)  # for each player beyond two
        # Rituals and cultists. Chances of a ritual are shares of its price.
        self.ritual = series(dials, "ritual", [25.0, 18.0, 13.0, 10.0])  # by rituals to spare
        self.last_ritual = dials.get("last_ritual", 60.0)
        self.full_now = dials.get("full_now", 1.0)
        self.full_soon = dials.get("full_soon", 0.5)
        self.full_later = dials.get("full_later", 0.08)
        self.pair_soon = dials.get("pair_soon", 0.1)
        self.pair_later = dials.get("pair_later", 0.02)
        self.single_soon = dials.get("single_soon", 0.02)
        self.cultist = dials.get("cultist", 0.7)
        self.flood = dials.get("flood", 25.0)  # an empty supply after the next summoning
        self.flood_relief = dials.get("flood_relief", 0.3)  # from each cultist left, as a share
        self.chore = dials.get("chore", 0.35)  # share of a threat met by standing next to it
        self.pair_chore = dials.get("pair_chore", 0.3)  # the same for the supply that it holds
        self.chore_range = dials.get("chore_range", 3.0)
        self.company = dials.get("company", 0.15)  # ending the turn where cultists are
        # Shoggoths
        self.shoggoth = series(dials, "shoggoth", [0.8, 0.65, 0.5, 0.35, 0.25, 0.15])  # by distance
        self.shoggoth_pace = dials.get("shoggoth_pace", 0.15)  # more for each icon due soon
        self.pack = series(dials, "pack", [0.5, 2.0, 8.0])  # by Shoggoths out, less one
        self.full_pack = dials.get("full_pack", 0.8)  # share of the loss that a fourth would be
        self.reach = series(dials, "reach", [0.4, 0.2, 0.12, 0.06, 0.02])  # by actions short
        self.mate_reach = dials.get("mate_reach", 1.0)
        self.trophy = dials.get("trophy", 3.0)  # the relic for defeating one
        self.lure = dials.get("lure", 0.8)
        self.push = dials.get("push", 0.7)
        # Sanity
        self.strain = series(dials, "strain", [4.5, 2.7, 1.6, 0.7])  # by sanity left
        self.doom = dials.get("doom", 20.0)  # the team's last token
        self.doom_relief = dials.get("doom_relief", 0.4)  # from each further one, as a share
        self.cure = dials.get("cure", 0.7)  # share of its worth that recovering by a seal counts
        self.cure_hope = dials.get("cure_hope", 0.2)  # the same while the seal is still ahead
        # Clues. Series go by the clues that a collector still lacks.
        self.seal = dials.get("seal", 9.0)
        self.lack = series(dials, "lack", [3.5, 2.7, 2.0, 1.3, 0.7])  # each one's own cost
        self.scarce = dials.get("scarce", 2.0)
        self.wait = dials.get("wait", 10.0)
        self.deadline = dials.get("deadline", 30.0)
        self.deadline_cards = dials.get("deadline_cards", 6.0)
        self.trade = dials.get("trade", 1.5)
        self.meeting = dials.get("meeting", 1.0)
        self.third_hand = dials.get("third_hand", 0.3)  # share that a third player's clues count
        self.gate_pull = series(dials, "gate_pull", [1.0, 0.35, 0.12, 0.03])
        self.meeting_pull = series(dials, "meeting_pull", [0.9, 0.4, 0.2, 0.05])
        self.yig = dials.get("yig", 2.5)  # lacking a neighbouring town's clue
        self.wild = dials.get("wild", 0.7)  # share of a clue that a relic standing in for it counts
        self.ticket = dials.get("ticket", 0.5)
        self.crowding = series(dials, "crowding", [0.2, 0.9, 2.0, 4.0])  # from 2 under the limit
        self.guess = dials.get("guess", 0.4)  # added to a closed hand's likely clues
        self.trust = dials.get("trust", 2.0)  # the loss at which a trade is refused
        # Distances
        self.fare = dials.get("fare", 2.0)  # a bus ticket, in actions
        self.dearest_ticket = dials.get("dearest_ticket", 12.0)
        self.reporter_fare = dials.get("reporter_fare", 1.0)
        self.usual_way = dials.get("usual_way", 3.0)
        self.long_way = dials.get("long_way", 12.0)  # further steps matter less and less
        self.gate_leg = dials.get("gate_leg", 0.6)  # from a meeting to the gate, as a share
        # The least that playing a relic must gain
        self.keep_flame = dials.get("keep_flame", 10.0)
        self.keep_carving = dials.get("keep_carving", 4.0)
        self.keep_statue = dials.get("keep_statue", 6.0)
        self.keep_key = dials.get("keep_key", 3.5)
        self.keep_song = dials.get("keep_song", 7.0)
        self.keep_box = dials.get("keep_box", 3.0)
        self.keep_mirror = dials.get("keep_mirror", 3.0)
        self.keep_leng = dials.get("keep_leng", 2.0)
        self.keep_sign = dials.get("keep_sign", 1.5)
        self.keep_book = dials.get("keep_book", 0.5)
        self.keep_wild = dials.get("keep_wild", 4.0)
        # What relics gain beyond the turn
        self.book = dials.get("book", 2.0)
        self.sign = dials.get("sign", 0.35)  # for each turn left
        self.box = dials.get("box", 0.5)  # share of a roll saved for each relic held
        self.cancel_yig = dials.get("cancel_yig", 2.5)  # for each open gate
        self.cancel_other = dials.get("cancel_other", 1.5)
