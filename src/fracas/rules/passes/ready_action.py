"""The two reactions of every creature: the readied action and the opportunity attack."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fracas.engine.effects import break_concentration, start_concentration
from fracas.engine.fighter import Fighter
from fracas.engine.limits import consume_ability_use, find_limit_violation
from fracas.engine.questions import NO, Question
from fracas.engine.using import (
    consume_and_resolve_ability,
    enter_context,
    resolve_ability,
    resolve_opportunity_attack,
)
from fracas.engine.violations import find_target_violation
from fracas.rules.passes.combatant import PassesAbility, PassesCombatant
from fracas.rules.passes.costs import find_reaction_violation, is_weapon_available
from fracas.rules.passes.spells import pay_spell_cost

if TYPE_CHECKING:
    from fracas.rules.passes.game import Passes


def set_readied_action(
    game: Passes, user: PassesCombatant, ability: PassesAbility | None, targets: tuple[Fighter, ...]
) -> None:
    """Ready `ability`. A spell is paid for now, and requires concentration until released."""
    user.readied_ability = None
    if ability is not None and ability.is_spell:
        pay_spell_cost(user, ability)
        outer_context = game.fight.context
        context = enter_context(game.fight, user, ability, targets)
        consume_ability_use(game.fight, user, ability)
        user.readied_spent_count = context.spent_count
        user.readied_spent_total = context.spent_total
        game.fight.context = outer_context
        start_concentration(game.fight, user, ability)
        game.end_hiding(user)
    user.readied_ability = ability
    user.readied_targets = targets


def clear_readied_action(user: PassesCombatant) -> None:
    user.ready_trigger_text = ""
    user.readied_ability = None
    user.readied_targets = ()
    user.ready_trigger_fighter = None


def expire_readied_action(game: Passes, user: PassesCombatant) -> None:
    ability = user.readied_ability
    clear_readied_action(user)
    if game.fight.watched and user.is_in_fight():
        game.fight.log.tell(f"{user.name}'s readied action lapses", user)
    if ability is not None and ability.is_spell:
        break_concentration(game.fight, user)


def release_readied_action(game: Passes, user: PassesCombatant) -> None:
    fight = game.fight
    ability = user.readied_ability
    targets = user.readied_targets
    user.has_reaction = False
    clear_readied_action(user)
    if fight.watched:
        fight.log.tell(f"{user.name} takes the readied action", user)
    if ability is None or ability.action_id == "dash":
        user.readied_move_turn = fight.turn
    if ability is None:
        return
    if not ability.action_id:
        valid_targets = [
            target
            for target in targets
            if find_target_violation(fight, user, ability, target) is None
        ]
        targets = tuple(valid_targets)
    if ability.is_spell:
        user.concentration_ability = None
        outer_context = fight.context
        context = enter_context(fight, user, ability, targets)
        context.spent_count = user.readied_spent_count
        context.spent_total = user.readied_spent_total
        resolve_ability(fight, user, ability, targets)
        fight.context = outer_context
    else:
        consume_and_resolve_ability(fight, user, ability, targets)
    game.handle_ability_used(user, ability)


def can_release_readied_action(game: Passes, user: PassesCombatant) -> bool:
    ability = user.readied_ability
    if ability is not None and not ability.action_id and user.readied_targets:
        violations = [
            find_target_violation(game.fight, user, ability, target)
            for target in user.readied_targets
        ]
        if None not in violations:
            return False
    return find_reaction_violation(game, user) is None


def offer_readied_actions(game: Passes, actor: PassesCombatant, trigger_keyword: str) -> None:
    """Offer a release to each fighter whose trigger matches `actor` and `trigger_keyword`."""
    fight = game.fight
    for user in game.fighters:
        is_actor_match = user.ready_trigger_fighter is actor
        is_triggered = is_actor_match and user.ready_trigger_keyword in (trigger_keyword, "acts")
        if (
            is_triggered
            and not (fight.over or actor.is_hidden or fight.is_unseen_by_player(user, actor))
            and can_release_readied_action(game, user)
        ):
            question = Question(user, "readied action", ("release", NO), "release")
            if fight.watched:
                question.text = (
                    f"{actor.name} {trigger_keyword}. Does {user.name} take the readied action?"
                )
            is_accepted = fight.ask(question) != NO
            if (
                is_accepted
                and user.ready_trigger_text
                and find_reaction_violation(game, user) is None
            ):
                release_readied_action(game, user)


def offer_opportunity_attack(game: Passes, enemy: PassesCombatant, mover: PassesCombatant) -> None:
    fight = game.fight
    is_unseen = mover.is_hidden or fight.is_unseen_by_player(enemy, mover)
    if enemy.side == mover.side or is_unseen or enemy in mover.hidden_from:
        return
    if find_reaction_violation(game, enemy) is not None:
        return
    weapons_by_option: dict[str, PassesAbility] = {}
    for weapon in enemy.list_weapons() + enemy.unarmed_attacks:
        if (
            isinstance(weapon, PassesAbility)
            and weapon.is_weapon
            and weapon.is_melee
            and is_weapon_available(enemy, weapon)
            and find_limit_violation(fight, enemy, weapon) is None
            and find_target_violation(fight, enemy, weapon, mover) is None
        ):
            option = "grapple" if weapon.is_grapple else "attack with " + weapon.name
            weapons_by_option[option if weapons_by_option else "attack"] = weapon
            # Bots always select the first option.
            if not fight.is_live:
                break
    if not weapons_by_option:
        return
    question = Question(enemy, "opportunity attack", (*weapons_by_option, NO), "attack")
    if fight.watched:
        question.text = f"{mover.name} is leaving. Does {enemy.name} make an opportunity attack?"
    selected_weapon = weapons_by_option.get(fight.ask(question))
    if (
        selected_weapon is not None
        and fight.movement_rules.can_move(mover)
        and find_reaction_violation(game, enemy) is None
    ):
        enemy.has_reaction = False
        resolve_opportunity_attack(fight, enemy, selected_weapon, mover)
        game.handle_ability_used(enemy, selected_weapon)
