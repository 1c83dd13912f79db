"""Loads house rules: a Python file that subclasses a ruleset.

Only the command line or a Python caller can name the file, because loading it runs code.
"""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from types import ModuleType
from typing import Any

from fracas.contract.game import Game
from fracas.contract.override_validation import validate_overrides
from fracas.engine.ruleset import Ruleset
from fracas.errors import BadInput, Refusal

MODULE_NAME = "fracas_house_rules"


@dataclass(frozen=True)
class HouseRules:
    """Holds the file's source, so that every worker runs the version that the run started with."""

    path: str
    source: bytes

    @property
    def name(self) -> str:
        return Path(self.path).name

    def load_ruleset(self, game: Game) -> type[Ruleset[Any, Any]]:
        module = sys.modules[MODULE_NAME] = ModuleType(MODULE_NAME)
        module.__file__ = self.path
        with translate_house_rule_errors(self):
            exec(compile(self.source, self.path, "exec"), vars(module))
        subclasses = [
            cls
            for cls in vars(module).values()
            if isinstance(cls, type) and cls.__module__ == MODULE_NAME
            if issubclass(cls, game.ruleset) and not cls.__subclasses__()
        ]
        if len(subclasses) != 1:
            base_name = f"{game.ruleset.__module__}.{game.ruleset.__name__}"
            raise BadInput(
                f"{self.path} must define one subclass of {base_name}, not {len(subclasses)}"
            )
        ruleset = subclasses[0]
        validate_overrides(ruleset, game.ruleset, vars(ruleset), self.source, origin=self.path)
        return ruleset


def read_house_rules(path: str | PathLike[str] | None) -> HouseRules | None:
    if path is None:
        return None
    try:
        return HouseRules(str(path), Path(path).read_bytes())
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None


@contextmanager
def translate_house_rule_errors(house_rules: HouseRules | None) -> Iterator[None]:
    """Convert an unexpected exception to a `BadInput` that names the `house_rules` file, if any."""
    try:
        yield
    except Exception as error:
        if house_rules is None or isinstance(error, Refusal):
            raise
        frames = traceback.extract_tb(error.__traceback__)
        line_numbers = [frame.lineno for frame in frames if frame.filename == house_rules.path]
        line_text = f", line {line_numbers[-1]}" if line_numbers else ""
        raise BadInput(f"{house_rules.path}{line_text}: {type(error).__name__}: {error}") from error
