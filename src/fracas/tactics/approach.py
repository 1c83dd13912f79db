"""Approach planning: how a bot moves into attack range on a grid."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from fracas.checkpoints import record_work
from fracas.engine import flight, movement
from fracas.engine.ability import Ability
from fracas.engine.doors import is_door_in_reach, toggle_door
from fracas.engine.effect import CHARMED, UNTARGETABLE
from fracas.engine.fight import Fight
from fracas.engine.fighter import STATUS_FALLEN, Fighter
from fracas.engine.limits import find_ability_usage
from fracas.engine.occupancy import compute_distance, get_square, rebuild_board_occupancy
from fracas.engine.sort_keys import MAX_SORT_KEY, build_sort_key, extract_fighter_id
from fracas.engine.using import use_ability
from fracas.engine.violations import find_use_violation, find_weakest_target
from fracas.grid.board import Board
from fracas.grid.layout import NO_DOOR
from fracas.grid.paths import (
    STEP_COST,
    UNLIMITED_BUDGET,
    MovementCosts,
    PathGoal,
    compute_heuristic,
    find_blocking_door,
    find_path,
    reconstruct_path,
)
from fracas.grid.squares import NO_SQUARE
from fracas.tactics.presets import PLAIN_TACTICS_ID, resolve_tactics_id
from fracas.tactics.pursuit_goal import PursuitGoal
from fracas.tactics.reach_goal import WeaponReachGoal
from fracas.tactics.zone_avoidance import find_path_around_zones

# Step types that `ApproachPlanner.plan_step` returns.
STEP_NONE: Final = 0
STEP_ATTACK: Final = 1
STEP_STAND_UP: Final = 2
STEP_FLY: Final = 3
STEP_WALK: Final = 4
STEP_OPEN_DOOR: Final = 5
# No step is possible, and no route to any enemy exists.
STEP_UNREACHABLE: Final = 6

MAX_FAILED_SEARCH_COUNT: Final = 1000


@final
class ApproachPlanner:
    """Plans one step at a time, and stores the step's parameters in attributes."""

    def __init__(self, is_selective: bool = False) -> None:
        self.is_selective = is_selective
        self.ignores_hiding = False
        # A lower bound, which saves a selective planner from testing every enemy.
        self.min_enemy_distance: i64 = 0
        # Whether a selective planner crosses a harmful zone if no other route is within budget.
        self.may_cross_zones = True
        self.target: Fighter | None = None
        self.route = vec[i64]()
        self.step_count: i64 = 0
        # The latest approach's start and route, and the weapon that it is for. A selective planner
        # continues along it until `discard_remaining_route` is called.
        self.approach_start: i64 = NO_SQUARE
        self.approach_route = vec[i64]()
        self.approach_weapon: Ability | None = None
        self.target_height: i64 = 0
        self.door_index: i64 = NO_DOOR
        self.is_board_marked = False
        self.goal: WeaponReachGoal | None = None
        # It refers to `goal`.
        self.pursuit_goal: PursuitGoal | None = None
        # Position keys for which a search found no route, so that it is not repeated.
        self.failed_searches: set[tuple[int, ...]] = set()

    def plan_step(self, fight: Fight, bot: Fighter, weapon: Ability) -> i64:
        """Return a STEP_* towards the weakest enemy reachable this turn, or else the nearest.

        A selective planner approaches only the nearest, and only if no enemy is in reach.
        """
        if bot.effects and movement.can_stand_up(fight, bot):
            return STEP_STAND_UP
        goal = self.prepare_goal(fight, bot, weapon)
        can_move = fight.movement_rules.find_move_violation(bot) is None
        if bot.get_fly_speed() and can_move and self.plan_height_change(fight, bot, goal):
            return STEP_FLY
        if self.is_selective:
            # The selector has already rejected every move that ends in an attack.
            self.target = None
            return (
                STEP_ATTACK
                if self.min_enemy_distance <= goal.reach and goal.has_enemy_in_reach()
                else self.plan_approach(fight, bot, goal, can_move)
            )
        budget: i64 = 0
        if can_move:
            speed = movement.get_max_speed(bot)
            budget = fight.movement_rules.get_movement_budget(bot, speed, weapon)
        max_distance = goal.reach + budget // STEP_COST
        self.target = find_next_weakest_enemy(fight, bot, previous=None, max_distance=max_distance)
        while self.target is not None:
            target = self.target
            is_valid_target = goal.is_valid_target(target)
            if is_valid_target and goal.can_reach_enemy_from(bot.x, bot.y, target):
                return STEP_ATTACK
            if is_valid_target and budget >= STEP_COST and goal.is_within_vertical_reach(target):
                goal.set_target(target)
                if self.plan_route_within_budget(fight, bot, goal, budget):
                    return STEP_WALK
            self.target = find_next_weakest_enemy(fight, bot, target, max_distance)
        step_type = self.plan_approach(fight, bot, goal, can_move)
        if step_type in (STEP_NONE, STEP_UNREACHABLE):
            # Fall back on a long-range attack.
            self.target = find_weakest_target(fight, bot, weapon) if weapon.range else None
        return step_type if self.target is None else i64(STEP_ATTACK)

    def execute_step(self, fight: Fight, bot: Fighter, step_type: i64) -> bool:
        """Execute the planned step unless it is an attack. Return whether anything was done."""
        if step_type == STEP_WALK:
            movement.walk_route(fight, bot, self.route, self.step_count)
        elif step_type == STEP_STAND_UP:
            movement.stand_up(fight, bot)
        elif step_type == STEP_FLY:
            delta_height: i64 = 1 if self.target_height > bot.height else -1
            flight.fly_to_height(fight, bot, bot.height + delta_height)
        elif step_type == STEP_OPEN_DOOR:
            action = fight.movement_rules.get_interaction_action()
            if action is not None:
                use_ability(fight, bot, action, targets=())
            toggle_door(fight, self.door_index, bot)
        elif step_type == STEP_UNREACHABLE and self.is_stalemate(fight):
            fight.over = True
            fight.is_stalemate = True
        return step_type not in (STEP_NONE, STEP_ATTACK, STEP_UNREACHABLE)

    def discard_remaining_route(self) -> None:
        self.approach_start = NO_SQUARE

    def prepare_goal(self, fight: Fight, bot: Fighter, weapon: Ability) -> WeaponReachGoal:
        goal = self.goal = WeaponReachGoal(fight, bot, weapon) if self.goal is None else self.goal
        goal.set_attacker(fight, bot, weapon)
        goal.is_selective, goal.ignores_hiding = self.is_selective, self.ignores_hiding
        self.is_board_marked = False
        return goal

    def plan_route_to_target(
        self, fight: Fight, bot: Fighter, ability: Ability, target: Fighter, budget: i64
    ) -> bool:
        goal = self.prepare_goal(fight, bot, ability)
        goal.set_target(target)
        if not goal.is_within_vertical_reach(target):
            return False
        rebuild_board_occupancy(fight, bot, budget=budget)
        self.is_board_marked = True
        return self.plan_route_within_budget(fight, bot, goal, budget) and self.step_count > 0

    def get_board_with_occupancy(self, fight: Fight, bot: Fighter) -> Board:
        board = fight.get_board() if self.is_board_marked else rebuild_board_occupancy(fight, bot)
        self.is_board_marked = True
        return board

    def find_goal_square(
        self, fight: Fight, bot: Fighter, costs: MovementCosts, goal: PathGoal, budget: i64
    ) -> i64:
        """Return the result of `find_path`. Only a selective planner avoids harmful zones."""
        board = self.get_board_with_occupancy(fight, bot)
        if self.is_selective:
            return find_path_around_zones(fight, bot, costs, goal, budget, self.may_cross_zones)
        return find_path(board, costs, get_square(board, bot), goal, budget)

    def plan_route_within_budget(
        self, fight: Fight, bot: Fighter, goal: WeaponReachGoal, budget: i64
    ) -> bool:
        costs = movement.get_movement_costs(fight, bot)
        if compute_heuristic(costs, goal, bot.x, bot.y) > budget:
            return False
        end_square = self.find_goal_square(fight, bot, costs, goal, budget)
        if end_square == NO_SQUARE:
            return False
        self.route = reconstruct_path(fight.get_board(), end_square)
        self.step_count, _ = movement.count_affordable_steps(fight, bot, costs, self.route)
        return self.step_count == len(self.route)

    def plan_approach(
        self, fight: Fight, bot: Fighter, goal: WeaponReachGoal, can_move: bool
    ) -> i64:
        if not fight.movement_rules.has_nonzero_speed(bot):
            return STEP_UNREACHABLE
        if not can_move:
            return STEP_NONE
        speed = movement.get_max_speed(bot)
        budget = fight.movement_rules.get_movement_budget(bot, speed, reserved_ability=None)
        if budget < STEP_COST:
            return STEP_NONE
        board = fight.get_board()
        square = get_square(board, bot)
        if self.is_selective and self.resume_approach(square, goal.weapon):
            rebuild_board_occupancy(fight, bot, budget=budget)
        else:
            if not self.plan_route_to_any_enemy(fight, bot, goal):
                return STEP_UNREACHABLE
            self.approach_start, self.approach_route = square, self.route
            self.approach_weapon = goal.weapon
        costs = movement.get_movement_costs(fight, bot)
        self.step_count, _ = movement.count_affordable_steps(
            fight, bot, costs, self.route, stops_at_budget=True
        )
        if self.step_count:
            return STEP_WALK
        for next_square in self.route:
            direction = movement.get_step_direction(board, square, next_square)
            self.door_index = find_blocking_door(board, bot.size_in_squares, square, direction)
            if self.door_index != NO_DOOR:
                action = fight.movement_rules.get_interaction_action()
                can_interact = action is None or find_use_violation(fight, bot, action) is None
                can_open = can_interact and is_door_in_reach(fight, bot, self.door_index)
                return STEP_OPEN_DOOR if can_open else STEP_NONE
            square = next_square
        return STEP_NONE

    def resume_approach(self, square: i64, weapon: Ability) -> bool:
        """Set `route` to the part of the latest approach after `square`, if there is one."""
        if self.approach_start == NO_SQUARE or weapon is not self.approach_weapon:
            return False
        previous_square = self.approach_start
        for index in range(len(self.approach_route)):
            if previous_square == square:
                self.route = self.approach_route[index:]
                return True
            previous_square = self.approach_route[index]
        return False

    def plan_route_to_any_enemy(self, fight: Fight, bot: Fighter, goal: WeaponReachGoal) -> bool:
        """Return whether a route exists, with no budget, through doors and mobile fighters."""
        if self.failed_searches and build_search_cache_key(fight, goal) in self.failed_searches:
            return False
        if goal.is_selective and self.plan_pursuit(fight, bot, goal):
            return True
        if not goal.target_all_enemies():
            return False
        if self.plan_unbounded_route(fight, bot, goal):
            return True
        # In darkness, the result also depends on lights and on what allies perceive.
        if len(self.failed_searches) < MAX_FAILED_SEARCH_COUNT and not fight.has_darkness():
            self.failed_searches.add(build_search_cache_key(fight, goal))
        return False

    def plan_pursuit(self, fight: Fight, bot: Fighter, goal: WeaponReachGoal) -> bool:
        """Return whether a quick search finds a route to one of the nearest enemies."""
        pursuit = self.pursuit_goal = self.pursuit_goal or PursuitGoal(goal)
        return pursuit.select_targets() and self.plan_unbounded_route(fight, bot, pursuit)

    def plan_unbounded_route(self, fight: Fight, bot: Fighter, goal: PathGoal) -> bool:
        costs = movement.get_movement_costs(fight, bot)
        costs.can_wait = True
        costs.feared_square = NO_SQUARE
        end_square = self.find_goal_square(fight, bot, costs, goal, UNLIMITED_BUDGET)
        if end_square != NO_SQUARE:
            self.route = reconstruct_path(fight.get_board(), end_square)
        return end_square != NO_SQUARE

    def plan_height_change(self, fight: Fight, bot: Fighter, goal: WeaponReachGoal) -> bool:
        self.target_height = self.compute_target_height(fight, bot, goal)
        if self.target_height == bot.height:
            return False
        delta_height: i64 = 1 if self.target_height > bot.height else -1
        return flight.can_change_height(fight, bot, delta_height)

    def compute_target_height(self, fight: Fight, bot: Fighter, goal: WeaponReachGoal) -> i64:
        """Return a height within reach of the nearest enemy, and airborne if flying is faster."""
        nearest_enemy: Fighter | None = None
        min_distance: i64 = 0
        for enemy in fight.fighters:
            distance = compute_distance(bot, bot.x, bot.y, enemy)
            if goal.is_valid_target(enemy) and (nearest_enemy is None or distance < min_distance):
                nearest_enemy, min_distance = enemy, distance
        if nearest_enemy is None or goal.can_reach_enemy_from(bot.x, bot.y, nearest_enemy):
            return bot.height
        enemy_bottom = nearest_enemy.height
        enemy_top = enemy_bottom + nearest_enemy.size_in_squares - 1
        travel_height: i64 = 1 if bot.get_fly_speed() > bot.speed else 0
        min_height = max(travel_height, enemy_bottom - goal.reach - bot.size_in_squares + 1)
        # Descend only as far as an attack at normal range requires.
        max_height = enemy_top + max(1, goal.reach // 2)
        return max(min_height, min(bot.height, max_height))

    def is_stalemate(self, fight: Fight) -> bool:
        """Return whether no fighter can reach an enemy, and no effect can change the outcome."""
        for fighter in fight.fighters:
            if not fighter.is_in_fight():
                continue
            for active_effect in fighter.effects:
                if active_effect.effect.damage_each_round is not None:
                    return False
            if fighter.flags & (CHARMED | UNTARGETABLE):
                return False
            for weapon in list_damaging_abilities(fight, fighter):
                record_work(len(fight.fighters))
                goal = WeaponReachGoal(fight, fighter, weapon)
                self.is_board_marked = False
                if find_weakest_target(fight, fighter, weapon) is not None:
                    return False
                if (
                    fighter.get_fly_speed()
                    and self.compute_target_height(fight, fighter, goal) != fighter.height
                ):
                    return False
                is_mobile = fight.movement_rules.has_nonzero_speed(fighter)
                if is_mobile and self.plan_route_to_any_enemy(fight, fighter, goal):
                    return False
        return True


def list_damaging_abilities(fight: Fight, fighter: Fighter) -> list[Ability]:
    if resolve_tactics_id(fight, fighter) == PLAIN_TACTICS_ID:
        return list(fighter.list_weapons()[:1])
    return [
        ability
        for ability in (*fighter.list_weapons(), *fighter.abilities)
        if ability.damage is not None
        and not (ability.when or is_ability_depleted(fighter, ability))
    ]


def is_ability_depleted(fighter: Fighter, ability: Ability) -> bool:
    usage = find_ability_usage(fighter, ability)
    is_out_of_uses = usage is not None and 0 < ability.uses <= usage.use_count
    return is_out_of_uses or fighter.mana < ability.mana


def find_next_weakest_enemy(
    fight: Fight, bot: Fighter, previous: Fighter | None, max_distance: i64
) -> Fighter | None:
    """Return the enemy within `max_distance` that follows `previous` in (HP, id) order, or None."""
    if previous is None:
        weakest = fight.find_weakest_enemy(bot)
        if weakest is None or compute_distance(bot, bot.x, bot.y, weakest) <= max_distance:
            return weakest
    record_work(len(fight.fighters))
    previous_key = i64(-1) if previous is None else build_sort_key(previous, -previous.hp)
    side, x, y = bot.side, bot.x, bot.y
    min_sort_key: i64 = MAX_SORT_KEY
    for enemy in fight.fighters:
        if enemy.side != side and enemy.status <= STATUS_FALLEN:
            sort_key = build_sort_key(enemy, -enemy.hp)
            is_next_candidate = previous_key < sort_key < min_sort_key
            if is_next_candidate and compute_distance(bot, x, y, enemy) <= max_distance:
                min_sort_key = sort_key
    if min_sort_key == MAX_SORT_KEY:
        return None
    return fight.fighters[extract_fighter_id(min_sort_key)]


def build_search_cache_key(fight: Fight, goal: WeaponReachGoal) -> tuple[int, ...]:
    bot = goal.user
    coordinates: list[int] = [bot.id, bot.x, bot.y, bot.height, bot.size_in_squares, goal.reach]
    for enemy in fight.fighters:
        if goal.is_valid_target(enemy):
            coordinates += [enemy.x, enemy.y, enemy.height, enemy.size_in_squares]
    return (*coordinates, NO_SQUARE, *fight.toggled_doors)
