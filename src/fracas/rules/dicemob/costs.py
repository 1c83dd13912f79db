"""Action counts by type: refreshing, spending and converting them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from librt.vecs import append, vec
from mypy_extensions import i64

from fracas.engine.effect import Effect
from fracas.errors import BadInput, format_suggestion
from fracas.rules.dicemob.combatant import (
    ACTION_COUNT_MASK,
    ATTACK_INDEX,
    DEFENSE_INDEX,
    FREE_INDEX,
    DiceMobAbility,
    DiceMobCombatant,
)
from fracas.rules.dicemob.residuals import is_latest_active_effect

if TYPE_CHECKING:
    from fracas.rules.dicemob.game import DiceMob

NO_ACTION_VIOLATION: Final = "it has no action of that type left"


def initialize_action_counts(game: DiceMob, fighter: DiceMobCombatant) -> None:
    action_counts = vec[i64](capacity=len(game.action_type_names))
    for action_type in game.action_type_names:
        default_count = game.action_types.get(action_type, 0)
        action_count = fighter.action_count_overrides.get(action_type, default_count)
        action_counts = append(action_counts, action_count)
    fighter.actions_per_round = action_counts
    fighter.remaining_actions = vec[i64]([0] * len(action_counts))


def refresh_actions(game: DiceMob, fighter: DiceMobCombatant) -> None:
    """Restore all actions. Ruling: this is at round start, so that a late fighter can defend."""
    for type_index in range(len(fighter.actions_per_round)):
        fighter.remaining_actions[type_index] = fighter.actions_per_round[type_index]
    fighter.converted_actions = ()
    if fighter.effects:
        for active_effect in fighter.effects:
            if is_latest_active_effect(fighter, active_effect, game.fight.round):
                apply_action_modifiers(game, fighter, active_effect.effect)
        clamp_action_counts(fighter)


def apply_action_modifiers(game: DiceMob, fighter: DiceMobCombatant, effect: Effect) -> None:
    fighter.remaining_actions[ATTACK_INDEX] += effect.actions
    for modifier in effect.modifiers:
        bonus = modifier.add
        if modifier.roll_mask == ACTION_COUNT_MASK and bonus is not None:
            fighter.remaining_actions[game.action_type_names.index(modifier.stat)] += bonus.constant


def clamp_action_counts(fighter: DiceMobCombatant) -> None:
    for type_index in range(len(fighter.remaining_actions)):
        fighter.remaining_actions[type_index] = max(0, fighter.remaining_actions[type_index])


def clear_remaining_actions(fighter: DiceMobCombatant, keeps_defense: bool) -> None:
    for type_index in range(len(fighter.remaining_actions)):
        if type_index != DEFENSE_INDEX or not keeps_defense:
            fighter.remaining_actions[type_index] = 0


def get_action_type_index(game: DiceMob, ability: DiceMobAbility) -> i64:
    if not ability.action_type:
        return ATTACK_INDEX
    if ability.action_type not in game.action_type_names:
        raise BadInput(format_action_type_error(game, ability.action_type))
    return game.action_type_names.index(ability.action_type)


def format_action_type_error(game: DiceMob, action_type: str) -> str:
    hint = format_suggestion(action_type, game.action_types)
    return f"unknown type of action '{action_type}'{hint}"


def find_deferred_action_index(user: DiceMobCombatant, type_index: i64) -> i64:
    """Return the index in `user.deferred_actions` of the first of that action type, or -1."""
    for index in range(len(user.deferred_actions)):
        if user.deferred_actions[index][0] == type_index:
            return index
    return -1


def find_use_violation(
    game: DiceMob, user: DiceMobCombatant, type_index: i64, cost: i64, is_triggered: bool
) -> str | None:
    """Return the rule that forbids spending `cost` actions. `is_triggered` allows it off turn."""
    if user.knockout_round == game.fight.round:
        return "one who falls unconscious loses all the round's actions, even if revived"
    if (
        game.current_fighter is not user
        and not is_triggered
        and (type_index != DEFENSE_INDEX or not cost)
    ):
        deferred_index = find_deferred_action_index(user, type_index)
        if deferred_index < 0 or cost != 1:
            return "it is not its turn, and it has deferred no such action"
        if user.deferred_actions[deferred_index][2] is not None:
            return "its deferred action waits for its trigger"
        return None
    if (
        game.is_free_step
        and game.current_fighter is user
        and cost
        and type_index != FREE_INDEX
        and not is_triggered
    ):
        return "Step Three is for free actions only"
    if (
        type_index == DEFENSE_INDEX
        and not game.defend_before_turn
        and user.last_turn_start_round == 0
    ):
        return "nobody defends before their first turn"
    return NO_ACTION_VIOLATION if user.remaining_actions[type_index] < cost else None


def pay_action_cost(
    game: DiceMob, user: DiceMobCombatant, type_index: i64, cost: i64, is_triggered: bool
) -> None:
    if not cost:
        return
    if game.current_fighter is not user and not is_triggered and user.deferred_actions:
        deferred_index = find_deferred_action_index(user, type_index)
        if deferred_index >= 0:
            user.deferred_actions = (
                user.deferred_actions[:deferred_index] + user.deferred_actions[deferred_index + 1 :]
            )
            return
    spend_actions(user, type_index, cost)


def spend_actions(user: DiceMobCombatant, type_index: i64, action_count: i64) -> None:
    """Subtract `action_count`, converted actions first because they cannot be converted again."""
    user.remaining_actions[type_index] = max(0, user.remaining_actions[type_index] - action_count)
    for _ in range(action_count if user.converted_actions else i64(0)):
        if type_index in user.converted_actions:
            index = user.converted_actions.index(type_index)
            user.converted_actions = (
                user.converted_actions[:index] + user.converted_actions[index + 1 :]
            )


def find_conversion_violation(
    game: DiceMob, user: DiceMobCombatant, source_index: i64, target_index: i64
) -> str | None:
    if game.current_fighter is not user or game.is_free_step:
        return "an action is converted on its own turn, in Step Four"
    source_type = game.action_type_names[source_index]
    target_type = game.action_type_names[target_index]
    if target_type not in game.conversions.get(source_type, ()):
        return f"{source_type} actions do not convert to {target_type}"
    if user.remaining_actions[source_index] == 0:
        return NO_ACTION_VIOLATION
    if user.remaining_actions[source_index] <= user.converted_actions.count(source_index):
        return "an action that was converted cannot be converted again"
    return None


def convert_action(
    game: DiceMob, user: DiceMobCombatant, source_index: i64, target_index: i64
) -> None:
    user.remaining_actions[source_index] = max(0, user.remaining_actions[source_index] - 1)
    user.remaining_actions[target_index] += 1
    user.converted_actions = (*user.converted_actions, target_index)
    if game.fight.watched:
        source_type = game.action_type_names[source_index]
        target_type = game.action_type_names[target_index]
        game.fight.log.tell(f"{user.name} converts one {source_type} action to {target_type}", user)
