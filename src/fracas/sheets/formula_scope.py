"""`FormulaScope`: the names that formulas can use while one creature's sheet is validated.

Field parsers take no context, so the scope is a context variable. That is how every number and
dice field accepts a formula, those of games and plug-ins included.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from typing import Any

from fracas.sheets.vocabulary import SheetVocabulary


class FormulaScope:
    """Both parts are computed on first use, since most sheets have no formula."""

    def __init__(
        self,
        encounter_vocabulary: SheetVocabulary,
        sheet_data: Any,
        compute_constants: Callable[[], Mapping[str, int]],
    ) -> None:
        self.encounter_vocabulary = encounter_vocabulary
        self.sheet_data = sheet_data
        self.compute_constants = compute_constants

    @cached_property
    def vocabulary(self) -> SheetVocabulary:
        """A sheet that joins a fight in progress is not in the encounter's vocabulary."""
        return self.encounter_vocabulary.extend_with_declared_names(self.sheet_data)

    @cached_property
    def constants(self) -> Mapping[str, int]:
        return {"upcast": 0, **self.compute_constants()}

    def create_child(self, constants: Mapping[str, int]) -> FormulaScope:
        child = FormulaScope(self.vocabulary, None, lambda: {**self.constants, **constants})
        child.vocabulary = self.vocabulary
        return child


CURRENT_SCOPE: ContextVar[FormulaScope | None] = ContextVar("formula_scope", default=None)


@contextmanager
def use_scope(scope: FormulaScope | None) -> Iterator[None]:
    token = CURRENT_SCOPE.set(scope)
    try:
        yield
    finally:
        CURRENT_SCOPE.reset(token)
