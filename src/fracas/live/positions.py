"""Exports a live fight's position as plain data, without its seed, for bots to continue."""

from copy import deepcopy
from typing import Any

from fracas.commands.action import FightIds
from fracas.dice.roller import Roller
from fracas.dice.seeds import derive_stream_seed
from fracas.encounters.encounter import Encounter
from fracas.engine.fight import NO_INDEX, Fight
from fracas.engine.fighter import Fighter
from fracas.engine.questions import NO, AnswerProvider, Question
from fracas.engine.snapshot import State
from fracas.errors import BadInput
from fracas.live.continuation import StandingOrderAnswerer, create_answerer
from fracas.live.execution.answerer import TableAnswerer
from fracas.live.execution.runner import CommandExecution, QueuedCommandError, copy_without_command
from fracas.live.live_fight import LiveFight
from fracas.live.storage.records import (
    CHOICE_QUESTION,
    NO_STEP,
    InputRecord,
    PendingCommand,
    QuestionRecord,
    Step,
)
from fracas.live.table import Table

# The key in a position that holds the pending command and its initial state.
PAUSED_KEY = "paused"


def position_at(table: Table, number: int | None = None) -> State:
    """Return the position after step `number`, or after the last step if it is None."""
    step, paused_record = load_step_and_paused_record(table, number)
    return copy_without_went_down_flags(step.state) | (
        {PAUSED_KEY: paused_record} if step.questions else {}
    )


def build_answer_positions(table: Table) -> dict[str, State]:
    """Return a position for each answer to an open question, or for each offered late reaction."""
    step, paused_record = load_step_and_paused_record(table, step_number=None)
    fighters, pending, positions = step.state["fighters"], step.pending, {}
    for question in step.questions or pending["offers"]:
        # The current position already assumes that each offered reaction is declined.
        options = [option for option in question["options"] if step.questions or option != NO]
        for option in options if question["kind"] == CHOICE_QUESTION else ():
            name = f"{fighters[question['who']]['name']}: {option}"
            positions[name] = build_answer_position(step, paused_record, question, option)
    return positions


def build_answer_position(
    step: Step, paused_record: dict[str, Any], question: QuestionRecord, option: str
) -> State:
    inputs = [*step.pending["inputs"], InputRecord(key=question["key"], faces=[], answer=option)]
    answered_record = paused_record | {"playing": {**step.pending, "inputs": inputs}}
    return copy_without_went_down_flags(step.state) | {PAUSED_KEY: answered_record}


def load_step_and_paused_record(
    table: Table, step_number: int | None
) -> tuple[Step, dict[str, Any]]:
    table.require_house_rules()
    with table.save_file.open_transaction() as transaction:
        if step_number is not None and not transaction.has_step(step_number):
            raise BadInput(f"this fight has no step {step_number}")
        step = transaction.read_step(
            transaction.read_head_step_number() if step_number is None else step_number
        )
        base_step_number = step.pending["base"]
        base_state = (
            None
            if base_step_number == NO_STEP
            else copy_without_went_down_flags(transaction.read_step(base_step_number).state)
        )
    return step, {"base": base_state, "playing": step.pending, "ids": table.ids.key}


def copy_without_went_down_flags(state: State) -> State:
    """Clear `went_down` for fighters with HP, so that the odds count only future falls."""
    fighters = [
        fighter | {"state": fighter["state"] | {"went_down": False}}
        if fighter["state"]["hp"]
        else fighter
        for fighter in state["fighters"]
    ]
    return state | {"fighters": fighters}


class ReplayThenBotAnswerer(TableAnswerer):
    """Replays the recorded inputs, then lets `bots` answer from the first open question on."""

    def __init__(self, execution: CommandExecution, bots: AnswerProvider) -> None:
        super().__init__(
            execution.live_fight,
            execution.dice_source,
            execution.pending["inputs"],
            new_input_count=0,
        )
        self.run_override = execution.answerer.run_override
        self.bots = bots
        self.open_keys = {question["key"] for question in execution.pending["questions"]}
        self.is_replay_complete = False

    def should_offer_reaction(self, fighter: Fighter, is_resource_free: bool) -> bool:
        if self.is_replay_complete:
            return self.bots.should_offer_reaction(fighter, is_resource_free)
        return super().should_offer_reaction(fighter, is_resource_free)

    def pop_matching_input(
        self, question_records: list[QuestionRecord]
    ) -> tuple[InputRecord, bool] | None:
        self.is_replay_complete |= any(
            record["key"] in self.open_keys for record in question_records
        )
        return super().pop_matching_input(question_records)

    def resolve_automatic_answer(
        self, questions: tuple[Question, ...], question_records: list[QuestionRecord]
    ) -> Question | None:
        if self.is_replay_complete:
            return None
        return super().resolve_automatic_answer(questions, question_records)

    def handle_unanswered_questions(
        self, questions: tuple[Question, ...], question_records: list[QuestionRecord]
    ) -> Question:
        questions[0].answer = questions[0].default_answer
        if question_records[0]["kind"] == CHOICE_QUESTION:
            return self.bots.answer_questions(questions) or questions[0]
        return questions[0]


class UnsavedExecution(CommandExecution):
    def capture_snapshot(self) -> None:
        """Skip the snapshot, because the result is never saved."""


class PausedCommand:
    """A command with an open question. It has no resumable state, so it is replayed."""

    def __init__(self, encounter: Encounter, position: State) -> None:
        self.encounter = encounter
        self.base_state: State | None = position[PAUSED_KEY]["base"]
        self.pending: PendingCommand = position[PAUSED_KEY]["playing"]
        self.ids = FightIds(position[PAUSED_KEY]["ids"])
        self.load_base_state()

    def load_base_state(self) -> None:
        self.live_fight = live_fight = LiveFight(self.encounter, self.base_state)
        self.fighter_count = len(live_fight.fight.fighters)
        self.sheet_record = live_fight.sheet_overrides.to_record()
        self.settings = live_fight.settings
        self.bots = live_fight.bots

    def reset_live_fight(self) -> LiveFight:
        sheet_overrides = self.live_fight.sheet_overrides
        # A reset reverts neither sheet overrides nor the routes that bots cache.
        current_record = {
            "added": sheet_overrides.added_sheets,
            "changed": sheet_overrides.changed_stats,
        }
        has_new_walls = self.live_fight.wall_edits != self.live_fight.saved_wall_edits
        if current_record != self.sheet_record or has_new_walls:
            self.load_base_state()
        live_fight, fight = self.live_fight, self.live_fight.fight
        fight.truncate_fighters(self.fighter_count)
        live_fight.reset_state()
        live_fight.settings = deepcopy(self.settings)
        live_fight.apply_health_display()
        fight.watched, fight.first_downed_hero_id = True, NO_INDEX
        return live_fight

    def complete_paused_command(self, seed: int) -> Fight:
        """Complete the command with dice from `seed`, and return the fight for bots to play."""
        pending = self.pending
        while True:
            self.execution = execution = UnsavedExecution(
                self.reset_live_fight(),
                pending,
                derive_stream_seed(seed, 1),
                self.ids,
                new_input_count=0,
                is_new_command=False,
            )
            fight = execution.fight
            fight.answerer = execution.answerer = ReplayThenBotAnswerer(
                execution, StandingOrderAnswerer(self.live_fight, self.bots)
            )
            try:
                execution.run_commands()
                break
            except QueuedCommandError as error:
                if self.base_state is None and error.command_record is pending["said"][0]:
                    raise error.refusal from None
                pending = copy_without_command(pending, error.command_record)
        self.bots.set_human_controlled_ids(set())
        fight.roller, fight.answerer = Roller(seed), create_answerer(self.live_fight, self.bots)
        fight.is_live = fight.watched = False
        return fight
