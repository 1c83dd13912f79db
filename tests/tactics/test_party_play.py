"""The default bots' positioning and use of the games' own actions, checked in replayed fights."""

import re
from collections import Counter
from statistics import fmean

import pytest

import fracas
from fracas.engine.roster import reset_and_start_fight

HAMMER = "attacks: {name: Warhammer, bonus: 5}"
MAUD = f"name: Maud, hp: 28, ac: 17, str: 16, {HAMMER}"
HARPY = "name: Harpy, hp: 60, ac: 12, fly: 40, attacks: {name: Longbow, bonus: 0}"


def join_replay_logs(text, fight_count=4):
    encounter = fracas.loads(text)
    tables = (fracas.replay(encounter, number, seed=1) for number in range(1, fight_count + 1))
    return "\n".join(event.text for table in tables for event in table.log())


def play_bot_turn(text, name, *setup_commands):
    table = fracas.start(fracas.loads(text), seed=1)
    for command in setup_commands:
        table.do(command)
    return "\n".join(event.text for event in table.do(f"bot {name}"))


@pytest.mark.parametrize(
    ("hero_fields", "is_expected"),
    [("count: 3", True), ("count: 1", False), ("count: 3, never_uses: grapple", False)],
)
def test_hero_with_allies_grapples_dangerous_enemy(hero_fields, is_expected):
    log_text = join_replay_logs(f"""
        rules: passes
        heroes: {{{MAUD}, {hero_fields}}}
        monsters: {{use: The Sexton, hp: 120}}
    """)
    assert ("Sexton gains grappled" in log_text) == is_expected


@pytest.mark.parametrize("monster_fields", ["size: huge", "extra_attacks: 8"])
def test_hero_does_not_grapple_far_larger_or_stronger_enemy(monster_fields):
    log_text = join_replay_logs(f"""
        rules: passes
        heroes: {{{MAUD}, count: 3}}
        monsters: {{use: The Sexton, hp: 120, {monster_fields}}}
    """)
    assert "with Warhammer" in log_text and "Grapple" not in log_text


def test_caster_moves_to_cover_crowd_with_cone():
    text = """
        rules: passes
        map: {size: 12x5}
        heroes: {use: Isidor, at: A3, initiative: 19}
        monsters: {use: Rattler, count: 4, at: [G3, H2, H3, H4], initiative: -30}
    """
    assert re.search("Isidor moves.*uses Furnace door", play_bot_turn(text, "Isidor"), re.S)


@pytest.mark.parametrize(("targeting", "max_share"), [("ruthless", 0.5), ("natural", 0.6)])
def test_monsters_spread_attacks_that_one_roll_would_avoid(targeting, max_share):
    text = f"""
        rules: macchiato
        targeting: {targeting}
        heroes: [{{use: Bertrand}}, {{use: Quill}}, {{use: Mother Anise}}, {{use: Lucan}}]
        monsters: {{use: The Indexer, count: 6}}
    """
    encounter = fracas.loads(text)
    fight = encounter.create_fight()
    fight.answerer = bots = encounter.create_bot_controller(fight)
    largest_shares = []
    for seed in range(20):
        fight.roller.reseed(seed)
        reset_and_start_fight(fight)
        while not fight.rules.acting()[0].is_hero:
            bots.play_turn(fight)
        counts = Counter(hero.name for foe in fight.rules.fighters for hero in foe.declared_targets)
        largest_shares.append(max(counts.values()) / counts.total())
    assert fmean(largest_shares) <= max_share


def test_nimble_party_grapples_durable_enemy_of_its_size():
    text = """
        rules: nimble
        heroes: {name: Ayla, count: 4, hp: 20, str: 2, attacks: {name: Axe, damage: 1d8+2}}
        monsters: {name: Brute, hp: 250, size: SIZE, attacks: {name: Fist, damage: 2d6}}
    """
    assert "grabs at Brute" in join_replay_logs(text.replace("SIZE", "medium"), fight_count=1)
    assert "grabs at" not in join_replay_logs(text.replace("SIZE", "large"), fight_count=1)


def test_archer_hides_as_bonus_action():
    text = """
        rules: passes
        heroes: {name: Fay, hp: 20, ac: 14, initiative: 19, skills: {stealth: 30},
                 bonus_actions: hide, attacks: {name: Shortbow, bonus: 5}}
        monsters: {name: Post, hp: 40, ac: 10, initiative: -30, attacks: []}
    """
    assert "unseen attacker" in join_replay_logs(text, fight_count=1)


def test_bot_stays_adjacent_after_its_attack():
    text = f"""
        rules: passes
        map: {{size: 8x3}}
        heroes: {{{MAUD}, at: B2, initiative: 19, goes_for: Ogre}}
        monsters:
          - {{name: Ogre, at: A2, hp: 90, ac: 10, initiative: -30, {HAMMER}}}
          - {{name: Rat, at: F2, hp: 1, ac: 10, initiative: -30, {HAMMER}}}
    """
    log_text = play_bot_turn(text, "Maud")
    assert "Ogre with Warhammer" in log_text and "Maud moves" not in log_text


@pytest.mark.parametrize(("enemy_attack", "is_move_expected"), [("Mace", False), ("Longbow", True)])
def test_party_waits_for_melee_enemies_only(enemy_attack, is_move_expected):
    text = f"""
        rules: passes
        map: {{size: 30x3}}
        heroes:
          - {{{MAUD}, at: B2, initiative: -20}}
          - {{name: Fay, at: A2, hp: 20, ac: 14, initiative: -50,
              attacks: {{name: Sling, bonus: 5}}}}
        monsters: {{name: Ogre, at: Z2, hp: 90, ac: 10, initiative: 0,
                    attacks: {{name: {enemy_attack}, bonus: 0}}}}
    """
    assert ("Maud moves" in play_bot_turn(text, "Maud", "end")) == is_move_expected


def test_archer_does_not_provoke_to_retreat_from_distant_enemy():
    text = f"""
        rules: passes
        map: {{size: 20x3}}
        heroes: {{name: Fay, at: J2, hp: 90, ac: 14, initiative: -50,
                  attacks: {{name: Shortbow, bonus: 0}}}}
        monsters:
          - {{use: Tomb robber, at: K2, hp: 90, initiative: -20}}
          - {{name: Ogre, at: N2, hp: 90, ac: 10, initiative: -90, {HAMMER}}}
    """
    log_text = play_bot_turn(text, "Fay", "end")
    assert "with Shortbow" in log_text and "Fay moves" not in log_text


def test_flying_archer_takes_off_before_melee_enemies_arrive():
    text = f"""
        rules: passes
        map: {{size: 20x5}}
        heroes: {{{MAUD}, at: A1, initiative: -30}}
        monsters: {{{HARPY}, at: J3, initiative: 19}}
    """
    assert "Harpy flies over J3, 10 ft up" in play_bot_turn(text, "Harpy")


@pytest.mark.parametrize(
    "text",
    [
        f"""
        rules: passes
        map: {{size: 20x5}}
        heroes: {{{MAUD}, at: A1}}
        monsters: {{{HARPY}, at: J3, height: 20}}
        """,
        """
        rules: flarefall
        map: {size: 20x5}
        heroes: {name: Maud, at: A1, vigor: 5, speed: 3, hands: 3,
                 attacks: {name: Warhammer, damage: 1d8!, melee: true, thrown: 8, ap: 4}}
        monsters: {name: Harpy, at: J3, hp: 9, fly: 4, height: 3, actions: 1,
                   attacks: {name: Dart, damage: 1d4, range: 12}}
        """,
    ],
    ids=["passes", "flarefall"],
)
def test_hero_throws_and_retrieves_only_weapon_against_flier(text):
    attack = "Maud \\w+ Harpy with Warhammer"
    log_text = join_replay_logs(text, fight_count=1)
    assert re.search(f"{attack}.*Maud picks up Warhammer.*{attack}", log_text, re.S)


def test_bot_pushes_slow_melee_enemy_only_on_grid():
    text = """
        rules: passes
        heroes: {name: Ada, at: B1, hp: 30, ac: 10, attacks: {name: Pin, bonus: 0, damage: 1},
                 abilities: {name: Gust, range: 30, push: 30}}
        monsters: {name: Ooze, at: C1, hp: 60, ac: 10, speed: 15,
                   attacks: {name: Slam, bonus: 5, damage: 2d6}}
        map: {size: 30x1}
    """
    assert "Ada uses Gust on Ooze" in join_replay_logs(text, fight_count=1)
    text_without_map = re.sub(r"at: \w+, |map: .*", "", text)
    assert "Gust" not in join_replay_logs(text_without_map, fight_count=1)


def test_reaction_that_grants_temporary_hp_is_used():
    text = """
        rules: nimble
        heroes:
          name: Mira
          hp: 20
          armor: 0
          mana: 14
          tier: 2
          attacks: {name: Zap, damage: 2d8+6}
          abilities: {name: Frost Shield, tier: 1, cost: reaction, when: about to be hit,
                      target: self, temp_hp: 6}
        monsters: {name: Brute, hp: 120, attacks: {name: Smash, damage: 1d12+10}}
    """
    assert "Mira uses Frost Shield" in join_replay_logs(text)


@pytest.mark.parametrize(("rat_hp", "is_expected"), [(1, False), (60, True)])
def test_damage_buff_is_used_only_if_its_damage_is_not_overkill(rat_hp, is_expected):
    text = f"""
        rules: nimble
        heroes:
          name: Bo
          count: 2
          hp: 30
          attacks: {{name: Axe, damage: 1d8+2}}
          abilities: {{name: Cheer, target: ally, effect: {{add: {{damage: 5}}}}, until: 3 rounds}}
        monsters: {{name: Rat, count: {max(2, 20 // rat_hp)}, hp: {rat_hp},
                    attacks: {{name: Bite, damage: 1}}}}
    """
    assert ("uses Cheer" in join_replay_logs(text, fight_count=1)) == is_expected


def test_bot_selects_reliable_attack_over_overkill():
    text = """
        rules: passes
        heroes:
          name: Ada
          hp: 30
          ac: 10
          initiative: 19
          attacks: [{name: Maul, bonus: 0, damage: 40}, {name: Pin, bonus: 9, damage: 1}]
        monsters: {name: Rat, hp: 4, ac: 10, initiative: -30, attacks: []}
    """
    assert "with Pin" in play_bot_turn(text, "Ada")


@pytest.mark.parametrize(("hero_fields", "has_moved"), [("", False), ("tactics: reckless", True)])
def test_nimble_party_without_back_line_waits_for_melee_enemies(hero_fields, has_moved):
    text = f"""
        rules: nimble
        map: {{size: 16x3}}
        heroes: {{use: Brannoch, at: A2, {hero_fields}}}
        monsters: {{use: Mudlark, at: P2}}
    """
    assert ("Brannoch moves" in play_bot_turn(text, "Brannoch")) == has_moved


@pytest.mark.parametrize(("enemy_square", "has_moved"), [("G2", False), ("P2", True)])
def test_concentrating_hero_approaches_only_if_next_move_is_too_short(enemy_square, has_moved):
    text = f"""
        rules: passes
        map: {{size: 16x3}}
        heroes: {{use: Perpetua, at: A2, initiative: 19}}
        monsters: {{use: Rattler, at: {enemy_square}, initiative: -30}}
    """
    log_text = play_bot_turn(text, "Perpetua", "use Hymn on Perpetua")
    assert ("Perpetua moves" in log_text) == has_moved


@pytest.mark.parametrize(("natural_roll", "has_moved"), [(19, False), (2, True)])
def test_archer_does_not_retreat_from_enemy_that_it_grapples(natural_roll, has_moved):
    text = """
        rules: passes
        map: {size: 12x3}
        heroes: {use: Finch, at: H2, initiative: 19}
        monsters: {use: The Sexton, at: I2, initiative: -30}
    """
    log_text = play_bot_turn(text, "Finch", f"grapple Sexton rolled {natural_roll}")
    assert ("Finch moves" in log_text) == has_moved


@pytest.mark.parametrize(("early_name", "late_name"), [("Ash", "Elm"), ("Elm", "Ash")])
def test_hero_finishes_enemy_that_has_not_acted_this_round(early_name, late_name):
    initiatives = {early_name: 30, late_name: 1}
    text = """
        rules: dicemob
        heroes: {name: Odo, hp: 90, initiative: 10, attacks: {name: Mace, damage: 9}}
        monsters:
    """ + "".join(
        f"""
          - {{name: {name}, hp: 4, initiative: {initiative}, attacks: {{name: Bite, damage: 2}}}}"""
        for name, initiative in sorted(initiatives.items())
    )
    assert f"Odo hits {late_name}" in play_bot_turn(text, "Odo", "end")


@pytest.mark.parametrize(
    ("hero_fields", "morale", "is_expected"),
    [("", "morale: d8,", True), ("", "", False), ("never_uses: intimidate,", "morale: d8,", False)],
)
def test_hero_intimidates_durable_foe_that_has_morale(hero_fields, morale, is_expected):
    log_text = join_replay_logs(f"""
        rules: macchiato
        heroes:
          {{name: Ada, hp: 30, str: 12, cha: 12, {hero_fields} attacks: {{name: Club, damage: d4}}}}
        monsters: {{name: Ogre, hp: 60, hd: 1, {morale} attacks: {{name: Fist, damage: d4}}}}
    """)
    assert ("Ada rolls cha" in log_text) == is_expected


@pytest.mark.parametrize(("hp", "expected_stat"), [(2, "dex"), (200, "str")])
def test_hero_evades_lethal_attacks_with_its_best_stat(hp, expected_stat):
    text = f"""
        rules: macchiato
        heroes: {{name: Ada, hp: {hp}, str: 8, dex: 18, attacks: {{name: Club, damage: d4}}}}
        monsters: {{name: Ogre, hp: 9, hd: 1, attacks: {{name: Fist, damage: d6}}}}
    """
    assert f"Ada rolls {expected_stat}" in play_bot_turn(text, "Ada", "declare")


@pytest.mark.parametrize(("tick_damage", "expected_target"), [("6", "Orc"), ("1", "Imp")])
def test_hero_ignores_foe_that_periodic_damage_will_defeat(tick_damage, expected_target):
    text = f"""
        rules: dicemob
        table: {{health: numbers}}
        heroes: {{name: Ada, hp: 30, initiative: 1d4+9, attacks: {{name: Mace, damage: 6}}}}
        monsters:
          - {{name: Orc, hp: 20, initiative: 1d4, attacks: {{name: Fist, damage: 2}}}}
          - name: Imp
            hp: {int(tick_damage) + 5}
            initiative: 1d4
            attacks: {{name: Fist, damage: 2}}
            residuals: {{name: poison, damage: {tick_damage}, rounds: 3}}
    """
    assert f"Ada hits {expected_target}" in play_bot_turn(text, "Ada")
