"""Deferred actions, which resolve just after their trigger and expire with the round."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mypy_extensions import i64

from fracas.engine.fighter import Fighter
from fracas.engine.limits import find_limit_violation
from fracas.engine.questions import NO, Question
from fracas.engine.using import consume_and_resolve_ability
from fracas.engine.violations import find_target_violation
from fracas.rules.dicemob.combatant import DeferredAction, DiceMobAbility, DiceMobCombatant
from fracas.rules.dicemob.costs import spend_actions

if TYPE_CHECKING:
    from fracas.rules.dicemob.game import DiceMob


def defer_action(game: DiceMob, user: DiceMobCombatant, deferred_action: DeferredAction) -> None:
    type_index, trigger, _, _, ability, _ = deferred_action
    spend_actions(user, type_index, i64(1) if ability is None else ability.cost)
    user.deferred_actions += (deferred_action,)
    game.has_deferred_actions = True
    if game.fight.watched:
        action_type = game.action_type_names[type_index]
        action_text = f"one {action_type} action" if ability is None else ability.name
        game.fight.log.tell(f"{user.name} defers {action_text} until {trigger}", user)


def clear_deferred_actions(game: DiceMob, fighter: DiceMobCombatant) -> None:
    if fighter.deferred_actions:
        fighter.deferred_actions = ()
        if game.fight.watched:
            game.fight.log.tell(f"{fighter.name} loses what it deferred", fighter)


def offer_triggered_actions(game: DiceMob, actor: DiceMobCombatant, event: str) -> None:
    for user in game.fighters:
        for deferred_action in user.deferred_actions:
            _, _, observed_fighter, trigger_event, ability, targets = deferred_action
            if (
                observed_fighter is actor
                and trigger_event in (event, "acts")
                and ability is not None
                and not (actor.is_hidden or game.fight.is_unseen_by_player(user, actor))
            ):
                trigger = f"{actor.name} {event}"
                offer_deferred_action(game, user, deferred_action, ability, targets, trigger)


def offer_deferred_action(
    game: DiceMob,
    user: DiceMobCombatant,
    deferred_action: DeferredAction,
    ability: DiceMobAbility,
    targets: tuple[Fighter, ...],
    trigger: str,
) -> None:
    fight = game.fight
    if not can_use_deferred_action(game, user, deferred_action, ability):
        return
    question = Question(user, "deferred action", ("release", NO), default_answer="release")
    if fight.watched:
        question.text = f"{trigger}. Does {user.name} use {ability.name}, as deferred?"
    if fight.ask(question) == NO or not can_use_deferred_action(
        game, user, deferred_action, ability
    ):
        return
    index = user.deferred_actions.index(deferred_action)
    user.deferred_actions = user.deferred_actions[:index] + user.deferred_actions[index + 1 :]
    valid_targets = [
        target for target in targets if find_target_violation(fight, user, ability, target) is None
    ]
    consume_and_resolve_ability(fight, user, ability, tuple(valid_targets))
    game.handle_ability_used(user, ability)


def can_use_deferred_action(
    game: DiceMob, user: DiceMobCombatant, deferred_action: DeferredAction, ability: DiceMobAbility
) -> bool:
    is_usable = user.can_act() and find_limit_violation(game.fight, user, ability) is None
    return is_usable and not game.fight.over and deferred_action in user.deferred_actions
