"""The numbers that the scripted player weighs its choices by. An action is worth about 1."""

from typing import Final, final

from librt.vecs import vec

from arkham_envs.core.strategy import Dials
from arkham_envs.games.death_may_die.components import SIGNATURE_IDS, SKILL_IDS

# Each skill's dial, and what each of its four levels adds before that dial scales it.
LEVELS: Final = {
    "arcane_mastery": (0.934, (1.5, 2.0, 2.8, 3.5)),
    "brawling": (1.31, (2.0, 1.2, 3.0, 1.2)),
    "marksman": (0.905, (2.0, 4.5, 2.2, 3.5)),
    "stealth": (1.05, (1.2, 1.0, 0.8, 0.3)),
    "swiftness": (0.855, (1.0, 3.0, 0.4, 4.0)),
    "toughness": (1.34, (1.5, 4.0, 3.2, 2.5)),
    "fueled_by_madness": (1.02, (0.0, 0.8, 1.5, 1.5)),
    "healing_prayer": (0.941, (0.0, 2.0, 3.0, 0.7)),
    "savage": (0.989, (0.0, 3.0, 1.5, 5.0)),
    "lucky": (1.18, (0.0, 1.6, 1.6, 3.5)),
    "read_the_omens": (1.04, (0.0, 2.5, 1.5, 0.2)),
    "vengeance_obsession": (0.996, (0.0, 1.0, 1.0, 1.5)),
    "protector": (1.09, (0.0, 0.4, 0.6, 0.6)),
    "unkillable": (0.94, (0.0, 3.0, 1.0, 2.5)),
    "high_strung": (0.928, (0.0, 1.2, 3.0, 2.5)),
    "gate_manipulation": (1.06, (0.0, 0.8, 1.0, 2.5)),
}


@final
class Style:
    def __init__(self, dials: Dials) -> None:
        # Harm
        self.early_death = dials.get("early_death", 40.9)  # before the summoning
        self.death = dials.get("death", 23.9)
        self.frailty = dials.get("frailty", 0.288)  # the share of a death, one wound from it
        self.sturdiness = dials.get("sturdiness", 0.469)  # the share left by each further health
        self.wound = dials.get("wound", 0.226)
        self.stress = dials.get("stress", 0.206)
        self.strain = dials.get("strain", 0.05)  # times the square of the stress
        self.sanity_early = dials.get("sanity_early", 0.106)  # a point in each part of the track
        self.sanity_middle = dials.get("sanity_middle", 0.378)
        self.sanity_late = dials.get("sanity_late", 0.703)
        self.sanity_last = dials.get("sanity_last", 1.3)
        self.growth = dials.get("growth", 0.08)  # what an early point gains towards a skill
        self.brink = dials.get("brink", 3.22)  # the last point before the skull
        self.last_stand = dials.get("last_stand", 0.502)  # a death's share, an advance from defeat
        # The end of a turn
        self.guard = dials.get("guard", 0.242)  # wounds that each spare stress prevents
        self.spread = dials.get("spread", 0.823)  # of the wounds to expect
        self.foresight = dials.get("foresight", 1.0)  # the weight of what Mythos may bring
        self.fit = dials.get("fit", 0.2)  # and one's Insanity, a point from a threshold
        self.lurking = dials.get("lurking", 0.4)  # each wound from those, beyond its harm
        self.gate = dials.get("gate", 0.2)
        self.bulk = dials.get("bulk", 0.08)  # each health of an enemy left in one's space
        self.crowd = dials.get("crowd", 0.429)  # each enemy left in one's space
        self.embers = dials.get("embers", 0.303)  # each Fire in it
        self.company = dials.get("company", 0.519)  # sharing it, if an Insanity wounds others
        self.discovery = dials.get("discovery", 1.04)
        self.spare_action = dials.get("spare_action", 0.396)
        self.onward = dials.get("onward", 0.3)  # the share of the way that those may cover
        self.step = dials.get("step", 0.341)  # each space from the next goal
        self.chase = dials.get("chase", 0.486)  # each space from the Elder One
        self.shared_goal = dials.get("shared_goal", 1.03)  # one that a teammate is nearer to
        # Progress
        self.objective = dials.get("objective", 3.04)
        self.objective_wound = dials.get("objective_wound", 0.664)
        self.purchase = dials.get("purchase", 8.72)  # an objective that is paid for
        self.patience = dials.get("patience", 0.279)  # for each advance left before the summoning
        self.token = dials.get("token", 5.23)  # one that pays for objectives
        self.surplus = dials.get("surplus", 0.471)  # its share, to one who can pay already
        self.pooled = dials.get("pooled", 0.8)  # its share, if the team could pay together
        self.glut = dials.get("glut", 0.6)
        self.remains = dials.get("remains", 0.6)  # a Cultist that leaves something to loot
        self.loot_lure = dials.get("loot_lure", 0.847)
        self.hunt_lure = dials.get("hunt_lure", 0.33)
        self.pay_lure = dials.get("pay_lure", 2.48)
        self.scout = dials.get("scout", 0.423)
        self.hope = dials.get("hope", 2.0)  # turning up an objective that one can pay for
        self.trade = dials.get("trade", 3.08)
        self.kill = dials.get("kill", 0.417)  # for each of the enemy's dice
        self.dent = dials.get("dent", 0.596)  # the share of a kill that its wounds are worth
        self.elder_wound = dials.get("elder_wound", 1.06)
        self.stage = dials.get("stage", 1.59)
        self.victory = dials.get("victory", 22.8)
        self.haste = dials.get("haste", 0.154)  # progress is worth more with each late advance
        self.push = dials.get("push", 0.532)  # successes that a planned reroll adds
        self.reroll = dials.get("reroll", 0.973)  # the share of its stress that a reroll must gain
        self.caution = dials.get("caution", 0.06)  # and of the cost of 2 wounds
        # Cards
        self.symbol = dials.get("symbol", 2.1)  # on a Mythos card
        self.curse = dials.get("curse", 0.841)  # a token on one's board that buys nothing
        self.companion = dials.get("companion", 0.671)  # each health
        self.card_level = dials.get("card_level", 1.02)
        self.card_die = dials.get("card_die", 1.9)
        self.card_reroll = dials.get("card_reroll", 1.21)
        self.card_use = dials.get("card_use", 1.34)
        self.thrift = dials.get("thrift", 1.16)  # the least that using a card must gain
        # Skills: the common ones, then the signatures, with four levels each
        levels: list[float] = []
        for skill in (*SKILL_IDS, *SIGNATURE_IDS):
            default, worths = LEVELS[skill]
            dial = dials.get(skill, default)
            levels += [dial * worth for worth in worths]
        self.levels = vec[float](levels)
