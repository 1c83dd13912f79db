"""The `Game` definition of Dice Mob Rules.

The game's chapters on actions and attacks are unavailable, so Fracas supplies those rules.
"""

from pathlib import Path

from fracas.contract.game import Game
from fracas.engine.aftermath import AftermathResolver
from fracas.rules.dicemob.bot_policy import DiceMobBotPolicy
from fracas.rules.dicemob.display import DISPLAY
from fracas.rules.dicemob.forecast import forecast_ability
from fracas.rules.dicemob.game import DiceMob
from fracas.rules.dicemob.mechanics import MECHANICS
from fracas.rules.dicemob.phrases import DiceMobPhrasebook
from fracas.rules.dicemob.sheet import (
    CONDITIONS,
    DAMAGE_TYPES,
    DiceMobAbilitySheet,
    DiceMobCombatantSheet,
    DiceMobOptions,
    find_encounter_errors,
    list_caveats,
)
from fracas.rules.dicemob.verbs import VERBS

GAME = Game(
    id="dicemob",
    title="Dice Mob Rules",
    turns="Each round has four steps: residual effects, initiative, free actions, and acting.",
    ruleset=DiceMob,
    options=DiceMobOptions,
    hero_sheet=DiceMobCombatantSheet,
    monster_sheet=DiceMobCombatantSheet,
    attack_sheet=DiceMobAbilitySheet,
    stats=("defense", "initiative"),
    damage_types=DAMAGE_TYPES,
    conditions={condition.name: condition for condition in CONDITIONS},
    mechanics=MECHANICS,
    derived_conditions=("unconscious", "deferring"),
    effect_fields=("effect", "residual", "residuals"),
    verbs=VERBS,
    reaction_topics=("defend", "deferred action"),
    stat_format_hints=dict.fromkeys(("initiative", "defense"), "its dice, such as 2d6+1"),
    forecast=forecast_ability,
    aftermath=AftermathResolver,
    advice=DiceMobBotPolicy,
    extra_bot_behaviors=("convert", "defer"),
    display=DISPLAY,
    phrasebook=DiceMobPhrasebook(),
    folder=Path(__file__).parent,
    find_encounter_errors=find_encounter_errors,
    list_caveats=list_caveats,
)
