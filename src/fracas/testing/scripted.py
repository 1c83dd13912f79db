"""A live fight in which the test supplies every die."""

from typing import Any

from fracas.encounters.loader import loads
from fracas.errors import Refusal
from fracas.live.table import start
from fracas.live.views.fight import CombatantView, View


class Scripted:
    """Starts a fight from the YAML text `encounter`. An unused or a missing die fails the test."""

    def __init__(self, encounter: str, *dice: int) -> None:
        self.table = start(loads(encounter), seed=0, dice=dice)
        self.assert_all_dice_scripted("the start")

    def do(self, command: str, *dice: int, player: str | None = None) -> str:
        """Execute `command` with `dice`, and return the resulting events, one per line."""
        events = self.table.do(command, dice, player)
        self.assert_all_dice_scripted(command)
        return "\n".join(map(str, events))

    def assert_all_dice_scripted(self, command: str) -> None:
        step = self.table.read_last_step()
        unscripted_dice = [f"d{sides}" for sides, _, is_manual in step.rolled_dice if not is_manual]
        event_texts = [event["for_gm"] for event in step.events]
        assert not unscripted_dice, (
            f"'{command}' rolled unscripted dice {', '.join(unscripted_dice)}: {event_texts}"
        )

    def expect_refusal(self, command: str, *dice: int, player: str | None = None) -> str:
        """Assert that `command` is refused and changes nothing, and return the error message."""
        step_before = self.table.read_last_step()
        try:
            events = self.table.do(command, dice, player)
        except Refusal as refusal:
            assert self.table.read_last_step() == step_before, (
                f"refused command '{command}' changed the saved state"
            )
            return str(refusal)
        raise AssertionError(f"'{command}' was not refused: {list(map(str, events))}")

    @property
    def view(self) -> View:
        return self.table.show()

    @property
    def acting(self) -> list[str]:
        return self.view.acting

    @property
    def open_questions(self) -> dict[str, list[str]]:
        """The options of each open question, by the name of the combatant who must answer."""
        return {question.who: question.options for question in self.view.questions}

    def __getitem__(self, name: str) -> CombatantView:
        return self.view[name]

    def get_fighter(self, name: str) -> Any:
        """Return a copy of the engine's fighter `name`, for state that the view omits."""
        fight = self.table.restore_fight(self.table.read_last_step())
        return next(fighter for fighter in fight.fighters if fighter.name == name)
