"""Control variates: no bias, honest intervals, and shares that agree with each other."""

from math import comb
from statistics import fmean, pvariance

import pytest
from helpers import EXAMPLES_DIRECTORY, create_scripted_table

import fracas
from fracas.dice.roll_recorder import CELL_INDEX_BITS, KIND_DIE, KIND_INITIATIVE, RollRecorder
from fracas.lab.luck.adjustment import estimate_event_count
from fracas.lab.luck.face_values import create_channel_estimate, get_side_sign, shrink_face_values
from fracas.lab.luck.table import FIGHT_COUNTS_KEY, LOST_HERO, STRATUM_COUNT, WON
from fracas.lab.results import compute_margin_of_error, compute_wilson_interval, pool_rates
from fracas.lab.simulator import FightSimulator


def load_first_hit_encounter(armor_class):
    """The first hit wins, and the foe misses only on a 1."""
    return fracas.loads(f"""
        rules: passes
        tactics: plain
        heroes: {{name: Ada, hp: 1, ac: 1, attacks: {{name: Club, bonus: 0, damage: 5}}}}
        monsters:
          {{name: Imp, hp: 1, ac: {armor_class}, attacks: {{name: Claw, bonus: 30, damage: 5}}}}
    """)


@pytest.mark.parametrize(("sides", "kind"), [(6, KIND_DIE), (100, KIND_DIE), (20, KIND_INITIATIVE)])
def test_bins_of_a_die_are_equally_likely(sides, kind):
    recorder = RollRecorder(party_side=0)
    for face in range(1, sides + 1):
        recorder.record_face(0, kind, sides, face)
    cells = list(recorder.cells)
    assert len(cells) == sides and len({cell >> CELL_INDEX_BITS for cell in cells}) == 1
    assert len({cells.count(cell) for cell in cells}) == 1


def test_die_that_cannot_be_binned_evenly_is_not_recorded():
    recorder = RollRecorder(party_side=0)
    recorder.record_face(0, KIND_DIE, 30, 7)
    assert recorder.cell_count == 0


def test_face_values_of_every_model_sum_to_zero():
    batch = FightSimulator(fracas.load(EXAMPLES_DIRECTORY / "passes-duel.yaml")).run_batch(0, 1000)
    models = batch.luck_adjustment.estimates[WON].models
    all_values = [values for model in models.values() for values in model.face_values.values()]
    assert len(models) == 2 and any(any(values) for values in all_values)
    assert all(sum(values) == pytest.approx(0, abs=1e-9) for values in all_values)


def test_luck_of_each_fight_adds_up_to_the_adjustment():
    simulator = FightSimulator(fracas.load(EXAMPLES_DIRECTORY / "passes-duel.yaml"))
    batch = simulator.run_batch(0, 500, trace_end=500)
    luck = sum(batch.luck_adjustment.list_fight_luck(batch.dice_traces, WON))
    assert luck != 0
    assert batch.totals["wins"][0] - luck == pytest.approx(batch.adjusted_totals["wins"][0])


@pytest.mark.parametrize("armor_class", [11, 19])
def test_adjusted_rate_has_the_same_mean_and_less_variance(armor_class):
    simulator = FightSimulator(load_first_hit_encounter(armor_class))
    batches = [simulator.run_batch(1000 * index, 700) for index in range(20)]
    plain_rates = [batch.totals["wins"][0] / 700 for batch in batches]
    rates = [batch.adjusted_totals["wins"][0] / 700 for batch in batches]
    standard_error = (pvariance(plain_rates) / len(batches)) ** 0.5
    assert fmean(rates) == pytest.approx(fmean(plain_rates), abs=3 * standard_error)
    assert pvariance(rates) < 0.8 * pvariance(plain_rates)
    intervals = [batch.list_win_intervals(party_side=0)[0] for batch in batches]
    assert sum(low <= fmean(rates) <= high for low, high in intervals) >= 17


def test_adjusted_shares_agree_with_each_other():
    results = fracas.simulate(fracas.load(EXAMPLES_DIRECTORY / "nimble-duel.yaml"), 2000, seed=5)
    assert results.effective_fights > 1.2 * results.fights
    assert sum(results.wins.values()) + results.draws == pytest.approx(1)
    assert sum(results.deaths) == pytest.approx(1) == sum(results.downs)
    assert results.combatants[0].dead == pytest.approx(results.risks["dead"])
    assert results.risks["dead"] <= results.risks["lost"] <= results.risks["down"] <= 1
    low, high = results.intervals["heroes"]
    win_count = results.wins["heroes"] * results.effective_fights
    expected_margin = compute_margin_of_error(win_count, results.effective_fights)
    assert (high - low) / 2 == pytest.approx(expected_margin, rel=0.001)


def test_run_with_few_defeats_is_a_plain_count():
    results = fracas.simulate(fracas.load(EXAMPLES_DIRECTORY / "passes-duel.yaml"), 7, seed=1)
    assert results.effective_fights == 7
    assert results.wins["heroes"] * 7 == pytest.approx(round(results.wins["heroes"] * 7))


def get_channel(side, sides):
    recorder = RollRecorder(party_side=0)
    recorder.record_face(side, KIND_DIE, sides, 1)
    return recorder.cells[0] >> CELL_INDEX_BITS


@pytest.mark.parametrize("direction", [1, -1])
def test_noisy_channel_takes_the_slope_of_the_precise_ones(direction):
    party_channel, foe_channel = get_channel(0, 4), get_channel(1, 2)
    assert (get_side_sign(party_channel), get_side_sign(foe_channel)) == (1, -1)
    rising_values = [direction * face for face in range(4)]
    face_values = shrink_face_values(
        {
            party_channel: create_channel_estimate(rising_values, value_variance=1e-6),
            foe_channel: create_channel_estimate([0, direction], value_variance=1e6),
        }
    )
    expected_values = [direction * value for value in (-1.5, -0.5, 0.5, 1.5)]
    assert face_values[party_channel] == pytest.approx(expected_values, abs=0.001)
    assert direction * face_values[foe_channel][1] < -0.5


def test_complement_of_the_win_estimate_equals_a_fit_of_the_lost_hero():
    simulator = FightSimulator(load_first_hit_encounter(11))
    batch = simulator.run_batch(0, 200, trace_end=200)
    counts = batch.luck_rows[FIGHT_COUNTS_KEY]
    assert batch.totals["lost"][0] == batch.totals["wins"][1]
    fold_counts = [counts[:STRATUM_COUNT], counts[STRATUM_COUNT:]]
    expected = estimate_event_count(batch.luck_rows, fold_counts, LOST_HERO)
    estimate = batch.luck_adjustment.estimates[LOST_HERO]
    assert estimate.count == pytest.approx(expected.count)
    assert estimate.effective_count == pytest.approx(expected.effective_count)
    luck = sum(batch.luck_adjustment.list_fight_luck(batch.dice_traces, LOST_HERO))
    assert luck == pytest.approx(batch.totals["lost"][0] - expected.count)


def test_odds_during_an_open_question_are_adjusted():
    hero = "name: Ayla, hp: 8, wounds: 5, armor: 1, attacks: {name: Club, damage: 1d6}"
    monster = "name: Ogre, hp: 9, attacks: {name: Fist, damage: 1d10}"
    scripted_table = create_scripted_table("nimble", [hero], [monster], 20)
    scripted_table.do("end")
    scripted_table.do("attack ayla", 3)
    assert scripted_table.table.read_last_step().questions
    results = fracas.simulate(scripted_table.table, 150, seed=1, tactics="plain")
    assert results.effective_fights > 1.1 * results.fights


@pytest.mark.parametrize("expected_count", [0.05, 0.17, 0.35, 0.54, 1.0])
def test_interval_covers_a_rate_that_is_expected_less_than_once(expected_count):
    rate, coverages = expected_count / 500, [0, 0]
    for count in range(12):
        probability = comb(500, count) * rate**count * (1 - rate) ** (500 - count)
        coverages[0] += probability * (compute_wilson_interval(count, 500)[0] <= rate)
        coverages[1] += probability * (compute_wilson_interval(500 - count, 500)[1] >= 1 - rate)
    assert min(coverages) > 0.93


def test_pooled_runs_keep_their_effective_fights():
    margin = compute_margin_of_error(0.3 * 4000, 4000)
    assert pool_rates([0.3, 0.3], [margin, margin], [1000, 1000]) == pytest.approx((0.3, 8000))


def test_difference_of_unlike_variants_is_that_of_their_rows():
    encounter = fracas.load(EXAMPLES_DIRECTORY / "passes-line.yaml")
    foe_name = encounter.entries[-1].template.creature_type
    first, second = fracas.compare(
        encounter, {f"{foe_name}.count": [6, 7]}, fights=2000, seed=1, plan=False
    ).rows
    difference = second.differences["win"]
    assert difference.clear and difference.mean == pytest.approx(second.win - first.win)
