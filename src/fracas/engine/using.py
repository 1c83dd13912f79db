"""The resolution of an ability, for commands, bots and triggers alike."""

from __future__ import annotations

from mypy_extensions import i64

from fracas.checkpoints import record_work
from fracas.engine.ability import (
    ABOUT_TO_USE,
    ATTACKED,
    ATTACKING,
    CRIT,
    HIT,
    MISS,
    RESULT_CRITICAL,
    RESULT_HIT,
    USED,
    WAS_CRIT,
    WAS_HIT,
    WAS_MISSED,
    Ability,
)
from fracas.engine.context import AbilityContext, get_context
from fracas.engine.damage import (
    is_damage_modified_by_effects,
    roll_effect_damage,
    roll_extra_damage,
    roll_own_damage_dice,
)
from fracas.engine.effect import DAMAGE_AGAINST, MELEE, RANGED
from fracas.engine.effects import (
    end_unused_concentration,
    start_concentration,
)
from fracas.engine.fight import Fight
from fracas.engine.fighter import STATUS_DEAD, ActiveEffect, Fighter
from fracas.engine.forced_movement import teleport_to_target_square
from fracas.engine.limits import consume_ability_use
from fracas.engine.movement_events import approach_without_grid
from fracas.engine.reach import (
    list_area_targets,
    select_aim_square,
)
from fracas.engine.rolls import consume_one_shot_effects, roll_additions
from fracas.engine.sparing import remove_spared_targets, select_targets_within_hp_budget
from fracas.engine.trigger_event import OUTCOME_CRIT, OUTCOME_HIT, OUTCOME_MISS, TriggerEvent
from fracas.engine.use_logging import (
    is_announced_by_parent,
    log_use_on_targets,
    log_variant_labels,
)


def use_ability(
    fight: Fight, user: Fighter, ability: Ability, targets: tuple[Fighter, ...]
) -> None:
    """Pay for `ability` and resolve it, unless `Ruleset.pay` defers it."""
    was_at_zero_hp = user.hp == 0
    if not fight.rules.pay(user, ability, targets):
        return
    if ability.is_limited:
        consume_and_resolve_ability(fight, user, ability, targets)
    else:
        resolve_ability(fight, user, ability, targets)
    fight.rules.handle_ability_used(user, ability)
    if was_at_zero_hp:
        fight.rules.handle_use_at_zero_hp(user, ability)


def consume_and_resolve_ability(
    fight: Fight, user: Fighter, ability: Ability, targets: tuple[Fighter, ...]
) -> None:
    outer_context = fight.context
    if ability.costs:
        # The payment and the resolution share one context.
        enter_context(fight, user, ability, targets)
    consume_ability_use(fight, user, ability)
    resolve_ability(fight, user, ability, targets)
    fight.context = outer_context


def enter_context(
    fight: Fight, user: Fighter, ability: Ability, targets: tuple[Fighter, ...]
) -> AbilityContext:
    """Make the context of this use the current one. The caller restores `fight.context`."""
    context = fight.context = get_context(fight, user, ability)
    if targets:
        context.target = targets[0]
    return context


def add_temporary_effects(fight: Fight, owner: Fighter, effects: tuple[ActiveEffect, ...]) -> None:
    if effects:
        owner.effects += effects
        fight.has_effects = True


def remove_temporary_effects(owner: Fighter, effects: tuple[ActiveEffect, ...]) -> None:
    if effects:
        owner.effects = tuple([effect for effect in owner.effects if effect not in effects])


def resolve_ability(
    fight: Fight, user: Fighter, ability: Ability, targets: tuple[Fighter, ...]
) -> None:
    """Resolve an `ability` that is already paid for."""
    record_work(len(fight.fighters) + 32 * len(targets))
    aim_square = user.target_square
    if fight.uses_grid:
        if ability.teleport:
            teleport_to_target_square(fight, user)
        elif ability.is_area and not ability.when:
            if targets:
                aim_square = select_aim_square(fight, user, user.x, user.y, ability, targets[0])
            targets = list_area_targets(fight, user, ability, targets)
            if ability.target_predicate is not None:
                targets = filter_by_predicate(fight, user, ability, targets)
            if fight.has_effects:
                targets = fight.rules.filter_area_targets(user, ability, targets)
    if user.is_hidden:
        reveal_if_acting_on_visible(fight, user, ability, targets)
    if ability.concentration:
        start_concentration(fight, user, ability)
    if not (ability.uses_context or fight.needs_context):
        resolve_on_targets(fight, user, ability, targets)
        return
    outer_context = fight.context
    context = enter_context(fight, user, ability, targets)
    if not ability.when:
        context.aim_square = aim_square
    context.area_targets = targets
    add_temporary_effects(fight, user, ability.temporary_effects)
    resolve_with_events(context, ability, targets)
    remove_temporary_effects(user, ability.temporary_effects)
    fight.context = outer_context
    if ability.concentration and ability.has_riders:
        end_unused_concentration(fight, user)


def filter_by_predicate(
    fight: Fight, user: Fighter, ability: Ability, targets: tuple[Fighter, ...]
) -> tuple[Fighter, ...]:
    context, predicate = AbilityContext(fight, user, ability), ability.target_predicate
    matching_targets: list[Fighter] = []
    for target in targets:
        context.target = target
        if predicate is None or predicate.evaluate(context):
            matching_targets.append(target)
    return tuple(matching_targets)


def resolve_with_events(
    context: AbilityContext, ability: Ability, targets: tuple[Fighter, ...]
) -> None:
    event = create_use_event(context, ability)
    announced_targets = announce_use(context, ability, targets, event)
    if announced_targets is not None:
        limited_targets = apply_target_limits(context, ability, announced_targets)
        resolve_with_pre_roll_stages(context, ability, limited_targets)
        finish_use(context, ability, event)


def create_use_event(context: AbilityContext, ability: Ability) -> TriggerEvent | None:
    """Return the event for ABOUT_TO_USE and USED, or None if no trigger can respond to it."""
    user = context.user
    if ability.is_step or ability.is_quiet:
        return None
    if not context.fight.has_listener(ABOUT_TO_USE | USED, user):
        return None
    return TriggerEvent(user, context.target, ability, context.spent_count)


def announce_use(
    context: AbilityContext,
    ability: Ability,
    targets: tuple[Fighter, ...],
    event: TriggerEvent | None,
) -> tuple[Fighter, ...] | None:
    """Run the triggers that precede a use. Return its targets, or None if they stop it."""
    fight, user = context.fight, context.user
    if ability.is_attack and ability.is_melee and targets and not fight.uses_grid:
        approach_without_grid(fight, user, targets[0])
        if not user.can_act() and not ability.when:
            return None
    if event is None:
        return targets
    fight.dispatch(event, ABOUT_TO_USE, user)
    if event.is_cancelled:
        if fight.watched and ability.is_spell:
            fight.log.tell(f"{user.name}'s {ability.name} fails", user)
        return None
    recipient = event.recipient
    if recipient is not None and recipient is not context.target and len(targets) == 1:
        context.target = recipient
        return recipient.alone
    return targets


def apply_target_limits(
    context: AbilityContext, ability: Ability, targets: tuple[Fighter, ...]
) -> tuple[Fighter, ...]:
    if ability.target_limit is not None:
        targets = targets[: max(1, ability.target_limit.evaluate(context))]
    if ability.hp_budget is not None:
        targets = select_targets_within_hp_budget(context, targets, ability.hp_budget)
    if ability.spared_count is not None:
        targets = remove_spared_targets(context, targets, ability.spared_count.evaluate(context))
    return targets


def resolve_with_pre_roll_stages(
    context: AbilityContext, ability: Ability, targets: tuple[Fighter, ...]
) -> None:
    fight, user = context.fight, context.user
    if ability.is_attack and targets and fight.trigger_mask & (ATTACKING | ATTACKED):
        targets = dispatch_pre_roll_stages(fight, user, ability, targets)
        if not targets:
            return
        context.target = targets[0]
    resolve_on_targets(fight, user, ability, targets)


def finish_use(context: AbilityContext, ability: Ability, event: TriggerEvent | None) -> None:
    """Run what follows the last target: the final operations, and the USED triggers."""
    apply_final_operations(context, ability)
    if event is not None:
        event.outcome = context.outcome
        context.fight.dispatch(event, USED, context.user)


def dispatch_pre_roll_stages(
    fight: Fight, attacker: Fighter, weapon: Ability, targets: tuple[Fighter, ...]
) -> tuple[Fighter, ...]:
    """Dispatch the stages before the roll. Return the targets that are left, or replace them."""
    final_targets: tuple[Fighter, ...] = ()
    for target in targets:
        event = TriggerEvent(attacker, target, weapon)
        if target is targets[0]:
            fight.dispatch(event, ATTACKING, attacker)
        fight.dispatch(event, ATTACKED, target)
        target = event.recipient or target
        if event.is_cancelled:
            if fight.watched:
                fight.log.tell(f"{attacker.name}'s {weapon.name} fails", attacker, target)
            after_miss(fight, attacker, weapon, target)
        elif target.is_in_fight() and attacker.is_in_fight():
            final_targets += target.alone
    return final_targets


def resolve_on_targets(
    fight: Fight, user: Fighter, ability: Ability, targets: tuple[Fighter, ...]
) -> None:
    if fight.watched:
        log_variant_labels(fight, ability)
    if ability.is_attack:
        fight.attack_count += 1
        if ability.manual_result:
            fight.rules.resolve_manual_attack(user, ability, targets)
        else:
            fight.rules.attack(user, ability, targets)
    elif ability.action_id:
        fight.rules.perform_action(user, ability, targets)
    else:
        resolve_non_attack_ability(fight, user, ability, targets)


def apply_final_operations(context: AbilityContext, ability: Ability) -> None:
    for operation in ability.final_operations:
        operation.apply(context, ability, context.user)


def reveal_if_acting_on_visible(
    fight: Fight, user: Fighter, ability: Ability, targets: tuple[Fighter, ...]
) -> None:
    """Reveal the hidden `user` if one of `targets` is not hidden, unless it only sets up."""
    if not ability.get_root().is_setup and any(not target.is_hidden for target in targets):
        reveal_fighter(fight, user)


def reveal_fighter(fight: Fight, fighter: Fighter) -> None:
    fighter.is_hidden = False
    if fight.watched:
        fight.log.tell(f"{fighter.name} appears", fighter)


def resolve_non_attack_ability(
    fight: Fight, user: Fighter, ability: Ability, targets: tuple[Fighter, ...]
) -> None:
    """Resolve an ability with no attack roll: roll its damage once, then a save for each target."""
    single_target = targets[0] if len(targets) == 1 else None
    damage = ability.damage
    own_total: i64 = 0
    dice_total: i64 = 0
    flat_total: i64 = 0
    if damage is not None:
        own_total = roll_own_damage_dice(
            fight, user, ability, single_target, is_doubled=False, bonus=0
        )
        if is_damage_modified_by_effects(fight, ability):
            dice_total, flat_total = roll_effect_damage(
                fight, user, single_target, is_doubled=False
            )
        flat_total += damage.constant
    extra_damage = roll_extra_damage(fight, user, ability, is_doubled=False)
    is_silent = ability.is_step and damage is None and not ability.save
    if fight.watched and not (is_silent or ability.is_quiet or is_announced_by_parent(ability)):
        log_use_on_targets(fight, f"{user.name} uses {ability.name}", user, targets)
    for target in targets:
        if target.status >= STATUS_DEAD:
            continue
        has_saved = roll_ability_save(fight, user, ability, target)
        recipient = get_save_recipient(fight, user, ability, target)
        if damage is not None and (ability.is_halved_on_save or not has_saved):
            dice, flat = dice_total, flat_total
            if single_target is None and fight.has_effects and not ability.is_step:
                # The shared roll omits what each target's effects add to the damage that it takes.
                added_dice, added_flat = roll_additions(fight, recipient, DAMAGE_AGAINST, user)
                dice, flat = dice + added_dice, flat + added_flat
            dice += fight.rules.reroll_damage_dice(user, ability, recipient, own_total)
            fight.rules.deal_damage(user, ability, recipient, dice, flat, extra_damage, has_saved)
        apply_target_outcome(fight, user, ability, recipient, is_affected=not has_saved)


def roll_ability_save(fight: Fight, user: Fighter, ability: Ability, target: Fighter) -> bool:
    if not ability.save:
        return False
    context = get_context(fight, user, ability)
    context.target, fight.last_margin = target, 0
    failure_predicate = ability.save_failure_predicate
    if failure_predicate is not None and failure_predicate.evaluate(context):
        has_saved = False
        if fight.watched:
            fight.log.tell(f"{target.name} fails the {ability.save} save without a roll", target)
    else:
        effects: tuple[ActiveEffect, ...] = ()
        for predicate, effect in ability.save_modifiers:
            if predicate.evaluate(context):
                effects = (*effects, effect)
        add_temporary_effects(fight, target, effects)
        has_saved = fight.rules.saving_throw(target, ability.save, ability.dc, user, ability)
        remove_temporary_effects(target, effects)
    context.margin = fight.last_margin
    if not ability.is_attack:
        context.outcome = OUTCOME_MISS if has_saved else OUTCOME_HIT
    return has_saved


def get_save_recipient(fight: Fight, user: Fighter, ability: Ability, target: Fighter) -> Fighter:
    """Return who bears the result of the save that `target` just rolled, after any redirect."""
    if not (ability.save and fight.trigger_mask):
        return target
    return get_context(fight, user, ability).target or target


def apply_target_outcome(
    fight: Fight, user: Fighter, ability: Ability, target: Fighter, is_affected: bool
) -> None:
    """Apply all that `ability` does to `target` other than damage, or its steps for a miss."""
    if not ability.uses_context:
        return
    context = get_context(fight, user, ability)
    context.target = target
    if is_affected:
        context.affected_targets += target.alone
        # An attack's riders need a target that is still in the fight.
        if target.is_in_fight() if ability.is_attack else target.status < STATUS_DEAD:
            for operation in ability.operations:
                operation.apply(context, ability, target)
            fight.rules.apply_riders(user, ability, target)
    steps_operation = ability.hit_operation if is_affected else ability.miss_operation
    if steps_operation is not None:
        steps_operation.apply(context, ability, target)


def resolve_opportunity_attack(
    fight: Fight, attacker: Fighter, weapon: Ability, mover: Fighter
) -> None:
    """Log and resolve an opportunity attack whose reaction is already paid for."""
    if attacker.is_hidden and not mover.is_hidden:
        reveal_fighter(fight, attacker)
    if fight.watched:
        text = f"{attacker.name} makes an opportunity attack on {mover.name}"
        fight.log.tell(text, attacker, mover)
    consume_and_resolve_ability(fight, attacker, weapon, mover.alone)


def resolve_manual_attack(
    fight: Fight, attacker: Fighter, weapon: Ability, target: Fighter
) -> None:
    """Apply a manually resolved attack. Only the defenses of `target` modify the entered damage."""
    damage = weapon.damage
    is_hit = weapon.manual_result >= RESULT_HIT
    is_critical = weapon.manual_result == RESULT_CRITICAL
    consume_one_shot_effects(fight, attacker, MELEE if weapon.is_melee else RANGED, target)
    if fight.watched:
        verb = "crits" if is_critical else "hits" if is_hit else "misses"
        amount_text = f" for {damage.constant}" if is_hit and damage is not None else ""
        fight.log.add_detail("rolled at the table")
        text = f"{attacker.name} {verb} {target.name} with {weapon.name}{amount_text}"
        fight.log.tell(text, attacker, target)
    if is_hit and damage is not None:
        # The entered damage is all flat: it has no dice or extra components, and is not halved.
        fight.rules.deal_damage(attacker, weapon, target, 0, damage.constant, (), False)
        after_hit(fight, attacker, weapon, target, is_critical)
    else:
        after_miss(fight, attacker, weapon, target)


def after_hit(
    fight: Fight, attacker: Fighter, ability: Ability, target: Fighter, is_critical: bool
) -> None:
    """Apply the riders of `ability` and fire the HIT, CRIT and WAS_HIT triggers.

    Call this after dealing the damage of a hit. A successful save negates only the riders.
    """
    if not (ability.uses_context or fight.trigger_mask):
        return
    outcome: i64 = OUTCOME_CRIT if is_critical else OUTCOME_HIT
    context = get_context(fight, attacker, ability)
    context.outcome, damage = outcome, context.last_damage
    context.last_damage = 0
    has_rolled = ability.has_riders and target.is_in_fight()
    has_saved = has_rolled and roll_ability_save(fight, attacker, ability, target)
    recipient = get_save_recipient(fight, attacker, ability, target) if has_rolled else target
    apply_target_outcome(fight, attacker, ability, recipient, is_affected=not has_saved)
    fight.fire(HIT | CRIT if is_critical else HIT, attacker, target, ability, outcome, damage)
    received_kind: i64 = WAS_HIT | WAS_CRIT if is_critical else WAS_HIT
    fight.fire(received_kind, target, attacker, ability, outcome, damage)


def after_miss(fight: Fight, attacker: Fighter, ability: Ability, target: Fighter) -> None:
    """Run the steps of `ability` for a miss, and fire the MISS and WAS_MISSED triggers."""
    if not (ability.uses_context or fight.trigger_mask):
        return
    get_context(fight, attacker, ability).outcome = OUTCOME_MISS
    apply_target_outcome(fight, attacker, ability, target, is_affected=False)
    fight.fire(MISS, attacker, target, ability, OUTCOME_MISS)
    fight.fire(WAS_MISSED, target, attacker, ability, OUTCOME_MISS)
