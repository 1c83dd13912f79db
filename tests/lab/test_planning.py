"""Tests of the pilot that selects the party's plan, and of the commands that follow the plan."""

import json
from math import inf

import pytest
from click.testing import CliRunner
from helpers import force_worker_execution

import fracas
from fracas.cli.main import main
from fracas.engine import snapshot
from fracas.errors import BadInput
from fracas.lab.aggregation import derive_first_seed
from fracas.lab.batch_results import BatchResult
from fracas.lab.caveats import list_result_notes
from fracas.lab.parallel.scheduler import BatchScheduler
from fracas.lab.planning import api, pilot, plan_cache
from fracas.lab.planning.candidates import list_candidate_settings
from fracas.lab.planning.plans import apply_plan
from fracas.lab.planning.trials import PlanTrial
from fracas.lab.results import PLANNED_FIGHT_NUMBER_OFFSET
from fracas.lab.simulating import odds_at
from fracas.lab.simulator import FightSimulator
from fracas.live.positions import position_at

# The bot learns of an immunity only by trying it, so it wastes its first attack in every fight.
DUEL_YAML = """
rules: passes
heroes:
  - name: Ayla
    hp: 10
    ac: 10
    never_uses: grapple
    attacks:
      - {name: Torch, bonus: 30, damage: 20, type: fire}
      - {name: Sword, bonus: 30, damage: 10}
monsters:
  - {name: Imp, hp: 10, ac: 10, immune: fire, attacks: {name: Claw, bonus: 0, damage: 10}}
"""
# The bot learns a foe's armour only by hurting it, so it starts on the Golem, which looks frail.
KILL_ORDER_YAML = """
rules: passes
heroes:
  - {name: Ayla, hp: 12, ac: 1, never_uses: grapple, attacks: {name: Sword, bonus: 0, damage: 10}}
monsters:
  - {name: Golem, hp: 1, ac: 17, attacks: {name: Fist, bonus: 0, damage: 2}}
  - {name: Archer, hp: 10, ac: 1, attacks: {name: Club, bonus: 0, damage: 2}}
"""
DUEL_PLANS = ("has Ayla favour Sword", "has Ayla do without Torch")


@pytest.fixture(autouse=True)
def reduce_pilot_budget(monkeypatch):
    for name, value in {
        "MIN_FIGHT_BUDGET": 100,
        "MAX_FIGHT_BUDGET": 600,
        "MIN_SELECTION_BUDGET": 200,
        "MIN_FIGHTS_PER_CANDIDATE": 50,
        "PROBE_FIGHT_COUNTS": (10, 30),
        "CONFIRMATION_STEP": 50,
    }.items():
        monkeypatch.setattr(pilot, name, value)


@pytest.fixture(autouse=True)
def isolate_plan_cache(monkeypatch, tmp_path):
    monkeypatch.setattr(plan_cache, "user_cache_path", lambda *_, **__: tmp_path / "cache")


def create_pilot(text, jobs=1):
    return pilot.PlanPilot(FightSimulator(fracas.loads(text)), BatchScheduler(jobs))


def list_candidates(simulator):
    simulator.run_batch(0, 10)
    return {(setting.field_name, setting.value) for setting in list_candidate_settings(simulator)}


def test_plan_raises_win_rate_and_appears_in_summary():
    encounter = fracas.loads(DUEL_YAML)
    planned, unplanned = (fracas.simulate(encounter, 300, 1, plan=plan) for plan in (True, False))
    assert planned.plan in DUEL_PLANS and unplanned.plan == ""
    assert planned.wins["heroes"] > unplanned.wins["heroes"] + 0.2
    assert f"This is for a party that {planned.plan}." in planned.summary


def test_pilot_selects_kill_order():
    results = fracas.simulate(fracas.loads(KILL_ORDER_YAML), 1, 1, plan=True)
    assert results.plan.startswith("kills Archer first")


def test_pilot_fights_are_independent_of_worker_count(monkeypatch):
    force_worker_execution(monkeypatch)
    outcomes = []
    for jobs in (1, 2):
        plan_pilot = create_pilot(DUEL_YAML, jobs)
        with plan_pilot.runner.scheduler:
            outcomes.append((plan_pilot.select_plan(), plan_pilot.runner.played_fight_count))
    assert outcomes[0] == outcomes[1] and outcomes[0][0]


def test_pilot_keeps_default_plan_if_no_setting_is_better():
    plan_pilot = create_pilot(DUEL_YAML.replace("immune: fire, ", ""))
    assert plan_pilot.select_plan() == ()
    assert plan_pilot.runner.played_fight_count > sum(pilot.PROBE_FIGHT_COUNTS)


@pytest.mark.parametrize("edit", [("    hp: 10", "    hp: 99"), ("Imp, hp: 10", "Imp, hp: 999")])
def test_lopsided_fight_runs_only_probe(edit):
    plan_pilot = create_pilot(DUEL_YAML.replace(*edit))
    assert plan_pilot.select_plan() == ()
    assert plan_pilot.runner.played_fight_count == sum(pilot.PROBE_FIGHT_COUNTS)


def test_plain_party_and_expensive_fight_run_no_pilot_fights(monkeypatch):
    plain_pilot, expensive_pilot = map(create_pilot, (DUEL_YAML + "tactics: plain", DUEL_YAML))
    assert plain_pilot.select_plan() == ()
    monkeypatch.setattr(pilot, "WORK_BUDGET", 100)
    assert expensive_pilot.select_plan() == ()
    assert plain_pilot.runner.played_fight_count == expensive_pilot.runner.played_fight_count == 0


def test_lost_hero_lowers_utility_of_win():
    trial = PlanTrial(FightSimulator(fracas.loads(DUEL_YAML)), ())
    outcomes = dict.fromkeys(("hp_margin", "fingerprint", "rounds"), (0, 0, 0, 0))
    outcomes |= {"winner": (0, 0, 1, 1), "lost": (0, 1, 0, 1)}
    trial.record_batch(BatchResult(4, {}, 0, outcomes=outcomes))
    assert trial.utilities == [100, 75, 0, -25]


@pytest.mark.parametrize(
    ("hero_fields", "encounter_fields", "excluded_candidates"),
    [
        ("goes_for: Golem", "", {("goes_for", "Archer"), ("goes_for", "weakest")}),
        ("targeting: gentle", "", {("goes_for", "Archer")}),
        ("tactics: sensible", "", {("tactics", "reckless"), ("tactics", "cautious")}),
        ("about: x", "tactics: sensible", {("tactics", "reckless")}),
        ("prefers: Sword", "", {("prefers", "Axe"), ("never_uses", "Sword")}),
        ("never_uses: Axe", "", {("prefers", "Axe")}),
    ],
)
def test_candidates_exclude_what_encounter_sets(hero_fields, encounter_fields, excluded_candidates):
    text = KILL_ORDER_YAML.replace("never_uses: grapple, ", "").replace(
        "{name: Sword, bonus: 0, damage: 10}",
        "[{name: Sword, bonus: 0, damage: 10}, {name: Axe, bonus: 0, damage: 1}]",
    )
    assert excluded_candidates <= list_candidates(FightSimulator(fracas.loads(text)))
    text = text.replace("name: Ayla,", f"name: Ayla, {hero_fields},") + encounter_fields
    assert not excluded_candidates & list_candidates(FightSimulator(fracas.loads(text)))


def test_every_candidate_is_valid_and_extends_sheet_lists():
    text = DUEL_YAML.replace("Torch", "'Torch, lit'") + (
        "  - {name: 'Imp, 2', count: 2, hp: 1, ac: 1, attacks: {name: Claw, bonus: 0, damage: 1}}"
    )
    simulator = FightSimulator(fracas.loads(text))
    simulator.run_batch(0, 10)
    settings = list_candidate_settings(simulator)
    assert {"Imp, 2", "Torch, lit"} <= {setting.value for setting in settings}
    for setting in settings:
        assert apply_plan(simulator, (setting,)).fight.fighters[0].never_uses[0] == "grapple"


@pytest.mark.parametrize(
    ("plan", "count", "seconds", "expected"),
    [
        (None, None, None, True),
        (None, 5_000, None, True),
        (None, 4_999, None, False),
        (None, None, 0.12, False),
        (True, 1, None, True),
        (False, None, None, False),
    ],
)
def test_pilot_is_skipped_for_small_runs(plan, count, seconds, expected):
    assert api.is_pilot_enabled(plan, count, seconds) == expected


def test_pilot_timeout_falls_back_to_default_plan_with_caveat(monkeypatch):
    monkeypatch.setattr(api, "MIN_PILOTED_SECONDS", 0)
    encounter, options = fracas.loads(DUEL_YAML), {"seconds": 0.05, "by_tactics": False, "jobs": 1}
    results = fracas.simulate(encounter, plan_seconds=1e-9, **options)
    assert results.plan == "" and api.PILOT_TIMEOUT_CAVEAT in results.caveats
    results = fracas.simulate(encounter, plan_seconds=inf, **options)
    assert results.plan in DUEL_PLANS and api.PILOT_TIMEOUT_CAVEAT not in results.caveats


def test_replay_by_number_reproduces_planned_fight():
    encounter = fracas.loads(DUEL_YAML)
    number = fracas.simulate(encounter, 20, 1, plan=True).notable["best"]
    simulator = api.create_planned_simulator(FightSimulator(encounter), BatchScheduler(1))
    simulator.run_batch(derive_first_seed(1), number - PLANNED_FIGHT_NUMBER_OFFSET)
    expected_state = json.loads(json.dumps(snapshot.serialize_fight(simulator.fight)))
    table = fracas.replay(encounter, number, seed=1)
    assert expected_state.items() <= table.read_last_step().state.items()
    assert any(simulator.plan_description in event.text for event in table.log())
    with pytest.raises(BadInput, match="followed a plan, but this party has none"):
        fracas.replay(encounter, number, seed=1, tactics="plain")


def start_duel():
    table = fracas.start(fracas.loads(DUEL_YAML + "table: {coach: true}"), seed=1, dice=[20, 1])
    assert table.show().acting == ["Ayla"]
    return table


def test_live_odds_and_suggestions_follow_the_plan_of_the_encounter(monkeypatch):
    monkeypatch.setattr(api, "MIN_PILOTED_FIGHT_COUNT", 1)
    table = start_duel()
    expected_plan = fracas.simulate(table.encounter, 10, 1).plan
    assert expected_plan in DUEL_PLANS
    results = fracas.simulate(table, 100, 1)
    assert results.plan == expected_plan and results.wins["heroes"] > 0.9
    assert fracas.simulate(table, 100, 1, plan=False).wins["heroes"] < 0.8
    assert odds_at(table.encounter.data, position_at(table), 0.01).plan == expected_plan
    assert fracas.suggest(table, rollouts=20, seed=1)[0].plan == expected_plan
    replayed_table = fracas.replay(table, results.notable["best"], seed=1)
    assert any(expected_plan in event.text for event in replayed_table.log())


def test_suggestions_for_players_follow_no_plan(monkeypatch):
    monkeypatch.setattr(api, "MIN_PILOTED_FIGHT_COUNT", 1)
    assert fracas.suggest(start_duel(), "Ayla", rollouts=20, seed=1)[0].plan == ""


def test_tactics_set_at_the_table_take_precedence_over_the_plan():
    table = start_duel()
    table.do("set Ayla tactics cautious")
    assert fracas.simulate(table, 10, 1, plan=True).plan == ""


def test_cached_plan_is_reused_and_a_corrupt_one_is_replaced():
    encounter, scheduler = fracas.loads(DUEL_YAML), BatchScheduler(1)
    expected_plan = plan_cache.load_or_select_plan(encounter, scheduler, inf)
    plan_cache.selected_plans.clear()
    assert plan_cache.load_or_select_plan(encounter, scheduler, timeout_seconds=0) == expected_plan
    plan_cache.build_cache_path(encounter).write_text('[["prefers"')
    with pytest.raises(pilot.PilotTimeoutError):
        plan_cache.load_or_select_plan(encounter, scheduler, timeout_seconds=0)
    assert plan_cache.load_or_select_plan(encounter, scheduler, inf) == expected_plan


def test_plan_is_selected_when_the_cache_is_not_writable(tmp_path):
    (tmp_path / "cache").write_text("a file, not a directory")
    assert fracas.simulate(start_duel(), 10, 1, plan=True).plan in DUEL_PLANS


def test_compare_rows_have_own_plans_and_match_simulate():
    encounters = [fracas.loads(DUEL_YAML), fracas.loads(DUEL_YAML + "tactics: plain")]
    comparison = fracas.compare(encounters, names=["A", "B"], fights=100, seed=1, plan=True)
    results = fracas.simulate(encounters[0], 100, 1, plan=True)
    assert [row.plan for row in comparison.rows] == [results.plan, ""]
    assert comparison.rows[0].win == results.wins["heroes"]
    assert f"Plan for A: the party {results.plan}." in list_result_notes(comparison, 1)


def test_tune_measures_value_with_its_plan():
    encounter = fracas.loads(DUEL_YAML)
    tuning = fracas.tune(
        encounter, "Imp.hp", win=0.6, between=(10, 10), fights=100, seed=1, plan=True
    )
    results = fracas.simulate(encounter, tuning.fights, 1, plan=True)
    assert tuning.plan == results.plan != "" and tuning.plan in tuning.summary
    assert tuning.win == results.wins["heroes"]


def test_day_plans_only_kill_order_before_last_encounter():
    results = fracas.day([fracas.loads(DUEL_YAML)] * 2, 20, 1, plan=True)
    first_stage, last_stage = results.encounters
    assert first_stage.plan == "" and last_stage.plan in DUEL_PLANS
    assert any(last_stage.plan in note for note in list_result_notes(results, 1))


def test_report_rerun_command_repeats_use_of_plan(monkeypatch):
    encounter = fracas.loads(DUEL_YAML)
    planned, unplanned = (fracas.simulate(encounter, 10, 1, plan=plan) for plan in (True, False))
    assert "fracas --plan --seed 1" in fracas.to_html(planned, "fracas")
    assert "fracas --seed 1" in fracas.to_html(unplanned, "fracas")
    monkeypatch.setattr(api, "MIN_PILOTED_FIGHT_COUNT", 10)
    assert "fracas --no-plan --seed 1" in fracas.to_html(unplanned, "fracas")


def test_plan_option_selects_plan_in_cli(tmp_path):
    path = tmp_path / "duel.yaml"
    path.write_text(DUEL_YAML)
    result = CliRunner().invoke(main, ["simulate", str(path), "-n", "10", "--plan", "--json"])
    assert json.loads(result.output)["plan"] in DUEL_PLANS
