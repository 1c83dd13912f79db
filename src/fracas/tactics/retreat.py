"""Retreat movement, by which a ranged bot keeps its distance from melee enemies."""

from __future__ import annotations

from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from fracas.engine import movement
from fracas.engine.effect import UNTIL_ESCAPED
from fracas.engine.fight import Fight
from fracas.engine.fighter import STATUS_UP, Fighter
from fracas.engine.occupancy import compute_distance, get_square, rebuild_board_occupancy
from fracas.engine.reach import find_reach_violation_at_square, is_near_and_unobstructed
from fracas.grid.board import EMPTY
from fracas.grid.paths import IMPASSABLE, STEP_COST, UNLIMITED_BUDGET, compute_step_cost
from fracas.grid.squares import get_direction_dx, get_direction_dy
from fracas.tactics.belief_state import BeliefState
from fracas.tactics.candidate_actions import CandidateAction
from fracas.tactics.fighter_info import ROLE_ENEMY, FighterInfo
from fracas.tactics.zone_avoidance import mark_harmful_zones

# An ability with at least this reach, in squares, counts as ranged.
MIN_RANGED_REACH: Final = 3
# Bots stop retreating after this round, so that fights terminate.
LAST_RETREAT_ROUND: Final = 20


def estimate_opportunity_damage(belief: BeliefState, actor: Fighter) -> i64:
    """Return the expected damage from opportunity attacks if `actor` moves away."""
    if belief.fight.uses_grid and belief.get_enemy_distance(actor) > 1:
        return 0
    damage: i64 = 0
    for fighter_info in belief.fighter_infos:
        enemy = fighter_info.fighter
        can_attack = fighter_info.role == ROLE_ENEMY and enemy.can_act()
        is_adjacent = can_attack and is_near_and_unobstructed(belief.fight, enemy, actor)
        if is_adjacent and belief.policy.can_make_opportunity_attack(enemy, actor):
            if fighter_info.is_sheet_known:
                damage += fighter_info.profile.damage_per_use
            else:
                damage += belief.enemy_hit_damage // 2
    return damage


def is_grappling_enemy(belief: BeliefState, actor: Fighter) -> bool:
    for fighter_info in belief.fighter_infos:
        for active_effect in fighter_info.fighter.effects:
            is_grapple = active_effect.source is actor and active_effect.until == UNTIL_ESCAPED
            if is_grapple and fighter_info.role == ROLE_ENEMY:
                return True
    return False


def is_melee_enemy(fighter_info: FighterInfo) -> bool:
    default_attack = fighter_info.profile.default_attack
    is_unknown = not fighter_info.is_sheet_known and not fighter_info.fighter.last_turn_start_round
    has_melee_attack = default_attack is not None and default_attack.reach < MIN_RANGED_REACH
    is_active_enemy = fighter_info.role == ROLE_ENEMY and fighter_info.fighter.status == STATUS_UP
    return is_active_enemy and (is_unknown or has_melee_attack)


def try_retreat(
    belief: BeliefState, actor: Fighter, candidate: CandidateAction, distance_percent: i64
) -> bool:
    """Move away from the nearest melee enemy while keeping it in range. Return whether it moved.

    `distance_percent` is the distance to keep, relative to the free movement of `actor`.
    """
    fight, budget = belief.fight, belief.policy.get_free_movement(actor)
    if budget < STEP_COST or candidate.reach < MIN_RANGED_REACH or fight.round > LAST_RETREAT_ROUND:
        return False
    if fight.movement_rules.find_move_violation(actor) is not None:
        return False
    if (
        belief.get_enemy_distance(actor) >= candidate.reach
        or belief.update_view(actor).preset.is_reckless
    ):
        return False
    pursuer: Fighter | None = None
    min_distance: i64 = UNLIMITED_BUDGET
    for fighter_info in belief.fighter_infos:
        distance = compute_distance(actor, actor.x, actor.y, fighter_info.fighter)
        is_below_actor = fighter_info.fighter.height + 1 < actor.height
        if distance < min_distance and is_melee_enemy(fighter_info) and not is_below_actor:
            pursuer, min_distance = fighter_info.fighter, distance
    # Assume that the pursuer is as fast as the actor.
    desired_distance = min(candidate.reach, (budget // STEP_COST + 2) * distance_percent // 100)
    if (
        pursuer is None
        or min_distance >= desired_distance
        or estimate_opportunity_damage(belief, actor)
        or is_grappling_enemy(belief, actor)
    ):
        return False
    route = find_retreat_route(belief, actor, candidate, pursuer, budget, desired_distance)
    return try_walk_route(fight, actor, route)


def try_walk_route(fight: Fight, actor: Fighter, route: vec[i64]) -> bool:
    """Walk as much of `route` as `actor` can afford. Return False if that is no step."""
    movement_costs = movement.get_movement_costs(fight, actor)
    step_count, _ = movement.count_affordable_steps(fight, actor, movement_costs, route)
    if step_count:
        movement.walk_route(fight, actor, route, step_count)
    return step_count > 0


def find_retreat_route(
    belief: BeliefState,
    actor: Fighter,
    candidate: CandidateAction,
    pursuer: Fighter,
    budget: i64,
    desired_distance: i64,
) -> vec[i64]:
    fight, weapon = belief.fight, candidate.ability
    board = rebuild_board_occupancy(fight, actor, skips_unknown=True)
    mark_harmful_zones(fight, actor)
    movement_costs = movement.get_movement_costs(fight, actor)
    route = vec[i64]()
    square, x, y = get_square(board, actor), actor.x, actor.y
    while compute_distance(actor, x, y, pursuer) < desired_distance:
        best_direction: i64 = -1
        best_score = score_separation(actor, x, y, pursuer)
        for direction in range(9):
            to_x, to_y = x + get_direction_dx(direction), y + get_direction_dy(direction)
            score = score_separation(actor, to_x, to_y, pursuer)
            if score > best_score:
                cost = compute_step_cost(board, movement_costs, square, direction)
                next_square = square + board.layout.direction_offsets[direction]
                is_passable = (
                    cost != IMPASSABLE
                    and cost <= budget
                    and board.get_occupancy(next_square) == EMPTY
                )
                if is_passable and not is_adjacent_to_enemy(belief, actor, to_x, to_y):
                    best_direction, best_score = direction, score
        if best_direction < 0:
            break
        x, y = x + get_direction_dx(best_direction), y + get_direction_dy(best_direction)
        if (
            find_reach_violation_at_square(fight, actor, x, y, weapon, pursuer, weapon.range)
            is not None
        ):
            break
        budget -= compute_step_cost(board, movement_costs, square, best_direction)
        square += board.layout.direction_offsets[best_direction]
        route = append(route, square)
    return route


def score_separation(actor: Fighter, x: i64, y: i64, pursuer: Fighter) -> i64:
    return 4 * compute_distance(actor, x, y, pursuer) + abs(x - pursuer.x) + abs(y - pursuer.y)


def is_adjacent_to_enemy(belief: BeliefState, actor: Fighter, x: i64, y: i64) -> bool:
    for fighter_info in belief.fighter_infos:
        is_enemy = fighter_info.role == ROLE_ENEMY
        if is_enemy and compute_distance(actor, x, y, fighter_info.fighter) <= 1:
            return True
    return False
