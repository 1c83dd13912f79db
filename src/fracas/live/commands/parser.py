"""Parses the table language, `[NAME:] [force] verb ... [rolled ...]`, into an `Action`."""

import re
from dataclasses import dataclass
from functools import cache

from fracas.commands.action import Action, FightIds
from fracas.commands.arguments import parse_arguments
from fracas.commands.command import Verb
from fracas.commands.common_verbs import COMMON_VERBS
from fracas.contract.game import Game
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.questions import YES_OR_NO
from fracas.errors import AgainstTheRules, BadInput
from fracas.live.commands.fog_verb import FOG_VERB
from fracas.live.commands.live_command import LiveCommand
from fracas.live.commands.override_verbs import OVERRIDE_VERBS
from fracas.live.commands.roster_verbs import HIDE_VERB, ROSTER_VERBS
from fracas.live.commands.table_verbs import FINISH_VERB, TABLE_VERBS
from fracas.live.commands.waiting_verbs import WAITING_VERBS
from fracas.live.commands.walls_verb import WALLS_VERB
from fracas.live.live_fight import LiveFight
from fracas.live.participants import Participant
from fracas.name_matching import find_matching_names, resolve_name, tokenize_name
from fracas.sheets.fields import parse_free_text

MAX_COMMAND_LENGTH = 1000


@dataclass(frozen=True)
class CommandLine:
    """A command whose `NAME:` and `force` prefixes have been parsed."""

    named_actors: tuple[Fighter, ...]
    is_forced: bool
    text: str


@cache
def get_shared_verbs() -> dict[str, Verb[LiveCommand]]:
    verbs: list[Verb[LiveCommand]] = [
        *COMMON_VERBS,
        *OVERRIDE_VERBS,
        *ROSTER_VERBS,
        *TABLE_VERBS,
        *WAITING_VERBS,
        FOG_VERB,
        WALLS_VERB,
    ]
    return {verb.keyword: verb for verb in verbs}


def get_game_verbs(game: Game) -> dict[str, Verb[LiveCommand]]:
    """Return the verbs of `game` by keyword. The result is shared, so do not modify it."""
    return merge_shared_verbs(tuple(game.verbs))


@cache
def merge_shared_verbs(game_verbs: tuple[Verb[LiveCommand], ...]) -> dict[str, Verb[LiveCommand]]:
    return get_shared_verbs() | {verb.keyword: verb for verb in game_verbs}


def normalize_command_text(raw_text: str) -> str:
    if len(raw_text) > MAX_COMMAND_LENGTH:
        raise BadInput(
            f"a command has at most {MAX_COMMAND_LENGTH} characters, got {len(raw_text)}"
        )
    return " ".join(parse_free_text(raw_text).split())


def parse_command_line(
    text: str, fight: Fight, participant: Participant, game: Game
) -> CommandLine:
    visible_fighters = {
        fighter.name: fighter for fighter in participant.list_present_fighters(fight)
    }
    colon_offsets = [match.start() for match in re.finditer(":", text)]
    tokenized_names = [tokenize_name(name) for name in visible_fighters] if colon_offsets else []
    starts_with_name = tokenize_name(text.partition(":")[0]) in tokenized_names
    is_forced, text = (False, text) if starts_with_name else strip_force_prefix(text)
    named_actors: tuple[Fighter, ...] = ()
    colon_offsets = [match.start() for match in re.finditer(":", text)]
    # Both a name and a verb's arguments may contain a colon.
    name_end_offsets = [
        offset for offset in colon_offsets[:5] if tokenize_name(text[:offset]) in tokenized_names
    ]
    first_token = text.partition(" ")[0].casefold().rstrip(":")
    starts_with_verb = first_token in get_game_verbs(game) or first_token == "rolled"
    if name_end_offsets or (colon_offsets and not starts_with_verb):
        offset = name_end_offsets[-1] if name_end_offsets else colon_offsets[0]
        named_actors = resolve_actor_names(text[:offset], visible_fighters)
        is_forced_after_name, text = strip_force_prefix(text[offset + 1 :].strip())
        is_forced = is_forced or is_forced_after_name
    require_actor_permission(participant, named_actors, is_forced)
    return CommandLine(named_actors, is_forced, text)


def resolve_actor_names(text: str, fighters: dict[str, Fighter]) -> tuple[Fighter, ...]:
    is_one_name = find_matching_names(text, fighters)
    names = [text] if is_one_name else re.split(r"(?i) ?,(?: and)? ?| and ", text)
    return tuple(dict.fromkeys(resolve_name(name, fighters, "combatant") for name in names))


def require_actor_permission(
    participant: Participant, actors: tuple[Fighter, ...], is_forced: bool
) -> None:
    if is_forced and not participant.is_gm:
        raise AgainstTheRules("only the GM can force a command", field="forced")
    for actor in actors:
        if not participant.can_control_fighter(actor):
            raise AgainstTheRules(f"{participant.player} does not run {actor.name}", field="actor")


def strip_force_prefix(text: str) -> tuple[bool, str]:
    keyword, _, remainder = text.partition(" ")
    return (True, remainder) if keyword.casefold() == "force" else (False, text)


def split_roll_clause(text: str) -> tuple[str, str]:
    """Split `text` into the command and the roll text after "rolled", which may be empty."""
    match = re.fullmatch(r"(?i)(.*?)[ ,]*\brolled\b:? (.*[0-9].*)", text)
    return (match[1], match[2]) if match else (text, "")


def find_leading_verb(line: CommandLine, game: Game) -> Verb | None:
    """Return the verb that the first token of `line` matches unambiguously, if any."""
    verbs = get_game_verbs(game)
    keywords = find_matching_names(line.text.partition(" ")[0].rstrip(":"), verbs)
    return verbs[keywords[0]] if len(keywords) == 1 else None


def resolve_verb(
    line: CommandLine, fight: Fight, participant: Participant, game: Game
) -> Verb | None:
    """Find the verb, distinguishing the GM's 'hide NAME' and 'end the fight' by their text."""
    verb, argument_text = find_leading_verb(line, game), line.text.partition(" ")[2].casefold()
    if verb is None or line.named_actors:
        return verb
    if verb.keyword == "end" and argument_text in ("fight", "the fight"):
        return FINISH_VERB
    is_fighter_name = argument_text and find_matching_names(
        argument_text.partition(",")[0],
        {fighter.name: fighter for fighter in participant.list_visible_fighters(fight)},
    )
    return HIDE_VERB if verb.keyword == "hide" and is_fighter_name else verb


def parse_action(
    text: str, live_fight: LiveFight, participant: Participant, ids: FightIds
) -> Action:
    line = parse_command_line(text, live_fight.fight, participant, live_fight.encounter.game)
    return parse_line_action(line, live_fight, participant, ids)


def parse_line_action(
    line: CommandLine, live_fight: LiveFight, participant: Participant, ids: FightIds
) -> Action:
    fight, game = live_fight.fight, live_fight.encounter.game
    keyword, _, argument_text = line.text.partition(" ")
    # Otherwise "no" would be read as the start of "note".
    if keyword.casefold() in YES_OR_NO:
        raise BadInput(f"'{keyword}' answers a question, and none is open for you")
    verb = resolve_verb(line, fight, participant, game) or resolve_name(
        keyword, get_game_verbs(game), "command"
    )
    require_permitted_verb(verb, fight, participant, line.is_forced)
    roll_text = ""
    if not verb.has_free_text:
        argument_text, roll_text = split_roll_clause(argument_text)
    actors = line.named_actors
    actor = actors[0] if actors else find_default_actor(fight, participant)
    command = create_command(verb, actor, live_fight, participant, ids)
    arguments = parse_arguments(command, argument_text)
    # `Verb.split_text` may have found the actor's name among the arguments.
    if command.optional_actor is not actor:
        actors = (command.actor,)
    actor_ids = [ids.get_combatant_id(named_actor) for named_actor in actors]
    actor_value = actor_ids if len(actor_ids) > 1 else next(iter(actor_ids), None)
    return Action(verb.name, actor_value, arguments, line.is_forced, roll_text)


def require_permitted_verb(
    verb: Verb, fight: Fight, participant: Participant, is_forced: bool
) -> None:
    if verb.is_gm_only and not participant.is_gm:
        raise AgainstTheRules(f"only the GM can say '{verb.keyword}'", field="verb")
    can_force = verb.keyword != "end"
    if fight.over and not (
        verb.can_interrupt_question() or verb.is_allowed_after_fight or (is_forced and can_force)
    ):
        hint = "'resume' goes on with it" * participant.is_gm
        raise AgainstTheRules("the fight is over", can_force=can_force, syntax_hint=hint)


def create_command(
    verb: Verb[LiveCommand],
    actor: Fighter | None,
    live_fight: LiveFight,
    participant: Participant,
    ids: FightIds,
    *,
    is_forced: bool = False,
) -> LiveCommand:
    return LiveCommand(
        fight=live_fight.fight,
        verb=verb,
        is_controlled=participant.can_control_fighter,
        get_sheet=live_fight.sheet_overrides.get_sheet,
        ids=ids,
        visible_fighters=participant.list_visible_fighters(live_fight.fight),
        fog=participant.get_fog(live_fight.fight),
        optional_actor=actor,
        is_forced=is_forced,
        vocabulary=live_fight.encounter.vocabulary,
        conditions=live_fight.encounter.game.conditions,
        live_fight=live_fight,
        participant=participant,
    )


def find_default_actor(fight: Fight, participant: Participant) -> Fighter | None:
    """Return the first acting fighter that `participant` controls, or else their only hero."""
    for fighter in () if fight.over else fight.rules.acting():
        if fighter.is_in_fight() and participant.can_control_fighter(fighter):
            return fighter
    controlled_heroes = [
        fighter
        for fighter in fight.fighters
        if participant.can_control_fighter(fighter) and fighter.is_hero
    ]
    return controlled_heroes[0] if len(controlled_heroes) == 1 else None
