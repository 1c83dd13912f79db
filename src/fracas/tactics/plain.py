"""The `plain` baseline bot: it only attacks the weakest enemy with its first attack."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from fracas.engine.ability import Ability
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.questions import AnswerProvider, Question
from fracas.engine.using import use_ability
from fracas.engine.violations import find_use_violation, find_weakest_target
from fracas.tactics import approach

# Abilities can refund actions, so cap the loop to guarantee that a turn ends.
MAX_ACTIONS_PER_TURN: Final = 1000


@final
class PlainBot(AnswerProvider):
    """Attacks the weakest enemy, and gives the default answer to every question."""

    def __init__(self) -> None:
        self.planner: Final = approach.ApproachPlanner()

    def should_offer_reaction(self, fighter: Fighter, is_resource_free: bool) -> bool:
        return is_resource_free

    def answer_questions(self, questions: tuple[Question, ...]) -> Question | None:
        question = questions[0]
        question.answer = question.default_answer
        return question

    def take_actions(self, fight: Fight, fighter: Fighter, turn: i64) -> None:
        """Attack as many times as `turn` allows."""
        attempt_count: i64 = 0
        weapons = fighter.attacks or fighter.list_weapons()
        if not weapons:
            return
        weapon = weapons[0]
        while not fight.over and fight.turn == turn and attempt_count < MAX_ACTIONS_PER_TURN:
            attempt_count += 1
            if not (fighter.attacks or weapon in fighter.list_weapons()):
                return
            fight.rules.prepare_ability(fighter, weapon)
            if find_use_violation(fight, fighter, weapon) is not None:
                return
            if fight.uses_grid:
                if not self.attack_or_approach_enemy(fight, fighter, weapon):
                    return
                continue
            target = find_weakest_target(fight, fighter, weapon)
            if target is None:
                return
            execute_bot_attack(fight, fighter, weapon, target)

    def attack_or_approach_enemy(self, fight: Fight, fighter: Fighter, weapon: Ability) -> bool:
        """Attack, or take one step towards an attack. Return False if nothing can be done."""
        planner = self.planner
        step_type = planner.plan_step(fight, fighter, weapon)
        target = planner.target
        if step_type != approach.STEP_ATTACK or target is None:
            return planner.execute_step(fight, fighter, step_type)
        execute_bot_attack(fight, fighter, weapon, target)
        return True


def execute_bot_attack(fight: Fight, fighter: Fighter, weapon: Ability, target: Fighter) -> None:
    fight.rules.assign_joint_attackers(fighter, weapon, target)
    use_ability(fight, fighter, weapon, target.alone)
