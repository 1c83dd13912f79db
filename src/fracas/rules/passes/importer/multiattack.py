"""Converts Multiattack to an attack count and limits, and to routines where those are inexact."""

import re
from collections import Counter
from functools import lru_cache

from fracas.contract.import_helpers import get_feature_text
from fracas.contract.outside import Feature
from fracas.rules.passes.importer.actions import FeatureConverter
from fracas.rules.passes.importer.clause_rules import Fields
from fracas.rules.passes.importer.features import parse_feature
from fracas.rules.passes.importer.forms import FORM_QUALIFIER_PATTERN
from fracas.rules.passes.importer.routines import Routine, RoutineParser
from fracas.rules.passes.importer.wording import CACHE_SIZE, split_sentences

MAX_TEXT_LENGTH = 1000
SPELL_USE_PATTERN = re.compile(
    r"spellcasting(?: to cast (?P<name>[a-z' ]{1,40}?)(?: \((?P<level>level [1-9]) version\))?)?"
    r"(?= or \([a-c]\) |$)"
)


@lru_cache(maxsize=CACHE_SIZE)
def parse_routines(
    sentences: tuple[str, ...],
    attacks: tuple[tuple[str, bool], ...],
    ability_names: tuple[str, ...],
    allows_missing_attacks: bool,
) -> tuple[list[Routine], list[int]]:
    """Return the routines, and the indexes of the `sentences` that were not understood."""
    parser = RoutineParser(dict(attacks), list(ability_names), allows_missing_attacks)
    unparsed_indexes = [
        index for index, sentence in enumerate(sentences) if not parser.try_parse_sentence(sentence)
    ]
    return parser.list_routines(), unparsed_indexes


def apply_multiattack(converter: FeatureConverter, features: list[Feature]) -> None:
    draft = converter.draft
    attacks = [attack for attack in draft.sheet["attacks"] if "cost" not in attack]
    text = " ".join(map(get_feature_text, features))
    routines: list[Routine] = []
    if len(text) > MAX_TEXT_LENGTH:
        draft.note("Multiattack", text)
    elif features:
        routines = parse_text(converter, text, attacks, has_qualifier(features))
    attack_names = {attack["name"] for attack in attacks}
    attack_count = max(
        (sum(not attack_names.isdisjoint(slot) for slot in routine) for routine in routines),
        default=1,
    )
    if max(map(len, routines), default=0) > 1:
        draft.sheet["extra_attacks"] = max(0, attack_count - 1)
        apply_attack_limits(attacks, routines, attack_count)
        if not are_limits_exact(routines, attack_names):
            draft.sheet["multiattack"] = list(map(format_routine, routines))
    # The first attack is the default, so it must be one without usage limits.
    draft.sheet["attacks"].sort(key=lambda attack: get_attack_sort_key(attack, attack_count))


def has_qualifier(features: list[Feature]) -> bool:
    """The forms of a qualifier need no check, since each attack is limited to its own forms."""
    qualifier = features[0].name.partition("(")[2].rstrip(")")
    return len(features) > 1 or bool(qualifier and not FORM_QUALIFIER_PATTERN.fullmatch(qualifier))


def parse_text(
    converter: FeatureConverter, text: str, attacks: list[Fields], is_qualified: bool
) -> list[Routine]:
    draft, sentences = converter.draft, converter.normalize_text(text)
    ability_names = tuple(
        ability["name"]
        for ability in draft.sheet.get("abilities", ())
        if not ability.keys() & {"when", "cost"}
    )
    routine_sentences, spell_names = resolve_spell_uses(sentences, draft.sheet.get("spells", []))
    routines, unparsed_indexes = parse_routines(
        routine_sentences,
        tuple((attack["name"], "range" in attack) for attack in attacks),
        (*ability_names, *spell_names),
        draft.sheet["name"].lower().endswith(" form"),
    )
    has_note = is_qualified or not sentences
    for index in unparsed_indexes:
        sentence = sentences[index : index + 1]
        if parse_feature("Multiattack", sentence, False, converter.action_names).note_indexes:
            has_note = True
        else:
            converter.add_text(Feature("Multiattack", ""), split_sentences(text)[index])
    if has_note:
        draft.note("Multiattack", text)
    return routines


def resolve_spell_uses(
    sentences: tuple[str, ...], spell_texts: list[str]
) -> tuple[tuple[str, ...], list[str]]:
    """Replace each use of Spellcasting by "spell", or by its spell if `spell_texts` has that.

    Return the new sentences, and the names of those spells.
    """
    spell_names: list[str] = []

    def replace_use(match: re.Match[str]) -> str:
        if not match["name"]:
            return "spell"
        for name, _, terms in (text.partition(" (") for text in spell_texts):
            if name.lower() == match["name"] and (match["level"] or "") in terms:
                spell_names.append(name)
                return match["name"]
        return match[0]

    if spell_texts:
        sentences = tuple(SPELL_USE_PATTERN.sub(replace_use, sentence) for sentence in sentences)
    return sentences, spell_names


def are_limits_exact(routines: list[Routine], attack_names: set[str]) -> bool:
    """Return whether a total and a limit on each attack allow exactly the same combinations."""
    slots = set(routines[0])
    has_only_attacks = all(set(slot) <= attack_names for slot in slots)
    has_no_choice = len(slots) == 1 or all(len(slot) == 1 for slot in slots)
    return len(routines) == 1 and has_only_attacks and has_no_choice


def format_routine(routine: Routine) -> str:
    return " + ".join(
        f"{count} " * (count > 1) + " or ".join(slot) for slot, count in Counter(routine).items()
    )


def apply_attack_limits(attacks: list[Fields], routines: list[Routine], attack_count: int) -> None:
    for attack in attacks:
        max_count = max(sum(attack["name"] in slot for slot in routine) for routine in routines)
        if max_count == 0:
            attack["alone"] = True
        elif max_count < attack_count:
            attack["per_turn"] = max_count


def get_attack_sort_key(attack: Fields, attack_count: int) -> tuple[bool, int]:
    has_target_limit = "count(" not in attack.get("if_target", "count(")
    is_limited = attack.keys() & {"recharge", "uses", "per_encounter", "cost"} or has_target_limit
    use_count = 1 if "alone" in attack else attack.get("per_turn", attack_count)
    return bool(is_limited) or "damage" not in attack, -use_count
