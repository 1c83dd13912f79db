"""`SheetExpansion`, which turns a sheet's `features` and `spells` into ordinary fields."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from fracas.errors import format_suggestion
from fracas.features.constants import evaluate_constant
from fracas.features.definitions import FeatureDefinition, get_name_key
from fracas.features.library import Library, find_definition
from fracas.features.merging import apply_field_changes, merge_features
from fracas.features.selection import FeatureSelection, get_max_rank
from fracas.sheets import fields

LIBRARY_FIELDS = ("features", "spells")
# In `features`, it requests everything that the class has at the hero's level.
CLASS_KEYWORD = "class"
MAX_NAME_COUNT = 200
MAX_SPELL_TEXT_LENGTH = 200


class ExpansionError(NamedTuple):
    """An error in the sheet's `field`, or in its element at `element_index`."""

    field: str
    element_index: int | None
    reason: str


class SheetExpansion:
    """The expansion of the unvalidated `sheet`. It omits the names that `errors` reject.

    `library_fields` are those of `LIBRARY_FIELDS` that this kind of sheet accepts.
    """

    def __init__(
        self,
        library: Library,
        sheet: Mapping[str, Any],
        library_fields: Collection[str] = LIBRARY_FIELDS,
    ) -> None:
        self.library, self.sheet, self.library_fields = library, sheet, library_fields
        self.errors: list[ExpansionError] = []
        self.level = 1
        with suppress(ValueError):
            self.level = fields.parse_integer(sheet.get("level"), minimum=1)
        self.caster_fields = library.derive_caster_fields(sheet) if sheet.get("spells") else {}
        self.has_whole_class = False
        self.selection = self.select_features() if "features" in library_fields else None
        class_features = self.selection.features if self.selection else []
        self.max_rank = get_max_rank(library, sheet, class_features)
        spells = self.list_granted_spells(class_features)
        if "spells" in library_fields:
            spells += self.list_named_spells()
        self.spells = list({spell.name: spell for spell in spells}.values())
        self.features = [feature for feature in class_features if feature.rank is None]

    def parse_names(self, field: str) -> dict[int, str]:
        """Return the names in `field` by index, without blank ones."""
        try:
            raw_names = fields.split_keywords(self.sheet.get(field) or [])
            if len(raw_names) > MAX_NAME_COUNT:
                raise ValueError(f"expected at most {MAX_NAME_COUNT} names, got {len(raw_names)}")
            return {
                index: parse_spell_text(name) if field == "spells" else fields.parse_name(name)
                for index, name in enumerate(raw_names)
                if name is not None and fields.parse_text(name)
            }
        except ValueError as error:
            self.errors.append(ExpansionError(field, None, str(error)))
            return {}

    def parse_class_id(self) -> str:
        """Return the sheet's class, or an empty string if its class or level is invalid."""
        class_ids = self.library.list_class_ids()
        if not self.sheet.get("class"):
            reason = f"it requires a 'class'{format_suggestion('', class_ids)}"
            self.errors.append(ExpansionError("features", None, reason))
            return ""
        try:
            fields.parse_integer(self.sheet.get("level") or 1, 1, self.library.max_level)
        except ValueError as error:
            self.errors.append(ExpansionError("level", None, str(error)))
            return ""
        # Validation reports an unknown class.
        with suppress(ValueError):
            return fields.parse_choice(self.sheet["class"], class_ids, "class")
        return ""

    def select_features(self) -> FeatureSelection | None:
        names = self.parse_names("features")
        if not names or not (class_id := self.parse_class_id()):
            return None
        self.has_whole_class = CLASS_KEYWORD in map(get_name_key, names.values())
        names = {i: name for i, name in names.items() if get_name_key(name) != CLASS_KEYWORD}
        hero_class = self.library.load_class(class_id, self.level)
        join_names_split_at_commas(names, list(hero_class.iter_descendants()))
        selection = FeatureSelection(
            self.library, class_id, self.level, list(names.values()), self.sheet
        )
        if self.has_whole_class:
            selection.select_class_features()
        else:
            selection.select_named_features()
        self.errors += [
            ExpansionError("features", list(names)[index], reason)
            for index, reason in selection.errors.items()
        ]
        return selection

    def list_granted_spells(self, features: list[FeatureDefinition]) -> list[FeatureDefinition]:
        schools = dict.fromkeys(school for feature in features for school in feature.schools)
        names = {name for feature in features for name in feature.spells}
        removed_names = {name for feature in features for name in feature.removes_spells}
        school_spells = self.library.load_spells(self.level, schools) if schools else []
        spells = [spell for spell in school_spells if spell.combat and not spell.named_only]
        spells += [feature for feature in features if feature.rank is not None]
        if names:
            spells += [
                spell for spell in self.library.load_spells(self.level) if spell.name in names
            ]
        unranked_names = {
            name
            for feature in features
            if feature.ignores_rank
            for name in self.list_spell_names(feature)
        }
        return [
            spell
            for spell in spells
            if spell.name not in removed_names
            and (spell.name in unranked_names or (spell.rank or 0) <= (self.max_rank or 0))
        ]

    def list_spell_names(self, feature: FeatureDefinition) -> list[str]:
        spells = self.library.load_spells(self.level, feature.schools) if feature.schools else []
        return [*feature.spells, *(spell.name for spell in spells)]

    def list_named_spells(self) -> list[FeatureDefinition]:
        spells: dict[str, FeatureDefinition] = {}
        for index, text in join_names_split_in_parentheses(self.parse_names("spells")).items():
            try:
                spell = self.load_named_spell(text)
                if spells.setdefault(spell.name, spell) != spell:
                    raise ValueError(f"'{spell.name}' is listed twice; add 'as NAME' to one")
            except ValueError as error:
                self.errors.append(ExpansionError("spells", index, str(error)))
        return list(spells.values())

    def load_named_spell(self, text: str) -> FeatureDefinition:
        """Return the spell for `text`, such as 'Sleep' or 'Sleep (1/day; level 2)'."""
        name, _, terms = text.partition("(")
        spell = self.library.find_spell(name, self.level)
        if spell is None:
            known_names = (spell.name for spell in self.library.load_spells(self.level))
            hint = format_suggestion(name.strip(), known_names)
            raise ValueError(f"unknown spell '{name.strip()}'{hint}")
        if self.max_rank is not None and (spell.rank or 0) > self.max_rank:
            raise ValueError(
                f"'{spell.name}' is a {self.library.spell_rank_field} {spell.rank} spell, "
                f"but the caster's '{self.library.max_rank_field}' is {self.max_rank}"
            )
        qualifiers = [term.strip() for term in re.split("[;,()]", terms) if term.strip()]
        return self.library.adapt_spell(spell, qualifiers, {**self.sheet, **self.caster_fields})

    def compute_stats(self, class_id: str) -> dict[str, int]:
        """Return the final stats: the sheet's own, or else the class's with features applied."""
        defaults = self.library.create_stats(class_id, self.level)
        if not self.has_whole_class:
            defaults = dict.fromkeys(defaults, 0)
        changed_fields = apply_field_changes(defaults, self.features)
        stats = {stat: int(changed_fields[stat]) for stat in defaults}
        for stat in stats:
            # Validation reports an invalid value.
            with suppress(ValueError):
                stats[stat] = fields.parse_integer(self.sheet.get(stat), -1000, 1000)
        return stats

    def build_fields(self) -> dict[str, Any]:
        """Return the fields to set on the sheet. Its own list elements keep their indices."""
        sheet, features = dict(self.sheet), [*self.features, *self.spells]
        defaults = self.caster_fields
        stats: dict[str, int] = {}
        if self.selection:
            stats = self.compute_stats(self.selection.class_id)
            defaults = self.library.derive_fields(self.selection.class_id, self.level, stats)
            if not self.has_whole_class:
                added_keys = {key for feature in features for key in feature.additions}
                added_keys.add("values")
                defaults = {key: defaults[key] for key in defaults if key in added_keys}
            sheet["attacks"] = [
                {**attack, **self.derive_missing_attack_fields(attack, stats)}
                if isinstance(attack, Mapping)
                else attack
                for attack in fields.ensure_list(sheet.get("attacks") or [])
            ]
        merged_fields = merge_features(sheet, defaults, features, self.library.spell_rank_field)
        if self.selection:
            constants = self.library.get_constants(self.selection.class_id, self.level, stats)
            fold_constant_fields(merged_fields, constants)
        return merged_fields | {stat: stats[stat] for stat in stats if sheet.get(stat) is None}

    def derive_missing_attack_fields(
        self, attack: Mapping[str, Any], stats: Mapping[str, int]
    ) -> dict[str, Any]:
        defaults = self.library.derive_attack_fields(attack, self.level, stats)
        return {key: value for key, value in defaults.items() if attack.get(key) is None}


def parse_spell_text(value: Any) -> str:
    text = " ".join(fields.parse_text(value).split())
    if len(text) > MAX_SPELL_TEXT_LENGTH:
        raise ValueError(f"expected at most {MAX_SPELL_TEXT_LENGTH} characters, got {len(text)}")
    return text


def fold_constant_fields(merged_fields: dict[str, Any], constants: dict[str, int]) -> None:
    """Replace sums such as '(6+min(DEX, 2))+(4)' by their number, which a stat block can show."""
    for name, formula in merged_fields.get("values", {}).items():
        if (value := evaluate_constant(formula, constants)) is not None:
            constants[fields.normalize_keyword(name)] = value
    for key, formula in merged_fields.items():
        # A keyword such as a size has a numeric value in formulas too.
        is_formula = isinstance(formula, str) and not (formula.isalpha() and formula.islower())
        if is_formula and (value := evaluate_constant(formula, constants)) is not None:
            merged_fields[key] = value


def join_names_split_at_commas(names: dict[int, str], features: list[FeatureDefinition]) -> None:
    """Rejoin in `names` each feature name that an unquoted YAML list split at its comma."""
    comma_features = [feature for feature in features if "," in feature.name]
    for index in list(names):
        if index in names and index + 1 in names:
            joined_name = f"{names[index]}, {names[index + 1]}"
            if find_definition(joined_name, comma_features):
                names[index] = joined_name
                del names[index + 1]


def join_names_split_in_parentheses(names: dict[int, str]) -> dict[int, str]:
    """Return `names` with each one rejoined that was split at a comma inside its parentheses."""
    joined_names: dict[int, str] = {}
    open_index = None
    for index, name in names.items():
        start_index = index if open_index is None else open_index
        text = name if open_index is None else f"{joined_names[open_index]}, {name}"
        joined_names[start_index] = text
        open_index = start_index if text.count("(") > text.count(")") else None
    return joined_names
