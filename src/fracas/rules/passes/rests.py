"""Rests. The game's text has none, so these follow the 5e SRD as far as the sheets allow."""

from fracas.contract.game import RestDefinition, apply_full_recovery, revive_at_one_hp
from fracas.engine.effects import remove_effect
from fracas.rules.passes.combatant import PassesCombatant
from fracas.rules.passes.conditions import EXHAUSTION
from fracas.rules.passes.game import Passes


def take_long_rest(game: Passes, hero: PassesCombatant) -> None:
    for active_effect in hero.effects:
        if active_effect.effect is EXHAUSTION:
            remove_effect(game.fight, hero, active_effect)
            break
    hero.max_hp += hero.drained_hp
    hero.drained_hp = 0
    hero.slots = hero.max_slots
    apply_full_recovery(game, hero)


RESTS = (
    RestDefinition(
        "short", "the unconscious wake with 1 HP; 'heal' gives any Hit Dice", revive_at_one_hp
    ),
    RestDefinition(
        "long", "all HP, slots, mana and uses return; exhaustion drops a level", take_long_rest
    ),
)
