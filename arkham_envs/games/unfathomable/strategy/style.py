"""The numbers that the scripted player weighs its choices by. A spare resource is worth about 1."""

from typing import final

from arkham_envs.core.strategy import Dials


@final
class Style:
    def __init__(self, dials: Dials) -> None:
        # The voyage
        self.resource = dials.get("resource", 0.35)
        self.scarcity = dials.get("scarcity", 4.0)  # more, divided by what is left
        self.fuel_reserve = dials.get("fuel_reserve", 0.25)  # for each distance still to sail
        self.travel = dials.get("travel", 1.1)
        self.leg = dials.get("leg", 4.0)  # a whole travel track
        self.ritual = dials.get("ritual", 0.15)
        self.banish = dials.get("banish", 0.2)  # a ritual step's share of what it would clear
        # The ship
        self.in_water = dials.get("in_water", 0.15)  # a Deep One
        self.on_deck = dials.get("on_deck", 0.4)
        self.in_room = dials.get("in_room", 0.9)
        self.swarm = dials.get("swarm", 1.5)  # more, divided by the supply
        self.horror = dials.get("horror", 2.0)
        self.horror_on_deck = dials.get("horror_on_deck", 0.7)  # as a share of one in a room
        self.horror_in_water = dials.get("horror_in_water", 0.4)
        self.repel = dials.get("repel", 0.5)  # share of its threat
        self.monarch = dials.get("monarch", 0.6)
        self.passenger = dials.get("passenger", 0.35)  # its chance of being lost, if left alone
        self.damage = dials.get("damage", 0.4)
        self.sinking = dials.get("sinking", 3.0)  # more, divided by the rooms that are whole
        self.guard = dials.get("guard", 0.2)  # share of a Deep One's threat that a human draws off
        self.boiler = dials.get("boiler", 0.6)  # more for keeping that room in use
        self.activation = dials.get("activation", 0.5)  # share of the threat that it makes real
        # Players
        self.card = dials.get("card", 0.18)
        self.point = dials.get("point", 0.06)  # of a card's value
        self.item = dials.get("item", 0.4)
        self.ally = dials.get("ally", 0.15)
        self.action = dials.get("action", 0.35)
        self.single_use = dials.get("single_use", 0.5)  # the least that it must gain
        self.spell = dials.get("spell", 0.6)
        self.peek = dials.get("peek", 0.3)
        self.sick_bay = dials.get("sick_bay", 0.8)
        self.brig = dials.get("brig", 2.5)
        self.idle = dials.get("idle", 0.15)  # the second action that a move gives up
        self.next_turn = dials.get("next_turn", 0.3)  # share of a task that has to wait
        self.strength = dials.get("strength", 1.3)  # such a card's worth, as the Boiler needs it
        self.lore = dials.get("lore", 1.0)
        # Checks
        self.bid = dials.get("bid", 0.06)  # the price of a point added
        self.precaution = dials.get("precaution", 0.1)  # share of the stake, for an ability before
        self.spread = dials.get("spread", 3.8)  # of a total about its estimate
        self.reliance = dials.get("reliance", 0.7)  # on those who add later
        self.doubt = dials.get("doubt", 0.8)  # how far suspicion discounts a seat's cards
        # Traitors
        self.sabotage = dials.get("sabotage", 0.6)  # the least stake that is worth the risk
        self.exposed = dials.get("exposed", 0.7)  # the suspicion at which to reveal
        self.reveal_distance = dials.get("reveal_distance", 10.0)
        self.accuse = dials.get("accuse", 0.6)
