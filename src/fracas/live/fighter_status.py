"""A fighter's health word and visible conditions, and whether the bots can play it."""

from fracas.commands.ability_use import ADVANTAGE_EFFECTS
from fracas.engine.context import create_effect_context
from fracas.engine.effect import UNTIL_REMOVED
from fracas.engine.fight import Fight
from fracas.engine.fighter import STATUS_DEAD, STATUS_OUT, ActiveEffect, Fighter


def format_health(fighter: Fighter) -> str:
    if fighter.status >= STATUS_OUT:
        return "dead" if fighter.status == STATUS_DEAD else "out"
    if not fighter.has_tracked_hp():
        return "hurt" if fighter.damage_taken else "unhurt"
    if fighter.hp == 0:
        return "down"
    if fighter.hp == fighter.max_hp:
        return "unhurt"
    return "bloodied" if fighter.is_bloodied() else "hurt"


def list_displayed_effects(fighter: Fighter) -> list[ActiveEffect]:
    return [
        active_effect
        for active_effect in (() if fighter.status == STATUS_DEAD else fighter.effects)
        if active_effect.is_in_force
        and not (active_effect.effect.is_passive or active_effect.effect.is_hidden)
        and not is_repeated_name(fighter, active_effect)
        and not is_imperceptible_aura(fighter, active_effect)
        and not is_command_modifier(active_effect)
    ]


def is_repeated_name(fighter: Fighter, active_effect: ActiveEffect) -> bool:
    """Return whether it supplements an effect of the same name that `fighter` still has."""
    effect = active_effect.effect
    return effect.is_supplement and any(
        other.effect.name == effect.name and not other.effect.is_supplement
        for other in fighter.effects
    )


def is_imperceptible_aura(fighter: Fighter, active_effect: ActiveEffect) -> bool:
    """Return whether it is the aura of a creature that is hidden, or too far from `fighter`."""
    effect, source, fight = active_effect.effect, active_effect.source, fighter.fight
    if not effect.is_aura or source is None or source is fighter or fight is None:
        return False
    context = create_effect_context(fight, fighter, source, other=None)
    is_in_range = effect.range_predicate is None or effect.range_predicate.evaluate(context)
    return source.is_hidden or not is_in_range


def is_command_modifier(active_effect: ActiveEffect) -> bool:
    """Return whether it is the "with advantage" of a paused command, and not a condition."""
    is_advantage = active_effect.effect in ADVANTAGE_EFFECTS.values()
    return is_advantage and active_effect.until == UNTIL_REMOVED


def list_derived_conditions(fight: Fight, fighter: Fighter) -> list[str]:
    """Return the conditions of `fighter` that are not effects."""
    if fighter.status == STATUS_DEAD:
        return ["dead"]
    is_concentrating = fighter.concentration_ability is not None
    return fight.rules.list_derived_conditions(fighter) + ["concentrating"] * is_concentrating


def list_condition_names(fight: Fight, fighter: Fighter) -> list[str]:
    effect_names = [active_effect.effect.name for active_effect in list_displayed_effects(fighter)]
    return effect_names + list_derived_conditions(fight, fighter)


def can_bot_play_fighter(fighter: Fighter) -> bool:
    """Return whether `fighter` has an attack or a harmful ability. A paper sheet has neither."""
    return bool(fighter.list_weapons()) or any(
        ability.is_harmful and not ability.when for ability in fighter.list_abilities()
    )
