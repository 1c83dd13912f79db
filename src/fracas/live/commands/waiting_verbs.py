"""Verbs for a group that is not at one table: the autopilot, deadlines, queues and whispers."""

import re
from typing import Any

from fracas.commands.command import Verb
from fracas.commands.common_verbs import WORDS
from fracas.commands.parameters import ChoiceParameter, TextParameter
from fracas.errors import AgainstTheRules, BadInput
from fracas.live.commands.live_command import LiveCommand
from fracas.live.fighter_status import can_bot_play_fighter
from fracas.live.participants import resolve_participant
from fracas.live.storage.records import EventRecord
from fracas.live.waiting.queues import find_queued_turn, log_to_controller
from fracas.live.waiting.settings import BOT_KEYWORD, QueuedTurn, TurnScript, format_script
from fracas.sheets.time_spans import OFF, format_time_span, normalize_time_span, parse_time_span

# "timeout nothing" could mean to pass the turn, so only `queue` takes that word.
TIMEOUT_CANCEL_WORDS = (OFF, "cancel", "clear", "none")
QUEUE_CANCEL_WORDS = (*TIMEOUT_CANCEL_WORDS, "nothing")
RESUME_WORD = "resume"
SUGGESTED_TIME_SPANS = ("5 minutes", "1 hour", "12 hours", "1 day", "2 days", OFF)


def run_autopilot_command(command: LiveCommand) -> None:
    live_fight, log = command.live_fight, command.fight.log
    is_on = live_fight.settings.waiting.autopilot = command["mode"] != OFF
    live_fight.settings.waiting.manual_fighter_ids = []
    text = "The GM's creatures now run themselves" if is_on else "The GM runs the GM's creatures"
    log.log_standalone_event(text, is_secret=False)
    unarmed_names = [
        fighter.name
        for fighter in command.fight.fighters
        if fighter.is_in_fight()
        and live_fight.is_on_autopilot(fighter)
        and not can_bot_play_fighter(fighter)
    ]
    if unarmed_names:
        log.log_standalone_event(
            f"No attack is on the sheet of {', '.join(unarmed_names)}; "
            "'bot NAME off' keeps a creature for the GM",
            is_secret=True,
        )


def split_deadline_arguments(command: LiveCommand, text: str) -> dict[str, Any]:
    match = re.fullmatch(r"(?i)(?:turns? )?(.*?)[ ,]*(?:\bquestions? (.+))?", text)
    assert match is not None
    return {"turns": match[1]} | ({"questions": match[2]} if match[2] else {})


def run_deadline_command(command: LiveCommand) -> None:
    settings, table = command.live_fight.settings.waiting, command.live_fight.encounter.table
    if not (command["turns"] or command["questions"]):
        raise command.create_input_error("a time such as 24h, or 'off', is required", "turns")
    if command["turns"]:
        settings.turn_seconds = parse_time_span(command["turns"])
    settings.question_seconds = parse_time_span(command["questions"] or command["turns"])
    turn_text, question_text = (
        format_time_span(seconds) if seconds else "no deadline"
        for seconds in (settings.get_turn_seconds(table), settings.question_seconds)
    )
    text = f"Players now have {turn_text} for a turn, and {question_text} for a question"
    command.fight.log.log_standalone_event(text, is_secret=False)


def parse_actor_script(command: LiveCommand) -> TurnScript:
    # The parser imports the verbs.
    from fracas.live.waiting.scripts import ScriptParser

    if not command.actor.is_in_fight():
        raise AgainstTheRules(f"{command.actor.name} is out of the fight", field="actor")
    script_parser = ScriptParser(command.live_fight, command.actor, command.ids)
    return script_parser.parse_script(command["commands"])


def run_queue_command(command: LiveCommand) -> None:
    live_fight, actor, word = command.live_fight, command.actor, command["commands"].casefold()
    queued_turns = live_fight.settings.waiting.queued_turns
    if word not in (*QUEUE_CANCEL_WORDS, RESUME_WORD):
        script = parse_actor_script(command)
        queued_turns[str(actor.id)] = QueuedTurn(script=script, turn_keys=[], is_timeout=False)
        text = f"{actor.name}'s turn is queued: {format_script(script)}"
    elif find_queued_turn(live_fight, actor) is None:
        raise BadInput(f"{actor.name} has no queued turn", field="commands")
    elif word == RESUME_WORD:
        # The scheduler unpauses the queue after any 'queue' command.
        text = f"{actor.name}'s queued turn is resumed"
    else:
        del queued_turns[str(actor.id)]
        text = f"{actor.name}'s queued turn is cancelled"
    log_to_controller(actor, text, command.fight)


def run_timeout_command(command: LiveCommand) -> None:
    actor, scripts = command.actor, command.live_fight.settings.waiting.timeout_scripts
    if command["commands"].casefold() in (*TIMEOUT_CANCEL_WORDS, BOT_KEYWORD):
        scripts.pop(str(actor.id), None)
        order_text = "the bots play"
    else:
        scripts[str(actor.id)] = parse_actor_script(command)
        order_text = format_script(scripts[str(actor.id)])
    log_to_controller(actor, f"If {actor.name} misses a deadline: {order_text}", command.fight)


def list_player_names(command: LiveCommand) -> list[str]:
    controllers = (fighter.get_controller() for fighter in command.visible_fighters)
    return list(filter(None, controllers)) if command.participant.is_gm else []


def split_whisper_arguments(command: LiveCommand, text: str) -> dict[str, Any]:
    if not command.participant.is_gm:
        return {"text": re.sub(r"(?i)^(?:to )?(?:the )?gm\b[:,]? ", "", text)}
    tokens = re.sub(r"(?i)^to ", "", text).split()
    hero_names = [fighter.name for fighter in command.fight.fighters if fighter.get_controller()]
    full_names = {name.casefold() for name in (*list_player_names(command), *hero_names)}
    prefixes = [" ".join(tokens[:count]).rstrip(":,") for count in range(len(tokens) + 1)]
    token_count = max(
        (count for count, prefix in enumerate(prefixes) if prefix.casefold() in full_names),
        default=1,
    )
    if len(tokens) <= token_count:
        raise command.create_usage_error()
    name = prefixes[token_count]
    player = resolve_participant(name, command.fight).player
    if name.casefold() not in full_names:
        # An abbreviation could be the first word of a message that names nobody.
        raise command.create_input_error(f"give the name in full, such as '{player}'", "player")
    return {"player": player, "text": " ".join(tokens[token_count:])}


def run_whisper_command(command: LiveCommand) -> None:
    sender, recipient = command.participant.player, command["player"]
    if not (sender or recipient):
        raise command.create_input_error("'To' is required", "player")
    text = format_whisper_prefix(sender, recipient) + command["text"]
    command.fight.log.log_private_event(text, sender or recipient)


def format_whisper_prefix(sender: str, recipient: str) -> str:
    return f"{sender or 'The GM'} whispers to {recipient or 'the GM'}: "


def is_whisper(record: EventRecord) -> bool:
    player = record.get("recipient")
    return player is not None and record["for_gm"].startswith(
        (format_whisper_prefix(player, ""), format_whisper_prefix("", player))
    )


COMMANDS = TextParameter(
    "commands",
    placeholder="COMMAND [else COMMAND][; ...]",
    hint="attack orc else attack nearest; end",
    samples=("attack nearest else skip", "end"),
)
WAITING_VERBS: tuple[Verb[LiveCommand], ...] = (
    Verb(
        "autopilot",
        "Have the GM's creatures run themselves until a player is needed",
        run_autopilot_command,
        (ChoiceParameter("mode", label="Turn it", choices=("on", OFF)),),
        title="Monsters run themselves",
        is_gm_only=True,
    ),
    Verb(
        "deadline",
        "Set the time for a turn or a question, after which the bots act",
        run_deadline_command,
        tuple(
            TextParameter(
                name,
                keyword=keyword,
                placeholder="TIME",
                label=label,
                hint="such as 24h, or off",
                is_optional=True,
                is_prominent=not keyword,
                convert=normalize_time_span,
                list_suggestions=lambda command: SUGGESTED_TIME_SPANS,
            )
            for name, keyword, label in (
                ("turns", "", "For a turn"),
                ("questions", "questions", "For a question, if it differs"),
            )
        ),
        is_gm_only=True,
        is_out_of_band=True,
        split_text=split_deadline_arguments,
        title="Deadlines",
    ),
    Verb(
        "queue",
        "Give your next turn in advance; 'queue off' cancels it",
        run_queue_command,
        (COMMANDS,),
        title="Queue a turn",
        is_out_of_band=True,
        has_free_text=True,
    ),
    Verb(
        "timeout",
        "Choose what is played if you miss a turn's deadline; 'bot' by default",
        run_timeout_command,
        (COMMANDS,),
        title="If a deadline is missed",
        is_out_of_band=True,
        has_free_text=True,
    ),
    Verb(
        "whisper",
        "Write a private note between the GM and one player",
        run_whisper_command,
        (
            ChoiceParameter(
                "player",
                label="To",
                choices=list_player_names,
                is_optional=True,
                is_prominent=True,
                is_offered=lambda command: command.participant.is_gm,
            ),
            WORDS,
        ),
        is_out_of_band=True,
        has_free_text=True,
        split_text=split_whisper_arguments,
        title="Private note",
    ),
)
