"""Keeps a monster's declared ability one use, although each target's roll resolves it apart."""

from __future__ import annotations

from fracas.engine import using
from fracas.engine.context import AbilityContext, get_context
from fracas.engine.effects import end_unused_concentration, start_concentration
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.trigger_event import OUTCOME_MISS
from fracas.rules.macchiato.combatant import MacchiatoAbility, MacchiatoCombatant, OpenUse


def open_use(
    fight: Fight, foe: MacchiatoCombatant, ability: MacchiatoAbility, targets: tuple[Fighter, ...]
) -> tuple[Fighter, ...]:
    """Record the paid use if its targets share any state. Return the targets within its limits."""
    has_shared_state = len(targets) > 1 or len(ability.costs) + len(ability.final_operations) > 0
    if not (has_shared_state and (ability.uses_context or fight.needs_context)):
        return targets
    outer_context = fight.context
    context = using.enter_context(fight, foe, ability, targets)
    targets = using.apply_target_limits(context, ability, targets)
    fight.context = outer_context
    store_use(foe, ability, context, targets)
    return targets


def store_use(
    foe: MacchiatoCombatant,
    ability: MacchiatoAbility,
    context: AbilityContext,
    pending_targets: tuple[Fighter, ...],
) -> None:
    use: OpenUse = (
        ability,
        pending_targets,
        context.area_targets,
        context.affected_targets,
        int(context.spent_count),
        int(context.spent_total),
        int(context.total_damage),
    )
    foe.open_uses = (*foe.open_uses, use)


def pop_use(foe: MacchiatoCombatant, ability: MacchiatoAbility, target: Fighter) -> OpenUse | None:
    for index in range(len(foe.open_uses)):
        use = foe.open_uses[index]
        if use[0] is ability and target in use[1]:
            foe.open_uses = foe.open_uses[:index] + foe.open_uses[index + 1 :]
            return use
    return None


def enter_use_context(fight: Fight, foe: MacchiatoCombatant, use: OpenUse) -> AbilityContext:
    """Make the context of `use` the current one. Its `area_targets` are those that it landed on."""
    ability, _, landed_targets, affected_targets, spent_count, spent_total, total_damage = use
    context = fight.context = get_context(fight, foe, ability)
    context.area_targets, context.affected_targets = landed_targets, affected_targets
    context.spent_count, context.spent_total = spent_count, spent_total
    context.total_damage = total_damage
    return context


def resolve_targets(
    fight: Fight, foe: MacchiatoCombatant, ability: MacchiatoAbility, targets: tuple[Fighter, ...]
) -> None:
    """Resolve the declared `ability` on `targets`, which did not avoid it."""
    use = pop_use(foe, ability, targets[0]) if foe.open_uses else None
    if use is None:
        using.resolve_ability(fight, foe, ability, targets)
        return
    outer_context = fight.context
    context = enter_use_context(fight, foe, use)
    context.target = targets[0]
    pending_targets = tuple([target for target in use[1] if target not in targets])
    using.add_temporary_effects(fight, foe, ability.temporary_effects)
    final_targets = targets if context.area_targets else start_use(context, ability, targets)
    if final_targets is None:
        cancel_declarations(foe, ability, pending_targets)
    else:
        context.area_targets += final_targets
        using.resolve_with_pre_roll_stages(context, ability, final_targets)
        store_or_finish_use(foe, ability, context, pending_targets)
    using.remove_temporary_effects(foe, ability.temporary_effects)
    fight.context = outer_context


def resolve_avoided_target(
    fight: Fight, foe: MacchiatoCombatant, ability: MacchiatoAbility, target: Fighter
) -> None:
    use = pop_use(foe, ability, target) if foe.open_uses else None
    if use is None:
        return
    outer_context = fight.context
    context = enter_use_context(fight, foe, use)
    context.target, context.outcome = target, OUTCOME_MISS
    pending_targets = tuple([other for other in use[1] if other is not target])
    store_or_finish_use(foe, ability, context, pending_targets)
    fight.context = outer_context


def close_remaining_uses(fight: Fight, foe: MacchiatoCombatant) -> None:
    """Finish the started uses whose other targets left the fight, and discard the rest."""
    uses, foe.open_uses = foe.open_uses, ()
    for use in uses:
        if use[2] and foe.can_act() and not fight.over:
            outer_context = fight.context
            store_or_finish_use(foe, use[0], enter_use_context(fight, foe, use), ())
            fight.context = outer_context


def start_use(
    context: AbilityContext, ability: MacchiatoAbility, targets: tuple[Fighter, ...]
) -> tuple[Fighter, ...] | None:
    """Return the first targets after any redirect, or None if a trigger cancels the use."""
    fight, foe = context.fight, context.user
    if foe.is_hidden:
        using.reveal_if_acting_on_visible(fight, foe, ability, targets)
    if ability.concentration:
        start_concentration(fight, foe, ability)
    return using.announce_use(context, ability, targets, using.create_use_event(context, ability))


def store_or_finish_use(
    foe: MacchiatoCombatant,
    ability: MacchiatoAbility,
    context: AbilityContext,
    pending_targets: tuple[Fighter, ...],
) -> None:
    """An attack finishes even if it never landed, as a hero's does. Any other ability fails."""
    if pending_targets:
        store_use(foe, ability, context, pending_targets)
    elif context.area_targets:
        using.finish_use(context, ability, using.create_use_event(context, ability))
        if ability.concentration and ability.has_riders:
            end_unused_concentration(context.fight, foe)
    elif ability.is_attack:
        using.finish_use(context, ability, event=None)


def cancel_declarations(
    foe: MacchiatoCombatant, ability: MacchiatoAbility, targets: tuple[Fighter, ...]
) -> None:
    for target in targets:
        for index in range(len(foe.declared_abilities)):
            if foe.declared_abilities[index] is ability and foe.declared_targets[index] is target:
                foe.remove_declaration(index)
                break
