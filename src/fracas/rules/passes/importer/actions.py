"""Adds a stat block's parsed traits and actions to a draft, with their costs, limits and notes."""

import re
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import product

from fracas.contract.import_helpers import (
    compile_ascii_pattern,
    format_conflict_warning,
    get_feature_text,
    is_same_dice_notation,
    split_feature_name,
)
from fracas.contract.outside import Draft, Feature
from fracas.rules.passes.importer import legendary
from fracas.rules.passes.importer.attack_headers import build_attack_forms
from fracas.rules.passes.importer.clause_rules import Fields
from fracas.rules.passes.importer.features import parse_feature
from fracas.rules.passes.importer.forms import FORM_QUALIFIER_PATTERN
from fracas.rules.passes.importer.outcomes import merge_fields
from fracas.rules.passes.importer.wording import (
    CACHE_SIZE,
    MAGIC_PATTERN,
    list_mean_warnings,
    normalize_sentences,
    select_self_nouns,
    split_sentences,
)

ATTACK_HINT_PATTERN = compile_ascii_pattern(r"\battack(?: roll)?:|[0-9] to hit")
BREATH_OPTION_PATTERN = re.compile(r"(?<=[.:]) ([A-Z][a-z]+ Breath)[.:] ")
BREATH_INTRODUCTION_PATTERN = compile_ascii_pattern(r"[\w' -]+ one of the following [\w ]+[.:]")
ONE_ATTACK_PATTERN = re.compile(r"@ makes one (?:[a-z]+ attack|unarmed strike)")
TURN_SECTIONS = ("action", "bonus action")
OUT_OF_TURN_SECTIONS = ("legendary action", "lair action")
COST_SECTIONS = ("bonus action", "reaction", *OUT_OF_TURN_SECTIONS)
PLAYED_SECTIONS = ("trait", "action", *COST_SECTIONS)
ROLL_FIELDS = ("bonus", "adds_bonus", "damage", "type", "extra_damage", "reach")
# An area's own fields, which stay on the ability when the rest moves into a step.
OUTER_FIELDS = {"name", "when", "cost", "spend", "requires", "do", "note", "tags", "per_round"}
OUTER_FIELDS |= {"uses", "recharge", "per_encounter", "concentration"}


@dataclass
class FeatureConverter:
    draft: Draft
    # The words by which the text refers to the creature, and the names of its actions.
    nouns: tuple[str, ...]
    action_names: tuple[str, ...]
    # Fields for every attack, and each ability's qualifier such as "Wolf Form Only".
    attack_fields: Fields = field(default_factory=dict)
    form_qualifiers: list[tuple[Fields, str]] = field(default_factory=list)

    def normalize_text(self, text: str) -> tuple[str, ...]:
        return normalize_sentences(text, select_self_nouns(text, self.nouns))

    def add_feature(self, feature: Feature) -> None:
        text = get_feature_text(feature)
        introduction, *options = BREATH_OPTION_PATTERN.split(text) if " Breath" in text else [text]
        if not (options and BREATH_INTRODUCTION_PATTERN.fullmatch(introduction)):
            self.add_text(feature, text)
            return
        for title, option_text in zip(options[::2], options[1::2], strict=True):
            for ability in self.add_text(replace(feature, name=title), option_text):
                ability |= {"shares_limits_with": options[0]} if title != options[0] else {}

    def add_text(self, feature: Feature, text: str) -> list[Fields]:
        """Add what `text` describes, and return the attacks or the ability that it became."""
        draft, section = self.draft, feature.section
        name, limits, qualifiers = parse_name_and_limits(feature)
        if section not in PLAYED_SECTIONS:
            return self.add_unplayed_feature(feature, text, name, limits)
        if section in TURN_SECTIONS:
            draft.has_attack = draft.has_attack or bool(ATTACK_HINT_PATTERN.search(text))
        is_action = section not in ("trait", "reaction")
        action_names = select_mentioned_names(text, self.action_names)
        parsed = parse_feature(name, self.normalize_text(text), is_action, action_names)
        ability, sheet_fields, attack_fields = parsed.load_fields()
        sentences = split_sentences(text)
        note = " ".join([sentences[index] for index in parsed.note_indexes])
        is_passive = not ability and not sheet_fields.get("abilities")
        has_unplayed_limit = qualifiers and is_passive and (sheet_fields or attack_fields)
        required_pool = sheet_fields.pop("required_pool", None)
        if required_pool and all(p["name"] != required_pool for p in draft.sheet.get("pools", ())):
            return self.add_unplayed_feature(feature, text, name, limits)
        is_empty = not (ability or sheet_fields or attack_fields) and (note or not text)
        if (
            is_empty
            or has_unplayed_limit
            or (section == "reaction" and ability and "when" not in ability)
            or (section in OUT_OF_TURN_SECTIONS and "when" in ability)
        ):
            return self.add_unplayed_feature(feature, text, name, limits)
        if parsed.non_combat_indexes:
            non_combat_text = " ".join(sentences[index] for index in parsed.non_combat_indexes)
            draft.note(name[:50], non_combat_text, affects_combat=False)
        draft.remarks += list_mean_warnings(text)
        merge_fields(self.attack_fields, attack_fields)
        companions = sheet_fields.pop("abilities", [])
        merge_fields(draft.sheet, sheet_fields)
        added_abilities = []
        if ability:
            ability = {"name": name, **ability, **limits} | ({"note": note} if note else {})
            added_abilities = self.add_own_ability(feature, text, ability)
        elif note:
            add_feature_note(draft, feature, note)
        for companion in companions:
            draft.add("abilities", {"name": name, **companion} | ({} if ability else limits))
        if qualifiers:
            last_companions = draft.sheet["abilities"][-1:] if companions else []
            self.form_qualifiers += product(added_abilities or last_companions, qualifiers)
        return added_abilities

    def add_own_ability(self, feature: Feature, text: str, ability: Fields) -> list[Fields]:
        if feature.section in COST_SECTIONS:
            ability["cost"] = feature.section
        is_save = "save" in ability and "bonus" not in ability
        if is_save and "magic" in text.lower() and MAGIC_PATTERN.search(text):
            ability["tags"] = ["magical"]
        is_out_of_turn = feature.section in OUT_OF_TURN_SECTIONS
        if is_out_of_turn or "when" in ability:
            ability = move_burst_into_step(ability)
        if feature.section == "legendary action":
            ability["name"] += " (legendary)" * (ability["name"] in self.action_names)
            ability["spend"] = {legendary.ACTION_POOL: feature.cost}
        if is_unlimited_breath(feature, text, ability):
            self.draft.remarks.append(
                f"{ability['name']}: the source gives it no limit; add 'recharge: 5' if it has one"
            )
        if "bonus" not in ability:
            return [self.draft.add("abilities", ability)]
        if "copy_of" in ability:
            copy_attack_fields(ability, self.draft.sheet["attacks"])
        self.draft.remarks += list_conflict_warnings(feature, ability)
        key = "abilities" if is_out_of_turn else "attacks"
        return [self.draft.add(key, attack) for attack in build_attack_forms(ability)]

    def is_attack_of_other_form(self, text: str) -> bool:
        """Return whether `text` only makes an attack, on a stat block for one of several forms."""
        is_form = self.draft.sheet["name"].lower().endswith(" form")
        return is_form and bool(ONE_ATTACK_PATTERN.fullmatch(". ".join(self.normalize_text(text))))

    def add_unplayed_feature(
        self, feature: Feature, text: str, name: str, limits: Fields
    ) -> list[Fields]:
        """An action becomes an ability with a note, so that using it spends its cost and uses."""
        if feature.section == "legendary action" and self.is_attack_of_other_form(text):
            self.draft.remarks.append(f"this form has no attack for the legendary action {name}")
            return []
        if feature.section == "legendary action" and feature.name:
            limits |= {"cost": feature.section, "spend": {legendary.ACTION_POOL: feature.cost}}
        elif feature.section not in TURN_SECTIONS:
            add_feature_note(self.draft, feature, text)
            return []
        if not (name or text):
            return []
        limits |= {"cost": "bonus action"} if feature.section == "bonus action" else {}
        ability = {"name": name, "target": "self", **limits, "note": text or name}
        return [self.draft.add("abilities", ability)]


def is_unlimited_breath(feature: Feature, text: str, ability: Fields) -> bool:
    """Some sources omit a breath's recharge, without which it is used on every turn."""
    has_limit = feature.usage or feature.section != "action"
    return "area" in ability and not has_limit and " exhales " in text


def select_mentioned_names(text: str, names: tuple[str, ...]) -> tuple[str, ...]:
    """Return the `names` whose last word is in `text`, so that creatures share cached results."""
    lowercase_text = text.lower()
    return tuple([name for name in names if get_last_word_stem(name) in lowercase_text])


@lru_cache(maxsize=CACHE_SIZE)
def get_last_word_stem(name: str) -> str:
    return name.partition(" (")[0].rpartition(" ")[2].lower().removesuffix("s")


def copy_attack_fields(ability: Fields, attacks: list[Fields]) -> None:
    """Give `ability` the roll and damage of the attack that its `copy_of` names."""
    name = ability.pop("copy_of")
    attack = next((attack for attack in attacks if attack["name"] == name), None)
    if attack is None:
        ability["note"] = f"It has the bonus and damage of {name}."
    else:
        ability |= {"reach": 5} | {key: attack[key] for key in ROLL_FIELDS if key in attack}


def move_burst_into_step(ability: Fields) -> Fields:
    """Convert a sphere around the user to a step, which selects its targets even without a map."""
    area = ability.get("area", {})
    if "radius" not in area or ability.keys() & {"range", "zone"}:
        return ability
    step = {key: value for key, value in ability.items() if key not in OUTER_FIELDS | {"area"}}
    step = {"target": "anyone", "targets": "all", "reach": area["radius"]} | step
    outer_fields = {key: value for key, value in ability.items() if key in OUTER_FIELDS}
    if "when" not in ability:
        merge_fields(outer_fields, {"requires": legendary.format_reach_test(area["radius"])})
    return outer_fields | {"target": "self", "do": [step, *ability.get("do", ())]}


def add_feature_note(draft: Draft, feature: Feature, text: str) -> None:
    title = feature.name.strip(" .,:") or feature.section.capitalize()
    qualifiers = [feature.usage] * bool(feature.usage and feature.usage not in title)
    qualifiers += [f"costs {feature.cost}"] * (feature.cost > 1)
    qualifiers += [feature.section] * (feature.section != "trait" and bool(feature.name))
    if feature.name or text:
        draft.note(title[:50] + f" ({', '.join(qualifiers)})" * bool(qualifiers), text)


def parse_name_and_limits(feature: Feature) -> tuple[str, Fields, list[str]]:
    """Return the name, the limits, and the qualifiers that restrict when it can be used."""
    if "(" not in feature.name and not feature.usage:
        return feature.name or feature.section.capitalize(), {}, []
    name, qualifiers = split_feature_name(feature)
    limits: Fields = {}
    restrictions, labels = [], []
    for qualifier in dict.fromkeys(qualifiers):
        if match := re.fullmatch(r"recharges?(?: on)? ([1-6])(?: ?[–—-] ?6)?", qualifier, re.I):
            limits["recharge"] = int(match[1])
        elif match := re.fullmatch(r"([1-9][0-9]?) ?/ ?(day|turn)", qualifier, re.I):
            limits["uses" if match[2].lower() == "day" else "per_turn"] = int(match[1])
        elif re.fullmatch(
            r"recharges after an? (?:short or long|short|long) rest", qualifier, re.I
        ):
            limits["per_encounter" if "short" in qualifier.lower() else "uses"] = 1
        elif FORM_QUALIFIER_PATTERN.fullmatch(qualifier) or re.search(r"(?i)only|/|\d", qualifier):
            restrictions.append(qualifier)
        else:
            labels.append(qualifier)
    return name + f" ({', '.join(labels)})" * bool(labels), limits, restrictions


def list_conflict_warnings(feature: Feature, attack: Fields) -> list[str]:
    name, bonus, damage = attack["name"], attack["bonus"], attack.get("damage")
    warnings = []
    if feature.bonus not in (None, 0, bonus):
        warnings.append(format_conflict_warning(name, f"{bonus:+}", f"{feature.bonus:+}"))
    is_comparable = feature.roll and damage and "during" not in attack
    if is_comparable and not is_same_dice_notation(feature.roll, str(damage)):
        warnings.append(format_conflict_warning(name, damage, feature.roll))
    return warnings
