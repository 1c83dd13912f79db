"""The sheet model of an attack or ability. A game subclasses it to add its own fields."""

from __future__ import annotations

import builtins
from collections.abc import Iterator, Mapping
from operator import attrgetter
from typing import Annotated, Any, ClassVar, Self, cast

from pydantic import (
    Field,
    ModelWrapValidatorHandler,
    PlainValidator,
    PrivateAttr,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from fracas.dice.expression import DiceExpression
from fracas.engine.ability import Ability
from fracas.engine.formula import Constant, get_formula_term
from fracas.engine.operation import Operation
from fracas.sheets import ability_checks, fields
from fracas.sheets.ability_builder import AbilityBuilder
from fracas.sheets.ability_changes import FieldChanges, OptionSheet
from fracas.sheets.ability_constants import (
    OUTCOMES,
    RECAST_MODES,
    REROLL_MODES,
    RIDER_FIELDS,
    STEP_FIELDS,
    STEP_TRIGGER,
    TARGET_PICKS,
    TARGET_RIDER_FIELDS,
)
from fracas.sheets.ability_fields import (
    AreaOfEffectSheet,
    CurableState,
    ExtraDamage,
    Role,
    Subject,
    SummoningSheet,
    TargetKeyword,
    Trigger,
    Upcast,
    VariableDistance,
    parse_range,
    parse_recharge,
    parse_summon,
    parse_target_count,
)
from fracas.sheets.ability_variants import VariantBuilder
from fracas.sheets.durations import DurationText
from fracas.sheets.effect import EffectSheet, Steps
from fracas.sheets.fields import (
    Amount,
    Condition,
    DamageType,
    DiceText,
    Distance,
    Few,
    Flag,
    FreeText,
    KeywordList,
    Many,
    Name,
    Sheet,
    Stat,
    Tags,
    VariableDiceText,
    create_choice_validator,
    get_vocabulary,
)
from fracas.sheets.formula_fields import (
    AbilityFilter,
    Costs,
    FormulaValue,
    PoolAmounts,
    Predicate,
    StaticAbilityFilter,
    TargetPredicate,
)
from fracas.sheets.formula_parser import attach_variable_term
from fracas.sheets.formula_scope import CURRENT_SCOPE, FormulaScope, use_scope
from fracas.sheets.mechanics import COMMON_MECHANICS, Mechanics
from fracas.sheets.movement import Move
from fracas.sheets.registry import DefinitionRegistry
from fracas.sheets.zone import ZoneSheet, apply_default_zone_name

get_step_lists = attrgetter(*STEP_FIELDS)


class PrevalidatedFields(dict[str, Any]):
    """An ability's fields, with the `sheet` that validating equal fields gave earlier."""

    sheet: AbilitySheet


class AbilitySheet(Sheet):
    """The fields of an attack or ability. `build_ability` creates an `ability_class` from them."""

    ability_class: ClassVar[builtins.type[Ability]] = Ability
    # The reach of a melee ability whose sheet gives none, in the game's units.
    default_reach: ClassVar[int] = 1
    # The field that the game raises by 1 for each level of upcasting, if any.
    upcast_cost_field: ClassVar[str] = ""

    name: Name
    note: FreeText = ""
    # Replaces the generated sentences of the stat block. "none" omits the ability.
    text: FreeText = ""
    announce: FreeText = ""
    range: Annotated[tuple[int, int], PlainValidator(parse_range)] | None = None
    reach: Distance = 0
    area: AreaOfEffectSheet | None = None
    target: TargetKeyword | None = None
    pick: Annotated[str, create_choice_validator("pick", *TARGET_PICKS)] = ""
    around: Role = ""
    includes_user: Flag = False
    ignores_obstacles: Flag = False
    targets: Annotated[int, PlainValidator(parse_target_count)] | None = None
    target_limit: FormulaValue | None = None
    attack_roll: Flag | None = None
    damage: VariableDiceText | None = None
    type: DamageType = ""
    extra_damage: Many[ExtraDamage] = ()
    save: Stat = ""
    dc: Few = 0
    half: Flag = False
    save_advantage_if: TargetPredicate | None = None
    save_disadvantage_if: TargetPredicate | None = None
    save_fails_if: TargetPredicate | None = None
    spares: FormulaValue | None = None
    hp_budget: DiceText | None = None
    recast: Annotated[str, create_choice_validator("recast", *RECAST_MODES)] = ""
    heal: VariableDiceText | None = None
    temp_hp: VariableDiceText | None = None
    condition: KeywordList[Condition] = ()
    effect: Many[EffectSheet] = ()
    until: DurationText | None = None
    ends_on: KeywordList[Trigger] = ()
    ends_with: fields.State = ""
    during: Many[EffectSheet] = ()
    cures: KeywordList[CurableState] = ()
    push: VariableDistance = None
    pull: VariableDistance = None
    teleport: Distance = 0
    move: Move | None = None
    swap: Role = ""
    zone: ZoneSheet | None = None
    grants_attack: Flag = False
    grants: AbilityFilter | None = None
    against: Role = ""
    ignores_limits: Flag = False
    compelled: Flag = False
    gain: PoolAmounts = {}
    lose: PoolAmounts = {}
    set: PoolAmounts = {}
    maximize: PoolAmounts = {}
    expires: Flag = False
    exceeds_max: Flag = False
    set_amount: FormulaValue | None = None
    cancel: Flag = False
    redirect: Flag = False
    reroll: Annotated[str, create_choice_validator("reroll", *REROLL_MODES)] = ""
    reroll_dice: FormulaValue | None = None
    set_die: FormulaValue | None = None
    set_outcome: Annotated[str, create_choice_validator("outcome", *OUTCOMES)] = ""
    on_hit: Steps = ()
    on_miss: Steps = ()
    one_of: Steps = ()
    at_random: Flag = False
    do: Steps = ()
    repeat: FormulaValue | None = None
    summons: Many[Annotated[Any, PlainValidator(parse_summon)]] = ()
    summoning: SummoningSheet | None = None
    commands: Flag = False
    dismiss: Flag = False
    spell: Flag = False
    upcast: Upcast | None = None
    concentration: Flag = False
    mana: Amount = 0
    spend: Costs = {}
    highest_first: Flag = False
    uses: Amount = 0
    per_turn: Few = 0
    per_round: Few = 0
    per_encounter: Amount = 0
    recharge: Annotated[int, PlainValidator(parse_recharge)] = 0
    when: KeywordList[Trigger] = ()
    who: KeywordList[Subject] = ()
    within: Distance = 0
    optional: Flag = False
    quiet: Flag = False
    only_with: Name = ""
    predicate: Predicate | None = Field(None, alias="if")
    requires: Predicate | None = None
    if_target: TargetPredicate | None = None
    tags: Tags = ()
    modifies: StaticAbilityFilter | None = None
    change: FieldChanges = {}
    options: Many[OptionSheet] = ()
    # Identifies the variant that this sheet describes, for games that need it.
    _variant_name: str = PrivateAttr("")
    # The fields as they were written, and the scope of their formulas.
    _source: tuple[Mapping[str, Any], FormulaScope] | None = PrivateAttr(None)

    @model_validator(mode="wrap")
    @classmethod
    def validate_in_scope(
        cls, data: Any, handler: ModelWrapValidatorHandler[Self], info: ValidationInfo
    ) -> Self:
        if isinstance(data, PrevalidatedFields):
            return cast("Self", data.sheet)
        scope = CURRENT_SCOPE.get()
        if scope is None:
            with use_scope(FormulaScope(get_vocabulary(info), data, dict)):
                return cls.model_validate(data, context=info.context)
        sheet = handler(apply_default_zone_name(data))
        ability_checks.validate_field_combinations(sheet, scope.encounter_vocabulary.mechanics)
        sheet._source = (data, scope)
        return sheet

    @property
    def source_fields(self) -> Mapping[str, Any]:
        if self._source is None:
            return {"name": self.name, "damage": self.damage and self.damage.text}
        return self._source[0]

    def list_written_field_names(self) -> builtins.set[str]:
        """Return the attribute names of the fields that were written, without defaults."""
        names = {name for name, value in self.source_fields.items() if value is not None}
        return {"predicate" if name == "if" else name for name in names}

    def get_mechanics(self) -> Mechanics:
        source = self._source
        return COMMON_MECHANICS if source is None else source[1].encounter_vocabulary.mechanics

    def get_variant_name(self) -> str:
        return self._variant_name

    def inherit_scope(self, other: AbilitySheet) -> None:
        """Use the formula scope of `other` if this sheet was built without validation."""
        if self._source is None and other._source is not None:
            self._source = (self.source_fields, other._source[1])

    def revalidate(self, data: Mapping[str, Any], **constants: int) -> Self:
        """Return the sheet for `data`, in this sheet's scope with `constants` added."""
        assert self._source is not None
        scope = self._source[1].create_child(constants) if constants else self._source[1]
        try:
            with use_scope(scope):
                return self.model_validate(data, context=scope.vocabulary)
        except ValidationError as error:
            details = error.errors(include_url=False)[0]
            path = "".join(f"{part}: " for part in details["loc"] if isinstance(part, str))
            reason = details["msg"].removeprefix("Value error, ")
            raise ValueError(f"{self.name}, once changed: {path}{reason}") from None

    def is_step(self) -> bool:
        return self.when == (STEP_TRIGGER,)

    def iter_steps(self) -> Iterator[AbilitySheet]:
        for steps in get_step_lists(self):
            yield from steps

    def iter_nested_sheets(self) -> Iterator[AbilitySheet]:
        """Yield this sheet and its steps, at any depth."""
        yield self
        for steps in get_step_lists(self):
            for step in steps:
                yield from step.iter_nested_sheets()

    def has_lasting_effects(self) -> bool:
        return bool(self.condition or self.effect)

    def has_riders(self) -> bool:
        return any(getattr(self, name) for name in RIDER_FIELDS & self.model_fields_set)

    def has_variable_damage(self) -> bool:
        expressions = (self.damage, *(component.damage for component in self.extra_damage))
        return any(dice is not None and dice.variable_term is not None for dice in expressions)

    def has_attack_roll(self, is_listed_as_attack: bool) -> bool:
        """Return whether it rolls to hit. By default, attacks with a save against damage do not."""
        if self.attack_roll is not None:
            return self.attack_roll
        return is_listed_as_attack and not (self.save and (self.half or not self.has_riders()))

    def fill_defaults(self, owner: Any, is_listed_as_attack: bool) -> Self:
        """Return the sheet with game-derived defaults filled in, such as a weapon's damage."""
        return self

    def finish(self, ability: Any, owner: Any, is_listed_as_attack: bool) -> None:
        """Hook that runs after the shared fields are copied to the new `ability`.

        Set the game's attributes that `copy_fields_to` misses. `owner` is its user's sheet.
        """

    def build_operations(self, builder: AbilityBuilder) -> list[Operation]:
        """Return the game's own operations on each target. `has_riders` must then be True."""
        return []

    def create_variants(self, owner: Any, is_listed_as_attack: bool) -> dict[str, Self]:
        """Return the variant sheets, keyed by the label that a player adds to the command."""
        return {}

    def create_variant(self, variant_name: str, **changes: Any) -> Self:
        variant = self.model_copy(update=changes)
        variant._variant_name = variant_name
        return variant

    def gains_from_upcast(self) -> bool:
        return self.upcast is not None or "UPCAST" in repr(self.source_fields)

    def is_never_usable(self) -> bool:
        """Return whether its `requires` is false whatever the fight, as `UPCAST > 0` can be."""
        return isinstance(self.requires, Constant) and not self.requires.value

    def create_upcast_sheet(self, extra_level_count: int, **changes: Any) -> Self:
        """Return the sheet of the spell cast `extra_level_count` levels above its base level."""
        sheet = self
        if "UPCAST" in repr(self.source_fields):
            sheet = self.revalidate(self.source_fields, upcast=extra_level_count)
            # A formula with UPCAST gives the whole value at every level.
            changes = {
                name: value
                for name, value in changes.items()
                if "UPCAST" not in str(self.source_fields.get(name))
            }
            sheet = sheet.copy_with_defaults(
                {name: getattr(self, name) for name in self.model_fields_set}
            )
        upcast = sheet.upcast or Upcast.model_construct()
        changes["damage"] = add_repeated_dice(sheet.damage, upcast.damage, extra_level_count)
        changes["heal"] = add_repeated_dice(sheet.heal, upcast.heal, extra_level_count)
        if upcast.targets:
            changes["targets"] = (sheet.targets or 1) + upcast.targets * extra_level_count
        return sheet.model_copy(update=changes)

    def build_ability(
        self, registry: DefinitionRegistry, owner: Any, key: str, is_listed_as_attack: bool
    ) -> Ability:
        """Build the ability with its variants, after the changes of the owner's other abilities."""
        return VariantBuilder(registry, owner, is_listed_as_attack).build_ability(self, key)

    def build_variant(
        self, registry: DefinitionRegistry, owner: Any, key: str, is_listed_as_attack: bool
    ) -> Ability:
        ability = self.ability_class()
        self.copy_fields_to(ability)
        registry.register_definition(key, ability)
        ability.is_modifier = self.modifies is not None
        AbilityBuilder(self, registry, owner, ability).populate_ability(is_listed_as_attack)
        return ability

    def is_aimed_at_enemy(self) -> bool:
        """Return whether its own fields, or the steps that share its target, harm the target."""
        if self.damage or self.save or self.condition or self.push or self.pull or self.commands:
            return True
        if self.compelled:
            return True
        if self.zone is not None and self.zone.affects != "ally":
            return True
        if self.effect:
            return all(effect.compute_benefit_signs() == {-1} for effect in self.effect)
        # `shares_target` would recurse too, which is exponential in the depth of the steps.
        return any(
            step.can_share_target() and step.is_aimed_at_enemy() for step in self.iter_steps()
        )

    def affects_target(self) -> bool:
        return (
            self.is_aimed_at_enemy()
            or any(getattr(self, name) for name in TARGET_RIDER_FIELDS)
            or any(step.shares_target() for step in self.iter_steps())
        )

    def can_share_target(self) -> bool:
        """For a step: return whether it neither names nor selects targets of its own."""
        if self.target is not None:
            return self.target == "target"
        return not (self.targets or self.area or self.pick or self.around)

    def shares_target(self) -> bool:
        """For a step: return whether it applies to the targets of the ability that runs it."""
        return self.can_share_target() and bool(
            self.target or self.attack_roll or self.affects_target()
        )

    def get_target_keyword(self, is_attack: bool) -> str:
        if self.is_step() and self.shares_target():
            return "target"
        return self.target or self.get_default_target_keyword(is_attack)

    def get_default_target_keyword(self, is_attack: bool) -> str:
        if is_attack or self.is_aimed_at_enemy():
            return "enemy"
        if (self.targets or 1) > 1 or self.area or self.pick or self.around:
            return "ally"
        if self.affects_target() and "ally" in self.who:
            return "ally"
        concerns_user = self.has_riders() and not self.affects_target()
        return "self" if self.when or self.summons or self.teleport or concerns_user else "ally"

    def is_attack_addon(self) -> bool:
        is_on_hit = bool(self.when) and {*self.when} <= {"hit", "crit"} and {*self.who} <= {"self"}
        is_simple = not (self.save or self.area or self.summons or self.concentration)
        has_same_target = self.target in (None, "enemy") and (self.targets or 1) == 1
        return (
            is_on_hit
            and is_simple
            and has_same_target
            and not self.pick
            and self.damage is not None
        )


def add_repeated_dice(
    dice: DiceExpression | None, extra_dice: DiceExpression | None, repeat_count: int
) -> DiceExpression | None:
    if dice is None or extra_dice is None:
        return dice
    total = fields.parse_dice_field(" + ".join([dice.text, *[extra_dice.text] * repeat_count]))
    term = get_formula_term(dice)
    return total if term is None else attach_variable_term(total, term.formula)
