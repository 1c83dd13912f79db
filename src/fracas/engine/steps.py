"""Operations that run other abilities: the steps of this one, or one that its target has."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from fracas.engine.ability import TARGET_ALLY, TARGET_ENEMY, TARGET_SELF, Ability
from fracas.engine.adjustments import find_forbidding_effect
from fracas.engine.context import ROLE_NONE, ROLE_TARGET, AbilityContext, find_other_creature
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.formula import Formula
from fracas.engine.limits import consume_ability_use, find_limit_violation
from fracas.engine.operation import Operation
from fracas.engine.questions import NO, Question
from fracas.engine.targeting import (
    filter_valid_targets,
    list_valid_targets,
    prompt_for_target,
    select_targets,
)
from fracas.engine.triggers import can_trigger_ability, confirm_trigger, push_trigger
from fracas.engine.using import (
    add_temporary_effects,
    remove_temporary_effects,
    resolve_ability,
    use_ability,
)

MAX_REPEAT_COUNT: Final = 100


@final
class RunStepsOperation(Operation):
    """Runs `steps` in order, on the operation's target or else on all that the use affected."""

    def __init__(self, steps: tuple[Ability, ...], is_per_target: bool) -> None:
        self.steps = steps
        self.is_per_target = is_per_target

    def apply(self, context: AbilityContext, ability: Ability, target: Fighter) -> None:
        targets = target.alone if self.is_per_target else context.affected_targets
        for step in self.steps:
            run_step(context, step, targets)

    def list_steps(self) -> tuple[Ability, ...]:
        return self.steps


@final
class ChooseStepOperation(Operation):
    """Runs one of the `steps` that are possible, chosen by the user or at random."""

    def __init__(self, steps: tuple[Ability, ...], is_random: bool) -> None:
        self.steps = steps
        self.is_random = is_random
        self.is_mandatory = False

    def apply(self, context: AbilityContext, ability: Ability, target: Fighter) -> None:
        fight, user = context.fight, context.user
        steps = [step for step in self.steps if is_step_possible(context, step)]
        if self.is_random and steps:
            step: Ability | None = steps[fight.die(user, ability.name, len(steps)) - 1]
        else:
            step = prompt_for_ability(fight, user, ability, steps, self.is_mandatory)
        if step is not None:
            run_step(context, step, context.affected_targets)

    def list_steps(self) -> tuple[Ability, ...]:
        return self.steps


def is_step_possible(parent: AbilityContext, step: Ability) -> bool:
    fight, context = parent.fight, parent.create_step_context(step)
    fight.context = context
    is_possible = can_trigger_ability(fight, parent.user, step)
    fight.context = context.outer
    return is_possible


def run_step(parent: AbilityContext, step: Ability, inherited_targets: tuple[Fighter, ...]) -> None:
    fight, user, repeat_formula = parent.fight, parent.user, step.repeat_count
    repeat_count: i64 = 1 if repeat_formula is None else repeat_formula.evaluate(parent)
    for _ in range(min(repeat_count, MAX_REPEAT_COUNT)):
        context = parent.create_step_context(step)
        fight.context = context
        if can_trigger_ability(fight, user, step):
            targets = select_targets(context, step, inherited_targets)
            if targets and confirm_trigger(context, step, targets, damage=0):
                outer_stack = fight.trigger_stack
                if push_trigger(fight, user, step):
                    use_ability(fight, user, step, targets)
                fight.trigger_stack = outer_stack
                parent.total_damage = context.total_damage
        fight.context = context.outer


def prompt_for_ability(
    fight: Fight, user: Fighter, cause: Ability, choices: list[Ability], is_mandatory: bool = False
) -> Ability | None:
    if len(choices) < 2:
        return choices[0] if choices else None
    names = tuple([choice.name for choice in choices])
    question = Question(user, "choice", names if is_mandatory else (*names, NO), names[0])
    question.ability, question.choices = cause, tuple(choices)
    if fight.watched:
        question.text = f"What does {user.name} choose for {cause.name}?"
    answer = fight.ask(question)
    return None if answer == NO else choices[names.index(answer)]


@final
class GrantUseOperation(Operation):
    """The target at once uses one of its abilities, without paying the game's action cost.

    With no `ability_filter`, that is its first usable weapon.
    """

    def __init__(self, ability_filter: Formula | None) -> None:
        self.ability_filter = ability_filter
        # The creature on which it must be used. With ROLE_NONE, the target chooses.
        self.victim_role: i64 = ROLE_NONE
        # If True, its mana, pools and limits are neither checked nor spent.
        self.ignores_limits = False
        # If True, the user chooses the ability, and its victim among the target's allies.
        self.is_compelled = False

    def apply(self, context: AbilityContext, ability: Ability, target: Fighter) -> None:
        fight = context.fight
        victim = context.find_creature(self.victim_role) if self.victim_role else None
        if self.victim_role == ROLE_TARGET and target is context.user:
            # In a step on its own user, `against: target` is the target of the outer use.
            victim = find_other_creature(context, ROLE_TARGET, target) or victim
        if self.is_compelled and target.can_act():
            victim = prompt_for_target(
                fight, context.user, ability, self.list_compelled_targets(fight, target)
            )
        if not target.can_act() or ((self.victim_role or self.is_compelled) and victim is None):
            return
        granted = prompt_for_ability(
            fight,
            context.user if self.is_compelled else target,
            ability,
            self.list_choices(fight, target, victim),
        )
        if granted is None:
            return
        targets = select_granted_targets(fight, target, granted, victim)
        outer_stack = fight.trigger_stack
        if targets and push_trigger(fight, target, granted):
            was_at_zero_hp = target.hp == 0
            lent_effects = ability.temporary_effects if target is not context.user else ()
            add_temporary_effects(fight, target, lent_effects)
            granted_context = AbilityContext(fight, target, granted)
            fight.context = granted_context
            if not self.ignores_limits:
                fight.rules.pay_granted_use(target, granted)
                consume_ability_use(fight, target, granted)
            resolve_ability(fight, target, granted, targets)
            fight.context = granted_context.outer
            remove_temporary_effects(target, lent_effects)
            context.total_damage += granted_context.total_damage
            fight.rules.handle_ability_used(target, granted)
            if was_at_zero_hp:
                fight.rules.handle_use_at_zero_hp(target, granted)
        fight.trigger_stack = outer_stack

    def list_compelled_targets(self, fight: Fight, user: Fighter) -> list[Fighter]:
        """Return the allies of `user` on which it could be compelled to use an ability."""
        return [
            ally
            for ally in fight.fighters
            if ally.side == user.side and ally is not user and self.list_choices(fight, user, ally)
        ]

    def list_choices(self, fight: Fight, user: Fighter, victim: Fighter | None) -> list[Ability]:
        """Return the abilities that `user` could use now, each in its first matching variant."""
        ability_filter = self.ability_filter
        if ability_filter is None:
            weapons = [
                weapon for weapon in user.list_weapons() if self.is_usable(fight, user, weapon)
            ]
            return weapons[:1]
        choices: list[Ability] = []
        actions: tuple[Ability, ...] = fight.rules.list_grantable_actions(user)
        for ability in user.list_weapons() + user.list_abilities() + actions:
            variant = find_matching_variant(fight, user, ability, ability_filter)
            if (
                variant is not None
                and self.is_usable(fight, user, variant)
                and list_granted_candidates(fight, user, variant, victim)
            ):
                choices.append(variant)
        return choices

    def is_usable(self, fight: Fight, user: Fighter, ability: Ability) -> bool:
        if find_forbidding_effect(fight, user, ability) is not None:
            return False
        return self.ignores_limits or (
            find_limit_violation(fight, user, ability) is None
            and fight.rules.can_pay_granted_use(user, ability)
        )


def find_matching_variant(
    fight: Fight, user: Fighter, ability: Ability, ability_filter: Formula
) -> Ability | None:
    if ability.when:
        return None
    context = AbilityContext(fight, user, ability)
    if ability_filter.evaluate(context):
        return ability
    for variant in ability.variants.values():
        context.ability = variant
        if ability_filter.evaluate(context):
            return variant
    return None


def list_granted_candidates(
    fight: Fight, user: Fighter, ability: Ability, victim: Fighter | None
) -> list[Fighter]:
    if ability.target_type == TARGET_SELF or (ability.action_id and not ability.is_harmful):
        return [victim or user]
    if victim is not None:
        return list(filter_valid_targets(fight, user, ability, victim.alone))
    candidates = list_valid_targets(AbilityContext(fight, user, ability), ability)
    if ability.target_type in (TARGET_ENEMY, TARGET_ALLY) or not ability.is_harmful:
        return candidates
    return [fighter for fighter in candidates if fighter.side != user.side]


def select_granted_targets(
    fight: Fight, user: Fighter, ability: Ability, victim: Fighter | None
) -> tuple[Fighter, ...]:
    candidates = list_granted_candidates(fight, user, ability, victim)
    target = prompt_for_target(fight, user, ability, candidates)
    if target is None:
        return ()
    if ability.max_target_count == 1 or (ability.is_area and fight.uses_grid):
        return target.alone
    candidates.remove(target)
    return (target, *candidates[: ability.max_target_count - 1])


def has_attack_or_grant(ability: Ability) -> bool:
    """Return whether `ability` or one of its steps is an attack, or grants a use."""
    return any(
        step.is_attack or any(isinstance(part, GrantUseOperation) for part in step.operations)
        for step in ability.list_nested_abilities()
    )
