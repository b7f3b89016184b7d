"""The numbers that the scripted player weighs its choices by. An action is worth about 1."""

from typing import Final, final

from librt.vecs import vec

from arkham_envs.core.strategy import Dials
from arkham_envs.games.death_may_die.components import SIGNATURE_IDS, SKILL_IDS

# What each of a skill's four levels adds, before the skill's own dial.
LEVELS: Final = {
    "arcane_mastery": (1.5, 2.0, 2.8, 3.5),
    "brawling": (2.0, 1.2, 3.0, 1.2),
    "marksman": (2.0, 4.5, 2.2, 3.5),
    "stealth": (1.2, 1.0, 0.8, 0.3),
    "swiftness": (1.0, 3.0, 0.4, 4.0),
    "toughness": (1.5, 4.0, 3.2, 2.5),
    "fueled_by_madness": (0.0, 0.8, 1.5, 1.5),
    "healing_prayer": (0.0, 2.0, 3.0, 0.7),
    "savage": (0.0, 3.0, 1.5, 5.0),
    "lucky": (0.0, 1.6, 1.6, 3.5),
    "read_the_omens": (0.0, 2.5, 1.5, 0.2),
    "vengeance_obsession": (0.0, 1.0, 1.0, 1.5),
    "protector": (0.0, 0.4, 0.6, 0.6),
    "unkillable": (0.0, 3.0, 1.0, 2.5),
    "high_strung": (0.0, 1.2, 3.0, 2.5),
    "gate_manipulation": (0.0, 0.8, 1.0, 2.5),
}


@final
class Style:
    def __init__(self, dials: Dials) -> None:
        # Harm
        self.early_death = dials.get("early_death", 30.0)  # before the summoning
        self.death = dials.get("death", 22.0)
        self.frailty = dials.get("frailty", 0.25)  # the share of a death, one wound from it
        self.sturdiness = dials.get("sturdiness", 0.42)  # the share left by each further health
        self.wound = dials.get("wound", 0.25)
        self.stress = dials.get("stress", 0.22)
        self.strain = dials.get("strain", 0.05)  # times the square of the stress
        self.sanity_early = dials.get("sanity_early", 0.1)  # a point in each part of the track
        self.sanity_middle = dials.get("sanity_middle", 0.4)
        self.sanity_late = dials.get("sanity_late", 0.8)
        self.sanity_last = dials.get("sanity_last", 1.5)
        self.brink = dials.get("brink", 3.0)  # the last point before the skull
        self.last_stand = dials.get("last_stand", 0.6)  # a death's share, an advance from defeat
        # The end of a turn
        self.guard = dials.get("guard", 0.3)  # wounds that each spare stress prevents
        self.spread = dials.get("spread", 0.7)  # of the wounds to expect
        self.lurking = dials.get("lurking", 0.12)  # the share of adjacent enemies' attacks
        self.gate = dials.get("gate", 0.25)  # wounds to expect on a gate
        self.crowd = dials.get("crowd", 0.4)  # each enemy left in one's space
        self.embers = dials.get("embers", 0.3)  # each Fire in it
        self.company = dials.get("company", 0.5)  # sharing it, if an Insanity wounds others
        self.discovery = dials.get("discovery", 0.9)
        self.spare_action = dials.get("spare_action", 0.4)
        self.step = dials.get("step", 0.45)  # each space from the next goal
        self.chase = dials.get("chase", 0.55)  # each space from the Elder One
        self.shared_goal = dials.get("shared_goal", 1.0)  # one that a teammate is nearer to
        # Progress
        self.objective = dials.get("objective", 3.0)
        self.objective_wound = dials.get("objective_wound", 0.8)
        self.purchase = dials.get("purchase", 7.0)  # an objective that is paid for
        self.patience = dials.get("patience", 0.3)  # for each advance left before the summoning
        self.token = dials.get("token", 3.0)  # one that pays for objectives
        self.surplus = dials.get("surplus", 0.6)  # its share, to one who can pay already
        self.remains = dials.get("remains", 1.0)  # a Cultist that leaves something to loot
        self.loot_lure = dials.get("loot_lure", 1.0)
        self.hunt_lure = dials.get("hunt_lure", 0.3)
        self.pay_lure = dials.get("pay_lure", 2.5)
        self.scout = dials.get("scout", 0.4)
        self.trade = dials.get("trade", 3.0)
        self.kill = dials.get("kill", 0.35)  # for each of the enemy's dice
        self.dent = dials.get("dent", 0.6)  # the share of a kill that its wounds are worth
        self.elder_wound = dials.get("elder_wound", 0.9)
        self.stage = dials.get("stage", 1.5)
        self.victory = dials.get("victory", 25.0)
        self.haste = dials.get("haste", 0.15)  # progress is worth more with each late advance
        self.push = dials.get("push", 0.5)  # successes that a planned reroll adds
        self.reroll = dials.get("reroll", 1.0)  # the share of its stress that a reroll must gain
        # Cards
        self.symbol = dials.get("symbol", 2.0)  # on a Mythos card
        self.curse = dials.get("curse", 0.8)  # a token on one's board that buys nothing
        self.companion = dials.get("companion", 0.6)  # each health
        self.card_level = dials.get("card_level", 0.9)
        self.card_die = dials.get("card_die", 2.2)
        self.card_reroll = dials.get("card_reroll", 1.4)
        self.card_use = dials.get("card_use", 1.2)
        self.thrift = dials.get("thrift", 1.2)  # the least that using a card must gain
        # Skills: the common ones, then the signatures, with four levels each
        levels: list[float] = []
        for skill in (*SKILL_IDS, *SIGNATURE_IDS):
            dial = dials.get(skill, 1.0)
            levels += [dial * worth for worth in LEVELS[skill]]
        self.levels = vec[float](levels)
