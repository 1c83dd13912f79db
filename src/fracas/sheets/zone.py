"""The sheet model of a zone."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import model_validator

from fracas.engine import effect as engine_effect
from fracas.engine.effect import Duration, Effect
from fracas.engine.steps import RunStepsOperation
from fracas.engine.zones import (
    OBSCURED_BY_DARKNESS,
    OBSCURED_BY_FOG,
    OBSCURED_BY_ILLUSION,
    ZoneOperation,
)
from fracas.sheets import fields
from fracas.sheets.ability_checks import EVENT_ROLES, reads_event, reads_payment
from fracas.sheets.ability_constants import TARGET_TYPES
from fracas.sheets.durations import DurationText
from fracas.sheets.effect import EffectSheet, Steps
from fracas.sheets.fields import Condition, Distance, Flag, KeywordList, Many, Name, Sheet
from fracas.sheets.formula_fields import iter_formulas
from fracas.sheets.formula_parser import iter_formula_nodes
from fracas.sheets.mechanics import ROLES

if TYPE_CHECKING:
    from fracas.sheets.ability_builder import AbilityBuilder

ZONE_STEP_FIELDS = ("on_enter", "on_turn_start", "on_turn_end")
OBSCUREMENTS = {
    "fog": OBSCURED_BY_FOG,
    "darkness": OBSCURED_BY_DARKNESS,
    "illusion": OBSCURED_BY_ILLUSION,
}


class ZoneSheet(Sheet):
    """What the area of an ability does for as long as it lasts."""

    name: Name | None = None
    until: DurationText | None = None
    difficult: Flag = False
    follows: Flag = False
    unique: Flag = False
    affects: Annotated[str, fields.create_choice_validator("side", "enemy", "ally", "anyone")] = (
        "anyone"
    )
    obscures: Annotated[str, fields.create_choice_validator("obscurement", *OBSCUREMENTS)] = ""
    deceives: Name | None = None
    condition: KeywordList[Condition] = ()
    effect: Many[EffectSheet] = ()
    on_enter: Steps = ()
    each_square: Flag = False
    on_turn_start: Steps = ()
    on_turn_end: Steps = ()
    far_side: Distance = 0
    near_side: Distance = 0

    @model_validator(mode="after")
    def validate_field_combinations(self) -> Self:
        until = self.until.until if self.until else ""
        checks = {
            "a zone's steps cannot refer to a trigger, or to what its ability spent": any(
                reads_outer_use(step) for name in ZONE_STEP_FIELDS for step in getattr(self, name)
            ),
            "'deceives' needs 'obscures'": self.deceives and not self.obscures,
            "'far_side' and 'near_side' cannot be combined": self.far_side and self.near_side,
            "'far_side' and 'near_side' need 'on_turn_end'": (self.far_side or self.near_side)
            and not self.on_turn_end,
            "'each_square' needs 'on_enter'": self.each_square and not self.on_enter,
            "a zone cannot last until a save or an escape": until
            in (engine_effect.UNTIL_SAVED, engine_effect.UNTIL_ESCAPED),
        }
        fields.raise_failed_checks(checks)
        return self

    def build_operation(self, builder: AbilityBuilder) -> ZoneOperation:
        effect = Effect(
            fields.normalize_keyword(self.name or builder.sheet.name),
            duration=self.until or Duration(engine_effect.UNTIL_FIGHT_END),
            stacks=True,
        )
        builder.registry.register_definition(f"{builder.ability.key}/zone", effect)
        operation = ZoneOperation(builder.ability, effect)
        effect.zone_operation, effect.is_portable = operation, False
        effect.adjustment_mask = engine_effect.CREATES_ZONE
        operation.is_difficult, operation.follows_user = self.difficult, self.follows
        if self.obscures and "visible" not in builder.sheet.get_mechanics().properties:
            raise ValueError(f"{builder.sheet.name}: this game has no rule for 'obscures'")
        operation.obscurement = OBSCUREMENTS.get(self.obscures, 0)
        operation.deception_name = fields.normalize_keyword(self.deceives or "")
        operation.is_unique = self.unique or self.follows
        operation.fringe_depth = self.far_side - self.near_side
        operation.occupant_effects = (
            *(builder.registry.conditions[name] for name in self.condition),
            *builder.build_effects(self.effect, "zone effect"),
        )
        operation.affected_type = TARGET_TYPES[self.affects]
        operation.triggers_on_each_square = self.each_square
        operation.entry_operation, operation.turn_start_operation, operation.turn_end_operation = (
            RunStepsOperation(builder.build_step_list(steps, f"{effect.key}/{name}"), True)
            if (steps := getattr(self, name))
            else None
            for name in ZONE_STEP_FIELDS
        )
        return operation


def reads_outer_use(step: Any) -> bool:
    """Return whether `step` needs the event or the payment of the use that created the zone."""
    sheets = list(step.iter_nested_sheets())
    nodes = [
        node
        for sheet in sheets
        for name in sheet.model_fields_set
        for formula in iter_formulas(getattr(sheet, name))
        for node in iter_formula_nodes(formula)
    ]
    return (
        any(ROLES.get(sheet.target) in EVENT_ROLES for sheet in sheets)
        or any(map(reads_event, nodes))
        or (any(map(reads_payment, nodes)) and not any(sheet.spend for sheet in sheets))
    )


def apply_default_zone_name(data: Any) -> Any:
    """Return the ability fields `data` with its name given to its zone, whose steps inherit it."""
    if isinstance(data, Mapping) and isinstance(data.get("zone"), Mapping):
        return {**data, "zone": {"name": data.get("name"), **data["zone"]}}
    return data
