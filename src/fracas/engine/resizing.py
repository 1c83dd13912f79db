"""The size that effects give a fighter. It is derived from its effects, and so is not saved."""

from __future__ import annotations

from mypy_extensions import i64

from fracas.engine.effect import NO_SIZE
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter
from fracas.engine.occupancy import move_to_free_square


def update_size(fight: Fight, fighter: Fighter, can_relocate: bool) -> None:
    """Apply the latest size in force on `fighter`. Its footprint grows only as far as it fits."""
    previous_width = fighter.size_in_squares
    fighter.restore_natural_size()
    size: i64 = NO_SIZE
    for active_effect in fighter.effects:
        if active_effect.is_in_force and active_effect.effect.size_index != NO_SIZE:
            size = active_effect.effect.size_index
    if size != NO_SIZE:
        fighter.natural_size = fighter.size
        fighter.set_size(size)
    if fight.board is None or fighter.size_in_squares <= previous_width:
        return
    if can_relocate:
        move_to_free_square(fight, fighter)
    board = fight.get_board()
    while fighter.size_in_squares > 1 and not board.can_fit_footprint(
        fighter.x, fighter.y, fighter.size_in_squares, True
    ):
        fighter.size_in_squares -= 1
