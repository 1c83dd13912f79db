"""The sheet model of a pool."""

from __future__ import annotations

from typing import Annotated, Any, Self

from pydantic import PlainValidator, model_validator

from fracas.engine import pool_definition
from fracas.engine.pool_definition import PoolDefinition
from fracas.engine.pools import MAX_BANKED_DIE_COUNT
from fracas.sheets import fields
from fracas.sheets.fields import Amount, Few, Flag, Name, Sheet

REFILL_PERIODS = {
    "turn": pool_definition.REFILL_TURN,
    "round": pool_definition.REFILL_ROUND,
    "fight": pool_definition.REFILL_FIGHT,
    "short rest": pool_definition.REFILL_SHORT_REST,
    "long rest": pool_definition.REFILL_LONG_REST,
    "never": pool_definition.REFILL_NEVER,
}
RefillPeriod = Annotated[str, fields.create_choice_validator("refill", *REFILL_PERIODS)]


def parse_die_sides(value: Any) -> int:
    """Parse a die such as 'd8' or 8 into its number of sides."""
    text = fields.normalize_keyword(value)
    is_notation = text[:1] == "d" and text[1:2].isdigit()
    return fields.parse_integer(text[1:] if is_notation else text, minimum=2, maximum=100)


class PoolSheet(Sheet):
    """A named counter or, with `die`, a bank of rolled dice."""

    name: Name
    max: Amount
    start: Amount | None = None
    refill: RefillPeriod | None = None
    die: Annotated[int, PlainValidator(parse_die_sides)] = 0
    min_face: Few = 0
    advantage: Few = 0
    hidden: Flag = False

    @model_validator(mode="after")
    def validate_field_combinations(self) -> Self:
        checks = {
            "'start' cannot exceed 'max'": (self.start or 0) > self.max,
            "a pool of dice starts empty; fill it with an ability": self.die and self.start,
            "'min_face' and 'advantage' need a 'die'": not self.die
            and (self.min_face or self.advantage),
            "'min_face' cannot exceed 'die'": self.die and self.min_face > self.die,
            f"a pool holds at most {MAX_BANKED_DIE_COUNT} dice": self.die
            and self.max > MAX_BANKED_DIE_COUNT,
        }
        fields.raise_failed_checks(checks)
        return self

    def build_definition(self) -> PoolDefinition:
        starting_count = self.max if self.start is None and not self.die else self.start or 0
        definition = PoolDefinition(fields.normalize_keyword(self.name), self.max, starting_count)
        default_refill = "long rest" if starting_count else "fight"
        definition.refill_period = REFILL_PERIODS[self.refill or default_refill]
        definition.die_sides = self.die
        definition.min_face = self.min_face
        definition.advantage = self.advantage
        definition.is_hidden = self.hidden
        return definition
