"""Parses the modifiers after dice or a set, and records those that are ambiguous."""

from typing import Final, final

from fracas.dice.limits import MAX_MODIFIER_COUNT
from fracas.dice.modifiers import UNBOUNDED, FaceSet
from fracas.dice.scanner import NotationInterpretation, NotationScanner
from fracas.errors import BadInput

# Each keyword precedes its own prefixes, so the longest match wins.
MODIFIER_KEYWORDS: Final = (
    *("kh", "kl", "k", "dh", "dl", "df", "d", "ph", "pl", "p"),
    *("rr", "ro", "ra", "r", "!!", "!p", "!", "xo", "x", "even", "e", "odd"),
    *("min", "max", "mi", "ma", "ms", "cs", "cf", "f", "sa", "sd", "s"),
)
_COMPARISON_OPERATORS: Final = ("<=", ">=", "==", "<", ">", "=")
_ARITHMETIC_OPERATORS: Final = ("+", "-", "*", "/", "%")
_MODIFIER_START_CHARS: Final = frozenset(
    [token[0] for token in MODIFIER_KEYWORDS + _COMPARISON_OPERATORS]
)
_ROLL20_ONLY_KEYWORDS: Final = ("!", "!!", "!p", "f", "s", "sa", "sd")
_FOUNDRY_ONLY_KEYWORDS: Final = ("x", "xo", "df")


@final
class ModifierToken:
    """One modifier as written: `ro<=2` is a keyword, an operator and a number, each optional."""

    def __init__(self, scanner: NotationScanner) -> None:
        self.start: Final = scanner.position
        self.keyword: Final = scanner.accept_any_token(MODIFIER_KEYWORDS)
        is_standalone = self.keyword in ("even", "odd", "s", "sa", "sd")
        accepts_comparison = not is_standalone and self.keyword not in ("kh", "kl", "dh", "dl", "d")
        self.operator: Final = (
            scanner.accept_any_token(_COMPARISON_OPERATORS) if accepts_comparison else ""
        )
        is_negative = self.operator != "" and scanner.accept_token("-")
        if self.operator and not scanner.is_at_digit():
            raise scanner.build_syntax_error(f"a number directly after '{self.operator}'")
        self.has_number: Final = not is_standalone and scanner.is_at_digit()
        number = scanner.read_number() if self.has_number else 0
        self.number: Final = -number if is_negative else number
        self.end: Final = scanner.position
        self.text: Final = scanner.get_source_since(self.start)
        # In Roll20, < and > include the number itself.
        self.is_inclusive = self.keyword in _ROLL20_ONLY_KEYWORDS

    def has_strict_operator(self) -> bool:
        return self.operator in ("<", ">")

    def require_number(self) -> int:
        if not self.has_number:
            raise BadInput(f"'{self.text}' needs a number after it")
        return self.number

    def build_face_set(self, union_with: FaceSet | None = None) -> FaceSet:
        number = self.require_number()
        offset = 1 if self.has_strict_operator() and not self.is_inclusive else 0
        if self.operator.startswith("<"):
            return FaceSet(-UNBOUNDED, number - offset, union_with=union_with)
        if self.operator.startswith(">"):
            return FaceSet(number + offset, UNBOUNDED, union_with=union_with)
        return FaceSet(number, number, union_with=union_with)

    def format_comparison(self, is_inclusive: bool) -> str:
        """Return the operator and number in a form that every dialect interprets identically."""
        if not self.has_strict_operator():
            return f"{self.operator}{self.number}" if self.has_number else ""
        offset = 0 if is_inclusive else 1
        return f"{self.operator}={self.number + (offset if self.operator == '>' else -offset)}"


def parse_modifiers(scanner: NotationScanner) -> list[ModifierToken]:
    modifiers: list[ModifierToken] = []
    while scanner.peek_char() in _MODIFIER_START_CHARS:
        modifier = ModifierToken(scanner)
        if not modifier.text:
            break
        if len(modifiers) == MAX_MODIFIER_COUNT:
            raise BadInput(f"the number of modifiers exceeds the limit of {MAX_MODIFIER_COUNT}")
        previous = modifiers[-1] if modifiers else None
        if (
            previous
            and previous.keyword in ("x", "xo", "rr", "r")
            and not previous.operator
            and not modifier.keyword
        ):
            comparison = modifier.format_comparison(is_inclusive=True)
            raise BadInput(
                f"Foundry's limit on repeats ('{previous.text}{modifier.text}') is not supported;"
                f" to count successes, write {previous.text}cs{comparison}"
            )
        modifiers.append(modifier)
    if modifiers and scanner.peek_char().isalpha():
        scanner.position = modifiers[-1].start
        raise scanner.build_syntax_error("a modifier such as kh1")
    return modifiers


def spans_entire_expression(scanner: NotationScanner, start: int) -> bool:
    """Return whether the text parsed since `start` has no arithmetic operator on either side."""
    return (
        start == scanner.expression_start and scanner.peek_non_space() not in _ARITHMETIC_OPERATORS
    )


def record_ambiguities(
    scanner: NotationScanner,
    modifiers: list[ModifierToken],
    start: int,
    count: int,
    faces: FaceSet | None,
) -> bool:
    """Record both interpretations of each ambiguous modifier, and return whether there was one.

    `faces` are the faces of the `count` dice, or None after braces, which Avrae does not support.
    """
    first, second = scanner.first_interpretation, scanner.second_interpretation
    initial_edit_count = len(first.edits)
    keywords = [modifier.keyword for modifier in modifiers]
    is_roll20 = faces is None or any(keyword in _ROLL20_ONLY_KEYWORDS for keyword in keywords)
    is_foundry = any(keyword in _FOUNDRY_ONLY_KEYWORDS for keyword in keywords)
    for modifier in modifiers:
        keyword = modifier.keyword
        inclusive = modifier.format_comparison(is_inclusive=True)
        exclusive = modifier.format_comparison(is_inclusive=False)
        if keyword == "r":
            _record_edit(first, modifier, "Roll20 rerolls until it stops", "rr" + inclusive)
            _record_edit(second, modifier, "Foundry rerolls once", "ro" + exclusive)
        elif keyword == "ro" and modifier.has_strict_operator():
            _record_edit(first, modifier, f"Roll20 includes {modifier.number}", "ro" + inclusive)
            _record_edit(second, modifier, f"Avrae leaves out {modifier.number}", "ro" + exclusive)
        elif (
            keyword in ("cs", "cf")
            and modifier.has_number
            and len(modifier.operator) < 2
            and not is_foundry
        ):
            comparison = exclusive if modifier.has_strict_operator() else f"=={modifier.number}"
            _record_edit(first, modifier, "Roll20 only colours the dice", replacement="")
            _record_edit(second, modifier, "Foundry counts them", keyword + comparison)
        elif keyword == "":
            modifier.is_inclusive = True
            if is_roll20 or modifier.operator == "=" or faces is None:
                continue
            if not (
                spans_entire_expression(scanner, start)
                and _is_per_die_comparison(modifier, modifiers, count, faces)
            ):
                _record_edit(first, modifier, "Roll20 counts dice", "cs" + inclusive)
                _record_edit(second, modifier, "Avrae compares the total", ")" + exclusive)
                second.add_edit("", scanner.expression_start, scanner.expression_start, "(")
    return len(first.edits) > initial_edit_count


def _is_per_die_comparison(
    modifier: ModifierToken, modifiers: list[ModifierToken], count: int, faces: FaceSet
) -> bool:
    """Return whether a comparison without `cs` applies to each die rather than to the total."""
    if not faces.contains_value(modifier.number):
        return False
    if modifier.operator == "==":
        return count == 1
    # Roll20 keeps, then counts. With one die kept, dialects differ only at the boundary value.
    keeps_several_dice = any(
        other.keyword in ("k", "kh", "kl") and other.number > 1 for other in modifiers
    )
    return keeps_several_dice or not modifier.has_strict_operator()


def _record_edit(
    interpretation: NotationInterpretation,
    modifier: ModifierToken,
    description: str,
    replacement: str,
) -> None:
    interpretation.add_edit(description, modifier.start, modifier.end, replacement)
