"""The compiled engine does not leak objects that interpreted code passes to it."""

import gc
import tracemalloc

import pytest
from librt.vecs import vec
from mypy_extensions import i64

import fracas
from fracas.dice.roller import Roller
from fracas.encounters.samples import index_sample_files_by_name
from fracas.engine import snapshot
from fracas.engine.roster import reset_and_start_fight
from fracas.engine.sort_keys import shellsort_keys
from fracas.lab.batch import run_fight_to_completion

ITERATION_COUNT = 200
# The smallest possible leak is a 32-byte vec buffer.
MAX_LEAKED_BYTES = 30


def measure_leaked_bytes(function):
    """Return the bytes retained per call of `function`."""
    function()
    gc.collect()
    tracemalloc.start()
    try:
        for _ in range(ITERATION_COUNT):
            function()
        gc.collect()
        return tracemalloc.get_traced_memory()[0] / ITERATION_COUNT
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("file", index_sample_files_by_name().values(), ids=lambda file: file.stem)
def test_restoring_state_does_not_leak(file):
    encounter = fracas.load(file)
    fight = encounter.create_fight()
    fight.answerer = bots = encounter.create_bot_controller(fight)
    fight.roller = Roller(1)
    reset_and_start_fight(fight)
    run_fight_to_completion(fight, bots, last_round=1)
    restore_state = snapshot.create_state_restorer(fight, snapshot.serialize_fight(fight))
    assert measure_leaked_bytes(restore_state) < MAX_LEAKED_BYTES


def test_vec_argument_does_not_leak():
    assert (
        measure_leaked_bytes(lambda: shellsort_keys(vec[i64]([3, 1, 2]), start=0, end=3))
        < MAX_LEAKED_BYTES
    )
