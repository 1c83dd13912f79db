"""The GM's verb that sets HP, a budget, a pool, an ability's uses or a field of a sheet."""

import re
from collections.abc import Iterable
from typing import Any

from fracas.commands.arguments import attribute_errors_to_field, split_leading_names
from fracas.commands.command import Verb
from fracas.commands.parameters import ChoiceParameter, TextParameter
from fracas.commands.references import SUBJECTS
from fracas.engine import damage
from fracas.engine.ability import Ability
from fracas.engine.fighter import AbilityUsage, Fighter
from fracas.engine.introspection import resolve_attribute_name
from fracas.engine.limits import find_ability_usage
from fracas.engine.pool_definition import (
    NO_POOL,
    find_pool_index,
    store_pool_count,
    store_pool_faces,
)
from fracas.engine.pools import MAX_BANKED_DIE_COUNT, DeclaredPool
from fracas.errors import Ambiguous, BadInput
from fracas.live.commands.live_command import LiveCommand
from fracas.name_matching import resolve_name
from fracas.sheets import fields
from fracas.sheets.fields import FULL_STAT_NAMES

STAT_ABBREVIATIONS = {
    full_name: abbreviation for abbreviation, full_name in FULL_STAT_NAMES.items()
}


def get_attributes_by_stat(command: LiveCommand) -> dict[str, str]:
    game = command.live_fight.encounter.game
    return {"temp hp": "temp_hp", "mana": "mana", **game.settable_attributes}


def list_settable_stats(command: LiveCommand, fighter: Fighter) -> list[str]:
    sheet_stats = command.live_fight.sheet_overrides.list_overridable_stats(fighter)
    pool_names = [definition.name for definition in fighter.pool_definitions]
    return ["hp", "max hp", *get_attributes_by_stat(command), "max mana", *pool_names, *sheet_stats]


def index_limited_abilities(fighter: Fighter) -> dict[str, Ability]:
    """Map a field such as "second wind uses" to each ability of `fighter` with limited uses."""
    return {
        f"{fields.normalize_keyword(ability.name)} uses": ability
        for ability in (*fighter.list_weapons(), *fighter.list_abilities())
        if ability.uses
    }


def list_settable_fields(command: LiveCommand) -> list[str]:
    return [
        name
        for fighter in command["targets"] or command.list_present_fighters()
        for name in (*list_settable_stats(command, fighter), *index_limited_abilities(fighter))
    ]


def split_stat_assignment(
    command: LiveCommand, text: str, stats: Iterable[str], exact_stats: Iterable[str] = ()
) -> tuple[str, str]:
    """Split `text` into (stat, value). Only one of `stats` may be abbreviated, to one token."""
    tokens = re.sub(r"(?i)\s*=\s*|: | to ", " ", text).split()
    known_stats = {stat: stat for stat in stats}
    for split_index in range(len(tokens) - 1, 0, -1):
        stat_name = fields.normalize_keyword(" ".join(tokens[:split_index]))
        value_text = " ".join(tokens[split_index:])
        if stat_name in exact_stats:
            return stat_name, value_text
        stat_name = stat_name.replace("armour", "armor").replace("fence", "fense")
        stat_name = " ".join(STAT_ABBREVIATIONS.get(token, token) for token in stat_name.split())
        if stat_name in known_stats or split_index == 1:
            return resolve_name(stat_name, known_stats, "field"), value_text
    raise command.create_usage_error()


def split_set_arguments(command: LiveCommand, text: str) -> dict[str, Any]:
    names, text = split_leading_names(command, re.sub(r"['’]s ", " ", text, count=1))
    fighter = command.resolve_fighters(names)[0]
    usage_fields = list(index_limited_abilities(fighter))
    pool_names = [definition.name for definition in fighter.pool_definitions]
    stat, value_text = split_stat_assignment(
        command,
        text,
        list_settable_stats(command, fighter),
        exact_stats=["uses", *usage_fields, *pool_names],
    )
    if stat == "uses":
        if not usage_fields:
            raise BadInput(f"{fighter.name} has no ability with limited uses")
        if len(usage_fields) > 1:
            raise Ambiguous(f"'uses' could be {' or '.join(usage_fields)}")
        stat = usage_fields[0]
    return {"targets": names, "field": stat, "value": value_text}


def run_set_command(command: LiveCommand) -> None:
    stat, raw_value = command["field"], command["value"]
    for fighter in command["targets"]:
        if stat not in (*list_settable_stats(command, fighter), *index_limited_abilities(fighter)):
            raise BadInput(f"{fighter.name} has no field '{stat}'", field="field")
        is_secret = fighter.is_hidden or not fighter.get_controller()
        command.fight.log.log_standalone_event(
            f"The GM sets {fighter.name}'s {stat} to {raw_value}", is_secret
        )
        with attribute_errors_to_field("value"):
            set_fighter_field(command, fighter, stat, raw_value)


def set_fighter_field(command: LiveCommand, fighter: Fighter, stat: str, raw_value: str) -> None:
    sheet_overrides = command.live_fight.sheet_overrides
    attributes_by_stat = get_attributes_by_stat(command)
    if ability := index_limited_abilities(fighter).get(stat):
        remaining_count = command.call_field_parser(
            fields.parse_integer, raw_value, 0, ability.uses
        )
        usage = find_ability_usage(fighter, ability)
        if usage is None:
            usage = AbilityUsage(ability)
            fighter.ability_usages = (*fighter.ability_usages, usage)
        usage.use_count = ability.uses - remaining_count
    elif (pool_index := find_pool_index(fighter, stat)) != NO_POOL:
        override_pool(command, fighter, pool_index, raw_value)
    elif stat == "hp" and fighter.has_tracked_hp():
        override_hp(command, fighter, command.call_field_parser(fields.parse_integer, raw_value))
    elif stat in attributes_by_stat:
        attribute_name = resolve_attribute_name(type(fighter), attributes_by_stat[stat])
        value: int
        if isinstance(getattr(fighter, attribute_name), bool):
            raw_value = {"0": "no", "1": "yes"}.get(raw_value, raw_value)
            value = command.call_field_parser(fields.parse_boolean, raw_value)
        else:
            value = command.call_field_parser(fields.parse_integer, raw_value)
        if stat == "mana" and value > fighter.max_mana:
            sheet_overrides.set_stat(fighter, "mana", raw_value)
        setattr(fighter, attribute_name, value)
        command.rules.handle_counter_set(fighter, stat)
    else:
        sheet_overrides.set_stat(
            fighter, {"max hp": "hp", "max mana": "mana"}.get(stat, stat), raw_value
        )


def override_pool(command: LiveCommand, fighter: Fighter, index: int, raw_value: str) -> None:
    """Set a count or, for banked dice, faces: "4 2 1", "[4]" or "faces 4". No trigger fires."""
    definition = fighter.pool_definitions[index]
    if not definition.die_sides:
        store_pool_count(fighter, index, command.call_field_parser(fields.parse_integer, raw_value))
        return
    pool = DeclaredPool(definition.name)
    tokens = re.sub(r"(?i)^(?:faces?|dice)\b|[][,]", " ", raw_value).split()
    if tokens == [raw_value]:
        count = command.call_field_parser(fields.parse_integer, raw_value, 0, MAX_BANKED_DIE_COUNT)
        if count != pool.get_count(fighter):
            pool.set_count(command.fight, fighter, count)
        return
    if len(tokens) > MAX_BANKED_DIE_COUNT:
        raise BadInput(f"a pool holds at most {MAX_BANKED_DIE_COUNT} dice, got {len(tokens)}")
    faces = [
        command.call_field_parser(fields.parse_integer, token, 1, definition.die_sides)
        for token in tokens
    ]
    store_pool_faces(fighter, index, faces)


def override_hp(command: LiveCommand, fighter: Fighter, hp: int) -> None:
    previous_hp = fighter.hp
    if hp > fighter.max_hp:
        command.live_fight.sheet_overrides.set_stat(fighter, "hp", str(hp))
    fighter.hp = hp
    if previous_hp and not hp:
        damage.handle_zero_hp(command.fight, source=None, target=fighter, overflow=0, event=None)
    elif hp and not previous_hp:
        command.rules.revive_fighter(fighter)


SET_VERB = Verb(
    "set",
    "Set HP, 'max hp', a budget, a pool, an ability's uses, or any field of the sheet",
    run_set_command,
    (
        SUBJECTS,
        ChoiceParameter("field", choices=list_settable_fields),
        TextParameter("value", placeholder="N", samples=("1", "2", "3", "12", "30")),
    ),
    is_gm_only=True,
    split_text=split_set_arguments,
)
