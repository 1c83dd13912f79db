"""Flare Fall's movement rules. A hero pays 1 AP per metre, and a monster one action per move."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

from mypy_extensions import i64

from fracas.engine.ability import Ability
from fracas.engine.movement_rules import Footwork
from fracas.engine.reach import UNLIMITED_REACH
from fracas.grid.paths import STEP_COST, MovementCosts
from fracas.rules.flarefall import costs
from fracas.rules.flarefall.actions import ACTIONS
from fracas.rules.flarefall.combatant import FlareFallAbility, FlareFallCombatant
from fracas.rules.flarefall.conditions import LEG_WOUND_FLAG

if TYPE_CHECKING:
    from fracas.rules.flarefall.game import FlareFall


@final
class FlareFallMovementRules(Footwork[FlareFallCombatant]):
    def __init__(self, game: FlareFall) -> None:
        super().__init__()
        self.game = game
        self.binds = True
        self.distance_unit = "m"
        self.diagonal_cost = STEP_COST + 1
        self.uses_euclidean_range = True
        self.climbing_stat = "vigor"

    def configure_movement_costs(
        self, mover: FlareFallCombatant, movement_costs: MovementCosts
    ) -> None:
        movement_costs.difficult_surcharge = 1
        movement_costs.water_surcharge = 1
        movement_costs.climb_surcharge = 1
        movement_costs.constant_surcharge = 0 if mover.concentration_ability is None else 1
        if mover.flags & LEG_WOUND_FLAG:
            movement_costs.constant_surcharge += 1
        if mover.effects and mover.find_effect("prone") is not None:
            movement_costs.constant_surcharge += 1

    def find_move_violation(self, mover: FlareFallCombatant) -> str | None:
        if self.game.current_fighter is not mover:
            return "it is not its turn"
        if mover.last_action_turn == self.fight.turn and mover.is_downed():
            return costs.DOWNED_ACTION_VIOLATION
        return None if self.can_move(mover) and mover.can_act() else "it cannot move"

    def has_nonzero_speed(self, fighter: FlareFallCombatant) -> bool:
        return fighter.is_hero or fighter.move_distance > 0

    def get_movement_budget(
        self, mover: FlareFallCombatant, speed: i64, reserved_ability: Ability | None
    ) -> i64:
        reserved_ap = (
            costs.get_ap_cost(self.game, reserved_ability)
            if isinstance(reserved_ability, FlareFallAbility)
            else i64(0)
        )
        if not mover.is_hero:
            move_count = max(0, mover.actions - min(reserved_ap, 1))
            return mover.remaining_movement + move_count * mover.move_distance * STEP_COST
        if reserved_ap and mover.is_downed():
            return 0
        available_ap = max(0, mover.ap + mover.bonus_ap - reserved_ap)
        return mover.remaining_movement + available_ap * STEP_COST

    def spend_movement(self, mover: FlareFallCombatant, cost: i64, speed: i64) -> None:
        """Pay for `cost` in whole AP or actions. Unused movement remains until the turn ends."""
        mover.can_change_loadout = False
        if mover.is_hero and cost > mover.remaining_movement:
            ap = (cost - mover.remaining_movement + STEP_COST - 1) // STEP_COST
            costs.spend_ap(mover, ap)
            mover.remaining_movement += ap * STEP_COST
        while mover.remaining_movement < cost and mover.actions:
            mover.actions -= 1
            mover.remaining_movement += mover.move_distance * STEP_COST
        mover.remaining_movement = max(0, mover.remaining_movement - cost)

    def handle_move_finished(self, mover: FlareFallCombatant) -> None:
        mover.last_action_turn = self.fight.turn

    def get_interaction_action(self) -> Ability | None:
        return ACTIONS["use an object"]

    def get_max_range(self, ability: Ability) -> i64:
        """Return no limit for a shot, which has disadvantage past its range. A throw is limited."""
        is_shot = (
            isinstance(ability, FlareFallAbility) and ability.is_attack and not ability.is_thrown
        )
        return i64(UNLIMITED_REACH) if is_shot else ability.range
