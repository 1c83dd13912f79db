"""The built-in actions of every creature, other than attacking and casting."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from fracas.engine.context import AbilityContext
from fracas.engine.effect import UNTIL_ESCAPED, UNTIL_ROUNDS_ELAPSED, Duration
from fracas.engine.effects import apply_effect, remove_effect
from fracas.engine.fighter import STATUS_FALLEN, Fighter
from fracas.engine.reach import is_near_and_unobstructed
from fracas.engine.turns import find_escapable_effect, remove_effects_ended_by_save
from fracas.rules.passes.checks import roll_check
from fracas.rules.passes.combatant import (
    ACTION,
    BONUS_ACTION,
    INTERACTION,
    PassesAbility,
    PassesCombatant,
)
from fracas.rules.passes.conditions import (
    DISENGAGED,
    DODGING,
    ENDED_BY_HELP,
    HELPED,
    HELPED_TO_ATTACK,
)
from fracas.rules.passes.dying import stabilise_fighter

if TYPE_CHECKING:
    from fracas.rules.passes.game import Passes

AS_BONUS_ACTION: Final = "as a bonus action"
FIRST_AID_DC: Final = 10
DEFAULT_ESCAPE_DC: Final = 10


def create_action_ability(action_id: str, cost: i64 = ACTION) -> PassesAbility:
    ability = PassesAbility()
    ability.configure_as_action(action_id, cost)
    if cost == ACTION:
        bonus_action_variant = create_action_ability(action_id, BONUS_ACTION)
        bonus_action_variant.key += "/" + AS_BONUS_ACTION
        ability.variants[AS_BONUS_ACTION] = bonus_action_variant
    return ability


ACTION_IDS: Final = "dash disengage dodge help hide ready search improvise escape stabilise"
GRANTABLE_ACTION_IDS: Final = ("disengage", "dodge", "escape", "search", "hide", "dash")
ACTIONS: Final = {action_id: create_action_ability(action_id) for action_id in ACTION_IDS.split()}
ACTIONS["use an object"] = create_action_ability("use an object")
ACTIONS["interact"] = create_action_ability("interact", INTERACTION)


def resolve_built_in_action(
    game: Passes, user: PassesCombatant, action_id: str, targets: tuple[Fighter, ...]
) -> None:
    """Apply the result of `action_id`. The verbs resolve Ready, improvising and object use."""
    fight = game.fight
    duration = (
        Duration(UNTIL_ROUNDS_ELAPSED, rounds=1) if game.dodge_and_help_last_a_round else None
    )
    if action_id == "dash":
        user.last_dash_round = fight.round
        if fight.watched:
            fight.log.tell(f"{user.name} dashes", user)
    elif action_id == "disengage":
        apply_effect(fight, user, DISENGAGED, user)
    elif action_id == "dodge":
        apply_effect(fight, user, DODGING, user, duration)
    elif action_id == "help":
        if len(targets) == 1 and try_end_effect_by_help(game, user, targets[0]):
            return
        active_effect = apply_effect(
            fight, targets[0], HELPED_TO_ATTACK if len(targets) > 1 else HELPED, user, duration
        )
        if active_effect is not None and len(targets) > 1:
            active_effect.limited_to = targets[1]
    elif action_id == "hide":
        # A granted use has its user as the target. The command passes the observers.
        is_granted = len(targets) == 1 and targets[0] is user
        resolve_hide(game, user, list_enemies_without_view(game, user) if is_granted else targets)
    elif action_id == "search":
        resolve_search(game, user)
    elif action_id == "escape":
        resolve_escape(game, user)
    elif action_id == "stabilise":
        target = game.fighters[targets[0].id]
        is_success = roll_check(game, user, "medicine", FIRST_AID_DC) >= FIRST_AID_DC
        if is_success and target.status == STATUS_FALLEN:
            stabilise_fighter(game, target)


def try_end_effect_by_help(game: Passes, helper: PassesCombatant, target: Fighter) -> bool:
    """Attempt to end an effect with `ended by help`. Return False if `target` has none in reach.

    The adjustment's amount is the DC of a check, or 1 for none. The check is of Strength if the
    effect lasts until an escape, and otherwise of Medicine.
    """
    fight = game.fight
    for active_effect in target.effects:
        for adjustment in active_effect.effect.adjustments:
            if adjustment.bit == ENDED_BY_HELP and is_near_and_unobstructed(fight, helper, target):
                dc = adjustment.amount.evaluate(AbilityContext(fight, target, None))
                is_restraint = active_effect.until == UNTIL_ESCAPED
                if dc > 1 and not game.check(helper, "str" if is_restraint else "medicine", dc):
                    return True
                if is_restraint:
                    remove_effects_ended_by_save(fight, target, active_effect)
                remove_effect(fight, target, active_effect)
                return True
    return False


def list_enemies_without_view(game: Passes, user: PassesCombatant) -> tuple[Fighter, ...]:
    """Return the enemies that `user` can hide from. Without a grid, that is all of them."""
    fight = game.fight
    return tuple(
        [
            enemy
            for enemy in fight.list_enemies(user)
            if not (fight.uses_grid and game.fighters[enemy.id].has_unobstructed_view(fight, user))
        ]
    )


def resolve_hide(game: Passes, user: PassesCombatant, observers: tuple[Fighter, ...]) -> None:
    """Ruling: each observer gets one free Perception check, and wins a tie."""
    user.stealth_total = max(1, roll_check(game, user, "stealth", dc=0))
    unaware_observers: list[Fighter] = []
    for fighter in observers:
        observer = game.fighters[fighter.id]
        if (
            not observer.can_act()
            or roll_check(game, observer, "perception", user.stealth_total) < user.stealth_total
        ):
            unaware_observers.append(observer)
    user.hidden_from = tuple(unaware_observers)
    game.has_anyone_hidden = game.fight.uses_grid


def resolve_search(game: Passes, user: PassesCombatant) -> None:
    total = roll_check(game, user, "search", dc=0)
    for hidden_fighter in game.fighters:
        if user in hidden_fighter.hidden_from and total >= hidden_fighter.stealth_total:
            hidden_fighter.hidden_from = tuple(
                [observer for observer in hidden_fighter.hidden_from if observer is not user]
            )
            if game.fight.watched:
                game.fight.log.tell(
                    f"{user.name} spots {hidden_fighter.name}", user, hidden_fighter
                )


def resolve_escape(game: Passes, user: PassesCombatant) -> None:
    """Ruling: the better of Strength and Dexterity, unless the effect names its own save."""
    restraint = find_escapable_effect(user)
    if restraint is None:
        return
    dc = restraint.dc or DEFAULT_ESCAPE_DC
    if restraint.save:
        is_success = game.saving_throw(user, restraint.save, dc, None, None)
    else:
        uses_strength = user.modifiers.get("str", 0) >= user.modifiers.get("dex", 0)
        is_success = game.check(user, "str" if uses_strength else "dex", dc)
    if is_success:
        remove_effects_ended_by_save(game.fight, user, restraint)
