"""Command completion, limited to the information that is visible to the participant."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from fracas.commands.command import Command
from fracas.commands.references import CombatantParameter
from fracas.errors import Refusal
from fracas.live.commands.parser import create_command, find_default_actor, get_game_verbs
from fracas.live.live_fight import LiveFight
from fracas.live.participants import resolve_participant
from fracas.live.table import Table


@dataclass(frozen=True)
class CompletionCandidate:
    text: str
    # The number of trailing input characters that `text` replaces.
    replaces: int
    hint: str


class CommandCompleter:
    def __init__(
        self, table: Table, player: str | None, extra_keywords: Iterable[str] = ()
    ) -> None:
        step = table.read_last_step()
        self.live_fight, self.ids = LiveFight(table.encounter, step.state), table.ids
        fight = self.live_fight.fight
        self.participant = participant = resolve_participant(player, fight)
        self.controlled_fighters = {
            fighter.name.casefold(): fighter
            for fighter in participant.list_present_fighters(fight)
            if participant.can_control_fighter(fighter)
        }
        self.actor = find_default_actor(fight, participant)
        verbs = get_game_verbs(table.encounter.game)
        self.verbs = {
            keyword: verb
            for keyword, verb in verbs.items()
            if participant.is_gm or not verb.is_gm_only
        }
        self.first_token_hints = dict.fromkeys(extra_keywords, "")
        for question in (*step.questions, *step.pending["offers"]):
            if participant.can_control_fighter(fight.fighters[question["who"]]):
                self.first_token_hints |= dict.fromkeys(question["options"], question["text"])

    def list_completions(self, input_text: str) -> list[CompletionCandidate]:
        name, colon, command_text = input_text.removeprefix("force ").partition(":")
        named_fighters = [
            fighter
            for folded_name, fighter in self.controlled_fighters.items()
            if folded_name.startswith(name.strip().casefold())
        ]
        actor = named_fighters[0] if colon and named_fighters else self.actor
        command_text = (
            command_text if colon and named_fighters else input_text.removeprefix("force ")
        ).lstrip()
        keyword, space, argument_text = command_text.partition(" ")
        first_token_hints = self.first_token_hints | {
            keyword: verb.description for keyword, verb in self.verbs.items()
        }
        if not colon:
            first_token_hints |= {
                f"{fighter.name}:": "" for fighter in self.controlled_fighters.values()
            }
        verb = self.verbs.get(keyword.casefold())
        if not space or verb is None:
            return filter_completions(command_text, first_token_hints)
        command = create_command(verb, actor, self.live_fight, self.participant, self.ids)
        hints = dict.fromkeys(list_argument_suggestions(command, argument_text), "")
        # A name may span several tokens, so try the longest suffix first.
        tokens = argument_text.split(" ")
        for index in range(len(tokens)):
            if completions := filter_completions(" ".join(tokens[index:]), hints):
                return completions
        return []


def list_argument_suggestions(command: Command, argument_text: str) -> list[str]:
    """Return the values of the parameter whose clause `argument_text` ends in."""
    parameters = [parameter for parameter in command.verb.parameters if parameter.takes_text]
    parameters_by_keyword = {
        keyword: parameter
        for parameter in parameters
        for keyword in parameter.list_keywords(command)
    }
    # The last token is incomplete, so it is not a keyword yet.
    complete_text = argument_text.rpartition(" ")[0]
    keyword, _ = command.split_clauses(complete_text, *parameters_by_keyword)[-1]
    positional = [parameter for parameter in parameters if not parameter.keyword]
    if not complete_text:
        required_indices = (
            index for index, parameter in enumerate(positional) if not parameter.is_optional
        )
        positional = positional[: next(required_indices, len(positional)) + 1]
    values: list[str] = []
    for parameter in [parameters_by_keyword[keyword]] if keyword else positional:
        if isinstance(parameter, CombatantParameter):
            values += [fighter.name for fighter in command.list_present_fighters()]
            continue
        # The options may depend on an actor, and there may be none.
        with suppress(Refusal):
            values += [option.text for option in parameter.list_options(command)]
    return values


def filter_completions(prefix: str, hints: dict[str, str]) -> list[CompletionCandidate]:
    return [
        CompletionCandidate(candidate, len(prefix), hint)
        for candidate, hint in hints.items()
        if candidate.casefold().startswith(prefix.casefold())
    ]
