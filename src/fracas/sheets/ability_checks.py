"""Rejects each combination of ability fields that the engine would ignore."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from fracas.engine import variables
from fracas.engine.context import ROLE_ATTACKER, ROLE_DEFENDER, ROLE_OTHER, ROLE_SUBJECT
from fracas.engine.effect import UNTIL_ESCAPED, UNTIL_SAVED
from fracas.engine.formula import Formula
from fracas.engine.pools import DeclaredPool
from fracas.engine.variables import ContextVariable, EventTopicTest
from fracas.grid.barriers import BARRIER_SHAPES
from fracas.sheets import fields
from fracas.sheets.formula_fields import iter_formulas
from fracas.sheets.formula_parser import iter_formula_nodes
from fracas.sheets.mechanics import EVENT_CHANGE_FIELDS, ROLES, Mechanics

if TYPE_CHECKING:
    from fracas.sheets.ability import AbilitySheet

EVENT_ROLES = (ROLE_SUBJECT, ROLE_OTHER, ROLE_ATTACKER, ROLE_DEFENDER)
EVENT_VARIABLE_IDS = (variables.AMOUNT, variables.DIE_FACE, variables.DIE_SIDES)
PAYMENT_VARIABLE_IDS = (variables.SPENT_COUNT, variables.SPENT_TOTAL)
NON_STEP_FIELDS = (
    *("who", "within", "only_with", "uses", "recharge", "upcast", "concentration", "spell"),
    *("modifies", "change", "options", "teleport", "cost"),
)
MODIFIER_FIELDS = {"name", "note", "text", "modifies", "change", "options"}


def validate_field_combinations(sheet: AbilitySheet, mechanics: Mechanics) -> None:
    until = sheet.until.until if sheet.until else ""
    is_triggered, given_fields = bool(sheet.when), sheet.model_fields_set
    has_others_as_subject = set(sheet.who) - {"self"} or "ally down" in sheet.when
    declared_pools = [
        pool
        for pool in (*sheet.gain, *sheet.set, *sheet.maximize)
        if isinstance(pool, DeclaredPool)
    ]
    checks: dict[str, object] = {
        "'half' needs a 'save' and 'damage'": sheet.half and not (sheet.save and sheet.damage),
        "'save_advantage_if', 'save_disadvantage_if' and 'save_fails_if' need a 'save'": (
            sheet.save_advantage_if or sheet.save_disadvantage_if or sheet.save_fails_if
        )
        and not sheet.save,
        "'spares' needs an 'area' or several 'targets'": sheet.spares
        and not (sheet.area or (sheet.targets or 1) > 1),
        "'hp_budget' needs an 'area' or several 'targets', and a 'condition' or an 'effect'": (
            sheet.hp_budget
            and not ((sheet.area or (sheet.targets or 1) > 1) and sheet.has_lasting_effects())
        ),
        "'includes_user' needs 'target: anyone' and a 'when', or belongs in a step": (
            sheet.includes_user and not (is_triggered and sheet.target == "anyone")
        ),
        "'ignores_obstacles' cannot have 'target: self'": sheet.ignores_obstacles
        and sheet.target == "self",
        "'recast' needs a 'when', or belongs in a step": sheet.recast and not is_triggered,
        "'until: save' needs a 'save'": until == UNTIL_SAVED and not sheet.save,
        "'until: escape' needs a 'dc'": until == UNTIL_ESCAPED and not (sheet.dc or sheet.save),
        "'until' needs a 'condition' or an 'effect', or 'summons'": until
        and not (sheet.has_lasting_effects() or sheet.summons),
        "'ends_on' needs a 'condition' or an 'effect'": sheet.ends_on
        and not sheet.has_lasting_effects(),
        "'ends_with' needs a 'condition' or an 'effect'": sheet.ends_with
        and not sheet.has_lasting_effects(),
        "'only_with' needs a 'when'": sheet.only_with and not is_triggered,
        "'push' and 'pull' cannot be combined": sheet.push and sheet.pull,
        "'teleport' targets a square, so it cannot be combined with 'area' or 'when'": (
            sheet.teleport and (sheet.area or is_triggered)
        ),
        "'announce' needs a 'when' other than 'always'": sheet.announce
        and (not is_triggered or "always" in sheet.when),
        "'target_limit' needs an 'area' or several 'targets'": sheet.target_limit
        and not (sheet.area or (sheet.targets or 1) > 1),
        "'compelled' needs 'grants', and cannot have 'against'": sheet.compelled
        and (not sheet.grants or sheet.against),
        "'optional' needs a 'when'": sheet.optional and not is_triggered,
        "'who' needs a 'when'": sheet.who and not is_triggered,
        "'ally down' already says whom; for others use 'when: dropped'": sheet.who
        and "ally down" in sheet.when,
        "'when: always' cannot have 'who'": sheet.who and "always" in sheet.when,
        "'within' needs a 'who' other than 'self'": sheet.within and not has_others_as_subject,
        "a creature that has died does nothing; use 'when: down', or give 'who'": (
            "died" in sheet.when and not has_others_as_subject
        ),
        "'pick' and 'around' need a 'when', or belong in a step": (sheet.pick or sheet.around)
        and not is_triggered,
        "'around' needs a 'reach'": sheet.around and not sheet.reach,
        f"'target: {sheet.target}' needs a 'when', or belongs in a step": not is_triggered
        and sheet.target in ROLES.keys() - {"self"},
        "'repeat' belongs in a step, under 'do'": sheet.repeat and not sheet.is_step(),
        "'at_random' needs 'one_of'": sheet.at_random and not sheet.one_of,
        "each step in 'one_of' needs a different 'name'": not sheet.at_random
        and len({step.name for step in sheet.one_of}) < len(sheet.one_of),
        "'against' and 'ignores_limits' need 'grants'": (sheet.against or sheet.ignores_limits)
        and not (sheet.grants or sheet.grants_attack),
        "'grants' and 'grants_attack' cannot be combined": sheet.grants and sheet.grants_attack,
        "'highest_first' needs 'spend'": sheet.highest_first and not sheet.spend,
        "'expires' and 'exceeds_max' need 'gain' or 'set'": (sheet.expires or sheet.exceeds_max)
        and not (sheet.gain or sheet.set),
        "'maximize' needs a pool of dice from 'pools'": not all(
            isinstance(pool, DeclaredPool) for pool in sheet.maximize
        ),
        "its target is an enemy, so put the change to its user's pool under 'do'": declared_pools
        and sheet.target is None
        and sheet.is_aimed_at_enemy(),
        "'change' needs 'modifies'": sheet.change and not sheet.modifies,
        "'modifies' needs 'change' or 'options', and no other field": sheet.modifies
        and (given_fields - MODIFIER_FIELDS or not (sheet.change or sheet.options)),
        "'options' with a 'when' need a cost or 'optional'; or use 'one_of'": sheet.options
        and is_triggered
        and not (sheet.optional or given_fields & {"cost", "mana", "spend"}),
    }
    checks |= list_position_checks(sheet)
    if sheet.is_step():
        for name in NON_STEP_FIELDS:
            checks[f"a step cannot have '{name}'"] = name in given_fields
    else:
        checks |= dict.fromkeys(iter_context_errors(sheet, mechanics), True)
    fields.raise_failed_checks(checks)


def list_position_checks(sheet: AbilitySheet) -> dict[str, object]:
    """Return the checks on moves, summons and zones, as failure flags by message."""
    is_barrier = sheet.area is not None and sheet.area.shape in BARRIER_SHAPES
    zone, until = sheet.zone, sheet.until.until if sheet.until else ""
    is_centered = (
        sheet.area and (sheet.area.shape == "sphere" or sheet.area.radius) and not sheet.range
    )
    return {
        "its target is an enemy, so put its user's 'move' under 'do', or give 'target'": sheet.move
        and not (sheet.move.steered or sheet.target)
        and sheet.is_aimed_at_enemy(),
        "'move' and 'teleport' cannot be combined": sheet.move and sheet.teleport,
        "'swap: self' needs a target other than the user": sheet.swap == "self" == sheet.target,
        "'when: moved within' needs 'who' and 'within'": "moved within" in sheet.when
        and (not sheet.within or "self" in sheet.who),
        "'summoning' needs 'summons'": sheet.summoning and not sheet.summons,
        "summons cannot last until a save or an escape": sheet.summons
        and until in (UNTIL_SAVED, UNTIL_ESCAPED)
        and not sheet.has_lasting_effects(),
        "'commands' needs an enemy as its target": sheet.commands
        and sheet.target in ("self", "ally", "summons"),
        "a wall or a ring needs a 'range'": is_barrier and not sheet.range,
        "'far_side' and 'near_side' need a wall or a ring": zone
        and (zone.far_side or zone.near_side)
        and not is_barrier,
        "'zone' needs an 'area'": zone and not sheet.area,
        "a zone that 'follows' needs a sphere with no 'range'": zone
        and zone.follows
        and not is_centered,
    }


def iter_context_errors(sheet: AbilitySheet, mechanics: Mechanics) -> Iterator[str]:
    """Yield a message for each use of an event or a payment that the outermost `sheet` lacks."""
    steps = list(sheet.iter_nested_sheets())
    has_payment = any(step.spend for step in steps)
    for step in steps:
        for name in EVENT_CHANGE_FIELDS:
            if getattr(step, name):
                yield from iter_event_change_errors(name, sheet.when, mechanics)
        if not sheet.when and EVENT_ROLES.count(ROLES.get(step.target or "", 0)):
            yield f"'target: {step.target}' needs a 'when'"
        for model in filter(None, (step, step.move, step.summoning)):
            for formula in iter_formulas(
                {name: getattr(model, name) for name in model.model_fields_set}
            ):
                nodes = list(iter_formula_nodes(formula))
                if not sheet.when and any(map(reads_event, nodes)):
                    yield f"'{formula.text}' refers to a trigger, so it needs a 'when'"
                if not has_payment and any(map(reads_payment, nodes)):
                    yield f"'{formula.text}' refers to a payment, so it needs 'spend'"


def iter_event_change_errors(
    field_name: str, event_names: tuple[str, ...], mechanics: Mechanics
) -> Iterator[str]:
    supported_names = [
        name for name, event in mechanics.events.items() if field_name in event.changes
    ]
    if not supported_names:
        yield f"this game has no roll that '{field_name}' can change"
    elif not event_names or not set(event_names) <= set(supported_names):
        yield f"'{field_name}' needs 'when' to be one of: {', '.join(supported_names)}"


def reads_event(node: Formula) -> bool:
    if isinstance(node, ContextVariable):
        return node.variable_id in EVENT_VARIABLE_IDS
    roles = (getattr(node, "role", 0), getattr(node, "other_role", 0))
    return isinstance(node, EventTopicTest | variables.ExtremeFaceVariable) or any(
        role in EVENT_ROLES for role in roles
    )


def reads_payment(node: Formula) -> bool:
    return isinstance(node, ContextVariable) and node.variable_id in PAYMENT_VARIABLE_IDS
