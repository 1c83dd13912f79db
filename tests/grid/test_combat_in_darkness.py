"""Each game's rule for the unseen in darkness, the light commands, and the bots."""

import pytest

import fracas
from fracas.engine.roster import reset_and_start_fight
from fracas.engine.violations import find_target_violation
from fracas.rules.flarefall import attacks as flarefall_attacks
from fracas.rules.nimble import attacks as nimble_attacks
from fracas.rules.passes import attacks as passes_attacks
from fracas.testing.scripted import Scripted

BOW_BY_RULES = {
    "passes": "{name: Bow, damage: 1d6, bonus: 5, range: 100}",
    "nimble": "{name: Bow, damage: 1d6, range: 20}",
    "flarefall": "{name: Bow, damage: 1d6, range: 20}",
}
STATS_BY_RULES = {"passes": "ac: 10, ", "nimble": "", "flarefall": "speed: 3, "}


def build_encounter_yaml(rules="passes", hero="", monster="at: D1", light="dark", ally=""):
    common = f"hp: 20, {STATS_BY_RULES[rules]}attacks: {BOW_BY_RULES[rules]}"
    ally_sheet = f", {{name: Moss, {common}, {ally}}}" if ally else ""
    return f"""
        rules: {rules}
        map: {{size: 20x3, light: {light}}}
        heroes: [{{name: Wren, at: A1, {common}, {hero}}}{ally_sheet}]
        monsters: {{name: Rat, {common}, {monster}}}
    """


def start_fight(*arguments, **options):
    fight = fracas.loads(build_encounter_yaml(*arguments, **options)).create_fight()
    reset_and_start_fight(fight)
    return fight


def compute_advantage(rules, fight):
    arguments = (fight.rules, fight.fighters[0], fight.fighters[0].attacks[0], fight.fighters[-1])
    if rules == "flarefall":
        return flarefall_attacks.compute_attack_advantage(*arguments, False)
    module = passes_attacks if rules == "passes" else nimble_attacks
    return module.compute_attack_advantage(*arguments)


@pytest.mark.parametrize("rules", BOW_BY_RULES)
@pytest.mark.parametrize(
    ("hero", "monster", "light", "expected_advantage"),
    [
        ("darkvision: 60", "at: D1", "dark", 1),
        ("", "at: D1, darkvision: 60", "dark", -1),
        ("", "at: D1", "dark", 0),
        ("", "at: D1, darkvision: 60", "dim", 0),
        ("torch: true", "at: D1, darkvision: 60", "dark", 0),
        ("", "at: L1, torch: true", "dark", 1),
        ("conditions: blinded", "at: D1, darkvision: 60", "dark", -1),
    ],
)
def test_attack_advantage(rules, hero, monster, light, expected_advantage):
    assert compute_advantage(rules, start_fight(rules, hero, monster, light)) == expected_advantage


@pytest.mark.parametrize("rules", BOW_BY_RULES)
@pytest.mark.parametrize(
    ("monster", "ally", "is_allowed"),
    [
        ("at: G1", "", True),
        ("at: H1", "", False),
        ("at: P1", "at: A2", False),
        ("at: P1", "at: A2, darkvision: 120", True),
        ("at: P1", "at: A2, darkvision: 120, conditions: blinded", False),
        ("at: P1", "at: K2", True),
    ],
)
def test_target_must_be_seen_or_heard_by_the_side(rules, monster, ally, is_allowed):
    fight = start_fight(rules, monster=monster, ally=ally)
    user, target = fight.fighters[0], fight.fighters[-1]
    assert (find_target_violation(fight, user, user.attacks[0], target) is None) == is_allowed


def test_unlocated_target_is_attacked_by_guessing_its_square():
    table = Scripted(build_encounter_yaml(monster="at: P1, darkvision: 120"), 15, 5)
    assert "neither seen nor heard" in table.expect_refusal("attack Rat")
    assert "unseen target" in table.do("attack P1", 18, 12, 4)
    assert table["Rat"].hp < 20


def test_light_level_decides_conditions_in_formulas():
    trait = (
        "abilities: {name: A, when: always, target: self, effect: {disadvantage: attack, if: %s}}"
    )
    for test, torch, expected_advantage in (
        ("in bright light", "true", -1),
        ("in bright light", "false", 0),
        ("in darkness", "true", 0),
        ("in darkness", "false", -1),
    ):
        fight = start_fight(hero=trait % test, monster=f"at: D1, torch: {torch}", light="dim")
        assert compute_advantage("passes", fight) == expected_advantage


def test_torch_costs_the_interaction_and_is_undone():
    table = Scripted(build_encounter_yaml(), 15, 5)
    assert "already out" in table.expect_refusal("torch out", player="Wren")
    assert "Wren lights a torch" in table.do("torch", player="Wren")
    wren = table.get_fighter("Wren")
    assert (wren.torch_radius, wren.has_interaction) == (4, False)
    table.table.undo()
    assert table.get_fighter("Wren").torch_radius == 0
    table.do("torch 30 ft", player="Wren")
    assert table.get_fighter("Wren").torch_radius == 6


def test_torch_reveals_a_creature_that_hid_in_darkness():
    table = Scripted(build_encounter_yaml(), 5, 15)
    table.do("Rat: hide", 20, 8)
    assert table.get_fighter("Rat").hidden_from
    table.do("end")
    assert "Rat comes into view" in table.do("torch")


def test_lighting_command_darkens_a_region_of_a_bright_map():
    table = Scripted(build_encounter_yaml(monster="at: P1", light="bright"), 15, 5)
    table.expect_refusal("lighting dark", player="Wren")
    assert "off the map" in table.expect_refusal("lighting dark K1:Z3")
    assert "one block" in table.expect_refusal("lighting dark A1 C3")
    table.do("lighting dark K1:T3")
    assert "neither seen nor heard" in table.expect_refusal("attack Rat")
    table.do("lighting bright")
    assert "unseen" not in table.do("attack Rat", 2)


@pytest.mark.parametrize("rules", BOW_BY_RULES)
@pytest.mark.parametrize("tactics", ["plain", "sensible"])
def test_bots_close_in_and_finish_a_fight_in_darkness(rules, tactics):
    text = build_encounter_yaml(rules, f"tactics: {tactics}", f"at: T3, tactics: {tactics}")
    results = fracas.simulate(fracas.loads(text), 10, jobs=1, seed=1, by_tactics=False)
    assert results.draws == 0


def load_caster_encounter(spells, light, monster="at: P1"):
    hero = f"level: 5, int: 16, slots: [4, 3, 2], initiative: 30, spells: [{spells}]"
    return fracas.loads(build_encounter_yaml(hero=hero, monster=monster, light=light))


@pytest.mark.parametrize(("light", "should_cast_at_once"), [("bright", True), ("dark", False)])
def test_bot_aims_no_area_at_an_unlocated_enemy(light, should_cast_at_once):
    encounter = load_caster_encounter("Fireball", light, "at: P1, count: 3, speed: 0")
    texts = [event.text for event in fracas.replay(encounter, seed=1, fights=1).log()]
    first_text = next(text for text in texts if "Fireball" in text or "Wren moves" in text)
    assert ("Fireball" in first_text) == should_cast_at_once


def test_bots_cast_no_spell_for_its_light():
    encounter = load_caster_encounter("Light, Darkvision, Daylight", "bright")
    texts = [event.text for event in fracas.replay(encounter, seed=1, fights=1).log()]
    assert not [text for text in texts if "ight" in text.replace("fight", "") or "Darkv" in text]


def test_light_spell_shines_from_its_target():
    table = Scripted(build_encounter_yaml(hero="spells: Light", monster="at: T1"), 15, 5)
    table.do("use Light on Wren")
    assert table.table.map().light[0] == "22222111100000000000"


def test_player_view_omits_the_light_of_an_unseen_torch():
    encounter = """
        rules: passes
        map: {squares: "....#.......", light: dark}
        heroes: {name: Wren, hp: 9, at: A1, light: 5}
        monsters: {name: Rat, hp: 9, at: L1, torch: %s}
    """
    lit_table, unlit_table = (Scripted(encounter % flag, 15, 5).table for flag in ("yes", "no"))
    assert lit_table.map().light == ["221001122222"]
    assert unlit_table.map().light == ["221000000000"]
    assert lit_table.map("Wren") == unlit_table.map("Wren")
