"""Serialization of a fight's state to JSON-compatible data, and strict restoration from it.

Records are indexed by storage key, not by attribute name: see `fracas.engine.introspection`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from librt.vecs import extend, vec

from fracas.dice.notation import parse_dice
from fracas.engine.ability import Ability
from fracas.engine.effect import CHANGES_SIZE, Effect
from fracas.engine.fight import Fight
from fracas.engine.fighter import STATUS_DEAD, AbilityUsage, ActiveEffect, Fighter
from fracas.engine.introspection import (
    copy_sheet_attributes,
    get_added_storage_keys,
    get_state_attributes,
    index_by_storage_key,
    list_assigned_attributes,
)
from fracas.engine.resizing import update_size
from fracas.errors import SaveFormatError

if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Mapping

State = dict[str, Any]
# Attribute names, each with a value.
Assignments = list[tuple[str, Any]]

CUSTOM_KEY_PREFIX = "custom/"
SCALAR_TYPES = frozenset({int, bool, str, type(None)})

# Constructor arguments for instances whose attributes are then overwritten.
PLACEHOLDER_EFFECT = Effect("")
PLACEHOLDER_ABILITY = Ability()
# Attribute names by storage key.
ACTIVE_EFFECT_ATTRIBUTES = index_by_storage_key(
    ActiveEffect, list_assigned_attributes(ActiveEffect(PLACEHOLDER_EFFECT, source=None))
)
ABILITY_USAGE_ATTRIBUTES = index_by_storage_key(
    AbilityUsage, list_assigned_attributes(AbilityUsage(PLACEHOLDER_ABILITY))
)


def get_or_create_custom_condition(fight: Fight, name: str, damage: str = "") -> Effect:
    """Return the user-defined condition `name`, and register it with `fight` on first use.

    `damage` is a dice expression that the condition deals each round, or empty.
    """
    effect = Effect(name)
    # A tab is a safe separator, because names cannot contain one.
    effect.key = f"{CUSTOM_KEY_PREFIX}{name}\t{damage}"
    effect.damage_each_round = parse_dice(damage) if damage else None
    registered_effect = fight.registry.setdefault(effect.key, effect)
    assert isinstance(registered_effect, Effect)
    return registered_effect


def format_sheet_override_key(fighter_id: int) -> str:
    """Return the registry key of the sheet of fighter `fighter_id`, if it was edited in play."""
    return f"own/{fighter_id}"


def serialize_fight(fight: Fight) -> State:
    """Return the state of `fight`, its ruleset and its fighters."""
    return {
        "fight": serialize_state(fight),
        "sides": list(fight.sides),
        "rules": serialize_state(fight.rules),
        "fighters": [
            {"sheet": fighter.key, "name": fighter.name, "state": serialize_state(fighter)}
            for fighter in fight.fighters
        ],
    }


def serialize_state(instance: Any) -> State:
    """Return the encoded state attributes of a fight, ruleset or fighter, by storage key."""
    return serialize_attributes(instance, get_state_attributes(instance.__class__))


def serialize_attributes(instance: object, attributes: Mapping[str, str]) -> State:
    """Return the encoded values of `attributes`, which maps storage keys to attribute names."""
    return {
        key: value
        if type(value := getattr(instance, name)) in SCALAR_TYPES
        else encode_value(value)
        for key, name in attributes.items()
    }


def encode_value(value: Any) -> Any:
    """Return `value` as JSON-compatible data. Fighters, abilities and effects become references."""
    if type(value) in SCALAR_TYPES:
        return value
    if isinstance(value, tuple | vec):
        return [encode_value(item) for item in value]
    if isinstance(value, Fighter):
        return {"fighter": value.id}
    if isinstance(value, Ability | Effect):
        return {"key": value.key}
    if isinstance(value, ActiveEffect):
        return {"applied": serialize_attributes(value, ACTIVE_EFFECT_ATTRIBUTES)}
    if isinstance(value, AbilityUsage):
        return {"tally": serialize_attributes(value, ABILITY_USAGE_ATTRIBUTES)}
    raise TypeError(f"cannot serialize a state attribute of type {type(value).__name__}")


def decode_value(fight: Fight, value: Any) -> Any:
    """Invert `encode_value`, resolving references in `fight`. Lists become tuples."""
    if type(value) in SCALAR_TYPES:
        return value
    if isinstance(value, list):
        return tuple(decode_value(fight, item) for item in value)
    ((tag, payload),) = value.items()
    if tag == "fighter":
        return fight.fighters[payload]
    if tag == "key":
        if payload.startswith(CUSTOM_KEY_PREFIX):
            name_and_damage = payload.removeprefix(CUSTOM_KEY_PREFIX).split("\t", 1)
            return get_or_create_custom_condition(fight, *name_and_damage)
        definition = fight.registry[payload]
        if isinstance(definition, Effect):
            fight.index_effect(definition)
        return definition
    instance: ActiveEffect | AbilityUsage
    if tag == "applied":
        instance = ActiveEffect(PLACEHOLDER_EFFECT, source=None)
        attributes = ACTIVE_EFFECT_ATTRIBUTES
    elif tag == "tally":
        instance = AbilityUsage(PLACEHOLDER_ABILITY)
        attributes = ABILITY_USAGE_ATTRIBUTES
    else:
        raise SaveFormatError(f"cannot restore the saved fight: unknown value tag {tag!r}")
    if payload.keys() != attributes.keys():
        validate_record_keys(type(instance), payload, attributes)
    for key, item in payload.items():
        decoded_item = item if type(item) in SCALAR_TYPES else decode_value(fight, item)
        setattr(instance, attributes[key], decoded_item)
    return instance


def validate_record_keys(
    cls: type,
    record: Mapping[str, Any],
    expected_keys: Collection[str],
    *,
    allow_unknown_keys: bool = False,
) -> None:
    """Raise `SaveFormatError` unless `record`, a saved instance of `cls`, has `expected_keys`.

    Keys in the `ADDED_STORAGE_KEYS` of `cls` may be missing.
    """
    added_keys = get_added_storage_keys(cls)
    problems = [
        f"missing key {key!r}"
        for key in expected_keys
        if key not in record and key not in added_keys
    ]
    if not allow_unknown_keys:
        problems += [f"unknown key {key!r}" for key in record if key not in expected_keys]
    if problems:
        raise SaveFormatError(
            f"cannot restore {cls.__name__} from the saved fight: {', '.join(problems)}; "
            "it was saved by a different version of Fracas, of the game or of the house rules"
        )


def create_state_restorer(
    fight: Fight, state: State, *, omits_house_rules: bool = False
) -> Callable[[], None]:
    """Validate `state` and create its fighters, and return a function that restores `fight` to it.

    The simulator calls that function before every fight, so it only resets each object and assigns
    the attributes that differ. With `omits_house_rules`, `state` was saved with house rules that
    `fight` lacks, and the keys that they added are ignored.
    """
    fight.truncate_fighters(0)
    fight.sides = list(state["sides"])
    for fighter_id, fighter_record in enumerate(state["fighters"]):
        edited_prototype = fight.registry.get(format_sheet_override_key(fighter_id))
        prototype = edited_prototype or fight.registry[fighter_record["sheet"]]
        assert isinstance(prototype, Fighter)
        fighter = copy_sheet_attributes(prototype)
        fighter.name = fighter_record["name"]
        # A fighter that was saved without HP stays untracked, even if its game now derives them.
        # A maximum of 0 may also be what killed a tracked fighter.
        fighter_state = fighter_record["state"]
        if fighter_state.get("max_hp") == 0 and fighter_state.get("status", 0) < STATUS_DEAD:
            fighter.hp_dice = None
        fight.add_fighter(fighter)
    records: list[tuple[Any, State]] = [(fight, state["fight"]), (fight.rules, state["rules"])]
    records += zip(fight.fighters, (entry["state"] for entry in state["fighters"]), strict=True)
    for instance, record in records:
        attributes = get_state_attributes(instance.__class__)
        # House rules can also remove a ruleset key, by assigning its attribute in `__init__`.
        is_exempt = omits_house_rules and instance is fight.rules
        if record.keys() != attributes.keys() and not is_exempt:
            validate_record_keys(
                type(instance), record, attributes, allow_unknown_keys=omits_house_rules
            )
    assignments_by_instance = [
        (instance, *split_constant_assignments(fight, instance, record))
        for instance, record in records
    ]

    def restore_state() -> None:
        fight.truncate_fighters(len(state["fighters"]))
        fight.trigger_stack = ()
        fight.context = None
        fight.joint_attackers = ()
        for instance, constants, encoded_assignments in assignments_by_instance:
            instance.reset()
            for name, value in constants:
                setattr(instance, name, value)
            for name, encoded_value in encoded_assignments:
                value = decode_value(fight, encoded_value)
                initial_value: Any = getattr(instance, name)
                if isinstance(initial_value, vec):
                    value = extend(initial_value[:0], value)
                setattr(instance, name, value)
        if fight.adjustment_mask & CHANGES_SIZE:
            for fighter in fight.fighters:
                update_size(fight, fighter, can_relocate=False)

    return restore_state


def split_constant_assignments(
    fight: Fight, instance: Any, record: State
) -> tuple[Assignments, Assignments]:
    """Return the values of `record` that can be decoded once, decoded, and the others encoded."""
    constants, encoded_assignments = [], []
    for name, value in reset_and_list_state_assignments(instance, record):
        if type(value) in SCALAR_TYPES:
            constants.append((name, value))
        elif is_constant_value(value) and not isinstance(getattr(instance, name), vec):
            constants.append((name, decode_value(fight, value)))
        else:
            encoded_assignments.append((name, value))
    return constants, encoded_assignments


def is_constant_value(value: Any) -> bool:
    """Return whether the encoded `value` holds only scalars and references to fighters."""
    if isinstance(value, list):
        return all(map(is_constant_value, value))
    return not isinstance(value, dict) or "fighter" in value


def reset_and_list_state_assignments(instance: Any, record: State) -> Assignments:
    """Reset `instance`, and return each attribute name and encoded value that `record` changes."""
    attributes = get_state_attributes(instance.__class__)
    instance.reset()
    return [
        (name, stored)
        for key, name in attributes.items()
        # Most values are equal scalars or empty tuples, which need no encoding to be compared.
        if key in record
        and (initial := getattr(instance, name)) != (stored := record[key])
        and (stored != [] if initial == () else encode_value(initial) != stored)
    ]
