"""`Table.options`, with its forecasts checked against exhaustive enumeration of the dice."""

import pytest
from helpers import FaceEnumerator, create_map_table, create_scripted_table

from fracas.engine import snapshot, using
from fracas.tactics.plain import PlainBot

BLESS_ABILITY = "{name: Bless, when: always, effect: {add: {attack: 1d2, damage: 1d2}}}"
KEEN_ABILITY = "{name: Keen, when: always, effect: {advantage: attack}}"
STING_ABILITY = "{name: Sting, when: hit, damage: 1d2, type: fire}"
SAVE_FIELDS = "save: dex, dc: 12, half: true"
FORECAST_CASES = [
    ("passes", "bonus: 4, damage: 1d4+1", "", "ac: 15"),
    (
        "passes",
        "bonus: 4, damage: 1d3, type: fire",
        f"abilities: [{BLESS_ABILITY}]",
        "ac: 9, resist: fire",
    ),
    (
        "passes",
        "bonus: 0, damage: 1d2",
        f"abilities: [{STING_ABILITY}]",
        "ac: 12, conditions: paralyzed",
    ),
    ("passes", f"damage: 2d4, {SAVE_FIELDS}", "", "dex: 14, conditions: restrained"),
    ("nimble", "damage: 1d6+2", "", ""),
    (
        "nimble",
        "damage: 2d4+2",
        f"abilities: [{KEEN_ABILITY}]",
        "armor: medium, conditions: restrained",
    ),
    ("nimble", "damage: 3d4-1", "conditions: blinded", "armor: heavy, parry: true"),
    ("nimble", "damage: 1d4+1d2, type: fire", f"abilities: [{BLESS_ABILITY}]", "vulnerable: fire"),
    ("nimble", "damage: 1d6, vicious: true", f"abilities: [{STING_ABILITY}]", "armor: heavy"),
    ("nimble", "damage: d44, targets: 2", f"abilities: [{KEEN_ABILITY}]", ""),
    ("nimble", f"damage: 2d4+1, {SAVE_FIELDS}", "", "armor: medium, saves: {dex: advantage}"),
    ("flarefall", "damage: 1d6, melee: true", "vigor: 2", ""),
    ("flarefall", "damage: 1d8, range: 5, type: fire", "", "resist: fire, conditions: light cover"),
    ("flarefall", "damage: 1d6, save: speed, dc: 8, half: true", "", ""),
    ("dicemob", "to_hit: 2d4, damage: 1d4", f"abilities: [{BLESS_ABILITY}]", "defense: 1d8"),
    ("dicemob", "damage: 1d4, save: defense, dc: 4, half: true", "", "defense: 1d6"),
    ("macchiato", "damage: 1d4", "str: 12, hd: 1", "hd: 3, armor: d4"),
    ("macchiato", "damage: Δ6", "str: 12", ""),
    ("macchiato", "damage: 1d3", "str: 9, attacks_per_round: 2", "armor: d4"),
    ("macchiato", "damage: 1d4", "henchling: d6", ""),
]
POOL_FIELDS = "pools: [{name: grace, max: 3}], abilities: "
GRACE_BONUS = "{name: Zeal, when: always, effect: {if: using Arm, add: {damage: grace d2}}}"
GRACE_ADDON = "{name: Sting, when: hit, spend: {grace: 1}, optional: false, damage: spent + grace}"
FORECAST_CASES += [
    (rules, f"{weapon}{fields}", f"{hero}{POOL_FIELDS}[{ability}]", monster)
    for rules, weapon, hero, monster in [
        ("passes", "bonus: 4, ", "", "ac: 15"),
        ("nimble", "", "", "armor: medium"),
        ("flarefall", "melee: true, ", "", ""),
        ("dicemob", "to_hit: 1d4, ", "", "defense: 1d4"),
        ("macchiato", "", "str: 12, ", ""),
    ]
    for fields, ability in [
        ("damage: 1d4 + spent * grace, spend: {grace: 2}", GRACE_BONUS),
        ("damage: 1d4, during: {advantage: attack, add: {damage: 2}}", GRACE_ADDON),
    ]
]
FORECAST_CASES += [
    ("nimble", f"damage: 1d6+2, during: {{adjust: {{{adjustment}}}}}", "", "armor: heavy")
    for adjustment in ("armor piercing: 1", "crit range: 1", "crit damage: 4", "die increase: 2")
]
FORECAST_CASES += [
    ("passes", "bonus: 2, damage: 1d2, during: {adjust: {crit range: 2}}", "", "ac: 12"),
    (
        "nimble",
        f"damage: 1d4 + hp / 20, {SAVE_FIELDS}, save_advantage_if: enemy",
        "",
        "armor: heavy",
    ),
    ("passes", "bonus: 2, damage: 1d3+1, during: {adjust: {critical dice: 1}}", "", "ac: 19"),
    ("passes", "bonus: 2, damage: 1d2 + 5*advantage", f"abilities: [{KEEN_ABILITY}]", "ac: 12"),
    (
        "passes",
        f"damage: 2d4, {SAVE_FIELDS}",
        "",
        "abilities: {name: Duck, when: always, effect: {adjust: evasion}}",
    ),
    ("nimble", "damage: 2 + hp / 20", "", "armor: heavy"),
]
INITIATIVE_FACES = {"passes": (15, 5), "nimble": (20,), "dicemob": (6, 6, 1, 1)}


@pytest.mark.parametrize(("rules", "weapon", "hero", "monster"), FORECAST_CASES)
def test_forecast_matches_enumerated_outcomes(rules, weapon, hero, monster):
    heroes = [f"name: Ada, hp: 99, attacks: {{name: Arm, {weapon}}}, {hero}"]
    table = create_scripted_table(
        rules, heroes, [f"name: Orc, hp: 9999, {monster}"], *INITIATIVE_FACES.get(rules, ())
    )
    if rules == "macchiato":
        table.do("end")
    option = next(
        candidate for candidate in table.table.options() if candidate.command.endswith("Arm")
    )
    step = table.table.read_last_step()
    fight = table.table.restore_fight(step)
    restore_state = snapshot.create_state_restorer(fight, step.state)
    fight.answerer = PlainBot()

    def run_attack(roller):
        restore_state()
        ada, orc = fight.fighters
        fight.roller = roller
        fight.rules.claim_turn(ada)
        using.use_ability(fight, ada, ada.attacks[0], orc.alone)
        return orc.damage_taken

    results = list(FaceEnumerator().enumerate_outcomes(run_attack, min_probability=1e-7))
    assert option.damage == pytest.approx(
        sum(probability * damage for probability, damage in results), rel=2e-3
    )
    if "half" not in weapon and "armor" not in monster and "cover" not in monster:
        assert option.chance == pytest.approx(
            sum(probability for probability, damage in results if damage), rel=1e-3
        )


@pytest.mark.parametrize(
    ("fields", "expected_names"),
    [
        ("when: attack roll, if: hit and target is prone, set_die: sides", ["Trick"]),
        ("when: attack roll, if: target is blinded, set_die: sides", []),
        ("when: hit, optional: true, damage: 1d6", ["Trick"]),
        ("when: hit, damage: 1d6", []),
        ("when: crit, condition: dazed", []),
    ],
)
def test_forecast_names_the_triggers_that_it_omits(fields, expected_names):
    ada = f"name: Ada, attacks: {{name: Axe, damage: 1d6}}, abilities: {{name: Trick, {fields}}}"
    table = create_scripted_table("nimble", [ada], ["name: Orc, conditions: prone"], 20)
    option = table.table.options()[0]
    assert option.omitted == expected_names
    assert ("without Trick" in str(option)) == bool(expected_names)


def test_forecast_names_a_bonus_whose_pool_is_filled_during_the_attack():
    ada = "name: Ada, attacks: {name: Axe, damage: 1d6}, pools: {name: venom, max: 1, die: d6}, "
    ada += "abilities: [{name: Brew, when: attack roll, if: crit, gain: {venom: 1}}, "
    ada += "{name: Sting, when: crit, if: venom > 0, damage: venom total}]"
    table = create_scripted_table("nimble", [ada], ["name: Orc"], 20)
    assert table.table.options()[0].omitted == ["Sting"]


def format_options(table, player=None):
    return [str(option) for option in table.table.options(player)]


def test_only_legal_actions_are_listed_with_costs():
    ada = "name: Ada, mana: 1, attacks: {name: Axe, damage: 1d6+2}, abilities: "
    ada += "[{name: Mend, heal: 3, mana: 1}, {name: Nova, damage: 9, mana: 5}]"
    table = create_scripted_table("nimble", [ada], ["name: Orc, count: 2"], 1)
    options_text = "\n".join(format_options(table))
    assert "attack Orc 1/2 with Axe (1 action; 83% to land, 17% to crit; 5.7 damage" in options_text
    assert "use Mend on Ada (1 action, 1 mana)" in options_text
    assert not any(name in options_text for name in ("Nova", "hide", "escape", "defend"))
    assert table.do("options") == options_text
    table.do("attack orc 1", 3)
    assert format_options(table) == ["Ada: interact WORDS (free)", "Ada: end"]


def test_player_forecast_ignores_hidden_stats():
    ada = "name: Ada, attacks: {name: Axe, damage: 1d6+2}"
    armored_table, unarmored_table = (
        create_scripted_table("nimble", [ada], [f"name: Orc, armor: {armor}"], 20)
        for armor in ("heavy", "none")
    )
    assert format_options(armored_table, "Ada") == format_options(unarmored_table, "Ada")
    assert format_options(armored_table) != format_options(unarmored_table)
    armored_table.do("health numbers")
    assert format_options(armored_table, "Ada") == format_options(armored_table)


def test_targets_on_map_are_limited_to_reach():
    ada = "name: Ada, at: A1, attacks: {name: Axe, damage: 1d6}"
    table = create_map_table(
        "nimble", ".....", [ada], ["name: Near, at: B1", "name: Far, at: E1"], 20
    )
    assert table.table.options()[0].targets == ["Near"]
