"""Nimble's movement rules. A diagonal costs one space, and a Move can be split and repeated."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from fracas.engine.ability import Ability
from fracas.engine.adjustments import sum_adjustments
from fracas.engine.damage import hurt
from fracas.engine.effect import UNTIL_ESCAPED
from fracas.engine.effects import remove_effect, remove_effects_by_name, remove_effects_by_source
from fracas.engine.fighter import Fighter
from fracas.engine.movement import find_fear_source_square
from fracas.engine.movement_rules import Footwork
from fracas.engine.occupancy import compute_distance, move_to_free_square
from fracas.grid.board import CROWDED, EMPTY, SHARED
from fracas.grid.paths import STEP_COST, MovementCosts
from fracas.rules.nimble import actions, costs
from fracas.rules.nimble.attacks import MAX_EXTRA_RANGE, find_carrier
from fracas.rules.nimble.combatant import NimbleAbility, NimbleCombatant
from fracas.rules.nimble.conditions import RIDING
from fracas.rules.nimble.triggers import COLLISION_DAMAGE

if TYPE_CHECKING:
    from fracas.rules.nimble.game import Nimble

STAND_UP_SPACES: Final = 3
MAX_IMPACT_DICE_COUNT: Final = 1000


@final
class NimbleMovementRules(Footwork[NimbleCombatant]):
    def __init__(self, game: Nimble) -> None:
        super().__init__()
        self.game = game
        self.binds = True
        self.distance_unit = "spaces"
        self.has_opportunity_attacks = True
        self.climbing_stat = "might"

    def configure_movement_costs(
        self, mover: NimbleCombatant, movement_costs: MovementCosts
    ) -> None:
        movement_costs.difficult_surcharge = 1
        movement_costs.water_surcharge = 1
        movement_costs.climb_surcharge = 1
        movement_costs.crowd_surcharge = 1
        movement_costs.is_surcharge_capped = True
        movement_costs.multiplier = (
            2 if mover.effects and mover.find_effect("prone") is not None else 1
        )
        if mover.effects:
            movement_costs.feared_square = find_fear_source_square(self.fight, mover)
            movement_costs.fear_multiplier = 2

    def get_occupancy_state(self, mover: NimbleCombatant, other: NimbleCombatant) -> i64:
        if not other.is_in_fight() or (other.effects and find_carrier(self.game, other) is mover):
            return EMPTY
        return SHARED if other.side == mover.side else CROWDED

    def find_move_violation(self, mover: NimbleCombatant) -> str | None:
        if not self.game.is_turn_in_progress(mover):
            return "it is not its turn"
        return None if self.can_move(mover) else "it cannot move"

    def get_movement_budget(
        self, mover: NimbleCombatant, speed: i64, reserved_ability: Ability | None
    ) -> i64:
        if not speed:
            return 0
        move_count = mover.actions
        if mover.has_move:
            move_count += 1
        if mover.must_forfeit_move_or_action:
            move_count -= 1
        if isinstance(reserved_ability, NimbleAbility) and not costs.is_multiattack_repeat(
            mover, reserved_ability
        ):
            move_count -= reserved_ability.cost
        return mover.remaining_movement + max(0, move_count) * speed * STEP_COST

    def spend_movement(self, mover: NimbleCombatant, cost: i64, speed: i64) -> None:
        while mover.remaining_movement < cost and speed and (mover.has_move or mover.actions):
            costs.pay_for_move(self.game, mover)
            mover.remaining_movement += speed * STEP_COST
        mover.remaining_movement = max(0, mover.remaining_movement - cost)

    def get_stand_up_cost(self, mover: NimbleCombatant) -> i64:
        return STAND_UP_SPACES * STEP_COST

    def offer_opportunity_attack(self, enemy: NimbleCombatant, mover: NimbleCombatant) -> None:
        if enemy.is_hero and not (enemy.effects and find_carrier(self.game, enemy) is mover):
            actions.offer_opportunity_attack(self.game, enemy, mover)

    def handle_square_entered(self, mover: NimbleCombatant) -> None:
        """Move riders along with `mover`, and end the riding of one that left its carrier."""
        if not self.fight.has_effects:
            return
        for rider in self.game.fighters:
            carrier = find_carrier(self.game, rider) if rider.effects else None
            if carrier is not None and compute_distance(rider, rider.x, rider.y, carrier) > 1:
                if carrier is mover:
                    rider.x, rider.y = carrier.x, carrier.y
                    move_to_free_square(self.fight, rider)
                    self.fight.displacement_count += 1
                else:
                    remove_effects_by_name(self.fight, rider, RIDING.name)

    def handle_move_finished(self, mover: NimbleCombatant) -> None:
        mover.has_acted = True

    def handle_forced_move(self, target: NimbleCombatant) -> None:
        remove_effects_by_source(self.fight, target, UNTIL_ESCAPED)
        for active_effect in target.effects:
            if active_effect.until == UNTIL_ESCAPED or active_effect.effect is RIDING:
                remove_effect(self.fight, target, active_effect)

    def get_interaction_action(self) -> Ability | None:
        return actions.INTERACT

    def get_max_range(self, ability: Ability) -> i64:
        is_targeted_attack = ability.is_attack and not ability.is_area
        return ability.range + (MAX_EXTRA_RANGE if is_targeted_attack else 0)

    def handle_collision(
        self,
        target: NimbleCombatant,
        obstacle: NimbleCombatant | None,
        remaining_squares: i64,
        source: Fighter | None,
    ) -> None:
        """Ruling: colliding creatures split the damage, and `target` takes the remainder."""
        amount: i64 = 0
        if source is not None:
            amount = remaining_squares * sum_adjustments(self.fight, source, COLLISION_DAMAGE)
        amount = amount or self.roll_impact_damage(target, "collision", remaining_squares)
        obstacle_damage = i64(0) if obstacle is None else amount // 2
        hurt(self.fight, source, target, amount - obstacle_damage)
        if obstacle is not None:
            hurt(self.fight, source, obstacle, obstacle_damage)

    def handle_fall(self, fighter: NimbleCombatant, distance: i64) -> None:
        hurt(self.fight, None, fighter, self.roll_impact_damage(fighter, "fall", distance // 2))

    def roll_impact_damage(self, fighter: NimbleCombatant, roll_name: str, dice_count: i64) -> i64:
        total: i64 = 0
        for _ in range(min(dice_count, MAX_IMPACT_DICE_COUNT)):
            total += self.fight.die(fighter, roll_name, sides=6)
        return total
