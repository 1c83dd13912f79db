"""A small game for Fracas: initiative is rolled once, and a turn is one action."""

from fracas.contract.game import Game
from fracas.engine import turns
from fracas.engine.ability import ABOUT_TO_BE_HIT, Ability
from fracas.engine.damage import hurt, roll_damage, weigh_blow
from fracas.engine.effect import (
    ATTACK,
    ATTACK_AGAINST,
    CANNOT_ACT,
    CHECK,
    INITIATIVE,
    MELEE,
    MELEE_AGAINST,
    RANGED,
    RANGED_AGAINST,
    SAVE,
    Effect,
    Modifier,
)
from fracas.engine.effects import action_change, defense_change
from fracas.engine.fighter import Fighter
from fracas.engine.limits import refresh_round_limits
from fracas.engine.rolls import d20, edges, roll_additions, tell_result
from fracas.engine.ruleset import Ruleset
from fracas.engine.triggers import roll_joining_damage
from fracas.engine.using import after_hit, after_miss
from fracas.sheets.ability import AbilitySheet
from fracas.sheets.combatant import CombatantSheet
from fracas.sheets.fields import Bonus, Few, Many, Stat


class Move(Ability):
    def __init__(self) -> None:
        super().__init__()
        self.bonus = 0


class Creature(Fighter):
    def __init__(self) -> None:
        """What the sheet says. A sheet's field is copied to the attribute of the same name."""
        super().__init__()
        self.ac = 0
        self.initiative = 0

    def reset(self) -> None:
        """What changes in play. Saving, undo and simulation all follow from this list."""
        super().reset()
        self.score = 0
        self.actions = 0


class D20(Ruleset[Creature, Move]):
    def reset(self) -> None:
        self.current: Creature | None = None

    def begin(self) -> None:
        for creature in self.fighters:
            self.arrive(creature)
        self.next_turn()

    def arrive(self, fighter: Creature) -> None:
        fighter.score = self.roll(fighter, "initiative", INITIATIVE) + fighter.initiative
        if self.fight.watched:
            self.fight.log.tell(f"{fighter.name} has initiative {fighter.score}", fighter)

    def order(self) -> list[Creature]:
        return sorted(self.fighters, key=lambda creature: -creature.score)

    def acting(self) -> tuple[Fighter, ...]:
        return self.current.alone if self.current else ()

    def end_turn(self, fighter: Creature) -> None:
        fighter.actions = 0
        turns.end_turn(self.fight, fighter)
        self.next_turn()

    def next_turn(self) -> None:
        fight = self.fight
        while not fight.over:
            order = self.order()
            later = order[order.index(self.current) + 1 :] if self.current else []
            if not later:
                turns.end_round(fight)
                turns.start_round(fight)
            self.current = creature = (later or order)[0]
            if creature.is_in_fight():
                if fight.watched:
                    fight.log.tell(f"{creature.name}'s turn", creature, heading=True)
                refresh_round_limits(creature)
                turns.start_turn(fight, creature)
                creature.actions = max(0, 1 + action_change(creature))
                return
            turns.pass_empty_turn(fight, creature)

    def objection(self, user: Creature, ability: Move) -> str | None:
        if ability.when or (user is self.current and user.actions):
            return None
        return "its action is spent" if user is self.current else "it is not its turn"

    def pay(self, user: Creature, ability: Move, targets: tuple[Fighter, ...]) -> bool:
        if not ability.when:
            user.actions = max(0, user.actions - 1)
        return True

    def roll(self, who: Creature, name: str, kind: int, stat: str = "") -> int:
        edge = self.net_edge(*edges(self.fight, who, kind, None, stat))
        natural = d20(self.fight, who, name, edge)
        return natural + sum(roll_additions(self.fight, who, kind, None, stat))

    def check(self, who: Creature, stat: str, dc: int) -> bool:
        total = self.roll(who, stat, CHECK | SAVE, stat) + who.modifiers.get(stat, 0)
        return tell_result(self.fight, who, stat, "roll", total, dc, total >= dc)

    def attack(self, attacker: Creature, weapon: Move, targets: tuple[Fighter, ...]) -> None:
        for target in targets:
            self.attack_one(attacker, weapon, self.fighters[target.id])

    def attack_one(self, attacker: Creature, weapon: Move, target: Creature) -> None:
        fight = self.fight
        kind, against = (MELEE, MELEE_AGAINST) if weapon.is_melee else (RANGED, RANGED_AGAINST)
        mine, theirs = edges(fight, attacker, kind, target), edges(fight, target, against, attacker)
        edge = self.net_edge(mine[0] + theirs[0], mine[1] + theirs[1])
        natural = d20(fight, attacker, "attack", edge)
        total = natural + weapon.bonus + sum(roll_additions(fight, attacker, kind, target))
        total += sum(roll_additions(fight, target, against, attacker))
        if total >= target.ac + defense_change(target):
            fight.fire(ABOUT_TO_BE_HIT, target, attacker, weapon)
        critical = natural == 20
        hits = critical or (natural > 1 and total >= target.ac + defense_change(target))
        if fight.watched:
            verb = "hits" if hits else "misses"
            fight.log.tell(f"{attacker.name} {verb} {target.name} on {total}", attacker, target)
        if not hits:
            after_miss(fight, attacker, weapon, target)
            return
        rolled = sum(roll_damage(fight, attacker, weapon, target, critical))
        extra = roll_joining_damage(fight, attacker, weapon, target, critical, critical)
        amount = weigh_blow(fight, target, rolled, weapon.damage_type, extra)
        hurt(fight, attacker, target, amount, critical)
        after_hit(fight, attacker, weapon, target, critical)

    def budget(self, fighter: Creature) -> dict[str, object]:
        return {"actions": fighter.actions}

    def full_budget(self, fighter: Creature) -> dict[str, int]:
        return {"actions": 1}

    def initiative(self, fighter: Creature) -> int | None:
        return fighter.score


class MoveSheet(AbilitySheet):
    ability_class = Move
    bonus: Bonus = 0


class CreatureSheet(CombatantSheet):
    fighter_class = Creature
    ac: Few = 10
    initiative: Bonus = 0
    stats: dict[Stat, Bonus] = {}  # noqa: RUF012
    attacks: Many[MoveSheet] = ()
    abilities: Many[MoveSheet] = ()

    def finish(self, fighter: Creature, library: object) -> None:
        fighter.modifiers = self.stats


BLINDED = Effect("blinded", Modifier(ATTACK, advantage=-1), Modifier(ATTACK_AGAINST, advantage=1))
STUNNED = Effect("stunned", flags=CANNOT_ACT)

GAME = Game(
    id="d20",
    title="A plain d20 game",
    turns="Initiative is rolled once, and the order holds for the whole fight.",
    ruleset=D20,
    hero_sheet=CreatureSheet,
    monster_sheet=CreatureSheet,
    attack_sheet=MoveSheet,
    stats=("str", "dex", "con", "int", "wis", "cha"),
    damage_types=("cold", "fire", "poison"),
    conditions={condition.name: condition for condition in (BLINDED, STUNNED)},
)
