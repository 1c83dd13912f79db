"""Shared party files, and the carryover of hero state between fights."""

import pytest
from helpers import run_fracas

import fracas


def load_party_encounter(directory, rules, hero, monster="name: Orc, hp: 5", extra_yaml=""):
    (directory / "party.yaml").write_text(f"heroes: [{{name: Ada, {hero}}}]", encoding="utf-8")
    text = f"rules: {rules}\nparty: party.yaml\nmonsters: {{{monster}}}\n{extra_yaml}"
    (directory / "e.yaml").write_text(text, encoding="utf-8")
    return fracas.load(directory / "e.yaml")


def play_and_finish_fight(encounter, *commands):
    table = fracas.start(encounter, seed=1)
    for command in (*commands, "finish heroes"):
        command_text, _, faces = command.partition("#")
        table.do(command_text, [int(face) for face in faces.split()])
    return table


def test_encounter_fields_merge_into_party_sheets(tmp_path):
    extra_yaml = "map: '...'\nheroes: [{name: ada, at: A1}, {name: Guide, at: B1}]"
    encounter = load_party_encounter(tmp_path, "nimble", "hp: 9", "name: Orc, at: C1", extra_yaml)
    view = fracas.start(encounter).show()
    assert [(combatant.hp, combatant.at) for combatant in view.combatants] == [
        (9, "A1"),
        (None, "B1"),
        (None, "C1"),
    ]


def test_error_in_party_file_names_that_file(tmp_path):
    with pytest.raises(fracas.BadInput, match=r"party.yaml, line 1: unknown field 'hpp'"):
        load_party_encounter(tmp_path, "nimble", "hpp: 9")


NIMBLE_HERO_FIELDS = """hp: 20, mana: 4, hit_die: d10, level: 2, str: 1, abilities: [
    {name: Flare, mana: 3, uses: 1, cost: free, temp_hp: 2},
    {name: Grit, per_encounter: 1, cost: free, temp_hp: 2}]"""


@pytest.mark.parametrize(
    ("rest", "hp", "wounds", "mana", "can_use_flare"),
    [("none", 3, 1, 1, False), ("camp", 20, 1, 1, False), ("safe", 20, 0, 4, True)],
)
def test_rest_determines_carried_hp_wounds_mana_and_uses(
    tmp_path, rest, hp, wounds, mana, can_use_flare
):
    encounter = load_party_encounter(tmp_path, "nimble", NIMBLE_HERO_FIELDS)
    first_table = play_and_finish_fight(
        encounter, "use flare", "use grit", "damage ada 30", "heal ada 3"
    )
    table = fracas.start(encounter, after=first_table, rest=rest)
    ada = table.show()["Ada"]
    assert (ada.hp, ada.budget["wounds"], ada.budget["mana"]) == (hp, wounds, mana)
    option_commands = " ".join(option.command for option in table.options())
    assert ("Grit" in option_commands, "Flare" in option_commands) == (True, can_use_flare)


def test_depleted_risk_die_and_broken_shield_carry_over(tmp_path):
    encounter = load_party_encounter(
        tmp_path, "macchiato", "hp: 9, armor: d8, shield: true, attacks: []"
    )
    first_table = play_and_finish_fight(encounter, "hit ada 3", "shield", "hit ada 3 # 1")
    ada = fracas.start(encounter, after=first_table, rest="night").show()["Ada"]
    assert (ada.hp, ada.budget["armor"], ada.budget["shield"]) == (9, "Δ6", False)
    assert "armor_pool" not in ada.budget


def test_poison_carries_over_without_its_source_monster(tmp_path):
    hero = "hp: 20, initiative: 1, attacks: []"
    bite = "attacks: {name: Bite, damage: 1, residual: {name: poison, damage: 2, rounds: 3}}"
    first_table = play_and_finish_fight(
        load_party_encounter(tmp_path, "dicemob", hero, f"name: Spider, {bite}"), "attack ada"
    )
    next_encounter = load_party_encounter(tmp_path, "dicemob", hero)
    fracas.start(next_encounter, tmp_path / "f", after=first_table)
    assert fracas.resume(tmp_path / "f").show()["Ada"].hp == 17
    assert fracas.start(next_encounter, after=first_table, rest="short").show()["Ada"].hp == 19


def test_slots_custom_conditions_and_entered_stats_carry_over(tmp_path):
    encounter = load_party_encounter(tmp_path, "passes", "hp: 20")
    first_table = play_and_finish_fight(
        encounter, "+3", "set ada slots 2", 'condition ada "cursed"', "condition ada prone"
    )
    view = fracas.start(encounter, after=first_table, rest="long", dice=[10, 2]).show()
    ada = view["Ada"]
    assert (view.afterwards, ada.initiative, ada.conditions, ada.budget["slots"]) == (
        [],
        13,
        ["cursed"],
        [2],
    )


def test_wounds_reduce_max_hp_in_next_fight(tmp_path):
    encounter = load_party_encounter(tmp_path, "flarefall", "vigor: 2, attacks: []")
    first_table = play_and_finish_fight(encounter, "lose ada 7")
    with pytest.raises(fracas.BadInput, match="nobody in the party can fight"):
        fracas.start(encounter, after=first_table)
    ada = fracas.start(encounter, after=first_table, rest="long").show()["Ada"]
    assert (ada.hp, ada.max_hp, ada.budget["wounds"]) == (3, 3, 2)


def test_only_damage_carries_over_to_hero_with_higher_max_hp(tmp_path):
    first_table = play_and_finish_fight(
        load_party_encounter(tmp_path, "nimble", "hp: 20, attacks: []"), "damage ada 6"
    )
    ada = fracas.start(
        load_party_encounter(tmp_path, "nimble", "hp: 30, attacks: []"), after=first_table
    ).show()["Ada"]
    assert (ada.hp, ada.max_hp) == (24, 30)


@pytest.mark.parametrize("hp_field", ["hp: 20, ", ""])
def test_hero_death_persists_across_two_fights(tmp_path, hp_field):
    extra_yaml = "heroes: {name: Bo, hp: 9}\ntable: {missing_stats: usual}"
    encounter = load_party_encounter(
        tmp_path, "nimble", f"{hp_field}attacks: []", extra_yaml=extra_yaml
    )
    first_table = play_and_finish_fight(encounter, "set ada wounds 6")
    second_table = fracas.start(encounter, after=first_table, rest="long")
    second_table.do("finish heroes")
    third_table = fracas.start(encounter, after=second_table, rest="long")
    assert third_table.show().acting == ["Bo"]


@pytest.mark.parametrize(
    ("rules", "cover"),
    [("nimble", "full cover"), ("flarefall", "light cover"), ("macchiato", "cover")],
)
def test_cover_expires_and_blindness_carries_over(tmp_path, rules, cover):
    encounter = load_party_encounter(tmp_path, rules, "hp: 9, attacks: []")
    first_table = play_and_finish_fight(
        encounter, f"condition ada {cover}", "condition ada blinded"
    )
    assert fracas.start(encounter, after=first_table).show()["Ada"].conditions == ["blinded"]


def test_next_command_requires_finished_fight_and_carries_over_hp(tmp_path):
    load_party_encounter(tmp_path, "nimble", "hp: 20, attacks: []")

    def run_cli(*arguments):
        return run_fracas(*arguments, cwd=tmp_path)

    run_cli("start", "e.yaml", "one")
    run_cli("do", "one", "damage ada 6")
    assert "is not over" in run_cli("next", "one", "e.yaml", "two").stderr
    run_cli("do", "one", "finish")
    assert "choose from" in run_cli("next", "one", "e.yaml", "two", "--rest", "zzz").stderr
    assert "Ada comes with 14/20 HP" in run_cli("next", "one", "e.yaml", "two").stdout
