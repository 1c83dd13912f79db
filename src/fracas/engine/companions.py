"""What a summoner does with its summons: commanding, spending and dismissing them."""

from __future__ import annotations

from typing import final

from mypy_extensions import i64

from fracas.engine.ability import Ability
from fracas.engine.adjustments import get_effective_speed
from fracas.engine.context import AbilityContext
from fracas.engine.effects import dismiss_summon
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.formula import Formula
from fracas.engine.free_movement import TOWARD, FreeMove
from fracas.engine.limits import find_limit_violation
from fracas.engine.movement import get_max_speed
from fracas.engine.movement_events import MODE_WALK
from fracas.engine.operation import Operation
from fracas.engine.pools import Pool
from fracas.engine.reach import compute_reach_in_squares
from fracas.engine.targeting import filter_valid_targets
from fracas.engine.using import consume_and_resolve_ability
from fracas.engine.violations import find_eligibility_violation, find_target_violation


@final
class SummonPool(Pool):
    """A creature's summons. Lowering the count dismisses the newest, and it cannot be raised."""

    def get_count(self, owner: Fighter) -> i64:
        return len(owner.list_summons())

    def set_count(self, fight: Fight, owner: Fighter, count: i64) -> None:
        for summon in owner.list_summons()[count:]:
            dismiss_summon(fight, summon)


@final
class DismissOperation(Operation):
    def apply(self, context: AbilityContext, ability: Ability, target: Fighter) -> None:
        if target.summoner is not None:
            dismiss_summon(context.fight, target)


def list_commandable_summons(summoner: Fighter) -> list[Fighter]:
    return [
        summon for summon in summoner.list_summons() if summon.is_commanded and summon.can_act()
    ]


@final
class CommandableSummonTest(Formula):
    def evaluate(self, context: AbilityContext) -> i64:
        return i64(len(list_commandable_summons(context.user)) > 0)


@final
class CommandedAttack:
    """One attack, which several `attackers` make together if the game combines their attacks."""

    def __init__(self, attacker: Fighter, weapon: Ability, target: Fighter) -> None:
        self.attackers = [attacker]
        self.weapon = weapon
        self.target = target

    def can_combine_with(self, weapon: Ability, target: Fighter) -> bool:
        # Summons from different abilities have distinct, but possibly equal, weapons.
        own_damage, damage = self.weapon.damage, weapon.damage
        if own_damage is None or damage is None or own_damage.text != damage.text:
            return False
        is_single_attack = weapon.is_attack and weapon.max_target_count == 1
        return is_single_attack and target is self.target and weapon.name == self.weapon.name

    def resolve_attack(self, fight: Fight) -> None:
        attackers = [attacker for attacker in self.attackers if attacker.can_act()]
        if not attackers or fight.over:
            return
        leader, outer_attackers = attackers[0], fight.joint_attackers
        target = select_reachable_target(fight, leader, self.weapon, self.target)
        if target is not None:
            fight.joint_attackers = tuple(attackers)
            consume_and_resolve_ability(fight, leader, self.weapon, target.alone)
            fight.joint_attackers = outer_attackers


@final
class CommandOperation(Operation):
    """Each commanded summon approaches and attacks. They are divided evenly among the targets."""

    def apply(self, context: AbilityContext, ability: Ability, target: Fighter) -> None:
        fight, targets = context.fight, context.affected_targets
        attacks: list[CommandedAttack] = []
        for index, summon in enumerate(list_commandable_summons(context.user) if targets else []):
            assigned_target = targets[index % len(targets)]
            weapon = find_usable_weapon(fight, summon, assigned_target)
            if weapon is None:
                continue
            move_into_reach(fight, summon, weapon, assigned_target)
            victim = select_reachable_target(fight, summon, weapon, assigned_target)
            if victim is not None:
                add_commanded_attack(fight, attacks, summon, weapon, victim)
            elif fight.watched:
                fight.log.tell(f"{summon.name} has no enemy in reach", summon)
        for attack in attacks:
            attack.resolve_attack(fight)


def find_usable_weapon(fight: Fight, summon: Fighter, target: Fighter) -> Ability | None:
    """Return the first usable weapon, preferring one whose predicates allow `target`."""
    fallback_weapon: Ability | None = None
    for weapon in summon.list_weapons():
        if find_limit_violation(fight, summon, weapon) is None:
            if find_eligibility_violation(fight, summon, weapon, target) is None:
                return weapon
            fallback_weapon = fallback_weapon or weapon
    return fallback_weapon


def move_into_reach(fight: Fight, summon: Fighter, weapon: Ability, target: Fighter) -> None:
    if not (fight.uses_grid and fight.movement_rules.can_move(summon)):
        return
    if find_target_violation(fight, summon, weapon, target) is not None:
        speed = max(get_max_speed(summon), get_effective_speed(summon, summon.get_fly_speed()))
        move = FreeMove(fight, summon, speed, MODE_WALK)
        move.set_direction(TOWARD, [target])
        move.max_range = compute_reach_in_squares(fight, weapon)
        move.move_to_square(move.select_best_square(move.list_destinations()))


def select_reachable_target(
    fight: Fight, summon: Fighter, weapon: Ability, preferred_target: Fighter
) -> Fighter | None:
    if filter_valid_targets(fight, summon, weapon, preferred_target.alone):
        return preferred_target
    for enemy in filter_valid_targets(fight, summon, weapon, fight.list_enemies(summon)):
        if not enemy.is_hidden:
            return enemy
    return None


def add_commanded_attack(
    fight: Fight, attacks: list[CommandedAttack], summon: Fighter, weapon: Ability, target: Fighter
) -> None:
    for attack in attacks if fight.rules.combines_attacks(summon) else []:
        is_joinable = fight.rules.combines_attacks(attack.attackers[0])
        if is_joinable and attack.can_combine_with(weapon, target):
            attack.attackers.append(summon)
            return
    attacks.append(CommandedAttack(summon, weapon, target))
