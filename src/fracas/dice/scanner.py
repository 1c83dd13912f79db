"""A cursor over dice notation, which also records the spans that dialects interpret differently."""

from typing import Final, final

from fracas.dice.limits import MAX_TOTAL
from fracas.errors import BadInput

# Maps one character to one, so indices in the normalized text are valid in the source.
_NORMALIZATION_TABLE: Final = str.maketrans(
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    "\u2212\u2010\u2011\u2012\u2013\u2014"  # the minus sign and dashes
    "\u00d7\u2715\u00f7\uff0b"  # times, times, divide, plus
    "\u0394\u2206",  # capital delta, and the increment sign that looks like it
    "abcdefghijklmnopqrstuvwxyz------**/+\u03b4\u03b4",
)
DELTA: Final = "\u03b4"


@final
class NotationInterpretation:
    """One interpretation of ambiguous text, stored as the edits that make it unambiguous."""

    def __init__(self) -> None:
        self.descriptions: Final[list[str]] = []
        self.edits: Final[list[tuple[int, int, str]]] = []

    def add_edit(self, description: str, start: int, end: int, replacement: str) -> None:
        if description and description not in self.descriptions:
            self.descriptions.append(description)
        self.edits.append((start, end, replacement))

    def apply_edits(self, text: str) -> str:
        for start, end, replacement in sorted(self.edits, reverse=True):
            text = text[:start] + replacement + text[end:]
        return text


@final
class NotationScanner:
    def __init__(self, source: str) -> None:
        self.source: Final = source
        self.text: Final = (
            source.lower() if source.isascii() else source.translate(_NORMALIZATION_TABLE)
        )
        self.position = 0
        # Start of the innermost expression, whose total Avrae would compare.
        self.expression_start = 0
        self.first_interpretation: Final = NotationInterpretation()
        self.second_interpretation: Final = NotationInterpretation()

    def peek_char(self) -> str:
        return self.text[self.position] if self.position < len(self.text) else ""

    def peek_non_space(self) -> str:
        saved_position = self.position
        self.skip_spaces()
        char = self.peek_char()
        self.position = saved_position
        return char

    def skip_spaces(self) -> None:
        while self.peek_char() == " ":
            self.position += 1

    def accept_token(self, token: str) -> bool:
        if not self.text.startswith(token, self.position):
            return False
        self.position += len(token)
        return True

    def accept_any_token(self, tokens: tuple[str, ...]) -> str:
        for token in tokens:
            if self.accept_token(token):
                return token
        return ""

    def is_at_digit(self) -> bool:
        return "0" <= self.peek_char() <= "9"

    def read_number(self) -> int:
        start = self.position
        while self.is_at_digit():
            self.position += 1
        digits = self.text[start : self.position]
        if self.peek_char() == "." and self.text[self.position + 1 : self.position + 2].isdigit():
            raise BadInput("numbers must be integers; to multiply by 1.5, write *3//2")
        if len(digits) == 3 and digits[0] == "0" and self.text[start - 1 : start] == ",":
            raise BadInput("write numbers without commas")
        value = int(digits)
        if value > MAX_TOTAL:
            raise BadInput(f"numbers can be at most {MAX_TOTAL:,}, got {truncate_text(digits)}")
        return value

    def get_source_since(self, start: int) -> str:
        return self.source[start : self.position]

    def build_syntax_error(self, expected: str) -> BadInput:
        remainder = self.source[self.position :].strip()
        location = f"'{truncate_text(remainder)}'" if remainder else "the end"
        return BadInput(f"expected {expected} at {location}")


def truncate_text(text: str) -> str:
    return text if len(text) <= 60 else text[:57] + "..."
