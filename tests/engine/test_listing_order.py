"""Simultaneous events favor no side, whichever is listed first."""

from random import Random

import pytest
from helpers import REPOSITORY_ROOT, create_scripted_table

import fracas
from fracas.rules import list_game_ids

FAULTS_DIRECTORY = REPOSITORY_ROOT / "tests/data/faults"
FIGHT_COUNT = 500
# Four standard errors of the difference between two rates near 50%.
TOLERANCE = 4 * (0.5 / FIGHT_COUNT) ** 0.5
BURN = "effect: {name: burning, damage_each_round: 1d6}"
# Short fights that recurring damage often decides, so that a bias in its order is large.
SHEET_BY_GAME = {
    "passes": f"hp: 6, ac: 5, attacks: {{name: Brand, bonus: 0, damage: 1, {BURN}}}",
    "dicemob": "hp: 3, initiative: 1d1000, "
    "attacks: {name: Sting, damage: 1, residual: {name: poison, damage: 1d6, rounds: 3}}",
    "macchiato": "hp: 2, hd: 1, morale: Δ6, attacks: {name: Axe, damage: 1d6}",
    "nimble": f"hp: 6, attacks: {{name: Brand, damage: 1d4, {BURN}}}",
    "flarefall": f"hp: 6, attacks: {{name: Brand, damage: 1d4, {BURN}}}",
}
# In these games no die decides who starts, so the sheet must.
FIRST_MOVER_FIELDS = {
    "nimble": ("acts: first", "acts: last"),
    "flarefall": ("speed: 3", "speed: 2"),
}


def simulate_monster_only_encounter(game_id, sheets):
    monsters = ", ".join(f"{{{sheet}}}" for sheet in sheets)
    encounter = fracas.loads(f"rules: {game_id}\ntactics: plain\nmonsters: [{monsters}]")
    return fracas.simulate(encounter, fights=FIGHT_COUNT, seed=1, jobs=1)


@pytest.mark.parametrize("game_id", sorted(set(list_game_ids()) & set(SHEET_BY_GAME)))
def test_mirror_match_win_rate_is_independent_of_listing_order(game_id):
    fields_by_side = FIRST_MOVER_FIELDS.get(game_id, ("player: Sam", "player: Kim"))
    sheets = [
        f"name: {name}, side: {name}, {side_fields}, {SHEET_BY_GAME[game_id]}"
        for name, side_fields in zip(("Red", "Blue"), fields_by_side, strict=True)
    ]
    wins, flipped_wins = (
        simulate_monster_only_encounter(game_id, order).wins for order in (sheets, sheets[::-1])
    )
    assert wins["Red"] + wins["Blue"] > 0.2
    assert wins == pytest.approx(flipped_wins, abs=TOLERANCE)


def test_step_one_double_knockout_is_a_draw():
    table = fracas.start(fracas.load(FAULTS_DIRECTORY / "step-one.yaml"), seed=1)
    view = table.show()
    assert (view["Odo"].hp, view["Spider"].hp) == (0, 0)
    assert view.over and not view.winner


@pytest.mark.parametrize("seed", range(25))
def test_step_one_result_is_independent_of_listing_order(seed):
    rng = Random(seed)
    sheets = [
        f"{{name: {name}, side: {name[0]}, hp: {rng.randint(1, 5)}, initiative: 1, "
        f"regeneration: {rng.randint(0, 2)}, "
        f"residuals: {{name: poison, damage: {rng.randint(1, 6)}}}}}"
        for name in ("Ana", "Abe", "Bea")
    ]
    results = set()
    for order in (sheets, sheets[::-1]):
        text = f"rules: dicemob\noptions: {{follows_a_fight: true}}\nmonsters: [{', '.join(order)}]"
        view = fracas.start(fracas.loads(text), seed=0).show()
        results.add((view.winner, *(view[name].hp for name in ("Ana", "Abe", "Bea"))))
    assert len(results) == 1


def test_step_one_logs_each_roll_with_its_own_damage():
    sheet = "hp: 4, initiative: 1, residuals: {name: poison, damage: 1d6}"
    table = create_scripted_table("dicemob", [f"name: Odo, {sheet}"], [f"name: Imp, {sheet}"], 5, 2)
    lines = [event["for_gm"] for event in table.table.read_last_step().events]
    assert "Odo takes 5 damage (poison 1d6 [5], typed in; 0/4 HP)" in lines
    assert "Imp takes 2 damage (poison 1d6 [2], typed in; 2/4 HP)" in lines


def test_mutual_defeat_of_macchiato_monsters_is_a_draw():
    sheet = "hp: 1, attacks: {name: Axe, damage: 1}"
    monsters = [f"name: {name}, side: {name}, {sheet}" for name in ("Red", "Blue")]
    table = create_scripted_table("macchiato", [], monsters)
    table.do("declare", 1, 1)
    assert table.view.over and not table.view.winner
