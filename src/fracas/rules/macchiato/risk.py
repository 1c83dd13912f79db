"""Risk dice, which step down one size on a low roll until they are exhausted."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from fracas.dice.expression import step_down_risk_die
from fracas.rules.macchiato.combatant import MacchiatoCombatant

if TYPE_CHECKING:
    from fracas.rules.macchiato.game import Macchiato

ARMOR_DIE: Final = "armor"
MORALE_DIE: Final = "morale"
REAGENT_DIE: Final = "reagent"
FOOD_DIE: Final = "food"
HENCHLING_DIE: Final = "risk"
# Appended to a weapon's name to name its ammunition die.
AMMO_SUFFIX: Final = " ammo"


def get_die_size(owner: MacchiatoCombatant, name: str) -> i64:
    """Return the side count of the die called `name`, or 0 if it is exhausted or absent."""
    for resized_name, sides in owner.resized_dice:
        if resized_name == name:
            return sides
    return owner.starting_armor_die if name == ARMOR_DIE else i64(owner.risk_dice.get(name, 0))


def set_die_size(owner: MacchiatoCombatant, name: str, sides: i64) -> None:
    other_dice = (
        [entry for entry in owner.resized_dice if entry[0] != name] if owner.resized_dice else []
    )
    owner.resized_dice = (*other_dice, (name, sides))


def roll_risk_die(
    game: Macchiato, owner: MacchiatoCombatant, name: str, net_advantage: i64 = 0, purpose: str = ""
) -> i64:
    fight = game.fight
    sides = get_die_size(owner, name)
    if sides == 0:
        return 0
    face = fight.die(owner, name, sides, net_advantage, purpose=purpose)
    new_sides = step_down_risk_die(sides, face, game.steps_down_on)
    if new_sides != sides:
        set_die_size(owner, name, new_sides)
        if fight.watched:
            change_text = f"steps down to Δ{new_sides}" if new_sides else "is gone"
            fight.log.add_detail(f"{name} {change_text}", is_secret=owner.is_secret())
    return face
