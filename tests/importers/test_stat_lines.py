"""Tests of importing stat lines for `macchiato`."""

import json

import fracas


def test_stat_line_accepts_any_field_order_and_label_position(fixture_directory):
    result = fracas.import_creatures(fixture_directory / "lines.txt", rules="macchiato")
    odo, tick, golem = result.sheets
    assert odo == {
        **{"name": "Odo", "level": 3, "hd": "3d8", "hp": 14, "attacks_per_round": 2, "armor": "Δ8"},
        **{"str": 10, "dex": 12, "con": 9, "int": 14, "wis": 8, "cha": 11},
        "attacks": [{"name": "Attack", "damage": "d8"}],
    }
    assert (tick["henchling"], tick["hp"], tick["attacks"][0]["name"]) == ("Δ6", 3, "Grapple")
    assert [creature.is_hero for creature in result.creatures] == [True, True, False]
    encounter = json.dumps({"rules": "macchiato", "heroes": [odo, tick], "monsters": [golem]})
    assert fracas.loads(encounter).list_simulation_errors() == []


def test_stat_line_accepts_variant_notation_and_reports_invalid_lines(importer):
    text = "**Алёна**: hd 2; HP: 5/9; armour ∆6; torches Δ6; sling (d4)\nWho?\nMoth, HP 3, 4 HP"
    result = importer(text, "macchiato", "pasted")
    assert result.sheets == [
        {"name": "Алёна", "hd": 2, "hp": 9, "armor": "Δ6", "note": "torches Δ6: left to the GM"}
        | {"attacks": [{"name": "Sling", "damage": "d4", "range": 30}]}
    ]
    assert len(result.creatures[0].remarks) == 2
    assert [creature.source for creature in result.failures] == ["pasted, line 2", "pasted, line 3"]
