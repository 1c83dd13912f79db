"""Rests: a meal, as the source table plays it, and a night's sleep, which Fracas adds."""

from fracas.contract.game import ResourceDefinition, RestDefinition, apply_full_recovery
from fracas.engine.damage import heal
from fracas.rules.macchiato import risk
from fracas.rules.macchiato.combatant import MacchiatoCombatant
from fracas.rules.macchiato.game import Macchiato


def create_die_resource(die_name: str) -> ResourceDefinition:
    """Count the steps until the die is exhausted: 1 for a d4, 2 for a d6, and so on."""
    return ResourceDefinition(
        f"{die_name} die steps", lambda owner: (risk.get_die_size(owner, die_name) or 2) // 2 - 1
    )


def heal_with_food_die(game: Macchiato, hero: MacchiatoCombatant) -> None:
    if hero.hp == hero.max_hp:
        return
    if risk.get_die_size(hero, risk.FOOD_DIE):
        heal(game.fight, hero, risk.roll_risk_die(game, hero, risk.FOOD_DIE))
    elif game.fight.watched:
        has_food_die = risk.FOOD_DIE in hero.risk_dice
        reason = "its food is gone" if has_food_die else "its sheet has no 'food' die"
        game.fight.log.tell(f"{hero.name} regains no HP: {reason}", hero)


def take_night_rest(game: Macchiato, hero: MacchiatoCombatant) -> None:
    """Equipment dice are not restored: the GM steps those up."""
    if hero.is_henchling:
        increased_sides = max(4, risk.get_die_size(hero, risk.HENCHLING_DIE) + 2)
        risk.set_die_size(
            hero, risk.HENCHLING_DIE, min(increased_sides, hero.risk_dice[risk.HENCHLING_DIE])
        )
    apply_full_recovery(game, hero)


RESTS = (
    RestDefinition(
        "meal",
        "the hurt heal by their food die",
        heal_with_food_die,
        alias="short",
        list_consumed_resources=lambda _: [create_die_resource(risk.FOOD_DIE)],
    ),
    RestDefinition(
        "night", "all HP and uses return; a henchling's die steps up", take_night_rest, alias="long"
    ),
)
