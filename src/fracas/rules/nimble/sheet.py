"""Pydantic models of Nimble's options, ability sheets and combatant sheets."""

from __future__ import annotations

import re
from fractions import Fraction
from typing import Annotated, Any, Self

from pydantic import Field, PlainValidator, ValidationInfo, model_validator

from fracas.engine.ability import Ability
from fracas.engine.operation import Operation
from fracas.rules.nimble import tables
from fracas.rules.nimble.checks import STATS, STATS_BY_SKILL
from fracas.rules.nimble.combatant import (
    ACTS_FIRST,
    ACTS_LAST,
    HEAVY_ARMOR,
    UNARMORED,
    NimbleAbility,
    NimbleCombatant,
)
from fracas.rules.nimble.copied_damage import CopyDamageOperation
from fracas.rules.nimble.target_operations import (
    BEST_PHYSICAL_STAT,
    CheckOperation,
    FleeOperation,
    MountOperation,
)
from fracas.sheets import fields
from fracas.sheets.ability import AbilitySheet
from fracas.sheets.ability_builder import AbilityBuilder
from fracas.sheets.combatant import CombatantSheet
from fracas.sheets.fields import Amount, Bonus, Distance, Few, Flag, Many, Name, Skill, Stat
from fracas.sheets.formula_fields import FormulaValue
from fracas.sheets.registry import DefinitionRegistry
from fracas.sheets.vocabulary import SheetVocabulary

MAX_TIER = 9
TENS_AND_ONES_SIDES = (44, 66, 88)


def parse_cost(value: Any) -> tuple[int, bool]:
    """Return the action count of a `cost` field, and whether it is a reaction."""
    phrase = fields.normalize_keyword(value)
    costs_by_keyword = {
        "free": (0, False),
        "action": (1, False),
        "reaction": (1, True),
        "free reaction": (0, True),
    }
    if phrase in costs_by_keyword or not re.search("[0-9(]", phrase):
        return costs_by_keyword[fields.parse_choice(phrase, costs_by_keyword, "cost")]
    return fields.parse_integer(phrase, maximum=100, unit_pattern="actions?"), False


def parse_net_advantage(value: Any) -> int:
    """Parse a save's advantage: an integer, "advantage", "disadvantage", or a run of + or -."""
    keyword = fields.normalize_keyword(value)
    if re.fullmatch(r"\+{1,10}|-{1,10}", keyword):
        return len(keyword) if keyword[0] == "+" else -len(keyword)
    net_advantage = {"advantage": 1, "disadvantage": -1}.get(keyword)
    return net_advantage or fields.parse_integer(keyword, minimum=-10, maximum=10)


def parse_level_in_twelfths(value: Any) -> int:
    fractions = {"1/4": 3, "0.25": 3, "¼": 3, "1/3": 4, "⅓": 4, "1/2": 6, "0.5": 6, "½": 6}
    twelfths = fractions.get(fields.parse_text(value).replace(" ", ""))
    return twelfths or 12 * fields.parse_integer(value, maximum=30)


def parse_turn_position(value: Any, info: ValidationInfo) -> str:
    phrase = fields.normalize_keyword(value)
    positions = {
        f"after {fields.normalize_keyword(name)}": name
        for name in fields.get_vocabulary(info).names
    }
    positions = {"first": ACTS_FIRST, "last": ACTS_LAST} | positions
    return positions[fields.parse_choice(phrase, positions, "turn position")]


def parse_armor_grade(value: Any) -> int:
    keyword = fields.normalize_keyword(value)
    keyword = {"unarmored": "none", "0": "none", "m": "medium", "h": "heavy"}.get(keyword, keyword)
    grade = fields.parse_choice(keyword, tables.ARMOR_GRADES, "armor for a monster")
    return tables.ARMOR_GRADES.index(grade)


def parse_hit_die(value: Any) -> int:
    """Return the number of sides of a die such as 'd8' or 8."""
    return fields.parse_integer(fields.normalize_keyword(value).lstrip("d"), minimum=2, maximum=100)


class NimbleAbilitySheet(AbilitySheet):
    ability_class = NimbleAbility
    upcast_cost_field = "mana"

    cost: Annotated[tuple[int, bool], PlainValidator(parse_cost)] | None = None
    tier: Annotated[int, fields.create_range_validator(0, MAX_TIER)] | None = None
    cast_at: Annotated[int, fields.create_range_validator(0, MAX_TIER)] = 0
    copies_damage: Flag = False
    check: Annotated[
        str, fields.create_choice_validator("skill", *STATS, *STATS_BY_SKILL, BEST_PHYSICAL_STAT)
    ] = ""
    check_dc: FormulaValue | None = None
    flees: Flag = False
    mounts: Flag = False
    times: Annotated[int, fields.create_range_validator(1, 100)] = 1
    vicious: Flag = False
    proficient: Flag = True
    ignores_armor: Flag = False
    ignores_metal_armor: Flag = False
    defendable: Flag = True
    interposable: Flag = True

    @model_validator(mode="after")
    def validate_spell_fields(self) -> Self:
        checks = {
            "'cast_at' needs a 'tier' of at least 1": self.cast_at and not self.tier,
            "'check_dc' needs a 'check'": self.check_dc and not self.check,
            "'check' needs steps under 'do' that test 'success' or 'failure'": self.check
            and not self.do,
            "'check' cannot be combined with 'save' or 'damage'": self.check
            and (self.save or self.damage),
            "'mounts' needs a target other than the user": self.mounts and self.target == "self",
            "'copies_damage' belongs in a step that has no 'damage'": self.copies_damage
            and (self.damage or not self.is_step()),
        }
        fields.raise_failed_checks(checks)
        return self

    def has_target_operations(self) -> bool:
        return self.copies_damage or self.flees or self.mounts or bool(self.check)

    def has_riders(self) -> bool:
        return self.has_target_operations() or super().has_riders()

    def is_aimed_at_enemy(self) -> bool:
        return self.has_target_operations() or super().is_aimed_at_enemy()

    def build_operations(self, builder: AbilityBuilder) -> list[Operation]:
        operations = [
            CopyDamageOperation() if self.copies_damage else None,
            CheckOperation(self.check, self.check_dc) if self.check else None,
            MountOperation() if self.mounts else None,
            FleeOperation() if self.flees else None,
        ]
        return [operation for operation in operations if operation is not None]

    def build_variant(
        self, registry: DefinitionRegistry, owner: Any, key: str, is_listed_as_attack: bool
    ) -> Ability:
        extra_tier_count = self.cast_at - (self.tier or 0)
        sheet = self.create_upcast_sheet(extra_tier_count) if extra_tier_count > 0 else self
        return AbilitySheet.build_variant(sheet, registry, owner, key, is_listed_as_attack)

    def has_attack_roll(self, is_listed_as_attack: bool) -> bool:
        """Treat damage without a trigger or a save as an attack, under `abilities` too."""
        return super().has_attack_roll(is_listed_as_attack or bool(self.damage and not self.when))

    def fill_defaults(self, owner: Any, is_listed_as_attack: bool) -> Self:
        defaults: dict[str, Any] = {"dc": owner.dc if self.save else 0}
        name = self.name.casefold()
        if self.tier is not None:
            defaults |= {"spell": True, "mana": max(self.tier, self.cast_at)}
        if self.cost is not None and self.cost[1]:
            defaults["per_round"] = 1
        if is_listed_as_attack and self.damage is None and name in tables.WEAPONS:
            dice_text, stat, range_in_spaces = tables.WEAPONS[name]
            defaults["damage"] = fields.parse_dice_field(
                f"{dice_text}{owner.get_stat_modifiers()[stat]:+}"
            )
            defaults["range"] = (range_in_spaces, 0) if range_in_spaces else None
            # Loading a crossbow costs one more action.
            defaults["cost"] = (2 if name == "crossbow" else 1, False)
        if name in tables.POTION_HEALING:
            defaults |= {"heal": fields.parse_dice_field(tables.POTION_HEALING[name]), "uses": 1}
        return self.copy_with_defaults(defaults)

    def create_variants(self, owner: Any, is_listed_as_attack: bool) -> dict[str, Self]:
        if self.cast_at:
            return {}
        if self.tier:
            return {
                f"at tier {tier}": self.create_upcast_sheet(
                    tier - self.tier, mana=self.mana + tier - self.tier
                )
                for tier in range(self.tier + 1, owner.get_max_tier() + 1)
            }
        if is_listed_as_attack and owner.dual_wield and not self.spell:
            return {"dual wielding": self.create_variant("dual wielding")}
        return {}

    def finish(self, ability: NimbleAbility, owner: Any, is_listed_as_attack: bool) -> None:
        ability.cost, ability.is_reaction = self.cost or (0 if self.when else 1, False)
        ability.is_resource_free = ability.cost == 0
        if self.tier is not None:
            ability.keywords.add("tiered" if self.tier else "cantrip")
        if ability.cost > 1:
            ability.keywords.add("multi action")
        ability.is_dual_wielding = self._variant_name == "dual wielding"
        if ability.cost == 0 and not self.when and ability.is_harmful:
            ability.per_turn = ability.per_turn or self.times
        if ability.is_reaction and isinstance(owner, NimbleMonsterSheet):
            raise ValueError(
                f"{self.name}: 'cost' cannot be 'reaction' for a monster; "
                "remove 'cost' and give only a 'when'"
            )
        damage = self.damage
        if damage is None or not damage.has_dice:
            return
        if (
            damage.is_plain_sum
            and damage.pools[0][0] == 1
            and damage.pools[0][1] in TENS_AND_ONES_SIDES
        ):
            ability.is_tens_and_ones = True
            ability.dice_count, ability.dice_sides = 2, damage.pools[0][1] // 11
            ability.bonus_dice = damage.pools[1:]
            ability.damage = fields.parse_dice_field(
                format_tens_and_ones_dice(damage.pools, damage.constant)
            )
        elif ability.is_attack:
            if not damage.is_plain_sum or damage.pools[0][0] < 1 or damage.pools[0][1] < 2:
                raise ValueError(
                    f"{self.name}: an attack's 'damage' must be plain dice and a modifier, such as "
                    f"2d6+3, got '{damage.text}'; the Primary Die explodes automatically"
                )
            ability.dice_count, ability.dice_sides = damage.pools[0]
            ability.bonus_dice = damage.pools[1:]


def format_tens_and_ones_dice(pools: tuple[tuple[int, int], ...], flat_bonus: int) -> str:
    sides = pools[0][1] // 11
    bonus_dice_text = "".join(f" + {dice_count}d{die_sides}" for dice_count, die_sides in pools[1:])
    return f"1d{sides} * 10 + 1d{sides}{bonus_dice_text} + {flat_bonus}"


class NimbleCombatantSheet(CombatantSheet):
    fighter_class = NimbleCombatant
    constant_fields = ("level", "dc", "tier", "class", "hit_die")

    level: Annotated[int, PlainValidator(parse_level_in_twelfths)] = 0
    speed: Distance = tables.DEFAULT_SPEED
    strength: Bonus = Field(0, alias="str")
    dexterity: Bonus = Field(0, alias="dex")
    intelligence: Bonus = Field(0, alias="int")
    will: Bonus = Field(0, alias="wil")
    saves: dict[Stat, Annotated[int, PlainValidator(parse_net_advantage)]] = {}
    skills: dict[Skill, Annotated[int, fields.create_range_validator(-12, 12)]] = {}
    dc: Few = 0
    tier: Annotated[int, fields.create_range_validator(0, MAX_TIER)] = 0
    # Expanded before validation, as are a hero's `features`.
    spells: fields.KeywordList[Name] = ()
    dual_wield: Flag = False
    parry: Flag = False
    attacks: Many[NimbleAbilitySheet] = ()
    abilities: Many[NimbleAbilitySheet] = ()

    def get_stat_modifiers(self) -> dict[str, int]:
        values = (self.strength, self.dexterity, self.intelligence, self.will)
        return dict(zip(STATS, values, strict=True))

    def get_formula_constants(self, vocabulary: SheetVocabulary) -> dict[str, int]:
        level = max(1, self.level // 12)
        constants = {"lvl": level, "level": level, "key": self.get_key_modifier()}
        return super().get_formula_constants(vocabulary) | constants

    def get_key_modifier(self) -> int:
        return max(self.get_stat_modifiers().values())

    def get_max_tier(self) -> int:
        return self.tier or max(ability.tier or 0 for ability in (*self.attacks, *self.abilities))

    def finish(self, fighter: NimbleCombatant, registry: DefinitionRegistry) -> None:
        fighter.modifiers = self.get_stat_modifiers() | self.skills
        fighter.saves = self.saves
        fighter.level_in_twelfths = self.level


class NimbleHeroSheet(NimbleCombatantSheet):
    hero_class: Annotated[str, fields.create_choice_validator("class", *tables.HERO_CLASSES)] = (
        Field("", alias="class")
    )
    features: fields.KeywordList[Name] = ()
    armor: Bonus | None = None
    armor_proficient: Flag = True
    initiative: Bonus | None = None
    seat: Annotated[int, fields.create_range_validator(1, 1000)] | None = None
    wounds: Few = 0
    lost_hit_dice: Few = 0
    max_wounds: Annotated[int, fields.create_range_validator(1, 100)] = tables.DEFAULT_MAX_WOUNDS
    hit_die: Annotated[int, PlainValidator(parse_hit_die)] = 0

    @model_validator(mode="after")
    def validate_wounds(self) -> Self:
        if self.wounds >= self.max_wounds:
            raise ValueError(
                f"'wounds' must be less than 'max_wounds' ({self.max_wounds}), got {self.wounds}; "
                "such a hero is dead"
            )
        return self

    def get_key_modifier(self) -> int:
        stats = self.get_stat_modifiers()
        key_stats = tables.HERO_CLASSES[self.hero_class].key_stats if self.hero_class else stats
        return max(stats[stat] for stat in key_stats)

    def fill_defaults(self) -> Self:
        stats = self.get_stat_modifiers()
        level = max(1, self.level // 12)
        defaults: dict[str, Any] = {"armor": self.dexterity, "dc": 10 + self.get_key_modifier()}
        if self.hero_class:
            hero_class = tables.HERO_CLASSES[self.hero_class]
            defaults |= {
                "hit_die": hero_class.hit_die,
                "saves": hero_class.get_saves(),
                "mana": hero_class.compute_mana(level, stats),
            }
            if level == 1:
                defaults["hp"] = fields.parse_dice_field(hero_class.starting_hp)
        return self.copy_with_defaults(defaults)

    def finish(self, fighter: NimbleCombatant, registry: DefinitionRegistry) -> None:
        super().finish(fighter, registry)
        fighter.initiative_bonus = self.dexterity if self.initiative is None else self.initiative
        fighter.starting_wounds = self.wounds
        fighter.max_hit_dice = max(0, max(1, self.level // 12) - self.lost_hit_dice)


class NimbleMonsterSheet(NimbleCombatantSheet):
    name_patterns = CombatantSheet.name_patterns | {"acts": r"^\s*after[\s_]+(?P<name>.+)"}

    armor: Annotated[int, PlainValidator(parse_armor_grade)] = 0
    actions: Few = 1
    group: Name = ""
    acts: Annotated[str, PlainValidator(parse_turn_position)] = ACTS_LAST
    minion: Flag = False
    flunky: Flag = False
    legendary: Flag = False
    last_stand: Amount = 0
    hp_per_hero: Flag = False
    pack_tactics: Flag = False
    by_the_book: Flag = False

    def fill_defaults(self) -> Self:
        level_stats = tables.MONSTER_STATS_BY_LEVEL.get(self.level)
        defaults: dict[str, Any] = {"dc": level_stats.dc} if level_stats else {}
        if self.minion:
            defaults["hp"] = fields.parse_dice_field(1)
        if self.by_the_book:
            if level_stats is None:
                level_text = Fraction(self.level, 12) or "none"
                raise ValueError(
                    f"'by_the_book' requires a 'level' from 1/4 to 20, got {level_text}"
                )
            defaults |= self.build_published_defaults(level_stats)
        return self.copy_with_defaults(defaults)

    def build_published_defaults(self, level_stats: tables.MonsterStats) -> dict[str, Any]:
        """Return the defaults for `by_the_book`.

        For a minion or a legendary monster, `level` is the party's level.
        """
        level = max(1, self.level // 12)
        if self.minion:
            sides = max(
                die_sides
                for min_level, die_sides in tables.MINION_DIE_SIDES_BY_LEVEL.items()
                if level >= min_level
            )
            return {"attacks": (create_attack_sheet("Attack", f"1d{sides}"),)}
        if not self.legendary:
            hp = fields.parse_dice_field(level_stats.hp_by_armor[self.armor])
            return {"hp": hp, "attacks": (create_attack_sheet("Attack", level_stats.damage),)}
        if self.armor == UNARMORED:
            raise ValueError(
                "'armor' must be medium or heavy with 'legendary' and 'by_the_book', got none"
            )
        hp_total = 20 * level + 15 if self.armor == HEAVY_ARMOR else 25 * level + 25
        return {
            "hp": fields.parse_dice_field(hp_total),
            "last_stand": 10 * level,
            "dc": 10 + level // 2,
            "attacks": (
                create_attack_sheet("Small attack", format_dice_for_mean(level + 7)),
                create_attack_sheet("Big attack", format_dice_for_mean(2 * level + 14)),
            ),
        }

    def finish(self, fighter: NimbleCombatant, registry: DefinitionRegistry) -> None:
        super().finish(fighter, registry)
        fighter.actions_per_turn = self.actions
        fighter.group = f"named {self.group.casefold()}" if self.group else fighter.key
        fighter.acts_after = self.acts


def create_attack_sheet(name: str, damage: str) -> NimbleAbilitySheet:
    return NimbleAbilitySheet.model_construct(name=name, damage=fields.parse_dice_field(damage))


def format_dice_for_mean(mean_damage: int) -> str:
    """Return dice with mean `mean_damage`: about half from 2d8 pairs (mean 9), the rest flat."""
    pair_count = max(1, mean_damage // 18)
    return f"{2 * pair_count}d8{mean_damage - 9 * pair_count:+}"
