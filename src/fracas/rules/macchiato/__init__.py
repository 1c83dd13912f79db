"""The `Game` for Macchiato Monsters, by Eric Nieudan, as one play-by-post table plays it."""

from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING

from fracas.contract.game import Game, MeasureDefinition, ResourceDefinition
from fracas.rules.macchiato.actions import ACTIONS
from fracas.rules.macchiato.bot_policy import MacchiatoBotPolicy
from fracas.rules.macchiato.checks import STATS
from fracas.rules.macchiato.combatant import MacchiatoCombatant
from fracas.rules.macchiato.conditions import CONDITIONS
from fracas.rules.macchiato.display import DISPLAY
from fracas.rules.macchiato.forecast import PUBLIC_ATTRIBUTES, forecast_ability
from fracas.rules.macchiato.game import Macchiato
from fracas.rules.macchiato.gm_verbs import GM_VERBS
from fracas.rules.macchiato.mechanics import MECHANICS
from fracas.rules.macchiato.phrases import MacchiatoPhrasebook
from fracas.rules.macchiato.rests import RESTS, create_die_resource
from fracas.rules.macchiato.risk import FOOD_DIE
from fracas.rules.macchiato.sheet import (
    DAMAGE_TYPES,
    MacchiatoAbilitySheet,
    MacchiatoHeroSheet,
    MacchiatoMonsterSheet,
    MacchiatoOptions,
    find_encounter_errors,
    list_caveats,
)
from fracas.rules.macchiato.verbs import VERBS

if TYPE_CHECKING:
    from fracas.contract.outside import Mappings


def list_resources(hero: MacchiatoCombatant) -> list[ResourceDefinition]:
    risk_dice_resources = [
        create_die_resource(die_name) for die_name in hero.risk_dice if die_name != FOOD_DIE
    ]
    return [*risk_dice_resources, ResourceDefinition("shield", attrgetter("has_shield"))]


def load_mappings() -> "Mappings":
    from fracas.rules.macchiato.importer import MAPPINGS

    return MAPPINGS


GAME = Game(
    id="macchiato",
    title="Macchiato Monsters",
    turns="The GM declares what the monsters will do; heroes act in any order, and only they roll.",
    ruleset=Macchiato,
    options=MacchiatoOptions,
    hero_sheet=MacchiatoHeroSheet,
    monster_sheet=MacchiatoMonsterSheet,
    attack_sheet=MacchiatoAbilitySheet,
    stats=STATS,
    damage_types=DAMAGE_TYPES,
    conditions={condition.name: condition for condition in CONDITIONS},
    passing=("cover",),
    mechanics=MECHANICS,
    derived_conditions=("down", "fled", "retreating", "doubling down", "in formation"),
    built_in_entries=ACTIONS,
    verbs=(*VERBS, *GM_VERBS),
    measures=(MeasureDefinition("flees", is_rate=True),),
    endings=("by a rout",),
    reaction_topics=("shield",),
    settable_attributes={
        "armor pool": "armor_pool",
        "reagent pool": "reagent_pool",
        "shield": "has_shield",
    },
    stat_format_hints={"armor": "its risk die, such as d6"},
    carried=("resized_dice", "has_shield"),
    resources=list_resources,
    rests=RESTS,
    forecast=forecast_ability,
    public_attributes=PUBLIC_ATTRIBUTES,
    advice=MacchiatoBotPolicy,
    mappings=load_mappings,
    display=DISPLAY,
    phrasebook=MacchiatoPhrasebook(),
    folder=Path(__file__).parent,
    find_encounter_errors=find_encounter_errors,
    list_caveats=list_caveats,
)
