"""Loading encounter files: encodings, `use` references and validation errors."""

import json

import pytest
from helpers import EXAMPLES_DIRECTORY

import fracas

DUEL_YAML = (EXAMPLES_DIRECTORY / "passes-duel.yaml").read_text(encoding="utf-8")


def get_load_error(text):
    with pytest.raises(fracas.BadInput) as error_info:
        fracas.loads(text)
    return str(error_info.value)


def list_combatant_names(encounter):
    return [combatant.name for combatant in fracas.start(encounter).show().combatants]


def simulate_wins_and_statistics(encounter):
    results = fracas.simulate(encounter, 50, seed=1)
    return results.wins, results.combatants


def test_all_errors_are_reported_with_line_numbers():
    error_lines = get_load_error(
        """\
        rules: passes
        titel: Oops
        options: {death_save: false}
        heroes:
          - name: Wren
            hp: lots
            attacks:
              - {name: Rapier, bonus: 4, dmg: 1d8}
        monsters:
          - nam: Brute
            resist: [fier]
            attacks:
              - name: Maul
                damage: 2d6
                condition: pron
                until: start of Wern's next turn
        """
    ).splitlines()
    assert error_lines[0] == "the encounter has 8 errors:"
    assert error_lines[1].strip() == "line 2: unknown field 'titel'; did you mean 'title'?"
    assert (
        error_lines[2].strip() == "line 3: unknown field 'death_save'; did you mean 'death_saves'?"
    )
    assert error_lines[3].strip().startswith("line 6: hp: ")
    assert [line.strip() for line in error_lines[4:]] == [
        "line 8: unknown field 'dmg'; did you mean 'damage'?",
        "line 10: unknown field 'nam'; did you mean 'name'?",
        "line 11: resist: unknown damage type 'fier'; did you mean 'fire'?",
        "line 15: condition: unknown condition 'pron'; did you mean 'prone'?",
        "line 16: until: unknown creature 'wern'; did you mean 'Wren'?",
    ]


@pytest.mark.parametrize(
    ("old_text", "new_text", "expected"),
    [
        ("rules: passes", "rules: pases", "did you mean 'passes'?"),
        ("rules: passes", "rule: passes", "did you mean 'rules'?"),
        ("hp: 24", "hpp:", "line 7: unknown field 'hpp'"),
        ("hp: 24", "hp: 24\n    HP: 3", "line 8: duplicate field 'hp', first set on line 7"),
        ("hp: 24", "hp: 0", "from 1 to"),
        ("hp: 24", "hp: [24]", "one value"),
        ("hp: 24", "hp:24", "space after the colon"),
        ("ac: 15", "ac: 99999999999999999999999", "not an integer"),
        ("ac: 15", "ac: 15.5", "not an integer"),
        ("ac: 15", "count: 5000", "out of range"),
        ("ac: 15", "at: B2", "Wren: 'at' requires a 'map'"),
        ("ac: 15", "fly: 30\n    height: 10", "Wren: 'height' requires a 'map'"),
        ("ac: 15", "use: Dragonn", "no bestiary has 'Dragonn'"),
        ("ac: 15", "use: gone.yaml", "cannot read gone.yaml"),
        ("    ac: 15", "\tac: 15", "not tabs"),
        ("name: Wren", "name: Wren: the quick", "quotes"),
        ("damage: 1d8", "damage: 1d8 slashing", "line 11: damage: "),
        ("damage: 1d8", "damage: 1d8, save: dex", "needs a 'dc'"),
        ("damage: 1d8", "damage: 1d8, effect: {defence: 1, sped: 3}", "did you mean 'speed'?"),
        ("damage: 1d8", "summons: {name: Rat, hpp: 3}", "line 11: unknown field 'hpp'"),
        ("monsters:", "heroes2:", "unknown field 'heroes2'"),
        ("name: Brute", "name: Brute\n    side: Heroes", "two sides"),
    ],
)
def test_error_message_names_cause(old_text, new_text, expected):
    assert expected in get_load_error(DUEL_YAML.replace(old_text, new_text))


@pytest.mark.parametrize(
    "content",
    [
        DUEL_YAML.encode("utf-8-sig"),
        DUEL_YAML.encode("utf-16"),
        DUEL_YAML.replace("\n", "\r\n").encode(),
        DUEL_YAML.replace("hp:", "HP :").replace("death_saves: false", "Death Saves: No").encode(),
        DUEL_YAML.replace("24", '"24"').replace("-1", "−1").replace("1d8", "1D8").encode(),
        DUEL_YAML.replace("passes", "Passes").replace("bonus: 4", "bonus: +4").encode(),
        f"---\n{DUEL_YAML}\n  -\n---\n".encode(),
    ],
    ids=["bom", "utf-16", "crlf", "keys", "numbers", "case", "empty-documents"],
)
def test_encoding_and_format_variants_give_same_result(content, tmp_path):
    (tmp_path / "duel.yaml").write_bytes(content)
    expected = simulate_wins_and_statistics(fracas.loads(DUEL_YAML))
    assert simulate_wins_and_statistics(fracas.load(tmp_path / "duel.yaml")) == expected


def test_cp1252_file_is_rejected(tmp_path):
    (tmp_path / "duel.yaml").write_bytes(DUEL_YAML.replace("Wren", "Zoë").encode("cp1252"))
    with pytest.raises(fracas.BadInput, match="UTF-8"):
        fracas.load(tmp_path / "duel.yaml")


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\r"], ids=["lf", "crlf", "cr"])
@pytest.mark.parametrize("code_point", [0xD800, 0xDFFF], ids=hex)
def test_lone_surrogate_is_rejected_with_line_number(code_point, line_break):
    lines = ["rules: nimble", "heroes: [Zoë 🐉]", f"monsters: [Rat{chr(code_point)}]", "title: A"]
    assert get_load_error(line_break.join(lines)) == (
        f"the encounter, line 3: U+{code_point:04X} is a lone surrogate, "
        "which UTF-8 cannot encode; remove or retype the character"
    )


@pytest.mark.parametrize("name", ["\ud800", '"\\ud800"'], ids=["literal", "yaml-escape"])
def test_lone_surrogate_in_indented_text_is_reported_on_its_line(name):
    text = f"\n    rules: nimble\n\n    heroes: [{name}]\n    monsters: [Rat]\n"
    assert get_load_error(text).startswith("the encounter, line 4: ")


@pytest.mark.parametrize("indent", [None, "\t"])
def test_json_file_loads_non_ascii_names(indent, tmp_path):
    data = {"rules": "nimble", "heroes": [{"name": "Zoë 🐉", "hp": 5}], "monsters": ["竜"]}
    (tmp_path / "a.json").write_text(json.dumps(data, indent=indent, separators=(",", ":")))
    assert list_combatant_names(fracas.load(tmp_path / "a.json")) == ["Zoë 🐉", "竜"]


def test_boolean_and_numeric_names_are_parsed_as_strings():
    text = "{rules: nimble, heroes: [{name: No}, {name: 007}], monsters: [{name: 1e3}]}"
    assert list_combatant_names(fracas.loads(text)) == ["No", "007", "1e3"]


def test_labels_are_unique():
    text = "{rules: nimble, heroes: [A], monsters: [{name: K, count: 2}, K 2, k]}"
    assert list_combatant_names(fracas.loads(text)) == ["A", "K 1", "K 3", "K 2", "k 4"]


def test_use_inherits_from_bestiary_or_file_with_overrides(tmp_path):
    (tmp_path / "beasts.yaml").write_text(
        "- {name: Rat, hp: 3}\n- {name: Big rat, use: rat, hp: 9}"
    )
    (tmp_path / "party").mkdir()
    (tmp_path / "party/ada.yaml").write_text("name: Ada\nhp: 12")
    (tmp_path / "a.yaml").write_text(
        "rules: nimble\nbestiary: beasts.yaml\nheroes: [{use: party/ada.yaml}]\n"
        "monsters: [{use: rat, count: 2}, {use: big rat}, {use: Rat, name: King, hp: 20}]"
    )
    names_and_hp = [
        (combatant.name, combatant.hp)
        for combatant in fracas.start(fracas.load(tmp_path / "a.yaml")).show().combatants
    ]
    assert names_and_hp == [("Ada", 12), ("Rat 1", 3), ("Rat 2", 3), ("Big rat", 9), ("King", 20)]


def test_error_in_referenced_file_names_that_file(tmp_path):
    (tmp_path / "ada.yaml").write_text("name: Ada\nhpp: 12")
    (tmp_path / "a.yaml").write_text("rules: nimble\nheroes: [{use: ada.yaml}]\nmonsters: [Rat]")
    with pytest.raises(fracas.BadInput, match=r"ada\.yaml, line 2: unknown field 'hpp'"):
        fracas.load(tmp_path / "a.yaml")


def test_circular_use_is_rejected(tmp_path):
    (tmp_path / "b.yaml").write_text("- {name: A, use: B}\n- {name: B, use: A}")
    (tmp_path / "a.yaml").write_text(
        "rules: nimble\nbestiary: b.yaml\nheroes: [X]\nmonsters: [use: A]"
    )
    with pytest.raises(fracas.BadInput, match="'use' references are circular"):
        fracas.load(tmp_path / "a.yaml")


def test_yaml_anchors_and_merge_keys_are_resolved():
    text = "{rules: nimble, heroes: [&a {name: A, hp: 7}], monsters: [{<<: *a, name: B}]}"
    assert fracas.start(fracas.loads(text)).show()["B"].hp == 7


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "is empty"),
        ("just words", "not an encounter"),
        ("rules: !!python/object/apply:os.getcwd []", "needs quotes"),
    ],
)
def test_non_encounter_document_is_rejected(text, expected):
    assert expected in get_load_error(text)


def test_name_only_sheet_is_playable_but_not_simulatable():
    encounter = fracas.loads("rules: passes\nheroes: [Ada]\nmonsters: [{name: Orc, hp: 5}]")
    table = fracas.start(encounter)
    table.do("damage Ada 7")
    assert (table.show()["Ada"].hp, table.show()["Ada"].budget["damage_taken"]) == (None, 7)
    with pytest.raises(fracas.BadInput, match="line 2: Ada needs 'hp', 'attacks', 'ac'"):
        fracas.simulate(encounter)


def test_house_rules_accept_valid_override_and_reject_misspelled_one(tmp_path):
    path = tmp_path / "rules.py"
    source = (
        "from fracas.rules.passes.game import Passes\n"
        "class FlatCost(Passes):\n"
        "    def pass_cost(self): return 10\n"
    )
    path.write_text(source)
    assert fracas.loads(DUEL_YAML, house_rules=path).ruleset.__name__ == "FlatCost"
    path.write_text(source.replace("pass_cost", "pass_cots"))
    with pytest.raises(fracas.BadInput, match=r"rules\.py: .*'pass_cots'.*'pass_cost'"):
        fracas.loads(DUEL_YAML, house_rules=path)
