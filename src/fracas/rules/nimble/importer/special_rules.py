"""Mechanics for single features that no grammar covers, from `special_rules.yaml`."""

import hashlib
import re
from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from fracas.rules.nimble.importer.builder import MonsterBuilder, normalize_title
from fracas.rules.nimble.importer.phrases import SheetFields, UnsupportedClauseError, add_test

NUMBER_PATTERN = re.compile(r"[0-9]+")
PLACEHOLDER_PATTERN = re.compile(r"\$([0-9]+|x|dc|name)")
DIGEST_LENGTH = 12


def compute_text_digest(text: str) -> str:
    """Return a digest of the words of `text` that ignores case, punctuation and its numbers."""
    masked_text = "".join(re.findall(r"[a-z#]", NUMBER_PATTERN.sub("#", text.lower())))
    return hashlib.sha256(masked_text.encode()).hexdigest()[:DIGEST_LENGTH]


@cache
def load_special_rules() -> dict[str, SheetFields]:
    """Return the rules by digest."""
    text = files(__package__).joinpath("special_rules.yaml").read_text(encoding="utf-8")
    return {rule["digest"]: rule for rule in yaml.load(text, yaml.CSafeLoader).values()}


def has_special_rule(text: str) -> bool:
    return compute_text_digest(text) in load_special_rules()


def substitute_placeholders(template: Any, values: dict[str, str]) -> Any:
    if isinstance(template, dict):
        return {key: substitute_placeholders(value, values) for key, value in template.items()}
    if isinstance(template, list):
        return [substitute_placeholders(element, values) for element in template]
    if isinstance(template, str) and "$" in template:
        text = PLACEHOLDER_PATTERN.sub(lambda match: values[match[1]], template)
        text = re.sub(r"^1 turns$", "1 turn", text)
        return int(text) if text.isdecimal() else text
    return template


def find_special_rule(builder: MonsterBuilder, title: str, text: str) -> SheetFields | None:
    """Return the rule for `text` with its numbers filled in, or None."""
    template = load_special_rules().get(compute_text_digest(text))
    if template is None:
        return None
    values = {str(index): number for index, number in enumerate(NUMBER_PATTERN.findall(text), 1)}
    if any(
        len(number) > 3 or (int(number) == 0 and int(index) not in template.get("fixed", ()))
        for index, number in values.items()
    ):
        return None
    if any(
        values[str(index)] != str(number) for index, number in template.get("fixed", {}).items()
    ):
        return None
    try:
        values["x"] = str(builder.require_damage_bonus()) if template.get("uses_x") else ""
    except UnsupportedClauseError:
        return None
    rule: SheetFields = substitute_placeholders(
        template, values | {"name": title, "dc": str(builder.get_default_dc())}
    )
    return rule


def register_special_condition(builder: MonsterBuilder, text: str) -> None:
    """Register the condition that `text` defines, if any, before the actions that inflict it."""
    template = load_special_rules().get(compute_text_digest(text), {})
    if step := template.get("condition"):
        builder.custom_conditions[template["defines"]] = step


def apply_special_rule(
    builder: MonsterBuilder, title: str, text: str, ability: SheetFields | None = None
) -> bool:
    """Add the rule for `text`, if there is one. `ability` is the action or phase to fill in."""
    rule = find_special_rule(builder, title, text)
    if rule is None or ("fields" in rule and ability is None):
        return False
    if ability is not None:
        ability.update(rule.get("fields", {}))
    for pool in rule.get("pools", ()):
        builder.add_pool("", pool.pop("name"), **pool)
    for fields in rule.get("abilities", ()):
        builder.add_ability(title if "name" not in fields else "", {"name": title} | fields)
    for attack in list(builder.sheet["attacks"]) if "attack_variant" in rule else ():
        variant = rule["attack_variant"]
        kept_fields = {key: attack[key] for key in ("damage", "type", "times") if key in attack}
        builder.add_ability(
            "", kept_fields | variant | {"name": f"{attack['name'][:50]} ({variant['name']})"}
        )
        attack.update(rule["attack_fields"])
    for damage_type in rule.get("removes_vulnerability", ()):
        builder.sheet["vulnerable"] = [
            name for name in builder.sheet.get("vulnerable", ()) if name != damage_type
        ]
    if "move" in rule:
        mode, distance = rule["move"]
        builder.action_moves.append((normalize_title(title), mode, distance))
    if "suppresses" in rule:
        trait_title, test = rule["suppresses"]
        for trait in builder.abilities_by_title.get(normalize_title(trait_title), ()):
            add_test(trait, "if", test)
    builder.sheet.update(rule.get("sheet", {}))
    if "ruling" in rule:
        builder.add_remark(f"{title}: {rule['ruling']}")
    if "non_combat" in rule:
        builder.draft.note(f"{title} {rule['non_combat']}", text, affects_combat=False)
    return True
