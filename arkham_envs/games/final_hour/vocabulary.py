"""The effects that content may name, and the steps that they become."""

from collections.abc import Callable

from arkham_envs.core.row import Row, Vocabulary
from arkham_envs.core.steps import Repeat, Step
from arkham_envs.games.final_hour import activation, combat, control, effects, movement, places
from arkham_envs.games.final_hour.components import (
    MOST_BRANCHES,
    MOST_HEALTH,
    MOST_SLOTS,
    STANDARD,
    ZONE_NAMES,
    Monsters,
)
from arkham_envs.games.final_hour.monsters import Damage, Spawn
from arkham_envs.games.final_hour.state import FinalHourState

Effect = Step[FinalHourState]
MOST_STEPS = 8
MOST_DAMAGE = 20
MOST_CYCLED = 4


def _place(row: Row) -> int:
    return row.choice("at", list(places.PLACE_WORDS), "here")


def _who(row: Row, key: str) -> int:
    return row.choice(key, list(control.WHO_WORDS), "self")


def _attack(row: Row) -> Effect:
    damage = row.integer("attack", 1, MOST_DAMAGE)
    attack = combat.Attack(damage, row.flag("per_card_played"), row.flag("plus_omens"))
    return places.At(_place(row), attack)


def _destroy(row: Row) -> Effect:
    every = str(row.value("destroy")).casefold() == "all"
    number = combat.EVERY_MONSTER if every else row.integer("destroy", 1, MOST_SLOTS)
    health = row.integer("health", 1, MOST_DAMAGE) if row.has("health") else combat.ANY_HEALTH
    return places.At(_place(row), combat.Destroy(number, health))


def _shove(row: Row) -> Effect:
    place = _place(row)
    if place in (places.AROUND, places.ALL_GATES):
        raise row.error("a shove starts in one location, so it cannot be at several")
    return places.At(place, combat.Shove(row.integer("shove", 1, MOST_STEPS), place))


def _hurt(row: Row) -> Effect:
    health, who = row.integer("hurt", 1, MOST_HEALTH), _who(row, "who")
    if who == control.LEAD:  # a solo player has to pick one
        return control.Each(who, control.Hurt(health, control.SELF))
    return control.Hurt(health, who)


def _bare(verb: str, step: Callable[[], Effect]) -> Callable[[Row], Effect]:
    def build(row: Row) -> Effect:
        row.flag(verb)
        return step()

    return build


def _counted(verb: str, most: int, step: Callable[[int], Effect]) -> Callable[[Row], Effect]:
    return lambda row: step(row.integer(verb, 1, most))


class Effects(Vocabulary[FinalHourState]):
    def __init__(self, monsters: Monsters) -> None:
        self.monsters = monsters
        super().__init__(
            {
                "move": _counted("move", MOST_STEPS, movement.Move),
                "run": lambda row: movement.Run(self._times(row, "run"), self._body(row)),
                "march": lambda row: movement.March(self._times(row, "march"), self._body(row)),
                "attack": _attack,
                "destroy": _destroy,
                "shove": _shove,
                "seal": _counted("seal", 2, effects.Seal),
                "unseal": _bare("unseal", effects.Unseal),
                "repair": _counted("repair", MOST_SLOTS, effects.Repair),
                "damage": lambda row: places.At(_place(row), Damage(self._times(row, "damage"))),
                "heal": _counted("heal", MOST_HEALTH, effects.Heal),
                "hurt": _hurt,
                "pay": _counted("pay", MOST_HEALTH, effects.Pay),
                "spawn": self._spawn,
                "activate": lambda row: activation.ActivateZone(
                    row.choice("activate", [*ZONE_NAMES, "my_zone"])
                ),
                "activate_all": lambda row: self._activate(row, "activate_all"),
                "activate_one": lambda row: self._activate(row, "activate_one"),
                "search": _bare("search", effects.Search),
                "blind": _bare("blind", effects.Blind),
                "skip": _bare("skip", effects.Skip),
                "cycle": _counted("cycle", MOST_CYCLED, effects.Cycle),
                "one_of": lambda row: control.Pick(1, self._branches(row, "one_of")),
                "pick": lambda row: control.Pick(
                    row.integer("pick", 1, MOST_BRANCHES), self._branches(row, "from")
                ),
                "repeat": lambda row: Repeat(self._times(row, "repeat"), self._body(row)),
                "each": lambda row: control.Each(_who(row, "each"), self._body(row)),
                "if_no_seals": lambda row: control.IfNoSeals(self.effect(row, "if_no_seals")),
                "if_none_left": self._if_none_left,
            }
        )

    def spawnable(self, row: Row, key: str, name: object) -> int:
        """STANDARD, or the unique kind that `name` means."""
        ids = self.monsters.ids
        names = ["standard", *(id for kind, id in enumerate(ids) if self.monsters.unique[kind])]
        index = row.index(key, name, names)
        return ids.index(names[index]) if index else STANDARD

    def _times(self, row: Row, verb: str) -> int:
        return row.integer(verb, 1, MOST_STEPS)

    def _body(self, row: Row) -> Effect:
        return self.effect(row, "do")

    def _branches(self, row: Row, key: str) -> list[Effect]:
        branches = self.effects(row, key)
        if not 2 <= len(branches) <= MOST_BRANCHES:
            raise row.error(f"{key} needs 2 to {MOST_BRANCHES} branches, not {len(branches)}")
        return branches

    def _spawn(self, row: Row) -> Effect:
        kind = self.spawnable(row, "monster", row.value("monster", "standard"))
        name = "monster" if kind == STANDARD else self.monsters.names[kind]
        return places.At(_place(row), Spawn(self._times(row, "spawn"), kind, name))

    def _activate(self, row: Row, verb: str) -> Effect:
        kind = row.choice(verb, self.monsters.ids)
        return activation.ActivateKind(kind, verb == "activate_all", self.monsters.names[kind])

    def _if_none_left(self, row: Row) -> Effect:
        kind = row.choice("if_none_left", self.monsters.ids)
        if not self.monsters.unique[kind]:
            raise row.error("if_none_left must name a unique monster")
        return control.IfNoneLeft(kind, self.monsters.names[kind], self._body(row))
