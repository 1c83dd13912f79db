"""The options and sheet models of Macchiato Monsters."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import Field, PlainValidator, ValidationInfo, model_validator

from fracas.dice.expression import RISK_DIE_SIZES
from fracas.errors import format_suggestion
from fracas.rules.macchiato import risk
from fracas.rules.macchiato.checks import STATS
from fracas.rules.macchiato.combatant import MacchiatoAbility, MacchiatoCombatant
from fracas.rules.macchiato.conditions import ENCUMBERED
from fracas.sheets import fields
from fracas.sheets.ability import AbilitySheet
from fracas.sheets.combatant import CombatantSheet
from fracas.sheets.fields import Few, Flag, KeywordList, Many, Name, Sheet, Stat
from fracas.sheets.registry import DefinitionRegistry
from fracas.sheets.vocabulary import SheetVocabulary

DAMAGE_TYPES = ("acid", "cold", "fire", "lightning", "magic", "physical", "poison")


class MacchiatoOptions(Sheet):
    criticals: Flag = Field(True, description="A 1 doubles damage dealt, and a 20 damage taken")
    failure_takes_every_attack: Flag = Field(
        True, description="A failed roll takes every declared attack; else only the first"
    )
    roll_for_each_attack: Flag = Field(False, description="A hero's further attacks need a roll")
    fallen_monsters_still_strike: Flag = Field(
        False, description="A monster that falls still makes the attacks it declared"
    )
    idle_monsters_act: Flag = Field(True, description="In step 4, idle monsters may pick targets")
    monster_armor: Flag = Field(True, description="Monsters' armour soaks as heroes' does")
    armor_stops_spells: Flag = Field(True, description="Armour soaks the damage of spells too")
    heroes_gang_up_at_once: Flag = Field(
        True, description="Allies count for a gang before they post; else only those who have"
    )
    monsters_gang_up: Flag = Field(True, description="Monsters add their HD together too")
    powerful_blow: Annotated[int, fields.create_range_validator(1, 1000, "%")] = Field(
        50, description="The percentage of its HP that, lost at once, tests a monster's morale"
    )
    retreats_on: Annotated[int, fields.create_range_validator(1, 11)] = Field(
        3, description="A morale roll from 2 up to this is a retreat; a 1 is panic"
    )
    shared_morale: Flag = Field(False, description="Monsters of one sheet wear down one morale die")
    steps_down_on: Annotated[int, fields.create_range_validator(1, 3)] = Field(
        3, description="A risk die steps down on this or less"
    )
    spell_cost: Few = Field(3, description="The HP that a spell costs, unless it says")
    death_at_zero: Flag = Field(False, description="0 HP is death; else one is down, and out")


def parse_risk_die(value: Any) -> int:
    """Parse any spelling of a risk die into its side count. Δ8, d8 and 8 are equivalent here."""
    raw_text = fields.parse_text(value)
    dice = fields.parse_dice_field(f"d{raw_text}" if raw_text.isdigit() else raw_text)
    if not (dice.constant == 0 and dice.pools in [((1, sides),) for sides in RISK_DIE_SIZES]):
        raise ValueError(f"'{raw_text[:40]}' is not a risk die; expected Δ4, Δ6, Δ8, Δ10 or Δ12")
    return dice.pools[0][1]


def parse_hit_dice(value: Any) -> int:
    """Parse 3 or 3d8 into the die count. The die size is ignored."""
    return fields.parse_integer(re.sub(r"(?i)d[0-9]+$", "", fields.parse_text(value)) or 1, 1, 100)


def parse_cost(value: Any) -> int:
    costs = {"action": 1, "1": 1, "free": 0, "0": 0}
    return costs[fields.parse_choice(value, costs, "cost")]


def parse_hero_name(value: Any, info: ValidationInfo) -> str:
    names = {fields.normalize_keyword(name): name for name in fields.get_vocabulary(info).names}
    return names[fields.parse_choice(value, names, "hero")]


RiskDie = Annotated[int, PlainValidator(parse_risk_die)]
StatScore = Annotated[int, fields.create_range_validator(1, 30)]


class MacchiatoAbilitySheet(AbilitySheet):
    ability_class = MacchiatoAbility

    cost: Annotated[int, PlainValidator(parse_cost)] | None = None
    stat: Stat = ""
    hp_cost: Few | None = None
    flashy: Flag = False
    unblockable: Flag = False
    ignores_armor: Flag = False
    ammo: RiskDie = 0

    @model_validator(mode="after")
    def validate_game_rules(self) -> Self:
        if self.dc:
            raise ValueError(
                f"a save in this game rolls under the hero's stat; remove 'dc: {self.dc}'"
            )
        if self.heal is not None and self.heal.risk_die_sides:
            raise ValueError("'heal' cannot be a risk die; set the creature's 'food' field instead")
        if self.ammo and self.range is None:
            raise ValueError("'ammo' requires a 'range'")
        return self

    def has_attack_roll(self, is_listed_as_attack: bool) -> bool:
        """All untriggered damage depends on a hero's roll; a save covers only other effects."""
        if self.attack_roll is None and not self.when and not self.half:
            return is_listed_as_attack or self.damage is not None
        return super().has_attack_roll(is_listed_as_attack)

    def fill_defaults(self, owner: Any, is_listed_as_attack: bool) -> Self:
        defaults: dict[str, Any] = {"dc": 1 if self.save else 0}
        if isinstance(owner, MacchiatoHeroSheet):
            is_melee = self.range is None and self.area is None
            defaults["stat"] = owner.casts_with if self.spell else "str" if is_melee else "dex"
        return self.copy_with_defaults(defaults)

    def create_variants(self, owner: Any, is_listed_as_attack: bool) -> dict[str, Self]:
        availability_by_name = {
            "with extra ammo": self.ammo,
            "with reagent": self.spell and owner.reagent,
        }
        return {
            name: self.create_variant(name)
            for name, is_available in availability_by_name.items()
            if is_available
        }

    def finish(self, ability: MacchiatoAbility, owner: Any, is_listed_as_attack: bool) -> None:
        ability.cost = int(not self.when) if self.cost is None else self.cost
        ability.adds_ammo = self._variant_name == "with extra ammo"
        ability.uses_reagent = self._variant_name == "with reagent"
        ability.is_resource_free = not (self.spell or self.hp_cost)
        if ability.cost and self.when:
            raise ValueError(f"{self.name} has a 'when', so its 'cost' must be 'free'")
        is_declared = ability.cost and isinstance(owner, MacchiatoMonsterSheet)
        if is_declared and any(cost.is_variable for cost in ability.costs):
            raise ValueError(f"{self.name} is declared in advance, so its 'spend' must be fixed")
        if ability.cost == 0 and not self.when and ability.is_harmful:
            ability.per_round = ability.per_round or 1


class MacchiatoCombatantSheet(CombatantSheet):
    fighter_class = MacchiatoCombatant
    constant_fields = ("level", "hd")

    level: Few = 0
    hd: Annotated[int, PlainValidator(parse_hit_dice)] = 1
    armor: RiskDie = 0
    shield: Flag = False
    reagent: RiskDie = 0
    attacks_per_round: Annotated[int, fields.create_range_validator(1, 100)] = 1
    attacks: Many[MacchiatoAbilitySheet] = ()
    abilities: Many[MacchiatoAbilitySheet] = ()

    def get_formula_constants(self, vocabulary: SheetVocabulary) -> dict[str, int]:
        level = self.level or self.hd
        return super().get_formula_constants(vocabulary) | {"lvl": level, "level": level}

    def get_risk_dice(self) -> dict[str, int]:
        return {risk.ARMOR_DIE: self.armor, risk.REAGENT_DIE: self.reagent}

    def finish(self, fighter: MacchiatoCombatant, registry: DefinitionRegistry) -> None:
        fighter.starts_with_shield = self.shield
        dice = self.get_risk_dice()
        abilities = [*self.attacks, *self.abilities]
        abilities += [
            attack
            for ability in abilities
            for effect in ability.effect
            for attack in effect.attacks
        ]
        for ability in abilities:
            if ability.damage is not None and ability.damage.risk_die_sides:
                if ability.name in dice:
                    raise ValueError(
                        f"duplicate risk die name '{ability.name}'; rename the attack or ability"
                    )
                dice[ability.name] = ability.damage.risk_die_sides
            dice[ability.name + risk.AMMO_SUFFIX] = ability.ammo
        fighter.risk_dice = {name: sides for name, sides in dice.items() if sides}
        fighter.starting_armor_die = dice.get(risk.ARMOR_DIE, 0)


class MacchiatoHeroSheet(MacchiatoCombatantSheet):
    name_patterns = CombatantSheet.name_patterns | {"serves": r"(?P<name>.+)"}

    strength: StatScore = Field(0, alias="str")
    dexterity: StatScore = Field(0, alias="dex")
    constitution: StatScore = Field(0, alias="con")
    intelligence: StatScore = Field(0, alias="int")
    wisdom: StatScore = Field(0, alias="wis")
    charisma: StatScore = Field(0, alias="cha")
    casts_with: Stat = "int"
    food: RiskDie = 0
    encumbered: Flag = False
    traits: KeywordList[Name] = ()
    henchling: RiskDie = 0
    serves: Annotated[str, PlainValidator(parse_hero_name)] = ""

    @model_validator(mode="after")
    def validate_game_rules(self) -> Self:
        if self.casts_with not in ("int", "wis", "cha"):
            raise ValueError(f"casts_with must be int, wis or cha, got {self.casts_with!r}")
        if self.serves and not self.henchling:
            raise ValueError("'serves' requires a 'henchling' die, such as Δ6")
        return self

    def get_risk_dice(self) -> dict[str, int]:
        return super().get_risk_dice() | {
            risk.FOOD_DIE: self.food,
            risk.HENCHLING_DIE: self.henchling,
        }

    def finish(self, fighter: MacchiatoCombatant, registry: DefinitionRegistry) -> None:
        super().finish(fighter, registry)
        physical_scores = (self.strength, self.dexterity, self.constitution)
        mental_scores = (self.intelligence, self.wisdom, self.charisma)
        fighter.modifiers = dict(zip(STATS, physical_scores + mental_scores, strict=True))
        fighter.is_henchling = self.henchling > 0
        fighter.hd = 1 if self.henchling else self.hd
        if self.encumbered:
            fighter.starting_conditions += (ENCUMBERED,)

    def list_missing_fields(self, fighter: MacchiatoCombatant) -> list[str]:
        stats = [
            first_attack.stat
            for first_attack in fighter.attacks[:1]
            if isinstance(first_attack, MacchiatoAbility)
        ]
        missing_stats = [stat for stat in stats if not (fighter.modifiers[stat] or self.henchling)]
        return super().list_missing_fields(fighter) + missing_stats


class MacchiatoMonsterSheet(MacchiatoCombatantSheet):
    morale: RiskDie = 0
    formation: Name = ""

    @model_validator(mode="before")
    @classmethod
    def derive_hp_from_hit_dice(cls, data: Any) -> Any:
        """Default `hp` to a roll of the Hit Dice, which are d8 unless `hd` gives their size."""
        if not isinstance(data, Mapping) or data.get("hp") is not None or data.get("hd") is None:
            return data
        try:
            die_count = parse_hit_dice(data["hd"])
        except ValueError:
            return data
        size_match = re.search(r"(?i)d([1-9][0-9]?)$", fields.parse_text(data["hd"]))
        return {**data, "hp": f"{die_count}d{size_match[1] if size_match else 8}"}

    def get_risk_dice(self) -> dict[str, int]:
        return super().get_risk_dice() | {risk.MORALE_DIE: self.morale}

    def finish(self, fighter: MacchiatoCombatant, registry: DefinitionRegistry) -> None:
        super().finish(fighter, registry)
        keyword = fields.normalize_keyword(self.formation)
        formation_name = "" if keyword in ("", *fields.FALSE_KEYWORDS) else f"named {keyword}"
        fighter.starting_formation = (
            fighter.key if keyword in fields.TRUE_KEYWORDS else formation_name
        )


def find_encounter_errors(game: Any) -> list[tuple[str, str]]:
    hero_names = [fighter.name for fighter in game.fighters if fighter.is_player_character()]
    return [
        (fighter.name, f"serves: {fighter.serves} is not a hero{format_suggestion('', hero_names)}")
        for fighter in game.fighters
        if fighter.serves not in ("", *hero_names)
    ]


def list_caveats(game: Any) -> list[str]:
    foes = [fighter for fighter in game.fighters if not fighter.is_hero]
    heroes = [fighter for fighter in game.fighters if fighter.is_player_character()]
    abilities = [ability for foe in foes for ability in (*foe.attacks, *foe.abilities)]
    requires_other_stats = any(ability.save or not ability.is_melee for ability in abilities)
    applicability_by_caveat = {
        "Morale follows Fracas's own table, since the book's could not be found.": any(
            risk.MORALE_DIE in foe.risk_dice for foe in foes
        ),
        "Blows between the GM's own creatures follow Fracas's own rule.": (
            len({foe.starting_side for foe in foes}) > 1
        ),
        "A stat that a hero's sheet leaves out counts as 10.": (
            requires_other_stats and not all(all(hero.modifiers.values()) for hero in heroes)
        ),
    }
    return [caveat for caveat, is_applicable in applicability_by_caveat.items() if is_applicable]
