"""The compiled inner loop of a rollout, which gives each turn its own dice."""

from __future__ import annotations

from typing import Final, final
from zlib import crc32

from mypy_extensions import i64

from fracas.checkpoints import record_work
from fracas.dice.roll_recorder import RollRecorder
from fracas.engine.fight import Fight
from fracas.lab.accumulators import MAX_ROUND_COUNT
from fracas.lab.batch import FIGHTERS_PER_BUCKET_INTERVAL
from fracas.lab.luck.buckets import compute_bucket
from fracas.tactics.bots import BotController

TURN_SEED_MASK: Final = (1 << 62) - 1


@final
class TurnSeeder:
    """Each turn's dice follow from `seed`, the round and the actor.

    Two plays that roll different numbers of dice therefore still meet the same luck afterwards.
    """

    def __init__(self, fight: Fight, recorder: RollRecorder, seed: int) -> None:
        self.fight = fight
        self.recorder = recorder
        self.seed = seed
        self.last_round: i64 = fight.round + MAX_ROUND_COUNT - 1
        self.turn_counts: dict[int, int] = {}

    def try_seed_turn(self) -> bool:
        """Return False if the fight is over, or past its round limit."""
        fight, recorder = self.fight, self.recorder
        if fight.over or fight.round > self.last_round:
            return False
        record_work(len(fight.fighters))
        if fight.turn % (1 + len(fight.fighters) // FIGHTERS_PER_BUCKET_INTERVAL) == 0:
            recorder.bucket = compute_bucket(fight, recorder.party_side)
        turn_key = crc32(find_actor_name(fight).encode(), fight.round)
        turn_count = self.turn_counts[turn_key] = self.turn_counts.get(turn_key, 0) + 1
        fight.roller.reseed(hash((self.seed, turn_key, turn_count)) & TURN_SEED_MASK)
        return True


def play_remaining_turns(seeder: TurnSeeder, bots: BotController) -> None:
    while seeder.try_seed_turn():
        bots.play_turn(seeder.fight)


def find_actor_name(fight: Fight) -> str:
    """Ignore fighters that are out of the fight, as those hidden from a player are."""
    for fighter in fight.rules.acting():
        if fighter.is_in_fight():
            return fighter.name
    return ""
