"""Describes whom an ability is for, and how far it reaches."""

from __future__ import annotations

import re

from fracas.descriptions.formula_terms import list_conjuncts
from fracas.descriptions.grammar import (
    TARGET,
    Noun,
    add_article,
    join_parts,
)
from fracas.descriptions.narrator import Narrator
from fracas.descriptions.predicates import describe_creatures
from fracas.engine.ability import UNLIMITED_TARGETS
from fracas.engine.context import ROLE_ATTACKER, ROLE_DEFENDER, ROLE_OTHER, ROLE_TARGET
from fracas.engine.formula import Formula
from fracas.sheets.ability import AbilitySheet
from fracas.sheets.ability_fields import AreaOfEffectSheet
from fracas.sheets.formula_parser import iter_formula_nodes
from fracas.sheets.mechanics import ROLES
from fracas.sheets.predicates import reads_target

HEAD_NOUNS = {"enemy": "enemy", "ally": "ally", "anyone": "creature"}
OTHER_PARTY_ROLES = (ROLE_TARGET, ROLE_OTHER, ROLE_ATTACKER, ROLE_DEFENDER)


def reads_other_party(formula: Formula) -> bool:
    return any(
        getattr(node, attribute, None) in OTHER_PARTY_ROLES
        for node in iter_formula_nodes(formula)
        for attribute in ("role", "other_role")
    )


def describe_area(narrator: Narrator, area: AreaOfEffectSheet) -> str:
    size = narrator.phrasebook.format_area_size(area.size or area.radius or area.diameter or 0)
    noun = area.shape if area.size is not None else "radius" if area.radius else "wide sphere"
    width = f"{narrator.format_distance(area.width)} wide" if area.width else ""
    return add_article(join_parts(size, noun, width))


def get_stated_distance(narrator: Narrator, sheet: AbilitySheet) -> int:
    """Return the range or reach of `sheet`, or 0 if it stands for any distance."""
    distance = sheet.range[0] if sheet.range else sheet.reach
    return distance if distance < narrator.phrasebook.unlimited_distance else 0


def describe_range(narrator: Narrator, sheet: AbilitySheet) -> str:
    """Return a text such as "range 80/320 ft." or "reach 2 spaces", or an empty one."""
    if sheet.range is None:
        return (
            f"reach {narrator.format_distance(sheet.reach)}"
            if sheet.reach > sheet.default_reach
            else ""
        )
    distances = "/".join(str(distance) for distance in sheet.range if distance)
    return f"range {narrator.format_distance(distances)}"


def describe_location(narrator: Narrator, sheet: AbilitySheet) -> str:
    distance, origin = get_stated_distance(narrator, sheet), ""
    if sheet.around and (distance or sheet.pick == "nearest"):
        origin = f"{'of' if distance else 'to'} {narrator.get_noun(sheet.around).text}"
    return join_parts(
        f"in {describe_area(narrator, sheet.area)}" if sheet.area else "",
        f"within {narrator.format_distance(distance)}" if distance else "",
        origin,
    )


def find_given_target(narrator: Narrator, sheet: AbilitySheet, keyword: str) -> Noun | None:
    """Return the target that a role or the trigger determines, or None if it is selected."""
    if keyword == "target" and sheet.is_step():
        return narrator.step_target
    if keyword in ROLES:
        return narrator.get_noun(keyword)
    is_selected = (sheet.targets or 1) > 1 or sheet.area or sheet.pick or sheet.around
    if is_selected or keyword == "summons" or sheet.is_step() or not sheet.when:
        return None
    if narrator.subject is None:
        is_timed = all(name.endswith(("start", "end", "always")) for name in sheet.when)
        if keyword == "enemy":
            return None if is_timed else narrator.get_noun("other")
        return narrator.user
    is_enemy_subject = sheet.who == ("enemy",)
    if keyword == "enemy":
        return narrator.subject if is_enemy_subject else narrator.get_noun("other")
    return narrator.user if keyword == "ally" and is_enemy_subject else narrator.subject


def add_determiner(narrator: Narrator, text: str) -> str:
    """Return `text` with an article, or "your Quarry" for "enemy that is your Quarry"."""
    match = re.fullmatch(rf"(?:enemy|creature) that is ({narrator.user.possessive} [A-Z].*)", text)
    return match[1] if match else add_article(text)


def describe_selection(
    narrator: Narrator, sheet: AbilitySheet, keyword: str, conjuncts: list[Formula]
) -> Noun:
    """Return the targets that the user selects. The `conjuncts` on them are removed."""
    # In a step or a trigger, `if` is tested before the selection, on the earlier target.
    candidates = list_conjuncts(sheet.if_target) if sheet.when else conjuncts
    tests = [conjunct for conjunct in candidates if reads_target(conjunct)]
    conjuncts[:] = [conjunct for conjunct in conjuncts if conjunct not in tests]
    count = sheet.targets or (UNLIMITED_TARGETS if sheet.area or keyword == "summons" else 1)
    head = HEAD_NOUNS.get(keyword, "summoned creature")
    if sheet.area and sheet.target is None and keyword == "enemy":
        head = "creature"
    is_plural = count > 1 and not (sheet.area and count == UNLIMITED_TARGETS)
    tested_noun = Noun(TARGET.text)
    text = describe_creatures(
        narrator.copy_with(target=tested_noun), tests, tested_noun, is_plural, head
    )
    text, *qualifiers = re.split(
        r" (?=other than |\(if |that (?!ally|enemy|creature))", text, maxsplit=1
    )
    text = join_parts(text, describe_location(narrator, sheet), *qualifiers)
    text = join_parts(text, f"({narrator.user.text} included)" * sheet.includes_user)
    text = f"{sheet.pick} {text}" if sheet.pick in ("random", "farthest") else text
    if keyword == "summons" and count == UNLIMITED_TARGETS:
        return Noun(f"{narrator.user.possessive} {text}", is_plural)
    if count == UNLIMITED_TARGETS:
        return Noun(f"{'all' if is_plural else 'each'} {text}", is_plural)
    if sheet.pick == "farthest" and not is_plural:
        return Noun(f"the {text}")
    if sheet.pick == "nearest":
        return Noun(join_parts("the", str(count) * is_plural, "nearest", text), is_plural)
    return Noun(f"up to {count} {text}" if is_plural else add_determiner(narrator, text), is_plural)
