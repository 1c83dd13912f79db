"""The options and sheet models of `passes`."""

from __future__ import annotations

import re
from functools import cache
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, PlainValidator, model_validator

from fracas.engine.operation import Operation
from fracas.rules.passes import combatant
from fracas.rules.passes.actions import ACTIONS
from fracas.rules.passes.checks import STATS
from fracas.rules.passes.combatant import UNKNOWN_AC, PassesAbility, PassesCombatant
from fracas.rules.passes.monster_operations import (
    CorrodeOperation,
    FlingOperation,
    StumbleOperation,
)
from fracas.rules.passes.multiattack import MAX_ROUTINE_LENGTH
from fracas.rules.passes.placement_operations import (
    DisarmOperation,
    ElevateOperation,
    LandOperation,
    MoveZoneOperation,
)
from fracas.rules.passes.spell_operations import (
    DispelOperation,
    ExpelOperation,
    RemoveEffectsOperation,
    RetargetOperation,
)
from fracas.rules.passes.tables import WEAPONS, infer_weapon_material
from fracas.sheets import fields
from fracas.sheets.ability import AbilitySheet
from fracas.sheets.ability_builder import AbilityBuilder
from fracas.sheets.combatant import CombatantSheet
from fracas.sheets.fields import Bonus, Distance, Few, Flag, KeywordList, Many, Sheet, Skill, Stat
from fracas.sheets.mechanics import COMMON_MECHANICS
from fracas.sheets.movement import CreatureFilter
from fracas.sheets.registry import DefinitionRegistry
from fracas.sheets.vocabulary import SheetVocabulary

COSTS_BY_NAME = {
    "action": combatant.ACTION,
    "bonus action": combatant.BONUS_ACTION,
    "reaction": combatant.REACTION,
    "interaction": combatant.INTERACTION,
    "free": combatant.FREE,
    "legendary action": combatant.LEGENDARY_ACTION,
    "lair action": combatant.LAIR_ACTION,
}
Routine = tuple[tuple[str, ...], ...]
ROUNDS_PER_UNIT = {"round": 1, "minute": 10, "hour": 600}
MAX_SPELL_LEVEL = 9
TARGET_OPERATION_FIELDS = (
    *("dispels", "expels", "corrodes", "flings", "stumbles"),
    *("removes", "elevates", "lands", "moves_zone", "repels_zone", "disarms"),
)
RETARGETABLE_EVENTS = {"attacked", "about to use"}
# Attacks of these names cannot be thrown.
NATURAL_WEAPON_NAMES = {"beak", "bite", "claw", "fang", "fist", "gore", "horn", "slam", "sting"}
NATURAL_WEAPON_NAMES |= {"tail", "talon", "tentacle", "tusk"}


class PassesOptions(Sheet):
    death_saves: Flag = Field(True, description="Heroes at 0 HP are dying; else they die")
    criticals: Flag = Field(True, description="A 20 rolls the damage dice twice")
    surprise: Flag = Field(False, description="The surprised get no turn in round 1, as in 5e")
    bonus_to_damage: Flag = Field(True, description="A weapon adds its attack bonus to damage")
    off_hand_bonus_to_hit: Flag = Field(False, description="The off hand keeps its bonus to hit")
    grappled_may_act: Flag = Field(False, description="A grapple stops only movement, as in 5e")
    dash_leaves_movement_turns: Flag = Field(
        True, description="After a Dash, later passes give a turn for moving; else no turn"
    )
    dodge_and_help_last_a_round: Flag = Field(
        False, description="A turn in a later pass does not end Dodge or Help"
    )
    movement_per_turn: Flag = Field(False, description="Speed is for each turn; else for the round")
    pass_through_allies: Flag = Field(False, description="One may move through an ally's square")
    sphere_size_is_radius: Flag = Field(False, description="A sphere's 'size' is its radius")
    initiative_bonus_on_20: Few = Field(0, description="Added to an initiative roll of 20")


def parse_cost_and_casting_time(value: Any) -> tuple[int, int]:
    """Parse `value` into (cost, casting time in rounds). A single action's casting time is 0."""
    phrase = fields.normalize_keyword(value)
    if duration_match := re.fullmatch(r"([1-9][0-9]{0,2}) ?(round|minute|hour)s?", phrase):
        round_count = int(duration_match[1]) * ROUNDS_PER_UNIT[duration_match[2]]
        return combatant.ACTION, round_count if round_count > 1 else 0
    phrase = {"1": "action", "bonus": "bonus action"}.get(phrase, phrase.removeprefix("1 "))
    return COSTS_BY_NAME[fields.parse_choice(phrase, COSTS_BY_NAME, "cost")], 0


def parse_stat_modifier(value: Any) -> int:
    """Parse a score such as 16, or a signed modifier such as +3, into a modifier."""
    if fields.parse_text(value).startswith(("+", "-", "−", "–")):
        return fields.parse_integer(value, -10, 20)
    return (fields.parse_integer(value, 1, 50) - 10) // 2


def parse_slot_counts(value: Any) -> Any:
    if not isinstance(value, dict):
        return fields.split_keywords(value)
    slots = {
        fields.parse_integer(level, 1, MAX_SPELL_LEVEL): count for level, count in value.items()
    }
    return [slots.get(level, 0) for level in range(1, max(slots, default=0) + 1)]


class PassesAbilitySheet(AbilitySheet):
    ability_class = PassesAbility
    default_reach = 5

    cost: Annotated[tuple[int, int], PlainValidator(parse_cost_and_casting_time)] | None = None
    bonus: Bonus | None = None
    adds_bonus: Flag | None = None
    level: Annotated[int, fields.create_range_validator(0, MAX_SPELL_LEVEL)] | None = None
    innate: Flag = False
    dispels: Few = 0
    expels: Flag = False
    retargets: Flag = False
    removes: fields.KeywordList[fields.Name] = ()
    removes_from: CreatureFilter | None = None
    removes_count: Few = 0
    elevates: Distance = 0
    lands: Flag = False
    moves_zone: Distance = 0
    repels_zone: Distance = 0
    base_level: Few = 0
    disarms: Annotated[str, fields.create_choice_validator("weapon", "any", "metal")] = ""
    disarm_distance: Distance = 0
    save_or: Stat = ""
    save_as: Skill = ""
    contested: Flag = False
    corrodes: Flag = False
    flings: Distance = 0
    fling_dc: Few = 0
    stumbles: Flag = False
    alone: Flag = False
    shares_limits_with: fields.Name = ""
    throwable: Flag | None = None
    light: Flag = False
    heavy: Flag = False
    count: Annotated[int, fields.create_range_validator(1, 1000)] = 1

    @model_validator(mode="after")
    def validate_game_fields(self) -> Self:
        can_retarget = self.is_step() or (self.when and {*self.when} <= RETARGETABLE_EVENTS)
        fields.raise_failed_checks(
            {
                "'save_or', 'save_as' and 'contested' need a 'save'": not self.save
                and (self.save_or or self.save_as or self.contested),
                "'save_or' cannot be combined with 'save_as' or 'contested'": self.save_or
                and (self.save_as or self.contested),
                "'fling_dc' needs 'flings'": self.fling_dc and not self.flings,
                "'removes_from' and 'removes_count' need 'removes'": not self.removes
                and (self.removes_from or self.removes_count),
                "'disarm_distance' needs 'disarms'": self.disarm_distance and not self.disarms,
                "'base_level' cannot exceed 'level'": self.base_level > (self.level or 0),
                "'innate' needs a 'level'": self.innate and self.level is None,
                "'retargets' needs 'when' to be 'attacked' or 'about to use'": not can_retarget
                and any(getattr(step, "retargets", False) for step in self.iter_nested_sheets()),
            }
        )
        return self

    def has_riders(self) -> bool:
        return super().has_riders() or self.retargets or self.has_target_operation()

    def affects_target(self) -> bool:
        return super().affects_target() or self.has_target_operation()

    def has_target_operation(self) -> bool:
        return any(getattr(self, name) for name in TARGET_OPERATION_FIELDS)

    def build_operations(self, builder: AbilityBuilder) -> list[Operation]:
        operations: list[Operation] = []
        if self.dispels and self._source:
            operations.append(DispelOperation(self.dispels, self._source[1].constants["mod"]))
        operations += [CorrodeOperation()] if self.corrodes else []
        operations += [FlingOperation(self.flings, self.fling_dc)] if self.flings else []
        operations += [StumbleOperation()] if self.stumbles else []
        if self.removes:
            prefixes = tuple(map(fields.normalize_keyword, self.removes))
            operations.append(
                RemoveEffectsOperation(prefixes, self.removes_from, self.removes_count)
            )
        if self.disarms:
            operations.append(DisarmOperation(self.disarms == "metal", self.disarm_distance))
        operations += [ElevateOperation(self.elevates)] if self.elevates else []
        operations += [LandOperation()] if self.lands else []
        operations += [MoveZoneOperation(self.moves_zone)] if self.moves_zone else []
        operations += [MoveZoneOperation(-self.repels_zone)] if self.repels_zone else []
        operations += [ExpelOperation()] if self.expels else []
        return operations + ([RetargetOperation()] if self.retargets else [])

    def has_attack_roll(self, is_listed_as_attack: bool) -> bool:
        if self.attack_roll is None and self.bonus is not None:
            return not self.half
        return super().has_attack_roll(is_listed_as_attack)

    def fill_defaults(self, owner: Any, is_listed_as_attack: bool) -> Self:
        defaults: dict[str, Any] = {"dc": owner.dc if self.save else 0}
        if self.level is not None:
            defaults["spell"] = True
        if is_listed_as_attack and self.damage is None and self.name.casefold() in WEAPONS:
            damage, damage_type, weight, ranges = WEAPONS[self.name.casefold()]
            defaults |= {
                "damage": fields.parse_dice_field(damage),
                "type": damage_type,
                "range": ranges,
            }
            defaults |= {"light": weight == "light", "heavy": weight == "heavy"}
        return self.copy_with_defaults(defaults)

    def create_variants(self, owner: Any, is_listed_as_attack: bool) -> dict[str, Self]:
        if self.innate:
            return {}
        if self.level:
            return {
                f"at level {level}": self.create_upcast_sheet(
                    level - self.level, level=level, base_level=self.base_level or self.level
                )
                for level in range(self.level + 1, max(self.level, len(owner.slots)) + 1)
            }
        if not is_listed_as_attack or self.spell or not self.has_attack_roll(is_listed_as_attack):
            return {}
        if self.range is not None:
            return {"at long range": self.create_variant("long shot")} if self.range[1] else {}
        variants = {}
        is_natural = self.name.casefold().removesuffix("s") in NATURAL_WEAPON_NAMES
        if self.throwable or (self.throwable is None and not is_natural):
            variants["thrown"] = self.create_variant("thrown", range=(15 if self.heavy else 30, 0))
        if self.light:
            variants["off hand"] = self.create_variant("off hand", cost=(combatant.BONUS_ACTION, 0))
        return variants

    def finish(self, ability: PassesAbility, owner: Any, is_listed_as_attack: bool) -> None:
        default_cost = combatant.FREE if self.when else combatant.ACTION
        ability.cost, ability.casting_round_count = self.cost or (default_cost, 0)
        ability.is_reaction = ability.cost == combatant.REACTION
        if ability.cost >= combatant.LEGENDARY_ACTION:
            if self.when:
                raise ValueError(f"{self.name} has a 'when', so it is no legendary or lair action")
            is_lair_action = ability.cost == combatant.LAIR_ACTION
            ability.keywords.add("lair action" if is_lair_action else "legendary action")
        ability.base_level = self.base_level or self.level or 0
        ability.usage_key = self.shares_limits_with or ability.usage_key
        ability.is_weapon = is_listed_as_attack and ability.is_attack and not self.spell
        if ability.is_weapon and ability.keywords.isdisjoint(("metal", "wooden")):
            ability.keywords.update(infer_weapon_material(self.name))
        if self.adds_bonus is None:
            ability.adds_bonus = ability.is_attack and not self.spell
        ability.is_off_hand = self._variant_name == "off hand"
        ability.is_thrown = self._variant_name == "thrown"
        ability.is_long_range = self._variant_name == "long shot"
        ability.is_grapple = self._variant_name == "grapple"
        if ability.cost == combatant.FREE and not self.when and ability.is_harmful:
            ability.per_turn = ability.per_turn or 1
        if ability.level > len(owner.slots) and not self.innate:
            raise ValueError(
                f"{self.name} has 'level: {self.level}', so it requires 'slots' of that level"
            )


@cache
def create_unarmed_sheets(
    strength: int, melee_bonus: int
) -> tuple[PassesAbilitySheet, PassesAbilitySheet]:
    construct_sheet = PassesAbilitySheet.model_construct
    unarmed_strike = construct_sheet(
        name="Unarmed strike", bonus=strength, damage=fields.parse_dice_field(1), type="bludgeoning"
    )
    grapple = construct_sheet(name="Grapple", bonus=melee_bonus).create_variant("grapple")
    return unarmed_strike, grapple


def parse_routine(text: str, names: list[str]) -> Routine:
    """Parse a routine such as "Bite + 2 Claw or Spear" into one tuple of `names` per use."""
    slots: list[tuple[str, ...]] = []
    for part in fields.normalize_keyword(text).split(" + "):
        match = None if part in names else re.fullmatch("([1-9][0-9]?) (.+)", part)
        count, choice = (int(match[1]), match[2]) if match else (1, part)
        alternatives = [choice] if choice in names else choice.split(" or ")
        noun = "ability in 'multiattack'"
        slots += [tuple(fields.parse_choice(name, names, noun) for name in alternatives)] * count
        if len(slots) > MAX_ROUTINE_LENGTH:
            raise ValueError(f"multiattack: a routine has at most {MAX_ROUTINE_LENGTH} uses")
    return tuple(slots)


StatModifier = Annotated[int, PlainValidator(parse_stat_modifier)]


class PassesCombatantSheet(CombatantSheet):
    fighter_class = PassesCombatant
    constant_fields = ("level", "dc", "proficiency", "spell_attack")

    level: Annotated[int, fields.create_range_validator(1, 30)] = 1
    proficiency: Few | None = None
    spell_attack: Bonus | None = None
    ac: Few | None = None
    initiative: Bonus | None = None
    speed: Distance = 30
    strength: StatModifier = Field(0, alias="str")
    dexterity: StatModifier = Field(0, alias="dex")
    constitution: StatModifier = Field(0, alias="con")
    intelligence: StatModifier = Field(0, alias="int")
    wisdom: StatModifier = Field(0, alias="wis")
    charisma: StatModifier = Field(0, alias="cha")
    saves: dict[Stat, Bonus] = {}
    skills: dict[Skill, Bonus] = {}
    dc: Few = 0
    slots: Annotated[tuple[Few, ...], BeforeValidator(parse_slot_counts), Field(max_length=9)] = ()
    # Expanded before validation.
    spells: KeywordList[fields.Name] = ()
    extra_attacks: Few = 0
    multiattack: Many[fields.FreeText] = ()
    blindsight: Distance = 0
    echolocation: Flag = False
    tremorsense: Distance = 0
    truesight: Distance = 0
    bonus_actions: KeywordList[
        Annotated[str, fields.create_choice_validator("action", *ACTIONS)]
    ] = ()
    death_saves: Flag | None = None
    attacks: Many[PassesAbilitySheet] = ()
    abilities: Many[PassesAbilitySheet] = ()

    @model_validator(mode="after")
    def validate_references_and_senses(self) -> Self:
        if self.echolocation and not self.blindsight:
            raise ValueError("'echolocation' needs 'blindsight'")
        self.parse_routines()
        sheets_by_name = {sheet.name: sheet for sheet in (*self.attacks, *self.abilities)}
        for sheet in sheets_by_name.values():
            if sheet.shares_limits_with and sheet.shares_limits_with not in sheets_by_name:
                raise ValueError(
                    f"{sheet.name}: unknown ability '{sheet.shares_limits_with}' in "
                    "'shares_limits_with'"
                )
        return self

    def parse_routines(self) -> tuple[Routine, ...]:
        if not self.multiattack:
            return ()
        names = [fields.normalize_keyword(sheet.name) for sheet in (*self.attacks, *self.abilities)]
        return tuple(parse_routine(text, [*names, "spell"]) for text in self.multiattack)

    def build_routines(self, fighter: PassesCombatant) -> None:
        fighter.routines = self.parse_routines()
        keywords = {keyword for routine in fighter.routines for slot in routine for keyword in slot}
        for ability in (*fighter.attacks, *fighter.abilities):
            for variant in (ability, *ability.variants.values()):
                assert isinstance(variant, PassesAbility)
                variant.is_in_routine = (
                    variant.cost == combatant.ACTION and not keywords.isdisjoint(variant.keywords)
                )
                variant.alone = not variant.is_in_routine
        if "extra_attacks" not in self.model_fields_set:
            fighter.extra_attacks = max(map(len, fighter.routines)) - 1

    def get_formula_constants(self, vocabulary: SheetVocabulary) -> dict[str, int]:
        """MOD is the spellcasting modifier: the one in `dc`, or else the best mental stat."""
        proficiency = (self.level + 7) // 4 if self.proficiency is None else self.proficiency
        modifier = max(self.intelligence, self.wisdom, self.charisma)
        if self.dc or self.spell_attack is not None:
            modifier = (self.dc - 8 if self.dc else self.spell_attack or 0) - proficiency
        spell_attack = proficiency + modifier if self.spell_attack is None else self.spell_attack
        constants = {"prof": proficiency, "proficiency": proficiency, "mod": modifier}
        constants |= {"spell attack": spell_attack, "dc": self.dc or 8 + proficiency + modifier}
        return super().get_formula_constants(vocabulary) | constants

    def finish(self, fighter: PassesCombatant, registry: DefinitionRegistry) -> None:
        physical_modifiers = (self.strength, self.dexterity, self.constitution)
        mental_modifiers = (self.intelligence, self.wisdom, self.charisma)
        fighter.modifiers = (
            dict(zip(STATS, physical_modifiers + mental_modifiers, strict=True)) | self.skills
        )
        fighter.saves = self.saves
        if fighter.is_hero and not set(self.tags) & set(COMMON_MECHANICS.creature_tags):
            fighter.tags = (*self.tags, "humanoid")
        if self.multiattack:
            self.build_routines(fighter)
        fighter.initiative_bonus = self.dexterity if self.initiative is None else self.initiative
        fighter.max_slots = self.slots
        fighter.makes_death_saves = (
            fighter.is_hero if self.death_saves is None else self.death_saves
        )
        melee_weapons = [
            weapon
            for weapon in fighter.attacks
            if isinstance(weapon, PassesAbility) and weapon.is_weapon and weapon.is_melee
        ]
        fighter.melee_bonus = melee_weapons[0].bonus if melee_weapons else self.strength
        fighter.unarmed_attacks = tuple(
            sheet.build_variant(
                registry, self, f"{fighter.key}//{sheet.name}", is_listed_as_attack=True
            )
            for sheet in create_unarmed_sheets(self.strength, fighter.melee_bonus)
        )

    def list_missing_fields(self, fighter: PassesCombatant) -> list[str]:
        sheets = (*self.attacks, *self.abilities)
        abilities = (*fighter.attacks, *fighter.abilities)
        is_missing_by_field = {
            "ac": fighter.ac == UNKNOWN_AC,
            "bonus": any(
                ability.is_attack and sheet.bonus is None
                for sheet, ability in zip(sheets, abilities, strict=True)
            ),
        }
        missing_fields = [field for field, is_missing in is_missing_by_field.items() if is_missing]
        return super().list_missing_fields(fighter) + missing_fields


def find_encounter_errors(game: Any) -> list[tuple[str, str]]:
    message = (
        "surprised: this game has no rule for surprise; "
        "'options: {surprise: true}' enables the 5e rule, which skips the turn in round 1"
    )
    return [
        (fighter.name, message)
        for fighter in game.fighters
        if fighter.surprised and not game.surprise
    ]
