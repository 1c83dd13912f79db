"""The log lines that announce the use of an ability."""

from __future__ import annotations

from fracas.engine.ability import Ability
from fracas.engine.context import ROLE_TARGET
from fracas.engine.fight import Fight
from fracas.engine.fighter import Fighter


def log_variant_labels(fight: Fight, ability: Ability) -> None:
    """Add the chosen options and the level of an upcast spell to the use's working."""
    for label in ability.option_labels:
        fight.log.add_detail(f"option: {label}")
    if ability.is_spell and ability.game_label:
        fight.log.add_detail(ability.game_label)


def is_announced_by_parent(step: Ability) -> bool:
    """Return whether the log line of `step` would repeat that of its parent."""
    parent = step.parent
    if parent is None or parent.is_step or parent.is_quiet or parent.is_attack:
        return False
    zone_operation = None if parent.zone_effect is None else parent.zone_effect.zone_operation
    if zone_operation is not None and step in zone_operation.list_steps():
        return False
    has_own_roll = parent.damage is not None or bool(parent.save or step.save)
    return parent.name == step.name and step.target_role == ROLE_TARGET and not has_own_roll


def log_use_on_targets(
    fight: Fight, text: str, user: Fighter, targets: tuple[Fighter, ...]
) -> None:
    """Log `text` and the public `targets`. Players see it if `user` or one of those is in sight."""
    public_targets = [target for target in targets if not target.is_secret()]
    fight.log.tell(text + format_targets(user, targets), user, *public_targets)


def format_targets(user: Fighter, targets: tuple[Fighter, ...]) -> str:
    """Return " on A, B" for the public `targets`, or "" if there is none but `user`."""
    visible_targets = [target for target in targets if not target.is_secret()]
    if all(target is user for target in visible_targets):
        return ""
    return f" on {', '.join([target.name for target in visible_targets])}"
