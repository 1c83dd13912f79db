"""Validates an answer action, which names open questions or offers by id."""

from collections.abc import Sequence
from typing import NamedTuple

from fracas.commands.action import Action, FightIds, reject_unknown_keys
from fracas.commands.arguments import attribute_errors_to_field
from fracas.commands.parameters import normalize_text, require_type
from fracas.engine.fight import Fight
from fracas.engine.questions import NO
from fracas.errors import AgainstTheRules, BadInput, StaleCommandError, format_suggestion
from fracas.live.participants import Participant
from fracas.live.storage.records import (
    CHOICE_QUESTION,
    DICE_QUESTION,
    InputRecord,
    QuestionRecord,
    Step,
)

ANSWER_ARGUMENTS = ("questions", "option", "value")


class ValidatedAnswer(NamedTuple):
    questions: list[QuestionRecord]
    # One of the options or a stat's value; empty for a manual roll.
    text: str
    roll_text: str

    def create_input_records(self, faces: Sequence[int]) -> list[InputRecord]:
        inputs = [
            InputRecord(key=question["key"], faces=[], answer=self.text)
            for question in self.questions
        ]
        inputs[0]["faces"] = list(faces)
        if self.roll_text:
            inputs[0]["rolled"] = self.roll_text
        return inputs

    def format_command_text(self, fight: Fight) -> str:
        names = dict.fromkeys(fight.fighters[question["who"]].name for question in self.questions)
        separator = " rolled " if self.text and self.roll_text else ""
        return f"{', '.join(names)}: {self.text}{separator}{self.roll_text}"


def get_question_id(step: Step, question: QuestionRecord, ids: FightIds) -> str:
    """Return an id that lasts as long as the command that raised `question` is pending."""
    pending = step.pending
    return ids.get_question_id(pending["base"], pending["said"][0]["command"], question["key"])


def resolve_question_ids(action: Action, step: Step, ids: FightIds) -> list[QuestionRecord]:
    questions = {
        get_question_id(step, question, ids): question
        for question in (*step.pending["offers"], *step.questions)
    }
    with attribute_errors_to_field("questions"):
        question_ids = require_type(action.arguments.get("questions", []), list)
        if not question_ids:
            raise BadInput("an answer must name at least one question")
        if any(require_type(question_id, str) not in questions for question_id in question_ids):
            raise StaleCommandError("that question has closed")
    return [questions[question_id] for question_id in dict.fromkeys(question_ids)]


def validate_answer(
    action: Action, step: Step, fight: Fight, participant: Participant, ids: FightIds
) -> ValidatedAnswer:
    reject_unknown_keys(action.arguments, ANSWER_ARGUMENTS, "argument")
    questions = resolve_question_ids(action, step, ids)
    if not all(
        participant.can_control_fighter(fight.fighters[question["who"]]) for question in questions
    ):
        raise AgainstTheRules("that question is for someone else", field="questions")
    if action.actor and any(
        ids.get_combatant_id(fight.fighters[question["who"]]) != action.actor
        for question in questions
    ):
        raise BadInput("that question is not for that actor", field="actor")
    with attribute_errors_to_field("option"):
        option = require_type(action.arguments.get("option") or "", str)
    with attribute_errors_to_field("value"):
        value = normalize_text(action.arguments.get("value") or "")
    if bool(option) == bool(value):
        raise BadInput("an answer needs either an option or a value", field="value")
    for question in questions:
        options = question["options"] + ([] if question in step.questions else [NO])
        if option and option not in (*options, *question.get("squares", ())):
            hint = format_suggestion(option, options)
            if amount_range := find_amount_range(options):
                hint = "; expected an amount from {} to {}".format(*amount_range)
            raise BadInput(f"unknown option {option!r:.40}{hint}", field="option")
        if value and question["kind"] == CHOICE_QUESTION:
            raise BadInput("that question takes one of its options", field="value")
    if (
        len(questions) > 1
        and option != NO
        and not (option and questions[0]["kind"] == DICE_QUESTION)
    ):
        raise BadInput("only 'no' and 'roll' answer several questions at once", field="questions")
    if value and questions[0]["kind"] == DICE_QUESTION:
        if action.rolled:
            raise BadInput("the value is the roll, so 'rolled' must be empty", field="rolled")
        return ValidatedAnswer(questions, "", value)
    return ValidatedAnswer(questions, option or value, action.rolled)


def find_amount_range(options: list[str]) -> tuple[int, int] | None:
    """Return the least and the greatest of `options`, if they are amounts to spend."""
    amounts = [option for option in options if option != NO]
    if len(amounts) < 2 or not all(option.isdecimal() for option in amounts):
        return None
    min_amount, max_amount = int(amounts[0]), int(amounts[-1])
    return (min_amount, max_amount) if max_amount - min_amount + 1 == len(amounts) else None


def format_answer_options(options: list[str]) -> str:
    if amount_range := find_amount_range(options):
        options = ["{} to {}".format(*amount_range), *[NO] * (NO in options)]
    return " / ".join(options)
