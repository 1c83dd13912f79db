"""The effect of each modifier on rolled dice.

Modifiers apply in a fixed order: reroll, explode, min and max, keep and drop, count.
"""

from typing import Final, final

from mypy_extensions import i64

from fracas.checkpoints import record_work
from fracas.dice.roller import Roller

# Sentinel for no limit. It exceeds every total, and is even for the `even` and `odd` sets.
UNBOUNDED: Final = 2_000_000_000

# Explosion modes.
EXPLODE_CHAIN: Final = 0
EXPLODE_COMPOUND: Final = 1
EXPLODE_PENETRATE: Final = 2
EXPLODE_ONCE: Final = 3
EXPLODE_ONE_DIE: Final = 4


@final
class FaceSet:
    """The values that a modifier matches: an inclusive range, plus the values of `union_with`."""

    def __init__(
        self, low: i64, high: i64, step: i64 = 1, union_with: "FaceSet | None" = None
    ) -> None:
        self.low: Final = low
        self.high: Final = high
        self.step: Final = step
        self.union_with: Final = union_with

    def contains_value(self, value: i64) -> bool:
        if self.low <= value <= self.high and (value - self.low) % self.step == 0:
            return True
        return self.union_with is not None and self.union_with.contains_value(value)

    def list_boundaries(self) -> list[int]:
        bounds: list[int] = [self.low, self.high]
        return [bound for bound in bounds if abs(bound) < UNBOUNDED - 1] + (
            [] if self.union_with is None else self.union_with.list_boundaries()
        )


@final
class RolledDie:
    """One rolled die, or the total of one member of a set."""

    def __init__(self, face: i64) -> None:
        self.face = face
        self.value = face
        self.is_rerolled = False
        self.is_exploded = False
        self.is_dropped = False
        # The value of a compounded die is added to the die that started its chain.
        self.is_compounded = False
        self.is_success = False
        self.is_failure = False

    def is_included_in_total(self) -> bool:
        return not (self.is_rerolled or self.is_dropped or self.is_compounded)

    def format_status(self) -> str:
        if self.is_rerolled:
            return " rerolled"
        if self.is_dropped:
            return " dropped"
        if self.is_success:
            return " success"
        return " failure" if self.is_failure else ""


@final
class DieSpec:
    """The faces, reroll rule, explosion rule and value limits of one type of die."""

    def __init__(self, sides: i64, min_face: i64 = 1) -> None:
        self.sides = sides
        self.min_face = min_face
        self.max_face: i64 = min_face + sides - 1
        self.reroll_faces: FaceSet | None = None
        self.is_reroll_repeated = False
        self.explosion_faces: FaceSet | None = None
        self.explosion_mode: i64 = EXPLODE_CHAIN
        # Roll20 rerolls the dice that an explosion adds; Foundry and Avrae do not.
        self.can_reroll_extra_dice = False
        # Maximum number of extra dice that one die can add by exploding.
        self.max_explosion_depth: i64 = 0
        self.min_value: i64 = -UNBOUNDED
        self.max_value: i64 = UNBOUNDED

    def is_unmodified(self) -> bool:
        is_unclamped = self.min_value == -UNBOUNDED and self.max_value == UNBOUNDED
        return is_unclamped and self.reroll_faces is None and self.explosion_faces is None

    def is_simple_sum(self) -> bool:
        """Return whether the only modifier, if any, is a chain explosion."""
        is_unclamped = self.min_value == -UNBOUNDED and self.max_value == UNBOUNDED
        return is_unclamped and self.reroll_faces is None and self.explosion_mode == EXPLODE_CHAIN

    def explodes_only_on_max_face(self) -> bool:
        """Return whether the faces start at 1 and only `max_face` explodes."""
        faces = self.explosion_faces
        is_max_face_only = (
            faces is not None and faces.low == self.max_face and faces.union_with is None
        )
        return is_max_face_only and self.min_face == 1

    def roll_sum(self, roller: Roller, count: i64) -> i64:
        """Return the total of `count` dice without allocating them. Requires `is_simple_sum`.

        Faces are drawn in the same order as in `roll_dice`.
        """
        total: i64 = 0
        chain_count: i64 = 0
        for _ in range(count):
            face = self.roll_face(roller)
            total += face
            chain_count += 1 if self.is_exploding_face(face) else 0
        for _ in range(chain_count):
            for _ in range(self.max_explosion_depth):
                face = self.roll_face(roller)
                total += face
                if not self.is_exploding_face(face):
                    break
        return total

    def roll_face(self, roller: Roller) -> i64:
        return roller.roll_die(self.sides) + self.min_face - 1

    def is_exploding_face(self, face: i64) -> bool:
        return self.explosion_faces is not None and self.explosion_faces.contains_value(face)

    def get_extra_die_value(self, face: i64) -> i64:
        """Return the value of `face` on a die added by an explosion."""
        return face - 1 if self.explosion_mode == EXPLODE_PENETRATE else face

    def clamp_value(self, value: i64) -> i64:
        return min(max(value, self.min_value), self.max_value)

    def compute_face_weights(self, is_extra_die: bool) -> dict[int, int]:
        """Return the weight of each face after rerolls, for an initial die or an extra die."""
        reroll_faces = (
            None if is_extra_die and not self.can_reroll_extra_dice else self.reroll_faces
        )
        final_weights: dict[int, int] = {}
        for face in range(self.min_face, self.max_face + 1):
            if reroll_faces is None or not reroll_faces.contains_value(face):
                final_weights[face] = 1
        if reroll_faces is None or self.is_reroll_repeated:
            return final_weights
        reroll_face_count = self.sides - len(final_weights)
        return {
            face: reroll_face_count + (self.sides if face in final_weights else 0)
            for face in range(self.min_face, self.max_face + 1)
        }

    def roll_dice(self, roller: Roller, count: i64) -> list[RolledDie]:
        dice = [RolledDie(self.roll_face(roller)) for _ in range(count)]
        if self.reroll_faces is not None:
            initial_dice, dice = dice, []
            for die in initial_dice:
                self._apply_rerolls(roller, die, dice)
        if self.explosion_faces is not None:
            dice = self._apply_explosions(roller, dice)
        record_work(8 * len(dice))
        for die in dice:
            if die.is_included_in_total():
                die.value = self.clamp_value(die.value)
        return dice

    def _apply_rerolls(self, roller: Roller, die: RolledDie, dice: list[RolledDie]) -> RolledDie:
        """Append `die` and its rerolls to `dice`, and return the final die."""
        dice.append(die)
        while self.reroll_faces is not None and self.reroll_faces.contains_value(die.face):
            die.is_rerolled = True
            die = RolledDie(self.roll_face(roller))
            dice.append(die)
            if not self.is_reroll_repeated:
                break
        return die

    def _apply_explosions(self, roller: Roller, initial_dice: list[RolledDie]) -> list[RolledDie]:
        dice: list[RolledDie] = []
        remaining_depth = self.max_explosion_depth
        for initial_die in initial_dice:
            dice.append(initial_die)
            if self.explosion_mode != EXPLODE_ONE_DIE:
                remaining_depth = self.max_explosion_depth
            die = initial_die
            while remaining_depth > 0 and not die.is_rerolled and self.is_exploding_face(die.face):
                remaining_depth -= 1
                die.is_exploded = True
                die = RolledDie(self.roll_face(roller))
                if self.can_reroll_extra_dice:
                    die = self._apply_rerolls(roller, die, dice)
                else:
                    dice.append(die)
                die.value = self.get_extra_die_value(die.face)
                if self.explosion_mode == EXPLODE_COMPOUND:
                    initial_die.value += die.value
                    die.is_compounded = True
        return dice


@final
class PoolScoring:
    """The rules that turn dice or set members into a total: which are kept, and their scores."""

    def __init__(self) -> None:
        # Pairs of "kh", "kl", "dh" or "dl" and a count, in source order.
        self.rank_selectors: list[tuple[str, int]] = []
        self.keep_faces: FaceSet | None = None
        self.drop_faces: FaceSet | None = None
        self.success_faces: FaceSet | None = None
        self.failure_faces: FaceSet | None = None

    def is_unmodified(self) -> bool:
        return not self.rank_selectors and self.is_value_sum()

    def is_value_sum(self) -> bool:
        return self.keep_faces is None and self.drop_faces is None and self.success_faces is None

    def compute_keep_range(self, count: int) -> tuple[int, int]:
        """Return the slice bounds of the kept dice among `count` dice sorted in ascending order."""
        start, stop = 0, count
        for selector, selected_count in self.rank_selectors:
            if selector == "kh":
                start = max(start, stop - selected_count)
            elif selector == "kl":
                stop = min(stop, start + selected_count)
            elif selector == "dh":
                stop = max(start, stop - selected_count)
            else:
                start = min(stop, start + selected_count)
        return start, stop

    def is_value_discarded(self, value: i64) -> bool:
        if self.keep_faces is not None and not self.keep_faces.contains_value(value):
            return True
        return self.drop_faces is not None and self.drop_faces.contains_value(value)

    def compute_score(self, value: i64) -> i64:
        if self.is_value_discarded(value):
            return 0
        if self.success_faces is None:
            return value
        if self.success_faces.contains_value(value):
            return 1
        return (
            -1 if self.failure_faces is not None and self.failure_faces.contains_value(value) else 0
        )

    def list_boundaries(self) -> list[int]:
        """Return the values at which the scoring rule changes."""
        face_sets = [self.keep_faces, self.drop_faces, self.success_faces, self.failure_faces]
        return [
            boundary
            for faces in face_sets
            if faces is not None
            for boundary in faces.list_boundaries()
        ]

    def score_dice(self, dice: list[RolledDie]) -> i64:
        """Return the total of `dice`, and mark each die as dropped, a success or a failure."""
        counted_dice = [die for die in dice if die.is_included_in_total()]
        if self.rank_selectors:
            counted_dice.sort(key=_get_die_value)
        start, stop = self.compute_keep_range(len(counted_dice))
        total: i64 = 0
        for rank, die in enumerate(counted_dice):
            if rank < start or rank >= stop or self.is_value_discarded(die.value):
                die.is_dropped = True
                continue
            score = self.compute_score(die.value)
            total += score
            if self.success_faces is not None:
                die.is_success = score > 0
                die.is_failure = score < 0
        return total


def _get_die_value(die: RolledDie) -> int:
    return die.value
