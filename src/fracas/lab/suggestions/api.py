"""`suggest` and `play_suggestion`, and the permission that players need for any analysis."""

from collections.abc import Sequence

from fracas.dice.seeds import resolve_seed
from fracas.engine.fighter import Fighter
from fracas.engine.questions import NO
from fracas.errors import AgainstTheRules, BadInput, Refusal, StaleCommandError
from fracas.lab.simulating import validate_run_limits
from fracas.lab.suggestions.search import (
    DEFAULT_SECONDS,
    AnalysisSettings,
    Suggestion,
    SuggestionRequest,
    search_suggestions,
)
from fracas.live.commands.parser import require_actor_permission
from fracas.live.live_fight import LiveFight
from fracas.live.participants import Participant, resolve_participant
from fracas.live.positions import build_answer_position, load_step_and_paused_record
from fracas.live.storage.records import CHOICE_QUESTION, Step
from fracas.live.storage.save_file import SaveTransaction
from fracas.live.table import Precondition, Table, run_noop_precondition
from fracas.live.views.fight import Event, filter_visible_events
from fracas.name_matching import resolve_name

COACH_OFF_MESSAGE = "the coach is off for players; the GM allows it with 'coach on'"
STALE_MESSAGE = "the fight has changed since that suggestion; ask again"


def suggest(
    table: Table,
    player: str | None = None,
    name: str | None = None,
    *,
    seconds: float | None = None,
    rollouts: int | None = None,
    seed: int | None = None,
) -> list[Suggestion]:
    """Return the best few plays for whoever acts or is asked, or for `name`, best first.

    The search takes `seconds`, or about `rollouts` rollouts; with `rollouts`, a `seed` makes it
    repeatable. A `player` needs the GM's permission, and is advised only from what players know.
    """
    return search_suggestions(
        build_suggestion_request(table, player, name, seconds, rollouts, seed)
    )


def build_analysis_settings(
    table: Table,
    live_fight: LiveFight,
    player: str | None,
    seconds: float,
    rollout_count: int | None,
    seed: int | None,
) -> AnalysisSettings:
    """Raise `AgainstTheRules` if `player` may not request an analysis."""
    participant, encounter = resolve_participant(player, live_fight.fight), table.encounter
    if not (participant.is_gm or live_fight.can_coach_players()):
        raise AgainstTheRules(COACH_OFF_MESSAGE)
    # Never derived from the table's seed, so that it tells nothing about the dice to come.
    seed = resolve_seed(seed, bit_count=32) << 30
    return AnalysisSettings(
        encounter.data, encounter.house_rules, participant, seed, seconds, rollout_count
    )


def build_suggestion_request(
    table: Table,
    player: str | None = None,
    name: str | None = None,
    seconds: float | None = None,
    rollout_count: int | None = None,
    seed: int | None = None,
) -> SuggestionRequest:
    validate_run_limits(rollout_count, None, seconds, count_name="rollouts")
    step, paused_record = load_step_and_paused_record(table, step_number=None)
    live_fight = LiveFight(table.encounter, step.state)
    settings = build_analysis_settings(
        table, live_fight, player, seconds or DEFAULT_SECONDS, rollout_count, seed
    )
    fight, participant = live_fight.fight, settings.participant
    deciders = list_deciding_fighters(live_fight, step, participant, name)
    side = deciders[0].side
    acting_fighters = () if step.questions or fight.over else fight.rules.acting()
    actor_ids = [fighter.id for fighter in deciders if fighter in acting_fighters]
    answer_positions = {}
    # An answer replays the command that asked, which uses the attacker's secrets.
    for question in (step.questions or step.pending["offers"]) if participant.is_gm else ():
        respondent = fight.fighters[question["who"]]
        is_choice = question["kind"] == CHOICE_QUESTION or bool(step.questions)
        if is_choice and (respondent in deciders or (not name and respondent.side == side)):
            for option in question["options"]:
                # Taking an action declines an offer.
                if option != NO or not actor_ids:
                    answer_positions[f"{respondent.name}: {option}"] = build_answer_position(
                        step, paused_record, question, option
                    )
    return SuggestionRequest(settings, step.state, side, actor_ids, answer_positions)


def list_deciding_fighters(
    live_fight: LiveFight, step: Step, participant: Participant, name: str | None
) -> list[Fighter]:
    """Return the fighters of one side that `participant` decides for now; at least one."""
    fight = live_fight.fight
    if step.questions and not participant.is_gm:
        raise AgainstTheRules("players get no suggestions while a question is open")
    if fight.over and not step.questions:
        raise BadInput("the fight is over, so there is nothing to suggest")
    fighters = [fight.fighters[question["who"]] for question in step.questions] or [
        fighter for fighter in fight.rules.acting() if fighter.is_in_fight()
    ]
    if name:
        visible_fighters = participant.list_present_fighters(fight)
        fighter = resolve_name(name, {other.name: other for other in visible_fighters}, "combatant")
        require_actor_permission(participant, fighter.alone, is_forced=False)
        offers = step.pending["offers"] if participant.is_gm and not step.questions else []
        if fighter not in fighters and all(offer["who"] != fighter.id for offer in offers):
            raise AgainstTheRules(f"{fighter.name} has nothing to decide now")
        return [fighter]
    fighters = list(filter(participant.can_control_fighter, fighters))
    if not fighters:
        raise AgainstTheRules("it is not the turn of a creature that you run")
    return [fighter for fighter in fighters if fighter.side == fighters[0].side]


def require_current_suggestion(
    transaction: SaveTransaction, step_number: int, player: str | None
) -> None:
    """Raise `StaleCommandError` if `player` can see that the fight changed after `step_number`."""
    if any(
        player is None or filter_visible_events(Participant(player), records)
        for _, records in transaction.read_step_events(step_number + 1)
    ):
        raise StaleCommandError(STALE_MESSAGE)


def play_suggestion(
    table: Table,
    commands: Sequence[str],
    player: str | None = None,
    precondition: Precondition = run_noop_precondition,
) -> list[Event]:
    """Run a suggestion's `commands`, until one opens a question or is no longer legal.

    `precondition` applies to the first, whose refusal is raised. Each is its own step for undo.
    """
    events = table.do(commands[0], player=player, precondition=precondition)
    for command in commands[1:]:
        try:
            if table.read_last_step().questions:
                raise AgainstTheRules("a question is open")
            events += table.do(command, player=player)
        except Refusal as refusal:
            events.append(Event(f"Not played: '{command}' ({refusal})", is_heading=False))
            break
    return events
