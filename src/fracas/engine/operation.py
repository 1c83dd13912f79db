"""`Operation`, the base class of everything that an ability does besides its roll and damage."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mypy_extensions import mypyc_attr

if TYPE_CHECKING:
    from fracas.engine.ability import Ability
    from fracas.engine.context import AbilityContext
    from fracas.engine.fighter import Fighter


@mypyc_attr(allow_interpreted_subclasses=True)
class Operation:
    """It is immutable once built. A game adds its own in `AbilitySheet.build_operations`."""

    def apply(self, context: AbilityContext, ability: Ability, target: Fighter) -> None:
        """Apply this part of `ability`, which `context.user` uses, to `target`."""
        raise NotImplementedError

    def list_steps(self) -> tuple[Ability, ...]:
        """Return the nested abilities that this operation can run."""
        return ()
