"""A creature that is hidden before a post has shown it stays out of every post."""

import re

import pytest

import fracas
from fracas.rules import list_built_in_game_ids

ENCOUNTER_YAML = """
table: {missing_stats: usual}
heroes: {name: Ada, hp: 30}
monsters:
  - {name: Wight lord, hp: 30}
  - {name: Wight, hp: 30}
  - {name: Rat, count: 2, hp: 30, attacks: {name: Claw, damage: 1d4}}
  - {name: Orc, count: 2, hp: 30}
"""


def start_table(rules="nimble"):
    return fracas.start(fracas.loads(f"rules: {rules}{ENCOUNTER_YAML}"), seed=2)


@pytest.mark.parametrize("rules", list_built_in_game_ids())
def test_creatures_hidden_before_first_post_are_never_named(rules):
    table = start_table(rules)
    table.do("hide Wight, Rat 1, Rat 2, Orc 2")
    posts = [fracas.post(table)]
    table.do("add 2 Ogre hp 5")
    table.do("hide Ogre 1, Ogre 2")
    posts += [fracas.post(table), fracas.post(table, since="start", preview=True)]
    table.undo()
    table.undo()
    posts.append(fracas.post(table))
    assert not re.search(r"Wight(?! lord)|Rat|Orc 2|Ogre|Correction", "".join(posts)), posts
    assert "Wight lord" in posts[0] and "Orc 1" in posts[0] and "Round 1" in posts[0]


def test_hiding_is_reported_for_creature_shown_in_earlier_post():
    table = start_table()
    fracas.post(table)
    table.do("hide Rat 1")
    assert "Rat 1 is no longer to be seen" in fracas.post(table)


def test_attack_by_creature_that_is_then_hidden_is_reported():
    table = start_table()
    table.do("force Rat 1: attack Ada", dice=[3])
    table.do("hide Rat 1")
    post = fracas.post(table)
    assert "Rat 1 is no longer to be seen" in post and "Claw" in post


def test_public_note_may_name_hidden_creature():
    table = start_table()
    table.do("hide Rat 1, Rat 2")
    table.do("note a Rat squeaks")
    assert "a Rat squeaks" in fracas.post(table)
