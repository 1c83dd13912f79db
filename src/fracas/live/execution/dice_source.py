"""The dice source of a live fight: manual input first, then replayed faces, then the RNG."""

from collections import defaultdict, deque
from collections.abc import Callable

from librt.random import Random
from mypy_extensions import i64

from fracas.dice.roller import FaceSource
from fracas.engine.fighter import Fighter
from fracas.engine.questions import NOT_ROLLED, PURPOSE_CONTINUATION, PURPOSE_SECRET, RollRequest
from fracas.errors import BadInput, Refusal
from fracas.live.commands.roll_parser import ManualRoll, matches_roll_request, parse_manual_rolls
from fracas.live.live_fight import LiveFight
from fracas.sheets.table_settings import DICE_ROLLED, DICE_TOTALS

# Used instead of a fighter id for manual rolls that any fighter can consume.
ANY_ROLLER = -1

# Appended to the log's detail of a roll whose faces were all, or only at first, entered manually.
MANUAL_SUFFIX, PARTLY_MANUAL_SUFFIX = ", typed in", ", partly typed in"


class InputRejectedSignal(BaseException):
    """Unwinds the rules when the newest input is invalid, as opposed to the pending command."""

    def __init__(self, refusal: Refusal) -> None:
        self.refusal = refusal


class TableDiceSource(FaceSource):
    """Supplies die faces. `prompt_roller` asks for a manual roll and returns whether one came."""

    def __init__(self, live_fight: LiveFight, replayed_dice: list[list[int]], seed: int) -> None:
        super().__init__()
        self.live_fight = live_fight
        self.log = live_fight.fight.log
        self.replayed_dice = deque(replayed_dice)
        self.random = Random(seed)
        self.prompt_roller: Callable[[Fighter, str, str], bool] = lambda fighter, topic, text: False
        # (face, is_new) pairs from `--dice`.
        self.queued_faces: deque[tuple[int, bool]] = deque()
        self.manual_rolls: defaultdict[int, list[ManualRoll]] = defaultdict(list)
        self.unused_rolls: list[tuple[int, ManualRoll]] = []
        self.current_roll: RollRequest | None = None
        self.active_manual_roll: ManualRoll | None = None
        self.is_manual = False
        # [sides, face, 1 if the face was entered manually] of every die so far.
        self.rolled_dice: list[list[int]] = []

    def add_manual_rolls(self, fighter_id: int, text: str, is_new: bool) -> None:
        try:
            rolls = parse_manual_rolls(text)
        except Refusal as refusal:
            refusal.field = "rolled"
            raise InputRejectedSignal(refusal) from None
        for manual_roll in rolls:
            manual_roll.is_new = is_new
        self.manual_rolls[fighter_id] += rolls

    def resolve_manual_total(self, roll: RollRequest) -> int:
        """Start `roll`. Return its manual total without the bonus, or `NOT_ROLLED` to use faces."""
        previous_roll, active_roll = self.current_roll, self.active_manual_roll
        is_same_roller = previous_roll is not None and previous_roll.fighter is roll.fighter
        is_continuation = is_same_roller and roll.purpose == PURPOSE_CONTINUATION
        is_repeat = is_same_roller and previous_roll is not None and previous_roll.name == roll.name
        self.current_roll = roll
        if active_roll is not None and active_roll.faces and (is_continuation or is_repeat):
            return NOT_ROLLED
        if previous_roll is not None:
            self.requeue_leftover_faces(previous_roll.fighter.id)
        if roll.purpose == PURPOSE_SECRET:
            self.is_manual = False
            return NOT_ROLLED
        dice_mode = self.live_fight.get_dice_mode(roll.fighter)
        self.is_manual = dice_mode != DICE_ROLLED and (self.is_manual or not is_continuation)
        accepts_total = (
            dice_mode == DICE_TOTALS and roll.min_total <= roll.max_total and not is_continuation
        )
        while not self.queued_faces:
            manual_roll = self.pop_matching_roll(roll)
            if manual_roll is None:
                name = self.get_prompted_purpose(roll) or roll.name
                if self.is_manual and self.request_manual_roll(
                    roll, roll.name, format_roll_prompt(roll, name, accepts_total)
                ):
                    continue
                break
            if manual_roll.is_unlabeled and accepts_total:
                self.active_manual_roll = manual_roll
                total = manual_roll.faces.pop(0)
                manual_roll = ManualRoll("", faces=[], total=total, is_new=manual_roll.is_new)
                self.requeue_leftover_faces(roll.fighter.id)
            if error_message := find_roll_mismatch(manual_roll, roll):
                self.reject_or_discard_roll(manual_roll, roll.fighter.id, error_message)
            elif manual_roll.faces or manual_roll.total is None:
                self.active_manual_roll = manual_roll
                break
            else:
                expression = format_roll_expression(roll)
                trace_text = f"{roll.name} {expression} = {manual_roll.total}, typed as a total"
                self.log.add_detail(trace_text, roll.fighter.is_secret())
                return manual_roll.total - roll.bonus
        return NOT_ROLLED

    def get_prompted_purpose(self, roll: RollRequest) -> str:
        """Return the purpose of `roll` if the game's prompts use it as the name, or else ""."""
        purposes = self.live_fight.encounter.game.prompted_roll_purposes
        return roll.purpose if roll.purpose in purposes else ""

    def request_manual_roll(self, roll: RollRequest, topic: str, text: str) -> bool:
        topic = self.get_prompted_purpose(roll) or topic
        self.is_manual = self.prompt_roller(roll.fighter, topic, text)
        return self.is_manual

    def pop_matching_roll(self, roll: RollRequest) -> ManualRoll | None:
        for queue in (self.manual_rolls[roll.fighter.id], self.manual_rolls[ANY_ROLLER]):
            for index, manual_roll in enumerate(queue):
                if matches_roll_request(manual_roll, roll):
                    return queue.pop(index)
        return None

    def requeue_leftover_faces(self, fighter_id: int) -> None:
        """Requeue unlabeled leftover faces for the next roll of the fighter `fighter_id`."""
        active_roll, self.active_manual_roll = self.active_manual_roll, None
        if active_roll is not None and active_roll.faces:
            active_roll.total = None
            if active_roll.label:
                self.unused_rolls.append((fighter_id, active_roll))
            else:
                self.manual_rolls[fighter_id].insert(0, active_roll)

    def reject_or_discard_roll(
        self, manual_roll: ManualRoll, fighter_id: int, error_message: str
    ) -> None:
        if manual_roll.is_new:
            raise InputRejectedSignal(BadInput(error_message, field="rolled"))
        self.unused_rolls.append((fighter_id, manual_roll))

    def get_next_face(self, sides: i64) -> i64:
        face = self.pop_manual_face(sides)
        if face is not None:
            self.log.detail_suffix = MANUAL_SUFFIX
        elif self.log.detail_suffix:
            self.log.detail_suffix = PARTLY_MANUAL_SUFFIX
        if face is None and self.replayed_dice and self.replayed_dice[0][0] == sides:
            self.rolled_dice.append([*self.replayed_dice.popleft(), 0])
            return self.rolled_dice[-1][1]
        self.rolled_dice.append(
            [sides, face or self.random.randint(1, sides), int(face is not None)]
        )
        return self.rolled_dice[-1][1]

    def pop_manual_face(self, sides: int) -> int | None:
        while self.queued_faces:
            face, is_new = self.queued_faces.popleft()
            if 1 <= face <= sides:
                return face
            error_message = (
                f"die {len(self.rolled_dice) + 1} is a d{sides}, which has no face {face}"
            )
            self.reject_or_discard_roll(
                ManualRoll("", [face], total=None, is_new=is_new), ANY_ROLLER, error_message
            )
        roll = self.current_roll
        while roll is not None:
            active_roll = self.active_manual_roll
            if active_roll is not None and active_roll.faces:
                if 1 <= active_roll.faces[0] <= sides:
                    return active_roll.faces.pop(0)
                self.active_manual_roll = None
                face = active_roll.faces[0]
                error_message = f"{roll.name} is rolled with a d{sides}, which has no face {face}"
                self.reject_or_discard_roll(active_roll, roll.fighter.id, error_message)
            text = f"{roll.fighter.name} rolls another d{sides} for {roll.name}. What is its face?"
            if not (self.is_manual and self.request_manual_roll(roll, "another die", text)):
                break
            new_roll = self.manual_rolls[roll.fighter.id].pop()
            new_roll.faces = new_roll.faces or [new_roll.total or 0]
            self.active_manual_roll = new_roll
        return None

    def require_all_faces_used(self, context_text: str = "") -> None:
        if leftover_faces := [str(face) for face, is_new in self.queued_faces if is_new]:
            dice_count, faces_text = len(self.rolled_dice), ", ".join(leftover_faces)
            error_message = (
                f"that rolled {dice_count} dice{context_text}, so {faces_text} is left over"
            )
            raise InputRejectedSignal(BadInput(error_message))

    def flush_unused_rolls(self) -> None:
        self.require_all_faces_used()
        if self.current_roll is not None:
            self.requeue_leftover_faces(self.current_roll.fighter.id)
        self.unused_rolls += [
            (fighter_id, manual_roll)
            for fighter_id, queue in self.manual_rolls.items()
            for manual_roll in queue
        ]
        self.unused_rolls += [
            (ANY_ROLLER, ManualRoll("", [face], total=None)) for face, _ in self.queued_faces
        ]
        for fighter_id, manual_roll in self.unused_rolls:
            roller = (
                None if fighter_id == ANY_ROLLER else self.live_fight.fight.fighters[fighter_id]
            )
            possessive = "The" if roller is None else f"{roller.name}'s"
            self.log.tell(
                f"{possessive} roll of {manual_roll} was not needed",
                roller,
                is_secret=roller is None,
            )
        self.queued_faces.clear()
        self.manual_rolls.clear()
        self.unused_rolls, self.current_roll = [], None


def format_roll_expression(roll: RollRequest) -> str:
    return f"{roll.notation}{roll.bonus:+}" if roll.bonus else roll.notation


def format_roll_prompt(roll: RollRequest, name: str, accepts_total: bool) -> str:
    if accepts_total:
        return (
            f"{roll.fighter.name} rolls {name}: {format_roll_expression(roll)}. What is the total?"
        )
    return f"{roll.fighter.name} rolls {name}: {roll.notation}. What does each die show?"


def find_roll_mismatch(manual_roll: ManualRoll, roll: RollRequest) -> str:
    """Return an error message if `roll` cannot have the total of `manual_roll`, or else ""."""
    if manual_roll.total is None:
        return ""
    requires_faces = roll.min_total > roll.max_total
    if manual_roll.faces:
        entered_bonus = manual_roll.total - sum(manual_roll.faces)
        expected_bonus = roll.bonus + roll.flat_total
        if entered_bonus == expected_bonus or "k" in roll.notation or requires_faces:
            return ""
        return (
            f"that roll of {roll.name} adds {entered_bonus:+}, but the sheet gives "
            f"{expected_bonus:+}; give its total alone, or its faces alone"
        )
    if requires_faces:
        return f"each die of {roll.notation} matters, so give their faces from left to right"
    if not roll.min_total <= manual_roll.total - roll.bonus <= roll.max_total:
        return (
            f"{roll.name} is {format_roll_expression(roll)}, "
            f"which cannot come to {manual_roll.total}; give its faces"
        )
    return ""
