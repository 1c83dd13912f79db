"""Conversion of a player character to a hero's sheet, in the library's short form."""

from collections import Counter
from typing import Any

from fracas.contract.character_block import CharacterBlock, CharacterItem
from fracas.contract.import_helpers import SPEED_FIELDS_BY_MODE
from fracas.contract.outside import Draft
from fracas.features.constants import evaluate_constant, is_dice_formula
from fracas.features.definitions import get_name_key
from fracas.features.expansion import CLASS_KEYWORD
from fracas.features.library import find_definition
from fracas.rules.nimble import tables
from fracas.rules.nimble.checks import STATS, STATS_BY_SKILL
from fracas.rules.nimble.conditions import CONDITIONS
from fracas.rules.nimble.importer import character_notes
from fracas.rules.nimble.importer.character_picks import EMPTY_OPTIONS_BY_KIND, PickMatcher
from fracas.rules.nimble.library.heroes import LIBRARY, MAX_SKILL_BONUS
from fracas.sheets.combatant import SQUARES_BY_SIZE

STARTING_HP_BY_HIT_DIE = {
    hero_class.hit_die: hero_class.starting_hp for hero_class in tables.HERO_CLASSES.values()
}
FEATURE_KINDS = ("feature", "subclass", "boon")
OBJECT_KINDS = ("weapon", "armor", "shield", "object")
# The kinds of item whose text is often lore, or about life outside fights.
DESCRIPTIVE_KINDS = ("ancestry", "background")
CONDITION_NAMES = frozenset(condition.name for condition in CONDITIONS)
# The value that holds the armor of each kind of item, for formulas.
VALUE_NAMES_BY_KIND = {"armor": "body_armor", "shield": "shield"}


def convert_character(block: CharacterBlock) -> Draft:
    if not block.name:
        raise ValueError("it has no name")
    if not 1 <= block.level <= LIBRARY.max_level:
        raise ValueError(f"its level must be from 1 to {LIBRARY.max_level}, got {block.level}")
    return CharacterConverter(block).build_draft()


class CharacterConverter:
    def __init__(self, block: CharacterBlock) -> None:
        self.block = block
        self.draft = Draft({"name": block.name, "level": block.level}, is_hero=True)
        self.sheet = self.draft.sheet
        self.items = [item for item in block.items if item.quantity > 0]
        self.stats = {stat: block.stats.get(stat, 0) for stat in STATS}
        class_id = get_name_key(block.class_name).removeprefix("the")
        self.hero_class = tables.HERO_CLASSES.get(class_id)
        self.matcher = None
        if self.hero_class:
            self.sheet["class"] = class_id
            self.matcher = PickMatcher(self.sheet)
        # The items that the library lacks, whose bonuses therefore go on the sheet.
        self.unmatched_items: list[CharacterItem] = []

    def build_draft(self) -> Draft:
        self.add_stats_and_skills()
        self.add_hp()
        self.add_weapons()
        self.match_features_and_spells()
        self.match_armor()
        self.add_objects()
        self.add_adjusted_fields()
        self.add_traits()
        if self.matcher:
            self.sheet["features"] = [CLASS_KEYWORD, *self.matcher.names]
            if names := self.matcher.list_defaulted_picks():
                self.draft.remarks.append(f"for choices not made, it has: {'; '.join(names)}")
        else:
            self.draft.note("Class", f"{self.block.class_name or 'none'}, not in Fracas's library")
        for item in self.unmatched_items:
            self.add_note(item)
        return self.draft

    def list_items(self, *kinds: str) -> list[CharacterItem]:
        return [item for item in self.items if item.kind in kinds]

    def get_constants(self) -> dict[str, int]:
        return LIBRARY.get_constants(self.sheet.get("class", ""), self.block.level, self.stats)

    def sum_bonuses(self, items: list[CharacterItem]) -> Counter[str]:
        totals: Counter[str] = Counter()
        for item in items:
            for field, formula in item.bonuses if item.is_equipped else ():
                totals[field] += evaluate_constant(formula, self.get_constants()) or 0
        return totals

    def add_stats_and_skills(self) -> None:
        bonuses = self.sum_bonuses(self.items)
        self.stats = {
            stat: self.stats[stat] + bonuses[stat] + bonuses["all stats"] for stat in STATS
        }
        self.sheet |= self.stats
        self.sheet["skills"] = {
            skill: min(MAX_SKILL_BONUS, self.stats[stat] + points)
            for skill, stat in STATS_BY_SKILL.items()
            if (
                points := self.block.skill_points.get(skill, 0)
                + bonuses[skill]
                + bonuses["all skills"]
            )
        }

    def add_hp(self) -> None:
        block = self.block
        starting_hp = STARTING_HP_BY_HIT_DIE.get(block.hit_die or 0)
        if starting_hp is None or len(block.hp_gains) < block.level - 1:
            outcome = "it has the mean for its level" if self.hero_class else "fill in its 'hp'"
            self.draft.remarks.append(f"the file lacks its HP rolls, so {outcome}")
            return
        manual_bonus = block.manual_bonuses.get("hp", 0)
        item_bonus = self.sum_bonuses(self.items)["hp"]
        # Older versions of the system stored the items' bonuses within the manual one.
        if 0 < item_bonus <= manual_bonus:
            self.draft.remarks.append(
                f"its HP bonus of {manual_bonus} is taken to include its items'"
            )
            item_bonus = 0
        self.sheet["hp"] = starting_hp + sum(block.hp_gains) + manual_bonus + item_bonus
        if not self.hero_class:
            self.sheet["hit_die"] = block.hit_die

    def add_weapons(self) -> None:
        self.sheet["attacks"] = []
        weapons = sorted(self.list_items("weapon"), key=lambda item: not item.is_equipped)
        for item in {(item.name, item.damage): item for item in weapons}.values():
            self.add_weapon(item)
        if self.matcher:
            # A class that fights unarmed has no item for that.
            default_fields = (
                PickMatcher({**self.sheet, "attacks": None}).expand_sheet().build_fields()
            )
            for attack in default_fields.get("attacks", ()):
                if "unarmed" in attack.get("tags", ()):
                    self.sheet["attacks"].insert(0, {"name": attack["name"]})

    def add_weapon(self, item: CharacterItem) -> None:
        weapon = find_definition(item.name, LIBRARY.load_option_list("weapons", 1))
        if weapon and item.damage in ("", weapon.attacks[0]["damage"]) and not item.bonuses:
            self.draft.add(
                "attacks", {"name": weapon.name, **({} if self.matcher else weapon.attacks[0])}
            )
            # Only the library's option gives a thrown version, and counts how many are left.
            if weapon.pools and self.matcher and self.matcher.add_gear_option(weapon.name):
                count = sum(other.quantity for other in self.items if other.name == item.name)
                self.sheet.setdefault("values", {}).update(dict.fromkeys(weapon.values, count))
            return
        self.unmatched_items.append(item)
        if not is_dice_formula(item.damage, self.get_constants()):
            return
        stat_tags = [stat for stat in ("str", "dex") if stat.upper() in item.damage]
        property_tags = [tag for tag in tables.WEAPON_TAGS if tag in item.properties]
        attack: dict[str, Any] = {
            "name": item.name,
            "damage": item.damage,
            "type": item.damage_type if item.damage_type in tables.DAMAGE_TYPES else "",
            "range": item.range,
            "reach": item.reach if item.reach > 1 else 0,
            "vicious": "vicious" in item.properties,
            "tags": [*stat_tags, *property_tags],
        }
        self.draft.add("attacks", {key: value for key, value in attack.items() if value})

    def match_features_and_spells(self) -> None:
        features, spells = self.list_items(*FEATURE_KINDS), self.list_items("spell")
        if self.matcher:
            features, spells = self.matcher.add_features(features), self.matcher.add_spells(spells)
        known_kinds = (*FEATURE_KINDS, *OBJECT_KINDS, "spell")
        others = [item for item in self.items if item.kind not in known_kinds]
        self.unmatched_items += [*others, *features, *spells]

    def match_armor(self) -> None:
        for kind, empty_option in EMPTY_OPTIONS_BY_KIND.items():
            items = sorted(
                (item for item in self.list_items(kind) if item.is_equipped and item.bonuses),
                key=lambda item: -self.sum_bonuses([item])["armor"],
            )
            if unworn_names := [
                item.name
                for item in self.list_items(kind)
                if item.bonuses and item not in items[:1]
            ]:
                self.draft.remarks.append(
                    f"it carries but has not equipped: {', '.join(unworn_names)}"
                )
            if items and self.matcher and self.matcher.add_gear_option(items[0].name):
                continue
            if self.matcher:
                self.matcher.add_gear_option(empty_option)
            if items:
                self.unmatched_items.append(items[0])
                armor = max(1, self.sum_bonuses(items[:1])["armor"])
                self.sheet.setdefault("values", {})[VALUE_NAMES_BY_KIND[kind]] = armor

    def add_objects(self) -> None:
        carried_names = []
        for item in self.list_items("object"):
            if is_dice_formula(item.healing, self.get_constants()):
                potion = {"name": item.name, "heal": item.healing, "uses": item.quantity}
                self.draft.add("abilities", potion)
            elif item.has_rules or character_notes.is_magic_item(item):
                self.unmatched_items.append(item)
            else:
                carried_names.append(item.name)
        if carried_names:
            self.block.about.append(f"Carries: {', '.join(carried_names)}")

    def add_adjusted_fields(self) -> None:
        """Set each field that differs from the library's because of an unmatched item's bonus."""
        bonuses = self.sum_bonuses(self.unmatched_items)
        bonuses.update(self.block.manual_bonuses)
        bonuses["speed"] += self.block.speeds.get("walk", tables.DEFAULT_SPEED)
        bonuses["speed"] -= tables.DEFAULT_SPEED
        base_fields = {
            **dict.fromkeys(("armor", "initiative"), self.stats["dex"]),
            "speed": tables.DEFAULT_SPEED,
            "max_wounds": tables.DEFAULT_MAX_WOUNDS,
            "mana": 0,
        }
        library_fields = self.matcher.expand_sheet().build_fields() if self.matcher else base_fields
        totals = {key: int(library_fields[key]) + bonuses[key] for key in base_fields}
        self.sheet |= {key: total for key, total in totals.items() if bonuses[key]}
        for item in self.unmatched_items:
            for mode in item.movement_modes if item.is_equipped else ():
                if mode in SPEED_FIELDS_BY_MODE:
                    self.sheet[SPEED_FIELDS_BY_MODE[mode]] = totals["speed"]
        if self.block.wounds > 0:
            self.sheet["wounds"] = min(self.block.wounds, totals["max_wounds"] - 1)
            self.draft.remarks.append(f"it starts each fight with 'wounds: {self.sheet['wounds']}'")

    def add_traits(self) -> None:
        block = self.block
        saves = {stat: mode for stat, mode in block.saves.items() if mode and stat in STATS}
        if saves and not (self.hero_class and saves == self.hero_class.get_saves()):
            self.sheet["saves"] = saves
        for item in (item for item in self.unmatched_items if item.is_equipped):
            item.immunities = [name for name in item.immunities if name in CONDITION_NAMES]
            if item.immunities:
                self.sheet.setdefault("immune", []).extend(item.immunities)
            if item.advantages:
                effect = {"advantage": item.advantages}
                self.draft.add("abilities", {"name": item.name, "when": "always", "effect": effect})
        if block.size in SQUARES_BY_SIZE and block.size != "medium":
            self.sheet["size"] = block.size
        for mode, speed in block.speeds.items():
            if speed and mode in SPEED_FIELDS_BY_MODE and mode != "walk":
                self.sheet[SPEED_FIELDS_BY_MODE[mode]] = speed
            elif speed and mode != "walk":
                self.draft.note("Speed", f"{mode} {speed}")

    def add_note(self, item: CharacterItem) -> None:
        counted_fields = dict.fromkeys(
            field
            for field, formula in item.bonuses
            if item.is_equipped and evaluate_constant(formula, self.get_constants()) is not None
        )
        text = " ".join(character_notes.list_unplayed_sentences(item, counted_fields))
        if item.text and not text:
            self.block.about.append(f"{item.kind.capitalize()}: {item.name}")
            return
        is_descriptive = item.kind in DESCRIPTIVE_KINDS or (
            item.kind == "object" and not item.has_rules
        )
        affects_combat = not is_descriptive or character_notes.has_combat_words(text)
        names = ", ".join(field.replace("_", " ") for field in counted_fields)
        prefix = f"(Already counted: {names}.) " if names else ""
        self.draft.note(f"{item.name} ({item.kind})", prefix + text, affects_combat=affects_combat)
