"""Field types whose values can depend on the fight: formulas, predicates, pools and costs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import AfterValidator, PlainValidator

from fracas.dice.expression import DiceExpression
from fracas.engine.context import ROLE_SELF, ROLE_TARGET
from fracas.engine.formula import (
    MAX_FORMULA_VALUE,
    BinaryOperation,
    Constant,
    Formula,
    Negation,
    get_formula_term,
)
from fracas.engine.pools import Pool
from fracas.engine.variables import (
    CAUSE_LEVEL,
    CAUSE_MANA,
    AbilityKeywordTest,
    ContextVariable,
    StateTest,
)
from fracas.sheets import fields, formula_names
from fracas.sheets.formula_parser import FormulaParser, attach_text, has_dice, iter_formula_nodes
from fracas.sheets.formula_scope import CURRENT_SCOPE, FormulaScope


def get_formula_scope() -> FormulaScope:
    scope = CURRENT_SCOPE.get()
    assert scope is not None, "a formula field must be validated inside an ability or a creature"
    return scope


def parse_formula_field(value: Any) -> Formula:
    """Parse a number that may depend on the fight. "all" is the largest number."""
    text = str(int(value)) if isinstance(value, bool) else fields.parse_text(value)
    keyword = fields.normalize_keyword(text)
    if keyword in ("all", "true", "false"):
        value = {"all": MAX_FORMULA_VALUE, "true": 1, "false": 0}[keyword]
        return attach_text(Constant(value), text)
    return attach_text(FormulaParser(text, get_formula_scope()).parse_formula(), text)


@dataclass(frozen=True)
class PredicateValidator:
    default_role: int = ROLE_SELF
    is_ability_filter: bool = False

    def __call__(self, value: Any) -> Formula:
        scope, keyword = get_formula_scope(), fields.normalize_keyword(value)
        if keyword in scope.vocabulary.states and not self.is_ability_filter:
            return attach_text(StateTest(self.default_role, keyword, is_own=False), keyword)
        text = fields.parse_text(value)
        parser = FormulaParser(text, scope, self.default_role, self.is_ability_filter)
        predicate = parser.parse_formula()
        if has_dice(predicate):
            raise ValueError(f"a condition cannot roll dice, got '{text[:60]}'")
        return attach_text(predicate, text)


def reads_only_ability(node: Formula) -> bool:
    """Return whether `node`, apart from its operands, can be evaluated without a fight."""
    if isinstance(node, ContextVariable):
        return node.variable_id in (CAUSE_MANA, CAUSE_LEVEL)
    return isinstance(node, AbilityKeywordTest | BinaryOperation | Constant | Negation)


def validate_static_filter(ability_filter: Formula) -> Formula:
    if not all(map(reads_only_ability, iter_formula_nodes(ability_filter))):
        raise ValueError(
            f"'{ability_filter.text[:60]}' depends on the fight, but this field is applied when "
            "the sheet is read; put that test in an option's 'requires'"
        )
    return ability_filter


def parse_pool_name(value: Any) -> Pool:
    scope = get_formula_scope()
    name = fields.parse_choice(value, formula_names.list_pool_names(scope), "pool")
    pool = formula_names.find_pool(scope, name)
    assert pool is not None
    return pool


@dataclass(frozen=True)
class CostRange:
    """The parsed amount of one `spend` entry. `max_count` is None if the amount is fixed."""

    min_count: Formula
    max_count: Formula | None
    text: str


def parse_cost_range(value: Any, pool: Pool) -> CostRange:
    """Parse an amount such as 2, "1 to WIL", "any" (at least 1) or "all" (at least 1)."""
    text = fields.normalize_keyword(value)
    # The bound of "any" is the spendable count, which need not be the count of `pool`.
    range_text = {"any": f"1 to {MAX_FORMULA_VALUE}", "all": f"max(1, {pool.name})"}.get(text, text)
    min_text, _, max_text = range_text.partition(" to ")
    bounds = [parse_formula_field(bound) for bound in (min_text, max_text) if bound]
    if any(map(has_dice, bounds)):
        raise ValueError(f"a cost cannot roll dice, got '{text[:60]}'; use 'lose' or 'gain'")
    return CostRange(bounds[0], bounds[1] if max_text else None, text)


def parse_costs(value: Any) -> dict[Pool, CostRange]:
    """Parse `spend`. A pool's name alone means 1 of it. A variable cost is put first."""
    amounts = value if isinstance(value, Mapping) else {fields.parse_text(value): 1}
    pools = [parse_pool_name(name) for name in fields.validate_list_length(amounts)]
    costs = [
        (pool, parse_cost_range(amount, pool))
        for pool, amount in zip(pools, amounts.values(), strict=True)
    ]
    if sum(cost.max_count is not None for _, cost in costs) > 1:
        raise ValueError("only one pool can have a variable amount")
    return dict(sorted(costs, key=lambda pair: pair[1].max_count is None))


def iter_formulas(value: Any) -> Iterator[Formula]:
    """Yield the formulas in the value of one field, without entering nested sheets."""
    if isinstance(value, Formula):
        yield value
    elif isinstance(value, DiceExpression):
        if term := get_formula_term(value):
            yield term.formula
    elif isinstance(value, CostRange):
        yield from filter(None, (value.min_count, value.max_count))
    elif isinstance(value, dict):
        for element in value.values():
            yield from iter_formulas(element)


FormulaValue = Annotated[Formula, PlainValidator(parse_formula_field)]
Predicate = Annotated[Formula, PlainValidator(PredicateValidator())]
TargetPredicate = Annotated[Formula, PlainValidator(PredicateValidator(ROLE_TARGET))]
AbilityFilter = Annotated[Formula, PlainValidator(PredicateValidator(is_ability_filter=True))]
StaticAbilityFilter = Annotated[AbilityFilter, AfterValidator(validate_static_filter)]
PoolAmounts = dict[Annotated[Pool, PlainValidator(parse_pool_name)], FormulaValue]
Costs = Annotated[dict[Pool, CostRange], PlainValidator(parse_costs)]
