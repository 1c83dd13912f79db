"""The evaluating bot behind the `sensible`, `reckless` and `cautious` tactics."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from fracas.engine import movement
from fracas.engine.effect import CREATES_ZONE
from fracas.engine.fighter import Fighter
from fracas.engine.questions import NO, Question
from fracas.engine.using import use_ability
from fracas.engine.violations import find_target_violation, find_use_violation
from fracas.grid.paths import STEP_COST, UNLIMITED_BUDGET, PathGoal
from fracas.grid.squares import NO_SQUARE
from fracas.tactics import approach
from fracas.tactics.action_selection import ActionSelector
from fracas.tactics.answers import AnswerSelector
from fracas.tactics.belief_state import BeliefState
from fracas.tactics.bot_policy import NO_ANSWER
from fracas.tactics.candidate_actions import CandidateAction
from fracas.tactics.fighter_info import ROLE_ENEMY, FighterInfo
from fracas.tactics.plain import MAX_ACTIONS_PER_TURN
from fracas.tactics.positioning import (
    select_approach_weapon,
    should_defer_approach,
    should_hold_position,
    try_take_off,
    try_walk_to_goal,
)
from fracas.tactics.retreat import estimate_opportunity_damage, try_retreat
from fracas.tactics.square_selection import SquareSelector
from fracas.tactics.zone_avoidance import (
    is_in_recurring_zone,
    is_zone_damage_tolerable,
    leave_harmful_zones,
)

# An action that leaves fewer half squares of movement is compared with a move to safety.
MIN_SPARE_BUDGET: Final = 2 * STEP_COST


@final
class SensibleBot:
    """Selects actions and answers by their estimated value in its `BeliefState`."""

    def __init__(self, belief: BeliefState) -> None:
        self.fight = belief.fight
        self.policy = belief.policy
        self.belief = belief
        self.selector = ActionSelector(self.belief)
        self.grid_targeter: Final = self.selector.grid_targeter
        self.answer_selector = AnswerSelector(self.selector.evaluator, self.selector.ranker)
        self.planner = approach.ApproachPlanner(is_selective=True)
        self.square_selector = SquareSelector(belief)
        # The target of the bot's last default attack, and the bot's own HP at that time.
        self.previous_target: Fighter | None = None
        self.hp_at_previous_attack: i64 = 0

    def take_actions(self, fighter: Fighter, turn: i64) -> None:
        """Take the best action repeatedly, then use what remains of the turn."""
        fight, selector = self.fight, self.selector
        actor = self.belief.get_fighter_info(fighter)
        selector.begin_turn()
        self.previous_target = None
        self.planner.discard_remaining_route()
        for _ in range(MAX_ACTIONS_PER_TURN):
            self.belief.invalidate_view()
            if fight.over or fight.turn != turn or not fighter.can_act():
                break
            if not self.take_next_action(actor):
                if fight.adjustment_mask & CREATES_ZONE and fight.uses_grid:
                    self.leave_recurring_zone(fighter)
                break
        self.belief.invalidate_view()

    def leave_recurring_zone(self, fighter: Fighter) -> None:
        """Leave a zone that would harm `fighter` again, if that costs nothing."""
        fight = self.fight
        if fight.over or not is_in_recurring_zone(fight, fighter):
            return
        self.belief.update_view(fighter)
        can_move = fight.movement_rules.find_move_violation(fighter) is None
        if can_move and not estimate_opportunity_damage(self.belief, fighter):
            leave_harmful_zones(fight, fighter, self.policy.get_free_movement(fighter))

    def take_next_action(self, actor: FighterInfo) -> bool:
        """Take one action or movement step. Return False if there is nothing to do."""
        fight, selector, fighter = self.fight, self.selector, actor.fighter
        if fight.uses_grid and fighter.effects and movement.can_stand_up(fight, fighter):
            movement.stand_up(fight, fighter)
            return True
        if fight.uses_grid and fighter.get_fly_speed() and try_take_off(self.belief, actor):
            return True
        if self.try_repeat_attack(actor):
            return True
        self.grid_targeter.has_failed_route = False
        while self.select_action(actor):
            candidate, target = selector.best_candidate, selector.best_target
            assert candidate is not None and target is not None, "select_action set no result"
            if selector.origin_square != NO_SQUARE:
                if self.try_walk_to_origin(fighter, candidate):
                    return True
                continue
            if self.policy.try_alternative_action(
                fighter, candidate, target.fighter, selector.best_value, self.belief
            ):
                return True
            if not selector.requires_movement:
                if not (fight.uses_grid and self.try_reposition_instead(actor, candidate)):
                    self.execute_candidate(actor, candidate, target)
                return True
            if self.try_walk_to_target(actor, candidate, target):
                return True
        is_out_of_range = False
        default_attack = actor.profile.default_attack
        if fight.uses_grid and default_attack is not None:
            if fight.dropped_weapons and self.policy.try_retrieve_weapon(fighter):
                return True
            if not (
                self.grid_targeter.is_square_final
                or should_hold_position(self.belief, actor)
                or should_defer_approach(self.belief, actor, default_attack)
            ):
                self.planner.ignores_hiding = self.belief.should_ignore_hiding(fighter)
                self.planner.min_enemy_distance = self.belief.get_enemy_distance(fighter)
                weapon = select_approach_weapon(self.belief, actor, default_attack.ability)
                step_type = self.planner.plan_step(fight, fighter, weapon)
                is_halted = step_type == approach.STEP_WALK and not self.limit_advance(actor)
                if not is_halted and self.planner.execute_step(fight, fighter, step_type):
                    return True
                is_out_of_range = step_type == approach.STEP_NONE
            if self.try_evasive_move(actor, default_attack, is_out_of_range):
                return True
        if fight.over:
            return False
        return self.policy.try_fallback_action(fighter, is_out_of_range, self.belief)

    def limit_advance(self, actor: FighterInfo) -> bool:
        """Cut the planned route where it becomes too exposed. Return whether a step remains."""
        planner = self.planner
        step_count = self.square_selector.count_advance_steps(
            actor, planner.route, planner.step_count
        )
        self.grid_targeter.is_square_final = 0 < step_count < planner.step_count
        planner.step_count = step_count
        return step_count > 0

    def try_evasive_move(
        self, actor: FighterInfo, attack: CandidateAction, is_out_of_range: bool
    ) -> bool:
        """Spend spare movement to keep away from enemies. Return whether `actor` moved."""
        weights = actor.weights
        if self.grid_targeter.is_square_final:
            return False
        distance_percent = weights.hero_retreat if actor.is_player_controlled else weights.retreat
        if distance_percent and try_retreat(self.belief, actor.fighter, attack, distance_percent):
            return True
        self.grid_targeter.is_square_final = (
            not is_out_of_range
            and self.square_selector.try_reposition(actor, UNLIMITED_BUDGET, attack_value=0)
        )
        return self.grid_targeter.is_square_final

    def try_reposition_instead(self, actor: FighterInfo, candidate: CandidateAction) -> bool:
        """Spend the turn's last actions on a move, if that is worth more than `candidate`."""
        selector = self.selector
        if (
            not actor.is_player_controlled
            or self.grid_targeter.is_square_final
            or candidate.preference_rank
        ):
            return False
        spare_budget = movement.get_remaining_budget(self.fight, actor.fighter, candidate.ability)
        self.grid_targeter.is_square_final = (
            spare_budget < MIN_SPARE_BUDGET
            and self.square_selector.try_reposition(actor, spare_budget, selector.best_value)
        )
        return self.grid_targeter.is_square_final

    def try_repeat_attack(self, actor: FighterInfo) -> bool:
        """Repeat the last default attack, unless its target is at 0 HP or the bot's HP changed."""
        fight, fighter = self.fight, actor.fighter
        enemy, default_attack = self.previous_target, actor.profile.default_attack
        self.previous_target = None
        if enemy is None or default_attack is None:
            return False
        if enemy.hp == 0 or fighter.hp != self.hp_at_previous_attack:
            return False
        weapon = default_attack.ability
        if find_use_violation(fight, fighter, weapon) is not None:
            return False
        if find_target_violation(fight, fighter, weapon, enemy) is not None:
            return False
        self.previous_target = enemy
        use_ability(fight, fighter, weapon, enemy.alone)
        return True

    def select_action(self, actor: FighterInfo) -> bool:
        """Run the selector with logging off, since computing advantage would add log details."""
        fight = self.fight
        was_logging, fight.watched = fight.watched, False
        is_selected = self.selector.select_action(actor)
        fight.watched = was_logging
        return is_selected

    def execute_candidate(
        self, actor: FighterInfo, candidate: CandidateAction, target: FighterInfo
    ) -> None:
        fight, fighter, ability = self.fight, actor.fighter, candidate.ability
        if fight.uses_grid and self.try_retreat_before_attack(actor, candidate):
            return
        was_logging, fight.watched = fight.watched, False
        targets = self.selector.resolve_targets(actor, candidate, target)
        fight.watched = was_logging
        self.planner.discard_remaining_route()
        candidate.last_used_turn = self.selector.turn_count
        fighter.target_square = self.selector.target_square
        if target.role == ROLE_ENEMY:
            fighter.last_target_id = target.fighter.id
        self.policy.prepare_action(fighter, ability, target.fighter, self.belief)
        self.belief.invalidate_view()
        is_default_attack = candidate is actor.profile.default_attack
        can_repeat = self.policy.can_repeat_attack and not fighter.is_hero
        if is_default_attack and candidate.target_count == 1 and can_repeat:
            self.previous_target, self.hp_at_previous_attack = target.fighter, fighter.hp
        use_ability(fight, fighter, ability, targets)
        if fighter.target_square != NO_SQUARE and not fight.rules.has_pending_ability(fighter):
            fighter.target_square = NO_SQUARE

    def try_retreat_before_attack(self, actor: FighterInfo, candidate: CandidateAction) -> bool:
        """Step out of melee before a ranged default attack, if that costs nothing."""
        fighter = actor.fighter
        if candidate is not actor.profile.default_attack:
            return False
        if self.belief.get_enemy_distance(fighter) > 1:
            return False
        return try_retreat(self.belief, fighter, candidate, actor.weights.retreat)

    def try_walk_to_origin(self, fighter: Fighter, candidate: CandidateAction) -> bool:
        """Walk to the square from which the selector wants to use an area, once per turn."""
        fight, selector = self.fight, self.selector
        selector.last_origin_turn = selector.turn_count
        width = fight.get_board().layout.width
        x, y = selector.origin_square % width, selector.origin_square // width
        budget = self.grid_targeter.get_movement_budget(fighter, candidate)
        self.policy.prepare_action(fighter, candidate.ability, fighter, self.belief)
        return try_walk_to_goal(fight, fighter, PathGoal(x, y, x, y), budget)

    def try_walk_to_target(
        self, actor: FighterInfo, candidate: CandidateAction, target: FighterInfo
    ) -> bool:
        """Walk into range of `target`. If no route exists, exclude it from the next selection."""
        fight, selector, planner = self.fight, self.selector, self.planner
        fighter, ability = actor.fighter, candidate.ability
        budget = self.grid_targeter.get_movement_budget(fighter, candidate)
        planner.may_cross_zones = is_zone_damage_tolerable(self.belief, fighter)
        if planner.plan_route_to_target(fight, fighter, ability, target.fighter, budget):
            end_square = planner.route[planner.step_count - 1]
            if not candidate.preference_rank and self.square_selector.is_charge_too_exposed(
                actor, end_square, selector.best_value
            ):
                self.grid_targeter.is_square_final = True
                return False
            self.policy.prepare_action(fighter, ability, target.fighter, self.belief)
            return planner.execute_step(fight, fighter, approach.STEP_WALK)
        self.grid_targeter.record_failed_route(candidate, target)
        return False

    def answer_question(self, question: Question) -> str:
        fight, belief = self.fight, self.belief
        actor = belief.get_fighter_info(question.respondent)
        if actor.profile.is_ability_forbidden(question.topic) and NO in question.options:
            return NO
        was_logging, fight.watched = fight.watched, False
        answer = self.policy.answer_question(question, belief)
        if answer == NO_ANSWER:
            answer = self.answer_selector.select_answer(actor, question)
        fight.watched = was_logging
        return answer
