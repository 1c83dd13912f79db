"""Tests of Nimble's official monsters, which are read from `FRACAS_SAMPLES` and not distributed."""

import json
import os
from pathlib import Path

import pytest
from helpers import REPOSITORY_ROOT

import fracas

SAMPLES_DIRECTORY = Path(os.environ.get("FRACAS_SAMPLES", REPOSITORY_ROOT.parent / "shared/data"))
PACK_DIRECTORY = SAMPLES_DIRECTORY / "nimble-packs"
pytestmark = pytest.mark.skipif(
    not PACK_DIRECTORY.is_dir(), reason=f"no Nimble packs in {PACK_DIRECTORY}"
)


@pytest.fixture(scope="module")
def creatures():
    actors = [
        json.loads(line)
        for name in ("monsters.jsonl", "legendaryMonsters.jsonl")
        for line in (PACK_DIRECTORY / name).read_text(encoding="utf-8").splitlines()
    ]
    content = json.dumps(actors).encode()
    return fracas.import_creatures(("packs.json", content), rules="nimble").creatures


def test_most_monsters_have_no_combat_note(creatures):
    noted_names = [
        creature.name
        for creature in creatures
        if any(not title.endswith("(non-combat)") for title in creature.notes)
    ]
    assert (len(creatures), [creature.problem for creature in creatures if creature.problem]) == (
        104,
        [],
    )
    assert len(noted_names) <= 8, noted_names


def test_every_damaging_monster_is_automated(creatures):
    assert [
        creature.name for creature in creatures if creature.has_attack and not creature.is_automated
    ] == []


def test_every_sheet_builds(creatures):
    sheets = [creature.sheet for creature in creatures]
    encounter = {"rules": "nimble", "heroes": {"name": "Ada", "hp": 9}, "monsters": sheets}
    assert fracas.loads(json.dumps(encounter))
