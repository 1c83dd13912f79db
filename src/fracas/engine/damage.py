"""Damage rolls, damage type defenses, and the HP changes from damage and healing."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from fracas.dice.expression import DiceExpression
from fracas.engine.ability import (
    ABOUT_TO_DEAL_DAMAGE,
    ABOUT_TO_HEAL,
    ABOUT_TO_TAKE_DAMAGE,
    BLOODIED,
    DAMAGE_EVENTS,
    DAMAGED,
    DEALT_DAMAGE,
    DOWN,
    DROPPED,
    HEALED,
    KILL,
    PENDING_DAMAGE_EVENTS,
    Ability,
)
from fracas.engine.adjustments import sum_adjustments
from fracas.engine.effect import (
    ALL_DAMAGE_TYPES,
    DAMAGE,
    DAMAGE_AGAINST,
    MAXIMUM_DAMAGE,
    NO_HEALING,
    NO_TEMPORARY_HP,
)
from fracas.engine.fight import Fight
from fracas.engine.fighter import STATUS_DEAD, STATUS_GONE, Fighter
from fracas.engine.rolls import edges, reroll_with_advantage, roll_additions
from fracas.engine.trigger_event import OUTCOME_CRIT, OUTCOME_HIT, TriggerEvent

# Cap damage so that stacked effects cannot overflow the simulator's i64 sums.
MAX_DAMAGE: Final = 1_000_000_000


@final
class TypedDamage:
    """Rolled damage of one type. Dice and flat parts are separate, as some armor ignores one."""

    def __init__(self, expression: DiceExpression, total: i64, damage_type: str) -> None:
        self.expression = expression
        self.dice_total: i64 = total - expression.constant
        self.flat_total: i64 = expression.constant
        self.damage_type = damage_type


def is_damage_maximized(fight: Fight, user: Fighter, ability: Ability) -> bool:
    """Return whether the dice of the main damage of `ability` count as their highest faces."""
    if not fight.adjustment_mask & MAXIMUM_DAMAGE:
        return False
    damage = ability.damage
    has_fixed_dice = damage is not None and damage.variable_term is None and not ability.is_step
    return has_fixed_dice and sum_adjustments(fight, user, MAXIMUM_DAMAGE) > 0


def roll_damage(
    fight: Fight,
    user: Fighter,
    ability: Ability,
    target: Fighter | None,
    is_doubled: bool,
    bonus: i64 = 0,
) -> tuple[i64, i64]:
    """Roll the main damage of `ability`, including effect modifiers. Return (dice, flat) totals.

    `bonus` is the modifier that the game adds afterwards; it is not included in the result.
    """
    damage = ability.damage
    if damage is None:
        return 0, 0
    own_total = roll_own_damage_dice(fight, user, ability, target, is_doubled, bonus)
    if not is_damage_modified_by_effects(fight, ability):
        return own_total, damage.constant
    dice_total, flat_total = roll_effect_damage(fight, user, target, is_doubled)
    return own_total + dice_total, damage.constant + flat_total


def is_damage_modified_by_effects(fight: Fight, ability: Ability) -> bool:
    # A step's own damage, such as a reflected amount, takes no bonuses.
    return fight.has_effects and (ability.is_attack or not ability.is_step)


def roll_own_damage_dice(
    fight: Fight,
    user: Fighter,
    ability: Ability,
    target: Fighter | None,
    is_doubled: bool,
    bonus: i64,
) -> i64:
    """Return the dice total of `ability.damage`, without its constant or the effects' additions."""
    damage = ability.damage
    assert damage is not None
    if is_damage_maximized(fight, user, ability):
        return damage.max_total - damage.constant
    if not is_damage_modified_by_effects(fight, ability):
        return fight.roll(user, "damage", damage, is_doubled, bonus) - damage.constant
    net_advantage = compute_damage_advantage(fight, user, target)
    total = fight.roll(user, "damage", damage, is_doubled, bonus)
    total = reroll_with_advantage(
        fight, user, "damage", damage, total, net_advantage, is_doubled, bonus
    )
    return total - damage.constant


def compute_damage_advantage(fight: Fight, user: Fighter, target: Fighter | None) -> i64:
    advantages, disadvantages = edges(fight, user, DAMAGE, target)
    if target is not None:
        target_advantages, target_disadvantages = edges(fight, target, DAMAGE_AGAINST, user)
        advantages += target_advantages
        disadvantages += target_disadvantages
    return fight.rules.net_edge(advantages, disadvantages)


def roll_effect_damage(
    fight: Fight, user: Fighter, target: Fighter | None, is_doubled: bool
) -> tuple[i64, i64]:
    dice_total, flat_total = roll_additions(fight, user, DAMAGE, target, is_doubled=is_doubled)
    if target is None:
        return dice_total, flat_total
    target_dice_total, target_flat_total = roll_additions(
        fight, target, DAMAGE_AGAINST, user, is_doubled=is_doubled
    )
    return dice_total + target_dice_total, flat_total + target_flat_total


def roll_extra_damage(
    fight: Fight, user: Fighter, ability: Ability, is_doubled: bool
) -> tuple[TypedDamage, ...]:
    components: tuple[TypedDamage, ...] = ()
    for component in ability.extra_damage:
        total = fight.roll(user, component.damage_type or "damage", component.dice, is_doubled)
        if (
            fight.watched
            and total
            and not (component.dice.has_dice or component.dice.variable_term)
        ):
            fight.log.add_detail(f"{total:+} {component.damage_type or 'damage'}", user.is_secret())
        components = (*components, TypedDamage(component.dice, total, component.damage_type))
    return components


def includes_damage_type(damage_types: tuple[str, ...], damage_type: str) -> bool:
    return len(damage_types) > 0 and (
        contains_string(damage_type, damage_types)
        or contains_string(ALL_DAMAGE_TYPES, damage_types)
    )


def contains_string(value: str, values: tuple[str, ...]) -> bool:
    """Return `value in values`. When compiled, this is several times faster than the operator."""
    return any(candidate == value for candidate in values)


def get_type_defenses(target: Fighter, damage_type: str) -> tuple[bool, bool, bool]:
    """Return whether `target` is (immune, resistant, vulnerable) to `damage_type`.

    Duplicate defenses do not stack.
    """
    if not target.has_type_defenses and not target.effects:
        return False, False, False
    is_immune = includes_damage_type(target.immune, damage_type)
    is_resistant = includes_damage_type(target.resist, damage_type)
    is_vulnerable = includes_damage_type(target.vulnerable, damage_type)
    for active_effect in target.effects:
        effect = active_effect.effect
        if (effect.immune or effect.resist or effect.vulnerable) and active_effect.applies(target):
            is_immune = is_immune or includes_damage_type(effect.immune, damage_type)
            is_resistant = is_resistant or includes_damage_type(effect.resist, damage_type)
            is_vulnerable = is_vulnerable or includes_damage_type(effect.vulnerable, damage_type)
    return is_immune, is_resistant, is_vulnerable


def apply_type_defenses(fight: Fight, target: Fighter, amount: i64, damage_type: str) -> i64:
    """Return `amount` after the defenses of `target`. An absorbed type heals it and returns 0."""
    if amount <= 0:
        return 0
    if fight.trigger_mask & DAMAGE_EVENTS:
        fight.pending_damage_types += (damage_type,)
    if not target.has_type_defenses and not target.effects:
        return amount
    is_observed = target.has_type_defenses and not (
        target.is_secret() if fight.is_live else target.is_hidden
    )
    if is_observed and not contains_string(damage_type, target.tested_damage_types):
        for other in fight.fighters:
            if (
                other.creature_type == target.creature_type
                and damage_type not in other.tested_damage_types
            ):
                other.tested_damage_types += (damage_type,)
    if includes_damage_type(target.absorb, damage_type):
        heal(fight, target, amount)
        return 0
    remaining = fight.rules.resist(target, amount, damage_type)
    if fight.watched and remaining != amount:
        fight.log.add_detail(
            f"{amount} {damage_type or 'damage'} becomes {remaining}", target.is_secret()
        )
    return remaining


def record_rolled_damage(fight: Fight, amount: i64, extra_damage: tuple[TypedDamage, ...]) -> None:
    """Make the damage before any defense available to the formulas of the current ability."""
    context = fight.context
    if context is not None:
        for component in extra_damage:
            amount += component.dice_total + component.flat_total
        context.rolled_damage = amount


def weigh_blow(
    fight: Fight,
    target: Fighter,
    amount: i64,
    damage_type: str,
    extra_damage: tuple[TypedDamage, ...],
    is_halved: bool = False,
) -> i64:
    """Apply type defenses: return the damage that `target` is to take, for passing to `hurt`.

    The input is `amount` of `damage_type`, plus `extra_damage`. Components of `damage_type` are
    summed first. `is_halved` halves each part, and then immunity, resistance and vulnerability
    apply. No HP are deducted, but a type that `target` absorbs heals it.
    """
    record_rolled_damage(fight, amount, extra_damage)
    other_types_total: i64 = 0
    for component in extra_damage:
        component_total = component.dice_total + component.flat_total
        if component.damage_type == damage_type:
            amount += component_total
        else:
            if is_halved:
                component_total //= 2
            other_type = component.damage_type
            other_types_total += apply_type_defenses(fight, target, component_total, other_type)
    if is_halved:
        amount //= 2
    return other_types_total + apply_type_defenses(fight, target, amount, damage_type)


def hurt(
    fight: Fight, source: Fighter | None, target: Fighter, amount: i64, is_critical: bool = False
) -> None:
    """Deduct `amount` damage from the temporary HP and HP of `target`, and fire its triggers.

    Armor and type defenses must already be applied: see `weigh_blow`.
    """
    event: TriggerEvent | None = None
    if fight.trigger_mask & DAMAGE_EVENTS:
        event = dispatch_pending_damage(fight, source, target, amount, is_critical)
        amount = i64(0) if event.is_cancelled else event.amount
        target = event.recipient or target
    if amount <= 0 or target.status >= STATUS_DEAD or target.is_dropping:
        if fight.watched:
            fight.log.tell(f"{target.name} takes no damage", target)
        return
    amount = min(amount, MAX_DAMAGE)
    target.damage_taken += amount
    if source is not None:
        (source.summoner or source).damage_dealt += amount
        target.last_attacker_id = source.id
    context = fight.context
    if context is not None and context.user is source:
        context.total_damage += amount
        context.last_damage = amount
    hp_cost = fight.rules.hp_lost(target, amount)
    absorbed = min(target.temp_hp, hp_cost)
    target.temp_hp -= absorbed
    unabsorbed = hp_cost - absorbed if target.has_tracked_hp() else i64(0)
    lost_hp = min(unabsorbed, target.hp)
    fight.set_hp(target, target.hp - lost_hp)
    if fight.watched:
        if absorbed:
            is_secret = not target.get_controller()
            fight.log.add_detail(f"{absorbed} from temporary HP", is_secret)
        log_hp_change(fight, target, f"{target.name} takes {amount} damage")
    if lost_hp == 0:
        if unabsorbed > 0:
            fight.rules.handle_damage_at_zero_hp(target, unabsorbed, is_critical)
    elif target.hp == 0:
        handle_zero_hp(fight, source, target, unabsorbed - lost_hp, event)
    if target.concentration_ability is not None:
        fight.rules.handle_damage_while_concentrating(target, amount, is_critical)
    if event is not None:
        dispatch_dealt_damage(fight, event, target)


def dispatch_pending_damage(
    fight: Fight, source: Fighter | None, target: Fighter, amount: i64, is_critical: bool
) -> TriggerEvent:
    """Return the event of this damage, after triggers have changed its amount or recipient."""
    context = fight.context
    cause = context.ability if context is not None and context.user is source else None
    event = TriggerEvent(source, target, cause, amount)
    event.outcome = OUTCOME_CRIT if is_critical else OUTCOME_HIT
    event.topics, fight.pending_damage_types = fight.pending_damage_types, ()
    is_effective = amount > 0 and target.status < STATUS_DEAD and not target.is_dropping
    if is_effective and fight.trigger_mask & PENDING_DAMAGE_EVENTS:
        details = fight.log.pop_pending_details() if fight.watched else None
        if source is not None:
            fight.dispatch(event, ABOUT_TO_DEAL_DAMAGE, source)
        fight.dispatch(event, ABOUT_TO_TAKE_DAMAGE, target)
        if details is not None:
            fight.log.restore_details(details)
    return event


def dispatch_dealt_damage(fight: Fight, event: TriggerEvent, target: Fighter) -> None:
    if target.is_in_fight() and fight.has_listener(DAMAGED | BLOODIED, target):
        fight.dispatch(event, DAMAGED, target)
        if target.is_bloodied() and not target.was_bloodied:
            target.was_bloodied = True
            fight.dispatch(event, BLOODIED, target)
    source = event.actor
    if source is not None:
        fight.dispatch(event, DEALT_DAMAGE, source)


def lose_hp(fight: Fight, fighter: Fighter, amount: i64) -> None:
    """Deduct `amount` HP as a cost or by decree. It is not damage, so nothing reduces it."""
    amount = min(amount, fighter.hp)
    if amount <= 0:
        return
    fight.set_hp(fighter, fighter.hp - amount)
    if fight.watched:
        amount_text = f"{amount} " if fight.is_hp_public(fighter) else ""
        log_hp_change(fight, fighter, f"{fighter.name} loses {amount_text}HP")
    if fighter.hp == 0 and not fighter.is_dropping:
        handle_zero_hp(fight, None, fighter, overflow=0, event=None)


def handle_zero_hp(
    fight: Fight, source: Fighter | None, target: Fighter, overflow: i64, event: TriggerEvent | None
) -> None:
    if fight.has_listener(DOWN, target):
        event = event or TriggerEvent(source, target, None)
        # DOWN triggers fire before the drop, so that the target can explode or be healed.
        target.is_dropping = True
        fight.dispatch(event, DOWN, target)
        target.is_dropping = False
        if target.hp > 0 or not target.is_in_fight():
            return
    fight.record_fighter_downed(target)
    fight.rules.drop(target, overflow)
    if source is not None and event is not None:
        fight.dispatch(event, KILL, source)
    fight.fire(DROPPED, target, source, None if event is None else event.ability)


def heal(fight: Fight, target: Fighter, amount: i64) -> None:
    """Restore up to `amount` HP to `target`, and revive it if it was at 0 HP."""
    if target.status == STATUS_GONE:
        return
    if sum_adjustments(fight, target, NO_HEALING) > 0:
        if fight.watched:
            fight.log.tell(f"{target.name} cannot regain HP", target)
        return
    context = fight.context
    event: TriggerEvent | None = None
    if context is not None and fight.trigger_mask & (ABOUT_TO_HEAL | HEALED):
        event = TriggerEvent(context.user, target, context.ability, amount)
        fight.dispatch(event, ABOUT_TO_HEAL, context.user)
        amount = i64(0) if event.is_cancelled else event.amount
    elif fight.round and fight.trigger_mask & HEALED:
        # The GM or an effect heals, so there is no healer. A rest precedes round 1.
        event = TriggerEvent(None, target, None, amount)
    was_at_zero = target.hp == 0
    if target.has_tracked_hp():
        gained_hp = max(0, min(amount, target.max_hp - target.hp))
        fight.set_hp(target, target.hp + gained_hp)
    else:
        gained_hp = max(0, amount)
        target.damage_taken = max(0, target.damage_taken - gained_hp)
    if fight.watched:
        # The healed amount is capped by the HP lost, so it would reveal a monster's HP.
        is_hp_public = fight.is_hp_public(target)
        if not is_hp_public:
            fight.log.add_detail(f"{gained_hp} HP", is_secret=True)
        amount_text = f"{gained_hp} " if is_hp_public else ""
        log_hp_change(fight, target, f"{target.name} regains {amount_text}HP")
    if was_at_zero and target.hp > 0 and not target.is_dropping:
        fight.rules.revive_fighter(target)
    if event is not None and amount > 0:
        fight.dispatch(event, HEALED, target)


def grant_temp_hp(fight: Fight, target: Fighter, amount: i64) -> None:
    """Set temporary HP to the larger of `amount` and the current value; they do not stack."""
    if sum_adjustments(fight, target, NO_TEMPORARY_HP) <= 0:
        target.temp_hp = max(target.temp_hp, amount)
    if fight.watched:
        is_secret = not fight.is_hp_public(target)
        text = f"{target.name} has {target.temp_hp} temporary HP"
        fight.log.tell(text, target, is_secret=is_secret)


def log_hp_change(fight: Fight, target: Fighter, text: str) -> None:
    if target.has_tracked_hp():
        is_secret = not fight.is_hp_public(target)
        fight.log.add_detail(f"{target.hp}/{target.max_hp} HP", is_secret)
    fight.log.tell(text, target)
