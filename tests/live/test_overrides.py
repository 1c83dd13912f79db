"""The GM's verbs in every game, including bugs that are known from other combat trackers."""

import pytest
from helpers import EXAMPLES_DIRECTORY, create_map_table

import fracas
from fracas.rules import list_built_in_game_ids

BASE_FIELDS = "hp: 20, attacks: {name: Club, damage: 1d4}"
# Sheet fields that give the turn order A, B, C in every round.
TURN_ORDER_FIELDS = {
    "nimble": ("", "", ""),
    "passes": ("initiative: -20, ac: 9", "initiative: -40, ac: 9", "initiative: -60, ac: 9"),
    "flarefall": ("speed: 4", "speed: 3", "speed: 2"),
    "dicemob": ("initiative: 9", "initiative: 6", "initiative: 3"),
    "macchiato": ("str: 10", "", ""),
}
FIRST_TURN_FIELDS = {
    "passes": ", initiative -1",
    "flarefall": ", speed 5",
    "dicemob": ", initiative 12",
}
parametrize_games = pytest.mark.parametrize("rules", list_built_in_game_ids())
parametrize_games_with_turn_order = pytest.mark.parametrize(
    "rules", [game_id for game_id in TURN_ORDER_FIELDS if game_id != "macchiato"]
)


def start_fight(rules, path=None, extra_monsters=""):
    base_fields = BASE_FIELDS.replace("Club", "Club, bonus: 0" if rules == "passes" else "Club")
    sheet_a, sheet_b, sheet_c = (
        f"{{name: {name}, {base_fields}, {order_fields}}}"
        for name, order_fields in zip("ABC", TURN_ORDER_FIELDS[rules], strict=True)
    )
    text = f"rules: {rules}\nheroes: [{sheet_a}]\nmonsters: [{sheet_b}, {sheet_c}{extra_monsters}]"
    return fracas.start(fracas.loads(text), path, seed=1)


def run_commands_and_get_view(table, *commands):
    for command in commands:
        table.do(command)
    return table.show()


def list_log_headings(table):
    return [event.text for event in table.log() if event.is_heading]


@parametrize_games_with_turn_order
def test_removing_last_actor_advances_one_round(rules):
    view = run_commands_and_get_view(start_fight(rules), "end", "end", "remove C")
    assert (view.round, view.acting) == (2, ["A"])


@parametrize_games_with_turn_order
def test_adding_faster_fighter_keeps_current_turn(rules):
    table = start_fight(rules)
    table.do("end")
    initial_headings = list_log_headings(table)
    view = run_commands_and_get_view(
        table, f"add Wolf hp 5{FIRST_TURN_FIELDS.get(rules, ', acts first')}"
    )
    assert (view.acting, list_log_headings(table)) == (["B"], initial_headings)
    assert run_commands_and_get_view(table, "jump wolf").acting == ["Wolf"]


@pytest.mark.parametrize("rules", FIRST_TURN_FIELDS)
def test_round_starts_with_first_active_fighter(rules):
    table = start_fight(rules)
    view = run_commands_and_get_view(
        table, f"add Wolf hp 5{FIRST_TURN_FIELDS[rules]}", "damage wolf 99", "end", "end", "end"
    )
    assert (view.round, view.acting) == (2, ["A"])


@parametrize_games_with_turn_order
def test_effect_expires_at_start_of_owner_turn(rules):
    table = start_fight(rules)
    view = run_commands_and_get_view(table, 'condition C "hex" until start of its next turn', "end")
    assert view["C"].conditions
    view = run_commands_and_get_view(table, "end")
    assert (view.round, view["C"].conditions) == (1, [])
    run_commands_and_get_view(table, 'condition C "hex" until start of its next turn')
    assert run_commands_and_get_view(table, "end", "end")["C"].conditions == ["hex"]
    assert run_commands_and_get_view(table, "end")["C"].conditions == []


@pytest.mark.parametrize("rules", ["flarefall", "dicemob"])
def test_duration_tracks_fighter_not_tied_initiative(rules):
    table = start_fight(rules)
    run_commands_and_get_view(
        table, "set C speed 3" if rules == "flarefall" else "set C initiative 6"
    )
    run_commands_and_get_view(
        table, 'condition C "hex" until start of its next turn', "end", "B: begin"
    )
    assert table.show()["C"].conditions == ["hex"]
    assert run_commands_and_get_view(table, "end")["C"].conditions == []


@parametrize_games_with_turn_order
@pytest.mark.parametrize("removal_command", ["remove B", "damage B 999"])
def test_effect_expires_at_turn_of_removed_fighter(rules, removal_command):
    table = start_fight(rules)
    view = run_commands_and_get_view(
        table, 'condition A "hex" until start of B\'s next turn', removal_command
    )
    assert view["A"].conditions
    assert run_commands_and_get_view(table, "end")["A"].conditions == []


@parametrize_games
def test_labels_are_unique_and_stable(rules):
    table = start_fight(rules, extra_monsters=", {name: K, count: 3, hp: 5}")
    view = run_commands_and_get_view(
        table, "remove K 2", "add K", "rename K 4 to Kevin", "add 2 Ks", "add B"
    )
    assert [combatant.name for combatant in view.combatants][3:] == [
        "K 1",
        "K 3",
        "Kevin",
        "K 5",
        "K 6",
        "B 2",
    ]
    with pytest.raises(fracas.BadInput, match="never used twice"):
        table.do("rename Kevin to k 2")
    with pytest.raises(fracas.Ambiguous):
        table.do("add K 7")


@parametrize_games_with_turn_order
def test_player_turn_marker_stays_on_last_visible_fighter(rules):
    table = start_fight(rules)
    assert run_commands_and_get_view(table, "hide C", "end", "end").acting == ["C"]
    assert table.show("A").acting == ["B"]


@parametrize_games
def test_every_override_persists_and_is_undoable(rules, tmp_path):
    commands = (
        *("hide C", "rename B to Boss", "note Rain", "secret A trap", "add Wolf hp 9 side wild"),
        *("add hero Kit hp 7", "side Boss heroes", "set Wolf, Boss hp 4", "set A max hp 33"),
        *("grant A advantage", 'condition Kit "hex" for 2 rounds', "health numbers"),
        *("dice A faces", "order A never", "finish wild", "resume"),
    )
    table = start_fight(rules, tmp_path / "f")
    for command in commands:
        previous_step = table.read_last_step()
        table.do(command)
        expected_output = table.show(), table.log()
        table.undo()
        assert table.read_last_step() == previous_step
        table.redo()
        while table.show().questions:
            table.do("no")
            expected_output = table.show(), table.log()
        table = fracas.resume(tmp_path / "f")
        assert (table.show(), table.log()) == expected_output
    player_view = table.show("A")
    assert {
        combatant.name: (combatant.side, combatant.hp, combatant.max_hp)
        for combatant in player_view.combatants
    } == {
        "A": ("heroes", 33, 33),
        "Boss": ("heroes", 4, 20),
        "Wolf": ("wild", 4, 9),
        "Kit": ("heroes", 7, 7),
    }
    assert "Rain" in str(table.log("A")) and "trap" not in str(table.log("A"))


@parametrize_games
def test_undo_of_absorbed_damage_restores_hp(rules):
    table = start_fight(rules)
    assert (
        run_commands_and_get_view(table, "set B absorb fire", "set B hp 18", "damage B 9 fire")[
            "B"
        ].hp
        == 20
    )
    table.undo()
    assert table.show()["B"].hp == 18


def test_undo_reverts_extra_turns_in_order():
    text = "{rules: passes, heroes: {name: A, attacks: []}, monsters: {name: Boss, initiative: 20}}"
    table = fracas.start(fracas.loads(text), dice=[5, 15])
    turns = [
        (view.acting, view.phase)
        for view in (table.show(), *(run_commands_and_get_view(table, "end") for _ in range(3)))
    ]
    assert [acting for acting, _ in turns] == [["Boss"], ["A"], ["Boss"], ["Boss"]]
    for turn in reversed(turns[:-1]):
        table.undo()
        assert (table.show().acting, table.show().phase) == turn


@parametrize_games
def test_negative_damage_is_clamped_to_zero(rules):
    table = start_fight(rules)
    table.do("set B hp 10")
    table.do("damage B 1d6 + -3", [1])
    assert table.show()["B"].hp == 10


@parametrize_games_with_turn_order
def test_swap_skip_and_jump_change_turn_order(rules):
    table = start_fight(rules)
    assert run_commands_and_get_view(table, "swap A and C").acting == ["C"]
    assert run_commands_and_get_view(table, "skip B", "end").acting == ["A"]
    with pytest.raises(fracas.AgainstTheRules, match="cannot swap"):
        table.do("swap A and C")
    view = run_commands_and_get_view(table, "jump B")
    assert (view.round, view.acting) == (2, ["B"])
    assert run_commands_and_get_view(table, "skip").acting == ["C"]


@parametrize_games
def test_gm_can_finish_and_resume_fight(rules):
    table = start_fight(rules)
    assert run_commands_and_get_view(table, "end the fight", "heal A 1", "remove B").over
    view = run_commands_and_get_view(table, "resume", "remove C")
    assert (view.over, view.winner) == (True, "heroes")
    assert run_commands_and_get_view(table, "resume").acting == ["A"]
    assert run_commands_and_get_view(table, "add Wolf 3", "remove wolf").over


@parametrize_games
def test_added_bestiary_creature_is_simulated(rules):
    table = start_fight(rules)
    name = {"nimble": "mudlark", "passes": "tomb robber"}.get(rules, "B")
    view = run_commands_and_get_view(table, f"add 2 {name}s", "set A hp 1")
    assert [combatant.name for combatant in fracas.simulate(table, 5).combatants] == [
        combatant.name for combatant in view.combatants
    ]
    with pytest.raises(fracas.BadInput, match="no bestiary has 'Grue'"):
        table.do("add Grue")


def test_add_reads_encounter_bestiary(tmp_path):
    (tmp_path / "own.yaml").write_text("- {name: Grue, hp: 13}")
    text = (EXAMPLES_DIRECTORY / "nimble-duel.yaml").read_text()
    (tmp_path / "e.yaml").write_text(f"{text}\nbestiary: own.yaml")
    fracas.start(fracas.load(tmp_path / "e.yaml"), tmp_path / "f")
    fracas.resume(tmp_path / "f").do("add grue")
    (tmp_path / "own.yaml").unlink()
    assert fracas.resume(tmp_path / "f").show()["Grue"].hp == 13


def test_add_on_map_requires_valid_square():
    table = create_map_table("nimble", "..#..", ["name: A, at: A1"], ["name: B, at: E1"], 20)
    assert "say where" in table.expect_refusal("add Wolf hp 3")
    assert "wall" in table.expect_refusal("add Wolf hp 3 at C1")
    table.do("add Wolf hp 3 at A1")
    assert table["Wolf"].at == "B1"


def test_set_changes_only_named_fighter_of_group():
    table = start_fight(
        "passes", extra_monsters=", {name: K, count: 2, hp: 5, ac: 10, initiative: -90}"
    )
    table.do("set K 1 ac 20")
    chances = {
        tuple(option.targets): option.chance
        for option in table.options()
        if option.command.endswith("Club")
    }
    assert (chances[("K 1",)], chances[("K 2",)]) == pytest.approx((0.05, 0.55))


def test_grant_lasts_one_roll_or_given_duration():
    table = start_fight("passes")
    run_commands_and_get_view(table, "grant A advantage", "grant A +2 on checks until end of turn")
    assert "is 17" in table.do("check str", [3, 15])[0].text
    assert "is 5" in table.do("check str", [3])[0].text


def test_set_hp_to_zero_drops_and_positive_hp_revives():
    table = start_fight("passes")
    assert "dying" in run_commands_and_get_view(table, "set A hp 0")["A"].conditions
    view = run_commands_and_get_view(table, "set A hp 4")
    assert ("dying" in view["A"].conditions, view.over) == (False, False)
