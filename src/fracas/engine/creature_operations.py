"""Operations on a creature's health, effects and position."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from fracas.dice.expression import DiceExpression
from fracas.engine.ability import Ability, SummonDefinition
from fracas.engine.adjustments import sum_adjustments
from fracas.engine.context import AbilityContext
from fracas.engine.damage import grant_temp_hp, heal
from fracas.engine.effect import MAXIMUM_HEALING, UNTIL_ESCAPED, Effect
from fracas.engine.effects import apply_effect, link_effect_to_ability, remove_effects_by_name
from fracas.engine.fighter import STATUS_DEAD, Fighter
from fracas.engine.forced_movement import push_from_source
from fracas.engine.formula import get_formula_term
from fracas.engine.operation import Operation
from fracas.engine.questions import Question
from fracas.engine.roster import summon_creatures

# In `CureOperation.names`: one harmful effect, as the user chooses.
ANY_HARM: Final = "any"


@final
class HealOperation(Operation):
    def __init__(self, dice: DiceExpression) -> None:
        self.dice = dice

    def apply(self, context: AbilityContext, ability: Ability, target: Fighter) -> None:
        fight = context.fight
        is_maximized = sum_adjustments(fight, context.user, MAXIMUM_HEALING, target) > 0
        if is_maximized:
            heal(fight, target, compute_max_total(context, self.dice))
        else:
            heal(fight, target, fight.roll(context.user, "healing", self.dice))


def compute_max_total(context: AbilityContext, dice: DiceExpression) -> i64:
    term = get_formula_term(dice)
    if term is None:
        return dice.max_total
    context.is_maximized = True
    total = term.formula.evaluate(context)
    context.is_maximized = False
    return total + term.fixed_dice.max_total


@final
class TemporaryHitPointOperation(Operation):
    def __init__(self, dice: DiceExpression) -> None:
        self.dice = dice

    def apply(self, context: AbilityContext, ability: Ability, target: Fighter) -> None:
        fight = context.fight
        grant_temp_hp(fight, target, fight.roll(context.user, "temporary HP", self.dice))


@final
class CureOperation(Operation):
    """Removes the effects that have one of `names` as their name or group."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self.names = names

    def apply(self, context: AbilityContext, ability: Ability, target: Fighter) -> None:
        for name in self.names:
            chosen_name = prompt_for_cure(context, ability, target) if name == ANY_HARM else name
            if chosen_name:
                remove_effects_by_name(context.fight, target, chosen_name)


def prompt_for_cure(context: AbilityContext, ability: Ability, target: Fighter) -> str:
    """Return the name of the harmful effect on `target` that the user chooses, or "" for none."""
    names: list[str] = []
    for active_effect in target.effects:
        effect, source = active_effect.effect, active_effect.source
        is_from_foe = source is not None and source.side != target.side
        if (effect.is_harmful() or is_from_foe) and not (effect.is_passive or effect.is_hidden):
            names += [] if effect.name in names else [effect.name]
    if len(names) < 2:
        return names[0] if names else ""
    question = Question(context.user, "cure", tuple(names), names[0])
    question.ability, question.targets = ability, target.alone
    if context.fight.watched:
        question.text = f"What does {context.user.name} end on {target.name}?"
    return context.fight.ask(question)


@final
class ApplyEffectsOperation(Operation):
    def __init__(self, effects: tuple[Effect, ...]) -> None:
        self.effects = effects

    def apply(self, context: AbilityContext, ability: Ability, target: Fighter) -> None:
        fight, user, root = context.fight, context.user, ability.get_root()
        # A reaction may have broken the user's concentration before the effects apply.
        if root.concentration and user.concentration_ability is not root:
            return
        parent_name = ability.parent_effect_name
        for effect in self.effects:
            is_dependent = len(parent_name) > 0 and effect.name != parent_name
            if is_dependent and target.find_effect(parent_name) is None:
                continue
            active_effect = apply_effect(fight, target, effect, user, ability.duration)
            if active_effect is not None:
                active_effect.parent_name = parent_name if is_dependent else ""
                if active_effect.until == UNTIL_ESCAPED:
                    is_held = ability.applies_grapple or (root.is_attack and root.is_melee)
                    active_effect.is_detached = not is_held
                active_effect.save = ability.save
                active_effect.dc = ability.dc
                link_effect_to_ability(active_effect, root)
                active_effect.ending_events = ability.ending_events
                if effect.binds_weapon:
                    active_effect.weapon_name = prompt_for_weapon_name(context, target)


def prompt_for_weapon_name(context: AbilityContext, wielder: Fighter) -> str:
    """Ask the user to choose a weapon of `wielder`. Return "" if its sheet lists none."""
    names = tuple([weapon.name for weapon in wielder.list_weapons() if not weapon.is_spell])
    if len(names) < 2:
        return names[0] if names else ""
    question = Question(context.user, "weapon", names, names[0])
    if context.fight.watched:
        question.text = f"Which weapon of {wielder.name} gets {context.get_label()}?"
    return context.fight.ask(question)


@final
class PushOperation(Operation):
    """Forces the target away from the user, or towards it."""

    def __init__(self, distance: DiceExpression, is_pull: bool) -> None:
        self.distance = distance
        self.is_pull = is_pull

    def apply(self, context: AbilityContext, ability: Ability, target: Fighter) -> None:
        user = context.user
        if not context.fight.uses_grid or target is user:
            return
        concentration_ability = user.concentration_ability
        distance = max(0, context.fight.roll(user, "distance", self.distance))
        push_from_source(context.fight, target, user, -distance if self.is_pull else distance)
        # A fatal push must not end the concentration before the remaining targets are resolved.
        if concentration_ability is ability and target.status >= STATUS_DEAD and user.can_act():
            user.concentration_ability = ability


@final
class SummonOperation(Operation):
    def __init__(self, summons: tuple[SummonDefinition, ...]) -> None:
        self.summons = summons

    def apply(self, context: AbilityContext, ability: Ability, target: Fighter) -> None:
        summon_creatures(context, ability.get_root(), self.summons)


def find_healing_dice(ability: Ability) -> DiceExpression | None:
    for operation in ability.operations:
        if isinstance(operation, HealOperation):
            return operation.dice
    return None
