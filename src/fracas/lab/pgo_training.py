"""The training workload that the build runs for profile-guided optimization."""

from pathlib import Path

from fracas.dice.notation import parse_dice
from fracas.dice.odds import compute_odds
from fracas.dice.roller import Roller
from fracas.encounters.loader import load
from fracas.encounters.samples import index_sample_files_by_name
from fracas.lab.simulator import FightSimulator
from fracas.lab.tactics_overrides import override_tactics

FIGHT_COUNT_BY_TACTICS = {"plain": 2000, "sensible": 300}
DICE_TEMPLATES = "{}d8+2 {}d12kh3 {}d4kl2-1 {}d10! {}d6ro1 {}d10cs>=7 ({}d4+1)*2 {}d8+3d4"


def list_workload_files() -> list[Path]:
    """Return the encounters that exercise class features, which the benchmarks time too."""
    return sorted(Path(__file__).parents[1].glob("rules/*/workloads/*.yaml"))


def run_training_workload() -> None:
    for file in list_workload_files():
        FightSimulator(load(file)).run_batch(0, FIGHT_COUNT_BY_TACTICS["sensible"])
    for file in index_sample_files_by_name().values():
        simulator = FightSimulator(load(file))
        for tactics, fight_count in FIGHT_COUNT_BY_TACTICS.items():
            override_tactics(simulator, tactics).run_batch(first_seed=0, fight_count=fight_count)
    roller = Roller(0)
    for dice_count in range(3, 15):
        for template in DICE_TEMPLATES.split():
            compute_odds(parse_dice(template.format(dice_count)))
            for bonus in range(40):
                parse_dice(f"{template.format(dice_count)}+{bonus}").roll_with_text(roller)


if __name__ == "__main__":
    run_training_workload()
