"""Costs and prerequisites: a hero's action points (AP), a monster's actions, and the loadout."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from fracas.engine.damage import contains_string
from fracas.engine.effects import action_change
from fracas.rules.flarefall.checks import roll_check
from fracas.rules.flarefall.combatant import (
    MAX_BONUS_AP,
    UNSPECIFIED_COST,
    FlareFallAbility,
    FlareFallCombatant,
)
from fracas.rules.flarefall.conditions import HALF_AP_FLAG, NO_AP_FLAG

if TYPE_CHECKING:
    from fracas.rules.flarefall.game import FlareFall

BASE_AP: Final = 10
UNMET_REQUIREMENT_DC: Final = 10
DOWNED_ACTION_VIOLATION: Final = "a downed hero gets one action a turn"


def apply_ap_conditions(fighter: FlareFallCombatant, amount: i64) -> i64:
    if fighter.flags & NO_AP_FLAG:
        return 0
    return max(0, amount // 2 if fighter.flags & HALF_AP_FLAG else amount)


def compute_max_ap(hero: FlareFallCombatant) -> i64:
    return apply_ap_conditions(hero, BASE_AP + hero.compute_speed() + min(0, action_change(hero)))


def refill_ap(game: FlareFall, hero: FlareFallCombatant) -> None:
    """Discard the bonus AP, carry unspent AP over as the new bonus, and restore the maximum."""
    hero.bonus_ap = 0
    add_bonus_ap(hero, hero.ap + max(0, action_change(hero)))
    hero.ap = game.max_ap(hero)


def add_bonus_ap(hero: FlareFallCombatant, ap: i64) -> None:
    if not hero.flags & NO_AP_FLAG:
        hero.bonus_ap = min(MAX_BONUS_AP, hero.bonus_ap + ap)


def spend_ap(hero: FlareFallCombatant, ap: i64) -> None:
    """Subtract `ap`, from bonus AP first and never below 0."""
    spent_bonus_ap = min(hero.bonus_ap, ap)
    hero.bonus_ap -= spent_bonus_ap
    hero.ap = max(0, hero.ap - (ap - spent_bonus_ap))


def get_ap_cost(game: FlareFall, ability: FlareFallAbility) -> i64:
    if ability.cost != UNSPECIFIED_COST:
        return ability.cost
    if not game.costs:
        return game.usual_cost
    return game.costs.get(ability.name.lower(), game.usual_cost)


def find_use_violation(
    game: FlareFall, user: FlareFallCombatant, ability: FlareFallAbility
) -> str | None:
    if not (game.current_fighter is user or ability.is_reaction or ability.when):
        return "it is not its turn"
    if user.thrown_weapons and ability.name in user.thrown_weapons:
        return "the weapon was thrown, and must be picked up"
    if ability.hands and not contains_string(ability.name, user.holding):
        return "it is not in hand, and a loadout changes only at the start of a turn"
    if ability.requires_free_hand and user.count_free_hands() < 1:
        return "that needs a free hand"
    if ability.ammo and user.fired_shots.count(ability.name) >= ability.ammo:
        return "it must be reloaded"
    cost = get_ap_cost(game, ability)
    if cost == 0:
        return None
    if not user.is_hero:
        is_affordable = user.actions != 0 or ability.when != 0 or ability.is_reaction
        return None if is_affordable else "it has no actions left"
    if user.last_action_turn == game.fight.turn and user.is_downed():
        return DOWNED_ACTION_VIOLATION
    return "it has too few AP left" if user.ap + user.bonus_ap < cost else None


def pay_ability_cost(game: FlareFall, user: FlareFallCombatant, ability: FlareFallAbility) -> bool:
    cost = get_ap_cost(game, ability)
    if user.is_hero:
        spend_ap(user, cost)
    elif cost and not (ability.when or ability.is_reaction):
        user.actions = max(0, user.actions - 1)
    if cost:
        user.last_action_turn = game.fight.turn
    if not ability.when:
        user.can_change_loadout = False
    if ability.ammo:
        user.fired_shots = (*user.fired_shots, ability.name)
    if ability.is_released_on_use:
        remove_held_item(user, ability.name)
    # An unmet requirement gives the ability's roll disadvantage, or forces a check if it has none.
    if not user.is_below_required_score(ability) or ability.is_attack or ability.has_roll:
        return True
    return roll_check(game, user, ability.required_attribute, UNMET_REQUIREMENT_DC)


def remove_held_item(user: FlareFallCombatant, name: str) -> None:
    """Remove one `name` from `user.holding`. Ruling: the hand stays empty until the next turn."""
    if name in user.holding:
        index = user.holding.index(name)
        user.holding = user.holding[:index] + user.holding[index + 1 :]


def set_loadout(game: FlareFall, user: FlareFallCombatant, item_names: tuple[str, ...]) -> None:
    user.loadout = item_names
    user.holding = item_names
    if game.fight.watched:
        game.fight.log.tell(f"{user.name} holds {' and '.join(item_names) or 'nothing'}", user)
