"""The sheet model of an effect."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, PlainValidator, ValidationInfo, model_validator

from fracas.engine import effect as engine_effect
from fracas.engine.context import ROLE_SELF, ROLE_SOURCE
from fracas.engine.effect import Adjustment, Effect, Modifier
from fracas.engine.formula import LESS_OR_EQUAL, BinaryOperation, Constant, Formula
from fracas.engine.variables import AbilityKeywordTest, DistanceVariable
from fracas.sheets import fields
from fracas.sheets.fields import (
    Bonus,
    DamageType,
    DamageTypes,
    DiceText,
    Distance,
    Flag,
    Immunities,
    Many,
    Name,
    Sheet,
    VariableDiceText,
    get_vocabulary,
)
from fracas.sheets.formula_fields import AbilityFilter, FormulaValue, Predicate, iter_formulas
from fracas.sheets.formula_names import SIZE_NAMES
from fracas.sheets.formula_parser import attach_text, has_dice
from fracas.sheets.mechanics import AdjustmentDefinition
from fracas.sheets.predicates import conjoin_predicates

ROLL_MASKS = {
    "attack": engine_effect.ATTACK,
    "melee attack": engine_effect.MELEE,
    "ranged attack": engine_effect.RANGED,
    "damage": engine_effect.DAMAGE,
    "save": engine_effect.SAVE,
    "check": engine_effect.CHECK,
    "initiative": engine_effect.INITIATIVE,
    "attack against": engine_effect.ATTACK_AGAINST,
    "melee attack against": engine_effect.MELEE_AGAINST,
    "ranged attack against": engine_effect.RANGED_AGAINST,
    "damage taken": engine_effect.DAMAGE_AGAINST,
}


class StepMarker:
    """The value of `when` in a step. No file can contain it."""


def parse_roll_type(value: Any, info: ValidationInfo) -> tuple[int, str]:
    """Parse a roll type such as 'dex save'. Return (roll mask, stat or skill, or "" for any)."""
    phrase = fields.normalize_keyword(value)
    for plural in ("attacks", "saves", "checks"):
        phrase = phrase.replace(plural, plural[:-1])
    stat, _, roll_name = phrase.rpartition(" ")
    if stat and roll_name in ("save", "check"):
        vocabulary = get_vocabulary(info)
        choices = [*vocabulary.stats, *vocabulary.skills]
        return ROLL_MASKS[roll_name], fields.parse_stat(stat, choices)
    return ROLL_MASKS[fields.parse_choice(phrase, ROLL_MASKS, "roll")], ""


def expand_advantage_list(value: Any) -> Any:
    if isinstance(value, Mapping):
        return value
    return {fields.parse_text(roll_name): 1 for roll_name in fields.split_keywords(value)}


def parse_granted_attack(value: Any, info: ValidationInfo) -> Any:
    return get_vocabulary(info).attack_sheet.model_validate(value, context=info.context)


def parse_step(value: Any, info: ValidationInfo) -> Any:
    """Validate a nested ability. Unless it has a name, it takes that of the sheet that holds it."""
    if isinstance(value, Mapping):
        if value.get("when") is not None:
            raise ValueError("a step cannot have 'when'")
        name = value.get("name") or info.data.get("name") or "step"
        value = {**value, "name": name, "when": StepMarker()}
    return parse_granted_attack(value, info)


def parse_adjustment_name(value: Any, info: ValidationInfo) -> AdjustmentDefinition:
    adjustments = get_vocabulary(info).mechanics.adjustments
    return adjustments[fields.parse_choice(value, adjustments, "rule")]


def expand_adjustment_list(value: Any) -> Any:
    return (
        value
        if isinstance(value, Mapping)
        else dict.fromkeys(map(fields.parse_text, fields.split_keywords(value)), 1)
    )


def parse_fly_speed(value: Any) -> int:
    """Parse a distance, or true for the bearer's walking speed."""
    keyword = str(value).lower()
    if keyword in ("true", "false"):
        return engine_effect.WALKING_SPEED if keyword == "true" else 0
    return fields.parse_integer(value, 0, fields.MAX_DISTANCE, fields.DISTANCE_UNIT_PATTERN)


Steps = Many[Annotated[Any, PlainValidator(parse_step)]]
GrantedAbilities = Many[Annotated[Any, PlainValidator(parse_granted_attack)]]
Adjustments = Annotated[
    dict[Annotated[AdjustmentDefinition, PlainValidator(parse_adjustment_name)], FormulaValue],
    BeforeValidator(expand_adjustment_list),
]
RollType = Annotated[tuple[int, str], PlainValidator(parse_roll_type)]
AdvantageCounts = Annotated[
    dict[RollType, Annotated[int, fields.create_range_validator(1, 10)]],
    BeforeValidator(expand_advantage_list),
]
CountModifier = Annotated[int, fields.create_range_validator(-10, 10)]


class EffectSheet(Sheet):
    """The fields of an effect that an ability applies."""

    name: Name | None = None
    add: dict[RollType, VariableDiceText] = {}
    advantage: AdvantageCounts = {}
    disadvantage: AdvantageCounts = {}
    once: Flag = False
    stacks: Flag = False
    only_with_user: Flag = False
    defense: Bonus = 0
    speed: Bonus = 0
    speed_multiplier: Annotated[int, fields.create_range_validator(1, 10)] = 1
    fly: Annotated[int, PlainValidator(parse_fly_speed)] = 0
    size: Annotated[str, fields.create_choice_validator("size", *SIZE_NAMES)] = ""
    initiative: Bonus = 0
    actions: CountModifier = 0
    extra_attacks: CountModifier = 0
    attacks: GrantedAbilities = ()
    abilities: GrantedAbilities = ()
    resist: DamageTypes = ()
    immune: Immunities = ()
    vulnerable: DamageTypes = ()
    damage_each_round: DiceText | None = None
    type: DamageType = ""
    heal_each_round: DiceText | None = None
    adjust: Adjustments = {}
    predicate: Predicate | None = Field(None, alias="if")
    within: Distance = 0
    group: Name = ""
    unique: Flag = False
    hidden: Flag = False
    one_weapon: Flag = False
    forbids: AbilityFilter | None = None
    ends_with: fields.State = ""
    on_end: Steps = ()
    on_expiry: Steps = ()

    @model_validator(mode="after")
    def validate_field_combinations(self) -> Self:
        has_modifiers = self.add or self.advantage or self.disadvantage or self.initiative
        checks = {
            "a granted ability cannot have 'modifies', 'always' or 'fight start'": any(
                ability.modifies or {"always", "fight start"} & set(ability.when)
                for ability in self.abilities
            ),
            "'one_weapon', 'if' and 'within' cannot limit 'size'": self.size
            and (self.predicate or self.within or self.one_weapon),
            "an effect cannot have both 'on_end' and 'on_expiry'; use two effects": bool(
                self.on_end and self.on_expiry
            ),
            "'adjust' cannot roll dice": any(map(has_dice, self.adjust.values())),
            "'one_weapon', 'if' and 'within' cannot limit 'actions'": self.actions
            and (self.predicate or self.within or self.one_weapon),
            "'once' needs 'add', 'advantage' or 'disadvantage'; otherwise use 'ends_on'": (
                self.once and not has_modifiers and bool(self.adjust or self.abilities)
            ),
        }
        fields.raise_failed_checks(checks)
        return self

    def compute_benefit_signs(self) -> set[int]:
        """Return the signs of its parts: 1 if a part helps its bearer, and -1 if it hinders."""
        values = [self.defense, self.speed, self.initiative, self.actions, self.extra_attacks]
        values += [bool(self.attacks or self.resist or self.immune or self.heal_each_round)]
        values += [bool(self.fly or self.speed_multiplier > 1)]
        values += [-bool(self.vulnerable or self.damage_each_round or self.forbids)]
        for sign, amounts in ((1, self.advantage), (-1, self.disadvantage)):
            values += [sign * get_roll_sign(roll_mask) for roll_mask, _ in amounts]
        values += [
            get_roll_sign(roll_mask) * (addition.min_total + addition.max_total)
            for (roll_mask, _), addition in self.add.items()
        ]
        return {1 if value > 0 else -1 for value in values if value}

    def build_predicate(self) -> Formula | None:
        is_weapon = attach_text(AbilityKeywordTest("weapon"), "using weapon")
        predicate = conjoin_predicates(is_weapon if self.one_weapon else None, self.predicate)
        return conjoin_predicates(self.build_range_predicate(), predicate)

    def build_range_predicate(self) -> Formula | None:
        if not self.within:
            return None
        distance = DistanceVariable(ROLE_SELF, ROLE_SOURCE)
        is_near = BinaryOperation(LESS_OR_EQUAL, distance, Constant(self.within))
        return attach_text(is_near, f"within {self.within}")

    def build_effect(self, ability_name: str) -> Effect:
        """Build the effect. The caller sets its `key` and the abilities that it holds."""
        modifiers = [
            Modifier(roll_mask, add=addition, stat=stat)
            for (roll_mask, stat), addition in self.add.items()
        ]
        for sign, advantage_counts in ((1, self.advantage), (-1, self.disadvantage)):
            modifiers += [
                Modifier(roll_mask, advantage=sign * count, stat=stat)
                for (roll_mask, stat), count in advantage_counts.items()
            ]
        if self.initiative:
            initiative_bonus = fields.parse_dice_field(self.initiative)
            modifiers.append(Modifier(engine_effect.INITIATIVE, add=initiative_bonus))
        effect = Effect("", *modifiers)
        self.copy_fields_to(effect)
        effect.name = fields.normalize_keyword(self.name or ability_name)
        effect.damage_type = self.type
        effect.group = fields.normalize_keyword(self.group)
        effect.is_unique = self.unique
        effect.is_hidden = self.hidden
        effect.requires_expiry = bool(self.on_expiry)
        effect.binds_weapon = self.one_weapon
        effect.predicate = self.build_predicate()
        effect.range_predicate = self.build_range_predicate()
        effect.adjustments = tuple(
            Adjustment(rule.name, rule.bit, amount) for rule, amount in self.adjust.items()
        )
        effect.adjustment_mask = sum(rule.bit for rule in self.adjust)
        effect.fly_speed = self.fly
        if self.size:
            effect.size_index = SIZE_NAMES.index(self.size)
            effect.adjustment_mask |= engine_effect.CHANGES_SIZE
        changes_body = self.size or self.fly or self.speed_multiplier > 1
        effect.parent_name, effect.forbidden_filter = self.ends_with, self.forbids
        if self.forbids:
            effect.adjustment_mask |= engine_effect.FORBIDS_ABILITIES
        has_formula = (
            self.forbids
            or effect.predicate
            or not all(isinstance(amount, Constant) for amount in self.adjust.values())
            or any(iter_formulas(self.add))
        )
        effect.is_portable = not (
            has_formula
            or self.abilities
            or changes_body
            or self.on_end
            or self.on_expiry
            or self.group
            or self.unique
            or self.hidden
        )
        return effect


def get_roll_sign(roll_mask: int) -> int:
    """Return 1 if a higher roll is good for the bearer of an effect, else -1."""
    return -1 if roll_mask & (engine_effect.ATTACK_AGAINST | engine_effect.DAMAGE_AGAINST) else 1
