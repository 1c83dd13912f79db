"""Recursive-descent parser that builds the syntax tree of arithmetic, dice and sets."""

from typing import Final, final

from fracas.dice.bounds import BoundsCalculator
from fracas.dice.expression import RISK_DIE_SIZES
from fracas.dice.limits import MAX_DIE_COUNT, MAX_MEAN_ROLL_COUNT, MAX_NESTING_DEPTH, MAX_SIDES
from fracas.dice.modifier_parser import (
    ModifierToken,
    parse_modifiers,
    record_ambiguities,
    spans_entire_expression,
)
from fracas.dice.modifier_validation import apply_modifiers, estimate_rolls_per_die
from fracas.dice.modifiers import DieSpec, FaceSet, PoolScoring
from fracas.dice.scanner import DELTA, NotationScanner
from fracas.dice.tree import (
    AbsoluteValueNode,
    ExpressionNode,
    GroupNode,
    MixedPoolNode,
    NumberNode,
    PoolNode,
    ProductNode,
    SumNode,
    WrapperNode,
    list_pools,
    list_terms,
)
from fracas.errors import BadInput

_FUNCTION_TOKENS: Final = ("floor(", "ceil(", "round(", "abs(")


@final
class ExpressionParser:
    def __init__(self, scanner: NotationScanner) -> None:
        self.scanner: Final = scanner
        self.depth = 0
        self.mean_roll_count = 0
        # Each `/` without a rounding function: (product, its start, slash index, divisor end).
        self.unrounded_divisions: Final[list[tuple[ProductNode, int, int, int]]] = []

    def parse_expression(self) -> ExpressionNode:
        root = self._parse_sum()
        for _, start, slash_index, end in self.unrounded_divisions:
            self.scanner.first_interpretation.add_edit(
                "rounded down", slash_index, slash_index + 1, "//"
            )
            self.scanner.second_interpretation.add_edit("rounded up", start, start, "ceil(")
            self.scanner.second_interpretation.add_edit("", end, end, ")")
        return root

    def _parse_sum(self) -> ExpressionNode:
        scanner = self.scanner
        scanner.skip_spaces()
        outer_start, scanner.expression_start = scanner.expression_start, scanner.position
        terms = [self._parse_product()]
        negation_flags = [False]
        while scanner.peek_non_space() in ("+", "-"):
            scanner.skip_spaces()
            negation_flags.append(scanner.peek_char() == "-")
            scanner.position += 1
            terms.append(self._parse_product())
        scanner.expression_start = outer_start
        return terms[0] if len(terms) == 1 else SumNode(terms, negation_flags)

    def _parse_product(self) -> ExpressionNode:
        scanner = self.scanner
        scanner.skip_spaces()
        start = scanner.position
        first_factor = self._parse_unary()
        if scanner.peek_non_space() not in ("*", "/", "%"):
            return first_factor
        product = ProductNode([first_factor], operators=[])
        while scanner.peek_non_space() in ("*", "/", "%"):
            scanner.skip_spaces()
            operator_index = scanner.position
            operator = scanner.accept_any_token(("*", "//", "/", "%"))
            product.factors.append(self._parse_unary())
            product.operators.append(operator)
            if operator == "/" and not _is_exact_division(product):
                self.unrounded_divisions.append((product, start, operator_index, scanner.position))
        return product

    def _parse_unary(self) -> ExpressionNode:
        scanner = self.scanner
        is_negative = False
        scanner.skip_spaces()
        while scanner.peek_char() in ("+", "-"):
            is_negative = is_negative != (scanner.peek_char() == "-")
            scanner.position += 1
            scanner.skip_spaces()
        node = self._parse_labels(self._parse_atom())
        return SumNode([node], negation_flags=[True]) if is_negative else node

    def _parse_labels(self, node: ExpressionNode) -> ExpressionNode:
        scanner = self.scanner
        labels = ""
        while scanner.peek_non_space() == "[":
            scanner.skip_spaces()
            end = scanner.text.find("]", scanner.position)
            if end < 0 or "[" in scanner.text[scanner.position + 1 : end]:
                raise scanner.build_syntax_error("a label such as [fire]")
            labels += " " + scanner.source[scanner.position : end + 1]
            scanner.position = end + 1
        return WrapperNode("", node, labels) if labels else node

    def _parse_atom(self) -> ExpressionNode:
        scanner = self.scanner
        start = scanner.position
        if scanner.is_at_digit():
            number = scanner.read_number()
            return (
                self._parse_pool(start, number) if self._is_at_die_token() else NumberNode(number)
            )
        if self._is_at_die_token():
            return self._parse_pool(start, count=1)
        if scanner.accept_token("("):
            return self._parse_parentheses(start)
        if scanner.accept_token("{"):
            return self._parse_braces(start)
        if scanner.accept_token("[["):
            return WrapperNode(
                "(", self._require_single_member(self._parse_expression_list("]]")), ")"
            )
        function = scanner.accept_any_token(_FUNCTION_TOKENS)
        if function:
            return self._parse_function(function[:-1])
        raise scanner.build_syntax_error("dice or a number")

    def _is_at_die_token(self) -> bool:
        scanner = self.scanner
        if scanner.peek_char() != "d":
            return scanner.peek_char() == DELTA
        next_char = scanner.text[scanner.position + 1 : scanner.position + 2]
        return next_char in "fcr" or not next_char.isalpha()

    def _parse_expression_list(self, closing_token: str) -> list[ExpressionNode]:
        scanner = self.scanner
        self.depth += 1
        if self.depth > MAX_NESTING_DEPTH:
            raise BadInput(f"brackets exceed the nesting limit of {MAX_NESTING_DEPTH}")
        members = [self._parse_sum()]
        scanner.skip_spaces()
        while scanner.accept_token(","):
            members.append(self._parse_sum())
            scanner.skip_spaces()
        if not scanner.accept_token(closing_token):
            raise scanner.build_syntax_error(f"'{closing_token}'")
        self.depth -= 1
        return members

    def _require_single_member(self, members: list[ExpressionNode]) -> ExpressionNode:
        if len(members) > 1:
            raise BadInput(f"expected one expression, got a list of {len(members)} with commas")
        return members[0]

    def _parse_function(self, name: str) -> ExpressionNode:
        argument = self._require_single_member(self._parse_expression_list(")"))
        if name == "abs":
            return AbsoluteValueNode(WrapperNode("abs(", argument, ")"))
        unwrapped = argument
        while isinstance(unwrapped, WrapperNode):
            unwrapped = unwrapped.child
        if (
            self.unrounded_divisions
            and isinstance(unwrapped, ProductNode)
            and self.unrounded_divisions[-1][0] is unwrapped
        ):
            if unwrapped.operators[-1] != "/":
                raise BadInput(f"the last operator in {name}() must be /, as in {name}(1d6*3/2)")
            self.unrounded_divisions.pop()
            unwrapped.operators[-1] = name
        return WrapperNode(f"{name}(", argument, ")")

    def _parse_parentheses(self, start: int) -> ExpressionNode:
        scanner = self.scanner
        members = self._parse_expression_list(")")
        if len(members) == 1 and self._is_at_die_token():
            return self._parse_pool(start, _evaluate_constant(members[0], "number of dice"))
        end = scanner.position
        modifiers = parse_modifiers(scanner)
        if len(members) == 1 and not modifiers:
            return WrapperNode("(", members[0], ")")
        for modifier in modifiers:
            if len(members) == 1 and modifier.keyword not in ("", "cs", "even", "odd"):
                raise BadInput(
                    f"put '{modifier.text}' directly after the dice, inside the brackets"
                )
            if modifier.keyword == "" and len(members) > 1:
                comparison = modifier.format_comparison(is_inclusive=False)
                raise BadInput(f"to count members of a set, write cs{comparison}")
            if modifier.keyword == "" and not spans_entire_expression(scanner, start):
                raise BadInput("put brackets around the comparison too: ((1d20+5)>=15)*2")
        return GroupNode(
            members,
            _build_scoring(modifiers, len(members)),
            "(",
            ")" + scanner.get_source_since(end),
        )

    def _parse_braces(self, start: int) -> ExpressionNode:
        scanner = self.scanner
        members = self._parse_expression_list("}")
        end = scanner.position
        modifiers = parse_modifiers(scanner)
        if record_ambiguities(scanner, modifiers, start, len(members), faces=None):
            modifiers = []
        text = scanner.get_source_since(end)
        # `cs` is Foundry notation, in which braces always contain totals.
        if (
            len(members) > 1
            or not modifiers
            or any(modifier.keyword in ("cs", "cf") for modifier in modifiers)
        ):
            return GroupNode(members, _build_scoring(modifiers, len(members)), "{", "}" + text)
        return _build_mixed_pool(members[0], modifiers, text)

    def _parse_pool(self, start: int, count: int) -> ExpressionNode:
        scanner = self.scanner
        if not 0 <= count <= MAX_DIE_COUNT:
            raise BadInput(f"the number of dice must be from 0 to {MAX_DIE_COUNT:,}, got {count:,}")
        is_risk_die = scanner.accept_token(DELTA) or scanner.accept_token("dr")
        die_spec = self._parse_risk_die(count) if is_risk_die else self._parse_die()
        modifiers = parse_modifiers(scanner)
        if is_risk_die and modifiers:
            raise BadInput(f"a risk die takes no modifiers, got '{modifiers[0].text}'")
        scoring = PoolScoring()
        margin_modifier = modifiers.pop() if modifiers and modifiers[-1].keyword == "ms" else None
        if modifiers:
            faces = FaceSet(die_spec.min_face, die_spec.max_face)
            if not record_ambiguities(scanner, modifiers, start, count, faces):
                apply_modifiers(modifiers, count, die_spec, scoring)
        self.mean_roll_count += count * estimate_rolls_per_die(die_spec)
        if self.mean_roll_count > MAX_MEAN_ROLL_COUNT:
            raise BadInput(f"the expression would roll more than {MAX_MEAN_ROLL_COUNT:,} dice")
        end = scanner.position if margin_modifier is None else margin_modifier.start
        text = scanner.source[start:end]
        pool = PoolNode(text, count, die_spec, scoring, is_risk_die)
        if margin_modifier is None:
            return pool
        target = NumberNode(margin_modifier.require_number())
        terms: list[ExpressionNode] = (
            [target, pool] if margin_modifier.operator.startswith("<") else [pool, target]
        )
        return WrapperNode("(", SumNode(terms, negation_flags=[False, True]), ")")

    def _parse_risk_die(self, count: int) -> DieSpec:
        sides = self.scanner.read_number() if self.scanner.is_at_digit() else 0
        if sides not in RISK_DIE_SIZES:
            raise BadInput(f"a risk die must have 12, 10, 8, 6 or 4 sides, got {sides}")
        if count != 1:
            raise BadInput(f"the number of risk dice must be 1, got {count}")
        return DieSpec(sides)

    def _parse_die(self) -> DieSpec:
        scanner = self.scanner
        scanner.position += 1
        if scanner.is_at_digit():
            sides = scanner.read_number()
        elif scanner.accept_token("%"):
            sides = 100
        elif scanner.accept_token("f"):
            return DieSpec(sides=3, min_face=-1)
        elif scanner.accept_token("c"):
            return DieSpec(sides=2, min_face=0)
        elif scanner.accept_token("("):
            sides = _evaluate_constant(
                self._require_single_member(self._parse_expression_list(")")), "number of sides"
            )
        else:
            raise scanner.build_syntax_error("the number of sides")
        if not 1 <= sides <= MAX_SIDES:
            raise BadInput(f"the number of sides must be from 1 to {MAX_SIDES:,}, got {sides:,}")
        return DieSpec(sides)


def _evaluate_constant(node: ExpressionNode, description: str) -> int:
    if list_pools(node):
        raise BadInput(f"the {description} must be a constant, not a roll")
    return BoundsCalculator().compute_bounds(node)[0]


def _is_exact_division(product: ProductNode) -> bool:
    if list_pools(product):
        return False
    dividend = BoundsCalculator().compute_bounds(
        ProductNode(product.factors[:-1], product.operators[:-1])
    )[0]
    divisor = BoundsCalculator().compute_bounds(product.factors[-1])[0]
    return divisor == 0 or dividend % divisor == 0


def _build_scoring(modifiers: list[ModifierToken], count: int) -> PoolScoring:
    scoring = PoolScoring()
    apply_modifiers(modifiers, count, die_spec=None, scoring=scoring)
    return scoring


def _build_mixed_pool(
    child: ExpressionNode, modifiers: list[ModifierToken], text: str
) -> MixedPoolNode:
    """Build the node for Roll20 braces without a comma, whose modifiers apply to each die."""
    pools: list[PoolNode] = []
    bonus = 0
    for term, is_negative in list_terms(child):
        if isinstance(term, PoolNode) and term.scoring.is_unmodified() and not is_negative:
            pools.append(term)
        elif list_pools(term):
            raise BadInput("braces with no comma take only added dice, as in {4d6+3d8}kh1")
        else:
            bonus += BoundsCalculator().compute_bounds(term)[0] * (-1 if is_negative else 1)
    can_explode = any(pool.die_spec.explosion_faces is not None for pool in pools)
    scoring = _build_scoring(modifiers, sum([int(pool.count) for pool in pools]) + int(can_explode))
    if not pools or (bonus and (len(pools) > 1 or scoring.success_faces is None)):
        raise BadInput("put the number outside the braces, or a comma between totals")
    # Validate the range of the inner sum too, not only of the success count.
    BoundsCalculator().compute_bounds(child)
    return MixedPoolNode(pools, bonus, scoring, text)
