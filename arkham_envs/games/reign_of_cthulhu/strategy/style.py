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
        ranks = [7.0, 5.0, 3.0, 6.0, 4.0, 1.0, 2.0]
        self.draft = vec[float]([dials.get(ROLE_IDS[at], rank) for at, rank in enumerate(ranks)])
        # The clock
        self.loss = dials.get("loss", 101.0)
        self.horizon = series(
            dials, "horizon", [0.466, 0.741, 0.958, 1.09]
        )  # by open gates, less one
        self.last_turns = dials.get("last_turns", 1.21)  # turns left when the horizon has halved
        self.sealing = dials.get("sealing", 3.44)  # the work left when no clue is lacking, in clues
        self.haste = dials.get("haste", 1.24)  # for each open gate per turn left
        self.team_haste = dials.get("team_haste", 0.0996)  # for each player beyond two
        # Rituals and cultists. Chances of a ritual are shares of its price.
        self.ritual = series(dials, "ritual", [16.4, 23.7, 13.6, 16.0])  # by rituals to spare
        self.last_ritual = dials.get("last_ritual", 62.9)
        self.full_now = dials.get("full_now", 1.09)
        self.full_soon = dials.get("full_soon", 0.464)
        self.full_later = dials.get("full_later", 0.0602)
        self.pair_soon = dials.get("pair_soon", 0.104)
        self.pair_later = dials.get("pair_later", 0.0298)
        self.single_soon = dials.get("single_soon", 0.0207)
        self.cultist = dials.get("cultist", 0.609)
        self.flood = dials.get("flood", 23.5)  # an empty supply after the next summoning
        self.flood_relief = dials.get("flood_relief", 0.321)  # from each cultist left, as a share
        self.chore = dials.get("chore", 0.292)  # share of a threat met by standing next to it
        self.pair_chore = dials.get("pair_chore", 0.32)  # the same for the supply that it holds
        self.chore_range = dials.get("chore_range", 4.26)
        self.company = dials.get("company", 0.154)  # ending the turn where cultists are
        # Shoggoths
        self.shoggoth = series(
            dials, "shoggoth", [0.888, 0.593, 0.429, 0.169, 0.206, 0.159]
        )  # by distance
        self.shoggoth_pace = dials.get("shoggoth_pace", 0.144)  # more for each icon due soon
        self.pack = series(dials, "pack", [0.462, 2.31, 11.5])  # by Shoggoths out, less one
        self.full_pack = dials.get("full_pack", 0.923)  # share of the loss that a fourth would be
        self.reach = series(
            dials, "reach", [0.272, 0.157, 0.12, 0.0479, 0.0167]
        )  # by actions short
        self.mate_reach = dials.get("mate_reach", 1.17)
        self.trophy = dials.get("trophy", 3.73)  # the relic for defeating one
        self.lure = dials.get("lure", 0.771)
        self.push = dials.get("push", 0.967)
        # Sanity
        self.strain = series(dials, "strain", [5.74, 2.63, 2.13, 0.535])  # by sanity left
        self.doom = dials.get("doom", 20.0)  # the team's last token
        self.doom_relief = dials.get("doom_relief", 0.263)  # from each further one, as a share
        self.toll = dials.get("toll", 3.45)  # having no more than an Old One could take
        self.hope = series(
            dials, "hope", [0.486, 0.472, 0.118, 0.0632]
        )  # of recovery, by clues lacking
        self.cure = dials.get("cure", 1.0)  # share of its worth that recovering by a seal counts
        self.cure_hope = dials.get("cure_hope", 0.254)  # the same while the seal is still ahead
        # Clues. Series go by the clues that a collector still lacks.
        self.seal = dials.get("seal", 17.6)
        self.lack = series(dials, "lack", [4.97, 2.86, 1.5, 0.766, 0.51])  # each one's own cost
        self.scarce = dials.get("scarce", 1.79)
        self.wait = dials.get("wait", 5.39)
        self.deadline = dials.get("deadline", 34.1)
        self.deadline_cards = dials.get("deadline_cards", 6.41)
        self.trade = dials.get("trade", 1.84)
        self.meeting = dials.get("meeting", 1.32)
        self.third_hand = dials.get("third_hand", 0.156)  # share that a third player's clues count
        self.gate_pull = series(dials, "gate_pull", [1.83, 0.523, 0.0958, 0.0249])
        self.meeting_pull = series(dials, "meeting_pull", [1.31, 0.445, 0.185, 0.0469])
        self.team_pull = dials.get("team_pull", 1.08)  # a factor on that with four players
        self.closed_pull = dials.get("closed_pull", 1.16)  # and with closed hands
        self.yig = dials.get("yig", 2.26)  # lacking a neighbouring town's clue
        self.wild = dials.get(
            "wild", 0.823
        )  # share of a clue that a relic standing in for it counts
        self.ticket = dials.get("ticket", 0.424)
        self.crowding = series(
            dials, "crowding", [0.164, 0.946, 2.35, 3.32]
        )  # from 2 under the limit
        self.room = dials.get("room", 1.22)  # a factor on the crowding that a played relic eases
        self.guess = dials.get("guess", 0.4)  # added to a closed hand's likely clues
        self.trust = dials.get("trust", 2.0)  # the loss at which a trade is refused
        # Distances
        self.fare = dials.get("fare", 1.95)  # a bus ticket, in actions
        self.dearest_ticket = dials.get("dearest_ticket", 12.0)
        self.reporter_fare = dials.get("reporter_fare", 1.07)
        self.usual_way = dials.get("usual_way", 4.06)
        self.long_way = dials.get("long_way", 18.0)  # further steps matter less and less
        self.gate_leg = dials.get("gate_leg", 1.0)  # from a meeting to the gate, as a share
        # The least that playing a relic must gain
        self.keep_flame = dials.get("keep_flame", 8.87)
        self.keep_carving = dials.get("keep_carving", 3.76)
        self.keep_statue = dials.get("keep_statue", 3.96)
        self.keep_key = dials.get("keep_key", 3.92)
        self.keep_song = dials.get("keep_song", 6.82)
        self.keep_box = dials.get("keep_box", 3.54)
        self.keep_mirror = dials.get("keep_mirror", 3.15)
        self.keep_leng = dials.get("keep_leng", 2.17)
        self.keep_sign = dials.get("keep_sign", 1.35)
        self.keep_book = dials.get("keep_book", 0.537)
        self.keep_wild = dials.get("keep_wild", 5.78)
        # What relics gain beyond the turn
        self.book = dials.get("book", 2.31)
        self.sign = dials.get("sign", 0.415)  # for each turn left
        self.box = dials.get("box", 0.489)  # share of a roll saved for each relic held
        self.cancel_yig = dials.get("cancel_yig", 2.49)  # for each open gate
        self.cancel_other = dials.get("cancel_other", 1.22)
