"""One encounter for the tests of the martial classes."""

from fracas.testing.scripted import Scripted

ENCOUNTER = """
rules: nimble
heroes:
  - {{name: Ada, class: {hero_class}, level: {level}, hp: 40, str: 3, dex: 2, int: 2, wil: 2,
     abilities: {{name: Healing Potion}}, features: [class, {features}]{ada}}}
{ally}
monsters:
  - {{name: Ogre, hp: 100, armor: {armor}, attacks: {{name: Fist, damage: 1d12+4}}{ogre}}}
  - {{name: Rat, hp: 10, size: small, attacks: {{name: Bite, damage: 1d4}}{rat}}}
"""
ALLY = "  - {{name: Bo, hp: 20, armor: 0, dex: 0, attacks: {{name: Club, damage: 1d6}}{bo}}}"
MAP = "map: |\n" + "  ............\n" * 5


def start_fight(hero_class, level, *features, has_ally=False, squares="", armor="none", dice=None):
    """`squares` lists those of Ada, Ogre, Rat and Bo, and puts the fight on a map."""
    fields = [f", at: {square}" for square in squares.split()] + [""] * 4
    text = ENCOUNTER.format(
        hero_class=hero_class,
        level=level,
        features=", ".join(repr(feature) for feature in features),
        armor=armor,
        ada=fields[0],
        ogre=fields[1],
        rat=fields[2],
        ally=ALLY.format(bo=fields[3]) if has_ally else "",
    )
    initiative_dice = [20] * (1 + has_ally) if dice is None else dice
    return Scripted(text + (MAP if squares else ""), *initiative_dice)


def advance_to_monsters(table):
    while table.acting[0] in ("Ada", "Bo"):
        table.do("end")


def advance_to_ada(table):
    table.do("end")
    while table.acting != ["Ada"]:
        table.do("end")


def decline_questions(table):
    while table.open_questions:
        table.do(f"{next(iter(table.open_questions))}: no")


def get_pool_count(table, pool_name):
    fighter = table.get_fighter("Ada")
    names = [definition.name for definition in fighter.pool_definitions]
    return fighter.pool_counts[names.index(pool_name)]


def get_action_count(table, name="Ada"):
    return table.get_fighter(name).actions


def has_effect(table, name, effect_name):
    return table.get_fighter(name).find_effect(effect_name) is not None


def get_column(table, name):
    return "ABCDEFGHIJKL"[table.get_fighter(name).x]
