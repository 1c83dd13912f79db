"""Tests of third-party bestiaries, which are read from `FRACAS_SAMPLES` and not distributed."""

import json
import os
from pathlib import Path

import pytest
from helpers import REPOSITORY_ROOT

import fracas
from fracas.rules.passes.library.casters import LIBRARY

SAMPLES_DIRECTORY = Path(os.environ.get("FRACAS_SAMPLES", REPOSITORY_ROOT.parent / "shared/data"))
pytestmark = pytest.mark.skipif(
    not (SAMPLES_DIRECTORY / "5e").is_dir(),
    reason=f"no third-party bestiaries in {SAMPLES_DIRECTORY}",
)


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def zip_sources_with_sheets(path):
    return zip(read_json(path), fracas.import_creatures(path, rules="passes").sheets, strict=True)


def find_ability_by_name(sheet, name):
    stem = name.partition("(")[0].strip(". ")
    abilities = [*sheet["attacks"], *sheet.get("abilities", [])]
    abilities += [step for ability in abilities for step in ability.get("one_of", [])]
    return next(ability for ability in abilities if ability["name"].partition(" (")[0] == stem)


def has_fixed_damage(attack):
    """Of two alternative damage rolls, `damage` is the lower, and `during` adds the difference."""
    return "damage" in attack and not any("add" in effect for effect in attack.get("during", ()))


@pytest.mark.parametrize(("directory", "rules"), [("5e", "passes"), ("nimble", "nimble")])
def test_all_samples_import_and_simulate(directory, rules):
    result = fracas.import_creatures(SAMPLES_DIRECTORY / directory, rules=rules)
    assert result.failures == []
    automation_flags = [
        creature.is_automated for creature in result.creatures if creature.has_attack
    ]
    assert sum(automation_flags) >= 0.95 * len(automation_flags) > 0
    hero = {"name": "Hero", "hp": 60, "attacks": {"name": "Axe", "damage": "4d8+40"}}
    hero |= {"ac": 15, "attacks": hero["attacks"] | {"bonus": 0}} if rules == "passes" else {}
    for start in range(0, len(result.sheets), 4):
        text = json.dumps(
            {"rules": rules, "heroes": hero, "monsters": result.sheets[start : start + 4]}
        )
        assert fracas.simulate(fracas.loads(text), fights=1, seed=1, jobs=1).fights == 1


def test_5e_database_sheets_match_structured_fields():
    """The importer parses the descriptions, so the structured fields are an independent check."""
    for source, sheet in zip_sources_with_sheets(
        SAMPLES_DIRECTORY / "5e/5e-database-monsters.json"
    ):
        assert sheet["hp"] == source["hit_points"]
        assert sheet["ac"] in [armor["value"] for armor in source["armor_class"]]
        for action in (entry for entry in source.get("actions", []) if "attack_bonus" in entry):
            attack = find_ability_by_name(sheet, action["name"])
            assert (attack["bonus"], attack["adds_bonus"]) == (action["attack_bonus"], False)
            for damage in action.get("damage", [])[:1] if has_fixed_damage(attack) else []:
                choices = damage.get("from", {}).get("options", [damage])
                assert str(attack["damage"]) in [choice["damage_dice"] for choice in choices]


def test_most_srd_monsters_import_whole_apart_from_spells():
    path = SAMPLES_DIRECTORY / "5e/5e-database-monsters.json"
    creatures = fracas.import_creatures(path, rules="passes").creatures
    whole_flags = [all(map(LIBRARY.find_spell, creature.combat_notes)) for creature in creatures]
    assert sum(whole_flags) >= 0.8 * len(whole_flags)


def test_improved_initiative_sheets_match_printed_numbers():
    for source, sheet in zip_sources_with_sheets(
        SAMPLES_DIRECTORY / "5e/improved-initiative-creatures.json"
    ):
        assert (sheet["hp"], sheet["ac"]) == (source["HP"]["Value"], source["AC"]["Value"])
        for action in source["Actions"]:
            attack_text, _, hit_text = action["Content"].partition("Hit: ")
            if hit_text[:1].isdigit():
                attack = find_ability_by_name(sheet, action["Name"])
                assert f"{attack['bonus']:+} to hit" in attack_text
                printed_text = (
                    hit_text.partition("damage")[0] if has_fixed_damage(attack) else hit_text
                )
                assert str(attack["damage"]) in printed_text.replace(" ", "")


def test_foundry_sheets_match_damage_formulas():
    checked_count = 0
    for path in SAMPLES_DIRECTORY.glob("nimble/foundry-*.json"):
        source, [sheet] = read_json(path), fracas.import_creatures(path, rules="nimble").sheets
        attributes = source["system"]["attributes"]
        assert (sheet["hp"], sheet["armor"]) == (
            attributes.get("hp", {"max": 1})["max"],
            attributes["armor"],
        )
        for item in source["items"]:
            for node in item["system"]["activation"]["effects"][:1]:
                attack = find_ability_by_name(sheet, item["name"]) if "formula" in node else {}
                if "damage" in attack and "x" not in node["formula"]:
                    assert attack["damage"] == node["formula"].lower()
                    checked_count += 1
    assert checked_count > 20
