"""Suggested plays, turning points, and live odds under standing orders and skips."""

import json
from functools import partial
from random import Random
from statistics import fmean, pvariance

import pytest
from click.testing import CliRunner

import fracas
from fracas.cli.main import main
from fracas.dice.roll_recorder import KIND_DIE, RollRecorder
from fracas.lab.suggestions.api import play_suggestion
from fracas.lab.suggestions.rollouts import RolloutOutcome, RolloutPosition
from fracas.lab.suggestions.selection import RolloutBudget, rank_rollouts
from fracas.lab.suggestions.turning_points import WinChancePoint, select_turning_points
from fracas.lab.time_limit import TimeLimit
from fracas.live.participants import Participant

# Whoever hits first wins. An attack misses only on a 1.
DUEL_YAML = """
rules: nimble
table: {reactions: ask}
heroes:
  - name: Ada
    player: Sam
    hp: 5
    armor: 100
    wounds: 5
    attacks: [{name: Twig, damage: 1}, {name: Axe, damage: 1d100+50}]
monsters: {name: Orc, hp: 40, attacks: {name: Club, damage: 1d20+30}}
"""
SAMPLE_NAMES = ("ferry-raid", "lock-gate", "crypt-door", "flooded-vault", "pump-house")
SAMPLE_NAMES += ("salt-road", "mill-loft", "reading-room")
GAME_FIELDS = {
    "nimble": ("", "", ""),
    "passes": ("ac: 10,", "ac: 10,", "bonus: 3,"),
    "flarefall": ("speed: 3, vigor: 2,", "speed: 3,", ""),
    "dicemob": ("defense: 1d4, initiative: 1d6,", "defense: 1d4, initiative: 1d6,", "to_hit: 2d6,"),
    "macchiato": ("str: 11, dex: 11,", "", ""),
}


def start_duel(*commands, path=None):
    # Initiative buys Ada one action.
    table = fracas.start(fracas.loads(DUEL_YAML), path, seed=1, dice=[1])
    for command in commands:
        table.do(command)
    return table


def start_even_fight(rules, has_map=False):
    hero, monster, weapon = GAME_FIELDS[rules]
    common = f"hp: 6, attacks: {{name: Club, {weapon} damage: 1d6+1}}"
    map_line, hero_square, monster_square = (
        ("map: {size: 5x2}", ", at: A1", ", at: D1") if has_map else ("", "", "")
    )
    encounter = fracas.loads(f"""
        rules: {rules}
        table: {{coach: true}}
        {map_line}
        heroes: {{name: Ada, {hero} {common} {hero_square}}}
        monsters: {{name: Orc, {monster} {common} {monster_square}}}
    """)
    return fracas.start(encounter, seed=1)


def test_decisive_attack_is_first_and_results_are_sorted_and_repeatable():
    suggestions = fracas.suggest(start_duel(), rollouts=400, seed=1)
    assert (suggestions[0].command, suggestions[0].side) == ("Ada: attack Orc with Axe", "heroes")
    wins = [suggestion.win for suggestion in suggestions]
    assert wins == sorted(wins, reverse=True) and wins[0] > 0.95
    assert all(play.win_interval[0] <= play.win <= play.win_interval[1] for play in suggestions)
    assert fracas.suggest(start_duel(), rollouts=400, seed=1) == suggestions


def test_monster_is_advised_for_its_own_side():
    table = start_duel("order Ada never", "end")
    best = fracas.suggest(table, rollouts=100, seed=1)[0]
    assert (best.command, best.side) == ("Orc: attack Ada with Club", "monsters")


def test_open_question_is_answered_for_the_side_of_its_respondent():
    table = start_duel("end")
    table.do("Orc: attack Ada", [10])
    best, other = fracas.suggest(table, rollouts=100, seed=1)
    assert (best.command, other.command, best.side) == ("Ada: defend", "Ada: no", "heroes")
    assert best.win > other.win


def test_late_reaction_is_suggested_for_named_fighter():
    table = start_duel("order Ada afterwards", "set Ada hp 50", "end")
    table.do("Orc: attack Ada", [19])
    commands = {play.command for play in fracas.suggest(table, name="Ada", rollouts=20, seed=1)}
    assert commands == {"Ada: defend", "Ada: no"}


@pytest.mark.parametrize(
    ("worse_commands", "better_commands"),
    [
        (("order Ada never",), ()),
        (("order Ada above 99",), ("order Ada above 9",)),
        (("order Ada never",), ("order Ada never", "skip Orc")),
    ],
)
def test_odds_and_suggestions_obey_standing_orders_and_skips(worse_commands, better_commands):
    def measure_wins(commands):
        # Ada needs a second turn to win, so she must survive the Orc's first or be spared it.
        table = start_duel("set Orc hp 160", *commands)
        odds = fracas.simulate(table, fights=60, seed=1, jobs=1, by_tactics=False)
        return odds.wins["heroes"], fracas.suggest(table, rollouts=120, seed=1)[0].win

    assert max(measure_wins(worse_commands)) < 0.3 < 0.7 < min(measure_wins(better_commands))


def test_sample_odds_fall_after_orders_and_skips():
    table = fracas.start(fracas.load("sample:ferry-raid"), seed=1)
    simulate = partial(fracas.simulate, table, fights=150, seed=1, jobs=1, by_tactics=False)
    baseline_win = simulate().wins["heroes"]
    table.do("order heroes never")
    table.do("skip Bo, Cress")
    assert simulate().wins["heroes"] < baseline_win - 0.05


def test_healing_is_a_candidate_only_for_a_hurt_target():
    potion = "abilities: {name: Potion, heal: 4, uses: 1}\n    armor"
    table = fracas.start(fracas.loads(DUEL_YAML.replace("armor", potion)), seed=1)

    def has_potion_suggestion():
        return any("Potion" in play.command for play in fracas.suggest(table, rollouts=8, seed=1))

    assert not has_potion_suggestion()
    table.do("damage Ada 2")
    assert has_potion_suggestion()


def test_suggestion_on_map_moves_before_attacking():
    table = start_even_fight("passes", has_map=True)
    table.do("jump Ada")
    plays = [play.commands for play in fracas.suggest(table, rollouts=60, seed=1)]
    assert ["Ada: move C1", "Ada: attack Orc with Club"] in plays


@pytest.mark.parametrize("rules", GAME_FIELDS)
@pytest.mark.parametrize("has_map", [False, True])
def test_following_first_commands_finishes_the_fight(rules, has_map):
    table = start_even_fight(rules, has_map)
    for seed in range(150):
        if (view := table.show()).over and not view.questions:
            return
        table.do(fracas.suggest(table, rollouts=12, seed=seed)[0].command)
    pytest.fail("the fight is not over after 150 suggestions")


@pytest.mark.parametrize("rules", GAME_FIELDS)
def test_stand_ins_damage_the_party(rules):
    table = start_even_fight(rules)
    table.do("jump Ada")
    position = RolloutPosition(table.encounter, table.read_last_step().state, Participant("Ada"))
    damage_total = 0
    for seed in range(20):
        position.run_rollout((), side=0, seed=seed)
        damage_total += position.fight.fighters[0].damage_taken
    assert damage_total > 10


@pytest.mark.parametrize("sample_name", SAMPLE_NAMES)
def test_every_suggestion_for_a_sample_is_accepted(sample_name):
    table = fracas.start(fracas.load(f"sample:{sample_name}"), seed=1)
    for suggestion in fracas.suggest(table, rollouts=1, seed=1):
        table.do(suggestion.command)
        table.undo()


def test_interval_of_selected_candidate_keeps_its_coverage():
    def run_coin_rollout(index, seed):
        is_win = Random(seed * 100 + index).random() < 0.5
        return RolloutOutcome(is_win, float(is_win), RollRecorder(0))

    rollouts = [partial(run_coin_rollout, index) for index in range(16)]
    intervals = [
        rank_rollouts(rollouts, RolloutBudget(TimeLimit(None), 400), trial * 1000)[0].win_interval
        for trial in range(100)
    ]
    assert sum(low <= 0.5 <= high for low, high in intervals) >= 93


def test_control_variates_reduce_variance_without_bias():
    def run_two_dice_rollout(seed):
        random, recorder = Random(seed), RollRecorder(0)
        faces = random.randint(1, 6), random.randint(1, 6)
        for face in faces:
            recorder.record_face(0, KIND_DIE, 6, face)
        return RolloutOutcome(sum(faces) > 7, 0.0, recorder)

    rollout_count, expected_win = 200, 15 / 36
    wins = [
        rank_rollouts([run_two_dice_rollout], RolloutBudget(TimeLimit(None), rollout_count), seed)[
            0
        ].win
        for seed in range(0, 60_000, 1000)
    ]
    assert fmean(wins) == pytest.approx(expected_win, abs=0.009)
    assert pvariance(wins) < 0.6 * expected_win * (1 - expected_win) / rollout_count


def test_rollouts_record_their_dice():
    table = start_even_fight("passes")
    position = RolloutPosition(table.encounter, table.read_last_step().state, Participant(None))
    assert position.run_rollout((), side=0, seed=1).recorder.cell_count > 0


def test_halving_finds_the_best_of_many_candidates():
    def run_biased_rollout(chance, seed):
        is_win = Random(seed).random() < chance
        return RolloutOutcome(is_win, float(is_win), RollRecorder(0))

    rollouts = [partial(run_biased_rollout, 0.8 if index == 29 else 0.4) for index in range(40)]
    assert rank_rollouts(rollouts, RolloutBudget(TimeLimit(None), 2000), 0)[0].index == 29


def test_play_stops_at_an_open_question():
    table = start_duel("end")
    events = play_suggestion(table, ["Orc: attack Ada rolled 10", "Orc: end"])
    assert events[-1].text == "Not played: 'Orc: end' (a question is open)"


@pytest.mark.parametrize(
    ("commands", "arguments", "expected_message"),
    [
        ((), {"player": "Sam"}, "the coach is off"),
        (("coach on", "coach off"), {"player": "Sam"}, "the coach is off"),
        (("coach on",), {"player": "Sam", "name": "Orc"}, "Orc"),
        (("coach on", "end"), {"player": "Sam"}, "not the turn"),
        ((), {"name": "Orc"}, "Orc has nothing to decide"),
        (("finish",), {}, "the fight is over"),
        (("add hero Bo",), {}, "Bo needs"),
        ((), {"rollouts": 0}, "rollouts must be"),
        ((), {"seconds": -1}, "seconds must be"),
    ],
)
def test_refusal_names_its_cause(commands, arguments, expected_message):
    with pytest.raises(fracas.Refusal, match=expected_message):
        fracas.suggest(start_duel(*commands), **arguments)


def test_turning_points_are_the_largest_significant_swings_in_order():
    wins = (0.5, 0.6, 0.62, 0.2, 0.5, 1.0, 0.7)
    points = [WinChancePoint(step, 1, win, 0.02) for step, win in enumerate(wins)]
    points[-1] = points[-1]._replace(margin=0.4)
    event_texts = {step: [f"event {step}"] for step in range(len(wins))}
    events = [point.events for point in select_turning_points(points, event_texts)]
    assert events == [["event 3"], ["event 4"], ["event 5"]]
    assert select_turning_points(points[5:], event_texts) == []


def test_cli_suggests_as_json_and_reviews_finished_fight(tmp_path):
    path = str(tmp_path / "duel.fight")
    table = start_duel(path=path)
    output = CliRunner().invoke(main, ["suggest", path, "--json", "--rollouts", "40"]).output
    assert all({"command", "win", "win_interval"} <= play.keys() for play in json.loads(output))
    assert "is not over" in CliRunner().invoke(main, ["review", path]).output
    table.do("damage Ada 1")
    table.do("finish monsters")
    output = CliRunner().invoke(main, ["review", path, "--rollouts", "90"]).output
    assert "% to 0%\n  The GM ends the fight" in output


def test_play_loop_plays_listed_suggestion_once(tmp_path, monkeypatch):
    monkeypatch.setattr("fracas.suggest", partial(fracas.suggest, rollouts=200, seed=1))
    path = str(tmp_path / "duel.fight")
    start_duel(path=path)
    lines = "suggest 1\nsuggest\nnote wait\nsuggest 1\nundo\nsuggest 1\n"
    output = CliRunner().invoke(main, ["play", path], input=lines).output
    assert "no suggestion has the number 1" in output
    assert output.count("has changed since that suggestion") == 1
    assert fracas.resume(path).read_last_step().command == "Ada: attack Orc with Axe"


def test_area_without_map_has_as_many_targets_as_for_bot():
    text = """
        rules: passes
        heroes: {use: Isidor, initiative: 19}
        monsters: {use: Rattler, count: 9, hp: 4, initiative: -30}
    """
    suggestions = fracas.suggest(fracas.start(fracas.loads(text), seed=1), rollouts=60, seed=1)
    assert max(suggestion.command.count("Rattler") for suggestion in suggestions) == 2
