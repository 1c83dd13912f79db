"""The sheet model of a move within an ability."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, PlainValidator, model_validator

from fracas.engine.context import ROLE_COUNTED
from fracas.engine.formula import Formula
from fracas.engine.free_movement import AWAY, TOWARD
from fracas.engine.movement_events import MODE_LEAP, MODE_TELEPORT, MODE_WALK
from fracas.engine.movement_operations import MoveOperation
from fracas.sheets import fields
from fracas.sheets.fields import Flag, Sheet
from fracas.sheets.formula_fields import PredicateValidator, parse_formula_field
from fracas.sheets.mechanics import ROLES


def parse_move_distance(value: Any) -> Formula:
    unit_pattern = rf"(?<=[0-9]) *(?:{fields.DISTANCE_UNIT_PATTERN})$"
    return parse_formula_field(re.sub(unit_pattern, "", fields.parse_text(value), flags=re.I))


CreatureFilter = Annotated[Formula, PlainValidator(PredicateValidator(ROLE_COUNTED))]
MoveMode = Annotated[
    str, fields.create_choice_validator("mode", MODE_WALK, MODE_LEAP, MODE_TELEPORT)
]


class MoveSheet(Sheet):
    """A move that each target of an ability makes for free."""

    distance: Annotated[Formula, PlainValidator(parse_move_distance)]
    mode: MoveMode = MODE_WALK
    toward: CreatureFilter | None = None
    away_from: CreatureFilter | None = None
    ignores_terrain: Flag = False
    ignores_walls: Flag = False
    provokes: Flag = True
    steered: Flag = False

    @model_validator(mode="after")
    def validate_field_combinations(self) -> Self:
        checks = {
            "'toward' and 'away_from' cannot be combined": self.toward and self.away_from,
            "'ignores_walls' needs a leap or a teleport": self.ignores_walls
            and self.mode == MODE_WALK,
            "a teleport never provokes": self.mode == MODE_TELEPORT
            and self.provokes
            and "provokes" in self.model_fields_set,
        }
        fields.raise_failed_checks(checks)
        return self

    def build_operation(self) -> MoveOperation:
        operation = MoveOperation(self.distance, self.mode)
        operation.ignores_terrain = self.ignores_terrain
        operation.ignores_walls = self.ignores_walls
        operation.provokes = self.provokes
        operation.is_steered = self.steered
        anchor = self.toward or self.away_from
        if anchor is not None:
            operation.direction = TOWARD if self.toward else AWAY
            role = ROLES.get(fields.normalize_keyword(anchor.text), ROLE_COUNTED)
            if role != ROLE_COUNTED:
                operation.anchor_role = role
            else:
                operation.anchor_predicate = anchor
        return operation


def expand_move(value: Any) -> Any:
    return value if isinstance(value, Mapping | MoveSheet) else {"distance": value}


Move = Annotated[MoveSheet, BeforeValidator(expand_move)]
