"""The `Game` definition of Flare Fall, by Trekiros."""

from pathlib import Path

from fracas.contract.game import Game, MeasureDefinition
from fracas.engine.aftermath import AftermathResolver
from fracas.rules.flarefall.actions import ACTIONS
from fracas.rules.flarefall.bot_policy import FlareFallBotPolicy
from fracas.rules.flarefall.checks import ATTRIBUTES
from fracas.rules.flarefall.conditions import ACTION_EFFECTS, CONDITIONS
from fracas.rules.flarefall.display import DISPLAY
from fracas.rules.flarefall.forecast import PUBLIC_ATTRIBUTES, forecast_ability, get_damage_bonus
from fracas.rules.flarefall.game import FlareFall
from fracas.rules.flarefall.mechanics import MECHANICS
from fracas.rules.flarefall.phrases import FlareFallPhrasebook
from fracas.rules.flarefall.sheet import (
    DAMAGE_TYPES,
    FlareFallAbilitySheet,
    FlareFallHeroSheet,
    FlareFallMonsterSheet,
    FlareFallOptions,
    list_caveats,
)
from fracas.rules.flarefall.verbs import VERBS

GAME = Game(
    id="flarefall",
    title="Flare Fall",
    turns="The fastest go first; actions cost AP; what is in hand is fixed for the turn.",
    ruleset=FlareFall,
    options=FlareFallOptions,
    hero_sheet=FlareFallHeroSheet,
    monster_sheet=FlareFallMonsterSheet,
    attack_sheet=FlareFallAbilitySheet,
    stats=ATTRIBUTES,
    damage_types=DAMAGE_TYPES,
    conditions={condition.name: condition for condition in CONDITIONS},
    passing=("light cover", "heavy cover"),
    mechanics=MECHANICS,
    derived_conditions=("downed", "wounded", "surprised"),
    built_in_entries=(*ACTION_EFFECTS, *ACTIONS.values()),
    verbs=VERBS,
    implicit_variants=("at long range",),
    simultaneous_topics=("speed",),
    measures=(MeasureDefinition("wounds"),),
    reaction_topics=("sidestep", "luck"),
    settable_attributes={
        "ap": "ap",
        "bonus ap": "bonus_ap",
        "actions": "actions",
        "warnings": "warning_count",
    },
    stat_format_hints=dict.fromkeys(ATTRIBUTES, "a number from 0 to 5"),
    cost_field="ap",
    ad_hoc_attack_fields={"hands": 0},
    carried=("wounds", "fired_shots"),
    forecast=forecast_ability,
    public_attributes=PUBLIC_ATTRIBUTES,
    get_damage_bonus=get_damage_bonus,
    aftermath=AftermathResolver,
    advice=FlareFallBotPolicy,
    display=DISPLAY,
    phrasebook=FlareFallPhrasebook(),
    folder=Path(__file__).parent,
    list_caveats=list_caveats,
)
