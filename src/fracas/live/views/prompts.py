"""The questions and ids that a client needs in order to send actions."""

from dataclasses import dataclass

from fracas.commands.action import ANSWER_VERB, Action, FightIds
from fracas.engine.fight import Fight
from fracas.engine.questions import NO
from fracas.live.commands.parser import find_default_actor
from fracas.live.execution.answer_parser import is_question_visible
from fracas.live.execution.answerer import ROLL_OPTION
from fracas.live.execution.answers import find_amount_range, get_question_id
from fracas.live.live_fight import LiveFight
from fracas.live.participants import Participant
from fracas.live.storage.records import DICE_QUESTION, STAT_QUESTION, QuestionRecord, Step

MAX_ANSWER_BUTTON_COUNT = 5
LABELS_BY_ANSWER = {
    (DICE_QUESTION, ROLL_OPTION): "Roll for me",
    (STAT_QUESTION, NO): "Use the usual",
}


@dataclass(frozen=True)
class AnswerOption:
    label: str
    option: str
    action: Action


@dataclass(frozen=True)
class QuestionPrompt:
    """An open question, or an offer of a late reaction."""

    id: str
    who: str
    combatant_id: str
    # The question, after `hit_text` if there is one.
    text: str
    kind: str
    is_offer: bool
    is_owned: bool
    answers: list[AnswerOption]
    # The hit that it offers a reaction to, or empty strings. Several prompts may share one.
    hit_id: str
    hit_text: str
    # The map squares that are valid values of the answer's `option`, in addition to `answers`.
    squares: list[str]
    # As in `QuestionView`.
    ability: str
    cause: str
    consequence: str
    description: str
    # The least and greatest answer, if there are too many amounts for a button each.
    amount_range: tuple[int, int] | None


@dataclass(frozen=True)
class IdDirectory:
    # Each maps names to ids. `abilities` has one such map for each controlled combatant.
    combatants: dict[str, str]
    abilities: dict[str, dict[str, str]]
    questions: list[QuestionPrompt]


def list_prompts(
    step: Step, fight: Fight, participant: Participant, ids: FightIds
) -> list[QuestionPrompt]:
    """Return the open questions, then the offers, that `participant` can see."""
    return [
        build_prompt(question, step, fight, participant, ids)
        for question in (*step.questions, *step.pending["offers"])
        if is_question_visible(question, fight, participant)
    ]


def build_prompt(
    question: QuestionRecord, step: Step, fight: Fight, participant: Participant, ids: FightIds
) -> QuestionPrompt:
    question_id, fighter = get_question_id(step, question, ids), fight.fighters[question["who"]]
    hit = question.get("hit")
    return QuestionPrompt(
        id=question_id,
        who=fighter.name,
        combatant_id=ids.get_combatant_id(fighter),
        text=format_question(question, participant),
        kind=question["kind"],
        is_offer=question not in step.questions,
        is_owned=participant.can_control_fighter(fighter),
        answers=[
            AnswerOption(
                LABELS_BY_ANSWER.get((question["kind"], option), option[:1].upper() + option[1:]),
                option,
                Action(ANSWER_VERB, None, {"questions": [question_id], "option": option}),
            )
            for option in question["options"]
        ],
        hit_id=ids.get_question_id(step.pending["base"], hit["index"]) if hit else "",
        hit_text=get_hit_text(question, participant),
        squares=question.get("squares", []) if participant.can_control_fighter(fighter) else [],
        ability=question.get("ability", ""),
        cause=question.get("cause", ""),
        description=question.get("description", ""),
        consequence=question.get("consequence", ""),
        amount_range=find_amount_range(question["options"])
        if len(question["options"]) > MAX_ANSWER_BUTTON_COUNT
        else None,
    )


def get_hit_text(question: QuestionRecord, participant: Participant) -> str:
    if "hit" not in question:
        return ""
    return question["hit"]["for_gm"] if participant.is_gm else question["hit"]["for_players"]


def format_question(question: QuestionRecord, participant: Participant) -> str:
    hit_text = get_hit_text(question, participant)
    return f"{hit_text}. {question['text']}" if hit_text else question["text"]


def list_queued_actor_ids(step: Step, fight: Fight, ids: FightIds) -> list[str]:
    """Return the ids of the combatants whose actions wait for the open question."""
    actor_ids = []
    for record in (
        step.pending["said"][step.pending.get("running", 0) + 1 :] if step.questions else ()
    ):
        actor = record.get("action", {}).get("actor")
        default_actor = find_default_actor(fight, Participant(record["player"]))
        if isinstance(actor, str):
            actor_ids.append(actor)
        elif record["player"] and default_actor is not None:
            actor_ids.append(ids.get_combatant_id(default_actor))
    return actor_ids


def build_id_directory(
    live_fight: LiveFight, step: Step, participant: Participant, ids: FightIds
) -> IdDirectory:
    fight = live_fight.fight
    fighters = participant.list_present_fighters(fight)
    return IdDirectory(
        combatants={fighter.name: ids.get_combatant_id(fighter) for fighter in fighters},
        abilities={
            fighter.name: {
                ability.name: ids.get_ability_id(ability)
                for ability in (*fighter.list_weapons(), *fighter.list_abilities())
            }
            for fighter in filter(participant.can_control_fighter, fighters)
        },
        questions=list_prompts(step, fight, participant, ids),
    )
