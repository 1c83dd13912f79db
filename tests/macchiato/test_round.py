"""The five steps of a Macchiato Monsters round, and the single roll of a hero's turn."""

import pytest
from helpers import create_scripted_table, get_validation_errors

STATS = "str: 12, dex: 11, con: 10, int: 9, wis: 8, cha: 7"
HERO_ATTACKS = "[{name: Sabre, damage: d8}, {name: Dart, damage: d4, range: 20}]"
MONSTER_ATTACKS = "[{name: Claw, damage: d6}, {name: Spit, damage: d4, range: 20}]"


def create_table(
    pell_fields="", golem_fields="", options="", extra_heroes=(), extra_monsters=(), hd=1
):
    heroes = [
        f"name: {name}, hp: 20, {STATS}, attacks: {HERO_ATTACKS}" for name in ("Pell", "Moth")
    ]
    heroes = [f"{heroes[0]}, {pell_fields}", heroes[1], *extra_heroes]
    monsters = [
        f"name: Golem, hp: 40, hd: {hd}, attacks: {MONSTER_ATTACKS}, {golem_fields}",
        *extra_monsters,
    ]
    return create_scripted_table("macchiato", heroes, monsters, options=options)


def test_gm_declares_before_heroes_act_without_initiative():
    table = create_table()
    assert (table.view.round, table.acting) == (1, ["Golem"])
    assert "GM declares first" in table.expect_refusal("Pell: attack golem")
    table.do("attack Moth")
    assert (table["Moth"].hp, table.table.show("Pell")["Golem"].plans) == (20, ["Claw on Moth"])
    table.do("end")
    assert table.acting == ["Pell", "Moth"]


@pytest.mark.parametrize(
    "command",
    ["declare Moth", "Golem: declare attack Moth", "declare golem attacks Moth with claw"],
)
def test_declare_accepts_equivalent_syntaxes(command):
    table = create_table()
    table.do(command)
    assert table["Golem"].plans == ["Claw on Moth"]


def test_bare_declare_assigns_default_attacks_to_undeclared_monsters():
    table = create_table(
        extra_monsters=["name: Rat, attacks_per_round: 2, attacks: {name: Nip, damage: 1}"]
    )
    table.do("damage Moth 1")
    table.do("declare Pell")
    table.do("declare")
    assert (table["Golem"].plans, table["Rat"].plans) == (["Claw on Pell"], ["Nip on Moth"] * 2)
    assert table.acting == ["Pell", "Moth"]


def test_declaration_can_add_freeform_stakes():
    table = create_table()
    table.do('declare "it will drag you under"')
    table.do("declare Pell")
    assert table["Golem"].plans == ["Claw on Pell", "it will drag you under"]
    assert "declared all" in table.expect_refusal("declare Moth")
    assert "only the GM" in table.expect_refusal("declare", player="Pell")


def test_hero_can_act_once_all_monsters_have_declared():
    table = create_table()
    table.do("declare Pell")
    table.do("Moth: attack golem", 5, 3)
    assert table.acting == ["Pell"]


def test_heroes_act_once_in_any_order_before_next_round():
    table = create_table()
    table.do("declare")
    table.do("Moth: attack golem", 5, 3)
    assert "had its turn" in table.expect_refusal("Moth: attack golem")
    table.do("attack golem", 5, 3)
    assert (table.view.round, table.acting, table["Golem"].hp) == (2, ["Golem"], 34)


def test_success_deals_damage_and_avoids_every_declared_attack():
    table = create_table(golem_fields="attacks_per_round: 2")
    table.do("declare")
    table.do("attack golem", 12, 7)
    table.do("end")
    assert (table["Pell"].hp, table["Golem"].hp, table.view.round) == (20, 33, 2)


@pytest.mark.parametrize(
    ("options", "dice", "expected_hp"),
    [("", (2, 3), 15), ("failure_takes_every_attack: no", (2,), 18)],
)
def test_failure_takes_every_declared_attack(options, dice, expected_hp):
    table = create_table(golem_fields="attacks_per_round: 2", options=options)
    table.do("declare")
    table.do("attack golem", 13, *dice)
    assert (table["Pell"].hp, table["Golem"].hp) == (expected_hp, 40)


def test_failure_without_declared_attacks_deals_no_damage():
    table = create_table()
    table.do("declare")
    table.do("Moth: attack golem", 19)
    assert table["Moth"].hp == 20


def test_missile_attack_rolls_under_dex():
    table = create_table()
    table.do("declare")
    table.do("Moth: attack golem with dart", 12)
    table.do("attack golem with dart", 11, 4)
    assert table["Golem"].hp == 36


@pytest.mark.parametrize(("stat", "score"), [entry.split(": ") for entry in STATS.split(", ")])
def test_check_with_any_stat_resolves_declared_attacks(stat, score):
    table = create_table()
    table.do("declare")
    table.do(f"check {stat} to tip the shelf", int(score))
    assert (table["Pell"].hp, table.acting) == (20, ["Moth"])
    table.table.undo()
    table.do(f"check {stat}", int(score) + 1, 6)
    assert table["Pell"].hp == 14


def test_missing_stat_prompts_for_outcome():
    table = create_scripted_table("macchiato", ["name: Pell"], ["name: Golem"])
    table.do("end")
    table.do("check int", 9)
    assert "succeeds" in table.do("success")


@pytest.mark.parametrize(("options", "multiplier"), [("", 2), ("criticals: no", 1)])
def test_natural_1_doubles_damage_dealt_and_20_doubles_damage_taken(options, multiplier):
    table = create_table(options=options)
    table.do("declare")
    table.do("Moth: attack golem", 1, 4)
    table.do("attack golem", 20, 3)
    assert (table["Golem"].hp, table["Pell"].hp) == (40 - 4 * multiplier, 20 - 3 * multiplier)


def test_extra_attacks_share_roll_unless_roll_for_each_attack_is_set():
    table = create_table("attacks_per_round: 2")
    table.do("declare")
    table.do("attack golem", 5, 3, 4)
    assert table["Golem"].hp == 33
    table = create_table("attacks_per_round: 2", options="roll_for_each_attack: yes")
    table.do("declare")
    table.do("attack golem", 5, 3, 15)
    assert table["Golem"].hp == 37


@pytest.mark.parametrize(
    ("options", "dice", "expected_hp"),
    [("", (), 20), ("fallen_monsters_still_strike: yes", (6,), 14)],
)
def test_defeated_monster_does_not_attack_by_default(options, dice, expected_hp):
    table = create_table(extra_monsters=["name: Rat, hp: 9"], options=options)
    table.do("declare")
    table.do("damage golem 39")
    table.do("Moth: attack golem", 5, 1)
    table.do("attack rat", 15, *dice)
    assert table["Pell"].hp == expected_hp


@pytest.mark.parametrize(("weapon", "score"), [("claw", 12), ("spit", 11)])
def test_idle_hero_defends_in_step_four_without_dealing_damage(weapon, score):
    table = create_table()
    table.do(f"attack Pell with {weapon}")
    table.do("end")
    table.do("next", score)
    assert (table["Pell"].hp, table["Golem"].hp, table.view.round) == (20, 40, 2)
    table.table.undo()
    table.do("next", score + 1, 4)
    assert table["Pell"].hp == 16


def test_idle_monster_can_act_in_step_four():
    table = create_table()
    table.do("declare nothing")
    table.do("end")
    table.do("next")
    assert (table.acting, table.view.phase) == (["Golem"], "what is left")
    table.do("attack Moth")
    table.do("end", 13, 5)
    assert (table["Moth"].hp, table.view.round) == (15, 2)


def test_monster_with_removed_target_retargets_only_in_step_four():
    table = create_table()
    table.do("declare")
    table.do("remove Pell")
    assert "top of the round" in table.expect_refusal("Golem: attack Moth")
    table.do("attack golem", 19)
    table.do("declare", 13, 2)
    assert table["Moth"].hp == 18


def test_disabling_idle_monsters_act_skips_step_four():
    table = create_table(options="idle_monsters_act: no")
    table.do("end")
    table.do("next")
    assert table.view.round == 2


def test_monster_support_ability_resolves_in_step_four():
    table = create_table(golem_fields="abilities: {name: Patch, heal: d6}")
    table.do("damage golem 9")
    table.do("declare use patch")
    table.do("end")
    table.do("next", 5)
    assert table["Golem"].hp == 36


def test_attacks_between_monsters_are_rolled_in_step_four():
    table = create_table(
        extra_monsters=[
            "name: Guard, side: heroes, hp: 9, hd: 3, attacks: {name: Pike, damage: d8}"
        ]
    )
    table.do("Guard: attack golem")
    table.do("Golem: attack guard")
    table.do("end")
    table.do("next", 9, 12, 8)
    assert (table["Golem"].hp, table.get_fighter("Guard").damage_taken) == (32, 0)


def test_round_waits_for_gm_when_no_creature_can_act():
    table = create_table(extra_monsters=["name: Guard, side: heroes"])
    table.do("condition Golem, Guard stunned")
    table.do("remove Pell, Moth")
    table.do("end")
    assert (table.view.round, table.acting) == (2, ["Golem", "Guard"])


BOLT_ABILITY = "abilities: {name: Bolt, spell: true, damage: d10, range: 30}"


def test_spell_cost_is_paid_first_and_spell_resolves_on_success():
    table = create_table(f"casts_with: wis, {BOLT_ABILITY}")
    table.do("declare")
    table.do("cast bolt", 8, 10)
    assert (table["Pell"].hp, table["Golem"].hp) == (17, 30)
    table.table.undo()
    table.do("cast bolt", 9, 1)
    assert (table["Pell"].hp, table["Golem"].hp) == (16, 40)


@pytest.mark.parametrize(
    ("setup_command", "expected_reason"),
    [
        ("damage Pell 17", "to 0 HP"),
        ("condition Pell restrained", "restrained"),
        ("condition Pell silenced", "speech"),
    ],
)
def test_casting_is_refused_at_low_hp_or_when_restrained_or_silenced(
    setup_command, expected_reason
):
    table = create_table(BOLT_ABILITY)
    table.do("declare")
    table.do(setup_command)
    assert expected_reason in table.expect_refusal("cast bolt")


def test_spell_cost_uses_reagent_pool_before_hp_and_ignores_armor():
    table = create_table(f"armor: Δ8, reagent: Δ6, {BOLT_ABILITY}")
    table.do("declare")
    table.do("cast bolt with reagent", 5, 2, 1)
    table.do("end")
    table.do("declare")
    assert "first casting" in table.expect_refusal("cast bolt with reagent")
    table.do("cast bolt", 2, 1)
    assert table["Pell"].hp == 19


@pytest.mark.parametrize(("save_roll", "expected_conditions"), [(8, []), (9, ["stunned"])])
def test_enemy_spell_damages_on_failure_and_allows_save_against_condition(
    save_roll, expected_conditions
):
    table = create_table(
        golem_fields="abilities: {name: Hex, spell: yes, damage: d6, save: wis, condition: stunned}"
    )
    table.do("cast hex on Pell")
    table.do("Pell: attack golem", 13, 6, save_roll)
    assert (table["Pell"].hp, table["Pell"].conditions) == (14, expected_conditions)


def test_save_does_not_consume_turn():
    table = create_table()
    table.do("declare")
    table.do("save con", 19)
    assert (table["Pell"].hp, table.acting) == (20, ["Pell", "Moth"])


def test_flee_rolls_dex_and_failure_takes_declared_attacks():
    table = create_table()
    table.do("declare")
    table.do("flee", 12, 3)
    assert table["Pell"].hp == 17
    assert "may end up lost" in table.do("flee", 11)
    assert table["Moth"].conditions == ["fled"]
    assert "out of the fight" in table.expect_refusal("attack Moth")


def test_encumbrance_imposes_disadvantage_on_fleeing_until_dropped():
    table = create_table("encumbered: true")
    table.do("declare")
    table.do("flee", 2, 15, 1)
    table.table.undo()
    table.do("drop the chest")
    table.do("flee", 2)
    assert table["Pell"].conditions == ["fled"]


def test_chase_and_evade_roll_con_outside_fight():
    table = create_table()
    table.do("declare")
    assert "outside the fight" in table.expect_refusal("evade")
    table.do("flee", 2)
    assert "shakes off" in table.do("Pell: evade", 10)
    table.do("remove golem")
    assert "loses the trail" in table.do("Moth: chase", 11)


def test_hero_at_zero_hp_is_down_unless_death_at_zero_is_set():
    for options, expected_condition in (("", "down"), ("death_at_zero: yes", "dead")):
        table = create_table(options=options)
        table.do("damage Pell 99")
        assert table["Pell"].conditions == [expected_condition]


HENCHLING_SHEET = (
    "name: Nib, henchling: Δ6, serves: Pell, hp: 5, traits: wiry, attacks: {name: Jab, damage: d4}"
)


def test_henchling_has_own_turn_and_rolls_risk_die():
    table = create_table(extra_heroes=[HENCHLING_SHEET])
    table.do("declare Nib")
    table.do("Nib: attack golem", 4, 3, player="Pell")
    assert (table["Golem"].hp, table["Nib"].hp, table.acting) == (37, 5, ["Pell", "Moth"])


def test_henchling_low_roll_takes_declared_attacks_and_steps_die_down():
    table = create_table(extra_heroes=[HENCHLING_SHEET])
    table.do("declare Nib")
    table.do("Nib: attack golem", 3, 2)
    assert (table["Golem"].hp, table["Nib"].hp, table["Nib"].budget["risk"]) == (40, 3, "Δ4")


def test_idle_henchling_defends_in_step_four_and_flees_when_die_is_exhausted():
    table = create_table(extra_heroes=[HENCHLING_SHEET.replace("Δ6", "Δ4")])
    table.do("declare Nib")
    table.do("end")
    table.do("next", 1, 2)
    assert (table["Nib"].hp, table["Nib"].conditions) == (3, ["fled"])


def test_trait_grants_advantage_only_to_henchling():
    table = create_table("traits: brave", extra_heroes=[HENCHLING_SHEET])
    table.do("declare")
    assert "traits give no advantage" in table.expect_refusal("attack golem with trait brave")
    table.do("Nib: attack golem with trait wiry", 1, 5, 4)
    assert table["Golem"].hp == 36


def test_henchling_rolls_only_for_first_use_of_ability():
    table = create_table(extra_heroes=[f"{HENCHLING_SHEET}, abilities: {{name: Tea, temp_hp: 1}}"])
    table.do("declare Moth")
    table.do("Nib: use tea on Pell", 6)
    table.do("next", 2)
    table.do("declare Moth")
    table.do("Nib: use tea on Moth")
    assert table["Moth"].temp_hp == 1


@pytest.mark.parametrize(
    ("sheet", "expected_error"),
    [
        ("armor: 7", "not a risk die"),
        ("henchling: d6, serves: Foe", "Foe is not a hero"),
        ("abilities: {name: Hex, save: wis, dc: 12, condition: stunned}", "remove 'dc: 12'"),
        ("casts_with: str", "casts_with must be int, wis or cha, got 'str'"),
    ],
)
def test_invalid_sheet_reports_error(sheet, expected_error):
    assert expected_error in get_validation_errors("macchiato", f"name: Pell, {sheet}")
