"""Builds an `AbilityUse` from a command's arguments, validates it and executes it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from fracas.commands.ability_parameters import AMOUNT_TO_SPEND
from fracas.commands.command import Command
from fracas.commands.manual_results import (
    build_manual_result_weapon,
    create_ad_hoc_weapon,
)
from fracas.commands.references import (
    list_variant_labels,
    uses_grid,
)
from fracas.engine import effects, using, violations
from fracas.engine.ability import TARGET_ENEMY, TARGET_SELF, UNLIMITED_TARGETS, Ability
from fracas.engine.adjustments import find_forbidding_effect
from fracas.engine.context import AbilityContext
from fracas.engine.effect import ATTACK, CHECK, SAVE, Effect, Modifier
from fracas.engine.fighter import Fighter
from fracas.engine.occupancy import find_occupant, is_unknown_to_mover
from fracas.engine.reach import (
    OBSTRUCTED_MESSAGE,
    compute_reach_in_squares,
    find_square_violation,
    is_centered_area,
    is_self_origin_area,
)
from fracas.engine.targeting import list_valid_targets
from fracas.errors import BadInput
from fracas.grid.squares import NO_SQUARE, format_square

ADVANTAGE_EFFECTS = {
    word: Effect(
        f"the table's {word}", Modifier(ATTACK | CHECK | SAVE, advantage=sign), stacks=True
    )
    for word, sign in (("advantage", 1), ("disadvantage", -1))
}


@dataclass
class AbilityUse:
    ability: Ability
    targets: tuple[Fighter, ...]
    # The target square, if the ability is aimed at a square rather than a creature.
    square: tuple[int, int] | None = None


def find_default_weapon(command: Command) -> Ability | None:
    """Return the actor's first weapon, preferring one that no effect or `requires` rules out."""
    fight, actor = command.fight, command.actor

    def is_ruled_out(weapon: Ability) -> bool:
        predicate = weapon.predicate
        is_unmet = predicate and not predicate.evaluate(AbilityContext(fight, actor, weapon))
        return bool(is_unmet) or find_forbidding_effect(fight, actor, weapon) is not None

    return min(actor.list_weapons(), key=is_ruled_out, default=None)


def build_attack_ability_use(command: Command, default_weapon: Ability | None = None) -> AbilityUse:
    result = command.arguments.get("result")
    weapon = command["weapon"] or default_weapon or find_default_weapon(command)
    if isinstance(weapon, Ability):
        return build_ability_use(command, weapon)
    if result is None:
        raise BadInput(
            f"{command.actor.name}'s sheet lists no "
            + (f"attack '{weapon}'" if weapon else "attacks"),
            field="weapon",
            syntax_hint="roll at the table, "
            "and end the command with 'for 9', 'for 9 crit' or 'miss'",
        )
    if not command["targets"]:
        raise command.create_input_error("name the target", "targets")
    weapon = create_ad_hoc_weapon(command, result, weapon or "", command["targets"])
    return AbilityUse(select_variant(command, weapon), command["targets"])


def build_named_ability_use(command: Command) -> AbilityUse:
    return build_ability_use(command, command["ability"])


def select_variant(command: Command, ability: Ability) -> Ability:
    variant_name = command["variant"]
    if variant_name and variant_name not in ability.variants:
        labels = ", ".join(list_variant_labels(ability))
        hint = f"it has: {labels}" if labels else ""
        message = f"{ability.name} has no variant '{variant_name}'"
        raise BadInput(message, field="variant", syntax_hint=hint)
    return ability.variants[variant_name] if variant_name else ability


def resolve_default_targets(command: Command, ability: Ability) -> tuple[Fighter, ...]:
    user = command.actor
    if ability.target_type != TARGET_SELF and ability.max_target_count == UNLIMITED_TARGETS:
        return tuple(list_valid_targets(AbilityContext(command.fight, user, ability), ability))
    if ability.target_type != TARGET_ENEMY:
        return user.alone
    enemies = [
        enemy for enemy in command.fight.list_enemies(user) if enemy in command.visible_fighters
    ]
    if len(enemies) != 1:
        raise command.create_input_error("name the target", "targets")
    return enemies[0].alone


def build_ability_use(command: Command, ability: Ability) -> AbilityUse:
    """Aim `ability` by the arguments `variant`, `targets` and `square`."""
    ability = select_variant(command, ability)
    targets, square = command["targets"], command["square"]
    example = f"as in 'use {ability.name} at C5'"
    if uses_grid(command) and ability.teleport:
        if square is None:
            raise BadInput(
                "the destination is missing", field="square", syntax_hint=f"say where to, {example}"
            )
        return AbilityUse(ability, command.actor.alone, square)
    if not (uses_grid(command) and ability.is_area):
        if square is None:
            return AbilityUse(ability, targets or resolve_default_targets(command, ability))
        return AbilityUse(ability, find_target_on_square(command, *square), square)
    is_centered_on_user = is_centered_area(ability)
    if is_centered_on_user or square is not None:
        return AbilityUse(ability, (), None if is_centered_on_user else square)
    if len(targets) != 1:
        raise BadInput(
            f"{ability.name} takes one square or creature, got {len(targets)}",
            field="targets",
            syntax_hint=f"aim it {example}",
        )
    return AbilityUse(ability, targets)


def find_target_on_square(command: Command, x: int, y: int) -> tuple[Fighter, ...]:
    """Return the lowest occupant of (`x`, `y`), visible or not, as a target tuple."""
    occupants = [
        fighter
        for fighter in command.fight.fighters
        if fighter.is_in_fight() and fighter is not command.actor
        if 0 <= x - fighter.x < fighter.size_in_squares
        and 0 <= y - fighter.y < fighter.size_in_squares
    ]
    return tuple(sorted(occupants, key=lambda fighter: (fighter.status, fighter.height))[:1])


def validate_targets(command: Command, ability_use: AbilityUse, is_deferred: bool = False) -> None:
    """Enforce the targeting rules. If `is_deferred`, the targets need not be in reach yet."""
    fight, ability, user = command.fight, ability_use.ability, command.actor
    action_text = ability.action_id or f"use {ability.name}"
    if len(ability_use.targets) > ability.max_target_count:
        command.enforce_rule(
            f"it takes at most {ability.max_target_count} of those targets", action_text, "targets"
        )
    is_self_only = ability.target_type == TARGET_SELF and not ability.is_area
    if is_self_only and ability_use.targets != user.alone:
        command.enforce_rule("it works only on its user", action_text, "targets")
    # Usually the command was meant for another creature's turn.
    is_aimed_attack = ability.is_attack and ability.target_type == TARGET_ENEMY
    if is_aimed_attack and not ability.is_area and user in ability_use.targets:
        command.enforce_rule(
            "it is the one acting; name another target", "attack itself", "targets"
        )
    if ability_use.square is not None:
        x, y = ability_use.square
        with command.restrict_to_known_map():
            violation = find_target_square_violation(command, ability, x, y)
        command.enforce_rule(violation, action_text, "square")
        if command.fog is not None and find_target_square_violation(command, ability, x, y):
            # A refusal would reveal the unexplored obstacle, so the ability falls short instead.
            (x, y), ability_use.targets = find_farthest_legal_square(command, ability, x, y), ()
        if not is_deferred or ability.is_area or ability.teleport:
            user.target_square = y * fight.get_board().layout.width + x
    for target in ability_use.targets:
        is_unknown = fight.uses_grid and is_unknown_to_mover(user, target, fight)
        if ability_use.square is not None and (
            is_unknown or target not in command.visible_fighters
        ):
            continue
        if is_unknown and fight.movement_rules.is_hidden_from_observer(user, target):
            command.enforce_rule(
                "it does not know where that is, and must guess at a square", action_text
            )
        find_violation = (
            violations.find_eligibility_violation
            if is_deferred
            else violations.find_target_violation
        )
        separator = " " if ability.action_id else " on "
        command.enforce_rule(
            find_violation(fight, user, ability, target),
            action_text + separator + target.name,
            "targets",
        )


def find_target_square_violation(command: Command, ability: Ability, x: int, y: int) -> str | None:
    """Return the rule against aiming at (`x`, `y`). Hidden occupants are ignored, not leaked."""
    fight, user = command.fight, command.actor
    if ability.teleport:
        other = find_occupant(fight, user, x, y)
        is_occupied = other is not None and not is_unknown_to_mover(user, other, fight)
        if is_occupied or not fight.get_board().can_fit_footprint(x, y, user.size_in_squares):
            return "there is no room on that square"
        return find_square_violation(fight, user, x, y, ability.teleport, is_ranged=True)
    if ability.is_area and is_self_origin_area(ability):
        return None
    if ability.range:
        max_range = fight.movement_rules.get_max_range(ability)
        violation = find_square_violation(fight, user, x, y, max_range, is_ranged=True)
    else:
        reach = compute_reach_in_squares(fight, ability) * fight.movement_rules.square_size
        violation = find_square_violation(fight, user, x, y, reach, is_ranged=False)
    return None if ability.ignores_obstacles and violation == OBSTRUCTED_MESSAGE else violation


def find_farthest_legal_square(
    command: Command, ability: Ability, x: int, y: int
) -> tuple[int, int]:
    """Return the last legal aim of `ability` on the line from its user to (`x`, `y`)."""
    user_x, user_y = int(command.actor.x), int(command.actor.y)
    step_count = max(abs(x - user_x), abs(y - user_y))
    for index in range(step_count - 1, 0, -1):
        square = (
            user_x + round((x - user_x) * index / step_count),
            user_y + round((y - user_y) * index / step_count),
        )
        if find_target_square_violation(command, ability, *square) is None:
            return square
    return user_x, user_y


def execute_ability_use(command: Command, ability_use: AbilityUse) -> None:
    """Validate `ability_use` against the rules, and execute it if it is legal or forced."""
    if "result" in command.arguments:
        weapon = build_manual_result_weapon(command, command["result"], ability_use.ability)
        ability_use = replace(ability_use, ability=weapon)
    fight, user, ability = command.fight, command.actor, ability_use.ability
    action_text = (
        ability.action_id or f"{'attack with' if ability.is_attack else 'use'} {ability.name}"
    )
    if ability.when:
        command.enforce_rule("it is used when its trigger happens", action_text)
    if not ability.is_reaction and user.is_in_fight():
        fight.rules.claim_turn(user)
        # Start-of-turn effects may have removed the user from the fight.
        if not user.is_in_fight():
            return
    command.enforce_rule(violations.find_use_violation(fight, user, ability), action_text)
    if not ability.action_id:
        validate_targets(command, ability_use)
    is_blind_aim = ability_use.square is not None and not (ability.is_area or ability.teleport)
    if ability_use.square is not None and is_blind_aim:
        fight.log.tell(
            f"{user.name} aims {ability.name} at {format_square(*ability_use.square)}", user
        )
    outer_context = fight.context
    if AMOUNT_TO_SPEND.name in command.arguments:
        context = using.enter_context(fight, user, ability, ability_use.targets)
        context.chosen_count = validate_amount_to_spend(command, context, ability)
    using.use_ability(fight, user, ability, ability_use.targets)
    fight.context = outer_context
    if is_blind_aim:
        user.target_square = NO_SQUARE


def validate_amount_to_spend(command: Command, context: AbilityContext, ability: Ability) -> int:
    amount: int = command[AMOUNT_TO_SPEND.name]
    if not (ability.costs and ability.costs[0].is_variable):
        message = f"{ability.name} has no variable cost, so it takes no amount, got {amount}"
        raise BadInput(message, field=AMOUNT_TO_SPEND.name)
    cost = ability.costs[0]
    min_count, max_count = cost.compute_payable_range(context)
    if not min_count <= amount <= max_count:
        command.enforce_rule(
            f"it can spend {min_count} to {max_count} {cost.pool_name}",
            f"use {ability.name} for {amount}",
            AMOUNT_TO_SPEND.name,
        )
    return amount


def execute_built_in_action(command: Command, action: Ability, *targets: Fighter) -> None:
    """Execute one of the game's built-in actions."""
    execute_ability_use(command, AbilityUse(action, targets))


@contextmanager
def apply_temporary_advantage(command: Command) -> Iterator[None]:
    """Apply the argument `advantage` to the actor within the context."""
    fight, actor = command.fight, command.actor
    active_effects = [
        effects.apply_effect(fight, actor, ADVANTAGE_EFFECTS[mode], source=None, is_silent=True)
        for mode in command["advantage"]
    ]
    yield
    for active_effect in filter(None, active_effects):
        effects.remove_effect(fight, actor, active_effect, is_silent=True)
