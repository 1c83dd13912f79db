"""Imported 5e traits and actions, played with scripted dice."""

import json

import pytest
from imported_eel import (
    EEL_FIRST,
    GRAPPLE_TEXT,
    HEROES,
    HEROES_FIRST,
    JAB_TEXT,
    import_eel,
    list_effect_names,
    start_fight,
)

import fracas


def test_legendary_actions_spend_a_pool_after_other_turns_and_refill_each_round():
    legendary = {
        "Snap": "The eel makes one bite attack.",
        "Thrash (Costs 2 Actions)": "Each creature within 10 feet of the eel must succeed on a "
        "DC 12 Dexterity saving throw or take 3 (1d6) cold damage and be knocked prone.",
    }
    table = start_fight(HEROES_FIRST, legendary=legendary)
    table.do("end")
    table.do("Eel: yes")
    table.do("Eel: Thrash", 4, 2, 19)
    assert (table["Ada"].hp, table["Bo"].hp, list_effect_names(table, "Ada")) == (36, 40, {"prone"})
    table.do("end")
    table.do("Eel: yes")
    table.do("Eel: Bo", 15, 3)
    assert (table["Bo"].hp, table.get_fighter("Eel").pool_counts) == (37, (0,))
    table.do("end")
    table.do("end", *HEROES_FIRST, 1)
    assert table.get_fighter("Eel").pool_counts == (3,)


def test_a_lair_action_is_offered_as_the_round_starts():
    text = (
        "Each creature within 30 feet of the eel must make a DC 12 Strength saving throw "
        "or be knocked prone."
    )
    table = start_fight((), lair_actions=[{"name": "Surge", "desc": text}])
    table.do("Eel: yes", 2, 19, 19, *HEROES_FIRST, 1)
    assert (list_effect_names(table, "Bo"), table.acting) == (set(), ["Ada"])


def test_legendary_resistance_and_magic_resistance_apply_to_a_spell():
    traits = {
        "Legendary Resistance (1/Day)": (
            "If the eel fails a saving throw, it can choose to succeed instead."
        ),
        "Magic Resistance": (
            "The eel has advantage on saving throws against spells and other magical effects."
        ),
    }
    table = start_fight(HEROES_FIRST, traits=traits)
    table.do("use Hold on Eel", 3, 4)
    table.do("Eel: yes")
    assert "frightened" not in list_effect_names(table, "Eel")
    assert table.get_fighter("Eel").pool_counts == (0,)


def test_magic_resistance_applies_to_a_repeated_save():
    text = "The eel has advantage on saving throws against spells and other magical effects."
    table = start_fight(HEROES_FIRST, traits={"Magic Resistance": text})
    table.do("use Hold on Eel", 3, 4)
    table.do("end")
    table.do("end")
    table.do("end", 3, 18)
    assert "frightened" not in list_effect_names(table, "Eel")


@pytest.mark.parametrize(("weapon", "damage"), [("Axe", 5), ("Moon", 10), ("Rune", 10)])
def test_a_tagged_weapon_bypasses_a_resistance(weapon, damage):
    line = "bludgeoning, piercing, and slashing from nonmagical weapons that aren't silvered"
    table = start_fight(HEROES_FIRST, damage_resistances=[line])
    table.do(f"attack Eel with {weapon}", 15, 10)
    assert table["Eel"].hp == 30 - damage


def test_parry_stops_one_attack_only():
    text = "The eel adds 3 to its AC against one melee attack that would hit it."
    table = start_fight(EEL_FIRST, reactions={"Parry": text})
    table.do("end")
    table.do("attack Eel with Axe", 12)
    table.do("Eel: yes")
    table.do("attack Eel with Axe", 12, 4)
    assert table["Eel"].hp == 26


def test_pack_tactics_and_a_pounce_give_advantage_and_a_bonus_attack():
    traits = {
        "Pack": "The eel has advantage on an attack roll against a creature if at least one of the "
        "eel's allies is within 5 feet of the creature and the ally isn't incapacitated.",
        "Pounce": "If the eel moves at least 20 feet straight toward a creature and then hits it "
        "with a claw attack on the same turn, that target must succeed on a DC 13 Strength saving "
        "throw or be knocked prone. If the target is prone, the eel can make one bite attack "
        "against it as a bonus action.",
    }
    table = start_fight(EEL_FIRST, {"Claw": f"{JAB_TEXT}."}, traits)
    table.do("attack Ada with Claw", 2, 15, 1, 5, 2, 15, 4)
    assert (table["Ada"].hp, table.get_fighter("Eel").has_bonus_action) == (35, False)


def test_a_swarm_deals_less_when_bloodied_and_cannot_heal():
    bite = JAB_TEXT.replace("3 (1d6)", "7 (2d6)")
    bite += ", or 3 (1d6) piercing damage if the eel has half of its hit points or fewer."
    traits = {"Swarm": "The eel can't regain hit points or gain temporary hit points."}
    for hp, dice in ((16, (1, 2)), (15, (3,))):
        table = start_fight(EEL_FIRST, {"Bite": bite}, traits)
        table.do(f"set Eel hp {hp}")
        table.do("attack Ada", 15, *dice)
        table.do("end")
        table.do("use Mend on Eel")
        assert (table["Ada"].hp, table["Eel"].hp) == (37, hp)


def test_a_grapple_limits_the_attack_and_a_swallow_separates_its_victim():
    swallow = (
        "The eel makes one bite attack against a Medium or smaller target it is grappling. If the "
        "attack hits, the target is swallowed, and the grapple ends. The swallowed target is "
        "blinded and restrained, it has total cover against attacks and other effects outside the "
        "eel, and it takes 3 (1d6) acid damage at the start of each of the eel's turns. If the eel "
        "takes 8 damage or more on a single turn from a creature inside it, the eel must succeed "
        "on a DC 14 Constitution saving throw at the end of that turn or regurgitate all swallowed "
        "creatures, which fall prone in a space within 10 feet of the eel."
    )
    multiattack = "The eel makes two bite attacks. It can use its Swallow in place of one attack."
    actions = {"Bite": GRAPPLE_TEXT, "Swallow": swallow, "Multiattack": multiattack}
    table = start_fight(EEL_FIRST, actions)
    table.do("attack Ada with Bite", 15, 1)
    assert "Grappled by Eel" in table.expect_refusal("attack Bo with Bite")
    table.do("attack Ada with Swallow", 15, 15, 1)
    table.do("end")
    assert "total cover" in table.expect_refusal("attack Crab with Axe")
    for _ in range(3):
        table.do("end", *(*EEL_FIRST, 1, 6) * (table.acting == ["Crab"]))
    assert table["Ada"].hp == 32
    table.do("end")
    table.do("attack Eel with Axe", 15, 15, 8)
    table.do("end", 13)
    assert list_effect_names(table, "Ada") == {"prone"}


def test_a_multiattack_refuses_a_mix_of_its_routines():
    multiattack = (
        "The eel makes two attacks: one with its bite and one with its fin or two with its spit."
    )
    actions = {"Fin": f"{JAB_TEXT}.", "Spit": f"{JAB_TEXT}.", "Multiattack": multiattack}
    table = start_fight(EEL_FIRST, actions)
    table.do("attack Ada with Bite", 1)
    assert "multiattack" in table.expect_refusal("attack Ada with Spit")
    table.do("attack Ada with Fin", 1)
    assert "no action left" in table.expect_refusal("attack Ada with Spit")


def test_breaths_share_a_recharge_and_help_wakes_a_sleeper():
    opening = (
        "The eel exhales gas in a 15-foot cone. Each creature in that area must succeed "
        "on a DC 12 Constitution saving throw or"
    )
    breaths = (
        f"The eel uses one of the following breath weapons. Acid Breath. {opening} take 3 (1d6) "
        f"acid damage. Sleep Breath. {opening} fall unconscious for 1 minute. This effect ends for "
        "a creature if the creature takes damage or someone uses an action to wake it."
    )
    table = start_fight(EEL_FIRST, {"Breath Weapons (Recharge 6)": breaths})
    table.do("use Sleep Breath on Bo", 2)
    table.do("set Eel actions 1")
    assert "recharged" in table.expect_refusal("use Acid Breath on Ada")
    table.do("end")
    table.do("help Bo")
    assert list_effect_names(table, "Bo") == set()


@pytest.mark.parametrize(("weapon", "expected_hp"), [("Axe", 10), ("Torch", 0)])
def test_a_regenerating_creature_dies_only_if_its_regeneration_is_stopped(weapon, expected_hp):
    text = (
        "The eel regains 10 hit points at the start of its turn. If the eel takes acid or fire "
        "damage, this trait doesn't function at the start of the eel's next turn. The eel dies "
        "only if it starts its turn with 0 hit points and doesn't regenerate."
    )
    table = start_fight(HEROES_FIRST, traits={"Regeneration": text}, hit_points=12)
    table.do(f"attack Eel with {weapon}", 15, 19)
    table.do("end")
    table.do("end")
    assert (table["Eel"].hp, table.acting) == (expected_hp, ["Eel" if expected_hp else "Crab"])


@pytest.mark.parametrize(
    ("weapon", "face", "expected_hp"), [("Axe", 15, 35), ("Torch", 15, 25), ("Axe", 20, 30)]
)
def test_regeneration_without_death_clause_is_stopped_by_its_damage_types(
    weapon, face, expected_hp
):
    text = (
        "The eel regains 10 hit points at the start of its turn. If the eel takes acid or fire "
        "damage, this trait doesn't function at the start of the eel's next turn."
    )
    table = start_fight(HEROES_FIRST, traits={"Regeneration": text}, hit_points=40)
    table.do(f"attack Eel with {weapon}", 15, face)
    table.do("end")
    table.do("end")
    assert table["Eel"].hp == expected_hp


@pytest.mark.parametrize(("save_face", "expected_hp"), [(13, 1), (12, 0)])
def test_undead_fortitude_adds_the_damage_to_its_dc(save_face, expected_hp):
    text = (
        "If damage reduces the eel to 0 hit points, it must make a Constitution saving throw with "
        "a DC of 5 + the damage taken, unless the damage is radiant or from a critical hit. On a "
        "success, the eel drops to 1 hit point instead."
    )
    table = start_fight(HEROES_FIRST, traits={"Fortitude": text}, hit_points=6)
    table.do("attack Eel with Axe", 15, 8, save_face)
    assert table["Eel"].hp == expected_hp


def test_life_drain_lowers_the_maximum_until_a_long_rest():
    drain = (
        f"{JAB_TEXT}. The target must succeed on a DC 12 Constitution saving throw or its hit "
        "point maximum is reduced by an amount equal to the damage taken."
    )
    table = start_fight(EEL_FIRST, {"Bite": drain})
    table.do("attack Ada", 15, 6, 2)
    table.do("finish")
    encounter = fracas.loads(json.dumps({"rules": "passes", "heroes": HEROES, "monsters": "Orc"}))
    max_hps = [
        fracas.start(encounter, after=table.table, rest=rest, seed=1).show()["Ada"].max_hp
        for rest in ("short", "long")
    ]
    assert max_hps == [34, 40]


def test_a_gaze_petrifies_on_a_second_failure():
    text = (
        "Any creature that starts its turn within 30 feet of the eel must make a DC 12 "
        "Constitution saving throw. On a failed save, the creature begins to turn to stone and is "
        "restrained. It must repeat the saving throw at the end of its next turn. On a success, "
        "the effect ends. On a failure, the creature is petrified for 24 hours."
    )
    table = start_fight(EEL_FIRST, traits={"Gaze": text})
    for dice in ((2,), (19,), (19,), (*EEL_FIRST, 1), (19,)):
        table.do("end", *dice)
    assert list_effect_names(table, "Ada") == {"restrained", "turning to stone"}
    table.do("end", 2, 19)
    assert list_effect_names(table, "Ada") == {"petrified"}
    table.table.undo()
    assert "save" not in table.do('cure Ada "turning to stone"')
    table.do("end", 19)
    assert list_effect_names(table, "Ada") == set()


def test_curing_restrained_prevents_the_second_save_of_a_revised_gaze():
    text = (
        "Constitution Saving Throw: DC 12, each creature in a 30-foot Cone. First Failure: The "
        "target has the Restrained condition and repeats the save at the end of its next turn if "
        "it is still Restrained, ending the effect on itself on a success. Second Failure: The "
        "target has the Petrified condition instead of the Restrained condition."
    )
    table = start_fight(EEL_FIRST, {"Gaze": text})
    table.do("use Gaze on Ada", 2)
    table.do("end")
    table.do("end", 2)
    assert list_effect_names(table, "Ada") == {"petrified"}
    table.table.undo()
    table.do("cure Ada restrained")
    assert list_effect_names(table, "Ada") == set()


def test_blindsight_sees_an_invisible_attacker_and_burrowing_gives_cover():
    fields = {"senses": {"blindsight": "30 ft."}, "speed": {"walk": "30 ft.", "burrow": "10 ft."}}
    table = start_fight(EEL_FIRST, **fields)
    table.do("condition Ada invisible")
    table.do("attack Ada", 15, 2)
    table.do("use Burrow")
    table.do("end")
    assert "burrowed" in table.expect_refusal("attack Eel with Axe")


def test_a_form_limits_the_attacks():
    shapechanger = (
        "The eel can use its action to polymorph into an eel-humanoid hybrid or into a "
        "Tiny minnow, or back into its true form."
    )
    actions = {"Nip (Minnow Form Only)": f"{JAB_TEXT}."}
    table = start_fight(EEL_FIRST, actions, {"Shapechanger": shapechanger})
    assert "Minnow Form" in table.expect_refusal("attack Ada with Nip")
    table.do("use Shapechanger")
    table.do("Eel: Minnow form")
    table.do("set Eel actions 1")
    table.do("attack Ada with Nip", 15, 2)
    assert table["Ada"].hp == 38


def test_2024_riders_respect_the_target_size():
    bite = (
        "Melee Attack Roll: +0, reach 5 ft. Hit: 3 (1d6) Piercing damage. If the target is a "
        "Medium or smaller creature, it has the Prone condition."
    )
    table = start_fight(EEL_FIRST, {"Bite": bite, "Multiattack": "The eel makes two Bite attacks."})
    table.do("attack Ada", 15, 1)
    table.do("attack Bo", 15, 1)
    assert [list_effect_names(table, name) for name in ("Ada", "Bo")] == [{"prone"}, set()]


def test_a_multiattack_that_counts_missing_heads_is_a_note():
    creature = import_eel({"Multiattack": "The eel makes as many bite attacks as it has heads."})
    assert creature.combat_notes == ["Multiattack"]


def test_a_weakness_applies_to_its_owner_and_only_in_sunlight():
    text = "While in sunlight, the eel has disadvantage on attack rolls and ability checks."
    table = start_fight(EEL_FIRST, traits={"Pale": text})
    table.do("attack Ada", 15, 2)
    table.do("condition Eel in sunlight")
    table.do("set Eel actions 1")
    table.do("attack Ada", 15, 3)
    assert table["Ada"].hp == 38


def test_a_2024_breath_paralyzes_on_a_second_failure():
    breath = (
        "Constitution Saving Throw: DC 12, each creature in a 30-foot Cone. First Failure: The "
        "target has the Incapacitated condition until the end of its next turn, when it repeats "
        "the save. Second Failure: The target has the Paralyzed condition, and it repeats the save "
        "at the end of each of its turns, ending the effect on itself on a success. After 1 "
        "minute, it succeeds automatically."
    )
    table = start_fight(EEL_FIRST, {"Numb": breath})
    table.do("use Numb on Ada", 2)
    table.do("end")
    table.do("end", 2)
    assert list_effect_names(table, "Ada") == {"paralyzed"}


@pytest.mark.parametrize(
    "text",
    [
        "The eel has advantage on saving throws against spells and other magical effects at night.",
        "The eel regains 10 hit points at the start of its turn if it has eaten.",
        "The eel can breathe air and water. The eel's weapon attacks are magical, unless it rains.",
    ],
)
def test_a_trait_with_an_unknown_clause_is_a_note_and_is_not_played(text):
    creature = import_eel(traits={"Odd": text})
    assert (creature.combat_notes, "abilities" in creature.sheet) == (["Odd"], False)
    assert text in creature.sheet["note"]


POISON_TEXT = (
    f"{JAB_TEXT}. The target must succeed on a DC 12 Constitution saving throw or be poisoned for "
    "1 minute. While poisoned in this way, the target {}."
)


@pytest.mark.parametrize(
    "rider_text",
    [
        "is also paralyzed",
        "has disadvantage on Strength-based attack rolls, Strength checks, and Strength saving "
        "throws",
        "can't regain hit points, and it takes 3 (1d6) poison damage at the start of each of its "
        "turns",
    ],
)
def test_riders_of_a_poison_end_when_it_is_cured(rider_text):
    table = start_fight(EEL_FIRST, {"Bite": POISON_TEXT.replace("{}", rider_text)})
    table.do("attack Ada", 15, 1, 2)
    assert len(table["Ada"].conditions) == 2
    table.do("cure Ada poisoned")
    assert list_effect_names(table, "Ada") == set()


def test_healing_ban_of_a_curse_ends_with_the_curse():
    text = (
        f"{JAB_TEXT}. The target must succeed on a DC 12 Constitution saving throw or be cursed "
        "with mummy rot. The cursed target can't regain hit points."
    )
    table = start_fight(EEL_FIRST, {"Bite": text})
    table.do("attack Ada", 15, 1, 2)
    assert "cannot regain HP" in table.do("heal Ada 1")
    table.do("cure Ada cursed by bite")
    assert list_effect_names(table, "Ada") == set()


def test_a_gaze_is_averted_only_from_a_visible_creature_in_range():
    text = (
        "If a creature starts its turn within 30 feet of the eel and the two of them can see each "
        "other, the eel can force the creature to make a DC 12 Constitution saving throw if the "
        "eel isn't incapacitated. On a failed save, the creature is petrified. A creature that "
        "isn't surprised can avert its eyes to avoid the save at the start of its turn. If it does "
        "so, it can't see the eel until the start of its next turn, when it can avert its eyes "
        "again. If it looks at the eel in the meantime, it must immediately make the save."
    )
    table = start_fight(EEL_FIRST, traits={"Gaze": text}, battle_map={"size": "16x6"})
    table.do("place Ada P2")
    table.do("end")
    assert (table.open_questions, table["Ada"].conditions) == ({}, [])
    table.do("end")
    assert list(table.open_questions) == ["Bo"]


def test_webbing_is_removed_after_its_victim_escapes():
    text = (
        "Ranged Weapon Attack: +0 to hit, range 30/60 ft., one creature. Hit: The target is "
        "restrained by webbing. As an action, the restrained target can make a DC 12 Strength "
        "check, bursting the webbing on a success. The webbing can also be attacked and destroyed "
        "(AC 10; hp 5; vulnerability to fire damage; immunity to poison and psychic damage)."
    )
    table = start_fight(EEL_FIRST, {"Web": text})
    table.do("attack Ada with Web", 15)
    table.do("end")
    table.do("escape", 15)
    assert "Webbing 1 vanishes" in table.do("end")
