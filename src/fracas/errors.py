"""The exceptions that Fracas raises for a rejected request, and helpers for their messages."""

from collections.abc import Iterable
from difflib import get_close_matches


class Refusal(Exception):
    """Base class: the request was rejected and no state changed.

    `field` names the argument at fault, and `can_force` says whether the GM could waive the rule.
    `syntax_hint` follows the message only for input in the table language.
    """

    def __init__(
        self, *arguments: object, field: str = "", can_force: bool = False, syntax_hint: str = ""
    ) -> None:
        super().__init__(*arguments)
        self.field = field
        self.can_force = can_force
        self.syntax_hint = syntax_hint

    def __str__(self) -> str:
        return super().__str__() + (f"; {self.syntax_hint}" if self.syntax_hint else "")


class BadInput(Refusal):
    """The input is invalid."""


class SaveFormatError(BadInput):
    """A record in a saved fight lacks a required key, or has an unknown one."""


class Ambiguous(Refusal):
    """The input has more than one interpretation."""


class AgainstTheRules(Refusal):
    """The action breaks a rule of the game, which the GM can waive with `force`."""


class StaleCommandError(Refusal):
    """The turn or question that the command was meant for has closed."""


def wrap_os_error(error: OSError) -> Refusal:
    """Convert an `OSError` that no caller handled, such as a full disk, to a `Refusal`."""
    context = f"cannot use {error.filename}" if error.filename else "cannot continue"
    return Refusal(f"{context}: {error.strerror or error}")


def format_suggestion(word: str, candidates: Iterable[str]) -> str:
    """Return a message suffix for the unknown `word`: the closest of `candidates`, or all."""
    choices = {choice.casefold(): choice for choice in candidates}
    word = word[:100].casefold()
    # As in "hp" for "hit points".
    initials = "".join(part[0] for part in word.replace("_", " ").split())
    is_abbreviated = len(initials) > 1 and initials in choices
    close_matches = [initials] if is_abbreviated else get_close_matches(word, choices, n=1)
    if close_matches:
        return f"; did you mean '{choices[close_matches[0]]}'?"
    if 0 < len(choices) <= 40:
        return f"; choose from {', '.join(choices.values())}"
    return ""
