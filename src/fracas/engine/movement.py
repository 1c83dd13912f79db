"""Movement on the grid: walking, flying, standing up and falling."""

from __future__ import annotations

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from fracas.engine.ability import Ability
from fracas.engine.adjustments import get_effective_speed, sum_adjustments
from fracas.engine.effect import (
    CREATES_ZONE,
    IGNORES_DIFFICULT_TERRAIN,
    UNTIL_ESCAPED,
    UNTIL_REMOVED,
)
from fracas.engine.effects import release_grapples, remove_effect
from fracas.engine.fight import Fight
from fracas.engine.fighter import STATUS_FALLEN, ActiveEffect, Fighter
from fracas.engine.movement_events import (
    MODE_FORCED,
    MODE_WALK,
    add_moved_distance,
    dispatch_moved_event,
    dispatch_step_events,
    has_step_listener,
)
from fracas.engine.occupancy import (
    are_adjacent,
    compute_axis_gap,
    compute_distance,
    format_distance,
    get_square,
    get_square_name,
    move_to_free_square,
    rebuild_board_occupancy,
)
from fracas.engine.reach import has_line_of_effect
from fracas.engine.zones import compute_difficult_squares
from fracas.grid.board import BLOCKED, EMPTY, Board
from fracas.grid.layout import TERRAIN_CLIMB, TERRAIN_HAZARD, TERRAIN_WATER
from fracas.grid.paths import (
    IMPASSABLE,
    STEP_COST,
    UNLIMITED_BUDGET,
    MovementCosts,
    compute_step_cost,
)
from fracas.grid.squares import NO_SQUARE, encode_direction, format_square


@final
class MoveAllowance:
    """The terms of a move that an ability grants. `budget` is in half squares."""

    def __init__(self, budget: i64, mode: str) -> None:
        self.budget = budget
        self.mode = mode
        self.ignores_terrain = False
        self.provokes = True


def get_movement_costs(
    fight: Fight, mover: Fighter, allowance: MoveAllowance | None = None
) -> MovementCosts:
    """Return the fight's shared `MovementCosts`, reconfigured for `mover`."""
    movement_rules = fight.movement_rules
    costs = movement_rules.movement_costs
    costs.size = mover.size_in_squares
    costs.diagonal_cost = movement_rules.diagonal_cost
    costs.can_wait = False
    costs.feared_square = NO_SQUARE
    movement_rules.configure_movement_costs(mover, costs)
    if mover.height or mover.swim:
        costs.water_surcharge = 0
    if mover.height or mover.climb:
        costs.climb_surcharge = 0
    ignores_terrain = allowance is not None and allowance.ignores_terrain
    if mover.height or ignores_terrain or sum_adjustments(fight, mover, IGNORES_DIFFICULT_TERRAIN):
        costs.difficult_surcharge = 0
    if ignores_terrain:
        costs.crowd_surcharge = 0
    costs.difficult_squares = None
    if fight.adjustment_mask & CREATES_ZONE and costs.difficult_surcharge:
        costs.difficult_squares = compute_difficult_squares(fight, mover)
    return costs


def find_fear_source_square(fight: Fight, mover: Fighter) -> i64:
    frightened = mover.find_effect("frightened")
    source = None if frightened is None else frightened.source
    return i64(NO_SQUARE) if source is None else get_square(fight.get_board(), source)


def get_terrain_speed(mover: Fighter, terrain: i64) -> i64:
    if mover.height:
        return get_effective_speed(mover, mover.get_fly_speed())
    if terrain & TERRAIN_WATER and mover.swim:
        return get_effective_speed(mover, mover.swim)
    if terrain & TERRAIN_CLIMB and mover.climb:
        return get_effective_speed(mover, mover.climb)
    return get_effective_speed(mover, mover.speed)


def get_max_speed(mover: Fighter) -> i64:
    ground_speed = max(mover.speed, max(mover.swim, mover.climb))
    return get_effective_speed(mover, mover.get_fly_speed() if mover.height else ground_speed)


def get_remaining_budget(
    fight: Fight, mover: Fighter, reserved_ability: Ability | None = None
) -> i64:
    """Return the half squares that `mover` can move now, and still afford `reserved_ability`."""
    movement_rules = fight.movement_rules
    if movement_rules.find_move_violation(mover) is not None:
        return 0
    return movement_rules.get_movement_budget(mover, get_max_speed(mover), reserved_ability)


def get_step_direction(board: Board, square: i64, next_square: i64) -> i64:
    width = board.layout.width
    delta_y = next_square // width - square // width
    return encode_direction(next_square - square - delta_y * width, delta_y)


def count_affordable_steps(
    fight: Fight,
    mover: Fighter,
    movement_costs: MovementCosts,
    route: vec[i64],
    stops_at_budget: bool = False,
) -> tuple[i64, i64]:
    """Return (steps of `route` that `mover` can afford and stop after, cost of the whole route).

    With `stops_at_budget`, the cost omits the steps after the first that it cannot afford.
    """
    board = fight.get_board()
    square = get_square(board, mover)
    step_count: i64 = 0
    total_cost: i64 = 0
    is_affordable = True
    last_speed: i64 = -1
    budget: i64 = 0
    for index in range(len(route)):
        next_square = route[index]
        direction = get_step_direction(board, square, next_square)
        cost = compute_step_cost(board, movement_costs, square, direction)
        if cost == IMPASSABLE or board.get_occupancy(next_square) >= BLOCKED:
            break
        total_cost += cost
        speed = get_terrain_speed(mover, board.layout.terrain[next_square])
        if speed != last_speed:
            last_speed = speed
            budget = fight.movement_rules.get_movement_budget(mover, speed, reserved_ability=None)
        is_affordable = is_affordable and total_cost <= budget
        if stops_at_budget and not is_affordable:
            break
        if is_affordable and board.get_occupancy(next_square) == EMPTY:
            step_count = index + 1
        square = next_square
    return step_count, total_cost


def walk_route(
    fight: Fight,
    mover: Fighter,
    route: vec[i64],
    step_count: i64,
    is_forced: bool = False,
    allowance: MoveAllowance | None = None,
) -> None:
    """Move `mover` along the first `step_count` steps of `route`, stopping early if it must.

    The board must be marked by `rebuild_board_occupancy`. A move with `is_forced` (a GM override)
    ignores the movement budget, and one with an `allowance` spends that instead.
    """
    board = fight.get_board()
    movement_rules = fight.movement_rules
    costs = get_movement_costs(fight, mover, allowance)
    mode = MODE_WALK if allowance is None else allowance.mode
    provokes = allowance is None or allowance.provokes
    has_listener = has_step_listener(fight)
    distance: i64 = 0
    start_square = square = last_free_square = get_square(board, mover)
    total_cost: i64 = 0
    needs_refresh = False
    safe_step_count = compute_nearest_enemy_distance(fight, mover) - 1
    for index in range(step_count):
        next_square = route[index]
        x, y = next_square % board.layout.width, next_square // board.layout.width
        terrain = board.layout.terrain[next_square]
        speed = get_terrain_speed(mover, terrain)
        requires_check = terrain & TERRAIN_HAZARD != 0 and requires_terrain_check(mover, terrain)
        has_provoked = (
            provokes
            and index >= safe_step_count
            and resolve_opportunity_attacks(fight, mover, x, y, mover.height)
        )
        if has_provoked or needs_refresh:
            needs_refresh = False
            safe_step_count = 0
            rebuild_board_occupancy(fight, mover)
            costs = get_movement_costs(fight, mover, allowance)
            speed = get_terrain_speed(mover, terrain)
            if fight.over or get_square(board, mover) != square:
                last_free_square = get_square(board, mover)
                break
        cost = compute_step_cost(
            board, costs, square, get_step_direction(board, square, next_square)
        )
        if allowance is None:
            budget = movement_rules.get_movement_budget(mover, speed, reserved_ability=None)
        else:
            budget = allowance.budget - total_cost
        is_affordable = movement_rules.can_move(mover) and cost <= budget
        if cost == IMPASSABLE or not (is_affordable or (is_forced and mover.is_in_fight())):
            break
        mark = board.get_occupancy(next_square)
        if mark >= BLOCKED or (mark != EMPTY and index == step_count - 1):
            if fight.watched:
                fight.log.tell(f"Something is in {mover.name}'s way", mover)
            break
        if allowance is None:
            movement_rules.spend_movement(mover, cost, speed)
        total_cost += cost
        if requires_check and not fight.rules.check(
            mover, movement_rules.climbing_stat, board.layout.dc_by_square[next_square]
        ):
            break
        origin_x, origin_y = mover.x, mover.y
        mover.x, mover.y = x, y
        distance += movement_rules.square_size
        if mode != MODE_FORCED:
            add_moved_distance(fight, mover, origin_x, origin_y, movement_rules.square_size)
        square = next_square
        last_free_square = next_square if mark == EMPTY else last_free_square
        displacement_count = fight.displacement_count
        movement_rules.handle_square_entered(mover)
        needs_refresh = requires_check or displacement_count != fight.displacement_count
        if has_listener:
            dispatch_step_events(fight, mover, origin_x, origin_y, mode != MODE_FORCED)
            needs_refresh = True
            if get_square(board, mover) != square:
                last_free_square = get_square(board, mover)
                break
        fog = fight.log.fog if fight.is_live else None
        if fog is not None and fog.handle_step(mover) and mark == EMPTY and mode != MODE_FORCED:
            break
    if last_free_square != get_square(board, mover):
        mover.x = last_free_square % board.layout.width
        mover.y = last_free_square // board.layout.width
        move_to_free_square(fight, mover)
        movement_rules.handle_square_entered(mover)
    if fight.watched and get_square(board, mover) != start_square:
        fight.log.add_detail(format_distance(fight, total_cost))
        log_position(fight, mover, f"moves from {get_square_name(board, start_square)} to")
    if total_cost:
        release_out_of_reach_grapples(fight, mover)
        if allowance is None:
            movement_rules.handle_move_finished(mover)
        elif mode == MODE_FORCED:
            movement_rules.handle_forced_move(mover)
        dispatch_moved_event(fight, mover, distance, mode)


def compute_nearest_enemy_distance(fight: Fight, mover: Fighter) -> i64:
    min_distance: i64 = UNLIMITED_BUDGET
    for enemy in fight.fighters:
        if enemy.side != mover.side and enemy.status <= STATUS_FALLEN:
            min_distance = min(min_distance, compute_distance(mover, mover.x, mover.y, enemy))
    return min_distance


def requires_terrain_check(mover: Fighter, terrain: i64) -> bool:
    can_swim = terrain & TERRAIN_WATER != 0 and mover.swim != 0
    can_climb = terrain & TERRAIN_CLIMB != 0 and mover.climb != 0
    return not (mover.height or can_swim or can_climb)


def resolve_opportunity_attacks(fight: Fight, mover: Fighter, x: i64, y: i64, height: i64) -> bool:
    """Offer an opportunity attack to each enemy whose reach `mover` leaves by this step.

    Return whether any enemy was offered one.
    """
    if not fight.movement_rules.has_opportunity_attacks or (mover.flyby and mover.height > 0):
        return False
    has_provoked = False
    for enemy in fight.fighters:
        is_enemy = enemy.side != mover.side and enemy.status <= STATUS_FALLEN
        if is_enemy and are_adjacent(mover, enemy):
            size = mover.size_in_squares
            height_gap = compute_axis_gap(height, size, enemy.height, enemy.size_in_squares)
            leaves_reach = height_gap > 1 or compute_distance(mover, x, y, enemy) > 1
            can_attack = enemy.can_act() and fight.movement_rules.can_move(mover) and not fight.over
            if (
                leaves_reach
                and can_attack
                and has_line_of_effect(fight, enemy, enemy.x, enemy.y, mover)
            ):
                has_provoked = True
                fight.movement_rules.offer_opportunity_attack(enemy, mover)
    return has_provoked


def move_away_without_grid(fight: Fight, mover: Fighter, enemies: tuple[Fighter, ...]) -> None:
    """Leave the reach of `enemies`, which is the only move that has an effect without a grid."""
    movement_rules = fight.movement_rules
    for enemy in enemies:
        if movement_rules.can_move(mover) and not fight.over and enemy.side != mover.side:
            movement_rules.offer_opportunity_attack(enemy, mover)
    if movement_rules.can_move(mover):
        if fight.watched:
            fight.log.tell(f"{mover.name} moves away", mover)
        release_grapples(fight, mover)
        movement_rules.handle_move_finished(mover)


def log_position(fight: Fight, mover: Fighter, verb_phrase: str) -> None:
    """Log the position of `mover`, as a secret if it is hidden from all the players' fighters."""
    text = f"{mover.name} {verb_phrase} {format_square(mover.x, mover.y)}"
    if mover.height:
        text += f", {format_distance(fight, mover.height * STEP_COST)} up"
    is_secret, fog = is_hidden_from_players(fight, mover), fight.log.fog
    if fog is None:
        fight.log.tell(text, mover, is_secret=is_secret)
    else:
        fog.log_position(mover, text, is_secret)


def is_hidden_from_players(fight: Fight, fighter: Fighter) -> bool:
    has_observer = False
    for observer in fight.fighters:
        if observer.get_controller() and observer.is_in_fight():
            if not fight.movement_rules.is_hidden_from_observer(observer, fighter):
                return False
            has_observer = True
    return has_observer and not fighter.get_controller()


def find_removable_prone(fighter: Fighter) -> ActiveEffect | None:
    """Return the prone effect on `fighter` if standing up would end it, or None."""
    prone = fighter.find_effect("prone") if fighter.effects else None
    return prone if prone is not None and prone.until == UNTIL_REMOVED else None


def can_stand_up(fight: Fight, mover: Fighter) -> bool:
    movement_rules = fight.movement_rules
    speed = get_effective_speed(mover, mover.speed)
    if find_removable_prone(mover) is None or movement_rules.find_move_violation(mover) is not None:
        return False
    budget = movement_rules.get_movement_budget(mover, speed, reserved_ability=None)
    return budget >= movement_rules.get_stand_up_cost(mover)


def stand_up(fight: Fight, mover: Fighter) -> None:
    cost = fight.movement_rules.get_stand_up_cost(mover)
    fight.movement_rules.spend_movement(mover, cost, get_effective_speed(mover, mover.speed))
    prone = find_removable_prone(mover)
    while prone is not None:
        remove_effect(fight, mover, prone)
        prone = find_removable_prone(mover)


def release_out_of_reach_grapples(fight: Fight, mover: Fighter) -> None:
    """End each grapple involving `mover` whose target is beyond the grappler's reach."""
    if not fight.has_effects:
        return
    for owner in fight.fighters:
        if len(owner.effects) == 0:
            continue
        for active_effect in owner.effects:
            grappler = active_effect.source
            if (
                active_effect.until == UNTIL_ESCAPED
                and not active_effect.is_detached
                and grappler is not None
                and mover in (owner, grappler)
            ):
                abilities = (*grappler.attacks, *grappler.abilities)
                max_reach = max([0] + [compute_hold_distance(ability) for ability in abilities])
                reach: i64 = max(1, max_reach // int(fight.movement_rules.square_size))
                if compute_distance(grappler, grappler.x, grappler.y, owner) > reach:
                    remove_effect(fight, owner, active_effect)


def compute_hold_distance(ability: Ability) -> int:
    """Return the reach of `ability`, or its range if it grapples at that range."""
    is_grapple = any(step.applies_grapple for step in ability.list_nested_abilities())
    return max(ability.reach, ability.range) if is_grapple else ability.reach


def drop_thrown_weapon(
    fight: Fight, weapon: Ability, thrower: Fighter, target: Fighter | None
) -> None:
    """Add `weapon` to `fight.dropped_weapons`. By ruling, it lands on the targeted square.

    That holds for a hit and for a miss.
    """
    x, y = (thrower.x, thrower.y) if target is None else (target.x, target.y)
    if thrower.target_square != NO_SQUARE:
        width = fight.get_board().layout.width
        x, y = thrower.target_square % width, thrower.target_square // width
    fight.dropped_weapons = (*fight.dropped_weapons, (weapon, int(x), int(y)))
