"""Heroes that together have every shipped feature, and the encounter in which they are played."""

from functools import cache

from fracas.encounters.encounter import Encounter
from fracas.features.expansion import SheetExpansion
from fracas.features.library import index_library_files
from fracas.rules import find_game

LIBRARY = find_game("nimble").library
MAP_ROWS = "........\n.....#..\n.....#..\n........\n........\n.#......"
# Gear that some features need, and that their class does not start with.
EXTRA_GEAR = {
    "attacks": [
        {"name": "Maul", "damage": "1d12+STR", "type": "bludgeoning", "tags": "str"},
        {"name": "Arbalest", "damage": "4d4+DEX", "range": 8, "tags": "crossbow"},
    ],
    "abilities": [{"name": "Healing Potion", "heal": "2d4+4", "uses": 1}],
}
CASTER_FIELDS = {
    "nimble": {"tier": 9, "mana": 90, "level": 20, "hp": 150, "int": 4, "wil": 4, "armor": 4},
    "passes": {"slots": [3] * 9, "dc": 15, "level": 20, "hp": 150, "ac": 10},
}
ATTACK_FIELDS = {"nimble": {}, "passes": {"bonus": 6}}
ENEMY_SPELLS = {
    "nimble": {},
    "passes": {"spells": ["Magic Missile", "Hold Person", "Power Word Kill", "Bestow Curse"]},
}


def build_encounter(rules, hero):
    """Return `hero` and an ally against attacks, saves, conditions, forced movement and spells."""
    attack_fields = ATTACK_FIELDS[rules]
    attacks = [
        {"name": "Club", "damage": "2d8+5", "type": "bludgeoning", **attack_fields},
        {"name": "Bow", "damage": "2d6", "range": 30, "type": "lightning", **attack_fields},
        {"name": "Torch", "damage": "1d6", "range": 30, "type": "fire", **attack_fields},
    ]
    save_fields = {"dc": 14, "range": 30, "until": "1 round"}
    abilities = [
        {"name": "Wail", "damage": "3d6", "save": "dex", "condition": "frightened", **save_fields},
        {"name": "Shove", "save": "str", "push": 5, "condition": "prone", **save_fields},
    ]
    fields = {"attacks": attacks} | ({"ac": 12} if rules == "passes" else {})
    caster_fields = CASTER_FIELDS[rules] | ENEMY_SPELLS[rules] if ENEMY_SPELLS[rules] else {}
    ally_abilities = [{"name": "Mend", "heal": "2d8+5", "range": 30}]
    ally_fields = fields | ({"armor": 3} if rules == "nimble" else {})
    heroes = [
        {"name": "Ayla", "at": "C3", **hero},
        {
            "name": "Ally",
            "at": "C4",
            "level": 5,
            "hp": 90,
            "abilities": ally_abilities,
            **ally_fields,
        },
    ]
    monsters = [
        {"name": "Brute", "at": "D3", "hp": 900, "abilities": abilities, **fields},
        {"name": "Ghoul", "at": "D4", "hp": 200, **fields, **caster_fields},
        {"name": "Runt", "at": "G4", "hp": 30, "size": "small", **fields},
    ]
    return Encounter({"rules": rules, "heroes": heroes, "monsters": monsters, "map": MAP_ROWS})


def is_played(feature):
    return feature.get_status() in ("played", "approximate") and not feature.is_container()


def expand_hero(class_id, level, names):
    return SheetExpansion(LIBRARY, {"class": class_id, "level": level, "features": names})


@cache
def list_class_heroes(class_id):
    """Return the expansions of a few legal heroes that together have every feature of the class."""
    features = list(LIBRARY.load_class(class_id, LIBRARY.max_level).iter_descendants())
    ancestors = {child.name: parent for parent in features for child in parent.iter_descendants()}
    heroes, seen_names = [], set()
    for feature in features:
        lineage = [feature]
        while lineage[0].name in ancestors and ancestors[lineage[0].name] not in lineage:
            lineage.insert(0, ancestors[lineage[0].name])
        for level in (LIBRARY.max_level, *range(feature.level, LIBRARY.max_level)):
            if feature.name in seen_names or not is_played(feature):
                break
            names = [name for member in lineage for name in (*member.requires, member.name)]
            hero = fill_choices(class_id, level, names, seen_names)
            if feature.name in {owned.name for owned in hero.features}:
                heroes.append(hero)
                seen_names |= {owned.name for owned in hero.features}
        assert feature.name in seen_names or not is_played(feature), feature.name
    # High levels lift some limits, and so disable the abilities that enforce them.
    heroes.append(expand_hero(class_id, 5, ["class"]))
    return list(map(add_extra_gear, heroes))


def add_extra_gear(hero):
    """Return `hero` with `EXTRA_GEAR`. Its picks are named, since `attacks` suppresses defaults."""
    names = ["class", *(slot.pick.name for slot in hero.selection.slots if slot.pick)]
    equipped_hero = SheetExpansion(LIBRARY, {**hero.sheet, **EXTRA_GEAR, "features": names})
    assert not equipped_hero.errors
    return equipped_hero


def fill_choices(class_id, level, names, seen_names):
    """Return a hero with the features `names`, and as many options not in `seen_names` as fit."""
    hero = expand_hero(class_id, level, ["class", *dict.fromkeys(names)])
    tried_names = {*seen_names, *names}
    while not hero.errors and (
        option := next(
            (
                option
                for slot in hero.selection.slots
                if slot.request_index is None
                for option in slot.choice.options
                if option.name not in tried_names
            ),
            None,
        )
    ):
        tried_names.add(option.name)
        new_names = dict.fromkeys([*hero.sheet["features"], *option.requires, option.name])
        new_hero = expand_hero(class_id, level, list(new_names))
        hero = hero if new_hero.errors else new_hero
    return hero


def list_shared_options():
    """Return the played options of the lists that classes share: gear and epic boons."""
    options = [
        option
        for name in index_library_files(LIBRARY.directory / "lists")
        for root in LIBRARY.load_option_list(name, LIBRARY.max_level)
        for option in (root, *root.iter_descendants())
    ]
    return list(filter(is_played, options))
