"""Attack resolution. An attack is one damage roll, modified by advantage, type and called shots."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from fracas.engine.d20_roll import dispatch_pending_hit
from fracas.engine.damage import (
    TypedDamage,
    get_type_defenses,
    hurt,
    roll_effect_damage,
    weigh_blow,
)
from fracas.engine.effect import (
    BLIND,
    CANNOT_MOVE,
    CHECK,
    DAMAGE,
    DAMAGE_AGAINST,
    MELEE,
    MELEE_AGAINST,
    RANGED,
    RANGED_AGAINST,
)
from fracas.engine.effects import apply_effect
from fracas.engine.fighter import Fighter
from fracas.engine.movement import drop_thrown_weapon
from fracas.engine.questions import NO, Question
from fracas.engine.reach import (
    compute_cover,
    has_line_of_sight,
    is_blinded_by_darkness,
    is_in_range,
)
from fracas.engine.rolls import (
    edges,
    log_advantage,
    log_modifier,
    reroll_with_advantage,
    roll_additions,
    sum_dice_and_flat_totals,
)
from fracas.engine.triggers import roll_joining_damage
from fracas.engine.using import after_hit, after_miss, use_ability
from fracas.engine.violations import find_use_violation
from fracas.grid.sight import COVER_NONE
from fracas.rules.flarefall.actions import SIDESTEP
from fracas.rules.flarefall.checks import roll_check, roll_contest
from fracas.rules.flarefall.combatant import FlareFallAbility, FlareFallCombatant
from fracas.rules.flarefall.conditions import ARM_WOUND, LEG_WOUND
from fracas.rules.flarefall.wounds import absorb_damage_with_cover

if TYPE_CHECKING:
    from fracas.rules.flarefall.game import FlareFall

CALLED_SHOT_DCS: Final = {"legs": 8, "arms": 10, "head": 12}
MIN_CALLED_SHOT_TECHNIQUE: Final = 4


def resolve_attack(
    game: FlareFall,
    attacker: FlareFallCombatant,
    weapon: FlareFallAbility,
    targets: tuple[Fighter, ...],
) -> None:
    """Resolve an attack. `targets` share the rolls; each uses as many as its advantage needs."""
    fight = game.fight
    if weapon.is_retrievable:
        drop_and_unequip_thrown_weapon(game, attacker, weapon, targets)
    if not targets and fight.watched:
        fight.log.tell(f"{attacker.name} hits nothing with {weapon.name}", attacker)
    if weapon.called_shot_location and not roll_called_shot(game, attacker, weapon):
        for missed_target in targets:
            resolve_miss(game, attacker, weapon, missed_target)
        return
    damage = weapon.damage
    is_first_roll = True
    first_total: i64 = 0
    extra_totals: tuple[int, ...] = ()
    for fighter in targets:
        target = game.fighters[fighter.id]
        is_sidestepped = (
            target.can_sidestep and not weapon.is_area and offer_sidestep(game, target, attacker)
        )
        recipient = dispatch_pending_hit(fight, attacker, weapon, target)
        if recipient is None:
            resolve_miss(game, attacker, weapon, target)
            continue
        if recipient is not target:
            target, is_sidestepped = game.fighters[recipient.id], False
        net_advantage = compute_attack_advantage(game, attacker, weapon, target, is_sidestepped)
        if not target.is_in_fight():
            continue
        if damage is not None:
            if is_first_roll:
                first_total = fight.roll(attacker, "damage", damage, bonus=weapon.vigor_bonus)
                is_first_roll = False
            kept_total = first_total
            for index in range(abs(net_advantage)):
                if index == len(extra_totals):
                    extra_total = fight.roll(attacker, "damage", damage, bonus=weapon.vigor_bonus)
                    extra_totals = (*extra_totals, extra_total)
                kept_total = (
                    max(kept_total, extra_totals[index])
                    if net_advantage > 0
                    else min(kept_total, extra_totals[index])
                )
            resolve_hit(game, attacker, weapon, target, kept_total)
        elif fight.watched:
            fight.log.tell(f"{attacker.name} uses {weapon.name} on {target.name}", attacker, target)
        location = weapon.called_shot_location
        if location and location != "head" and target.is_in_fight():
            apply_effect(fight, target, LEG_WOUND if location == "legs" else ARM_WOUND, attacker)
        after_hit(fight, attacker, weapon, target, is_critical=False)
    if is_attack_announced(game, attacker, weapon):
        game.announcer = None


def resolve_miss(
    game: FlareFall, attacker: FlareFallCombatant, weapon: FlareFallAbility, target: Fighter
) -> None:
    if game.fight.watched:
        text = f"{attacker.name} misses {target.name} with {weapon.name}"
        game.fight.log.tell(text, attacker, target)
    after_miss(game.fight, attacker, weapon, target)


def drop_and_unequip_thrown_weapon(
    game: FlareFall,
    attacker: FlareFallCombatant,
    weapon: FlareFallAbility,
    targets: tuple[Fighter, ...],
) -> None:
    drop_thrown_weapon(game.fight, weapon, attacker, targets[0] if targets else None)
    attacker.thrown_weapons = (*attacker.thrown_weapons, weapon.name)
    attacker.loadout = tuple([name for name in attacker.loadout if name != weapon.name])


def roll_called_shot(
    game: FlareFall, attacker: FlareFallCombatant, weapon: FlareFallAbility
) -> bool:
    disadvantage_count: i64 = 0
    if attacker.get_attribute_score("technique") < MIN_CALLED_SHOT_TECHNIQUE:
        disadvantage_count -= log_advantage(game.fight, -1, "a called shot needs technique 4")
    dc = CALLED_SHOT_DCS[weapon.called_shot_location]
    return roll_check(game, attacker, "technique", dc, CHECK, disadvantage_count)


def is_attack_announced(
    game: FlareFall, attacker: FlareFallCombatant, weapon: FlareFallAbility
) -> bool:
    return (
        game.announcer is attacker
        and game.announced_ability_name == weapon.name
        and attacker.turn_count > game.announcement_turn_count
    )


def compute_attack_advantage(
    game: FlareFall,
    attacker: FlareFallCombatant,
    weapon: FlareFallAbility,
    target: FlareFallCombatant,
    is_sidestepped: bool,
) -> i64:
    fight = game.fight
    net_advantage = compute_damage_type_advantage(game, target, weapon.damage_type)
    if is_sidestepped:
        net_advantage += log_advantage(fight, -1, "sidestepped")
    is_beyond_range = weapon.is_long_shot
    if fight.uses_grid and not weapon.is_area:
        max_range = weapon.range
        is_beyond_range = max_range > 0 and not is_in_range(fight, attacker, target, max_range)
        if not attacker.flags & BLIND and not has_line_of_sight(fight, attacker, target):
            net_advantage += log_advantage(fight, -1, "it cannot see the target")
        if is_blinded_by_darkness(fight, target, attacker):
            net_advantage += log_advantage(fight, 1, "unseen in the dark")
    if is_beyond_range:
        net_advantage += log_advantage(fight, -1, "past its range")
    if attacker.is_below_required_score(weapon):
        net_advantage += log_advantage(fight, -1, "too low an attribute")
    if is_attack_announced(game, attacker, weapon):
        net_advantage += log_advantage(fight, 1, "announced")
    if fight.has_effects:
        attacker_mask: i64 = MELEE if weapon.is_melee else RANGED
        target_mask: i64 = (MELEE_AGAINST if weapon.is_melee else RANGED_AGAINST) | DAMAGE_AGAINST
        advantage_count, disadvantage_count = edges(fight, attacker, attacker_mask | DAMAGE, target)
        net_advantage += advantage_count - disadvantage_count
        advantage_count, disadvantage_count = edges(fight, target, target_mask, attacker)
        net_advantage += advantage_count - disadvantage_count
    return game.net_edge(max(net_advantage, 0), max(-net_advantage, 0)) if net_advantage else i64(0)


def compute_damage_type_advantage(
    game: FlareFall, target: FlareFallCombatant, damage_type: str
) -> i64:
    _, is_resistant, is_vulnerable = get_type_defenses(target, damage_type)
    net_advantage = log_advantage(game.fight, 1, "vulnerable") if is_vulnerable else i64(0)
    if is_resistant:
        net_advantage += log_advantage(game.fight, -1, "resistant")
    return net_advantage


def offer_sidestep(
    game: FlareFall, target: FlareFallCombatant, attacker: FlareFallCombatant
) -> bool:
    """Offer `target` a sidestep, and return whether it accepts and wins the contest."""
    fight = game.fight
    if target.flags & CANNOT_MOVE:
        return False
    if not fight.answerer.should_offer_reaction(target, is_resource_free=False):
        return False
    if find_use_violation(fight, target, SIDESTEP) is not None:
        return False
    question = Question(target, "sidestep", ("sidestep", NO), default_answer=NO)
    if fight.watched:
        question.text = f"Does {target.name} sidestep {attacker.name}'s attack?"
    if fight.ask(question) == NO or find_use_violation(fight, target, SIDESTEP) is not None:
        return False
    use_ability(fight, target, SIDESTEP, ())
    disadvantage_count: i64 = 1 if target.is_below_required_score(SIDESTEP) else 0
    log_advantage(fight, -disadvantage_count, "a sidestep needs speed 5")
    return roll_contest(game, target, "speed", attacker, "speed", disadvantage_count)


def resolve_hit(
    game: FlareFall,
    attacker: FlareFallCombatant,
    weapon: FlareFallAbility,
    target: FlareFallCombatant,
    amount: i64,
) -> None:
    fight = game.fight
    amount += log_modifier(fight, weapon.vigor_bonus, "vigor")
    if weapon.called_shot_location and weapon.called_shot_location == "head":
        amount += log_modifier(fight, weapon.max_die_sides, "a free critical success")
    if fight.has_effects:
        attacker_mask: i64 = MELEE if weapon.is_melee else RANGED
        target_mask: i64 = MELEE_AGAINST if weapon.is_melee else RANGED_AGAINST
        amount += sum_dice_and_flat_totals(roll_additions(fight, attacker, attacker_mask, target))
        amount += sum_dice_and_flat_totals(roll_additions(fight, target, target_mask, attacker))
        amount += sum_dice_and_flat_totals(
            roll_effect_damage(fight, attacker, target, is_doubled=False)
        )
    if fight.watched:
        text = f"{attacker.name} hits {target.name} with {weapon.name} for {max(0, amount)}"
        fight.log.tell(text, attacker, target)
    extra_damage = roll_joining_damage(
        fight, attacker, weapon, target, is_critical=False, is_doubled=False
    )
    deal_damage(game, attacker, weapon, target, amount, extra_damage, is_halved=False)


def deal_damage(
    game: FlareFall,
    attacker: FlareFallCombatant,
    weapon: FlareFallAbility,
    target: FlareFallCombatant,
    amount: i64,
    extra_damage: tuple[TypedDamage, ...],
    is_halved: bool,
) -> None:
    fight = game.fight
    if extra_damage:
        extra_damage = tuple(
            [reroll_for_damage_type(game, attacker, target, part) for part in extra_damage]
        )
    amount = weigh_blow(fight, target, amount, weapon.damage_type, extra_damage, is_halved)
    if not weapon.is_melee:
        grid_cover = i64(COVER_NONE) if weapon.is_area else compute_cover(fight, attacker, target)
        amount = absorb_damage_with_cover(game, target, amount, grid_cover)
    hurt(fight, attacker, target, amount)


def reroll_for_damage_type(
    game: FlareFall, source: Fighter, target: FlareFallCombatant, typed_damage: TypedDamage
) -> TypedDamage:
    """Apply the resistance or vulnerability of `target` to separately rolled `typed_damage`."""
    net_advantage = compute_damage_type_advantage(game, target, typed_damage.damage_type)
    dice = typed_damage.expression
    total = typed_damage.dice_total + typed_damage.flat_total
    total = reroll_with_advantage(game.fight, source, "damage", dice, total, net_advantage)
    return TypedDamage(dice, total, typed_damage.damage_type)
