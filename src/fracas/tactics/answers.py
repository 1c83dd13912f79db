"""A bot's answers to the questions that are the same in every game."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from fracas.engine.ability import Ability
from fracas.engine.context import AbilityContext
from fracas.engine.damage import contains_string
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.pool_definition import NO_POOL, REFILL_ROUND, find_pool_index
from fracas.engine.questions import NO, Question
from fracas.tactics.ability_evaluation import AbilityEvaluator
from fracas.tactics.evaluation import evaluate_effect
from fracas.tactics.fighter_info import ROLE_ABSENT, ROLE_ENEMY, FighterInfo
from fracas.tactics.operation_evaluation import evaluate_granted_use
from fracas.tactics.target_priority import TargetRanker

MIN_VALUE: Final = -(1 << 60)
MAX_EVALUATED_AMOUNT_COUNT: Final = 12


@final
class AnswerSelector:
    """Selects the option with the highest value. Declining is worth 0."""

    def __init__(self, evaluator: AbilityEvaluator, ranker: TargetRanker) -> None:
        self.evaluator: Final = evaluator
        self.belief: Final = evaluator.belief
        self.fight: Final = evaluator.fight
        self.ranker: Final = ranker

    def select_answer(self, actor: FighterInfo, question: Question) -> str:
        ability, topic = question.ability, question.topic
        is_trigger = ability is not None and ability.when != 0 and topic == ability.name
        if ability is None or not (is_trigger or topic in ("target", "choice", "amount", "cure")):
            return question.default_answer
        self.belief.update_view(actor.fighter)
        self.evaluator.reset(find_event_kind(self.fight.context))
        if is_trigger or topic == "amount":
            return self.select_use(actor, ability, question)
        if topic == "target":
            return self.select_target(actor, ability, question)
        if topic == "choice":
            return self.select_choice(actor, question)
        return self.select_cure(question)

    def enter_context(self, actor: FighterInfo, ability: Ability) -> AbilityContext:
        """Evaluate in a copy of the current context, if `ability` is a trigger or a step."""
        current = self.fight.context
        is_copied = current is not None and ability.when != 0 and current.user is actor.fighter
        context = self.evaluator.enter_context(
            actor.fighter, ability, current if is_copied else None
        )
        if current is not None and is_copied:
            context.outer = current.outer
        return context

    def select_use(self, actor: FighterInfo, ability: Ability, question: Question) -> str:
        """Answer whether to use `ability`, in which variant, and for what amount."""
        options = question.options
        option_count = len(options) - (1 if options[-1] == NO else 0)
        best_answer = NO
        best_value: i64 = MIN_VALUE
        sample_count = option_count
        if not question.choices:
            sample_count = min(option_count, MAX_EVALUATED_AMOUNT_COUNT)
        for sample in range(sample_count):
            index = sample * (option_count - 1) // max(1, sample_count - 1)
            variant = question.choices[index] if question.choices else ability
            count = int(options[index]) if option_count > 1 and not question.choices else 0
            value = self.evaluate_use(actor, variant, question, count)
            if value > best_value:
                best_answer, best_value = options[index], value
        is_free = question.default_answer != NO
        is_preferred = self.belief.get_candidate(actor, ability).preference_rank > 0
        is_accepted = best_value > 0 or (best_value == 0 and is_free) or is_preferred
        return best_answer if is_accepted or options[-1] != NO else NO

    def evaluate_use(
        self, actor: FighterInfo, ability: Ability, question: Question, count: i64
    ) -> i64:
        belief, evaluator, outer_context = self.belief, self.evaluator, self.fight.context
        candidate = belief.get_candidate(actor, ability)
        if actor.profile.is_variant_forbidden(ability):
            return MIN_VALUE
        context = self.enter_context(actor, ability)
        if count or not candidate.has_variable_cost:
            context.chosen_count = count
        else:
            context.chosen_count, _ = ability.costs[0].compute_payable_range(context)
        value = -evaluator.compute_use_cost(actor, candidate)
        value += evaluator.sum_over_targets(actor, candidate, question.targets)
        if ability.when and ability.cost and (value > 0 or question.default_answer == NO):
            value += belief.policy.estimate_side_effect_value(actor.fighter, candidate, 0, belief)
        evaluator.state.revert_to(None)
        self.fight.context = outer_context
        return value

    def select_target(self, actor: FighterInfo, ability: Ability, question: Question) -> str:
        belief, evaluator, outer_context = self.belief, self.evaluator, self.fight.context
        candidate = belief.get_candidate(actor, ability)
        self.ranker.prepare_ranking(actor)
        self.enter_context(actor, ability)
        best_name = NO
        max_rank: i64 = -1
        previous: FighterInfo | None = None
        value: i64 = 0
        for target in belief.fighter_infos:
            if target.role != ROLE_ABSENT and contains_string(
                target.fighter.name, question.options
            ):
                if previous is None or not belief.are_interchangeable(previous, target):
                    value = evaluator.sum_over_targets(actor, candidate, target.fighter.alone)
                previous = target
                rank = self.ranker.compute_rank(actor, candidate, target, value)
                is_intended = (target.role == ROLE_ENEMY) == ability.is_harmful
                if rank > max_rank and (rank > 0 or is_intended):
                    best_name, max_rank = target.fighter.name, rank
        evaluator.state.revert_to(None)
        self.fight.context = outer_context
        return best_name

    def select_choice(self, actor: FighterInfo, question: Question) -> str:
        """Choose among the steps of `one_of`, or among the abilities that a grant allows."""
        belief, evaluator, context = self.belief, self.evaluator, self.fight.context
        can_decline = NO in question.options
        best_answer = NO if can_decline else question.default_answer
        best_value: i64 = -1 if can_decline else MIN_VALUE
        for index, ability in enumerate(question.choices):
            candidate = belief.get_candidate(actor, ability)
            if actor.profile.is_variant_forbidden(ability):
                continue
            if context is not None and ability.is_step:
                targets = context.affected_targets
                target = belief.get_fighter_info(targets[0]) if targets else actor
                value = evaluator.evaluate_step(context, actor, candidate, target)
                evaluator.state.revert_to(None)
            else:
                value = evaluate_granted_use(evaluator, context, actor, candidate)
                value //= count_round_points(self.fight, actor.fighter, ability)
            if value > best_value:
                best_answer, best_value = question.options[index], value
        return best_answer

    def select_cure(self, question: Question) -> str:
        belief, best_name = self.belief, question.default_answer
        owner = belief.get_fighter_info(question.targets[0])
        min_value: i64 = 0
        for active_effect in owner.fighter.effects:
            effect = active_effect.effect
            if effect.name in question.options:
                value = evaluate_effect(belief, belief.get_effect_profile(effect), owner)
                if value < min_value:
                    best_name, min_value = effect.name, value
        return best_name


def count_round_points(fight: Fight, user: Fighter, ability: Ability) -> i64:
    """Return what `ability` spends of a pool that refills each round, and at least 1.

    Such points have no price, since they cannot be kept, so they buy the most value per point.
    """
    for cost in ability.costs:
        index = find_pool_index(user, cost.pool_name)
        if index != NO_POOL and user.pool_definitions[index].refill_period == REFILL_ROUND:
            return max(1, cost.compute_payable_range(AbilityContext(fight, user, ability))[0])
    return 1


def find_event_kind(context: AbilityContext | None) -> i64:
    """Return the stage of the innermost event. Only the context of the trigger itself has it."""
    while context is not None and context.event is not None:
        if context.event_kind:
            return context.event_kind
        context = context.outer
    return 0
