"""The trace of one roll: each die, and the text shown to the user."""

from typing import Final, final

from mypy_extensions import i64

from fracas.dice.modifiers import RolledDie


@final
class PoolRoll:
    """The rolled dice of one pool."""

    def __init__(self, text: str, sides: i64, is_risk_die: bool, dice: list[RolledDie]) -> None:
        self.text: Final = text
        self.sides: Final = sides
        self.is_risk_die: Final = is_risk_die
        self.dice: Final = dice


@final
class RollTrace:
    def __init__(self) -> None:
        self.parts: Final[list[str]] = []
        self.pools: Final[list[PoolRoll]] = []

    def append_text(self, text: str) -> None:
        self.parts.append(text)

    def append_pool_roll(self, pool_roll: PoolRoll) -> None:
        self.pools.append(pool_roll)
        self.append_text(f" [{', '.join(_format_dice(pool_roll.dice))}]")

    def to_text(self) -> str:
        return "".join(self.parts)


def _format_dice(dice: list[RolledDie]) -> list[str]:
    entries: list[str] = []
    index = 0
    while index < len(dice):
        die = dice[index]
        text = _format_face(die)
        index += 1
        is_compounded = False
        # The dice that compound into this one follow it, each preceded by its rerolls.
        lookahead = index
        while (
            die.is_exploded
            and lookahead < len(dice)
            and (dice[lookahead].is_compounded or dice[lookahead].is_rerolled)
        ):
            if dice[lookahead].is_compounded:
                text += "".join(
                    [f"+({rerolled_die.face} rerolled)" for rerolled_die in dice[index:lookahead]]
                )
                text += f"+{_format_face(dice[lookahead])}"
                is_compounded = True
                index = lookahead + 1
            lookahead += 1
        if is_compounded or die.value != die.face:
            text += f"->{die.value}"
        entries.append(text + die.format_status())
    return entries


def _format_face(die: RolledDie) -> str:
    return f"{die.face}!" if die.is_exploded else f"{die.face}"
