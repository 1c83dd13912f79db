"""Imports a small 5e stat block with given features, and starts a scripted fight with it."""

import json

import fracas
from fracas.testing.scripted import Scripted

JAB_TEXT = "Melee Weapon Attack: +0 to hit, reach 5 ft., one target. Hit: 3 (1d6) piercing damage"
GRAPPLE_TEXT = (
    f"{JAB_TEXT}, and the target is grappled (escape DC 12). Until this grapple ends, the target "
    "is restrained, and the eel can't bite another target."
)
HEROES = [
    {
        "name": "Ada",
        "hp": 40,
        "ac": 10,
        "extra_attacks": 3,
        "attacks": [
            {"name": name, "bonus": 0, "damage": "1d20", "type": damage_type, "tags": tags}
            for name, damage_type, tags in (
                ("Axe", "slashing", []),
                ("Moon", "slashing", ["silvered"]),
                ("Rune", "slashing", ["magical"]),
                ("Torch", "fire", []),
            )
        ],
        "abilities": [
            {"name": "Hold", "spell": True, "save": "wis", "dc": 15, "condition": "frightened"}
            | {"until": "save", "cost": "free"},
            {"name": "Mend", "heal": 5, "target": "anyone", "cost": "free"},
        ],
    },
    {"name": "Bo", "hp": 40, "ac": 10, "size": "large", "attacks": []},
]
# The initiative dice of Ada, Bo and the eel.
HEROES_FIRST, EEL_FIRST = (15, 10, 5), (10, 5, 15)


def import_eel(actions=None, traits=None, legendary=None, reactions=None, **fields):
    sections = {
        "actions": {"Bite": f"{JAB_TEXT}."} | (actions or {}),
        "special_abilities": traits,
        "legendary_actions": legendary,
        "reactions": reactions,
    }
    data = {"name": "Eel", "hit_points": 30, "armor_class": 10, **fields}
    for key, texts in sections.items():
        data[key] = [{"name": name, "desc": text} for name, text in (texts or {}).items()]
    return fracas.import_creatures(
        ("eel.json", json.dumps(data).encode()), rules="passes"
    ).creatures[0]


def start_fight(initiative_dice, *arguments, battle_map=None, **keywords):
    creature = import_eel(*arguments, **keywords)
    assert (creature.problem or "", creature.combat_notes) == ("", [])
    guard = {"name": "Crab", "hp": 9, "ac": 10, "attacks": []}
    encounter = {"rules": "passes", "heroes": HEROES, "monsters": [creature.sheet, guard]}
    if battle_map:
        squares = iter(("C2", "F2", "B2", "A4"))
        for side in ("heroes", "monsters"):
            encounter[side] = [sheet | {"at": next(squares)} for sheet in encounter[side]]
        encounter["map"] = battle_map
    return Scripted(json.dumps(encounter), *initiative_dice, *[1] * bool(initiative_dice))


def list_effect_names(table, name):
    return {active.effect.name for active in table.get_fighter(name).effects}
