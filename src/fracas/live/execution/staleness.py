"""Rejects an input whose meaning has changed since the step that its author last saw."""

from fracas.commands.action import Action, FightIds
from fracas.encounters.encounter import Encounter
from fracas.errors import StaleCommandError
from fracas.live.commands.parser import find_default_actor
from fracas.live.execution.answers import resolve_question_ids
from fracas.live.execution.dispatcher import classify_input
from fracas.live.live_fight import LiveFight
from fracas.live.participants import Participant
from fracas.live.storage.records import Step


def reject_stale_input(
    encounter: Encounter,
    seen_step: Step,
    current_step: Step,
    entry: str | Action,
    participant: Participant,
    ids: FightIds,
) -> None:
    """Raise `StaleCommandError` if `entry` is stale. `seen_step` is not after `current_step`."""
    if seen_step.number == current_step.number:
        return
    seen_live_fight = LiveFight(encounter, seen_step.state)
    live_fight = LiveFight(encounter, current_step.state)
    seen_answer, verb, actors = classify_input(entry, seen_step, seen_live_fight, participant, ids)
    # 'bot' applies to the current turn, so it can be stale.
    if (
        verb
        and (verb.can_interrupt_question() or verb.is_allowed_after_fight)
        and verb.keyword != "bot"
    ):
        return
    answer = classify_input(entry, current_step, live_fight, participant, ids).answer
    if seen_answer is not None:
        intended = collect_question_identities(seen_answer, seen_step, ids)
        if answer is None or not collect_question_identities(answer, current_step, ids) <= intended:
            raise StaleCommandError("that question has closed")
        return
    if answer is not None:
        raise StaleCommandError("a new question has been asked since this command was sent")
    seen_fight, current_fight = seen_live_fight.fight, live_fight.fight
    is_same_turn = (seen_fight.round, seen_fight.turn) == (current_fight.round, current_fight.turn)
    actor = actors[0] if actors else find_default_actor(seen_fight, participant)
    # Where fighters act in any order, a turn stays open while other fighters take theirs.
    is_still_open = (
        actor is not None
        and seen_fight.round == current_fight.round
        and current_fight.rules.can_queue_command(current_fight.fighters[actor.id])
        and (
            bool(actors)
            or find_default_actor(current_fight, participant) is current_fight.fighters[actor.id]
        )
    )
    if not (is_same_turn or is_still_open):
        raise StaleCommandError("the turn has changed since this command was sent")


def collect_question_identities(
    answer: Action, step: Step, ids: FightIds
) -> set[tuple[int, str, str, str]]:
    """Include the hit of an offer, since an amendment can make its key refer to another hit."""
    return {
        (
            step.pending["base"],
            question["key"],
            question["hit"]["for_gm"] if "hit" in question and not step.questions else "",
            "" if step.questions else question.get("cause", ""),
        )
        for question in resolve_question_ids(answer, step, ids)
    }
