"""Ability usage limits common to all games: predicates, costs, uses and recharge."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from fracas.engine.ability import Ability
from fracas.engine.adjustments import sum_ability_adjustments
from fracas.engine.context import AbilityContext, get_context
from fracas.engine.effect import MANA_DISCOUNT
from fracas.engine.fight import Fight
from fracas.engine.fighter import AbilityUsage, Fighter
from fracas.engine.pool_definition import REFILL_ROUND, refill_pools
from fracas.engine.questions import Question

MAX_OFFERED_COUNT: Final = 200


def find_ability_usage(user: Fighter, ability: Ability) -> AbilityUsage | None:
    for usage in user.ability_usages:
        if usage.ability is ability or usage.ability.usage_key == ability.usage_key:
            return usage
    return None


def compute_mana_cost(fight: Fight, user: Fighter, ability: Ability) -> i64:
    if not ability.mana:
        return 0
    return max(0, ability.mana - sum_ability_adjustments(fight, user, ability, MANA_DISCOUNT))


def find_limit_violation(fight: Fight, user: Fighter, ability: Ability) -> str | None:
    """Return a message for the limit that prevents `user` from using `ability`, or None."""
    if not ability.is_limited:
        return None
    if ability.predicate is not None or ability.costs:
        violation = find_context_violation(get_context(fight, user, ability), ability)
        if violation is not None:
            return violation
    if user.mana < compute_mana_cost(fight, user, ability):
        return "there is not enough mana left"
    usage = find_ability_usage(user, ability)
    if usage is None:
        return None
    if usage.needs_recharge:
        return "it has not recharged"
    if 0 < ability.uses <= usage.use_count:
        return "it has no uses left"
    if 0 < ability.per_round <= usage.round_use_count:
        return "its uses for this round are spent"
    if usage.last_used_turn == fight.turn and 0 < ability.per_turn <= usage.turn_use_count:
        return "its uses for this turn are spent"
    return None


def find_context_violation(context: AbilityContext, ability: Ability) -> str | None:
    predicate = ability.predicate
    if predicate is not None and not predicate.evaluate(context):
        if ability.when:
            return "not now"
        return predicate.get_requirement("it can be used only while")
    for cost in ability.costs:
        min_count, max_count = cost.compute_payable_range(context)
        if min_count > max_count:
            return f"it has too little {cost.pool_name}" if not ability.when else "not now"
    return None


def list_payable_counts(context: AbilityContext, ability: Ability) -> tuple[str, ...]:
    """Return the amounts that the user can choose to spend, if `ability` has a variable cost."""
    if not ability.costs or not ability.costs[0].is_variable:
        return ()
    min_count, max_count = ability.costs[0].compute_payable_range(context)
    max_count = min(max_count, min_count + MAX_OFFERED_COUNT - 1)
    return tuple([str(count) for count in range(min_count, max_count + 1)])


def pay_costs(context: AbilityContext, ability: Ability) -> None:
    """Pay the pool costs of `ability`. Formulas see the payment of the first."""
    counts = () if context.chosen_count else list_payable_counts(context, ability)
    if len(counts) > 1:
        question = Question(context.user, "amount", counts, counts[0])
        question.ability = ability
        question.targets = () if context.target is None else context.target.alone
        if context.fight.watched:
            pool_name = ability.costs[0].pool_name
            question.text = (
                f"How much {pool_name} does {context.user.name} spend on {ability.name}?"
            )
        answer = context.fight.ask(question)
        context.chosen_count = int(answer) if answer in counts else 0
    for cost in ability.costs:
        count, _ = cost.compute_payable_range(context)
        is_first = cost is ability.costs[0]
        if is_first and context.chosen_count:
            count = context.chosen_count
        total = cost.pay(context, count)
        if is_first:
            context.spent_count, context.spent_total = count, total


def consume_ability_use(fight: Fight, user: Fighter, ability: Ability) -> None:
    """Deduct the mana and pool costs of `ability`, and increment its usage counters."""
    if not ability.is_limited:
        return
    user.mana = max(0, user.mana - compute_mana_cost(fight, user, ability))
    if ability.costs:
        pay_costs(get_context(fight, user, ability), ability)
    if not (
        ability.uses or ability.per_round or ability.per_turn or ability.recharge or ability.mana
    ):
        return
    usage = find_ability_usage(user, ability)
    if usage is None:
        usage = AbilityUsage(ability)
        user.ability_usages = (*user.ability_usages, usage)
    is_same_turn = usage.last_used_turn == fight.turn
    usage.turn_use_count = usage.turn_use_count + 1 if is_same_turn else i64(1)
    usage.last_used_turn = fight.turn
    usage.round_use_count += 1
    usage.use_count += 1
    usage.needs_recharge = ability.recharge > 0


def refresh_round_limits(fighter: Fighter) -> None:
    """Reset the per-round usage counters of `fighter`. Each game decides when to call this."""
    for usage in fighter.ability_usages:
        usage.round_use_count = 0
    if fighter.pool_definitions:
        refill_pools(fighter, REFILL_ROUND)


def roll_recharges(fight: Fight, fighter: Fighter) -> None:
    for usage in fighter.ability_usages:
        if usage.needs_recharge:
            usage.needs_recharge = fight.die(fighter, "recharge", sides=6) < usage.ability.recharge
            if fight.watched:
                result_text = "does not recharge" if usage.needs_recharge else "recharges"
                text = f"{fighter.name}'s {usage.ability.name} {result_text}"
                fight.log.tell(text, fighter, is_secret=not fighter.get_controller())
