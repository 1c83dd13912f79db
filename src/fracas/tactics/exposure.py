"""`ExposureEstimator`: what it costs the party if a hero ends its turn on a square."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from fracas.checkpoints import record_work
from fracas.engine.fighter import STATUS_UP, Fighter
from fracas.engine.occupancy import compute_distance
from fracas.tactics.belief_state import BeliefState
from fracas.tactics.estimates import VALUE_SCALE
from fracas.tactics.fighter_info import ROLE_ALLY, ROLE_ENEMY, FighterInfo
from fracas.tactics.retreat import MIN_RANGED_REACH
from fracas.tactics.valuation import (
    evaluate_damage_avoided,
    evaluate_damage_dealt,
    evaluate_damage_to_ally,
)

# The squares that an enemy is assumed to move before a melee attack, until it has had a turn.
ASSUMED_SPEED: Final = 6
MAX_DISTANCE: Final = 1 << 20
# Allies that are closer than this, in squares, are likely to share an area attack.
SAFE_SPACING: Final = 3
# A vulnerability is the value of a fighter's HP, as a percentage of an average ally's.
MAX_VULNERABILITY: Final = 1000
CONCENTRATION_VULNERABILITY: Final = 60
# Damage is capped at this multiple of the party's HP, so that its value cannot overflow.
MAX_DAMAGE_FACTOR: Final = 64


@final
class AttackRange:
    """How much of a turn's attacks a fighter keeps, after it has moved into reach of a target."""

    def __init__(self) -> None:
        self.assume_melee_attacker()

    def assume_melee_attacker(self) -> None:
        self.reach: i64 = 1
        self.free_squares: i64 = ASSUMED_SPEED
        self.squares_per_action: i64 = ASSUMED_SPEED
        self.action_count: i64 = 1

    def assign_fighter(self, belief: BeliefState, info: FighterInfo) -> None:
        attack = info.profile.default_attack
        self.reach = i64(1) if attack is None else attack.reach
        free_squares, action_squares, action_count = belief.policy.get_turn_mobility(info.fighter)
        self.free_squares, self.squares_per_action = free_squares, max(1, action_squares)
        self.action_count = max(1, action_count)

    def compute_attack_percent(self, distance: i64) -> i64:
        gap = distance - self.reach - self.free_squares
        if gap <= 0:
            return 100
        if gap > self.squares_per_action * (self.action_count - 1):
            return 0
        move_count = (gap + self.squares_per_action - 1) // self.squares_per_action
        return 100 - 100 * move_count // self.action_count


@final
class EnemyThreat:
    """One enemy's next turn. It attacks one of those whom it can reach with the fewest actions."""

    def __init__(self, fighter: Fighter) -> None:
        self.fighter = fighter
        self.attack_range = AttackRange()
        self.damage: i64 = 0
        self.has_area = False
        # The squares by which it is expected to come closer.
        self.closing_squares: i64 = 0
        # False until the next four are computed, which only an enemy in range of the hero needs.
        self.has_allies = False
        # For its best targets besides the hero that moves: the percentage of its attacks that they
        # get, the sum of their target weights, and the weighted sum of their vulnerabilities.
        self.ally_percent: i64 = 0
        self.ally_weight: i64 = 0
        self.ally_vulnerability_sum: i64 = 0
        # The weighted damage that it deals if that hero is out of range.
        self.baseline_damage: i64 = 0

    def assign_allies(self, allies: vec[Fighter], vulnerabilities: vec[i64]) -> None:
        self.has_allies = True
        self.ally_percent, self.ally_weight, self.ally_vulnerability_sum = 0, 0, 0
        for index in range(len(allies)):
            self.add_ally(allies[index], vulnerabilities[index])
        mean_vulnerability = self.ally_vulnerability_sum // max(1, self.ally_weight)
        self.baseline_damage = self.damage * self.ally_percent * mean_vulnerability // 10_000

    def add_ally(self, ally: Fighter, vulnerability: i64) -> None:
        distance = compute_distance(ally, ally.x, ally.y, self.fighter)
        percent = self.attack_range.compute_attack_percent(distance)
        if percent > self.ally_percent:
            self.ally_percent, self.ally_weight, self.ally_vulnerability_sum = percent, 0, 0
        if percent and percent == self.ally_percent:
            weight = compute_target_weight(distance)
            self.ally_weight += weight
            self.ally_vulnerability_sum += vulnerability * weight


@final
class ExposureEstimator:
    """Call `prepare_estimates` first, and again whenever the fight has changed."""

    def __init__(self, belief: BeliefState) -> None:
        self.belief = belief
        # Only the first `threat_count` are current; the rest are kept to avoid allocations.
        self.threats = vec[EnemyThreat]()
        self.threat_count: i64 = 0
        # The hero's other allies that are up, and the vulnerability of each.
        self.allies = vec[Fighter]()
        self.ally_vulnerabilities = vec[i64]()
        self.own_range = AttackRange()
        self.vulnerability: i64 = 100
        self.value_per_damage: i64 = 0
        # The value of 1% of the hero's attacks in a round.
        self.attack_value: i64 = 0
        # Set by `evaluate_square`: the distance to the nearest enemy.
        self.nearest_distance: i64 = 0
        # Set by `evaluate_avoidable_damage`: a vector that points away from its sources.
        self.escape_x: i64 = 0
        self.escape_y: i64 = 0

    def prepare_estimates(self, actor: FighterInfo) -> None:
        belief = self.belief
        belief.update_view(actor.fighter)
        hp_value = max(1, evaluate_damage_avoided(belief, VALUE_SCALE))
        self.value_per_damage = hp_value // VALUE_SCALE
        self.attack_value = evaluate_damage_dealt(belief, actor.threat) // 100
        self.own_range.assign_fighter(belief, actor)
        self.threat_count = 0
        for info in belief.fighter_infos:
            if info.role == ROLE_ENEMY and info.fighter.status == STATUS_UP:
                self.add_threat(info)
        allies = vec[Fighter](capacity=belief.ally_count)
        vulnerabilities = vec[i64](capacity=belief.ally_count)
        for info in belief.fighter_infos:
            if info.role == ROLE_ALLY and info.fighter.status == STATUS_UP:
                vulnerability = self.estimate_vulnerability(info, hp_value)
                if info is actor:
                    self.vulnerability = vulnerability
                else:
                    allies = append(allies, info.fighter)
                    vulnerabilities = append(vulnerabilities, vulnerability)
        self.allies, self.ally_vulnerabilities = allies, vulnerabilities

    def estimate_vulnerability(self, ally: FighterInfo, mean_hp_value: i64) -> i64:
        weight = self.belief.weights.vulnerability
        if not weight:
            return 100
        percent = evaluate_damage_to_ally(self.belief, ally, VALUE_SCALE) * 100 // mean_hp_value
        if ally.fighter.concentration_ability is not None:
            percent += CONCENTRATION_VULNERABILITY
        return 100 + (min(MAX_VULNERABILITY, percent) - 100) * weight // 100

    def add_threat(self, enemy: FighterInfo) -> None:
        belief, fighter = self.belief, enemy.fighter
        if self.threat_count == len(self.threats):
            self.threats = append(self.threats, EnemyThreat(fighter))
        threat = self.threats[self.threat_count]
        self.threat_count += 1
        threat.fighter, threat.damage, threat.has_area = fighter, enemy.threat, False
        threat.has_allies = False
        attack_range = threat.attack_range
        if enemy.is_sheet_known or fighter.last_turn_start_round > 0:
            attack_range.assign_fighter(belief, enemy)
            threat.has_area = enemy.profile.has_harmful_area and belief.weights.spacing > 0
        else:
            attack_range.assume_melee_attacker()
        is_closing = attack_range.reach < MIN_RANGED_REACH and fighter.can_act()
        threat.closing_squares = attack_range.squares_per_action if is_closing else i64(0)

    def estimate_added_damage(self, threat: EnemyThreat, distance: i64, crowding: i64) -> i64:
        """Return how much more `threat` deals with the hero at `distance` than out of range."""
        weights, vulnerability = self.belief.weights, self.vulnerability
        percent = threat.attack_range.compute_attack_percent(distance)
        if not percent:
            return 0
        if not threat.has_allies:
            record_work(len(self.allies))
            threat.assign_allies(self.allies, self.ally_vulnerabilities)
        damage = threat.damage * crowding * weights.spacing // 100 if threat.has_area else i64(0)
        if percent < threat.ally_percent:
            return damage
        if percent == threat.ally_percent:
            weight = compute_target_weight(distance)
            total = threat.ally_vulnerability_sum + vulnerability * weight
            vulnerability = total // (threat.ally_weight + weight)
        elif not threat.ally_percent:
            vulnerability += weights.isolation
        return damage + threat.damage * percent * vulnerability // 10_000 - threat.baseline_damage

    def evaluate_square(self, actor: FighterInfo, x: i64, y: i64) -> i64:
        """Return the cost of the damage that `actor` draws there, and of the attacks it loses."""
        user, crowding = actor.fighter, self.measure_crowding(actor, x, y)
        damage: i64 = 0
        nearest_distance: i64 = MAX_DISTANCE
        next_distance: i64 = MAX_DISTANCE
        for index in range(self.threat_count):
            threat = self.threats[index]
            distance = compute_distance(user, x, y, threat.fighter)
            nearest_distance = min(nearest_distance, distance)
            next_distance = min(next_distance, distance - threat.closing_squares)
            damage += self.estimate_added_damage(threat, distance, crowding)
        self.nearest_distance = nearest_distance
        lost_percent = 100 - self.own_range.compute_attack_percent(next_distance)
        return self.evaluate_damage(damage) + lost_percent * self.attack_value

    def evaluate_avoidable_damage(self, actor: FighterInfo) -> i64:
        """Return the most that a move of `actor` can save."""
        user = actor.fighter
        crowding = self.measure_crowding(actor, user.x, user.y)
        total_damage: i64 = 0
        self.escape_x, self.escape_y = 0, 0
        for index in range(self.threat_count):
            threat = self.threats[index]
            distance = compute_distance(user, user.x, user.y, threat.fighter)
            damage = self.estimate_added_damage(threat, distance, crowding)
            if damage > 0:
                total_damage += damage
                self.escape_x += damage * (user.x - threat.fighter.x) // max(1, distance)
                self.escape_y += damage * (user.y - threat.fighter.y) // max(1, distance)
        return self.evaluate_damage(total_damage)

    def evaluate_damage(self, damage: i64) -> i64:
        max_damage = MAX_DAMAGE_FACTOR * self.belief.ally_hp
        return max(-max_damage, min(max_damage, damage)) * self.value_per_damage

    def measure_crowding(self, actor: FighterInfo, x: i64, y: i64) -> i64:
        """Return the sum of the squares by which allies are within `SAFE_SPACING` of (`x`, `y`)."""
        crowding: i64 = 0
        if actor.weights.spacing:
            for info in self.belief.fighter_infos:
                if info.role == ROLE_ALLY and info is not actor:
                    distance = compute_distance(actor.fighter, x, y, info.fighter)
                    crowding += max(0, SAFE_SPACING - distance)
        return crowding


def compute_target_weight(distance: i64) -> i64:
    """Return the relative chance that an enemy selects a target at `distance`."""
    return 1 + 4096 // ((distance + 2) * (distance + 2))
