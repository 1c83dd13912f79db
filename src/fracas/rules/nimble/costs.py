"""Action costs: on turn or as a reaction, paid at once or over several turns."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mypy_extensions import i64

from fracas.engine.adjustments import sum_ability_adjustments, sum_extra_attacks
from fracas.engine.effects import break_concentration, start_concentration
from fracas.engine.fighter import Fighter
from fracas.rules.nimble.combatant import NimbleAbility, NimbleCombatant
from fracas.rules.nimble.triggers import ACTION_DISCOUNT

if TYPE_CHECKING:
    from fracas.rules.nimble.game import Nimble


def compute_action_cost(game: Nimble, user: NimbleCombatant, ability: NimbleAbility) -> i64:
    discount = sum_ability_adjustments(game.fight, user, ability, ACTION_DISCOUNT)
    return max(0, ability.cost - discount)


def find_use_violation(game: Nimble, user: NimbleCombatant, ability: NimbleAbility) -> str | None:
    if ability.when and not ability.cost:
        return None
    cost = compute_action_cost(game, user, ability)
    is_acting = game.is_turn_in_progress(user)
    if ability.is_reaction:
        if not user.is_hero:
            return "only heroes take reactions"
        if is_acting:
            return "a reaction is taken on someone else's turn"
        return "it has too few actions left" if user.actions < cost else None
    if not is_acting:
        return "it is not its turn"
    if ability.is_dual_wielding and user.has_dual_wielded:
        return "dual wielding gives advantage on one attack a round"
    if (
        is_multiattack_repeat(user, ability)
        or not cost
        or can_pay_with_move(user, ability)
        or can_use_free_task(user, ability)
    ):
        return None
    if user.actions == 0:
        return "it has no actions left"
    return "it has too few actions left" if ability.when and user.actions < cost else None


def is_multiattack_repeat(user: NimbleCombatant, ability: NimbleAbility) -> bool:
    """Return whether `ability` is a further attack of a multiattack that is already paid for."""
    repeated_ability = user.repeated_ability
    return (
        user.remaining_repeat_count > 0
        and repeated_ability is not None
        and repeated_ability.name == ability.name
    )


def can_pay_with_move(user: NimbleCombatant, ability: NimbleAbility) -> bool:
    """Return whether `user` can spend its move on `ability`, as a monster can to retry a save."""
    return user.has_move and len(ability.action_id) > 0 and ability.action_id == "escape"


def can_use_free_task(user: NimbleCombatant, ability: NimbleAbility) -> bool:
    return ability.is_simple_task and user.has_free_task


def pay_for_move(game: Nimble, user: NimbleCombatant) -> None:
    """Spend the free move of a monster if it is unused, else one action."""
    if user.has_move:
        user.has_move = False
    else:
        if user.pending_ability is not None:
            break_concentration(game.fight, user)
        user.actions -= 1
    apply_dazed_forfeit(user)


def apply_dazed_forfeit(user: NimbleCombatant) -> None:
    """Remove the last remaining move or action of a dazed legendary monster."""
    if user.must_forfeit_move_or_action and user.actions + (1 if user.has_move else 0) <= 1:
        user.must_forfeit_move_or_action = False
        user.has_move = False
        user.actions = 0


def pay_ability_cost(
    game: Nimble, user: NimbleCombatant, ability: NimbleAbility, targets: tuple[Fighter, ...]
) -> bool:
    if ability.is_dual_wielding:
        user.has_dual_wielded = True
    if not ability.is_reaction and not ability.when:
        user.has_acted = True
    if is_multiattack_repeat(user, ability):
        user.remaining_repeat_count -= 1
        return True
    if can_pay_with_move(user, ability):
        pay_for_move(game, user)
        return True
    if can_use_free_task(user, ability):
        user.has_free_task = False
        return True
    if ability.cost:
        if user.pending_ability is not None and user.pending_ability is not ability:
            break_concentration(game.fight, user)
        if not pay_action_cost(game, user, ability, targets):
            return False
    if ability.is_harmful and not ability.when and not ability.is_reaction:
        user.repeated_ability = ability
        extra_attack_count = sum_extra_attacks(user) if ability.is_attack else i64(0)
        user.remaining_repeat_count = max(0, ability.times - 1 + extra_attack_count)
    return True


def pay_action_cost(
    game: Nimble, user: NimbleCombatant, ability: NimbleAbility, targets: tuple[Fighter, ...]
) -> bool:
    """Spend actions on `ability`, and return whether it is fully paid for.

    Otherwise it becomes `user.pending_ability`, which requires Concentration.
    """
    fight = game.fight
    owed_action_count = max(0, compute_action_cost(game, user, ability) - user.paid_action_count)
    spent_action_count = min(owed_action_count, user.actions)
    user.actions -= spent_action_count
    apply_dazed_forfeit(user)
    # Paying 0 actions means that the GM forced the use, so it resolves immediately.
    if spent_action_count == owed_action_count or spent_action_count == 0 or ability.is_reaction:
        if user.pending_ability is not None:
            user.concentration_ability = None
            clear_pending_ability(user)
        return True
    if user.pending_ability is None:
        start_concentration(fight, user, ability)
        user.pending_ability = ability
    user.pending_targets = targets
    user.paid_action_count += spent_action_count
    if fight.watched:
        progress = f"{user.paid_action_count} of {ability.cost} actions"
        fight.log.tell(f"{user.name} works on {ability.name}: {progress}", user)
    return False


def clear_pending_ability(user: NimbleCombatant) -> None:
    user.pending_ability = None
    user.pending_targets = ()
    user.paid_action_count = 0
