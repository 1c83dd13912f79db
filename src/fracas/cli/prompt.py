"""The prompt of `fracas play`: completion, history, and a toolbar with the turn order."""

from collections.abc import Callable, Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import InMemoryHistory

from fracas.live.completion import CommandCompleter
from fracas.live.table import Table
from fracas.live.views.fight import View
from fracas.live.views.formatting import format_hp

MAX_HISTORY_LENGTH = 200


class PromptCompleter(Completer):
    def __init__(self, completer: CommandCompleter) -> None:
        self.completer = completer

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        for suggestion in self.completer.list_completions(document.text_before_cursor):
            yield Completion(suggestion.text, -suggestion.replaces, display_meta=suggestion.hint)


def format_turn_order_toolbar(view: View) -> str:
    """Format the turn order, starting at the acting combatant."""
    names = view.order or [combatant.name for combatant in view.combatants]
    acting_index = names.index(view.acting[0]) if view.acting and view.acting[0] in names else 0
    hp_by_name = {combatant.name: format_hp(combatant) for combatant in view.combatants}
    parts = [
        f"{'▶ ' * (name in view.acting)}{name} {hp_by_name[name]}"
        for name in names[acting_index:] + names[:acting_index]
    ]
    return f" Round {view.round} │ {' · '.join(parts)}"


def create_line_reader(
    table: Table, player: str | None, builtin_commands: list[str]
) -> Callable[[], str]:
    # The history comes from the saved fight, so it persists between runs.
    with table.save_file.open_transaction() as transaction:
        history = [] if player else transaction.read_recent_commands(MAX_HISTORY_LENGTH)
    session: PromptSession[str] = PromptSession(history=InMemoryHistory(history))

    def read_line() -> str:
        view = table.show(player)
        actor_names = [question.who for question in view.questions] or view.acting
        toolbar = format_turn_order_toolbar(view)[: max(20, session.output.get_size().columns - 1)]
        return session.prompt(
            f"{actor_names[0] if len(actor_names) == 1 and not view.over else player or 'GM'}> ",
            completer=PromptCompleter(CommandCompleter(table, player, builtin_commands)),
            complete_while_typing=False,
            reserve_space_for_menu=4,
            bottom_toolbar=toolbar,
        )

    return read_line
