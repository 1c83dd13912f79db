"""Saved fights are indexed by stable storage keys, and are restored strictly."""

import json
import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

import pytest
from helpers import REPOSITORY_ROOT, run_fracas

import fracas
from fracas.commands.ad_hoc_abilities import build_ad_hoc_key
from fracas.dice.notation import parse_dice
from fracas.encounters.fight_registry import deserialize_effect, serialize_effect
from fracas.engine import snapshot
from fracas.engine.effect import Duration, Effect, Modifier
from fracas.engine.fight import Fight
from fracas.engine.fighter import ActiveEffect, Fighter
from fracas.engine.introspection import get_added_storage_keys, get_state_attributes
from fracas.errors import SaveFormatError
from fracas.live.carryover import create_empty_carryover, deserialize_carryover, serialize_carryover
from fracas.live.live_fight import LiveFight, TableSettings
from fracas.live.storage.records import Step
from fracas.live.storage.save_file import decompress_json
from fracas.rules import find_game, list_built_in_game_ids
from fracas.sheets.combatant import CombatantSheet

SAVES_DIRECTORY = REPOSITORY_ROOT / "tests/data/saves"
SCHEMA = json.loads((SAVES_DIRECTORY / "schema-v1.json").read_text())
PASSES_ENCOUNTER = "rules: passes\nheroes: {name: Ada, hp: 9}\nmonsters: {name: Orc, hp: 9}"
# As format 1 writes it.
EFFECT_KEY = (
    'made/{"effect":{"actions":0,"damage_each_round":null,"damage_type":"","defense":0,'
    '"extra_attacks":0,"flags":0,"heal_each_round":null,"immune":[],"lasts":{"rounds":2,'
    '"until":"rounds pass","whose":""},"modifiers":[{"add":{"dice":"1d4"},"advantage":0,'
    '"except_against_source":false,"rolls":3,"stat":""}],"name":"hex","once":true,'
    '"only_with_user":false,"resist":["fire"],"speed":0,"stacks":false,"vulnerable":[]}}'
)


class RenamedAttributeFighter(Fighter):
    STORAGE_KEYS: ClassVar[dict[str, str]] = {"wound_count": "cuts", "armor_class": "ac"}

    def __init__(self) -> None:
        super().__init__()
        self.armor_class = 0

    def reset(self) -> None:
        super().reset()
        self.wound_count = 0


class RenamedAttributeSheet(CombatantSheet):
    fighter_class = RenamedAttributeFighter
    ac: int = 0


def write_house_rules(directory: Path, attribute_name: str, declaration: str = "") -> Path:
    """Write house rules whose `reset` assigns 0, and `begin` 7, to `attribute_name`."""
    path = directory / "custom.py"
    path.write_text(
        "from fracas.rules.passes.game import Passes\n"
        f"class Custom(Passes):\n    {declaration}\n"
        f"    def reset(self):\n        super().reset()\n        self.{attribute_name} = 0\n"
        f"    def begin(self):\n        self.{attribute_name} = 7\n        super().begin()\n"
    )
    return path


def save_with_house_rules(directory: Path, attribute_name: str, declaration: str = "") -> Path:
    house_rules_path = write_house_rules(directory, attribute_name, declaration)
    fracas.start(fracas.loads(PASSES_ENCOUNTER, house_rules_path), directory / "a.fight", seed=1)
    return directory / "a.fight"


def restore_last_step(table: fracas.Table) -> Any:
    return table.restore_fight(table.read_last_step())


@pytest.mark.parametrize(
    "path", sorted(SAVES_DIRECTORY.glob("*.fight")), ids=lambda path: path.stem
)
def test_every_fixture_step_round_trips_key_for_key(path: Path, tmp_path: Path) -> None:
    table = fracas.resume(shutil.copy(path, tmp_path))
    with table.save_file.open_transaction() as transaction:
        rows = transaction.connection.execute("SELECT rest FROM steps").fetchall()
    assert rows
    for (blob,) in rows:
        record = decompress_json(blob)
        step = Step.from_record(record, [])
        live_fight = LiveFight(table.encounter, step.state)
        state = live_fight.serialize_state()
        for added_key in get_added_storage_keys(Fight):
            del state["fight"][added_key]
        for added_key in get_added_storage_keys(type(live_fight.fight.rules)):
            del state["rules"][added_key]
        for fighter, entry in zip(live_fight.fight.fighters, state["fighters"], strict=True):
            for added_key in get_added_storage_keys(type(fighter)):
                del entry["state"][added_key]
            for effect_record in entry["state"]["effects"]:
                for added_key in get_added_storage_keys(ActiveEffect):
                    del effect_record["applied"][added_key]
        restored_step = replace(step, state=state)
        # Comparing the text also compares the order of keys.
        assert json.dumps(restored_step.to_record()) == json.dumps(record)


def test_engine_keys_match_format_1_schema() -> None:
    effect_record = serialize_effect(Effect("", Modifier(0)))
    actual_keys = {
        "fight": get_state_attributes(Fight).keys() - get_added_storage_keys(Fight),
        "active_effect": snapshot.ACTIVE_EFFECT_ATTRIBUTES.keys()
        - get_added_storage_keys(ActiveEffect),
        "ability_usage": set(snapshot.ABILITY_USAGE_ATTRIBUTES),
        "effect": set(effect_record),
        "duration": set(effect_record["lasts"]),
        "modifier": set(effect_record["modifiers"][0]),
        "step": set(fracas.start(fracas.loads(PASSES_ENCOUNTER)).read_last_step().to_record()),
        "table": set(TableSettings().to_record()),
    }
    assert actual_keys == {name: set(SCHEMA[name]) for name in actual_keys}


@pytest.mark.parametrize("game_id", list_built_in_game_ids())
def test_game_keys_match_format_1_schema(game_id: str) -> None:
    game = find_game(game_id)
    fighter_class = game.hero_sheet.fighter_class
    for role, cls in (("rules", game.ruleset), ("fighter", fighter_class)):
        required_keys = get_state_attributes(cls).keys() - get_added_storage_keys(cls)
        assert required_keys == set(SCHEMA[f"{game_id} {role}"])
    carried_keys = serialize_carryover(create_empty_carryover(game), fighter_class()).keys()
    assert carried_keys - get_added_storage_keys(fighter_class) == set(
        SCHEMA[f"{game_id} carryover"]
    )


def test_effect_key_text_is_stable() -> None:
    duration = Duration("rounds pass", "", 2)
    effect = Effect(
        "hex", Modifier(3, add=parse_dice("1d4")), once=True, duration=duration, resist=("fire",)
    )
    assert build_ad_hoc_key({"effect": serialize_effect(effect)}) == EFFECT_KEY
    record = json.loads(EFFECT_KEY.removeprefix("made/"))["effect"]
    assert serialize_effect(deserialize_effect(record)) == record
    with pytest.raises(SaveFormatError, match=r"Effect .* unknown key 'extra'"):
        deserialize_effect(record | {"extra": 1})


def test_renamed_attribute_without_storage_key_is_rejected(tmp_path: Path) -> None:
    save_path = save_with_house_rules(tmp_path, "luck")
    house_rules_path = write_house_rules(tmp_path, "luck_points")
    process = run_fracas("do", save_path, "end", "--house-rules", house_rules_path)
    assert process.returncode == 2
    expected = "Custom from the saved fight: missing key 'luck_points', unknown key 'luck'"
    assert expected in " ".join(process.stderr.split())


def test_renamed_attribute_with_storage_key_is_restored(tmp_path: Path) -> None:
    save_path = save_with_house_rules(tmp_path, "luck")
    declaration = "STORAGE_KEYS = {'bonus_points': 'luck'}"
    table = fracas.resume(save_path, write_house_rules(tmp_path, "bonus_points", declaration))
    assert restore_last_step(table).rules.bonus_points == 7
    state = table.read_last_step().state
    assert json.dumps(LiveFight(table.encounter, state).serialize_state()) == json.dumps(state)


def test_storage_keys_merge_along_mro() -> None:
    class AddedKeyFighter(RenamedAttributeFighter):
        STORAGE_KEYS: ClassVar[dict[str, str]] = {"luck_points": "luck"}

        def reset(self) -> None:
            super().reset()
            self.luck_points = 0

    attributes = get_state_attributes(AddedKeyFighter)
    assert (attributes["cuts"], attributes["luck"]) == ("wound_count", "luck_points")


def test_duplicate_storage_key_is_rejected() -> None:
    class DuplicateKeyFighter(RenamedAttributeFighter):
        STORAGE_KEYS: ClassVar[dict[str, str]] = {"wound_count": "hp"}

    with pytest.raises(TypeError, match="same storage key 'hp'"):
        get_state_attributes(DuplicateKeyFighter)


def test_sheet_field_is_copied_to_renamed_attribute() -> None:
    fighter = RenamedAttributeFighter()
    RenamedAttributeSheet.model_construct(name="Ada", ac=15).copy_fields_to(fighter)
    assert fighter.armor_class == 15


@pytest.mark.parametrize("carried_name", ["cuts", "wound_count"])
def test_carryover_uses_storage_key(carried_name: str) -> None:
    game = replace(find_game("passes"), hero_sheet=RenamedAttributeSheet, carried=(carried_name,))
    fight, hero = fracas.loads(PASSES_ENCOUNTER).create_fight(), RenamedAttributeFighter()
    hero.reset()
    hero.wound_count = 3
    carryover = create_empty_carryover(game)
    carryover.capture_state(fight, hero)
    record = serialize_carryover(carryover, hero)
    assert record["cuts"] == 3
    hero.reset()
    deserialize_carryover(record, game, fight, hero).apply_state(fight, hero, ())
    assert hero.wound_count == 3
    del record["cuts"]
    with pytest.raises(SaveFormatError, match="missing key 'cuts'"):
        deserialize_carryover(record, game, fight, hero)


def test_added_key_keeps_initial_value_when_missing(tmp_path: Path) -> None:
    save_path = save_with_house_rules(tmp_path, "_unsaved")
    with pytest.raises(SaveFormatError, match="missing key 'luck'"):
        fracas.resume(save_path, write_house_rules(tmp_path, "luck")).show()
    house_rules_path = write_house_rules(tmp_path, "luck", "ADDED_STORAGE_KEYS = ('luck',)")
    assert restore_last_step(fracas.resume(save_path, house_rules_path)).rules.luck == 0


@pytest.mark.parametrize(
    "declaration", ["", "def __init__(self): super().__init__(); self.reset()"]
)
def test_house_rule_keys_are_ignored_only_without_house_rules(
    declaration: str, tmp_path: Path
) -> None:
    table = fracas.resume(save_with_house_rules(tmp_path, "luck", declaration))
    assert len(table.show().combatants) == 2
    with pytest.raises(SaveFormatError, match="Passes"):
        LiveFight(fracas.loads(PASSES_ENCOUNTER), table.read_last_step().state)


@pytest.mark.parametrize(
    "select_record",
    [
        lambda step: step,
        lambda step: step["state"]["fight"],
        lambda step: step["state"]["rules"],
        lambda step: step["state"]["table"],
        lambda step: step["state"]["fighters"][0]["state"],
        lambda step: step["state"]["fighters"][0]["state"]["effects"][0]["applied"],
    ],
    ids=["step", "fight", "rules", "table", "fighter", "active_effect"],
)
def test_missing_and_unknown_keys_are_named(select_record: Callable[[Any], Any]) -> None:
    table = fracas.start(fracas.loads(PASSES_ENCOUNTER), seed=1)
    table.do("condition Ada prone")
    step_record = table.read_last_step().to_record()
    record = select_record(step_record)
    key = next(iter(record))
    record["extra"] = record.pop(key)
    with pytest.raises(SaveFormatError, match=f"missing key '{key}', unknown key 'extra'"):
        table.restore_fight(Step.from_record(step_record, []))
