"""Flare Fall's built-in actions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from fracas.engine.effects import apply_effect
from fracas.engine.fighter import Fighter
from fracas.rules.flarefall.combatant import UNSPECIFIED_COST, FlareFallAbility, FlareFallCombatant
from fracas.rules.flarefall.conditions import AIMING

if TYPE_CHECKING:
    from fracas.rules.flarefall.game import FlareFall

PUBLISHED_COSTS: Final = {"reload": 5, "aim": 5, "hack": 5, "analyze": 3, "improvise": 3}
# The game lists these actions, but no source for their costs and effects was found.
UNPUBLISHED_ACTION_IDS: Final = (
    *("brace", "taunt", "shove", "grapple", "interpose", "sprint", "hide", "assist"),
    *("distract", "motivate", "lucky shot", "use an object", "sidestep"),
)


def create_action(action_id: str, cost: i64) -> FlareFallAbility:
    ability = FlareFallAbility()
    ability.configure_as_action(action_id, cost)
    ability.concentration = action_id == "aim"
    ability.requires_free_hand = action_id == "use an object"
    ability.is_reaction = action_id in ("sidestep", "interpose")
    if action_id == "sidestep":
        ability.required_attribute = "speed"
        ability.required_score = 5
        ability.has_roll = True
    return ability


ACTIONS: Final = {
    action_id: create_action(action_id, PUBLISHED_COSTS.get(action_id, UNSPECIFIED_COST))
    for action_id in (*PUBLISHED_COSTS, *UNPUBLISHED_ACTION_IDS)
}
AIM: Final = ACTIONS["aim"]
RELOAD: Final = ACTIONS["reload"]
SIDESTEP: Final = ACTIONS["sidestep"]


def reload_weapon(game: FlareFall, user: FlareFallCombatant, weapon_name: str) -> None:
    """Reset the shot count of `weapon_name`. The caller pays the cost."""
    user.fired_shots = tuple([name for name in user.fired_shots if name != weapon_name])
    if game.fight.watched:
        game.fight.log.tell(f"{user.name} reloads {weapon_name}".rstrip(), user)


def perform_action(
    game: FlareFall,
    user: FlareFallCombatant,
    action: FlareFallAbility,
    targets: tuple[Fighter, ...],
) -> None:
    """Apply a paid `action`. Any action other than Aim is resolved by its caller."""
    if action is AIM:
        active_effect = apply_effect(game.fight, user, AIMING, user)
        if active_effect is not None:
            active_effect.limited_to = targets[0]
            active_effect.requires_concentration = True
