"""Advantage, ganging up, armor, shields, morale and risk dice in Macchiato Monsters."""

from functools import partial
from math import sqrt

import pytest
from helpers import FaceEnumerator, create_scripted_table

import fracas
from fracas.dice.expression import RISK_DIE_SIZES
from fracas.engine.roster import reset_and_start_fight
from fracas.rules.macchiato import checks, risk
from fracas.rules.macchiato.combatant import SUCCESS

HERO_ATTACKS = "{name: Sabre, damage: d8}, {name: Dart, damage: d4, range: 20}"
MONSTER_ATTACKS = "[{name: Claw, damage: d6}, {name: Spit, damage: d4, range: 20}]"


def create_table(
    pell_fields="",
    golem_fields="",
    options="",
    extra_heroes=(),
    weapons=HERO_ATTACKS,
    setup_commands="declare",
):
    sheet = f"hp: 20, str: 12, dex: 12, int: 12, cha: 12, attacks: [{weapons}]"
    heroes = [
        f"name: Pell, hd: 2d10, {sheet}, {pell_fields}",
        f"name: Moth, {sheet}",
        *extra_heroes,
    ]
    table = create_scripted_table(
        "macchiato",
        heroes,
        [f"name: Golem, hp: 16, attacks: {MONSTER_ATTACKS}, {golem_fields}"],
        options=options,
    )
    for command in setup_commands.split("; "):
        table.do(command)
    return table


def test_melee_against_more_hd_has_disadvantage_on_attack_and_defense():
    table = create_table("level: 9", "hd: 3d4")
    table.do("attack golem", 2, 13, 4)
    assert (table["Golem"].hp, table["Pell"].hp) == (16, 16)


def test_equal_hd_has_no_penalty():
    table = create_table(golem_fields="hd: 2d12")
    table.do("attack golem", 12, 1)
    assert table["Golem"].hp == 15


def test_ganging_up_sums_hd_and_requires_named_allies_to_attack():
    table = create_table(golem_fields="hd: 3")
    table.do("attack golem alongside Moth", 12, 1)
    assert table["Moth"].plans == ["ganging up on Golem"]
    assert "must attack its target in melee" in table.expect_refusal("attack golem with dart")
    assert "must attack its target in melee" in table.expect_refusal("flee")
    table.do("attack golem", 12, 1)
    assert table["Golem"].hp == 14


def test_earlier_melee_attacker_adds_hd_while_conscious():
    table = create_table(golem_fields="hd: 3")
    table.do("attack golem", 5, 5, 1)
    table.do("attack golem", 5, 1)
    table.table.undo()
    table.do("damage Pell 20")
    table.do("attack golem", 5, 5, 1)


def test_named_allies_are_refused_when_immediate_gang_up_is_disabled():
    table = create_table(golem_fields="hd: 3", options="heroes_gang_up_at_once: no")
    assert "already attacked" in table.expect_refusal("attack golem alongside Moth")


def test_missiles_and_spells_ignore_hd_and_do_not_gang_up():
    table = create_table("abilities: {name: Zap, spell: true, damage: 1}", "hd: 3")
    assert "in melee" in table.expect_refusal("attack golem with dart alongside Moth")
    table.do("cast zap", 5)
    table.table.undo()
    table.do("Moth: attack golem with dart", 5, 1)
    assert "already busy" in table.expect_refusal("attack golem alongside Moth")
    table.do("attack golem", 5, 5, 1)


def test_henchling_adds_one_hd_and_has_no_hd_penalty():
    henchling_sheet = "name: Nib, henchling: Δ8, hd: 4, attacks: {name: Jab, damage: 1}"
    table = create_table(golem_fields="hd: 4", extra_heroes=[henchling_sheet])
    table.do("Nib: attack golem", 5)
    table.do("attack golem", 5, 5, 1)
    table.do("attack golem", 5, 1)
    assert table["Golem"].hp == 13


def test_formation_sums_hd_of_conscious_members():
    table = create_table(golem_fields="count: 4, formation: true", setup_commands="end")
    assert "2 HD against 4" in table.do("attack golem 1", 5, 5, 1)
    table.table.undo()
    table.do("damage golem 2, golem 3 16")
    table.do("attack golem 1", 5, 1)


def test_formation_verb_creates_and_splits_formation():
    table = create_table(golem_fields="count: 3", setup_commands="end")
    table.do("formation golem 1, golem 2, golem 3")
    table.do("attack golem 1", 5, 5, 1)
    table.do("formation golem 2")
    table.do("attack golem 2", 5, 1)


@pytest.mark.parametrize(("options", "rolls"), [("", (5, 5)), ("monsters_gang_up: no", (5,))])
def test_monsters_in_melee_with_same_hero_sum_hd(options, rolls):
    table = create_table(golem_fields="count: 3", options=options)
    table.do("Moth: attack golem 1", 5, 1)
    table.do("attack golem 2", *rolls, 1)


def test_cover_grants_advantage_only_on_ranged_attacks():
    table = create_table("conditions: cover")
    table.do("attack golem with dart", 19, 12, 4)
    table.table.undo()
    table.do("attack golem", 12, 4)


def test_surprise_grants_advantage_only_in_first_round():
    table = create_table(golem_fields="surprised: true")
    table.do("attack golem", 19, 12, 1)
    table.do("end")
    table.do("declare")
    table.do("attack golem", 12, 1)


def test_shield_grants_advantage_only_if_all_threats_are_missiles():
    table = create_table(
        "shield: true", "attacks_per_round: 2", setup_commands="attack Pell with spit"
    )
    table.do("Pell: attack golem", 19, 12, 1)
    table.table.undo()
    table.do("attack Pell with claw")
    table.do("Pell: attack golem", 12, 1)


def test_ability_advantage_is_consumed_and_cancels_disadvantage():
    effect = "effect: {advantage: attack, once: yes}"
    table = create_table(
        f"abilities: {{name: Backstab, cost: free, target: self, {effect}}}", "hd: 3"
    )
    table.do("use backstab")
    assert table.acting == ["Pell", "Moth"]
    table.do("attack golem with advantage", 12, 1)
    assert table["Pell"].conditions == []


def test_blinded_monster_grants_target_advantage():
    table = create_table(golem_fields="conditions: blinded")
    assert "advantage: the foe's attack" in table.do("check int", 19, 12)


@pytest.mark.parametrize(
    ("stat", "expected_probabilities"), [(10, (0.5, 0.75, 0.25)), (12, (0.6, 0.84, 0.36))], ids=str
)
def test_check_probabilities_match_advantage(stat, expected_probabilities):
    fight = create_started_fight(f"str: {stat}")

    def is_check_successful(roller, advantages, disadvantages):
        fight.roller = roller
        outcome = checks.roll_check(
            fight.rules,
            fight.fighters[0],
            "str",
            roll_mask=0,
            advantages=advantages,
            disadvantages=disadvantages,
        )
        return outcome >= SUCCESS

    advantage_counts = ((0, 0), (1, 0), (0, 1))
    for (advantages, disadvantages), expected in zip(
        advantage_counts, expected_probabilities, strict=True
    ):
        roll_check = partial(
            is_check_successful, advantages=advantages, disadvantages=disadvantages
        )
        outcomes = FaceEnumerator().enumerate_outcomes(roll_check)
        actual = sum(probability for probability, is_success in outcomes if is_success)
        assert actual == pytest.approx(expected)


def create_started_fight(sheet, options=""):
    text = f"rules: macchiato\noptions: {{{options}}}\nheroes: [{{name: A, {sheet}}}]\nmonsters: B"
    fight = fracas.loads(text).create_fight()
    reset_and_start_fight(fight)
    return fight


def test_armor_pool_is_rolled_once_and_absorbs_before_hp():
    table = create_table("armor: Δ8", "attacks_per_round: 2")
    table.do("attack golem", 19, 4, 6, 5)
    assert (table["Pell"].hp, table["Pell"].budget["armor_pool"]) == (17, 0)
    table.do("hit Pell 2")
    assert table["Pell"].hp == 15


def test_low_armor_roll_absorbs_its_value_and_steps_die_down():
    table = create_table("armor: dR4")
    table.do("hit Pell 5", 3)
    assert (table["Pell"].hp, table["Pell"].budget["armor"]) == (18, "gone")
    table.do("step up armour of Pell")
    assert table["Pell"].budget["armor"] == "Δ4"


def test_critical_doubles_damage_before_monster_armor():
    table = create_table(golem_fields="armor: ∆6")
    table.do("attack golem", 1, 4, 5)
    assert table["Golem"].hp == 13


@pytest.mark.parametrize(
    ("spell_fields", "options"),
    [("ignores_armor: yes", ""), ("", "armor_stops_spells: no"), ("", "monster_armor: no")],
)
def test_ignores_armor_field_and_options_bypass_armor(spell_fields, options):
    table = create_table(
        f"abilities: {{name: Zap, spell: yes, damage: 5, {spell_fields}}}", "armor: d6", options
    )
    table.do("cast zap", 5)
    assert table["Golem"].hp == 11


def test_shield_is_offered_after_damage_roll_and_negates_one_attack():
    table = create_table("shield: true, armor: Δ6", "attacks_per_round: 2")
    table.do("attack golem", 19, 6)
    assert "stop 6 damage" in table.view.questions[0].text
    table.do("shield", 5, 4)
    assert (table["Pell"].hp, table["Pell"].budget["shield"]) == (19, False)


def test_shield_is_not_offered_against_unblockable_attack():
    gas_ability = "abilities: {name: Gas, damage: d4, unblockable: true}"
    table = create_table("shield: true", gas_ability, setup_commands="use gas on Pell; end")
    table.do("attack golem", 19, 4)
    assert table["Pell"].hp == 16


@pytest.mark.parametrize(
    ("face", "expected_conditions"),
    [(1, ["fled"]), (2, ["retreating"]), (4, []), (8, ["doubling down"])],
)
def test_damage_of_half_max_hp_triggers_morale_roll(face, expected_conditions):
    table = create_table(golem_fields="morale: Δ8")
    table.do("Moth: attack golem", 5, 8, face)
    assert table["Golem"].conditions == expected_conditions


def test_low_damage_triggers_morale_only_if_critical_and_once_per_round():
    table = create_table(golem_fields="morale: Δ8")
    table.do("attack golem", 5, 7)
    table.table.undo()
    table.do("attack golem", 1, 1, 5)
    table.do("attack golem", 1, 1)


def test_retreating_monster_cancels_attack_and_leaves_at_round_end():
    table = create_table(golem_fields="morale: Δ8")
    table.do("morale golem", 3)
    table.do("attack golem", 19)
    assert (table["Pell"].hp, table.view.over) == (20, False)
    table.do("end")
    assert table.view.winner == "heroes"


def test_morale_is_skipped_when_doubling_down_or_without_die():
    table = create_table(golem_fields="morale: Δ4")
    table.do("morale golem", 4)
    table.do("attack golem", 1, 4)
    assert "fearless" in create_table().expect_refusal("morale golem")


def test_intimidation_and_flashy_spell_trigger_morale_roll():
    table = create_table(
        "abilities: {name: Flare, spell: yes, flashy: yes, temp_hp: 1}", "morale: Δ8"
    )
    table.do("cast flare", 5, 5)
    table.do("intimidate golem", 12, 1)
    assert table.view.winner == "heroes"


@pytest.mark.parametrize(("options", "expected_die"), [("", "Δ8"), ("shared_morale: yes", "Δ6")])
def test_morale_die_is_per_monster_unless_shared_morale_is_set(options, expected_die):
    table = create_table(golem_fields="count: 2, morale: Δ8", options=options)
    table.do("morale golem 1", 1)
    assert (table["Golem 2"].budget["morale"], table["Golem 2"].conditions) == (expected_die, [])


def test_simulation_counts_routs_and_reports_morale_caveat():
    results = fracas.simulate(fracas.load("sample:reading-room"), 300, seed=1)
    assert 0 < results.endings["heroes"]["by a rout"] < results.wins["heroes"]
    assert any("Morale follows Fracas's own table" in caveat for caveat in results.caveats)


def test_weapon_with_exhausted_risk_die_is_refused():
    table = create_table(weapons="{name: Torch, damage: Δ4}")
    table.do("attack golem", 5, 3)
    table.do("end")
    table.do("declare")
    assert table["Golem"].hp == 13
    assert "risk die is gone" in table.expect_refusal("attack golem")


def test_ammunition_adds_to_damage_and_is_rolled_after_fight():
    table = create_table("food: Δ6", weapons="{name: Bow, damage: d6, range: 60, ammo: Δ8}")
    table.do("attack golem with extra ammo", 5, 2, 3)
    assert (table["Golem"].hp, table["Pell"].budget["Bow ammo"]) == (11, "Δ6")
    table.do("damage Pell 9")
    table.do("damage golem 11", 2)
    assert (table["Pell"].budget["Bow ammo"], table["Moth"].budget["Bow ammo"]) == ("Δ4", "Δ8")
    table.do("Pell: eat", 5)
    assert table["Pell"].hp == 16
    assert "every couple of hours" in table.expect_refusal("Pell: eat")


@pytest.mark.parametrize(
    ("step_down_threshold", "expected_means"),
    [(3, (4 / 3, 10 / 3, 6, 28 / 3, 40 / 3)), (2, (2, 5, 9, 14, 20)), (1, (4, 10, 18, 28, 40))],
)
def test_risk_die_lifetimes_match_published_values(step_down_threshold, expected_means):
    fight = create_started_fight("armor: Δ4", f"steps_down_on: {step_down_threshold}")
    owner = fight.fighters[0]

    def roll_and_get_die_size(roller):
        fight.roller = roller
        risk.set_die_size(owner, "armor", sides)
        risk.roll_risk_die(fight.rules, owner, "armor")
        return risk.get_die_size(owner, "armor")

    lifetime = variance = 0
    deviations = []
    for sides, expected_mean in zip(reversed(RISK_DIE_SIZES), expected_means, strict=True):
        size_distribution = list(FaceEnumerator().enumerate_outcomes(roll_and_get_die_size))
        assert {size for _, size in size_distribution} == {sides, sides - 2 if sides > 4 else 0}
        step_down_probability = sum(
            probability for probability, size in size_distribution if size != sides
        )
        lifetime += 1 / step_down_probability
        variance += (1 - step_down_probability) / step_down_probability**2
        deviations.append(round(sqrt(variance), 2))
        assert lifetime == pytest.approx(expected_mean)
    assert step_down_threshold != 3 or deviations == [0.67, 1.56, 2.62, 3.83, 5.16]
