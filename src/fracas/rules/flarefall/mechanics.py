"""The names that Flare Fall adds to triggers and formulas. It rolls no attacks or initiative."""

from typing import cast

from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.pools import AttributePool, Pool
from fracas.rules.flarefall.actions import ACTIONS
from fracas.rules.flarefall.combatant import FlareFallCombatant
from fracas.rules.flarefall.costs import add_bonus_ap, spend_ap
from fracas.rules.flarefall.game import FlareFall
from fracas.sheets.mechanics import COMMON_MECHANICS, PENDING_HIT_EVENT, SAVE_ROLL_EVENT


class ActionPointPool(Pool):
    """A hero's AP. Bonus AP are spent first, and take any gain above the maximum."""

    def get_count(self, owner: Fighter) -> int:
        assert isinstance(owner, FlareFallCombatant)
        return owner.ap + owner.bonus_ap

    def set_count(self, fight: Fight, owner: Fighter, count: int) -> None:
        assert isinstance(owner, FlareFallCombatant)
        gain = count - self.get_count(owner)
        if gain > 0:
            regained_ap = max(0, min(gain, cast(FlareFall, fight.rules).max_ap(owner) - owner.ap))
            owner.ap += regained_ap
            add_bonus_ap(owner, gain - regained_ap)
        else:
            spend_ap(owner, -gain)
        self.log_count(fight, owner)


MECHANICS = COMMON_MECHANICS.extend(
    events=(SAVE_ROLL_EVENT, PENDING_HIT_EVENT),
    properties=[ActionPointPool("ap"), AttributePool("actions", "actions")],
    ability_tags=(*ACTIONS, "thrown"),
)
