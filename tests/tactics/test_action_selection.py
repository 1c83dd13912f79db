"""Action and target selection of the default bots, checked in the logs of simulated fights."""

import re

import pytest

import fracas

PASSIVE_TARGET_FIELDS = "ac: 0, initiative: -30, attacks: []"


def format_events(events):
    return "\n".join(event.text for event in events)


def get_replay_log(text, fight_number=1):
    return format_events(fracas.replay(fracas.loads(text), fight_number, seed=1).log())


def join_replay_logs(text, fight_count=12):
    return "\n".join(
        get_replay_log(text, fight_number) for fight_number in range(1, fight_count + 1)
    )


def find_first_action_log_line(text, name):
    pattern = rf"^{name} (?:\w+ )?(?:hits|misses|crits|uses|casts) .*"
    return re.search(pattern, get_replay_log(text), re.M)[0]


def build_passes_yaml(hero, *monsters, top_level_fields=""):
    return f"""
        rules: passes
        {top_level_fields}
        heroes: {{name: Ada, hp: 50, ac: 10, initiative: 30, {hero}}}
        monsters: [{", ".join(f"{{{monster}}}" for monster in monsters)}]
    """


CLUB_ATTACK = "attacks: {name: Club, bonus: 5, damage: 1d6}"


def test_bot_selects_attack_with_highest_expected_damage():
    attacks = "attacks: [{name: Pin, bonus: 0, damage: 1d4}, {name: Maul, bonus: 0, damage: 2d6}]"
    text = build_passes_yaml(attacks, f"name: Post, hp: 40, {PASSIVE_TARGET_FIELDS}")
    assert "with Maul" in find_first_action_log_line(text, "Ada")


@pytest.mark.parametrize(("defense", "expected_weapon"), [("", "Torch"), ("immune: fire,", "Club")])
def test_bot_avoids_periodic_damage_on_known_immune_target(defense, expected_weapon):
    text = f"""
        rules: passes
        heroes: {{name: Post, hp: 90, {defense} ac: 0, initiative: -30, {CLUB_ATTACK}}}
        monsters:
          name: Imp
          hp: 90
          ac: 10
          attacks:
            - {{name: Club, bonus: 5, damage: 1d8}}
            - name: Torch
              bonus: 5
              damage: 1d4
              effect: {{name: alight, damage_each_round: 3d6, type: fire}}
    """
    assert f"with {expected_weapon}" in find_first_action_log_line(text, "Imp")


def test_ruthless_bot_targets_highest_threat_per_hp():
    text = f"""
        rules: passes
        heroes:
          - {{name: Lamb, hp: 8, ac: 10, attacks: {{name: Butt, bonus: 0, damage: 1}}}}
          - {{name: Wasp, hp: 10, ac: 10, attacks: {{name: Sting, bonus: 0, damage: 4d6}}}}
        monsters: {{name: Ogre, hp: 90, ac: 10, initiative: 40, TACTICS {CLUB_ATTACK}}}
    """
    assert "Wasp" in find_first_action_log_line(
        text.replace("TACTICS", "targeting: ruthless,"), "Ogre"
    )
    assert "Lamb" in find_first_action_log_line(text.replace("TACTICS", "tactics: plain,"), "Ogre")
    assert "Lamb" in find_first_action_log_line(text.replace("TACTICS", "goes_for: lamb,"), "Ogre")


@pytest.mark.parametrize(
    ("rule", "expected_target"),
    [
        ("weakest", "Mouse"),
        ("toughest", "Bear"),
        ("deadliest", "Adder"),
        ("healers", "Nun"),
        ("casters", "Nun"),
        ("nearest", "Bear"),
        ("farthest", "Adder"),
        ("[fallen, toughest]", "Bear"),
        ("[Mouse, toughest]", "Mouse"),
    ],
)
def test_goes_for_rule_selects_expected_target(rule, expected_target):
    bite_fields = "ac: 10, attacks: {name: Bite, bonus: 0, damage"
    text = f"""
        rules: passes
        map: {{size: 12x3}}
        heroes:
          - {{name: Bear, at: D2, hp: 60, {bite_fields}: 1d6}}}}
          - {{name: Mouse, at: F1, hp: 3, {bite_fields}: 1}}}}
          - {{name: Nun, at: G3, hp: 20, slots: [2], abilities: {{name: Mend, level: 1, heal: 1d4}},
              {bite_fields}: 1}}}}
          - {{name: Adder, at: L2, hp: 20, {bite_fields}: 6d6}}}}
        monsters:
          name: Archer
          at: A2
          hp: 30
          ac: 10
          initiative: 40
          goes_for: {rule}
          attacks: {{name: Bow, bonus: 5, damage: 1d6, range: 100}}
    """
    assert expected_target in find_first_action_log_line(text, "Archer")


def test_random_rule_can_select_every_enemy():
    enemies = (f"name: {name}, hp: 90, {PASSIVE_TARGET_FIELDS}" for name in ("Ash", "Elm", "Oak"))
    text = build_passes_yaml(f"goes_for: random, {CLUB_ATTACK}", *enemies)
    first_targets = {
        re.search(r"Ada (?:\w+ )+?(Ash|Elm|Oak)", get_replay_log(text, fight_number))[1]
        for fight_number in range(1, 16)
    }
    assert first_targets == {"Ash", "Elm", "Oak"}


def test_prefers_and_never_uses_override_selection():
    attacks = "attacks: [{name: Maul, bonus: 0, damage: 2d6}, {name: Pin, bonus: 0, damage: 1d4}]"
    target = f"name: Post, hp: 40, {PASSIVE_TARGET_FIELDS}"
    assert "with Maul" not in get_replay_log(build_passes_yaml(f"prefers: pin, {attacks}", target))
    never_uses_yaml = build_passes_yaml(f"never_uses: Maul, {attacks}", target)
    assert "with Maul" not in get_replay_log(never_uses_yaml)
    assert fracas.simulate(fracas.loads(never_uses_yaml), fights=5).unused == ["Ada's Maul"]


@pytest.mark.parametrize(
    ("field", "expected_message"),
    [
        (
            "goes_for: weakets",
            "goes_for: unknown rule or creature 'weakets'; did you mean 'weakest'",
        ),
        ("prefers: Clbu", "prefers: unknown attack or ability 'clbu'"),
        ("never_uses: dogde", "never_uses: unknown ability or action 'dogde'"),
    ],
)
def test_unknown_name_in_tactics_field_is_rejected(field, expected_message):
    with pytest.raises(fracas.BadInput, match=expected_message):
        fracas.loads(build_passes_yaml(f"{field}, {CLUB_ATTACK}", "name: Post"))


def test_bot_heals_downed_ally():
    table = fracas.start(
        fracas.loads(f"""
            rules: passes
            heroes:
              - {{name: Nun, hp: 30, ac: 10, initiative: 40, slots: [2], {CLUB_ATTACK},
                  abilities: {{name: Mend, level: 1, heal: 2d8}}}}
              - {{name: Ada, hp: 30, ac: 10, attacks: {{name: Maul, bonus: 5, damage: 3d6}}}}
            monsters: {{name: Ogre, hp: 90, ac: 10, {CLUB_ATTACK}}}
        """),
        seed=1,
    )
    table.do("damage Ada 30")
    assert "Nun uses Mend on Ada" in [event.text[:20] for event in table.do("bot Nun")]


def test_area_placement_covers_enemies_and_excludes_ally():
    blast = "{name: Blast, damage: 8, range: 60, area: {shape: sphere, radius: 10}}"
    text = f"""
        rules: passes
        map: {{size: 14x7}}
        heroes:
          - {{name: Ada, at: A4, hp: 30, ac: 10, initiative: 40, {CLUB_ATTACK}, abilities: {blast}}}
          - {{name: Bo, at: H4, hp: 30, {PASSIVE_TARGET_FIELDS}}}
        monsters: {{name: Rat, count: 3, at: [I4, J3, J5], hp: 8, ac: 10, {CLUB_ATTACK}}}
    """
    log_text = get_replay_log(text)
    assert log_text.count("takes 8 damage") == 3 and "Bo takes" not in log_text


def test_ranged_bot_retreats_unless_reckless():
    text = """
        rules: passes
        map: {size: 20x3}
        heroes: {name: Ada, at: J2, hp: 30, ac: 10, initiative: 20, tactics: TACTICS,
                 attacks: {name: Bow, bonus: 0, damage: 1, range: 80}}
        monsters: {name: Ogre, at: M2, hp: 90, ac: 10, initiative: -30,
                   attacks: {name: Fist, bonus: 0, damage: 1}}
    """

    def get_position_after_turn(tactics):
        table = fracas.start(fracas.loads(text.replace("TACTICS", tactics)), seed=1)
        table.do("bot Ada")
        return table.show()["Ada"].at

    assert get_position_after_turn("sensible") < "J2" == get_position_after_turn("reckless")


def test_bot_conserves_limited_use_when_free_attack_suffices():
    bolt = "slots: [1], abilities: {name: Bolt, level: 1, damage: 30}"
    accurate_hero = f"{bolt}, attacks: {{name: Club, bonus: 30, damage: 1}}"
    weak_enemy = f"name: Rat, hp: 2, {PASSIVE_TARGET_FIELDS}"
    assert "Bolt" not in get_replay_log(build_passes_yaml(accurate_hero, weak_enemy))
    weak_hero = f"{bolt}, {CLUB_ATTACK}"
    strong_enemy = f"name: Ogre, hp: 90, ac: 10, {CLUB_ATTACK}"
    assert "Bolt" in find_first_action_log_line(build_passes_yaml(weak_hero, strong_enemy), "Ada")


def test_hero_bot_learns_immunity_after_first_hit():
    attacks = """attacks: [{name: Torch, bonus: 30, damage: 2d6, type: fire},
                           {name: Club, bonus: 30, damage: 1d6}]"""
    log_text = get_replay_log(
        build_passes_yaml(attacks, f"name: Imp, hp: 200, immune: fire, {PASSIVE_TARGET_FIELDS}")
    )
    weapons = re.findall(r"hits Imp with (\w+)", log_text)
    assert weapons[0] == "Torch" and set(weapons[1:]) == {"Club"}


def test_hero_bot_uses_exact_hp_only_when_public():
    enemies = [
        f"name: {name}, hp: {hp}, ac: 10, {CLUB_ATTACK}" for name, hp in (("Ash", 21), ("Elm", 15))
    ]
    assert "Ash" in find_first_action_log_line(build_passes_yaml(CLUB_ATTACK, *enemies), "Ada")
    text = build_passes_yaml(CLUB_ATTACK, *enemies, top_level_fields="table: {health: numbers}")
    assert "Elm" in find_first_action_log_line(text, "Ada")


def test_bot_does_not_target_hidden_enemy():
    hidden_enemy = f"name: Lurker, hp: 1, hidden: true, {PASSIVE_TARGET_FIELDS}"
    log_text = get_replay_log(
        build_passes_yaml(CLUB_ATTACK, hidden_enemy, f"name: Post, hp: 40, {PASSIVE_TARGET_FIELDS}")
    )
    assert log_text.index("Post dies") < log_text.index("Lurker with Club")


@pytest.mark.parametrize(
    ("name", "expected_patterns"),
    [
        ("weir-mother", ["Defends", "Interposes for", "uses Hailstorm", "uses Mend"]),
        ("flooded-vault", ["Dodge|dodg", "Dash|dash", "Glass wall", "Furnace door"]),
        ("pump-house", ["holds .*Firebomb|holds Skinning", "with Firebomb"]),
        ("night-shift", ["uses Rally", "uses Restore", "uses Stoke", "converts one"]),
        ("indexer", ["gangs up on", "shield", "pays . HP for Marginalia"]),
    ],
)
def test_bots_use_game_specific_actions(name, expected_patterns):
    encounter = fracas.load(f"sample:{name}")
    tables = (fracas.replay(encounter, fight_number, seed=1) for fight_number in range(1, 9))
    log_text = "\n".join(format_events(table.log()) for table in tables)
    assert [pattern for pattern in expected_patterns if not re.search(pattern, log_text)] == []


def test_bot_makes_off_hand_attack_after_light_weapon():
    hero = "attacks: {name: Dagger, bonus: 5, count: 2}"
    encounter = fracas.loads(build_passes_yaml(hero, "name: Post, hp: 90, ac: 9"))
    log_text = format_events(fracas.start(encounter, seed=1).do("bot Ada"))
    assert len(re.findall("Post with Dagger", log_text)) == 2


def test_bot_reloads_empty_weapon():
    log_text = get_replay_log("""
        rules: flarefall
        heroes: {name: Ada, vigor: 2, speed: 2,
                 attacks: {name: Gun, damage: 2d6!, range: 9, ap: 5, ammo: 1}}
        monsters: {name: Post, hp: 12, attacks: []}
    """)
    assert "Ada reloads Gun" in log_text and "Post dies" in log_text


def test_bot_defers_strong_attack_until_defense_is_spent():
    text = """
        rules: dicemob
        heroes:
          - {name: Ada, hp: 30, initiative: 20, defense: 2d6,
             attacks: {name: Maul, to_hit: 2d6, damage: 4d6}}
          - {name: Bo, hp: 30, initiative: 10, defense: 2d6,
             attacks: {name: Pin, to_hit: 3d6, damage: 1d4}}
        monsters: {name: Troll, hp: 70, initiative: 1, defense: 3d6,
                   attacks: {name: Fist, to_hit: 2d6, damage: 1}}
    """
    assert "Ada defers Maul until Bo attacks" in join_replay_logs(text, fight_count=3)


def test_bot_flees_losing_fight_unless_reckless():
    text = """
        rules: macchiato
        heroes: {name: Ada, hd: 1, hp: 20, str: 10, dex: 10, tactics: TACTICS,
                 attacks: {name: Pin, damage: d4}}
        monsters: {name: Wyrm, hd: 1, hp: 400, attacks: {name: Bite, damage: d6}}
    """
    assert "gets away" in join_replay_logs(text.replace("TACTICS", "sensible"), fight_count=4)
    assert "gets away" not in join_replay_logs(text.replace("TACTICS", "reckless"), fight_count=4)
