"""Conversion of a monster's stat block: its stats, then its actions, traits and phases."""

import re
from collections.abc import Collection
from dataclasses import replace

from fracas.contract.import_helpers import (
    COUNTS_BY_WORD,
    add_defenses,
    create_sheet_draft,
    get_feature_text,
)
from fracas.contract.outside import Draft, Feature, GradedBlock
from fracas.rules.nimble.importer.actions import (
    add_action_moves,
    add_actions,
    convert_action_to_step,
)
from fracas.rules.nimble.importer.builder import MonsterBuilder
from fracas.rules.nimble.importer.creature_types import list_creature_types
from fracas.rules.nimble.importer.custom_conditions import extract_conditions
from fracas.rules.nimble.importer.normalization import normalize_block
from fracas.rules.nimble.importer.phases import add_bloodied_phase, add_last_stand_phase
from fracas.rules.nimble.importer.phrases import (
    CONDITION_NAMES,
    compile_phrase,
    normalize_noun,
    quote_name,
)
from fracas.rules.nimble.importer.special_rules import (
    apply_special_rule,
    register_special_condition,
)
from fracas.rules.nimble.importer.traits import add_trait, parse_trait_text
from fracas.rules.nimble.sheet import parse_level_in_twelfths
from fracas.rules.nimble.tables import DAMAGE_TYPES, DEFAULT_SPEED

CHOICE_COUNT_PATTERN = compile_phrase(
    r"\bchooses? (once|twice|thrice|one|two|three|[1-9])\b(?: times)?"
)
BOILERPLATE_PATTERN = compile_phrase(
    r"(?:actions?: ?)?after each hero(?:'s)? turn|\bactions?\b|\beither\b|\b(?:and )?then\b"
)
TURN_MOVE_PATTERN = compile_phrase(
    r"\b(move|fly)(?: up to)? (%number)(?: spaces)?,? (?=(?:and )?then\b)"
)
TEAM_TURN_PATTERN = compile_phrase(r"choose (\w{2,30}) or (\w{2,30}) to act")
RANDOM_ACTION_PATTERN = compile_phrase(
    r"use (?P<title>%title) \(range (?P<range>%number), randomly chosen \w+ then choose"
    r" target\) or %title"
)
REACTION_PATTERN = compile_phrase(r"\(?reaction[:,]? when\b")
# Features beyond these limits are not parsed, which bounds the time for one monster.
MAX_FEATURE_COUNT = 60
MAX_TEXT_LENGTH = 2000


def convert_stat_block(block: GradedBlock) -> Draft:
    block = normalize_block(block)
    draft = build_draft(block, noted_indices=())
    # Homebrew can combine clauses into an invalid sheet. Then one feature, or all, become notes.
    indices = range(min(len(block.features), MAX_FEATURE_COUNT))
    candidates = (*([index] for index in indices), indices)
    draft.iter_fallbacks = lambda: (build_draft(block, noted) for noted in candidates)
    return draft


def build_draft(block: GradedBlock, noted_indices: Collection[int]) -> Draft:
    """Convert the normalized `block`. The features at `noted_indices` become notes."""
    builder = MonsterBuilder(create_stat_draft(block))
    features = []
    for index, feature in enumerate(block.features):
        text = get_feature_text(feature).replace("’", "'")
        if index in noted_indices or index >= MAX_FEATURE_COUNT or len(text) > MAX_TEXT_LENGTH:
            builder.draft.note(feature.name[:70] or "Trait", text)
        else:
            features.append(replace(feature, text=text))
            register_special_condition(builder, text)
    add_features(builder, block, extract_conditions(builder, features))
    add_action_moves(builder)
    builder.tag_referenced_actions()
    # The first attack is the default, so sort unrestricted attacks first.
    restricting_fields = {"if_target", "spend", "per_encounter", "cost", "area"}
    builder.sheet["attacks"].sort(key=lambda attack: bool(attack.keys() & restricting_fields))
    for key in ("abilities", "vulnerable"):
        if builder.sheet.get(key) == []:
            del builder.sheet[key]
    return builder.draft


def create_stat_draft(block: GradedBlock) -> Draft:
    draft = create_sheet_draft(block, DEFAULT_SPEED)
    sheet = draft.sheet
    sheet["armor"] = block.armor
    try:
        if block.level and parse_level_in_twelfths(block.level):
            sheet["level"] = int(block.level) if block.level.isdecimal() else block.level
    except ValueError:
        block.about[:] = dict.fromkeys([*block.about, f"Level: {block.level}"])
    sheet |= dict.fromkeys(block.ranks, True)
    if block.saves:
        sheet["saves"] = block.saves
    if creature_types := list_creature_types(block):
        sheet["tags"] = creature_types
    for key, line in block.defenses.items():
        add_defenses(draft, key, line, DAMAGE_TYPES, CONDITION_NAMES if key == "immune" else ())
    sheet["attacks"] = []
    return draft


def add_features(builder: MonsterBuilder, block: GradedBlock, features: list[Feature]) -> None:
    actions, traits, instructions = [], [], [block.instructions.replace("’", "'")]
    for feature in features:
        if feature.section == "trait" or (
            feature.section == "action" and REACTION_PATTERN.match(feature.text)
        ):
            traits.append(feature)
        elif (
            feature.section == "action"
            and CHOICE_COUNT_PATTERN.search(feature.name)
            and not feature.roll
        ):
            instructions.append(f"{feature.name}: {feature.text}".strip())
        elif feature.section == "action":
            actions.append(feature)
    add_actions(builder, actions, block.takes_every_action)
    apply_action_instructions(builder, " ".join(" ".join(instructions).split()))
    # A trait that suppresses another needs that one to exist.
    for feature in sorted(traits, key=lambda feature: "suppress" in feature.text):
        add_trait(builder, feature.name, feature.text)
    for feature in features:
        if feature.section == "bloodied":
            add_bloodied_phase(builder, feature.text, block.thresholds.get("bloodied", 0))
        elif feature.section == "last stand":
            add_last_stand_phase(builder, feature.text, block.thresholds.get("last stand", 0))


def apply_action_instructions(builder: MonsterBuilder, instructions: str) -> None:
    """Apply the rule for a turn, such as "After each hero's turn, move 6, then choose one:"."""
    if not instructions or apply_special_rule(builder, "Actions", instructions):
        return
    text = instructions
    choice_match = CHOICE_COUNT_PATTERN.search(text)
    if choice_match and (action_count := COUNTS_BY_WORD[choice_match[1].lower()]) > 1:
        builder.sheet["actions"] = action_count
    if match := TURN_MOVE_PATTERN.search(text):
        builder.action_moves.append(
            ("every action", "fly" if match[1].lower() == "fly" else "walk", int(match[2]))
        )
        text = text.replace(match[0], "")
    if (match := TEAM_TURN_PATTERN.search(text)) and add_team_rule(builder, match):
        text = text.replace(match[0], "")
    if (match := RANDOM_ACTION_PATTERN.search(text)) and add_random_action(builder, match):
        text = text.replace(match[0], "")
    text = BOILERPLATE_PATTERN.sub("", CHOICE_COUNT_PATTERN.sub("", text)).strip(" .,:")
    if text and not parse_trait_text(builder, "Each turn", f"After each hero's turn, {text}"):
        builder.draft.note("Actions", instructions)


def add_team_rule(builder: MonsterBuilder, match: re.Match[str]) -> bool:
    """Make the monster lose its action when its partner acts. Return False if it is neither."""
    partners = [name for name in match.groups() if normalize_noun(name) not in builder.self_names]
    if len(partners) == 1:
        name_test = quote_name(f"named {partners[0]}")
        test = f"subject is {name_test} and subject is acting and using attack"
        trigger = {"name": "Shared turn", "when": ["about to use"], "who": ["ally"], "if": test}
        builder.add_ability("", trigger | {"set": {"actions": 0}, "quiet": True})
    return len(partners) == 1


def add_random_action(builder: MonsterBuilder, match: re.Match[str]) -> bool:
    """Merge the numbered actions into one that selects among them. Return False without any."""
    actions = [action for action in builder.list_actions() if re.match(r"[0-9]\. ", action["name"])]
    targeting = {"target": "enemy", "pick": "ask", "range": int(match["range"])}
    steps = [convert_action_to_step(builder, action) | targeting for action in actions]
    for step in steps:
        step.pop("reach", None)
    if steps:
        builder.action_titles.append(match["title"].casefold())
        builder.add_ability(
            match["title"],
            {"name": match["title"], "target": "self", "at_random": True, "one_of": steps},
        )
    return bool(steps)
