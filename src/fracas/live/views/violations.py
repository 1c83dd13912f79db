"""Rewords a refusal that quotes a sheet's test, which the engine has only as source text."""

from fracas.engine.ability import Ability
from fracas.engine.context import AbilityContext
from fracas.engine.fighter import Fighter
from fracas.engine.formula import Formula
from fracas.engine.variables import StateTest
from fracas.live.live_fight import LiveFight
from fracas.sheets.ability_index import iter_reachable_abilities
from fracas.sheets.formula_parser import has_dice
from fracas.sheets.predicates import reads_target

SHORTAGE_PREFIX = "it has too little "


def describe_failed_test(
    live_fight: LiveFight, user: Fighter, ability: Ability, predicate: Formula
) -> str:
    """Return the parts of `predicate` that fail for `user`, or else those about the target."""
    # The descriptions are slow to import, and most commands need none.
    from fracas.descriptions.formula_terms import list_conjuncts
    from fracas.descriptions.grammar import Noun
    from fracas.live.views.stat_block import describe_live_fighter

    conjuncts = list_conjuncts(predicate)
    context = AbilityContext(live_fight.fight, user, ability)
    # Evaluating dice would use up a roll.
    undecided = [test for test in conjuncts if reads_target(test) or has_dice(test)]
    failed = [test for test in conjuncts if test not in undecided and not test.evaluate(context)]
    narrator = describe_live_fighter(live_fight, user).narrator.copy_with(user=Noun(user.name))
    text = narrator.describe_predicates(failed or undecided or conjuncts)
    if text == "never":
        return "its level or features do not allow it"
    return f"it can be used only if {text}"


def describe_violation(live_fight: LiveFight, user: Fighter, violation: str | None) -> str | None:
    """Return `violation` in a stat block's words, if it is a failed test on `user`'s sheet."""
    if violation and violation.startswith(SHORTAGE_PREFIX):
        pools = live_fight.sheet_overrides.get_sheet(user).pools
        name = violation.removeprefix(SHORTAGE_PREFIX)
        if any(
            pool.hidden and pool.refill == "turn" and pool.name.casefold() == name for pool in pools
        ):
            # Such a pool is a limit that several abilities share.
            return f"its uses of {name} for this turn are spent"
    abilities = (*user.list_weapons(), *user.list_abilities()) if violation else ()
    for ability in iter_reachable_abilities(abilities):
        for predicate in (ability.predicate, ability.target_predicate):
            if predicate and predicate.requirement == violation:
                # "Only while prone" reads well, but "only while form" does not.
                is_plain = isinstance(predicate, StateTest) and predicate.text == predicate.state
                if not is_plain or predicate.text not in live_fight.encounter.vocabulary.conditions:
                    return describe_failed_test(live_fight, user, ability, predicate)
    return violation
