"""`PlanPilot`, which selects the party's plan by successive halving on common dice.

The plan depends only on the encounter. The pilot has its own fixed seeds, and its budget counts
work, so neither the run's seed nor the machine nor the number of workers affects it.
"""

from math import inf
from time import perf_counter

from fracas.lab.parallel.scheduler import BatchScheduler
from fracas.lab.planning.candidates import list_candidate_settings, list_plannable_heroes
from fracas.lab.planning.plans import KILL_ORDER_FIELD, PartyPlan, PlanSetting, can_extend_plan
from fracas.lab.planning.trials import WIN_UTILITY, PlanTrial, TrialRunner, compute_gain_bound
from fracas.lab.simulator import FightSimulator

# Above every seed that `derive_stream_seed` returns, so the results come from other fights.
FIRST_PILOT_SEED = 3 << 61
# A work unit is one fighter for one round without a map: about 2 µs compiled.
WORK_BUDGET = 700_000
# The budget for building the candidates' simulators, and its cost for each sheet and ability.
SETUP_WORK_BUDGET, SETUP_WORK_PER_ABILITY = 250_000, 300
# Each fighter's round on a map costs this many units, and one more per `SQUARES_PER_WORK_UNIT`.
MAP_WORK_UNITS, SQUARES_PER_WORK_UNIT = 2, 500
# With a budget of fewer fights, only a huge gain could be detected, so there is no pilot.
MIN_FIGHT_BUDGET, MAX_FIGHT_BUDGET = 1_500, 16_000
PROBE_FIGHT_COUNTS = (10, 40, 150)
# A fight is lopsided if the party wins it without a loss this often, or wins it this seldom.
LOPSIDED_CLEAN_WIN_PERCENT, LOPSIDED_WIN_PERCENT = 95, 1
# With a win rate this many points from 50%, outcomes vary less, so half of the budget suffices.
LOW_VARIANCE_WIN_DISTANCE = 30
MIN_FIGHTS_PER_CANDIDATE = 100
# Each selection after the first considers only the best runners-up of the one before.
MAX_SELECTION_COUNT, RUNNER_UP_COUNT = 3, 6
# The part of the remaining budget that one selection spends, and the least worth spending.
SELECTION_BUDGET_PERCENT, MIN_SELECTION_BUDGET = 60, 600
# Halving ranks by the gain plus this many standard errors, which retains the uncertain settings.
RANKING_Z = 1.0
CONFIRMATION_STEP = 150
# A setting is adopted once its gain in score is this many standard errors: at any step, or at the
# last. It must also gain `MIN_UTILITY_GAIN` points.
EARLY_ADOPTION_Z, FINAL_ADOPTION_Z, MIN_UTILITY_GAIN = 2.8, 1.7, 1.5
REJECTION_Z = 1.5
# The part of its time limit by which the pilot may be behind schedule, as it is while it starts.
SCHEDULE_TOLERANCE = 0.2


class PilotTimeoutError(Exception):
    """The pilot is too slow to finish within its time limit."""


class PlanPilot:
    """Extends the empty plan by one setting at a time, while one is clearly better."""

    def __init__(
        self, simulator: FightSimulator, scheduler: BatchScheduler, timeout_seconds: float = inf
    ) -> None:
        self.simulator = simulator
        self.runner = TrialRunner(scheduler, FIRST_PILOT_SEED, self.raise_if_behind_schedule)
        self.start_time, self.timeout_seconds = perf_counter(), timeout_seconds
        self.fight_budget = MAX_FIGHT_BUDGET

    def raise_if_behind_schedule(self) -> None:
        allowed_fraction = SCHEDULE_TOLERANCE + self.runner.played_fight_count / self.fight_budget
        if perf_counter() - self.start_time > self.timeout_seconds * min(1, allowed_fraction):
            raise PilotTimeoutError

    def count_remaining_fights(self) -> int:
        return self.fight_budget - self.runner.played_fight_count

    def select_plan(self, *, is_kill_order_only: bool = False) -> PartyPlan:
        incumbent = self.run_probe() if list_plannable_heroes(self.simulator) else None
        if incumbent is None:
            return ()
        settings = [
            setting
            for setting in list_candidate_settings(incumbent.simulator)
            if setting.field_name == KILL_ORDER_FIELD or not is_kill_order_only
        ][: SETUP_WORK_BUDGET // estimate_setup_work(self.simulator)]
        for _ in range(MAX_SELECTION_COUNT):
            budget = self.count_remaining_fights() * SELECTION_BUDGET_PERCENT // 100
            settings = [setting for setting in settings if can_extend_plan(incumbent.plan, setting)]
            if not settings or budget < MIN_SELECTION_BUDGET:
                break
            max_count = self.count_remaining_fights() // MIN_FIGHTS_PER_CANDIDATE
            ranked_trials = self.rank_extensions(incumbent, settings[:max_count], budget)
            if not ranked_trials:
                break
            if self.is_clearly_better(ranked_trials[0], incumbent):
                incumbent = ranked_trials[0]
            settings = [trial.plan[-1] for trial in ranked_trials[1 : 1 + RUNNER_UP_COUNT]]
        return incumbent.plan

    def run_probe(self) -> PlanTrial | None:
        """Set `fight_budget`. Return the empty plan's trial, unless a pilot is not worthwhile."""
        simulator, layout = self.simulator, self.simulator.encounter.layout
        round_work = simulator.fighter_count
        if layout is not None:
            round_work *= MAP_WORK_UNITS + layout.width * layout.height // SQUARES_PER_WORK_UNIT
        if WORK_BUDGET // round_work < MIN_FIGHT_BUDGET:
            return None
        # A new simulator, run in this process: its bots record which abilities these fights use.
        trial = PlanTrial(FightSimulator(simulator.encounter, simulator.state), ())
        for fight_count in PROBE_FIGHT_COUNTS:
            self.runner.run_trials([trial], fight_count, is_local=True)
            work = round_work * max(1, trial.round_count)
            self.fight_budget = min(MAX_FIGHT_BUDGET, WORK_BUDGET * len(trial.scores) // work)
            if self.fight_budget < MIN_FIGHT_BUDGET:
                return None
        win_percent = 100 * sum(utility > 0 for utility in trial.utilities) // len(trial.utilities)
        clean_win_percent = 100 * trial.utilities.count(WIN_UTILITY) // len(trial.utilities)
        if abs(win_percent - 50) >= LOW_VARIANCE_WIN_DISTANCE:
            self.fight_budget //= 2
        is_lopsided = (
            clean_win_percent >= LOPSIDED_CLEAN_WIN_PERCENT or win_percent <= LOPSIDED_WIN_PERCENT
        )
        return None if is_lopsided else trial

    def rank_extensions(
        self, incumbent: PlanTrial, settings: list[PlanSetting], budget: int
    ) -> list[PlanTrial]:
        """Return a trial for each of `settings` that plays differently, best first."""
        incumbent.clear_outcomes()
        survivors = []
        for setting in settings:
            survivors.append(PlanTrial(self.simulator, (*incumbent.plan, setting)))
            self.raise_if_behind_schedule()
        eliminated: list[PlanTrial] = []
        while len(survivors) > 1:
            round_count = (len(survivors) - 1).bit_length()
            fight_count = max(1, budget // round_count // (len(survivors) + 1))
            self.runner.run_trials([incumbent, *survivors], fight_count)
            budget -= fight_count * (len(survivors) + 1)
            survivor_count = (len(survivors) + 1) // 2
            z_score = RANKING_Z if survivor_count > 1 else 0
            ranked_trials = sorted(
                remove_duplicate_trials([incumbent, *survivors])[1:],
                key=lambda trial: -compute_gain_bound(trial.scores, incumbent.scores, z_score),
            )
            survivors = ranked_trials[:survivor_count]
            eliminated[:0] = ranked_trials[survivor_count:]
        return survivors + eliminated

    def is_clearly_better(self, challenger: PlanTrial, incumbent: PlanTrial) -> bool:
        """Test on new seeds, since the fights that selected `challenger` overstate its gain."""
        challenger.clear_outcomes()
        incumbent.clear_outcomes()
        while True:
            self.runner.run_trials([incumbent, challenger], CONFIRMATION_STEP)
            is_last_step = self.count_remaining_fights() < 2 * CONFIRMATION_STEP
            z_score = FINAL_ADOPTION_Z if is_last_step else EARLY_ADOPTION_Z
            utilities = challenger.utilities, incumbent.utilities
            if (
                compute_gain_bound(challenger.scores, incumbent.scores, -z_score) > 0
                and compute_gain_bound(*utilities) >= MIN_UTILITY_GAIN
            ):
                return True
            if is_last_step or compute_gain_bound(*utilities, REJECTION_Z) < 2 * MIN_UTILITY_GAIN:
                return False


def estimate_setup_work(simulator: FightSimulator) -> int:
    templates = [entry.template for entry in simulator.encounter.entries]
    ability_count = sum(1 + len(fighter.attacks) + len(fighter.abilities) for fighter in templates)
    return SETUP_WORK_PER_ABILITY * ability_count


def remove_duplicate_trials(trials: list[PlanTrial]) -> list[PlanTrial]:
    """Keep the first of the `trials` whose fights were all identical."""
    unique_trials: dict[tuple[int, ...], PlanTrial] = {}
    for trial in trials:
        unique_trials.setdefault(tuple(trial.fingerprints), trial)
    return list(unique_trials.values())
