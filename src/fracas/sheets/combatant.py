"""The sheet model of a combatant. A game subclasses it to add its own fields."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Annotated, Any, ClassVar, Self

from pydantic import (
    AfterValidator,
    ModelWrapValidatorHandler,
    PrivateAttr,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from fracas.dice.expression import DiceExpression
from fracas.engine.fight import MAX_COMBATANT_COUNT
from fracas.engine.fighter import Fighter
from fracas.engine.pools import DeclaredPool
from fracas.errors import format_suggestion
from fracas.sheets import fields
from fracas.sheets.ability import AbilitySheet
from fracas.sheets.ability_index import index_abilities, validate_own_costs
from fracas.sheets.durations import ANCHOR_NAME_PATTERN
from fracas.sheets.fields import (
    Amount,
    Condition,
    DamageTypes,
    Distance,
    Flag,
    FreeText,
    Immunities,
    KeywordList,
    Many,
    Name,
    Sheet,
    Tags,
)
from fracas.sheets.formula_scope import CURRENT_SCOPE, FormulaScope, use_scope
from fracas.sheets.map import PositionList
from fracas.sheets.mechanics import COMMON_MECHANICS
from fracas.sheets.pool import PoolSheet
from fracas.sheets.registry import DefinitionRegistry
from fracas.sheets.table_settings import DiceMode, StandingOrders
from fracas.sheets.vocabulary import SheetVocabulary
from fracas.tactics.presets import (
    LINE_NAMES,
    TACTICS_NAMES,
    TARGET_RULES,
    TARGETING_NAMES,
    get_tactics_id,
)

# The width in squares of each size category.
SQUARES_BY_SIZE = {"tiny": 1, "small": 1, "medium": 1, "large": 2, "huge": 3, "gargantuan": 4}


def validate_hp(dice: DiceExpression) -> DiceExpression:
    if not dice.has_dice and not 1 <= dice.constant <= fields.MAX_NUMBER:
        raise ValueError(
            f"give a number from 1 to {fields.MAX_NUMBER}, or dice; got {dice.constant}"
        )
    return dice


TacticsName = Annotated[str, fields.create_choice_validator("tactics", *TACTICS_NAMES)]
TargetingName = Annotated[str, fields.create_choice_validator("targeting", *TARGETING_NAMES)]
LowercaseNameList = KeywordList[Annotated[Name, AfterValidator(str.lower)]]


class CombatantSheet(Sheet):
    """The fields of a creature. `build_fighter` creates a `fighter_class` from them."""

    fighter_class: ClassVar[type[Fighter]] = Fighter
    # The fields, besides the game's stats, that `get_formula_constants` reads.
    constant_fields: ClassVar[tuple[str, ...]] = ("level", "dc")
    # For each field that can name a creature, at any depth: a regex whose group "name" finds it.
    name_patterns: ClassVar[dict[str, str]] = {
        "goes_for": rf"(?:^|,)\s*+(?!(?:{'|'.join(TARGET_RULES)})\s*(?:,|$))(?P<name>[^,]+)",
        "until": ANCHOR_NAME_PATTERN,
    }

    name: Name
    # A hero's original name, if it was renamed. References to the hero use it.
    id: FreeText = ""
    count: Annotated[int, fields.create_range_validator(1, MAX_COMBATANT_COUNT)] = 1
    hp: Annotated[fields.DiceText, AfterValidator(validate_hp)] | None = None
    side: Name | None = None
    player: Name = ""
    hidden: Flag = False
    surprised: Flag = False
    at: PositionList = ()
    height: Distance = 0
    tactics: TacticsName | None = None
    targeting: TargetingName | None = None
    line: Annotated[str, fields.create_choice_validator("line", *LINE_NAMES)] | None = None
    goes_for: LowercaseNameList = ()
    prefers: LowercaseNameList = ()
    never_uses: LowercaseNameList = ()
    dice: DiceMode | None = None
    reactions: StandingOrders = {}
    # The referenced sheet is merged in before validation.
    use: FreeText = ""
    note: FreeText = ""
    about: FreeText = ""
    # The path of its token's picture.
    picture: FreeText = ""
    temp_hp: Amount = 0
    bloodied_at: Amount = 0
    mana: Amount = 0
    speed: Distance = 0
    fly: Distance = 0
    swim: Distance = 0
    climb: Distance = 0
    hover: Flag = False
    flyby: Flag = False
    darkvision: Distance = 0
    light: Distance = 0
    torch: Flag = False
    size: Annotated[str, fields.create_choice_validator("size", *SQUARES_BY_SIZE)] = "medium"
    conditions: KeywordList[Condition] = ()
    resist: DamageTypes = ()
    immune: Immunities = ()
    vulnerable: DamageTypes = ()
    absorb: DamageTypes = ()
    attacks: Many[AbilitySheet] = ()
    abilities: Many[AbilitySheet] = ()
    tags: Tags = ()
    values: dict[Name, fields.Bonus] = {}
    pools: Many[PoolSheet] = ()
    # The fields as they were written, and the scope of their formulas.
    _source: tuple[Mapping[str, Any], FormulaScope] | None = PrivateAttr(None)

    @model_validator(mode="wrap")
    @classmethod
    def validate_in_scope(
        cls, data: Any, handler: ModelWrapValidatorHandler[Self], info: ValidationInfo
    ) -> Self:
        """Validate in a new scope. A summoned creature's formulas use its summoner's values."""
        scope = CURRENT_SCOPE.get()
        if scope is None and isinstance(data, Mapping) and info.context is not None:
            vocabulary = fields.get_vocabulary(info)
            scope = FormulaScope(vocabulary, data, partial(cls.compute_constants, data, vocabulary))
        with use_scope(scope):
            sheet = handler(data)
        if scope is not None:
            sheet._source = (data, scope)
        return sheet

    @classmethod
    def compute_constants(
        cls, data: Mapping[str, Any], vocabulary: SheetVocabulary
    ) -> dict[str, int]:
        """Return what the formulas in `data` can name. The full validation reports any error."""
        names = (*cls.constant_fields, *vocabulary.stats)
        with use_scope(FormulaScope(vocabulary, None, dict)):
            try:
                stat_data = {name: data[name] for name in names if name in data}
                sheet = cls.model_validate({**stat_data, "name": "?"}, context=vocabulary)
            except ValidationError:
                sheet = cls.model_validate({"name": "?"}, context=vocabulary)
            constants = sheet.fill_defaults().get_formula_constants(vocabulary)
        raw_values = data.get("values")
        for name, raw_value in raw_values.items() if isinstance(raw_values, Mapping) else ():
            with use_scope(FormulaScope(vocabulary, None, constants.copy)), suppress(ValueError):
                keyword = fields.normalize_keyword(name)
                constants[keyword] = 0
                constants[keyword] = fields.parse_integer(raw_value, -1000, 1000)
        return constants

    def get_formula_constants(self, vocabulary: SheetVocabulary) -> dict[str, int]:
        """Return the numbers that formulas can name, such as STR and LVL, by lowercase name."""
        values = dict(zip(self.list_field_names(), self.__dict__.values(), strict=True))
        constants = {
            name: values[name]
            for name in (*self.constant_fields, *vocabulary.stats)
            if isinstance(values.get(name), int)
        }
        return constants | ({"lvl": constants["level"]} if "level" in constants else {})

    def get_source_fields(self) -> Mapping[str, Any]:
        return {} if self._source is None else self._source[0]

    @model_validator(mode="after")
    def validate_abilities_and_height(self) -> Self:
        all_abilities = (*self.attacks, *self.abilities)
        names = [ability.name for ability in all_abilities]
        granted_names = [
            granted.name
            for ability in all_abilities
            for step in ability.iter_nested_sheets()
            for effect in step.effect
            for granted in (*effect.attacks, *effect.abilities)
        ]
        errors = [
            f"duplicate attack or ability name '{name}'"
            for name, occurrence_count in Counter(name.casefold() for name in names).items()
            if occurrence_count > 1
        ]
        errors += [
            f"{ability.name}: unknown attack '{ability.only_with}' in 'only_with'"
            + format_suggestion(ability.only_with, names + granted_names)
            for ability in all_abilities
            if ability.only_with not in ("", *names, *granted_names)
        ]
        errors += [
            f"{attack.name} has a 'when', so it belongs under 'abilities'"
            for attack in self.attacks
            if attack.when
        ]
        if self.height and not (self.fly or self.hover):
            errors.append(f"'height: {self.height}' needs a 'fly' speed, or 'hover'")
        if errors:
            raise ValueError("; ".join(errors))
        return self

    def fill_defaults(self) -> Self:
        """Return the sheet with game-derived defaults filled in."""
        return self

    def finish(self, fighter: Any, registry: DefinitionRegistry) -> None:
        """Hook that runs after `fighter` and its abilities are built.

        Set its game-specific attributes that `copy_fields_to` does not cover.
        """

    def list_missing_fields(self, fighter: Any) -> list[str]:
        """Return the fields that a simulation requires and the sheet omits."""
        required = {"hp": fighter.hp_dice, "attacks": fighter.attacks or fighter.abilities}
        # An explicit empty list is not a missing field.
        missing_fields = [
            key for key, value in required.items() if not value and key not in self.model_fields_set
        ]
        is_damage_missing = any(
            attack.damage is None and not (attack.has_riders or attack.is_modifier or attack.note)
            for attack in fighter.attacks
        )
        return [*missing_fields, "damage"] if is_damage_missing else missing_fields

    def build_pools(self, fighter: Fighter) -> None:
        source = self._source
        mechanics = source[1].encounter_vocabulary.mechanics if source else COMMON_MECHANICS
        fighter.pools_by_name = mechanics.get_pools()
        fighter.pool_definitions = tuple(pool.build_definition() for pool in self.pools)
        for definition in fighter.pool_definitions:
            if definition.name in fighter.pools_by_name or definition.name in mechanics.properties:
                raise ValueError(f"pools: the name '{definition.name}' is already in use")
            fighter.pools_by_name[definition.name] = DeclaredPool(definition.name)
            fighter.starting_pool_counts += (definition.starting_count,)
            fighter.starting_pool_faces += ((),)
        validate_own_costs(fighter)

    def build_fighter(self, registry: DefinitionRegistry, key: str, is_hero: bool) -> Fighter:
        sheet = self.fill_defaults()
        fighter = self.fighter_class()
        sheet.copy_fields_to(fighter)
        registry.register_definition(key, fighter)
        registry.sheets[key] = self
        fighter.creature_type = sheet.name
        fighter.is_hero = is_hero
        fighter.tactics = get_tactics_id(sheet.tactics)
        fighter.size = list(SQUARES_BY_SIZE).index(sheet.size)
        fighter.size_in_squares = SQUARES_BY_SIZE[sheet.size]
        fighter.starts_hidden = sheet.hidden
        fighter.hp_dice = sheet.hp
        fighter.starting_temp_hp = sheet.temp_hp
        fighter.starting_conditions = tuple(registry.conditions[name] for name in sheet.conditions)
        fighter.max_mana = sheet.mana
        fighter.has_type_defenses = any((self.resist, self.immune, self.vulnerable, self.absorb))
        fighter.attacks = tuple(
            attack.build_ability(registry, sheet, f"{key}/{attack.name}", is_listed_as_attack=True)
            for attack in sheet.attacks
        )
        fighter.abilities = tuple(
            ability.build_ability(
                registry, sheet, f"{key}/{ability.name}", is_listed_as_attack=False
            )
            for ability in sheet.abilities
        )
        self.build_pools(fighter)
        index_abilities(fighter)
        sheet.finish(fighter, registry)
        return fighter
