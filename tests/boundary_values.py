"""Generates encounters with boundary values in their sheets, and hashes their outcomes.

`python tests/boundary_values.py FIRST LAST` prints one line per seed in that range. The compiled
and interpreted builds must print the same lines.
"""

import json
import re
import sys
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from random import Random

import yaml

import fracas
from fracas.engine.build_info import is_compiled
from fracas.rules import list_built_in_game_ids
from fracas.sheets import fields
from fracas.tactics.presets import TACTICS_NAMES
from fracas.testing.commands import generate_random_command
from fracas.web.library.forms import get_form_registry

DATA_DIRECTORY = Path(__file__).parent / "data"
GAME_IDS = sorted(list_built_in_game_ids())
BOUNDARY_NUMBERS = [0, 1, 2, 9, 10, 12, 20, 30, 50, 100, 1000, 10**4, 10**5, 10**6, 10**9]
BOUNDARY_NUMBERS += [-number for number in BOUNDARY_NUMBERS[1:]]
OVERFLOW_NUMBERS = [2**31, 2**32, 10**12 - 1, 2**62, 2**63, -(2**63) - 1, 2**64, 10**30]
BOUNDARY_DICE = ["1000000", "1000000000", "-1000000000", "0", "1d1", "1d1000000", "1d6+999999000"]
BOUNDARY_DICE += ["1d6-999999000", "500d1000000", "1d500*1000000", "-1d500*1000000"]
BOUNDARY_DICE += ["300d6", "1d1000!"]
BOUNDARY_DICE += ["hp * 1000000000", "0 - hp * 1000000000", "(hp)d(max hp)"]
LARGE_DICE = ["1d6+999999000", "1d6+999999000", "1d2+1000000"]
BOUNDARY_KEYWORDS = ["999 hours", "99999 minutes", "100000/100000", "free", "all", "d4", "d12"]
BOUNDARY_TESTS = ["hp * 1000000000 * 1000000000 > 0", "hp / 0 = 0", "not bloodied", "melee", "0"]
ROLL_NAMES = ["attack", "damage", "damage taken", "attack against", "save", "check", "initiative"]
# These fields do not affect any arithmetic.
EXCLUDED_FIELDS = {"name", "side", "player", "at", "use", "group", "only_with", "dice", "reactions"}


@cache
def list_boundary_values(game, form, key):
    """Return the minimum and maximum of a numeric field, or else candidate values for it."""
    forms = get_form_registry(game)
    control = get_form_controls(game, form)[key]
    if control.kind == "number":
        # Large counts are slow, and have their own tests.
        return [control.least, min(control.most, 8) if key == "count" else control.most]
    if control.kind == "flag":
        return [True, False]
    if control.kind == "table":
        values = [-1000, -12, -10, 0, 10, 12, 100, 1000]
        values += [*BOUNDARY_DICE[1:3], *BOUNDARY_DICE[5:7], *BOUNDARY_DICE[8:11]]
        keys = [roll_name for roll_name in control.keys if roll_name in ROLL_NAMES] or control.keys
        keys = keys or ["count"]
        return [{roll_name: value} for roll_name in keys for value in values]
    parser = forms.field_types[form][key].parser
    if parser is fields.parse_dice_field or control.helper == "number" or key == "count":
        return BOUNDARY_DICE
    if control.helper:
        return BOUNDARY_TESTS
    return control.choices or [*BOUNDARY_NUMBERS, *BOUNDARY_KEYWORDS]


@cache
def get_form_controls(game, form):
    sections = get_form_registry(game).sections[form]
    return {
        control.key: control
        for section in sections
        for control in section.controls
        if control.kind != "prose"
    }


def iter_nested_sheets(game, form, sheet):
    yield form, sheet
    for key, control in get_form_controls(game, form).items():
        for nested_sheet in fields.ensure_list(sheet.get(key) or []) if control.form else ():
            if isinstance(nested_sheet, dict):
                yield from iter_nested_sheets(game, control.form, nested_sheet)


def iter_sheets(game, data):
    yield "options", data.setdefault("options", {})
    for form, key in (("hero", "heroes"), ("monster", "monsters")):
        for sheet in data[key]:
            yield from iter_nested_sheets(game, form, sheet)


def try_set_field(data, sheets, key, value):
    """Set `key` to `value` in each of `sheets`, and revert that if `data` no longer loads."""
    originals = [dict(sheet) for sheet in sheets]
    for sheet in sheets:
        sheet[key] = value
    try:
        fracas.Encounter(data)
    except fracas.BadInput:
        for sheet, original in zip(sheets, originals, strict=True):
            sheet.clear()
            sheet.update(original)


def set_extreme_dice_fields(random, game, data):
    """Set dice fields to very large or small values, whose products are likely to overflow."""
    choices = random.choice((LARGE_DICE, [*LARGE_DICE, "1", "0"]))
    stacking_effect = {
        "stacks": True,
        "add": dict.fromkeys(ROLL_NAMES[:3], random.choice(LARGE_DICE)),
    }
    for form, sheet in list(iter_sheets(game, data)):
        for key in get_form_controls(game, form):
            is_selected = key == "hp" or key in sheet or random.random() < 0.1
            is_selected_dice = (
                is_selected and list_boundary_values(game, form, key) is BOUNDARY_DICE
            )
            if is_selected_dice and key != "count":
                try_set_field(data, [sheet], key, random.choice(choices))
        if "damage" in sheet and random.random() < 0.1:
            effect = stacking_effect | {"damage_each_round": random.choice(choices)}
            try_set_field(data, [sheet], "effect", effect)


def load_coverage_encounter(game, has_map):
    data = yaml.load((DATA_DIRECTORY / f"{game}-menagerie.yaml").read_bytes(), yaml.CSafeLoader)
    if has_map:
        data["map"] = yaml.load((DATA_DIRECTORY / "map.yaml").read_bytes(), yaml.CSafeLoader)
        for side, squares in (("heroes", "A1 C3 A5 C6"), ("monsters", "I1 G5 K8 C8 F1 F9")):
            for sheet, square in zip(data[side], squares.split(), strict=False):
                sheet["at"] = square
    return data


def generate_boundary_encounter(seed):
    random, game = Random(seed), GAME_IDS[seed % len(GAME_IDS)]
    data = load_coverage_encounter(game, has_map=random.random() < 0.3)
    data["tactics"] = random.choice(TACTICS_NAMES)
    if random.random() < 0.5:
        set_extreme_dice_fields(random, game, data)
    for _ in range(random.choice((1, 4, 15, 50))):
        all_sheets = list(iter_sheets(game, data))
        form, sheet = random.choice(all_sheets)
        controls = get_form_controls(game, form)
        keys = [key for key in controls if key not in EXCLUDED_FIELDS and not controls[key].form]
        present_keys = [key for key in keys if key in sheet]
        key = random.choice(present_keys if present_keys and random.random() < 0.4 else keys)
        similar_sheets = [
            other for other_form, other in all_sheets if other_form == form and key in other
        ]
        sheets = [sheet, *similar_sheets] if random.random() < 0.4 else [sheet]
        try_set_field(data, sheets, key, random.choice(list_boundary_values(game, form, key)))
    return data


def generate_boundary_command(random, table):
    command = generate_random_command(random, table)
    if random.random() < 0.15:
        return "bot"
    number_pattern = r"(?<= )(1|2|3|12|30|5|4|9)(?=$| [a-z])"
    boundary_values = [
        *BOUNDARY_NUMBERS[-20:],
        *BOUNDARY_NUMBERS[9:15] * 3,
        *OVERFLOW_NUMBERS,
        *BOUNDARY_DICE,
    ]
    return re.sub(
        number_pattern,
        lambda match: str(random.choice(boundary_values)) if random.random() < 0.6 else match[0],
        command,
    )


def collect_simulation_and_live_outputs(data, seed, fight_count=3, command_count=25):
    """Return the outputs of a simulation, a live fight, and a simulation from its last step."""
    random, encounter, outputs = Random(seed), fracas.Encounter(data), []

    def record_simulation(source):
        with suppress(fracas.Refusal):
            results = fracas.simulate(source, fight_count, seed, jobs=1, by_tactics=False).to_json()
            outputs.append(results | dict.fromkeys(("compiled", "fights_per_second", "seconds")))

    record_simulation(encounter)
    table = fracas.start(encounter, seed=seed)
    for _ in range(command_count):
        command = generate_boundary_command(random, table)
        try:
            outputs.append([command, *(event.text for event in table.do(command))])
        except fracas.Refusal as refusal:
            outputs.append([command, str(refusal)])
    outputs += [table.show().to_json(), [option.to_json() for option in table.options()]]
    record_simulation(table)
    return outputs


def format_digest_line(seed):
    outputs = collect_simulation_and_live_outputs(generate_boundary_encounter(seed), seed)
    outputs_json = json.dumps(outputs, sort_keys=True)
    return f"{seed} {sha256(outputs_json.encode()).hexdigest()[:16]}"


if __name__ == "__main__":
    print("compiled" if is_compiled() else "interpreted")
    for seed_argument in range(int(sys.argv[1]), int(sys.argv[2]) + 1):
        print(format_digest_line(seed_argument), flush=True)
