"""The numbers in the bots' evaluation that `benchmarks/bot_tuning.py` tunes."""

from __future__ import annotations

from typing import final

from mypy_extensions import i64


@final
class EvaluationWeights:
    """All weights are percentages. A game's `Advice` may change those of its own instance."""

    def __init__(self) -> None:
        # The part of the value of damage that comes from removing the target's threat sooner.
        self.enemy_threat: i64 = 80
        self.ally_threat: i64 = 67
        # Added to the rank of an enemy that an ally last targeted.
        self.shared_target: i64 = 10
        # Added to the rank of an enemy that two hits would defeat before its turn in this round.
        self.pending_turn: i64 = 60
        # The part of an attack's periodic damage that counts in its user's threat.
        self.periodic_threat: i64 = 100
        # Added to the divisor of an enemy's rank for each square beyond the nearest enemy.
        self.distance: i64 = 10
        # The overkill of the last hit, relative to one hit.
        self.overkill: i64 = 50
        # The same for an enemy's hits on the viewer's side, which delays it in the kill order.
        self.enemy_overkill: i64 = 50
        # Damage to each target but the best one.
        self.secondary_target: i64 = 85
        # The party's own HP, in a close fight, and added in one that it is sure to win.
        self.ally_hp: i64 = 100
        self.safe_ally_hp: i64 = 100
        # A hero's death, relative to the strength of a side.
        self.death: i64 = 20
        self.healing: i64 = 100
        self.revival: i64 = 150
        self.heal_threshold: i64 = 100
        self.temp_hp: i64 = 50
        self.buff: i64 = 70
        self.debuff: i64 = 100
        # An effect that needs concentration, which damage can break.
        self.concentration: i64 = 75
        # The cost of a limited use, and the part of it that remains in a hard fight.
        self.resource_cost: i64 = 100
        self.hard_fight_cost: i64 = 33
        # The game's own defensive actions and reactions.
        self.defense: i64 = 100
        # The game's own actions that prepare attacks, such as aiming or grappling.
        self.setup: i64 = 100
        # The melee share of the enemies' threat above which the party waits for them.
        self.hold_threshold: i64 = 60
        # The same for a party that has no one in the back line.
        self.melee_hold_threshold: i64 = 100
        # The rounds for which it waits, and the part of its movement that it then uses to attack.
        self.hold_duration: i64 = 200
        self.hold_movement: i64 = 100
        # The part of a turn that a move takes, when it ends in an attack.
        self.movement_cost: i64 = 50
        # The enemy hits that a fighter expects for moving close to aim an area.
        self.exposure: i64 = 50
        # On a grid, the least value of a supporting action, relative to attacking for as long.
        self.min_support_value: i64 = 40
        # The distance that a ranged fighter keeps, relative to its free movement.
        self.retreat: i64 = 100
        # The same for a hero that has finished acting.
        self.hero_retreat: i64 = 100
        # The ticks of periodic damage that a hero counts on to defeat an enemy.
        self.periodic_defeat: i64 = 100
        # The rest are for a hero's choice of square. The squares that it moves to evade attacks.
        self.reposition: i64 = 400
        # The value of one step towards the enemies, relative to its attacks in a round.
        self.advance: i64 = 6
        # The part of the added exposure that counts against a move that ends in an attack.
        self.charge_exposure: i64 = 100
        # How far it prefers that enemies attack a sturdier ally.
        self.vulnerability: i64 = 100
        # Added to the damage of an enemy that can reach no other ally.
        self.isolation: i64 = 0
        # Added to the damage of an enemy with an area attack, for each square of crowding.
        self.spacing: i64 = 0
