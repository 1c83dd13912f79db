"""The `Game` definition of Nimble 2, printing 2.0.3."""

from pathlib import Path
from typing import TYPE_CHECKING

from fracas.contract.game import Game, MeasureDefinition
from fracas.engine.aftermath import AftermathResolver
from fracas.rules.nimble.actions import ACTIONS
from fracas.rules.nimble.bot_policy import NimbleBotPolicy
from fracas.rules.nimble.checks import STATS, STATS_BY_SKILL
from fracas.rules.nimble.conditions import ACTION_EFFECTS, CONDITIONS
from fracas.rules.nimble.display import DISPLAY
from fracas.rules.nimble.encounter_checks import describe_difficulty, find_encounter_errors
from fracas.rules.nimble.forecast import forecast_ability
from fracas.rules.nimble.game import Nimble
from fracas.rules.nimble.library.heroes import LIBRARY
from fracas.rules.nimble.mechanics import MECHANICS
from fracas.rules.nimble.options import NimbleOptions
from fracas.rules.nimble.phrases import NimblePhrasebook
from fracas.rules.nimble.rests import RESTS
from fracas.rules.nimble.sheet import NimbleAbilitySheet, NimbleHeroSheet, NimbleMonsterSheet
from fracas.rules.nimble.tables import DAMAGE_TYPES
from fracas.rules.nimble.verbs import VERBS

if TYPE_CHECKING:
    from fracas.contract.outside import Mappings


def load_mappings() -> "Mappings":
    """Import the importer on first use, which keeps it out of the startup time."""
    from fracas.rules.nimble.importer import MAPPINGS

    return MAPPINGS


GAME = Game(
    id="nimble",
    title="Nimble 2",
    turns="Initiative buys starting actions; heroes go first; actions refill as a turn ends.",
    ruleset=Nimble,
    options=NimbleOptions,
    hero_sheet=NimbleHeroSheet,
    monster_sheet=NimbleMonsterSheet,
    attack_sheet=NimbleAbilitySheet,
    stats=STATS,
    skills=tuple(STATS_BY_SKILL),
    damage_types=DAMAGE_TYPES,
    conditions={condition.name: condition for condition in CONDITIONS},
    passing=("cover", "full cover", "hiding", "yielding"),
    derived_conditions=("dying", "wounded", "hampered", "last stand"),
    mechanics=MECHANICS,
    built_in_entries=(*ACTION_EFFECTS, *ACTIONS),
    verbs=VERBS,
    measures=(MeasureDefinition("wounds"),),
    reaction_topics=("defend", "interpose", "opportunity attack"),
    retroactive_reactions=("defend", "interpose"),
    settable_attributes={"actions": "actions", "wounds": "wounds", "hit dice": "hit_dice"},
    stat_format_hints=dict.fromkeys(
        (*STATS, *STATS_BY_SKILL, "initiative"), "its modifier, such as +2"
    ),
    carried=("wounds", "hit_dice"),
    rests=RESTS,
    forecast=forecast_ability,
    aftermath=AftermathResolver,
    # Players see which monsters take their turn together.
    public_attributes=("group",),
    advice=NimbleBotPolicy,
    mappings=load_mappings,
    online_service_id="nexus",
    display=DISPLAY,
    phrasebook=NimblePhrasebook(),
    library=LIBRARY,
    folder=Path(__file__).parent,
    find_encounter_errors=find_encounter_errors,
    list_encounter_warnings=describe_difficulty,
)
