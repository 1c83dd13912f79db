"""What a victorious side does for its members at 0 HP, once a simulated fight is over."""

from __future__ import annotations

from mypy_extensions import i64, mypyc_attr

from fracas.engine.ability import TARGET_SELF, Ability
from fracas.engine.creature_operations import find_healing_dice
from fracas.engine.fight import Fight
from fracas.engine.fighter import STATUS_DEAD, Fighter
from fracas.engine.limits import find_limit_violation
from fracas.engine.using import consume_and_resolve_ability
from fracas.engine.violations import find_eligibility_violation


def is_down(fighter: Fighter) -> bool:
    """Return whether `fighter` is at 0 HP, but neither dead nor removed."""
    return fighter.hp == 0 and fighter.status < STATUS_DEAD and fighter.has_tracked_hp()


@mypyc_attr(allow_interpreted_subclasses=True)
class AftermathResolver:
    """Heals the winners at 0 HP. A game in which they can still die overrides `resolve_casualties`.

    Distance and action budgets are ignored, since no enemy remains.
    """

    def __init__(self, fight: Fight, side: i64) -> None:
        self.fight = fight
        self.side = side

    def resolve_victory(self) -> None:
        """Resolve the casualties of `side`, if it has won."""
        if self.fight.winner != self.side:
            return
        for fighter in self.fight.fighters:
            if fighter.side == self.side and is_down(fighter):
                self.resolve_casualties(self.list_side_members())
                return

    def list_side_members(self) -> list[Fighter]:
        return [fighter for fighter in self.fight.fighters if fighter.side == self.side]

    def resolve_casualties(self, members: list[Fighter]) -> None:
        for casualty in members:
            for healer in members:
                if is_down(casualty) and healer.hp > 0 and healer.can_act():
                    self.try_healing(healer, casualty)

    def try_healing(self, healer: Fighter, casualty: Fighter) -> bool:
        """Use the first healing ability available to `healer`. Return whether there was one."""
        fight = self.fight
        for ability in healer.abilities:
            is_usable = (
                is_direct_healing(ability)
                and ability.name.lower() not in healer.never_uses
                and find_limit_violation(fight, healer, ability) is None
                and find_eligibility_violation(fight, healer, ability, casualty) is None
            )
            if is_usable and self.try_paying_game_cost(healer, ability):
                consume_and_resolve_ability(fight, healer, ability, casualty.alone)
                return True
        return False

    def try_paying_game_cost(self, healer: Fighter, ability: Ability) -> bool:
        """Pay any lasting cost besides mana and uses. Return False if `healer` cannot."""
        return True


def is_direct_healing(ability: Ability) -> bool:
    """Return whether `ability` heals a selected ally on command, and harms nobody."""
    if ability.when or ability.is_reaction or ability.is_harmful or ability.is_area:
        return False
    return find_healing_dice(ability) is not None and ability.target_type != TARGET_SELF
