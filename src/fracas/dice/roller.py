"""Sources of die faces: a seeded random generator, or a caller-supplied `FaceSource`."""

from typing import Final, final

from librt.random import Random
from mypy_extensions import i64, mypyc_attr

from fracas.dice.roll_recorder import KIND_IGNORED, RollRecorder

CHOICE_SEED_MASK: Final = 0xFFFFFFFF


@mypyc_attr(allow_interpreted_subclasses=True)
class FaceSource:
    """Supplies faces in place of the random generator, for manual rolls and tests."""

    def get_next_face(self, sides: i64) -> i64:
        raise NotImplementedError


@final
class Roller:
    def __init__(self, seed: int | None = None, face_source: FaceSource | None = None) -> None:
        self.random: Final = Random() if seed is None else Random(seed)
        self.face_source = face_source
        self.recorder: RollRecorder | None = None
        # For `recorder`: whose the next dice are, and their KIND_*.
        self.side: i64 = 0
        self.kind: i64 = KIND_IGNORED
        # The seed of bots' random choices, which consume no faces.
        self.choice_seed: i64 = (
            self.random.randrange(CHOICE_SEED_MASK) if seed is None else seed & CHOICE_SEED_MASK
        )

    def reseed(self, seed: i64) -> None:
        self.random.seed(seed)
        self.kind = KIND_IGNORED
        self.choice_seed = seed & CHOICE_SEED_MASK

    def roll_die(self, sides: i64) -> i64:
        """Return one face from 1 to `sides`."""
        if self.face_source is not None:
            return self.face_source.get_next_face(sides)
        face: i64 = self.random.randrange(sides) + 1
        if self.kind != KIND_IGNORED:
            recorder = self.recorder
            if recorder is not None:
                recorder.record_face(self.side, self.kind, sides, face)
        return face

    def begin_roll(self, side: i64, kind: i64) -> None:
        self.side, self.kind = side, kind
