"""Describes free moves, summons and zones."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from fracas.descriptions.effects import describe_duration
from fracas.descriptions.formula_terms import iter_operands, list_conjuncts, simplify_formula
from fracas.descriptions.grammar import (
    Clause,
    Noun,
    add_article,
    join_clauses,
    join_parts,
    join_words,
    pluralize_noun,
)
from fracas.descriptions.narrator import COUNTED_NOUN, Narrator
from fracas.descriptions.predicates import describe_creatures
from fracas.descriptions.quantities import describe_distance, describe_number, describe_quantity
from fracas.descriptions.targets import HEAD_NOUNS, add_determiner, describe_area, describe_location
from fracas.engine import formula as nodes
from fracas.engine.formula import Formula
from fracas.engine.variables import IdentityTest
from fracas.sheets.ability import AbilitySheet
from fracas.sheets.ability_constants import STEP_TRIGGER
from fracas.sheets.movement import MoveSheet

DESCRIBED_MOVE_FIELDS = frozenset(
    {"distance", "mode", "toward", "away_from", "ignores_terrain", "provokes", "steered"}
    | {"ignores_walls"}
)
DESCRIBED_SUMMONING_FIELDS = frozenset({"max", "commanded", "beside"})
ZONE_EVENT_PHRASES = {
    "on_enter": "enters it",
    "on_turn_start": "starts its turn there",
    "on_turn_end": "ends its turn there",
}
DESCRIBED_ZONE_FIELDS = frozenset(
    {"name", "until", "difficult", "follows", "affects", "each_square", *ZONE_EVENT_PHRASES}
    | {"unique", "obscures", "deceives", "far_side", "near_side", "condition", "effect"}
)
MOVE_VERBS = {"walk": "moves", "leap": "leaps", "teleport": "teleports"}


def describe_anchor(narrator: Narrator, anchor: Formula) -> str:
    anchor = simplify_formula(anchor)
    if isinstance(anchor, IdentityTest):
        return narrator.get_noun(anchor.other_role).text
    texts = (
        describe_creatures(narrator, list_conjuncts(alternative), COUNTED_NOUN, False)
        for alternative in iter_operands(anchor, nodes.OR)
    )
    return join_words((add_determiner(narrator, text) for text in texts), "or")


def describe_move(narrator: Narrator, move: MoveSheet, mover: Noun) -> str:
    is_steered = move.steered and mover != narrator.user
    distance = describe_distance(narrator.copy_with(target=mover), move.distance)
    remarks = ["ignoring difficult terrain"] * move.ignores_terrain
    remarks += ["through walls"] * move.ignores_walls
    remarks += ["without provoking"] * (not move.provokes and move.mode != "teleport")
    return join_parts(
        f"is {'teleported' if move.mode == 'teleport' else 'moved'}"
        if is_steered
        else MOVE_VERBS[move.mode],
        f"up to {distance.replace(mover.format_attribute('speed'), '<its> speed')}",
        f"toward {describe_anchor(narrator, move.toward)}" if move.toward else "",
        f"away from {describe_anchor(narrator, move.away_from)}" if move.away_from else "",
        " and ".join(remarks),
    )


def iter_position_clauses(
    narrator: Narrator, sheet: AbilitySheet, target: Noun
) -> Iterator[Clause]:
    if sheet.move:
        yield Clause(target, describe_move(narrator, sheet.move, target))
    if sheet.swap:
        yield Clause(target, f"trades places with {narrator.get_noun(sheet.swap).text}")
    if sheet.dismiss:
        yield Clause(target, "is dismissed")
    if sheet.commands:
        summons = Noun(f"{narrator.user.possessive} commanded creatures", is_plural=True)
        yield Clause(summons, f"moves and attacks {target.text}")


def iter_summon_phrases(narrator: Narrator, sheet: AbilitySheet) -> Iterator[str]:
    terms = sheet.summoning
    for creature, count in sheet.summons:
        narrator.add_subsection(
            creature.name, partial(narrator.describe_summoned_creature, creature)
        )
        details = []
        if terms and terms.commanded:
            details.append("acting only on command")
        if terms and terms.max:
            details.append(f"at most {describe_number(narrator, terms.max)} at a time")
        duration = None if sheet.has_lasting_effects() else sheet.until
        yield join_parts(
            "summons",
            describe_quantity(narrator, count, pluralize_noun(creature.name), creature.name),
            f"beside {narrator.get_noun(terms.beside).text}" if terms and terms.beside else "",
            describe_duration(narrator, duration, narrator.user, dc=0),
            f"({'; '.join(filter(None, details))})" * any(details),
        )


def iter_zone_sentences(
    narrator: Narrator, sheet: AbilitySheet, is_area_known: bool
) -> Iterator[str]:
    zone = sheet.zone
    if zone is None or sheet.area is None:
        return
    location = describe_location(narrator, sheet).removeprefix("in ")
    area = Noun("the area" if is_area_known else location or describe_area(narrator, sheet.area))
    phrases = ["is difficult terrain"] * zone.difficult
    viewers = f" for a creature that has {zone.deceives}" if zone.deceives else ""
    phrases += [f"is filled with {zone.obscures} that blocks sight{viewers}"] * bool(zone.obscures)
    phrases += [f"moves with {narrator.user.text}"] * zone.follows
    phrases += ["replaces the earlier one"] * zone.unique
    duration = describe_duration(narrator, zone.until, narrator.user, dc=0)
    clauses = [Clause(area, phrase) for phrase in phrases or ["becomes a zone"]]
    yield join_parts(join_clauses(clauses), duration)
    head = HEAD_NOUNS[zone.affects]
    creature = Noun(f"that {head}")
    if zone.condition or zone.effect:
        step = sheet.model_construct(name=sheet.name, condition=zone.condition, effect=zone.effect)
        step = step.model_copy(update={"target": "target", "when": (STEP_TRIGGER,)})
        text = narrator.copy_with(target=creature, step_target=creature).describe_steps((step,))
        yield f"while {add_article(head)} is in it, {text}"
    phrases_by_steps: dict[str, list[str]] = {}
    for field_name, phrase in ZONE_EVENT_PHRASES.items():
        if text := narrator.copy_with(target=creature, step_target=creature).describe_steps(
            getattr(zone, field_name)
        ):
            if field_name == "on_turn_end" and (depth := zone.far_side or zone.near_side):
                side = "far" if zone.far_side else "near"
                phrase += f" or within {narrator.format_distance(depth)} of its {side} side"
            is_per_square = field_name == "on_enter" and zone.each_square
            phrases_by_steps.setdefault(text, []).append(
                "enters any square of it" if is_per_square else phrase
            )
    for text, event_phrases in phrases_by_steps.items():
        yield f"when {add_article(head)} {' or '.join(event_phrases)}, {text}"
