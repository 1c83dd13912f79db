"""The action menu of one fighter, with the targets and forecasts of the selected action."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import chain

from fracas.commands.ability_use import ADVANTAGE_EFFECTS
from fracas.commands.action import Action, FightIds
from fracas.commands.command import Verb
from fracas.commands.references import get_variant_labels, list_variant_labels
from fracas.contract.game import Game
from fracas.dice.expression import DiceExpression
from fracas.engine import effects, movement, violations
from fracas.engine.ability import Ability
from fracas.engine.context import AbilityContext
from fracas.engine.creature_operations import find_healing_dice
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.formula import Constant, VariableDiceRoll, get_formula_term
from fracas.engine.occupancy import compute_distance
from fracas.engine.pool_operations import PoolChangeOperation
from fracas.engine.reach import is_centered_area
from fracas.engine.variables import PropertyVariable
from fracas.live.live_fight import LiveFight
from fracas.live.participants import Participant
from fracas.live.views.action_options import (
    AbilityVariant,
    ActionOption,
    format_no_target_reason,
    iter_ability_variants,
    iter_variant_options,
    list_legal_targets,
    reset_fight_for_actor,
)
from fracas.live.views.costs import format_ability_cost, format_extra_cost
from fracas.live.views.stat_block import format_damage_expression
from fracas.live.views.violations import describe_violation

# An exact forecast takes 1 to 2 ms per target, and a large fight has hundreds of targets.
MAX_FORECAST_TARGET_COUNT = 9
# Targeting modes.
AIM_NONE = "nobody"
AIM_SINGLE_TARGET = "one"
AIM_MULTIPLE_TARGETS = "several"
AIM_SQUARE = "square"
AIM_CENTERED = "around"


@dataclass(frozen=True)
class MenuAction:
    # The key by which a page selects it.
    id: str
    # Lacks only the targets or the square, and any advantage.
    action: Action = field(compare=False)
    name: str
    # Such as "thrown"; empty for the default variant.
    variant: str
    cost: str
    summary: str
    note: str
    aim: str
    max_target_count: int
    # Advantage applies only to an action with an attack roll.
    has_attack_roll: bool
    # Whether it has a field for real dice.
    rolls_dice: bool
    # The rule that currently forbids the action, if any.
    violation: str | None
    # What to say if it has no legal target.
    no_target_reason: str


@dataclass(frozen=True)
class VariantToggle:
    """A button that adds one label to the selected action, or removes it."""

    label: str
    # The `MenuAction.id` that pressing it selects.
    action_id: str
    # The costs that the label changes.
    cost: str
    is_pressed: bool
    is_usable: bool


@dataclass(frozen=True)
class ActionMenu:
    actions: list[MenuAction]
    selected_action: MenuAction | None
    # For `selected_action`: the game's variants, which exclude each other, and its options.
    game_toggles: list[VariantToggle]
    option_toggles: list[VariantToggle]
    # The legal targets of `selected_action`: the nearest with forecasts, the others by name.
    target_options: dict[str, ActionOption]
    other_target_names: list[str]
    can_move: bool
    # The number of fighters that share the turn and end it together.
    acting_count: int
    # Verbs that get a button, in addition to the game's built-in actions.
    featured_verbs: list[str]


def can_use_any_weapon(live_fight: LiveFight, actor: Fighter) -> bool:
    return any(
        violations.find_use_violation(live_fight.fight, actor, weapon) is None
        for weapon in actor.list_weapons()
    )


def can_use_any_ability(live_fight: LiveFight, actor: Fighter) -> bool:
    return any(
        violations.find_use_violation(live_fight.fight, actor, variant.ability) is None
        for variant in iter_ability_variants(actor)
    )


def list_urgent_verbs(game: Game, fighters: Iterable[Fighter]) -> list[tuple[Fighter, str]]:
    """Return (fighter, keyword) for each verb that one of `fighters` holds ready."""
    verbs = [verb for verb in game.verbs if verb.is_urgent is not Verb.is_urgent]
    return [
        (fighter, verb.keyword) for fighter in fighters for verb in verbs if verb.is_urgent(fighter)
    ]


def build_action_menu(
    scratch_fight: LiveFight,
    fighter_id: int,
    participant: Participant,
    requested_id: str,
    advantage_name: str,
    priority_target_name: str,
    ids: FightIds,
    ignores_reach: bool = False,
) -> ActionMenu:
    """Build the menu of the fighter `fighter_id`, using `scratch_fight` as a disposable copy.

    `requested_id` selects an action. `advantage_name` names an advantage or disadvantage
    effect, or is empty. `priority_target_name` gets a forecast regardless of its distance.
    With `ignores_reach`, targets that the rules would refuse are listed too.
    """
    actor, fight = reset_fight_for_actor(scratch_fight, fighter_id), scratch_fight.fight
    variants_by_action = {
        build_menu_action(scratch_fight, actor, variant, ids): variant
        for variant in iter_ability_variants(actor)
    }
    actions = list(variants_by_action)
    if advantage_name in ADVANTAGE_EFFECTS:
        effects.apply_effect(
            fight, actor, ADVANTAGE_EFFECTS[advantage_name], source=None, is_silent=True
        )

    # The default selection is the first weapon with a target in reach.
    legal_actions = [
        action for action in actions if action.violation is None and action.aim != AIM_SQUARE
    ]
    legal_actions = [action for action in legal_actions if not action.variant]
    candidate_actions = chain(
        (action for action in actions if action.id == requested_id),
        (
            action
            for action in legal_actions
            if action.has_attack_roll
            and list_legal_targets(fight, actor, variants_by_action[action], participant)
        ),
        legal_actions,
    )
    selected_action = next(candidate_actions, None)
    targets = (
        list_legal_targets(
            fight, actor, variants_by_action[selected_action], participant, ignores_reach
        )
        if selected_action
        else []
    )
    targets_by_distance = sorted(
        targets,
        key=lambda target: (
            target.name != priority_target_name,
            compute_distance(actor, actor.x, actor.y, target),
        ),
    )
    forecast_targets = sorted(
        targets_by_distance[:MAX_FORECAST_TARGET_COUNT], key=lambda target: target.id
    )
    options = (
        iter_variant_options(
            scratch_fight, actor, variants_by_action[selected_action], forecast_targets, participant
        )
        if selected_action
        else ()
    )
    options_by_target = {name: option for option in options for name in option.targets}
    game_toggles, option_toggles = (
        build_variant_toggles(fight, actor, variants_by_action, selected_action)
        if selected_action
        else ([], [])
    )
    return replace(
        build_empty_menu(scratch_fight, actor, participant),
        actions=actions,
        selected_action=selected_action,
        game_toggles=game_toggles,
        option_toggles=option_toggles,
        target_options={target.name: options_by_target[target.name] for target in forecast_targets},
        other_target_names=[
            target.name for target in targets if target.name not in options_by_target
        ],
    )


def build_empty_menu(live_fight: LiveFight, actor: Fighter, participant: Participant) -> ActionMenu:
    """Build the menu of `actor` without its attacks and abilities. It modifies nothing."""
    fight, game = live_fight.fight, live_fight.encounter.game
    acting_fighters = fight.rules.acting()
    can_move = fight.movement_rules.find_move_violation(actor) is None
    featured_verbs = list(
        game.display.list_featured_verbs(fight.rules, actor) if actor in acting_fighters else ()
    )
    featured_verbs += [keyword for _, keyword in list_urgent_verbs(game, [actor])]
    featured_verbs += ["stand"] if can_move and movement.find_removable_prone(actor) else []
    featured_verbs += ["fly"] if can_move and fight.uses_grid and actor.get_fly_speed() else []
    return ActionMenu(
        actions=[],
        selected_action=None,
        game_toggles=[],
        option_toggles=[],
        target_options={},
        other_target_names=[],
        can_move=can_move and fight.board is not None,
        acting_count=sum(
            fighter.is_in_fight() and participant.can_control_fighter(fighter)
            for fighter in acting_fighters
        ),
        featured_verbs=featured_verbs,
    )


def build_variant_toggles(
    fight: Fight,
    actor: Fighter,
    variants_by_action: dict[MenuAction, AbilityVariant],
    selected_action: MenuAction,
) -> tuple[list[VariantToggle], list[VariantToggle]]:
    """Return a toggle for each of the game's labels, and one for each option's label."""
    selected = variants_by_action[selected_action]
    base_ability, selected_labels = selected.base_ability, set(get_variant_labels(selected.ability))
    siblings = {
        action: variant.ability
        for action, variant in variants_by_action.items()
        if variant.base_ability is base_ability
    }

    def build_toggle(label: str, is_pressed: bool, actions: list[MenuAction]) -> VariantToggle:
        """Select, among `actions`, the one that differs least from the selection."""
        action = min(
            actions or [selected_action],
            key=lambda action: len(selected_labels ^ set(get_variant_labels(siblings[action]))),
        )
        plain_variant = base_ability.variants.get(label, base_ability)
        cost = format_extra_cost(fight, actor, base_ability, plain_variant)
        return VariantToggle(label, action.id, cost, is_pressed, is_pressed or not action.violation)

    game_labels = dict.fromkeys(ability.game_label for ability in siblings.values())
    game_toggles = [
        build_toggle(
            label,
            label == selected.ability.game_label,
            [action for action, ability in siblings.items() if ability.game_label == label],
        )
        for label in game_labels
    ]
    option_toggles = [
        build_toggle(
            label,
            label in selected_labels,
            [
                action
                for action, ability in siblings.items()
                if (label in ability.option_labels) != (label in selected_labels)
            ],
        )
        for label in list_variant_labels(base_ability)
        if label not in game_labels
    ]
    return game_toggles if len(game_toggles) > 1 else [], option_toggles


def build_menu_action(
    live_fight: LiveFight, actor: Fighter, variant: AbilityVariant, ids: FightIds
) -> MenuAction:
    fight, ability = live_fight.fight, variant.ability
    aim = AIM_SINGLE_TARGET if ability.max_target_count == 1 else AIM_MULTIPLE_TARGETS
    if fight.uses_grid and (ability.is_area or ability.teleport):
        aim = AIM_CENTERED if is_centered_area(ability) else AIM_SQUARE
    elif not variant.needs_target:
        aim = AIM_NONE
    weapons, base_ability = actor.list_weapons(), variant.base_ability
    is_attack = base_ability in weapons and aim in (AIM_SINGLE_TARGET, AIM_MULTIPLE_TARGETS)
    arguments = {"weapon" if is_attack else "ability": ids.get_ability_id(base_ability)}
    arguments |= {"variant": variant.variant_name} if variant.variant_name else {}
    summary = format_ability_summary(live_fight, actor, ability)
    return MenuAction(
        id=ids.get_ability_id(ability),
        action=Action("attack" if is_attack else "use", ids.get_combatant_id(actor), arguments),
        name=variant.name,
        variant=variant.variant_name,
        cost=format_ability_cost(fight, actor, ability),
        summary=summary,
        note=ability.note,
        aim=aim,
        max_target_count=ability.max_target_count,
        has_attack_roll=ability.is_attack,
        rolls_dice=bool(summary) or changes_dice_pool(actor, ability),
        no_target_reason=format_no_target_reason(ability),
        violation=describe_violation(
            live_fight, actor, violations.find_use_violation(fight, actor, ability)
        ),
    )


def format_dice_field(dice: DiceExpression, context: AbilityContext) -> str:
    """Return the notation of `dice`, with the current size of dice that depend on a pool."""
    term = get_formula_term(dice)
    if term is None:
        return dice.text
    roll = term.formula.list_operands()[0] if term.is_dice_only() else None
    if isinstance(roll, VariableDiceRoll) and all(
        isinstance(operand, Constant | PropertyVariable) for operand in roll.list_operands()
    ):
        count, sides = roll.count.evaluate(context), roll.sides.evaluate(context)
        fixed_text = "" if dice.text == "0" else f"+{dice.text}".replace("+-", "-")
        return f"{count}d{sides}{fixed_text}" if count and sides else "a variable amount"
    return "the amount spent" if term.formula.text == "spent" else term.formula.text


def changes_dice_pool(actor: Fighter, ability: Ability) -> bool:
    names = {definition.name for definition in actor.pool_definitions if definition.die_sides}
    return any(
        isinstance(operation, PoolChangeOperation) and operation.pool.name in names
        for step in ability.list_nested_abilities()
        for operation in step.operations
    )


def format_ability_summary(live_fight: LiveFight, actor: Fighter, ability: Ability) -> str:
    parts = (
        [f"{format_damage_expression(live_fight, actor, ability)} {ability.damage_type}".strip()]
        if ability.damage
        else []
    )
    healing = find_healing_dice(ability)
    context = AbilityContext(live_fight.fight, actor, ability)
    parts += [f"heals {format_dice_field(healing, context)}"] if healing else []
    parts += [
        effect.name
        for effect in ability.effects
        if effect.name != ability.name.casefold() and not effect.is_hidden
    ]
    return ", ".join(parts)
