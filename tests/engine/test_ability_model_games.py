"""The mechanisms of docs/mechanics.md in each game but Nimble, which has its own tests."""

import re
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path

import pytest
from helpers import REPOSITORY_ROOT

import fracas
from fracas.engine.operation import Operation
from fracas.errors import BadInput
from fracas.sheets.fields import Many
from fracas.testing.scripted import Scripted


@dataclass(frozen=True)
class GameScript:
    """The fields and dice with which Ada acts first, and hits Ogre for the damage die alone."""

    sheet_fields: str
    attack_fields: str
    start_dice: tuple[int, ...]
    hit_dice: tuple[int, ...]
    save_fields: str
    failed_save: int
    passed_save: int
    counter_name: str


SCRIPTS = {
    "passes": GameScript(
        "ac: 10", "bonus: 0", (15, 5, 4), (12,), "save: dex, dc: 10", 2, 15, "actions"
    ),
    "dicemob": GameScript(
        "initiative: 1d6, defense: 1d20",
        "cost: 1",
        (6, 1),
        (),
        "save: defense, dc: 10",
        2,
        15,
        "move actions",
    ),
    "flarefall": GameScript("threshold: 1", "hands: 0", (), (), "save: vigor, dc: 8", 2, 11, "ap"),
    "macchiato": GameScript("hd: 1", "stat: str", (), (5,), "save: dex", 15, 5, "shield"),
    "d20": GameScript("ac: 10", "bonus: 0", (15, 5, 4), (12,), "", 0, 0, ""),
}
HERO_FIELDS = {"flarefall": ", speed: 4, vigor: 0", "macchiato": ", str: 10, dex: 10"}
# The end of an attack, and the hero's fields that a simulation requires.
RESTED_HERO_FIELDS = {
    "passes": ", bonus: 9}\n            ac: 10",
    "dicemob": "}\n            initiative: 1d6",
    "flarefall": "}\n            speed: 1",
    "macchiato": "}\n            str: 18",
    "nimble": "+1d4}",
}
RESTED_FOE_FIELDS = {"passes": ", ac: 1", "dicemob": ", initiative: 1d6"}
BUILT_IN_GAMES = list(SCRIPTS)[:-1]
ENCOUNTER = """
rules: {game}
heroes:
  - name: Ada
    hp: 30
    values: {{might: 3}}
    pools: [{{name: fury, max: 2, die: d4}}, {{name: grit, max: 2*might, refill: short rest}},
            {{name: vows, max: 2}}]
    attacks: {{name: Axe, damage: {damage}, {attack_fields}}}
    abilities: {abilities}
    {hero_fields}
monsters:
  - {{name: Ogre, hp: 60, tags: giant, abilities: {foe_abilities}, {fields}}}
  - {{name: Rat, hp: 40, {fields}}}
"""


@pytest.fixture(autouse=True)
def install_released_plug_in(monkeypatch, tmp_path):
    metadata_directory = tmp_path / "fracas_d20-1.dist-info"
    metadata_directory.mkdir()
    (metadata_directory / "METADATA").write_text("Name: fracas-d20\nVersion: 1\n")
    (metadata_directory / "entry_points.txt").write_text("[fracas.games]\nd20 = fracas_d20:GAME\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "released/plug-in")


def format_encounter(game, abilities="", foe_abilities="", attack_fields="", damage="1d8"):
    script = SCRIPTS[game]
    return ENCOUNTER.format(
        game=game,
        fields=script.sheet_fields,
        hero_fields=(script.sheet_fields + HERO_FIELDS.get(game, "")).replace(", ", "\n    "),
        attack_fields=", ".join(filter(None, (script.attack_fields, attack_fields))),
        damage=damage,
        abilities=f"[{abilities}]",
        foe_abilities=f"[{foe_abilities}]",
    )


def start_fight(game, *arguments, **keywords):
    table = Scripted(format_encounter(game, *arguments, **keywords), *SCRIPTS[game].start_dice)
    if game == "macchiato":
        table.do("end")
    return table


def hit_ogre(table, game, *dice, option=""):
    return table.do(f"Ada: attack Ogre {option}", *SCRIPTS[game].hit_dice, *dice)


all_games = pytest.mark.parametrize("game", SCRIPTS)
built_in_games = pytest.mark.parametrize("game", BUILT_IN_GAMES)


@all_games
def test_a_damage_formula_reads_values_and_the_fight(game):
    table = start_fight(game, damage="1d8 + might + target hp / 10")
    hit_ogre(table, game, 2)
    assert table["Ogre"].hp == 60 - (2 + 3 + 6)


@all_games
def test_an_effect_counts_only_while_its_predicate_holds(game):
    table = start_fight(
        game,
        "{name: Bane, when: always, effect: [{if: target is giant, add: {damage: 5}},"
        " {name: Other, if: target is undead, add: {damage: 9}}]}",
    )
    hit_ogre(table, game, 2)
    assert table["Ogre"].hp == 53


@all_games
def test_steps_bank_dice_and_read_the_damage_dealt(game):
    steps = "on_hit: {damage: dealt}, do: [{gain: {fury: 2}}, {target: self, temp_hp: fury total}]"
    table = start_fight(game, attack_fields=steps)
    hit_ogre(table, game, 3, 4, 1)
    assert (table["Ogre"].hp, table.get_fighter("Ada").temp_hp) == (54, 5)


@all_games
def test_an_option_spends_a_pool_that_its_formula_reads(game):
    option = "options: {name: Heavy, change: {spend: {grit: 4}, damage: OLD + spent}}"
    table = start_fight(game, attack_fields=option)
    hit_ogre(table, game, 3, option="with Axe Heavy")
    assert (table["Ogre"].hp, table.get_fighter("Ada").pool_counts[1]) == (53, 2)


@all_games
def test_a_modifier_and_a_temporary_effect_change_an_attack(game):
    modifier = "{name: Keen, modifies: weapon, change: {during: {add: {damage: 4}}}}"
    table = start_fight(game, modifier)
    hit_ogre(table, game, 3)
    assert table["Ogre"].hp == 53


@all_games
def test_a_trigger_changes_the_damage_of_an_ally(game):
    guard = "{name: Cover, when: about to take damage, who: [self, ally], set_amount: amount / 2}"
    table = start_fight(game, foe_abilities=guard)
    hit_ogre(table, game, 7)
    assert table["Ogre"].hp == 57


@all_games
def test_an_attack_is_redirected_before_the_roll(game):
    swap = "{name: Duck, when: attacked, target: ally, pick: nearest, if_target: not self,"
    table = start_fight(game, foe_abilities=swap + " redirect: true}")
    hit_ogre(table, game, 7)
    assert (table["Ogre"].hp, table["Rat"].hp) == (60, 33)


@all_games
def test_a_granted_ability_ends_on_a_trigger_and_runs_its_end_steps(game):
    ward = (
        "{name: Ward, when: fight start, ends_on: was hit, effect: {on_end: {temp_hp: 4},"
        " abilities: {name: Thorns, when: damaged, target: attacker, damage: 2}}}"
    )
    table = start_fight(game, foe_abilities=ward)
    hit_ogre(table, game, 3)
    assert (table["Ada"].hp, table.get_fighter("Ogre").temp_hp) == (28, 4)


@all_games
def test_a_step_grants_another_attack(game):
    table = start_fight(game, "{name: Again, when: hit, per_turn: 1, grants: Axe, against: other}")
    hit_ogre(table, game, 3, *SCRIPTS[game].hit_dice, 4)
    assert table["Ogre"].hp == 53


@all_games
def test_a_harmful_on_hit_effect_applies_to_the_target(game):
    table = start_fight(game, "{name: Pin, when: hit, effect: {speed: -30}}")
    hit_ogre(table, game, 3)
    assert [bool(table.get_fighter(name).effects) for name in ("Ada", "Ogre")] == [False, True]


@built_in_games
@pytest.mark.parametrize(
    ("change", "dice", "expected_hp"),
    [
        ("cancel: true", (), (60, 40)),
        ("redirect: true, target: ally, pick: nearest, if_target: not self", (5,), (60, 35)),
    ],
)
def test_a_pending_hit_is_cancelled_or_redirected(game, change, dice, expected_hp):
    table = start_fight(game, foe_abilities=f"{{name: Duck, when: about to be hit, {change}}}")
    hit_ogre(table, game, *dice)
    assert (table["Ogre"].hp, table["Rat"].hp) == expected_hp


@built_in_games
@pytest.mark.parametrize("change", ["set_outcome: success", "reroll: new"])
def test_a_failed_save_is_changed(game, change):
    script = SCRIPTS[game]
    table = start_fight(
        game,
        f"{{name: Luck, when: save roll, if: failure, {change}}}",
        f"{{name: Spikes, when: was hit, damage: 9, {script.save_fields}}}",
    )
    reroll_dice = [script.passed_save] * ("reroll" in change)
    hit_ogre(table, game, 3, script.failed_save, *reroll_dice)
    assert table["Ada"].hp == 30


@pytest.mark.parametrize(
    ("game", "change", "dice", "damage"),
    [
        ("passes", "reroll: higher", (2, 15, 4), 4),
        ("passes", "reroll_dice: 1", (2, 15, 4), 4),
        ("passes", "set_die: sides", (2, 4, 3), 7),
        ("passes", "set_amount: amount + 8", (2, 4), 4),
        ("macchiato", "reroll: lower", (15, 5, 4), 4),
        ("macchiato", "reroll_dice: 1", (15, 5, 4), 4),
        ("macchiato", "set_outcome: crit", (15, 4), 8),
    ],
)
def test_a_missed_attack_roll_is_changed(game, change, dice, damage):
    table = start_fight(game, f"{{name: Aim, when: attack roll, if: miss, {change}}}")
    table.do("Ada: attack Ogre", *dice)
    assert table["Ogre"].hp == 60 - damage


def test_a_blocked_dicemob_attack_is_rerolled():
    aim = "{name: Aim, when: attack roll, if: miss, reroll: new}"
    table = start_fight("dicemob", aim, attack_fields="to_hit: 2d6")
    table.do("attack Ogre")
    table.do("Ogre: defend", 7, 3, 4, 4, 4, 5)
    assert table["Ogre"].hp == 55


@pytest.mark.parametrize(
    ("game", "attribute", "expected_score"),
    [("passes", "initiative", 19), ("dicemob", "initiative_score", 10)],
)
def test_an_initiative_roll_is_changed(game, attribute, expected_score):
    table = start_fight(game, "{name: Alert, when: initiative roll, set_amount: amount + 4}")
    assert getattr(table.get_fighter("Ada"), attribute) == expected_score


@built_in_games
def test_a_counter_of_the_game_is_a_pool(game):
    pool_name = SCRIPTS[game].counter_name
    steps = f"do: [{{set: {{{pool_name}: 1}}}}, {{target: self, temp_hp: 5 * {pool_name}}}]"
    table = start_fight(game, attack_fields=steps)
    hit_ogre(table, game, 3)
    assert table.get_fighter("Ada").temp_hp == 5


def test_passes_keeps_an_action_gained_at_the_start_of_a_turn():
    table = start_fight("passes", "{name: Surge, when: turn start, gain: {actions: 1}}")
    assert table.get_fighter("Ada").action_count == 2


def test_passes_formulas_read_proficiency_and_spellcasting_numbers():
    encounter = format_encounter("passes", damage="1000*LVL + 100*PROF + 10*MOD + spell attack")
    table = Scripted(encounter.replace("hp: 30", "hp: 30\n    level: 5\n    dc: 15"), 15, 5, 4)
    assert table.get_fighter("Ada").attacks[0].damage.constant == 5347


@pytest.mark.parametrize(
    ("game", "fields"),
    [
        ("flarefall", "when: attack roll, reroll: new"),
        ("flarefall", "when: initiative roll, set_amount: 3"),
        ("macchiato", "when: save roll, set_amount: 3"),
        ("dicemob", "when: save roll, set_die: 3"),
        ("dicemob", "when: save roll, reroll_dice: 1"),
        ("passes", "when: about to be hit, set_amount: 3"),
        ("d20", "when: about to be hit, cancel: true"),
    ],
)
def test_a_change_that_the_game_cannot_apply_is_refused(game, fields):
    with pytest.raises(BadInput, match=r"trigger|needs 'when'|no roll"):
        fracas.loads(format_encounter(game, f"{{name: Luck, {fields}}}"))


@pytest.mark.parametrize("game", [*BUILT_IN_GAMES, "nimble"])
@pytest.mark.parametrize(("rest", "expected_count"), [("none", 0), ("short", 1), ("long", 3)])
def test_a_rest_refills_the_pools_of_its_length(game, rest, expected_count):
    encounter = fracas.loads(f"""
        rules: {game}
        heroes:
          - name: Ada
            hp: 30
            pools: [{{name: grit, max: 1, refill: short rest}}, {{name: vows, max: 2}}]
            attacks: {{name: Axe, damage: 9{RESTED_HERO_FIELDS[game]}
            abilities:
              - {{name: Drain, when: fight start, set: {{temp hp: grit + vows, grit: 0, vows: 0}}}}
              - {{name: Toll, when: kill, lose: {{hp: 10 - temp hp}}}}
        monsters: {{name: Rat, hp: 1, attacks: []{RESTED_FOE_FIELDS.get(game, "")}}}
    """)
    table = fracas.start(encounter, seed=1)
    table.do("finish")
    next_table = fracas.start(encounter, after=table, rest=rest, seed=1)
    assert next_table.show()["Ada"].temp_hp == expected_count
    rests = [] if rest == "none" else [rest]
    day = fracas.day([encounter, *rests, encounter, encounter], days=4)
    hp_before, hp_after = (stage.entering.heroes[0].hp for stage in day.encounters[1:])
    assert hp_before - hp_after == 10 - expected_count


def test_the_documented_operation_works_in_a_plug_in(monkeypatch):
    plug_in = import_module("fracas_d20")
    page = (REPOSITORY_ROOT / "docs/extending.md").read_text(encoding="utf-8")
    namespace = {"Operation": Operation, "AbilitySheet": plug_in.MoveSheet}
    exec(re.search(r"```python\n(class DrainOperation.*?)```", page, re.S)[1], namespace)
    ability_sheet = namespace["MyAbilitySheet"]

    class CreatureSheet(plug_in.CreatureSheet):
        abilities: Many[ability_sheet] = ()

    game = replace(plug_in.GAME, hero_sheet=CreatureSheet, attack_sheet=ability_sheet)
    monkeypatch.setattr(plug_in, "GAME", game)
    table = Scripted(
        "rules: d20\n"
        "heroes: {name: Ada, hp: 9, abilities: {name: Drain, drains: true}}\n"
        "monsters: {name: Imp, hp: 9, mana: 3}",
        15,
        4,
    )
    assert table.get_fighter("Imp").mana == 3
    table.do("use Drain on Imp")
    assert table.get_fighter("Imp").mana == 0
