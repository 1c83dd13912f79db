"""How far a hero's bot advances, and where it ends its turn."""

import pytest

import fracas


def get_column(table, name):
    fight = table.restore_fight(table.read_last_step())
    return next(fighter.x for fighter in fight.fighters if fighter.name == name)


def start_crossing(tactics, hero_square):
    """The Rattlers are in column P. They move 6 squares, and so can attack from column I on."""
    encounter = fracas.loads(f"""
        rules: passes
        map: {{size: 16x5}}
        heroes: {{use: Maud, at: {hero_square}, initiative: 0, tactics: {tactics}}}
        monsters:
          - {{use: Rattler, count: 4, at: [P1, P2, P3, P4], initiative: -30}}
    """)
    return fracas.start(encounter, seed=1)


@pytest.mark.parametrize(("tactics", "is_in_range"), [("sensible", False), ("reckless", True)])
def test_hero_advances_only_to_the_edge_of_enemy_range(tactics, is_in_range):
    table = start_crossing(tactics, "E3")
    table.do("bot Maud")
    assert get_column(table, "Maud") > 4
    assert (get_column(table, "Maud") >= 8) == is_in_range


@pytest.mark.parametrize(("tactics", "is_expected"), [("sensible", False), ("reckless", True)])
def test_hero_does_not_charge_alone_into_range_of_a_crowd(tactics, is_expected):
    table = start_crossing(tactics, "H3")
    table.do("add Rattler at K3")
    log_text = "\n".join(event.text for event in table.do("bot Maud"))
    assert ("Maud moves from H3 to J" in log_text) == is_expected


@pytest.mark.parametrize(("tactics", "is_adjacent"), [("sensible", False), ("reckless", True)])
def test_hero_steps_back_from_enemy_that_must_spend_an_action_to_follow(tactics, is_adjacent):
    encounter = fracas.loads(f"""
        rules: flarefall
        map: {{size: 8x1}}
        heroes: {{use: Dune, at: E1, tactics: {tactics}, never_uses: Bellow}}
        monsters: {{use: Scavenger, hp: 30, speed: 5, at: F1, attacks: {{name: Pipe, damage: 2d6}}}}
    """)
    table = fracas.start(encounter, seed=1)
    table.do("end")
    log_text = "\n".join(event.text for event in table.do("bot Dune"))
    assert "with Pry bar" in log_text
    assert (get_column(table, "Dune") == 4) == is_adjacent


def test_nimble_hero_stays_beside_its_target_after_a_melee_attack():
    encounter = fracas.loads("""
        rules: nimble
        map: {size: 12x1}
        heroes: {use: Sefa, at: F1, initiative: 19}
        monsters: {use: Lock-keeper, hp: 200, at: I1}
    """)
    table = fracas.start(encounter, seed=1)
    table.do("Sefa: move H1")
    table.do("bot Sefa")
    assert get_column(table, "Sefa") == 7
