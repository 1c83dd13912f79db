"""The GM's verbs that override a fighter's state. Each is a step that is logged and undoable."""

import re
from dataclasses import replace
from typing import Any

from fracas.commands.ad_hoc_abilities import get_ad_hoc_effect
from fracas.commands.arguments import (
    attribute_errors_to_field,
    split_keyword_clauses,
    split_leading_names,
    split_targets_and_amount,
)
from fracas.commands.command import Verb
from fracas.commands.common_verbs import (
    AMOUNT_PARAMETERS,
    DC,
    SAVE_STAT,
)
from fracas.commands.compound_parameters import DurationParameter
from fracas.commands.parameters import (
    ChoiceParameter,
    CustomName,
    TextParameter,
    roll_amount,
)
from fracas.commands.references import (
    SUBJECT,
    SUBJECTS,
    list_present_combatants,
)
from fracas.encounters.fight_registry import serialize_effect
from fracas.encounters.validation import validate_sheet_or_raise
from fracas.engine import damage, effects
from fracas.engine.effect import UNTIL_ESCAPED, UNTIL_SAVED, Duration, Effect
from fracas.engine.snapshot import get_or_create_custom_condition
from fracas.errors import BadInput, format_suggestion
from fracas.live.commands.live_command import LiveCommand
from fracas.live.commands.set_verb import SET_VERB
from fracas.name_matching import extract_quoted_text
from fracas.sheets import fields
from fracas.sheets.effect import EffectSheet

BOON_PATTERN = r"(?:dis)?advantage(?: [0-9]+)?|[+-]\S+"
CONDITION = ChoiceParameter(
    "condition",
    hint="pick or type one",
    choices=lambda command: command.conditions,
    allows_custom=True,
)
DURATION = DurationParameter("duration")
BOONS = ("advantage", "disadvantage", "+1", "+2", "+1d4", "-1", "-2")


def split_damage_arguments(command: LiveCommand, text: str) -> dict[str, Any]:
    damage_types = command.vocabulary.damage_types
    damage_type = next(
        (candidate for candidate in damage_types if text.casefold().endswith(f" {candidate}")), ""
    )
    last_token = text.rpartition(" ")[2]
    if not damage_type and last_token.isalpha() and any(character.isdigit() for character in text):
        raise BadInput(
            f"unknown damage type '{last_token}'{format_suggestion(last_token, damage_types)}"
        )
    texts = split_targets_and_amount(command, text[: len(text) - len(damage_type)].strip())
    return texts | {"damage_type": damage_type}


def run_damage_command(command: LiveCommand) -> None:
    fight, damage_type = command.fight, command["damage_type"]
    amount = roll_amount(command)
    for fighter in command["targets"]:
        final_amount = amount
        if damage_type:
            final_amount = damage.apply_type_defenses(fight, fighter, amount, damage_type)
        damage.hurt(fight, source=None, target=fighter, amount=final_amount)


def run_heal_command(command: LiveCommand) -> None:
    amount = roll_amount(command)
    for fighter in command["targets"]:
        damage.heal(command.fight, fighter, amount)


def run_temp_command(command: LiveCommand) -> None:
    amount = roll_amount(command)
    for fighter in command["targets"]:
        fighter.temp_hp = 0
        damage.grant_temp_hp(command.fight, fighter, amount)


def is_ended_by_roll(command: LiveCommand, name: object, duration: Duration | None) -> bool:
    """Return whether the condition `name`, given for `duration`, ends by a save or an escape."""
    if duration is None and type(name) is str:
        duration = command.conditions[name].duration
    return duration is not None and duration.until in (UNTIL_SAVED, UNTIL_ESCAPED)


def run_condition_command(command: LiveCommand) -> None:
    fight, name = command.fight, command["condition"]
    is_custom = isinstance(name, CustomName)
    effect = (
        get_or_create_custom_condition(fight, name.casefold())
        if is_custom
        else command.conditions[name]
    )
    duration, save, dc = command["duration"], command["stat"], command["dc"]
    if (save or dc) and not is_ended_by_roll(command, name, duration):
        if duration is not None:
            message = "a condition ends by a save or after a duration, not both"
            raise BadInput(message, field="stat" if save else "dc")
        duration = Duration(UNTIL_SAVED)
    if duration is not None and duration.until == UNTIL_SAVED and not (save and dc):
        raise BadInput(
            "a save that ends it needs a stat and a dc",
            field="dc" if save else "stat",
            syntax_hint="say 'until save with con dc 13'",
        )
    for fighter in command["targets"]:
        if active_effect := effects.apply_effect(
            fight, fighter, effect, command["source"], duration
        ):
            active_effect.save, active_effect.dc = save, dc


def list_curable_effect_names(command: LiveCommand) -> list[str]:
    fighters = command["targets"] or list_present_combatants(command)
    return [active_effect.effect.name for fighter in fighters for active_effect in fighter.effects]


def split_cure_arguments(command: LiveCommand, text: str) -> dict[str, Any]:
    names, condition_name = split_leading_names(command, text)
    fighters = command.resolve_fighters(names)
    if not any(fighter.effects for fighter in fighters):
        raise BadInput(f"there is nothing to cure on {fighters[0].name}")
    return {"targets": names, "condition": extract_quoted_text(condition_name) or condition_name}


def run_cure_command(command: LiveCommand) -> None:
    for fighter in command["targets"]:
        effects.remove_effects_by_name(command.fight, fighter, command["condition"])


def parse_roll_modifier(text: str) -> str:
    if not re.fullmatch(BOON_PATTERN, text.casefold()):
        raise ValueError(
            f"expected advantage, disadvantage or a bonus such as +2, got '{text[:40]}'"
        )
    return text.casefold()


def split_grant_arguments(command: LiveCommand, text: str) -> dict[str, Any]:
    leading_text, texts = split_keyword_clauses(command, text)
    match = re.fullmatch(rf"(?i)(.+) ({BOON_PATTERN})", leading_text)
    if match is None:
        raise command.create_usage_error()
    return texts | {"targets": match[1], "boon": match[2]}


def build_roll_modifier_effect(command: LiveCommand, roll_text: str, field: str) -> Effect:
    modifier_text, _, count_text = command["boon"].partition(" ")
    roll_types = fields.split_keywords(roll_text or "attack, check, save")
    name = command["boon"] + (f" on {','.join(roll_types)}" if roll_text else "")
    effect_fields: dict[str, Any] = {
        "name": name[: fields.MAX_NAME_LENGTH],
        "once": command["duration"] is None,
        "stacks": True,
    }
    is_advantage = modifier_text.endswith("advantage")
    effect_fields[modifier_text if is_advantage else "add"] = dict.fromkeys(
        roll_types, (count_text or 1) if is_advantage else modifier_text
    )
    with attribute_errors_to_field(field):
        sheet = validate_sheet_or_raise(EffectSheet, effect_fields, command.vocabulary)
    return sheet.build_effect("")


def run_grant_command(command: LiveCommand) -> None:
    # Building it for the default rolls first attributes an error to the right field.
    effect = build_roll_modifier_effect(command, "", field="boon")
    if command["rolls"]:
        effect = build_roll_modifier_effect(command, command["rolls"], field="rolls")
    effect = get_ad_hoc_effect(command.fight, serialize_effect(effect))
    for fighter in command["targets"]:
        effects.apply_effect(
            command.fight, fighter, effect, source=None, duration=command["duration"]
        )


OVERRIDE_VERBS: tuple[Verb[LiveCommand], ...] = (
    Verb(
        "damage",
        "Deal damage; with a type, resistances count",
        run_damage_command,
        (
            *AMOUNT_PARAMETERS,
            ChoiceParameter(
                "damage_type",
                placeholder="TYPE",
                choices=lambda command: command.vocabulary.damage_types,
                is_optional=True,
            ),
        ),
        is_gm_only=True,
        split_text=split_damage_arguments,
    ),
    Verb(
        "heal",
        "Restore HP, even to the dead",
        run_heal_command,
        AMOUNT_PARAMETERS,
        is_gm_only=True,
        split_text=split_targets_and_amount,
    ),
    Verb(
        "temp",
        "Set temporary HP",
        run_temp_command,
        AMOUNT_PARAMETERS,
        is_gm_only=True,
        split_text=split_targets_and_amount,
    ),
    Verb(
        "condition",
        "Add a condition; put one of your own in quotes",
        run_condition_command,
        (
            SUBJECTS,
            CONDITION,
            replace(SUBJECT, name="source", keyword="from", label="From", is_optional=True),
            DURATION,
            replace(SAVE_STAT, keyword="with", label="Save that ends it", is_optional=True),
            DC,
        ),
        is_gm_only=True,
    ),
    Verb(
        "cure",
        "End a condition",
        run_cure_command,
        (SUBJECTS, ChoiceParameter("condition", choices=list_curable_effect_names)),
        is_gm_only=True,
        split_text=split_cure_arguments,
    ),
    SET_VERB,
    Verb(
        "grant",
        "Change its next roll, or all for that time",
        run_grant_command,
        (
            SUBJECTS,
            TextParameter(
                "boon",
                placeholder="advantage|disadvantage|N",
                label="Gains",
                hint="advantage, or such as +2",
                convert=parse_roll_modifier,
                list_suggestions=lambda command: BOONS,
            ),
            TextParameter(
                "rolls",
                keyword="on",
                aliases=("to",),
                placeholder="ROLL",
                label="On",
                list_suggestions=lambda command: ("attack", "damage", "check", "save"),
                is_optional=True,
            ),
            DURATION,
        ),
        is_gm_only=True,
        split_text=split_grant_arguments,
    ),
)
