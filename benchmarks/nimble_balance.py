"""Measures Nimble's difficulty bands and legendary fight lengths, for docs/games/nimble-balance.md.

Usage: python benchmarks/nimble_balance.py PACK_DIRECTORY [bands|variants|legends]...

PACK_DIRECTORY holds monsters.jsonl and legendaryMonsters.jsonl, the packs of the Foundry system.
"""

import sys
from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import combinations, product
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

import fracas
from fracas.engine.roster import reset_and_start_fight
from fracas.lab.accumulators import MAX_ROUND_COUNT
from fracas.lab.simulator import FightSimulator

SheetData = dict[str, Any]

PARTY_LEVELS = (1, 5, 10)
PARTY_SIZE = 4
PARTY_CLASSES = (
    ("berserker", "hunter", "mage", "shepherd"),
    ("commander", "cheat", "stormshifter", "oathsworn"),
    ("zephyr", "shadowmancer", "songweaver", "oathsworn"),
)
LEVEL_PERCENT_BY_BAND = {"Easy": 40, "Medium": 75, "Hard": 100, "Deadly": 125, "Very Deadly": 150}
LEVEL_PERCENT_TOLERANCE = 3
MONSTER_COUNTS = range(4, 9)
ENCOUNTER_COUNT = 24
FIGHTS_PER_ENCOUNTER = 15
FIGHTS_PER_VARIANT_ENCOUNTER = 5
FIGHTS_PER_LEGEND_AND_PARTY = 15


class Outcome(NamedTuple):
    """Each field is a fraction: of the fights, or of the party's HP, mana or limited uses."""

    win: float
    down: float
    lost: float
    hp_spent: float
    mana_spent: float
    uses_spent: float


class LegendFight(NamedTuple):
    """Counts of hero turns. The turn that starts the Last Stand counts as before it."""

    turns_before_last_stand: int
    turns_in_last_stand: int
    # The mean number of actions with which a hero starts a turn.
    actions_per_turn: float
    is_win: bool


def load_monsters(path: Path) -> list[SheetData]:
    """Return the sheets in the pack at `path`, except minions and those with an unplayed rule."""
    return [
        creature.sheet
        for creature in fracas.import_creatures(path).creatures
        if creature.sheet and not creature.combat_notes and not creature.sheet.get("minion")
    ]


def build_parties(level: int) -> list[list[SheetData]]:
    return [
        [
            {"name": name.title(), "class": name, "level": level, "features": "class"}
            for name in names
        ]
        for names in PARTY_CLASSES
    ]


def generate_encounters(monsters: list[SheetData], level: int, percent: int) -> list[SheetData]:
    """Sample groups of two kinds of monster that have `percent` of the party's total level."""
    levels = [float(Fraction(monster["level"])) for monster in monsters]
    count_pairs = [
        pair
        for pair in product(range(1, MONSTER_COUNTS.stop), repeat=2)
        if sum(pair) in MONSTER_COUNTS
    ]
    groups = [
        [monsters[first] | {"count": first_count}, monsters[second] | {"count": second_count}]
        for first, second in combinations(range(len(monsters)), 2)
        for first_count, second_count in count_pairs
        for total_level in [levels[first] * first_count + levels[second] * second_count]
        if abs(100 * total_level / (PARTY_SIZE * level) - percent) <= LEVEL_PERCENT_TOLERANCE
    ]
    parties = build_parties(level)
    return [
        {"rules": "nimble", "heroes": parties[index % len(parties)], "monsters": group}
        for index, group in enumerate(Random(f"{level} {percent}").sample(groups, ENCOUNTER_COUNT))
    ]


def measure_encounter(data: SheetData, fight_count: int, seed: int) -> Outcome:
    results = fracas.simulate(
        fracas.Encounter(data), fight_count, seed, jobs=1, plan=False, by_tactics=False
    )
    resources = [usage for hero in results.combatants if hero.in_party for usage in hero.resources]
    mana = [usage for usage in resources if usage.name == "mana"]
    uses = [usage for usage in resources if usage.name != "mana"]
    mana_spent, uses_spent = (
        sum(usage.spent for usage in usages) / max(1, sum(usage.had for usage in usages))
        for usages in (mana, uses)
    )
    win, risks = results.wins[results.side], results.risks
    return Outcome(win, risks["down"], risks["lost"], 1 - results.hp_left, mana_spent, uses_spent)


def measure_encounters(encounters: Iterable[SheetData], fight_count: int) -> list[Outcome]:
    return [measure_encounter(data, fight_count, seed) for seed, data in enumerate(encounters)]


def compute_mean_outcome(outcomes: list[Outcome]) -> Outcome:
    return Outcome(*map(fmean, zip(*outcomes, strict=True)))


def print_row(*cells: object) -> None:
    texts = [f"{cell:.0%}" if isinstance(cell, float) else str(cell) for cell in cells]
    print(f"| {' | '.join(texts)} |", flush=True)


def print_band_table(pack_directory: Path) -> None:
    monsters = load_monsters(pack_directory / "monsters.jsonl")
    print_row("Band", "Level", *Outcome._fields, "win, by encounter")
    for (band, percent), level in product(LEVEL_PERCENT_BY_BAND.items(), PARTY_LEVELS):
        outcomes = measure_encounters(
            generate_encounters(monsters, level, percent), FIGHTS_PER_ENCOUNTER
        )
        wins = [outcome.win for outcome in outcomes]
        win_range = f"{min(wins):.0%} to {max(wins):.0%}"
        print_row(band, level, *compute_mean_outcome(outcomes), win_range)


def replace_with_builder_monsters(data: SheetData) -> SheetData:
    """Keep each monster's level and armor, with the builder's HP and damage and no abilities."""
    monsters = [
        {key: monster[key] for key in ("name", "count", "level", "armor")} | {"by_the_book": True}
        for monster in data["monsters"]
    ]
    return data | {"monsters": monsters}


VARIANTS: dict[str, Callable[[SheetData], SheetData]] = {
    "unchanged": lambda data: data,
    "gentle targeting": lambda data: data | {"targeting": "gentle"},
    "builder monsters": replace_with_builder_monsters,
    "plain heroes": lambda data: (
        data | {"heroes": [hero | {"tactics": "plain"} for hero in data["heroes"]]}
    ),
}


def print_variant_table(pack_directory: Path) -> None:
    """Print the win, down and lost rates of the Hard encounters under each of `VARIANTS`."""
    monsters = load_monsters(pack_directory / "monsters.jsonl")
    percent = LEVEL_PERCENT_BY_BAND["Hard"]
    encounter_sets = [generate_encounters(monsters, level, percent) for level in PARTY_LEVELS]
    print_row("Hard: win / down / lost", *(f"Level {level}" for level in PARTY_LEVELS))
    for name, apply_variant in VARIANTS.items():
        means = [
            compute_mean_outcome(
                measure_encounters(map(apply_variant, encounters), FIGHTS_PER_VARIANT_ENCOUNTER)
            )
            for encounters in encounter_sets
        ]
        print_row(name, *(f"{mean.win:.0%} / {mean.down:.0%} / {mean.lost:.0%}" for mean in means))


def run_legend_fight(simulator: FightSimulator, seed: int) -> LegendFight:
    """Play one fight against the legendary monster that is last in the roster."""
    fight, bots = simulator.fight, simulator.bots
    fight.answerer = bots
    fight.roller.reseed(seed)
    fight.truncate_fighters(simulator.fighter_count)
    reset_and_start_fight(fight)
    legend: Any = fight.fighters[simulator.fighter_count - 1]
    action_counts = []
    turns_in_last_stand = 0
    while not fight.over and fight.round <= MAX_ROUND_COUNT and legend.is_in_fight():
        actor: Any = fight.rules.acting()[0]
        if actor.is_hero:
            action_counts.append(actor.actions)
            turns_in_last_stand += legend.is_in_last_stand
        bots.play_turn(fight)
    return LegendFight(
        len(action_counts) - turns_in_last_stand,
        turns_in_last_stand,
        fmean(action_counts),
        is_win=not legend.is_in_fight(),
    )


def print_legend_table(pack_directory: Path) -> None:
    """Print each solo legend against parties of its level, and of each adjacent party level."""
    legends = load_monsters(pack_directory / "legendaryMonsters.jsonl")
    print_row("Legend", "Its level", "Party level", "Wins", *LegendFight._fields[:-1])
    for legend in sorted(legends, key=lambda legend: int(legend["level"])):
        if not legend.get("last_stand"):
            continue
        own_level = int(legend["level"])
        adjacent_levels = [level for level in PARTY_LEVELS if abs(level - own_level) == 1]
        for level in (own_level, *adjacent_levels):
            fights = []
            for heroes in build_parties(level):
                data = {"rules": "nimble", "heroes": heroes, "monsters": [legend]}
                simulator = FightSimulator(fracas.Encounter(data))
                fights += [
                    run_legend_fight(simulator, seed) for seed in range(FIGHTS_PER_LEGEND_AND_PARTY)
                ]
            # A defeat truncates the turn counts, so only the wins are averaged.
            columns = zip(*(fight[:-1] for fight in fights if fight.is_win), strict=True)
            means = [f"{fmean(column):.1f}" for column in columns]
            win_rate = fmean(fight.is_win for fight in fights)
            print_row(legend["name"], own_level, level, win_rate, *means)


TABLE_PRINTERS = {
    "bands": print_band_table,
    "variants": print_variant_table,
    "legends": print_legend_table,
}


def main(arguments: list[str]) -> None:
    if not arguments or not set(arguments[1:]) <= set(TABLE_PRINTERS):
        sys.exit(__doc__)
    for name in arguments[1:] or TABLE_PRINTERS:
        TABLE_PRINTERS[name](Path(arguments[0]))
        print()


if __name__ == "__main__":
    main(sys.argv[1:])
