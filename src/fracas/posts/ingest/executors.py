"""Runs the commands of a paste on the fight itself, or for a preview, on a copy."""

import re
from copy import copy
from itertools import takewhile

from fracas.errors import AgainstTheRules, Refusal
from fracas.live.execution.dice_source import MANUAL_SUFFIX
from fracas.live.live_fight import LiveFight
from fracas.live.storage.save_file import SaveFile, compress_json
from fracas.live.table import Precondition, Table
from fracas.live.views.action_options import format_probability
from fracas.posts.ingest.author_context import AuthorContext
from fracas.posts.ingest.authors import AuthorRole
from fracas.posts.ingest.report import CommandReport

# Dice are seeded by the count rolled so far. No fight reaches this offset.
PREVIEW_DICE_OFFSET = 2**40
PERMISSION_FIELDS = ("actor", "verb", "forced")


class CommandExecutor:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.has_checked_deadlines = False
        self.reload_state()

    def reload_state(self) -> None:
        self.step = self.table.read_last_step()
        self.live_fight = LiveFight(self.table.encounter, self.step.state)
        self.contexts_by_role: dict[AuthorRole, AuthorContext] = {}

    @property
    def round(self) -> int:
        return self.live_fight.fight.round

    def get_context(self, role: AuthorRole) -> AuthorContext:
        assert role.participant is not None
        if role not in self.contexts_by_role:
            self.contexts_by_role[role] = AuthorContext(
                self.live_fight, self.step, self.table.ids, role.participant, role.hero_name
            )
        return self.contexts_by_role[role]

    def run_command(
        self, report: CommandReport, role: AuthorRole, precondition: Precondition
    ) -> None:
        """Run the command of `report`, and fill in its outcome. A `Refusal` changes nothing."""
        context, command = self.get_context(role), report.command
        if parsed := context.parse_command(command):
            report.command = parsed.canonical_text
        player = context.participant.player or None
        self.restart_expired_deadlines()
        events = self.table.do(command, player=player, precondition=precondition)
        report.status, report.events = "played", [event.text for event in events]
        self.reload_state()

    def restart_expired_deadlines(self) -> None:
        """Keep the bots from playing a turn whose post comes later in the paste. It runs once."""
        if not self.has_checked_deadlines:
            self.has_checked_deadlines, now = True, self.table.clock()
            due_times = [deadline.due_at for deadline in self.table.show_waiting().deadlines]
            if any(due_time <= now for due_time in due_times):
                self.table.restart_deadlines()

    def report_refusal(self, report: CommandReport, refusal: Refusal) -> None:
        report.status, report.note = "refused", str(refusal)

    def is_state_certain(self) -> bool:
        """Return whether a refusal now would also occur in the real fight."""
        return True


class PreviewExecutor(CommandExecutor):
    """Plays on a copy with other dice, and reports nothing that those dice decided."""

    def __init__(self, table: Table) -> None:
        table_copy = copy(table)
        table_copy.save_file = SaveFile(None)
        with table.save_file.open_transaction() as transaction:
            content = transaction.connection.serialize()
        with table_copy.save_file.open_connection() as connection:
            connection.deserialize(content)
        step = table_copy.read_last_step()
        step.total_dice_count += PREVIEW_DICE_OFFSET
        with table_copy.save_file.open_transaction(write=True) as transaction:
            # Unlike `append_step`, this keeps the serial, by which posts refer to the step.
            row = compress_json(step.to_record()), step.number
            transaction.connection.execute("UPDATE steps SET rest = ? WHERE number = ?", row)
        super().__init__(table_copy)
        self.has_random_dice = False

    def run_command(
        self, report: CommandReport, role: AuthorRole, precondition: Precondition
    ) -> None:
        first_number = self.step.number + 1
        odds_text = self.format_odds(self.get_context(role), report.command)
        super().run_command(report, role, precondition)
        with self.table.save_file.open_transaction() as transaction:
            numbers = range(first_number, transaction.read_head_step_number() + 1)
            dice = [die for number in numbers for die in transaction.read_step(number).rolled_dice]
        if self.has_random_dice:
            report.events, report.note = [], "what it does depends on the dice before it"
        elif not all(is_manual for _, _, is_manual in dice):
            self.has_random_dice = True
            report.events = list(takewhile(is_free_of_random_dice, report.events))
            report.note = "the rest depends on dice that Fracas will roll"
        if report.note and odds_text:
            report.note += f"; {odds_text}"

    def is_state_certain(self) -> bool:
        return not self.has_random_dice

    def report_refusal(self, report: CommandReport, refusal: Refusal) -> None:
        super().report_refusal(report, refusal)
        is_forbidden = isinstance(refusal, AgainstTheRules) and refusal.field in PERMISSION_FIELDS
        if self.has_random_dice and not is_forbidden:
            # A rule's message can quote what the copy's dice decided.
            reason = "" if isinstance(refusal, AgainstTheRules) else f" ({refusal})"
            report.status = "doubtful"
            report.note = f"it may be refused{reason}, depending on the dice before it"

    def format_odds(self, context: AuthorContext, command: str) -> str:
        """Return the odds of the listed option that `command` is, if they are known, or ""."""
        parsed = None if self.has_random_dice else context.parse_command(command)
        if parsed is None or parsed.actor is None:
            return ""
        text = parsed.canonical_text.removeprefix(f"{parsed.actor.name}: ")
        options = self.table.options(name=parsed.actor.name)
        for option in options:
            commands = [option.command.replace("TARGET", target) for target in option.targets]
            if option.chance and any(f"{full} ".startswith(f"{text} ") for full in commands):
                return f"{format_probability(option.chance)} to land"
        return ""


def is_free_of_random_dice(event_text: str) -> bool:
    return len(re.findall(r"d\d+\S* \[", event_text)) <= event_text.count(MANUAL_SUFFIX)
