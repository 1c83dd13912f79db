"""The names that Dice Mob adds to triggers and formulas."""

from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.pools import Pool
from fracas.rules.dicemob.combatant import ATTACK_INDEX, DEFENSE_INDEX, FREE_INDEX, DiceMobCombatant
from fracas.rules.dicemob.game import DiceMob
from fracas.sheets.mechanics import (
    ATTACK_ROLL_EVENTS,
    COMMON_MECHANICS,
    INITIATIVE_ROLL_EVENT,
    PENDING_HIT_EVENT,
    SAVE_ROLL_EVENT,
)

TYPE_INDEXES_BY_ROLE = {"attack": ATTACK_INDEX, "defense": DEFENSE_INDEX, "free": FREE_INDEX}


class ActionPool(Pool):
    """The remaining actions of one type. It is empty if the encounter has no such type."""

    def __init__(self, name: str, action_type: str) -> None:
        super().__init__(name)
        self.action_type = action_type

    def find_type_index(self, owner: DiceMobCombatant) -> int | None:
        game = None if owner.fight is None else owner.fight.rules
        if not isinstance(game, DiceMob) or len(owner.remaining_actions) == 0:
            return None
        indexes = {name: index for index, name in enumerate(game.action_type_names)}
        return (indexes | TYPE_INDEXES_BY_ROLE).get(self.action_type)

    def get_count(self, owner: Fighter) -> int:
        assert isinstance(owner, DiceMobCombatant)
        type_index = self.find_type_index(owner)
        return 0 if type_index is None else owner.remaining_actions[type_index]

    def set_count(self, fight: Fight, owner: Fighter, count: int) -> None:
        assert isinstance(owner, DiceMobCombatant)
        type_index = self.find_type_index(owner)
        if type_index is not None:
            owner.remaining_actions[type_index] = count
            self.log_count(fight, owner)


ROLL_EVENTS = (*ATTACK_ROLL_EVENTS, SAVE_ROLL_EVENT, INITIATIVE_ROLL_EVENT)
MECHANICS = COMMON_MECHANICS.extend(
    # A roll is the sum of several dice, and does not keep their individual faces.
    events=(
        *(event.exclude_changes("set_die", "reroll_dice") for event in ROLL_EVENTS),
        PENDING_HIT_EVENT,
    ),
    properties=[
        ActionPool("actions", "attack"),
        *(ActionPool(f"{name} actions", name) for name in ("defense", "free", "move")),
    ],
)
