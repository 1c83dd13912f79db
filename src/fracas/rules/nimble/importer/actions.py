"""Conversion of a monster's actions, and of the order in which it takes them."""

import re
from copy import deepcopy
from dataclasses import replace

from fracas.contract.import_helpers import (
    format_conflict_warning,
    is_same_dice_notation,
    split_feature_name,
)
from fracas.contract.outside import Feature
from fracas.rules.nimble.importer.ability_parser import SENTENCE_END_PATTERN, AbilityParser
from fracas.rules.nimble.importer.builder import (
    MonsterBuilder,
    iter_nested_fields,
    normalize_title,
)
from fracas.rules.nimble.importer.command_clauses import COMMAND_GRAMMAR
from fracas.rules.nimble.importer.condition_clauses import CONDITION_GRAMMAR
from fracas.rules.nimble.importer.damage_clauses import DAMAGE_GRAMMAR
from fracas.rules.nimble.importer.movement_clauses import MOVEMENT_GRAMMAR
from fracas.rules.nimble.importer.phrases import SheetFields, compile_phrase, quote_name
from fracas.rules.nimble.importer.resource_clauses import RESOURCE_GRAMMAR
from fracas.rules.nimble.importer.special_rules import apply_special_rule
from fracas.rules.nimble.importer.targeting_clauses import TARGETING_GRAMMAR
from fracas.rules.nimble.tables import DAMAGE_TYPES, DEFAULT_SPEED

ACTION_GRAMMARS = (
    TARGETING_GRAMMAR,
    DAMAGE_GRAMMAR,
    CONDITION_GRAMMAR,
    MOVEMENT_GRAMMAR,
    RESOURCE_GRAMMAR,
    COMMAND_GRAMMAR,
)
THEN_SUFFIX_PATTERN = compile_phrase(r"[ ,]?\bthen(?: choose (?:1|one)(?: action)?)?[:.]?$")
THEN_USE_PATTERN = compile_phrase(r"[ ,]?\bthen,? use ([^.]{1,80})\.?$")
PHASE_SUFFIX_PATTERN = compile_phrase(r"(?: - | \()(bloodied|last stand)\)?$")
OR_SUFFIX_PATTERN = re.compile(r",? ?\bOR[:.]?$")
TIMES_PREFIX_PATTERN = compile_phrase(r"^([1-9]) ?[x×] ?(?=%die)")
DICE_PATTERN = compile_phrase(r"(?<![\w+])%dice(?!\w)(?! spaces)")
LEADING_ROLL_PATTERN = compile_phrase(r"(%dice|[0-9]{1,3})(?:\. | (?=\()| (?=(?-i:[A-Z])))")
# The place in a description where the roll that is printed before it belongs.
ROLL_SLOT_PATTERN = compile_phrase(
    r"(?:save,? or|\b(?:takes?|deals?|suffers?))(?=(?: %type)? damage)|\bheals? an ally(?=\.|$)"
)
# Dice in a sentence with one of these words may not be the damage of an attack.
NON_ATTACK_PATTERN = compile_phrase(
    r"\b(?:if|when|whenever|while|only|self|fall|falling|heals?|regains?|summons?|minions?|per"
    r"|extra|temp|additional|grappled|instead|rounds|turns?|roll|save|for (?:every|each))\b"
)
PRECONDITION_PATTERN = compile_phrase(
    r"(?:if|only|when|while)\b|[^().]{0,60}\b%creature\b[^().]*\)"
)


def add_actions(builder: MonsterBuilder, features: list[Feature], uses_all_actions: bool) -> None:
    """Add `features` to the sheet. In a sequence of actions, all but one are free."""
    titles = [normalize_title(feature.name) for feature in features]
    builder.action_titles = titles
    texts = [feature.text for feature in features]
    variants_by_action, free_indices = [], set()
    for feature in features:
        text = OR_SUFFIX_PATTERN.sub("", feature.text)
        follow_up_match = THEN_USE_PATTERN.search(text)
        if follow_up_match and (title := normalize_title(follow_up_match[1])) in titles:
            free_indices.add(titles.index(title))
            text = text[: follow_up_match.start()]
        text = THEN_SUFFIX_PATTERN.sub("", text)
        variants_by_action.append(add_action(builder, replace(feature, text=text)))
    for index, text in enumerate(texts[:-1]):
        if THEN_SUFFIX_PATTERN.search(text) or uses_all_actions:
            is_alternative = index > 0 and (
                OR_SUFFIX_PATTERN.search(texts[index - 1]) or uses_all_actions
            )
            has_damage = any("damage" in variant for variant in variants_by_action[index])
            is_main_action = has_damage and not OR_SUFFIX_PATTERN.search(texts[index + 1])
            free_indices.add(index + 1 if is_alternative or is_main_action else index)
    for index in free_indices:
        for ability in variants_by_action[index]:
            ability |= {"cost": "free", "per_turn": ability.get("times", 1)}


def add_action(builder: MonsterBuilder, feature: Feature) -> list[SheetFields]:
    """Add `feature`, and return its fields followed by those of any ranged variant."""
    name, qualifiers = split_feature_name(feature)
    text = insert_roll(builder, feature)
    if not text and name.lower().startswith("summon "):
        text, qualifiers = feature.name, []
    builder.draft.has_attack |= bool(DICE_PATTERN.search(text)) and "minion" not in text
    parser = AbilityParser(builder, name, {"name": name})
    unparsed_qualifiers = [
        qualifier
        for qualifier in qualifiers
        if parser.parse_clauses([TARGETING_GRAMMAR], qualifier) < len(qualifier)
    ]
    ability = parser.root
    ability["name"] += f" ({', '.join(unparsed_qualifiers)})" if unparsed_qualifiers else ""
    if phase_match := PHASE_SUFFIX_PATTERN.search(feature.name):
        # A minion's attack may depend on the phase of the legend that it serves.
        phase = phase_match[1].lower()
        ability["requires"] = (
            f"count(ally and legendary and {phase}) > 0" if "minion" in builder.sheet else phase
        )
    if not apply_special_rule(builder, name, feature.text, ability):
        is_whole = parse_action_text(parser, text)
        apply_structured_fields(feature, ability)
        parser.build_ability()
        if not has_outcome(ability):
            return [
                builder.add_ability(
                    name, {"name": ability["name"], "target": "self", "note": text or name}
                )
            ]
        if not is_whole or "note" in ability:
            ability["note"] = text
        if ability.get("reach") == 1 and "targets" not in ability:
            del ability["reach"]
    variants = [ability]
    for variant_name, distance in parser.ranged_variants:
        variants.append(deepcopy(ability) | {"name": variant_name, "range": distance})
        for key in ("reach", "range"):
            ability.pop(key, None)
        variants[-1].pop("reach", None)
    for variant in variants:
        crit_steps = [
            step
            for step in variant.get("on_hit", ())
            if step.get("if") == "crit" and "damage" in step
        ]
        builder.add_ability(name, variant)
        add_companions(parser, variant["name"])
        # As a trigger, damage on a crit joins the attack's own blow.
        for step in crit_steps:
            variant["on_hit"].remove(step)
            trigger = {"name": f"{variant['name'][:60]} (crit)", "when": ["crit"], **step}
            del trigger["if"]
            builder.add_ability("", trigger | {"only_with": variant["name"]})
        if variant.get("on_hit") == []:
            del variant["on_hit"]
    return variants


def add_companions(parser: AbilityParser, ability_name: str) -> None:
    for companion in deepcopy(parser.companions):
        name = f"{ability_name[:50]} ({companion.pop('name', 'bonus')})"
        companion.update({"only_with": ability_name} if "only_with" in companion else {})
        if all(
            other | {"name": ""} != companion | {"name": ""}
            for other in parser.builder.list_abilities()
        ):
            parser.builder.add_ability("", {"name": name, **companion})


def has_outcome(ability: SheetFields) -> bool:
    keys = {"damage", "condition", "effect", "push", "pull", "summons", "heal", "temp_hp", "move"}
    keys |= {"gain", "lose", "set", "cures", "grants", "grants_attack", "commands", "flees", "swap"}
    return any(fields.keys() & keys for fields in iter_nested_fields(ability))


def insert_roll(builder: MonsterBuilder, feature: Feature) -> str:
    """Return the text of `feature` with its `roll` in the place where the grammar expects it."""
    text, roll = (
        TIMES_PREFIX_PATTERN.sub(r"(\1x) ", part) for part in (feature.text, feature.roll)
    )
    leading_match = LEADING_ROLL_PATTERN.match(text)
    if leading_match:
        description = text[leading_match.end() :]
        if slot := ROLL_SLOT_PATTERN.search(description):
            return f"{description[: slot.end()]} {leading_match[1]}{description[slot.end() :]}"
        return text
    dice_match = DICE_PATTERN.search(text)
    bare_roll = roll.partition("(")[0].strip()
    if dice_match and DICE_PATTERN.fullmatch(bare_roll):
        is_stated = any(
            is_same_dice_notation(dice, bare_roll) for dice in DICE_PATTERN.findall(text)
        )
        if not is_stated:
            builder.add_remark(format_conflict_warning(feature.name, dice_match[0], roll))
    if dice_match or not roll or re.search(rf"\b{re.escape(bare_roll)}\b", text):
        return text
    if slot := ROLL_SLOT_PATTERN.search(text):
        return f"{text[: slot.end()]} {roll}{text[slot.end() :]}"
    return f"{roll}. {text}".strip()


def parse_action_text(parser: AbilityParser, text: str) -> bool:
    """Parse all that is known in `text`. Return whether that is all of it.

    An unknown clause may qualify the rest of its sentence or parenthesis, so that is skipped too.
    """
    is_whole, index = True, 0
    while (index := parser.parse_clauses(ACTION_GRAMMARS, text, index)) < len(text):
        is_whole = False
        is_in_parentheses = text.rfind("(", 0, index) > text.rfind(")", 0, index)
        is_leading = parser.is_new_sentence and not parser.root.keys() & {"on_hit", "save"}
        if is_leading or is_in_parentheses:
            is_before_damage = "damage" not in parser.root or text.count(".", 0, index) <= 1
            if (
                is_before_damage
                and PRECONDITION_PATTERN.match(text, index)
                and (is_in_parentheses or "damage" not in parser.root)
            ):
                parser.root.clear()
                parser.root["name"] = parser.title
                return False
        sentence_end = SENTENCE_END_PATTERN.search(text, index)
        end = sentence_end.start() if sentence_end else len(text)
        if is_in_parentheses:
            end = text.find(")", index) + 1 or len(text)
        elif "damage" not in parser.root and not NON_ATTACK_PATTERN.search(text, index, end):
            dice_match = DICE_PATTERN.search(text, index, end)
            end = dice_match.start() if dice_match and dice_match.start() > index else end
        elif re.match(r"(?:if|unless|when|while|only)\b", text[index:end]) and parser.scope.get(
            "on_hit"
        ):
            parser.scope["on_hit"].pop()
        index = max(end, index + 1)
    return remove_empty_saves(parser.root) and is_whole


def remove_empty_saves(ability: SheetFields) -> bool:
    """Remove each save that averts nothing. Return True if there is none."""
    is_whole = True
    for fields in iter_nested_fields(ability):
        if "save" in fields and not fields.keys() & {"damage", "on_hit", "on_miss", "condition"}:
            is_whole = False
            for key in ("save", "dc", "save_advantage_if", "save_disadvantage_if"):
                fields.pop(key, None)
    return is_whole


def apply_structured_fields(feature: Feature, ability: SheetFields) -> None:
    """Fill in the damage type and the distance from the source's fields, if the text has none."""
    damage_fields = next((step for step in iter_nested_fields(ability) if "damage" in step), None)
    if damage_fields is not None and feature.damage_type.lower() in DAMAGE_TYPES:
        damage_fields.setdefault("type", feature.damage_type.lower())
    if not ability.keys() & {"range", "reach", "area"}:
        ability.update({"range": feature.range} if feature.range > 0 else {})
        ability.update({"reach": feature.reach} if feature.reach > 1 else {})


def add_action_moves(builder: MonsterBuilder) -> None:
    """Add a free ability for each action whose move exceeds the monster's ordinary move.

    Taking it rules out the other actions for that turn.
    """
    sheet = builder.sheet
    speed = sheet.get("speed", DEFAULT_SPEED)
    for title, mode, distance in dict.fromkeys(builder.action_moves):
        if distance <= {"walk": speed, "fly": sheet.get("fly", 0)}.get(mode, 0):
            continue
        abilities = builder.abilities_by_title.get(title, [])
        name = (
            f"{abilities[0]['name'][:55] if abilities else 'Turn'} ({mode.replace('walk', 'move')})"
        )
        ability: SheetFields = {"name": name, "cost": "free", "per_turn": 1, "target": "self"}
        ability["requires"] = "on a map and actions > 0"
        effect: SheetFields = {"walk": {"speed": distance - speed}, "fly": {"fly": distance}}.get(
            mode, {}
        )
        if not effect:
            ability["move"] = {"distance": distance, "mode": mode}
        other_titles = [
            other
            for other in builder.action_titles
            if abilities
            and other != title
            and any(
                "when" not in action and action.get("cost") != "free"
                for action in builder.abilities_by_title.get(other, ())
            )
        ]
        effect.update(
            {"forbids": " or ".join(map(quote_name, other_titles[:10]))} if other_titles else {}
        )
        builder.add_ability(
            "", ability | ({"effect": effect, "until": "end of turn"} if effect else {})
        )


def convert_action_to_step(builder: MonsterBuilder, ability: SheetFields) -> SheetFields:
    """Remove `ability` from the sheet, and return it as a step."""
    is_attack = any(attack is ability for attack in builder.sheet["attacks"])
    builder.remove_ability(ability)
    if note := ability.pop("note", ""):
        builder.draft.note(ability["name"], note)
    step = {
        key: value for key, value in ability.items() if key not in ("cost", "times", "recharge")
    }
    step |= {"attack_roll": True} if is_attack else {}
    builder.converted_steps[normalize_title(ability["name"])] = step
    return step
