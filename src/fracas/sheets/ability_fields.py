"""The types of an ability's fields: their parsers and nested sheets."""

from __future__ import annotations

import re
from typing import Annotated, Any, Self

from pydantic import (
    PlainValidator,
    ValidationInfo,
    model_validator,
)

from fracas.dice.expression import DiceExpression
from fracas.engine.ability import UNLIMITED_TARGETS
from fracas.engine.creature_operations import ANY_HARM
from fracas.grid.barriers import BARRIER_SHAPES
from fracas.sheets import fields
from fracas.sheets.ability_constants import (
    STEP_TRIGGER,
    SUBJECT_MASKS,
    TARGET_ROLES,
    TARGET_TYPES,
)
from fracas.sheets.effect import StepMarker
from fracas.sheets.fields import (
    DamageType,
    DiceText,
    Distance,
    Few,
    Flag,
    Sheet,
    VariableDiceText,
    create_choice_validator,
    get_vocabulary,
)
from fracas.sheets.formula_fields import (
    FormulaValue,
)


class TriggerValidator(fields.VocabularyValidator):
    def __call__(self, value: Any, info: ValidationInfo) -> str:
        return STEP_TRIGGER if isinstance(value, StepMarker) else super().__call__(value, info)


Trigger = Annotated[
    str, PlainValidator(TriggerValidator("trigger", lambda vocabulary: vocabulary.mechanics.events))
]
TargetKeyword = Annotated[
    str,
    create_choice_validator("target", *TARGET_TYPES, *TARGET_ROLES),
]
Role = Annotated[str, create_choice_validator("creature", "self", *TARGET_ROLES)]
Subject = Annotated[str, create_choice_validator("subject", *SUBJECT_MASKS)]


def parse_target_count(value: Any) -> int:
    if fields.normalize_keyword(value) == "all":
        return UNLIMITED_TARGETS
    return fields.parse_integer(value, minimum=1, maximum=1000)


def parse_recharge(value: Any) -> int:
    """Parse a recharge roll written as 5, 5-6 or 5+. Return the minimum successful face."""
    min_face_text = re.sub(r"([-–] *6|\+)$", "", fields.parse_text(value))
    return fields.parse_integer(min_face_text, minimum=1, maximum=6)


def parse_distance(text: str, minimum: int) -> int:
    return fields.parse_integer(text, minimum, fields.MAX_DISTANCE, fields.DISTANCE_UNIT_PATTERN)


def parse_variable_distance(value: Any) -> DiceExpression | None:
    """Parse a distance that may be dice or a formula. Return None for 0."""
    text = re.sub(
        rf"(?<=[0-9]) *(?:{fields.DISTANCE_UNIT_PATTERN})$",
        "",
        fields.parse_text(value),
        flags=re.IGNORECASE,
    )
    if not re.search("[a-z]", text, re.IGNORECASE):
        text = str(parse_distance(text, minimum=0))
    distance = fields.parse_variable_dice_field(text)
    return distance if distance.max_total > 0 or distance.variable_term else None


VariableDistance = Annotated[DiceExpression | None, PlainValidator(parse_variable_distance)]


def parse_range(value: Any) -> tuple[int, int]:
    """Parse a range such as 80, or 80/320. Return (normal range, long range or 0)."""
    text = fields.parse_text(value)
    # In a formula, a slash divides.
    is_pair = re.fullmatch(r"[0-9 ]++[a-z. ]*/[^/()]*", text, re.IGNORECASE)
    normal_text, slash, long_text = text.partition("/") if is_pair else (text, "", "")
    normal_range = parse_distance(normal_text, minimum=1)
    return normal_range, parse_distance(long_text, minimum=normal_range) if slash else 0


def parse_summon(value: Any, info: ValidationInfo) -> Any:
    """Validate a summoned creature's sheet, whose `count` may be dice. Return (sheet, count)."""
    sheet_class = get_vocabulary(info).monster_sheet
    if not isinstance(value, dict):
        return sheet_class.model_validate(value, context=info.context)
    creature = sheet_class.model_validate({**value, "count": None}, context=info.context)
    return creature, fields.parse_variable_dice_field(value.get("count") or 1)


CurableState = Annotated[
    str,
    fields.create_vocabulary_validator(
        "condition", lambda vocabulary: (*vocabulary.states, ANY_HARM)
    ),
]


class ExtraDamage(Sheet):
    """An additional damage expression with its own damage type."""

    damage: VariableDiceText
    type: DamageType = ""


class AreaOfEffectSheet(Sheet):
    """An area of effect. Without a grid, it only means that the user chooses the targets."""

    shape: Annotated[
        str,
        fields.create_choice_validator("shape", "sphere", "cube", "cone", "line", *BARRIER_SHAPES),
    ]
    size: Distance | None = None
    diameter: Distance | None = None
    radius: Distance | None = None
    width: Distance | None = None

    @model_validator(mode="after")
    def validate_dimensions(self) -> Self:
        dimension_count = 3 - [self.size, self.diameter, self.radius].count(None)
        if dimension_count != 1:
            raise ValueError(
                f"expected exactly one of 'size', 'diameter' and 'radius', got {dimension_count}"
            )
        if self.width is not None and self.shape != "line":
            raise ValueError(f"only a line has a 'width', not a {self.shape}")
        is_cube_by_radius = self.shape == "cube" and self.radius is not None
        if self.size is None and self.shape != "sphere" and not is_cube_by_radius:
            raise ValueError(
                f"a {self.shape} needs a 'size'; only a sphere has a diameter, or a cube a radius"
            )
        if (self.width or 0) > (self.size or 0):
            raise ValueError(f"a line's 'width' {self.width} exceeds its 'size' {self.size}")
        return self


class SummoningSheet(Sheet):
    """The terms on which an ability's `summons` join the fight."""

    max: FormulaValue | None = None
    commanded: Flag = False
    beside: Role = ""


class Upcast(Sheet):
    """What a spell gains for each level above its base level."""

    damage: DiceText | None = None
    heal: DiceText | None = None
    targets: Few = 0
