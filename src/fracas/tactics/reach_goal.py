"""The pathfinding goal of a bot that moves into attack range."""

from __future__ import annotations

from typing import final

from librt.vecs import append, vec
from mypy_extensions import i64

from fracas.engine.ability import Ability
from fracas.engine.fight import Fight
from fracas.engine.fighter import STATUS_UP, Fighter
from fracas.engine.occupancy import compute_axis_gap, compute_distance, is_unknown_to_mover
from fracas.engine.reach import compute_reach_in_squares, find_reach_violation_at_square
from fracas.engine.violations import find_eligibility_violation
from fracas.grid.paths import PathGoal


@final
class WeaponReachGoal(PathGoal):
    """A pathfinding goal: squares from which `weapon` reaches `target`, or any enemy if None."""

    def __init__(self, fight: Fight, user: Fighter, weapon: Ability) -> None:
        super().__init__(left=0, top=0, right=0, bottom=0)
        self.fight = fight
        self.user = user
        self.weapon = weapon
        self.reach = compute_reach_in_squares(fight, weapon)
        self.target: Fighter | None = None
        self.candidate_targets = vec[Fighter]()
        # Whether to skip fallen enemies and those whose position is unknown to `user`.
        self.is_selective = False
        self.ignores_hiding = False

    def set_attacker(self, fight: Fight, user: Fighter, weapon: Ability) -> None:
        if weapon is not self.weapon:
            self.reach = compute_reach_in_squares(fight, weapon)
        self.fight, self.user, self.weapon = fight, user, weapon

    def set_target(self, target: Fighter) -> None:
        self.target = target
        user_size = self.user.size_in_squares
        self.surround_block(target.x, target.y, target.size_in_squares, user_size, self.reach)

    def target_all_enemies(self) -> bool:
        """Target every valid enemy within vertical reach. Return False if there is none."""
        has_target = False
        self.candidate_targets = vec[Fighter]()
        left, top, right, bottom = self.left, self.top, self.right, self.bottom
        for enemy in self.fight.fighters:
            if self.is_valid_target(enemy) and self.is_within_vertical_reach(enemy):
                self.set_target(enemy)
                self.candidate_targets = append(self.candidate_targets, enemy)
                left = min(left, self.left) if has_target else self.left
                top = min(top, self.top) if has_target else self.top
                right = max(right, self.right) if has_target else self.right
                bottom = max(bottom, self.bottom) if has_target else self.bottom
                has_target = True
        self.left, self.top, self.right, self.bottom = left, top, right, bottom
        self.target = None
        return has_target

    def is_valid_target(self, enemy: Fighter) -> bool:
        is_enemy = enemy.side != self.user.side and enemy.is_in_fight()
        if is_enemy and self.is_selective:
            is_known = self.ignores_hiding or not is_unknown_to_mover(self.user, enemy, self.fight)
            is_enemy = is_known and enemy.status == STATUS_UP
        if not is_enemy:
            return False
        return find_eligibility_violation(self.fight, self.user, self.weapon, enemy) is None

    def is_within_vertical_reach(self, enemy: Fighter) -> bool:
        height, size = self.user.height, self.user.size_in_squares
        gap = compute_axis_gap(height, size, enemy.height, enemy.size_in_squares)
        return gap <= self.reach

    def can_reach_enemy_from(self, x: i64, y: i64, enemy: Fighter) -> bool:
        if compute_distance(self.user, x, y, enemy) > self.reach:
            return False
        fight, user, weapon = self.fight, self.user, self.weapon
        return (
            find_reach_violation_at_square(fight, user, x, y, weapon, enemy, weapon.range) is None
        )

    def has_enemy_in_reach(self) -> bool:
        x, y = self.user.x, self.user.y
        for enemy in self.fight.fighters:
            is_enemy = enemy.side != self.user.side and enemy.status == STATUS_UP
            if is_enemy and self.can_reach_enemy_from(x, y, enemy) and self.is_valid_target(enemy):
                return True
        return False

    def accepts_square(self, x: i64, y: i64) -> bool:
        target = self.target
        if target is not None:
            return self.can_reach_enemy_from(x, y, target)
        size = self.user.size_in_squares
        for enemy in self.candidate_targets:
            gap_x = compute_axis_gap(x, size, enemy.x, enemy.size_in_squares)
            if gap_x <= self.reach and self.can_reach_enemy_from(x, y, enemy):
                return True
        return False
