"""Manual rolls, entered as faces, totals or the output of a forum's dice roller."""

import pytest
from helpers import create_scripted_table

import fracas
from fracas.testing.scripted import Scripted

SWORD_ATTACK = "attacks: {name: Sword, bonus: 5, damage: 1d8+1}"


def start_duel(hero_fields=""):
    """Start a fight in which Ada attacks with d20+5 against AC 14, for 1d8+6 damage."""
    return create_scripted_table(
        "passes",
        [f"name: Ada, hp: 30, ac: 12, {SWORD_ATTACK}, {hero_fields}"],
        ["name: Orc, hp: 40, ac: 14"],
        15,
        5,
    )


def test_faces_are_requested_per_roll_and_logged_as_manual():
    table = start_duel("dice: faces")
    table.do("attack orc")
    assert "attack: 1d20" in table.view.questions[0].text
    assert "no face 21" in table.expect_refusal("21")
    assert "[9], typed in" in table.do("9")
    table.do("4")
    assert table["Orc"].hp == 30


def test_manual_total_includes_sheet_bonuses():
    table = start_duel("dice: totals")
    table.do("attack orc")
    assert "cannot come to 5" in table.expect_refusal("5")
    assert "typed as a total" in table.do("14")
    assert "1d8+1+5" in table.view.questions[0].text
    table.do("10")
    assert table["Orc"].hp == 30


def test_total_implying_natural_20_is_critical():
    table = start_duel()
    assert "critically" in table.do("attack orc rolled attack 25, damage 22")
    assert table["Orc"].hp == 18


@pytest.mark.parametrize(
    "roll_text",
    [
        "9 4",
        "attack 14, damage 10",
        "damage: 10; to hit: 14",
        "Sword 14 and sword damage 10",
        "attack [9], dmg [4]",
        "Attack: 1d20 + 5 ⇒ (9) + 5 = 14 Damage: 1d8 + 6 ⇒ (4) + 6 = 10",
        "**To Hit**: 1d20 (9) + 5 = `14` **Damage**: 1d8 (4) + 6 [slashing] = `10`",
        "attack 1d20+5 = 14, damage 1d8+6 = 10",
    ],
)
def test_rolled_clause_accepts_common_formats(roll_text):
    table = start_duel()
    table.do(f"attack orc rolled {roll_text}")
    assert table["Orc"].hp == 30


def test_damage_roll_for_miss_is_logged_as_unused():
    assert "damage 10 was not needed" in start_duel().do("attack orc rolled attack 8, damage 10")


def test_forum_roll_with_mismatched_bonus_is_rejected():
    assert "adds +7" in start_duel().expect_refusal(
        "attack orc rolled Attack: 1d20+7 ⇒ (9) + 7 = 16"
    )


def test_unused_labeled_face_is_not_applied_to_later_roll():
    table = start_duel()
    assert "attack 2 was not needed" in table.do("attack orc rolled attack [9, 2], damage [4]")
    assert table["Orc"].hp == 30


def test_roll_answer_automates_one_roll_and_dice_command_automates_all():
    table = start_duel("dice: faces").table
    table.do("attack orc")
    table.do("roll")
    assert table.read_last_step().rolled_dice[0][::2] == [20, 0]
    table.undo()
    table.do("dice rolled", player="Ada")
    assert table.show().questions == [] and table.show()["Ada"].budget["actions"] == 0


def test_initiative_is_requested_simultaneously_and_answered_in_any_order():
    table = Scripted("""
        rules: nimble
        table: {dice: totals}
        heroes: [{name: A, dex: 2, attacks: []}, {name: B, attacks: []}, {name: C, attacks: []}]
        monsters: Orc
    """)
    assert list(table.open_questions) == ["A", "B", "C"]
    assert "could be 'A: 12'" in table.expect_refusal("12")
    table.do("20", player="C")
    table.do("A: 10")
    assert list(table.open_questions) == ["B"]
    table.do("9")
    assert [table[name].budget["actions"] for name in "ABC"] == [2, 1, 3]


def test_area_saves_are_requested_simultaneously():
    heroes = [f"name: {name}, hp: 20, dice: faces, {SWORD_ATTACK}" for name in ("A", "B")]
    fire_ability = "abilities: {name: Fire, targets: all, damage: 6, save: dex, dc: 10, half: true}"
    table = create_scripted_table("passes", heroes, [f"name: Orc, {fire_ability}"], 2, 3, 19)
    table.do("use fire")
    table.do("B: 15")
    assert list(table.open_questions) == ["A"]
    table.do("2")
    assert (table["A"].hp, table["B"].hp) == (14, 17)


@pytest.mark.parametrize("answers", [("6", "6", "2"), ("6 6", "2"), ("6 6 2",)])
@pytest.mark.parametrize(
    ("rules", "weapon", "dice"), [("nimble", "", (20,)), ("flarefall", "ap: 3", ())]
)
def test_each_exploding_die_is_requested(rules, weapon, dice, answers):
    hero = f"name: Ada, dice: faces, attacks: {{name: Club, damage: 1d6, {weapon}}}"
    table = create_scripted_table(rules, [hero], ["name: Orc"], *dice)
    table.do("attack orc")
    for answer in answers:
        assert list(table.open_questions) == ["Ada"]
        table.do(answer)
    assert (table.open_questions, table.get_fighter("Orc").damage_taken) == ({}, 14)


def test_total_is_rejected_for_roll_with_primary_die():
    table = create_scripted_table(
        "nimble", ["name: Ada, attacks: {name: Maul, damage: 2d6+1}"], ["name: Orc"], 20
    )
    assert "faces from left to right" in table.expect_refusal("attack orc rolled damage 8")
    table.do("attack orc rolled damage [6, 1, 3]")
    assert table.get_fighter("Orc").damage_taken == 11


def test_player_cannot_set_dice_mode_of_uncontrolled_fighter():
    with pytest.raises(fracas.AgainstTheRules):
        start_duel().table.do("dice orc faces", player="Ada")


@pytest.mark.parametrize(
    ("faces", "expected"), [("3 4", "], typed in"), ("3", "], partly typed in")]
)
def test_log_distinguishes_partly_manual_roll(faces, expected):
    encounter = fracas.loads(
        """
        rules: nimble
        heroes: {name: Ayla, hp: 9, attacks: {name: Maul, damage: 2d6}}
        monsters: {name: Ogre, hp: 50}
        """
    )
    events = fracas.start(encounter, seed=1).do(f"attack ogre rolled {faces}")
    assert expected in events[0].text
