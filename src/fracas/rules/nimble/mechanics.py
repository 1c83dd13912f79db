"""The names that Nimble adds to triggers, formulas and adjustments."""

from dataclasses import replace

from fracas.engine.ability import ABOUT_TO_BE_HIT
from fracas.engine.effect import MAXIMUM_DAMAGE
from fracas.rules.nimble import attack_properties, defense_properties, pools, triggers
from fracas.rules.nimble.tables import WEAPON_TAGS
from fracas.sheets.mechanics import (
    AMOUNT_CHANGES,
    ATTACK_ROLL_EVENTS,
    COMMON_MECHANICS,
    INITIATIVE_ROLL_EVENT,
    SAVE_ROLL_EVENT,
    AdjustmentDefinition,
    EventDefinition,
)

SCHOOL_TAGS = tuple(
    f"{school} school" for school in ("fire", "ice", "lightning", "necrotic", "radiant", "wind")
)
PENDING_HIT_CHANGES = (*AMOUNT_CHANGES, "redirect", "reroll")
EVENTS = (
    *ATTACK_ROLL_EVENTS,
    replace(SAVE_ROLL_EVENT, changes=(*SAVE_ROLL_EVENT.changes, "redirect")),
    INITIATIVE_ROLL_EVENT,
    EventDefinition("about to be hit", ABOUT_TO_BE_HIT, "is about to be hit", PENDING_HIT_CHANGES),
    EventDefinition("interpose", triggers.INTERPOSING, "Interposes", PENDING_HIT_CHANGES),
    EventDefinition("defend", triggers.DEFENDING, "Defends", PENDING_HIT_CHANGES),
    EventDefinition("defended", triggers.DEFENDED, "has Defended"),
    EventDefinition(
        "about to be wounded",
        triggers.ABOUT_TO_BE_WOUNDED,
        "would gain a Wound",
        (*AMOUNT_CHANGES, "redirect"),
    ),
    EventDefinition("wounded", triggers.WOUNDED, "gains a Wound"),
    EventDefinition(
        "area roll",
        triggers.AREA_ROLLED,
        "rolls an attack on several targets",
        ("reroll", "reroll_dice"),
    ),
    EventDefinition(
        "check roll", triggers.CHECK_ROLLED, "rolls a check", ("set_amount", "reroll", "set_die")
    ),
    EventDefinition("saved", triggers.SAVED, "succeeds on a save"),
    EventDefinition("last stand", triggers.LAST_STAND, "begins its Last Stand"),
)
ADJUSTMENTS = (
    AdjustmentDefinition(
        "treats wounds",
        triggers.TREATS_WOUNDS,
        "adds its Examination to what each hero regains from Hit Dice in a field rest",
    ),
    AdjustmentDefinition(
        "armor piercing", triggers.ARMOR_PIERCING, "treats armor as {} grades lighter"
    ),
    AdjustmentDefinition("any die crits", triggers.ANY_DIE_CRITS, "crits with any die"),
    AdjustmentDefinition(
        "every die explodes", triggers.EVERY_DIE_EXPLODES, "explodes each top face on a crit"
    ),
    AdjustmentDefinition(
        "highest die is primary",
        triggers.HIGHEST_DIE_PRIMARY,
        "uses the highest die as the Primary Die",
    ),
    AdjustmentDefinition(
        "extra dice", triggers.EXTRA_DICE, "adds {} to an attack's number of dice"
    ),
    AdjustmentDefinition("no interpose", triggers.NO_INTERPOSE, "cannot be Interposed for"),
    AdjustmentDefinition("die increase", triggers.DIE_INCREASE, "raises attack dice by {} in all"),
    AdjustmentDefinition("crit damage", triggers.CRIT_DAMAGE, "deals {} more damage on a crit"),
    AdjustmentDefinition(
        "collision damage", triggers.COLLISION_DAMAGE, "deals {} for each die of a collision"
    ),
    AdjustmentDefinition("action discount", triggers.ACTION_DISCOUNT, "spends {} action less"),
    AdjustmentDefinition("unrushed", triggers.UNRUSHED, "is never rushed"),
    AdjustmentDefinition(
        "ignores disadvantage", triggers.IGNORES_DISADVANTAGE, "ignores disadvantage on attacks"
    ),
    AdjustmentDefinition("ignores cover", triggers.IGNORES_COVER, "ignores cover"),
    AdjustmentDefinition("cannot miss", triggers.CANNOT_MISS, "cannot miss"),
    AdjustmentDefinition("crit range", triggers.CRIT_RANGE, "crits on {} less than usual"),
    AdjustmentDefinition(
        "opportunity advantage",
        triggers.OPPORTUNITY_ADVANTAGE,
        "has advantage {} on opportunity attacks",
    ),
    AdjustmentDefinition("defend discount", triggers.DEFEND_DISCOUNT, "Defends for {} action less"),
    AdjustmentDefinition("maximum damage", MAXIMUM_DAMAGE, "deals the most damage possible"),
    AdjustmentDefinition(
        "unstoppable interpose",
        triggers.UNSTOPPABLE_INTERPOSE,
        "Interposes even if it cannot move or act",
    ),
    AdjustmentDefinition("interpose discount", triggers.INTERPOSE_DISCOUNT, "Interposes for free"),
    AdjustmentDefinition(
        "interpose range", triggers.INTERPOSE_RANGE_BONUS, "Interposes from {} spaces farther"
    ),
    AdjustmentDefinition(
        "dying actions", triggers.DYING_ACTIONS, "has {} more actions while Dying"
    ),
    AdjustmentDefinition(
        "no exertion", triggers.NO_EXERTION, "attacks and casts with no save while Dying"
    ),
)
MECHANICS = COMMON_MECHANICS.extend(
    events=EVENTS,
    adjustments=ADJUSTMENTS,
    properties=[
        pools.ActionPool("actions"),
        pools.WoundPool("wounds"),
        pools.HitDicePool("hit dice"),
        pools.ArmorProperty("armor"),
        pools.MinionProperty("minion"),
        defense_properties.InterposeAvailabilityProperty("interposable"),
        defense_properties.CoverProperty("behind cover"),
        defense_properties.DefendAvailabilityProperty("able to defend"),
        defense_properties.HideAvailabilityProperty("able to hide"),
        attack_properties.ReachableProperty("reachable"),
        attack_properties.CarrierProperty("carrier"),
        pools.LegendaryProperty("legendary"),
    ],
    creature_tags=("metal",),
    ability_tags=(
        *("cantrip", "dual wielding", "defend", "interpose", "hide", "assess", "grapple", "help"),
        *("escape", "make an opportunity attack"),
        *WEAPON_TAGS,
        *("tiered", "multi action"),
        *SCHOOL_TAGS,
    ),
)
