"""Movement rules: orthogonal steps, one movement budget per round, and opportunity attacks."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from fracas.engine.ability import Ability
from fracas.engine.adjustments import get_effective_speed, sum_adjustments
from fracas.engine.damage import apply_type_defenses, hurt
from fracas.engine.effect import CREATES_ZONE
from fracas.engine.effects import apply_effect
from fracas.engine.fighter import STATUS_UP
from fracas.engine.movement import find_fear_source_square
from fracas.engine.movement_rules import Footwork
from fracas.engine.reach import UNLIMITED_REACH
from fracas.engine.trigger_event import TriggerEvent
from fracas.grid.board import BLOCKED, EMPTY, SHARED
from fracas.grid.paths import STEP_COST, MovementCosts
from fracas.rules.passes import ready_action
from fracas.rules.passes.actions import ACTIONS
from fracas.rules.passes.combatant import PassesCombatant
from fracas.rules.passes.conditions import CLIMBS, CROSSES_CREATURES, DISENGAGED_FLAG, PRONE, SWIMS

if TYPE_CHECKING:
    from fracas.rules.passes.game import Passes

# A trigger bit.
ABOUT_TO_LAND: Final = 1 << 55


@final
class PassesMovementRules(Footwork[PassesCombatant]):
    def __init__(self, game: Passes) -> None:
        super().__init__()
        self.game = game
        self.binds = True
        self.square_size = 5
        self.distance_unit = "ft"
        self.diagonal_cost = 0
        self.uses_euclidean_range = True
        self.sphere_size_is_radius = game.sphere_size_is_radius
        self.has_opportunity_attacks = True
        self.climbing_stat = "athletics"

    def configure_movement_costs(
        self, mover: PassesCombatant, movement_costs: MovementCosts
    ) -> None:
        """Ruling: each foot costs 1 ft more to climb, swim or crawl, and 1 more if difficult."""
        crawl_cost: i64 = 1 if mover.effects and mover.find_effect(PRONE.name) is not None else 0
        movement_costs.constant_surcharge = crawl_cost
        movement_costs.difficult_surcharge = 1
        movement_costs.water_surcharge = movement_costs.climb_surcharge = 1 - crawl_cost
        if mover.effects:
            movement_costs.feared_square = find_fear_source_square(self.fight, mover)
            movement_costs.fear_multiplier = 0
            if sum_adjustments(self.fight, mover, CLIMBS) > 0:
                movement_costs.climb_surcharge = 0
            if sum_adjustments(self.fight, mover, SWIMS) > 0:
                movement_costs.water_surcharge = 0

    def get_occupancy_state(self, mover: PassesCombatant, other: PassesCombatant) -> i64:
        """Ruling: a conscious creature blocks its squares, and a fallen one does not."""
        if other.status != STATUS_UP:
            return EMPTY
        if mover.effects and sum_adjustments(self.fight, mover, CROSSES_CREATURES) > 0:
            return SHARED
        return SHARED if other.side == mover.side and self.game.pass_through_allies else BLOCKED

    def find_move_violation(self, mover: PassesCombatant) -> str | None:
        if self.game.current_fighter is not mover and mover.readied_move_turn != self.fight.turn:
            return "it is not its turn"
        speed = max(max(mover.speed, mover.get_fly_speed()), max(mover.swim, mover.climb))
        return (
            None if self.can_move(mover) and get_effective_speed(mover, speed) else "its speed is 0"
        )

    def get_movement_budget(
        self, mover: PassesCombatant, speed: i64, reserved_ability: Ability | None
    ) -> i64:
        """Ruling: all movement modes share one running total, which each mode's speed caps."""
        feet = speed * 2 if mover.last_dash_round == self.fight.round else speed
        return max(0, feet * STEP_COST // self.square_size - mover.movement_used)

    def spend_movement(self, mover: PassesCombatant, cost: i64, speed: i64) -> None:
        mover.movement_used += cost

    def get_stand_up_cost(self, mover: PassesCombatant) -> i64:
        return get_effective_speed(mover, mover.speed) * STEP_COST // self.square_size // 2

    def offer_opportunity_attack(self, enemy: PassesCombatant, mover: PassesCombatant) -> None:
        if not mover.flags & DISENGAGED_FLAG:
            ready_action.offer_opportunity_attack(self.game, enemy, mover)

    def handle_square_entered(self, mover: PassesCombatant) -> None:
        if self.game.has_anyone_hidden:
            # A light or a zone that moves with `mover` changes what others see of each other.
            has_zones = self.fight.adjustment_mask & CREATES_ZONE != 0
            affects_others = has_zones or self.fight.has_darkness()
            self.reveal_fighters_in_view(None if affects_others else mover)

    def handle_door_toggled(self) -> None:
        self.reveal_fighters_in_view(mover=None)

    def reveal_fighters_in_view(self, mover: PassesCombatant | None) -> None:
        """Reveal each hidden fighter to the observers that now have a clear view of it.

        With a `mover`, test only the pairs that include it.
        """
        fight, fighters = self.fight, self.game.fighters
        for hidden in fighters:
            observers = hidden.hidden_from
            for observer in observers:
                is_affected = mover is None or mover is hidden or mover is observer
                if is_affected and fighters[observer.id].has_unobstructed_view(fight, hidden):
                    hidden.hidden_from = tuple(
                        [other for other in hidden.hidden_from if other is not observer]
                    )
            if fight.watched and len(hidden.hidden_from) < len(observers):
                fight.log.tell(f"{hidden.name} comes into view", hidden)

    def handle_move_finished(self, mover: PassesCombatant) -> None:
        if self.game.has_anyone_hidden:
            self.reveal_fighters_in_view(mover=None)
        if self.game.has_anyone_readied:
            ready_action.offer_readied_actions(self.game, mover, "moves")

    def get_interaction_action(self) -> Ability | None:
        return ACTIONS["interact"]

    def is_hidden_from_observer(self, observer: PassesCombatant, fighter: PassesCombatant) -> bool:
        return len(fighter.hidden_from) > 0 and observer in fighter.hidden_from

    def can_see(self, viewer: PassesCombatant, target: PassesCombatant) -> bool:
        return viewer.can_see(self.fight, target)

    def get_darkvision_range(self, viewer: PassesCombatant, target: PassesCombatant | None) -> i64:
        darkvision = super().get_darkvision_range(viewer, target)
        return max(darkvision, viewer.get_sense_range(self.fight, target, can_use_eyes=True))

    def get_max_sight_range(self, viewer: PassesCombatant) -> i64:
        if viewer.is_blind(self.fight):
            return viewer.get_sense_range(self.fight, None, can_use_eyes=False)
        return UNLIMITED_REACH

    def handle_fall(self, fighter: PassesCombatant, distance: i64) -> None:
        fight = self.fight
        if distance >= 10 and fight.has_listener(ABOUT_TO_LAND, fighter):
            event = TriggerEvent(fighter, None, None, distance)
            fight.dispatch(event, ABOUT_TO_LAND, fighter)
            if event.is_cancelled:
                return
        die_count = min(20, distance // 10)
        amount: i64 = 0
        for _ in range(die_count):
            amount += fight.die(fighter, "fall", sides=6)
        amount = apply_type_defenses(fight, fighter, amount, "bludgeoning")
        hurt(fight, source=None, target=fighter, amount=amount)
        if die_count and fighter.is_in_fight():
            apply_effect(fight, fighter, PRONE, source=None)
