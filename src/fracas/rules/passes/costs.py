"""The action economy: a turn's action, bonus action and free interaction, and the reaction."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from fracas.engine.adjustments import sum_adjustments, sum_extra_attacks
from fracas.engine.effects import break_concentration
from fracas.engine.fighter import Fighter
from fracas.rules.passes.combatant import (
    ACTION,
    BONUS_ACTION,
    FREE,
    INTERACTION,
    LEGENDARY_ACTION,
    REACTION,
    PassesAbility,
    PassesCombatant,
)
from fracas.rules.passes.conditions import ACTION_OR_BONUS_ACTION, GRAPPLED_FLAG, NO_REACTIONS
from fracas.rules.passes.monster_operations import is_destroyed_by_corrosion
from fracas.rules.passes.multiattack import count_remaining_uses
from fracas.rules.passes.spells import find_spell_violation, pay_spell_cost, start_multi_round_spell

if TYPE_CHECKING:
    from fracas.rules.passes.game import Passes

GRAPPLED_VIOLATION: Final = "a grappled creature can only try to break free"


def find_use_violation(game: Passes, user: PassesCombatant, ability: PassesAbility) -> str | None:
    if ability.cost == FREE and ability.when and ability.costs and not ability.is_attack:
        # A trait that only spends a pool is no activity, so a grapple does not prevent it.
        return None
    violation = find_budget_violation(game, user, ability)
    if violation is not None:
        return violation
    if user.flags & GRAPPLED_FLAG and not game.grappled_may_act and ability.action_id != "escape":
        return GRAPPLED_VIOLATION
    if ability.is_spell:
        return find_spell_violation(user, ability)
    if (
        user.thrown_weapons
        and ability.is_weapon
        and not ability.is_grapple
        and not is_weapon_available(user, ability)
    ):
        return "the weapon was thrown or dropped, and must be picked up"
    if user.effects and ability.is_weapon and is_destroyed_by_corrosion(user, ability):
        return "the weapon was destroyed by corrosion"
    if ability.is_off_hand:
        return find_off_hand_violation(user, ability)
    if ability.action_id == "dash" and game.pass_number > 1:
        return "Dash can be taken only in the first pass of a round"
    return None


def is_weapon_available(user: PassesCombatant, weapon: PassesAbility) -> bool:
    return weapon in user.unarmed_attacks or user.count_carried_weapons(weapon.name) > 0


def find_budget_violation(
    game: Passes, user: PassesCombatant, ability: PassesAbility
) -> str | None:
    cost = ability.cost
    if cost == REACTION:
        return find_reaction_violation(game, user)
    if cost == FREE and ability.when:
        return None
    if cost >= LEGENDARY_ACTION:
        return "that is taken outside its own turn" if game.current_fighter is user else None
    if game.current_fighter is not user:
        return "it is not its turn"
    if cost == ACTION:
        if user.action_count > 0 or is_covered_by_current_action(user, ability):
            return None
        if user.remaining_attack_count > 0 and ability.is_in_routine:
            return "its multiattack does not combine that with what it has used"
        if user.last_dash_round == game.fight.round and game.pass_number > 1:
            return "after a Dash, the round's later turns are for moving only"
        return "it has no action left this turn"
    if cost == BONUS_ACTION and not user.has_bonus_action:
        return "it has no bonus action left this turn"
    if cost == INTERACTION and not user.has_interaction and user.action_count == 0:
        return "a second interaction in a turn takes the action, and none is left"
    return None


def is_covered_by_current_action(user: PassesCombatant, ability: PassesAbility) -> bool:
    if user.remaining_attack_count == 0 or not ability.allows_extra_attacks():
        return False
    return not user.routine_uses or count_remaining_uses(user, (*user.routine_uses, ability)) >= 0


def find_reaction_violation(game: Passes, user: PassesCombatant) -> str | None:
    if not user.can_act():
        return "it cannot act"
    if user.started_turn_count == 0:
        return "nobody can react before their first turn"
    if user.effects and sum_adjustments(game.fight, user, NO_REACTIONS) > 0:
        return "it cannot take reactions"
    if not user.can_react():
        return "its reaction is spent until its next turn"
    if user.flags & GRAPPLED_FLAG and not game.grappled_may_act:
        return GRAPPLED_VIOLATION
    return None


def find_off_hand_violation(user: PassesCombatant, weapon: PassesAbility) -> str | None:
    main_weapon = user.main_hand_weapon
    if main_weapon is None:
        return "the off hand follows an attack with a light weapon in the main hand"
    if (
        main_weapon.name == weapon.name
        and not main_weapon.is_thrown
        and user.count_carried_weapons(weapon.name) < 2
    ):
        return "dual wielding needs two light weapons"
    return None


def pay_ability_cost(
    game: Passes, user: PassesCombatant, ability: PassesAbility, targets: tuple[Fighter, ...]
) -> bool:
    cost = ability.cost
    if cost == ACTION:
        spend_action_or_extra_attack(game, user, ability)
    elif cost == BONUS_ACTION:
        user.has_bonus_action = False
    elif cost == REACTION:
        user.has_reaction = False
    elif cost == INTERACTION:
        if not user.has_interaction:
            spend_action_or_extra_attack(game, user, ability)
        user.has_interaction = False
    if game.fight.adjustment_mask & ACTION_OR_BONUS_ACTION and cost in (ACTION, BONUS_ACTION):
        enforce_action_or_bonus_action(game, user, cost)
    if ability.casting_round_count:
        start_multi_round_spell(game, user, ability, targets)
        return False
    if ability.is_spell:
        pay_spell_cost(user, ability)
    return True


def enforce_action_or_bonus_action(game: Passes, user: PassesCombatant, paid_cost: i64) -> None:
    if sum_adjustments(game.fight, user, ACTION_OR_BONUS_ACTION) > 0:
        user.has_bonus_action = False
        if paid_cost == BONUS_ACTION:
            user.action_count = 0


def spend_action_or_extra_attack(
    game: Passes, user: PassesCombatant, ability: PassesAbility
) -> None:
    if user.pending_spell is not None:
        break_concentration(game.fight, user)
    if user.routines and ability.allows_extra_attacks():
        if not is_covered_by_current_action(user, ability):
            user.action_count = max(0, user.action_count - 1)
            user.routine_uses = ()
        user.routine_uses = (*user.routine_uses, ability)
        user.remaining_attack_count = max(0, count_remaining_uses(user, user.routine_uses))
    elif ability.allows_extra_attacks() and user.remaining_attack_count > 0:
        user.remaining_attack_count -= 1
    else:
        user.action_count = max(0, user.action_count - 1)
        if ability.allows_extra_attacks():
            user.remaining_attack_count = max(0, user.extra_attacks + sum_extra_attacks(user))
    if ability.light:
        user.main_hand_weapon = ability
