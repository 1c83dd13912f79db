"""Attack resolution: single-target, multi-target and combined minion attacks."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from fracas.engine.ability import ATTACK_ROLLED, ATTACK_ROLLED_AGAINST
from fracas.engine.adjustments import sum_adjustments
from fracas.engine.damage import (
    TypedDamage,
    is_damage_maximized,
    roll_effect_damage,
    roll_extra_damage,
)
from fracas.engine.effect import (
    BLIND,
    DAMAGE,
    MELEE,
    MELEE_AGAINST,
    RANGED,
    RANGED_AGAINST,
    UNTARGETABLE,
)
from fracas.engine.effects import remove_effect, remove_effects_by_name
from fracas.engine.fighter import Fighter
from fracas.engine.limits import consume_ability_use
from fracas.engine.occupancy import compute_distance
from fracas.engine.reach import (
    compute_cover,
    has_line_of_sight,
    is_blinded_by_darkness,
    is_near_and_unobstructed,
)
from fracas.engine.rolls import (
    consume_one_shot_effects,
    edges,
    log_advantage,
    log_modifier,
    roll_additions,
)
from fracas.engine.trigger_event import OUTCOME_CRIT, OUTCOME_HIT, OUTCOME_MISS
from fracas.engine.triggers import roll_joining_damage
from fracas.engine.using import after_hit, after_miss, reveal_fighter
from fracas.engine.violations import find_target_violation, find_use_violation
from fracas.grid.sight import COVER_NONE
from fracas.rules.nimble.actions import list_observing_enemies
from fracas.rules.nimble.attack_roll import AttackRoll, PendingHit, roll_variable_damage
from fracas.rules.nimble.combatant import NimbleAbility, NimbleCombatant
from fracas.rules.nimble.conditions import ANTICIPATING, COVER_FLAG, HIDING, OPENING, RIDING
from fracas.rules.nimble.damage import create_pending_hit, deal_damage
from fracas.rules.nimble.primary_die import (
    roll_bonus_dice,
)
from fracas.rules.nimble.triggers import (
    AREA_ROLLED,
    IGNORES_COVER,
    IGNORES_DISADVANTAGE,
    OPPORTUNITY_ADVANTAGE,
    UNRUSHED,
)

if TYPE_CHECKING:
    from fracas.rules.nimble.game import Nimble

# In spaces. Every 2 spaces beyond a weapon's range add one disadvantage.
MAX_EXTRA_RANGE: Final = 6


def compute_rush_penalty(game: Nimble, attacker: NimbleCombatant) -> i64:
    """Return the number of attacks that a hero has made on its current turn, else 0."""
    if not (attacker.turn_attack_count and attacker.is_hero and game.is_turn_in_progress(attacker)):
        return 0
    is_unrushed = sum_adjustments(game.fight, attacker, UNRUSHED) > 0
    return i64(0) if is_unrushed else attacker.turn_attack_count


def compute_attack_advantage(
    game: Nimble, attacker: NimbleCombatant, weapon: NimbleAbility, target: NimbleCombatant | None
) -> i64:
    """Return an attack's net advantage. If `target` is None, count only that of `attacker`."""
    fight = game.fight
    advantages: i64 = 0
    disadvantages = -log_advantage(fight, -compute_rush_penalty(game, attacker), "rushed")
    if weapon.is_dual_wielding:
        advantages += log_advantage(fight, 1, "dual wielding")
    if game.opportunity_attacker is attacker:
        penalty = 1 - sum_adjustments(fight, attacker, OPPORTUNITY_ADVANTAGE, target)
        disadvantages -= log_advantage(fight, -penalty, "opportunity attack")
    if attacker.effects:
        attacker_mask: i64 = MELEE | DAMAGE if weapon.is_melee else RANGED | DAMAGE
        advantage_count, disadvantage_count = edges(fight, attacker, attacker_mask, target)
        advantages += advantage_count
        disadvantages += disadvantage_count
    if fight.uses_grid and weapon.range and has_adjacent_enemy(game, attacker):
        disadvantages -= log_advantage(fight, -1, "an enemy is adjacent")
    if target is not None:
        if fight.uses_grid:
            disadvantages -= compute_grid_advantage(game, attacker, weapon, target)
            if is_blinded_by_darkness(fight, attacker, target):
                disadvantages -= log_advantage(fight, -1, "blinded by darkness")
            if is_blinded_by_darkness(fight, target, attacker):
                advantages += log_advantage(fight, 1, "its target is blinded by darkness")
        if target.effects:
            target_mask: i64 = MELEE_AGAINST if weapon.is_melee else RANGED_AGAINST
            advantage_count, disadvantage_count = edges(fight, target, target_mask, attacker)
            advantages += advantage_count
            disadvantages += disadvantage_count
            if target.flags & COVER_FLAG and ignores_cover(game, attacker, target):
                disadvantages -= log_advantage(fight, 1, "it ignores cover")
        if attacker.pack_tactics and has_ally_adjacent_to_target(game, attacker, target):
            advantages += log_advantage(fight, 1, "Pack Tactics")
    if disadvantages > 0 and sum_adjustments(fight, attacker, IGNORES_DISADVANTAGE, target) > 0:
        disadvantages -= log_advantage(fight, disadvantages, "it ignores disadvantage")
    return advantages - disadvantages


def ignores_cover(game: Nimble, attacker: NimbleCombatant, target: NimbleCombatant) -> bool:
    return sum_adjustments(game.fight, attacker, IGNORES_COVER, target) > 0


def has_adjacent_enemy(game: Nimble, attacker: NimbleCombatant) -> bool:
    for enemy in game.fighters:
        is_threat = enemy.side != attacker.side and enemy.can_act() and not enemy.is_hidden
        if is_threat and is_near_and_unobstructed(game.fight, enemy, attacker):
            return True
    return False


def has_ally_adjacent_to_target(game: Nimble, attacker: Fighter, target: NimbleCombatant) -> bool:
    """Return whether an ally of `attacker` that can act is adjacent to `target`."""
    for ally in game.fighters:
        is_ally = ally.side == attacker.side and ally is not attacker and ally.can_act()
        if is_ally and is_near_and_unobstructed(game.fight, ally, target):
            return True
    return False


def compute_grid_advantage(
    game: Nimble, attacker: NimbleCombatant, weapon: NimbleAbility, target: NimbleCombatant
) -> i64:
    fight = game.fight
    net_advantage: i64 = 0
    if weapon.range:
        excess_distance = compute_distance(attacker, attacker.x, attacker.y, target) - weapon.range
        net_advantage += log_advantage(fight, -((max(0, excess_distance) + 1) // 2), "extra range")
    if weapon.ignores_obstacles:
        return net_advantage
    if not target.flags & COVER_FLAG and compute_cover(fight, attacker, target) != COVER_NONE:
        if not ignores_cover(game, attacker, target):
            net_advantage += log_advantage(fight, -1, "cover")
    elif not (
        attacker.flags & BLIND
        or has_line_of_sight(fight, attacker, target)
        or is_blinded_by_darkness(fight, attacker, target)
    ):
        net_advantage += log_advantage(fight, -1, "it cannot see the target")
    return net_advantage


def resolve_primary_die_modifiers(
    game: Nimble, attacker: NimbleCombatant, weapon: NimbleAbility, target: NimbleCombatant
) -> i64:
    """Return what Assess and attack-roll modifiers add to the Primary Die, consuming openings."""
    fight = game.fight
    attacker_mask: i64 = MELEE if weapon.is_melee else RANGED
    target_mask: i64 = MELEE_AGAINST if weapon.is_melee else RANGED_AGAINST
    dice_total, flat_bonus = roll_additions(fight, attacker, attacker_mask, target)
    shift = dice_total + flat_bonus
    dice_total, flat_bonus = roll_additions(fight, target, target_mask, attacker)
    shift += dice_total + flat_bonus
    for active_effect in attacker.effects:
        if active_effect.effect is OPENING and active_effect.limited_to is target:
            shift += log_modifier(fight, 1, "an opening")
            remove_effect(fight, attacker, active_effect, is_silent=True)
    for active_effect in target.effects:
        if active_effect.effect is ANTICIPATING:
            shift += log_modifier(fight, -1, "anticipated")
    return shift


def roll_attack(
    game: Nimble, attacker: NimbleCombatant, weapon: NimbleAbility, target: NimbleCombatant
) -> AttackRoll:
    """Roll the pool of the Primary Die against `target`, and let triggers change it."""
    fight, damage = game.fight, weapon.damage
    if not weapon.dice_count:
        # Ruling: flat damage cannot miss or crit, and armor treats it as dice damage.
        if fight.has_effects:
            resolve_primary_die_modifiers(game, attacker, weapon, target)
        roll = AttackRoll(game, attacker, weapon, target, net_advantage=0)
        roll.outcome, roll.amount = OUTCOME_HIT, i64(0) if damage is None else damage.constant
        return roll
    if fight.adjustment_mask and is_damage_maximized(fight, attacker, weapon):
        # Ruling: with no die rolled, it cannot miss or crit.
        roll = AttackRoll(game, attacker, weapon, target, net_advantage=0)
        roll.outcome, roll.amount = OUTCOME_HIT, weapon.dice_count * weapon.dice_sides
        return roll
    net_advantage = compute_attack_advantage(game, attacker, weapon, target)
    roll = AttackRoll(game, attacker, weapon, target, net_advantage)
    primary_face, other_dice_total = roll.roll_pool()
    if fight.has_effects:
        roll.shift = resolve_primary_die_modifiers(game, attacker, weapon, target)
    roll.set_dice(primary_face, other_dice_total)
    if fight.trigger_mask & (ATTACK_ROLLED | ATTACK_ROLLED_AGAINST):
        fight.dispatch(roll, ATTACK_ROLLED, attacker)
        fight.dispatch(roll, ATTACK_ROLLED_AGAINST, target)
    return roll


def resolve_hit(
    game: Nimble, hit: PendingHit, extra_damage: tuple[TypedDamage, ...]
) -> NimbleCombatant:
    """Deal the damage of `hit`, and fire what follows from it. Return its final recipient."""
    attacker, weapon = hit.attacker, hit.weapon
    target = deal_damage(game, hit, extra_damage)
    if hit.is_cancelled:
        after_miss(game.fight, attacker, weapon, target)
    else:
        after_hit(game.fight, attacker, weapon, target, hit.outcome == OUTCOME_CRIT)
    return target


def find_carrier(game: Nimble, rider: NimbleCombatant) -> NimbleCombatant | None:
    riding_effect = rider.find_effect(RIDING.name)
    carrier = None if riding_effect is None else riding_effect.source
    return game.fighters[carrier.id] if carrier is not None and carrier.is_in_fight() else None


def get_damage_modifier(weapon: NimbleAbility) -> i64:
    damage = weapon.damage
    return damage.constant if damage is not None and weapon.dice_count else i64(0)


def resolve_single_attack(
    game: Nimble, attacker: NimbleCombatant, weapon: NimbleAbility, target: NimbleCombatant
) -> None:
    fight = game.fight
    roll = roll_attack(game, attacker, weapon, target)
    is_miss = roll.outcome == OUTCOME_MISS
    has_damage = not is_miss or (len(target.effects) > 0 and find_carrier(game, target) is not None)
    dice_total = rolled_total = roll.roll_remaining_dice() if has_damage else i64(0)
    if is_miss:
        if fight.watched:
            text = f"{attacker.name} misses {target.name} with {weapon.name}"
            fight.log.tell(text, attacker, target)
        context = fight.context
        if weapon.miss_operation is not None and context is not None:
            context.rolled_modifier = get_damage_modifier(weapon)
            context.rolled_damage = roll.amount + context.rolled_modifier
        after_miss(fight, attacker, weapon, target)
        carrier = find_carrier(game, target) if dice_total else None
        if carrier is None:
            end_hiding_after_attack(game, attacker, target)
            return
        target = carrier
    is_critical = roll.outcome == OUTCOME_CRIT
    flat_bonus = log_modifier(fight, get_damage_modifier(weapon), "modifier")
    if fight.has_effects:
        added_dice, added_bonus = roll_effect_damage(fight, attacker, target, is_doubled=False)
        dice_total += added_dice
        flat_bonus += added_bonus
    if fight.watched:
        verb = "crits" if is_critical else "hits"
        text = f"{attacker.name} {verb} {target.name} with {weapon.name}"
        amount_text = f" for {max(0, dice_total + flat_bonus)}" if weapon.damage is not None else ""
        fight.log.tell(text + amount_text, attacker, target)
    extra_damage = roll_joining_damage(
        fight, attacker, weapon, target, is_critical, is_doubled=False
    )
    hit = create_pending_hit(attacker, weapon, target, dice_total, flat_bonus, is_critical)
    if weapon.dice_count:
        hit.roll, hit.rolled_total = roll, rolled_total
    end_hiding_after_attack(game, attacker, resolve_hit(game, hit, extra_damage))


def resolve_multi_target_attack(
    game: Nimble, attacker: NimbleCombatant, weapon: NimbleAbility, targets: tuple[Fighter, ...]
) -> None:
    """Apply one roll, which cannot miss or crit, to all `targets`."""
    fight = game.fight
    dice_total, flat_bonus = roll_shared_damage(game, attacker, weapon)
    extra_damage = roll_extra_damage(fight, attacker, weapon, is_doubled=False)
    if fight.watched:
        amount = max(0, dice_total + flat_bonus)
        public_targets = [target for target in targets if not target.is_secret()]
        fight.log.tell(
            f"{attacker.name} uses {weapon.name} for {amount}", attacker, *public_targets
        )
    for fighter in targets:
        target = game.fighters[fighter.id]
        if target.is_in_fight():
            hit = create_pending_hit(attacker, weapon, target, dice_total, flat_bonus, False)
            resolve_hit(game, hit, extra_damage)
    remove_effects_by_name(fight, attacker, HIDING.name)


def roll_shared_damage(
    game: Nimble, attacker: NimbleCombatant, weapon: NimbleAbility
) -> tuple[i64, i64]:
    fight = game.fight
    damage = weapon.damage
    dice_total: i64 = i64(0) if damage is None else damage.constant
    if damage is not None and weapon.dice_count and is_damage_maximized(fight, attacker, weapon):
        dice_total = damage.max_total - damage.constant
    elif weapon.dice_count:
        net_advantage = compute_attack_advantage(game, attacker, weapon, target=None)
        roll = AttackRoll(game, attacker, weapon, attacker, net_advantage)
        roll.is_shared = True
        primary_face, other_dice_total = roll.roll_pool()
        roll.set_dice(primary_face, other_dice_total)
        if fight.trigger_mask & AREA_ROLLED:
            fight.dispatch(roll, AREA_ROLLED, attacker)
        dice_total = roll.amount + roll_bonus_dice(fight, attacker, weapon)
    dice_total += roll_variable_damage(game, weapon)
    consume_one_shot_effects(fight, attacker, MELEE if weapon.is_melee else RANGED)
    added_dice, added_bonus = roll_effect_damage(fight, attacker, target=None, is_doubled=False)
    flat_bonus = log_modifier(fight, get_damage_modifier(weapon), "modifier")
    return dice_total + added_dice, flat_bonus + added_bonus


def can_join_minion_attack(
    game: Nimble,
    minion: NimbleCombatant,
    leader: NimbleCombatant,
    weapon: NimbleAbility,
    target: Fighter,
) -> bool:
    """A hidden `minion` joins only if it was named, or if `leader` is hidden too."""
    if minion is leader or not minion.minion or weapon not in minion.attacks:
        return False
    is_selected = (
        minion in game.joining_minions
        if game.joining_minions
        else leader.is_hidden or not minion.is_hidden
    )
    return (
        is_selected
        and find_use_violation(game.fight, minion, weapon) is None
        and find_target_violation(game.fight, minion, weapon, target) is None
    )


def reveal_minion_group(
    game: Nimble, leader: NimbleCombatant, weapon: NimbleAbility, targets: tuple[Fighter, ...]
) -> None:
    """Reveal the hidden `leader`, which is about to attack, with the minions that will join it."""
    is_single_attack = weapon.is_attack and weapon.max_target_count == 1 and len(targets) == 1
    if (
        not is_single_attack
        or weapon.when
        or targets[0].is_hidden
        or not game.is_turn_in_progress(leader)
    ):
        return
    joining_minions = [
        member
        for member in game.current_fighters
        if member.is_hidden
        and can_join_minion_attack(game, game.fighters[member.id], leader, weapon, targets[0])
    ]
    reveal_fighter(game.fight, leader)
    for minion in joining_minions:
        reveal_fighter(game.fight, minion)


def resolve_minion_attack(
    game: Nimble, leader: NimbleCombatant, weapon: NimbleAbility, target: NimbleCombatant
) -> None:
    """Attack with `leader` and its group's eligible minions, summing the dice as one attack."""
    fight = game.fight
    attackers = [leader]
    for member in (
        game.current_fighters if game.is_turn_in_progress(leader) and not weapon.when else ()
    ):
        minion = game.fighters[member.id]
        if can_join_minion_attack(game, minion, leader, weapon, target):
            if minion.is_hidden and not target.is_hidden:
                reveal_fighter(fight, minion)
            game.pay(minion, weapon, target.alone)
            consume_ability_use(fight, minion, weapon)
            fight.attack_count += 1
            attackers.append(minion)
    if leader in fight.joint_attackers and not weapon.when:
        attackers = [game.fighters[minion.id] for minion in fight.joint_attackers]
    dice_total: i64 = 0
    hit_count: i64 = 0
    for minion in attackers:
        roll = roll_attack(game, minion, weapon, target)
        if roll.outcome != OUTCOME_MISS:
            dice_total += roll.roll_remaining_dice()
            hit_count += 1
    flat_bonus = log_modifier(fight, hit_count * get_damage_modifier(weapon), "modifier")
    if hit_count and fight.has_effects:
        added_dice, added_bonus = roll_effect_damage(fight, leader, target, is_doubled=False)
        dice_total += added_dice
        flat_bonus += added_bonus
    if fight.watched:
        names = ", ".join([minion.name for minion in attackers])
        result_text = f"{max(0, dice_total + flat_bonus)} damage" if hit_count else "no hits"
        text = f"{names}: {weapon.name} on {target.name}, {result_text}"
        fight.log.tell(text, *attackers, target)
    if hit_count:
        extra_damage = roll_joining_damage(
            fight, leader, weapon, target, is_critical=False, is_doubled=False
        )
        hit = create_pending_hit(leader, weapon, target, dice_total, flat_bonus, False)
        resolve_hit(game, hit, extra_damage)
    else:
        after_miss(fight, leader, weapon, target)


def end_hiding_after_attack(
    game: Nimble, attacker: NimbleCombatant, target: NimbleCombatant
) -> None:
    """End the hiding of `attacker`, unless it killed `target` and no other enemy observes it."""
    if not attacker.effects:
        return
    observers = list_observing_enemies(game, attacker)
    if target.is_in_fight() or (observers and not attacker.flags & UNTARGETABLE):
        remove_effects_by_name(game.fight, attacker, HIDING.name)
