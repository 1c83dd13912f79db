"""Initiative, passes and the action economy of `passes`, rule by rule."""

import pytest
from helpers import FaceEnumerator, create_scripted_table, get_validation_errors

import fracas
from fracas.engine.roster import reset_and_start_fight

COMBATANT_FIELDS = "hp: 30, ac: 10, attacks: {name: Club, bonus: 0, damage: 1d6}"


def create_table(
    *dice, ada_fields="", orc_fields="", options="", extra_heroes=(), extra_monsters=()
):
    heroes = [f"name: Ada, {COMBATANT_FIELDS}, {ada_fields}", *extra_heroes]
    return create_scripted_table(
        "passes",
        heroes,
        [f"name: Orc, {COMBATANT_FIELDS}, {orc_fields}", *extra_monsters],
        *dice,
        options=options,
    )


def play_round_and_list_actors(table):
    """Return the actor of each remaining turn in this round, leaving the last turn open."""
    actor_names, round_number = [], table.view.round
    while table.view.round == round_number:
        actor_names += table.acting
        table.table.do("end")
    table.table.undo()
    return actor_names


def test_initiative_is_dexterity_check_sorted_descending_each_round():
    table = create_table(10, 11, ada_fields="dex: 14")
    assert play_round_and_list_actors(table) == ["Ada", "Orc"]
    table.do("end", 1, 4)
    assert (table.view.round, play_round_and_list_actors(table)) == (2, ["Orc", "Ada"])


def test_initiative_tie_rerolls_without_changing_scores():
    table = create_table(20, 20, 7, 7, 3, 19)
    assert (table["Orc"].initiative, play_round_and_list_actors(table)) == (20, ["Orc", "Ada"])


@pytest.mark.parametrize(
    ("total", "expected_turn_count"),
    [(-4, 1), (20, 1), (21, 2), (30, 2), (31, 3), (40, 3), (41, 4), (50, 4)],
)
def test_first_pass_costs_20_initiative_and_later_passes_10(total, expected_turn_count):
    table = create_table(1, 2, ada_fields=f"initiative: {total - 1}")
    assert play_round_and_list_actors(table).count("Ada") == expected_turn_count


def test_each_pass_completes_in_initiative_order():
    table = create_table(
        15,
        19,
        2,
        ada_fields="initiative: 20",
        orc_fields="initiative: 5",
        extra_monsters=["name: Imp"],
    )
    assert play_round_and_list_actors(table) == ["Ada", "Orc", "Imp", "Ada", "Orc", "Ada"]


@pytest.mark.parametrize(
    ("bonus", "expected_mean"), [(0, 1), (3, 1.15), (5, 1.25), (10, 1.5), (11, 1.6)]
)
def test_mean_turn_count_matches_initiative_bonus(bonus, expected_mean):
    fight = fracas.loads(f"""
        rules: passes
        heroes: [{{name: A, initiative: {bonus}}}]
        monsters: [{{name: B, initiative: -99}}]
    """).create_fight()

    def count_hero_turns(roller):
        fight.roller = roller
        reset_and_start_fight(fight)
        fight.roller = type(roller)(0)
        turn_count = 0
        while fight.round == 1:
            turn_count += fight.rules.current_fighter.is_hero
            fight.rules.end_turn(fight.rules.current_fighter)
        return turn_count

    outcomes = FaceEnumerator().enumerate_outcomes(count_hero_turns)
    mean_turn_count = sum(probability * turn_count for probability, turn_count in outcomes)
    assert mean_turn_count == pytest.approx(expected_mean)


def test_initiative_bonus_on_20_option_grants_second_pass():
    table = create_table(20, 2, options="initiative_bonus_on_20: 1")
    assert play_round_and_list_actors(table).count("Ada") == 2


def test_three_sided_fight_continues_until_one_side_remains():
    table = create_table(15, 10, 5, extra_monsters=["name: Wolf, side: pack, hp: 5"])
    table.do("damage Orc 30")
    assert not table.view.over
    table.do("damage Wolf 5")
    assert table.view.winner == "heroes"


def test_summoned_creature_acts_from_next_initiative_roll():
    table = create_table(15, 10, ada_fields="abilities: {name: Call, summons: {name: Wisp, hp: 1}}")
    table.do("use call")
    assert play_round_and_list_actors(table) == ["Ada", "Orc"]
    table.do("end", 1, 2, 3)
    assert table.acting == ["Wisp 1"]


def test_turn_has_one_optional_action():
    table = create_table(15, 10)
    table.do("attack orc", 2)
    assert "no action left" in table.expect_refusal("attack orc")
    assert "not its turn" in table.expect_refusal("Orc: attack ada")
    table.do("end")
    table.do("end", 15, 10)


def test_bonus_action_requires_feature_and_is_limited_per_turn():
    table = create_table(
        15, 10, ada_fields="bonus_actions: dodge, abilities: {name: Nip, cost: bonus, heal: 1}"
    )
    assert "only a feature" in table.expect_refusal("dash as a bonus action")
    table.do("dodge as a bonus action")
    table.do("attack orc", 2)
    assert "no bonus action left" in table.expect_refusal("use nip")


def test_speech_and_first_interaction_are_free_and_second_costs_action():
    table = create_table(15, 10)
    table.do("say hold the door!")
    table.do("interact open the door")
    assert table["Ada"].budget["actions"] == 1
    table.do("interact draw a knife")
    assert table["Ada"].budget["actions"] == 0
    assert "none is left" in table.expect_refusal("interact close the door")


@pytest.mark.parametrize("command", ["object wind the winch", "improvise swing check dex dc 9"])
def test_object_use_and_improvising_cost_action(command):
    table = create_table(15, 10)
    table.do(command, *([9] if "check" in command else []))
    assert table["Ada"].budget["actions"] == 0


def test_reaction_is_unavailable_before_first_turn():
    table = create_table(15, 10)
    table.do("move away")
    assert not table.open_questions


def test_turn_resumes_after_reaction():
    table = create_table(15, 10)
    table.do("end")
    table.do("move away")
    table.do("attack", 10, 4)
    assert (table["Orc"].hp, table.acting, table["Orc"].budget["actions"]) == (26, ["Orc"], 1)


def test_reaction_refreshes_only_at_own_turn_start():
    table = create_table(15, 10)
    table.do("end")
    table.do("move away")
    table.do("attack", 2)
    table.do("end", 10, 15)
    table.do("move away")
    assert not table.open_questions
    table.do("end")
    assert table["Ada"].budget["reaction"]


def test_reaction_is_available_in_pass_without_turn():
    table = create_table(10, 20, orc_fields="initiative: 5")
    table.do("end")
    table.do("end")
    table.do("move away")
    assert (table.view.phase, list(table.open_questions)) == ("pass 2", ["Ada"])


def test_lethal_opportunity_attack_cancels_move():
    table = create_table(15, 10, 5, extra_monsters=["name: Imp"])
    table.do("end")
    table.do("damage Orc 29")
    table.do("move away")
    assert "moves away" not in table.do("attack", 10, 4)


def test_disengage_prevents_opportunity_attacks_for_one_turn():
    table = create_table(10, 20, orc_fields="initiative: 15")
    table.do("end")
    table.do("end")
    table.do("disengage")
    table.do("move away")
    assert not table.open_questions
    table.do("end")
    table.do("move away")
    assert list(table.open_questions) == ["Ada"]


def test_dash_doubles_movement_and_restricts_later_turns_to_movement():
    table = create_table(20, 10, ada_fields="initiative: 5")
    table.do("dash")
    assert table["Ada"].budget["movement"] == 60
    table.do("end")
    table.do("move away")
    table.do("attack", 2)
    table.do("end")
    assert (table.acting, table["Ada"].budget["reaction"]) == (["Ada"], True)
    assert "for moving only" in table.expect_refusal("attack orc")


def test_dash_is_refused_in_later_pass():
    table = create_table(20, 10, ada_fields="initiative: 5")
    table.do("end")
    table.do("end")
    assert "only in the first pass" in table.expect_refusal("dash")


def test_dash_skips_later_turns_when_movement_turns_are_disabled():
    table = create_table(
        20, 10, ada_fields="initiative: 5", options="dash_leaves_movement_turns: no"
    )
    table.do("dash")
    assert play_round_and_list_actors(table) == ["Ada", "Orc"]


def test_readied_action_is_offered_after_trigger_and_can_be_declined():
    table = create_table(15, 10, orc_fields="extra_attacks: 1")
    table.do("ready attack orc when orc attacks")
    table.do("end")
    table.do("attack ada", 10, 2)
    assert (table["Ada"].hp, table.open_questions) == (28, {"Ada": ["release", "no"]})
    table.do("no")
    table.do("attack ada", 2)
    table.do("release", 10, 6)
    assert (table["Orc"].hp, table["Ada"].budget["reaction"]) == (24, False)


def test_freeform_trigger_is_released_manually():
    table = create_table(15, 10)
    table.do("ready attack orc when the bell rings")
    table.do("end")
    table.do("Ada: release", 10, 6)
    assert table["Orc"].hp == 24


@pytest.mark.parametrize(("bonus", "dice"), [(0, (15, 10)), (10, ())])
def test_readied_action_expires_at_round_end_or_next_turn(bonus, dice):
    table = create_table(15, 10, ada_fields=f"initiative: {bonus}")
    table.do("ready attack orc when the bell rings")
    table.do("end")
    assert "lapses" in table.do("end", *dice)


CASTER_FIELDS = """slots: [2, 1], abilities: [
    {name: Zap, level: 1, damage: 1d6, upcast: {damage: 1d6}}, {name: Glow, level: 0, temp_hp: 1},
    {name: Quick, level: 0, cost: bonus action, temp_hp: 2},
    {name: Rite, level: 1, cost: 1 minute, heal: 9}]"""


def test_readied_spell_spends_slot_and_expires_with_concentration():
    table = create_table(15, 10, ada_fields=CASTER_FIELDS)
    assert "1 action" in table.expect_refusal("ready cast quick when orc moves")
    table.do("ready cast zap on orc when orc moves")
    table.do("end")
    table.do("attack ada", 10, 1, 9)
    assert (table["Ada"].budget["slots"], table["Ada"].conditions) == ([1, 1], [])


def test_each_spell_name_is_limited_to_once_per_round():
    table = create_table(20, 10, ada_fields=f"initiative: 5, {CASTER_FIELDS}")
    table.do("cast zap on orc", 3)
    table.do("cast quick")
    table.do("end")
    table.do("end")
    assert "only once a round" in table.expect_refusal("cast zap on orc at level 2")
    table.do("cast glow")
    table.do("end", 15, 1)
    table.do("cast zap on orc at level 2", 3, 4)
    assert (table["Orc"].hp, table["Ada"].budget["slots"]) == (20, [1, 0])


def test_one_minute_spell_resolves_in_tenth_round():
    table = create_table(15, 10, ada_fields=CASTER_FIELDS)
    table.do("damage Ada 10")
    table.do("cast rite")
    for _ in range(9):
        assert table["Ada"].hp == 20
        table.do("end")
        table.do("end", 15, 10)
    assert (table.view.round, table["Ada"].hp, table["Ada"].budget["slots"]) == (10, 29, [1, 1])


def test_surprise_requires_surprise_option():
    assert "no rule for surprise" in get_validation_errors("passes", "name: Ada, surprised: true")
    table = create_table(15, 10, ada_fields="surprised: true", options="surprise: true")
    assert play_round_and_list_actors(table) == ["Orc"]


def test_removing_last_actor_advances_exactly_one_round():
    table = create_table(15, 10, 5, extra_monsters=["name: Imp"])
    table.do("end")
    table.do("end")
    table.do("remove Imp", 15, 10)
    assert (table.view.round, table.acting) == (2, ["Ada"])


def test_effect_duration_follows_creature_when_initiative_is_tied():
    table = create_table(15, 15, 9, 2)
    table.do("condition Orc blinded until start of its next turn")
    assert (table.acting, table["Orc"].conditions) == (["Ada"], ["blinded"])
    table.do("end")
    assert table["Orc"].conditions == []
