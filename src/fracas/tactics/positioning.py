"""Positioning other than approach and retreat: holding formation, flying, and fetching weapons."""

from __future__ import annotations

from mypy_extensions import i64

from fracas.engine import flight, movement
from fracas.engine.ability import Ability
from fracas.engine.fight import Fight
from fracas.engine.fighter import STATUS_UP, Fighter
from fracas.engine.occupancy import (
    compute_axis_gap,
    compute_distance,
    get_square,
    rebuild_board_occupancy,
)
from fracas.engine.reach import compute_reach_in_squares, find_square_violation, is_self_origin_area
from fracas.engine.using import use_ability
from fracas.engine.violations import find_use_violation
from fracas.grid.paths import UNLIMITED_BUDGET, PathGoal, reconstruct_path
from fracas.grid.squares import NO_SQUARE
from fracas.tactics.belief_state import BeliefState
from fracas.tactics.candidate_actions import CandidateAction
from fracas.tactics.fighter_info import ROLE_ALLY, FighterInfo
from fracas.tactics.retreat import MIN_RANGED_REACH, is_melee_enemy, try_walk_route
from fracas.tactics.zone_avoidance import find_path_around_zones


def should_hold_position(belief: BeliefState, actor: FighterInfo) -> bool:
    """Return whether `actor` should wait with its party for the enemies to close in."""
    fight = belief.fight
    is_too_late = fight.round * 100 > actor.weights.hold_duration
    if is_too_late or not actor.is_player_controlled or actor.preset.is_reckless:
        return False
    belief.update_view(actor.fighter)
    nearest_enemy = belief.find_nearest_enemy(actor.fighter)
    if nearest_enemy is None:
        return False
    melee_threat: i64 = 0
    has_ranged_ally = False
    for info in belief.fighter_infos:
        if is_melee_enemy(info):
            melee_threat += info.threat
        elif info.role == ROLE_ALLY and info.fighter.status == STATUS_UP:
            if compute_distance(nearest_enemy, nearest_enemy.x, nearest_enemy.y, info.fighter) <= 1:
                return False
            has_ranged_ally = has_ranged_ally or info.profile.is_back_line
    weights = belief.weights
    threshold = weights.hold_threshold if has_ranged_ally else weights.melee_hold_threshold
    return melee_threat * 100 > belief.enemy_threat * threshold


def should_defer_approach(belief: BeliefState, actor: FighterInfo, attack: CandidateAction) -> bool:
    """Return whether `actor` protects its concentration by approaching only in its next turn.

    That loses no use of `attack` if it has none left now, and one move then reaches an enemy.
    """
    fight, user = belief.fight, actor.fighter
    concentration = user.concentration_ability
    if concentration is None or not actor.is_player_controlled or actor.preset.is_reckless:
        return False
    belief.update_view(user)
    enemy = belief.find_nearest_enemy(user)
    # An area around its user must be brought to the enemies.
    if enemy is None or is_self_origin_area(concentration):
        return False
    gap = compute_distance(user, user.x, user.y, enemy) - attack.reach
    is_near = 0 < gap <= movement.get_max_speed(user) // fight.movement_rules.square_size
    return is_near and not belief.policy.is_ability_available(user, attack.ability)


def is_every_enemy_out_of_vertical_reach(fight: Fight, user: Fighter, reach: i64) -> bool:
    for enemy in fight.fighters:
        if enemy.side != user.side and enemy.status == STATUS_UP:
            gap = compute_axis_gap(
                user.height, user.size_in_squares, enemy.height, enemy.size_in_squares
            )
            if gap <= reach:
                return False
    return True


def select_approach_weapon(belief: BeliefState, actor: FighterInfo, default: Ability) -> Ability:
    """Return `default`, or the usable attack of longest reach if every enemy flies above it."""
    fight, user = belief.fight, actor.fighter
    weapon, reach = default, compute_reach_in_squares(fight, default)
    if user.get_fly_speed() or not is_every_enemy_out_of_vertical_reach(fight, user, reach):
        return default
    for candidate in actor.profile.candidates:
        ability = candidate.ability
        is_longer = ability.damage is not None and candidate.reach > reach
        if is_longer and belief.policy.is_ability_available(user, ability):
            weapon, reach = ability, candidate.reach
    return weapon


def try_take_off(belief: BeliefState, actor: FighterInfo) -> bool:
    """Fly a ranged fighter above the reach of melee enemies. Return whether it moved."""
    fight, user, attack = belief.fight, actor.fighter, actor.profile.default_attack
    if attack is None or attack.reach < MIN_RANGED_REACH or actor.preset.is_reckless:
        return False
    belief.update_view(user)
    safe_height: i64 = 0
    for info in belief.fighter_infos:
        enemy, enemy_attack = info.fighter, info.profile.default_attack
        if is_melee_enemy(info) and not enemy.height and enemy_attack is not None:
            reach = min(enemy_attack.reach, MIN_RANGED_REACH - 1)
            safe_height = max(safe_height, enemy.size_in_squares + reach)
    start_height = user.height
    # `ApproachPlanner` descends to half of the reach, so a greater height would oscillate.
    if not start_height < safe_height <= attack.reach // 2:
        return False
    if fight.movement_rules.find_move_violation(user) is None:
        flight.fly_to_height(fight, user, safe_height)
    return user.height != start_height


def try_approach_dropped_weapon(fight: Fight, user: Fighter, weapon: Ability) -> bool:
    """Walk towards the thrown `weapon`, unless an enemy is adjacent. Return True if it moved."""
    index = find_dropped_weapon_index(fight, weapon)
    if index < 0 or fight.movement_rules.find_move_violation(user) is not None:
        return False
    if movement.compute_nearest_enemy_distance(fight, user) <= 1:
        return False
    _, x, y = fight.dropped_weapons[index]
    size = user.size_in_squares
    return try_walk_to_goal(
        fight, user, PathGoal(x - size, y - size, x + 1, y + 1), UNLIMITED_BUDGET
    )


def try_walk_to_goal(fight: Fight, user: Fighter, goal: PathGoal, budget: i64) -> bool:
    """Walk along a route to `goal` that costs at most `budget`. Return whether `user` moved."""
    board, costs = rebuild_board_occupancy(fight, user), movement.get_movement_costs(fight, user)
    start_square = get_square(board, user)
    end_square = find_path_around_zones(fight, user, costs, goal, budget, may_cross_zones=False)
    if end_square == NO_SQUARE:
        return False
    try_walk_route(fight, user, reconstruct_path(board, end_square))
    return get_square(board, user) != start_square


def try_pick_up_weapon(fight: Fight, user: Fighter, weapon: Ability) -> bool:
    """Pay to remove the thrown `weapon` from the ground, if in reach. Return True if done."""
    index = find_dropped_weapon_index(fight, weapon)
    action = fight.movement_rules.get_interaction_action()
    if index < 0 or action is None or find_use_violation(fight, user, action) is not None:
        return False
    _, x, y = fight.dropped_weapons[index]
    size = user.size_in_squares
    distance = max(compute_axis_gap(user.x, size, x, 1), compute_axis_gap(user.y, size, y, 1))
    if max(distance, user.height) > 1 or find_square_violation(fight, user, x, y, 0, False):
        return False
    use_ability(fight, user, action, targets=())
    fight.dropped_weapons = fight.dropped_weapons[:index] + fight.dropped_weapons[index + 1 :]
    if fight.watched:
        fight.log.tell(f"{user.name} picks up {weapon.name}", user)
    return True


def find_dropped_weapon_index(fight: Fight, weapon: Ability) -> i64:
    for index in range(len(fight.dropped_weapons)):
        if fight.dropped_weapons[index][0] is weapon:
            return index
    return -1
