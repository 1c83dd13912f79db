"""The names that `passes` adds to triggers, formulas and adjustments."""

from typing import cast

from fracas.engine.context import AbilityContext
from fracas.engine.effect import BLIND
from fracas.engine.effects import is_immune_to_effect
from fracas.engine.fight import Fight
from fracas.engine.fighter import STATUS_DEAD, Fighter
from fracas.engine.pools import AttributePool, Pool
from fracas.engine.variables import CreatureProperty
from fracas.engine.zones import OBSCURED_BY_ILLUSION, compute_obscurement
from fracas.grid.paths import STEP_COST
from fracas.rules.passes import conditions
from fracas.rules.passes.actions import ACTIONS
from fracas.rules.passes.checks import STATS
from fracas.rules.passes.combatant import PassesCombatant
from fracas.rules.passes.dying import set_max_hp
from fracas.rules.passes.game import Passes
from fracas.rules.passes.monster_operations import get_remaining_movement
from fracas.rules.passes.movement_rules import ABOUT_TO_LAND
from fracas.rules.passes.placement_operations import compute_zone_distance, find_held_weapon
from fracas.rules.passes.sheet import MAX_SPELL_LEVEL
from fracas.sheets.mechanics import (
    ATTACK_ROLL_EVENTS,
    COMMON_MECHANICS,
    INITIATIVE_ROLL_EVENT,
    PENDING_HIT_EVENT,
    SAVE_ROLL_EVENT,
    AdjustmentDefinition,
    EventDefinition,
)

UNARMORED_AC = 10
BEST_LEATHER_AC = 12


class SlotPool(Pool):
    def __init__(self, level: int) -> None:
        super().__init__(f"level {level} slots")
        self.level = level

    def get_count(self, owner: Fighter) -> int:
        return sum(cast(PassesCombatant, owner).slots[self.level - 1 : self.level])

    def get_max_count(self, owner: Fighter) -> int:
        return sum(cast(PassesCombatant, owner).max_slots[self.level - 1 : self.level])

    def set_count(self, fight: Fight, owner: Fighter, count: int) -> None:
        caster = cast(PassesCombatant, owner)
        if self.level <= len(caster.slots):
            caster.slots = (*caster.slots[: self.level - 1], count, *caster.slots[self.level :])
            self.log_count(fight, owner)


class MaxHitPointPool(Pool):
    def get_count(self, owner: Fighter) -> int:
        return owner.max_hp

    def set_count(self, fight: Fight, owner: Fighter, count: int) -> None:
        assert isinstance(fight.rules, Passes)
        if owner.has_tracked_hp():
            set_max_hp(fight.rules, cast(PassesCombatant, owner), count)


class MovementPool(Pool):
    """The feet of movement that are left this round."""

    def get_count(self, owner: Fighter) -> int:
        return 0 if owner.fight is None else get_remaining_movement(owner.fight, owner)

    def set_count(self, fight: Fight, owner: Fighter, count: int) -> None:
        spent_feet = self.get_count(owner) - count
        cost = spent_feet * STEP_COST // fight.movement_rules.square_size
        cast(PassesCombatant, owner).movement_used += cost


class ArmorProperty(CreatureProperty):
    """Whether the creature wears armor that still protects it, judged from its AC and tags."""

    def __init__(self, name: str, requires_metal: bool) -> None:
        super().__init__(name)
        self.requires_metal = requires_metal

    def read(self, context: AbilityContext, creature: Fighter) -> int:
        wearer, tags = cast(PassesCombatant, creature), creature.tags
        dexterity = wearer.modifiers.get("dex", 0)
        corrosion = sum(active.effect.name == "corroded armor" for active in wearer.effects)
        if wearer.ac - corrosion <= UNARMORED_AC + dexterity or "unarmored" in tags:
            return 0
        if "metal armor" in tags:
            return 1
        is_metal = wearer.ac > BEST_LEATHER_AC + dexterity and "nonmetal armor" not in tags
        return int("humanoid" in tags and (is_metal or not self.requires_metal))


class AttributeProperty(CreatureProperty):
    def __init__(self, name: str, attribute_name: str) -> None:
        super().__init__(name)
        self.attribute_name = attribute_name

    def read(self, context: AbilityContext, creature: Fighter) -> int:
        return int(getattr(creature, self.attribute_name))


class ModifierProperty(CreatureProperty):
    def __init__(self, stat: str) -> None:
        super().__init__(f"{stat} modifier")
        self.stat = stat

    def read(self, context: AbilityContext, creature: Fighter) -> int:
        return creature.modifiers.get(self.stat, 0)


class ImmunityProperty(CreatureProperty):
    def __init__(self, name: str, immunity: str) -> None:
        super().__init__(name)
        self.immunity = immunity

    def read(self, context: AbilityContext, creature: Fighter) -> int:
        return int(is_immune_to_effect(creature, self.immunity))


class PersonProperty(CreatureProperty):
    """Whether the creature is a humanoid, as one is if its tags give no creature type."""

    def read(self, context: AbilityContext, creature: Fighter) -> int:
        has_type = any(tag in COMMON_MECHANICS.creature_tags for tag in creature.tags)
        return int("humanoid" in creature.tags or not has_type)


class VisibilityProperty(CreatureProperty):
    def read(self, context: AbilityContext, creature: Fighter) -> int:
        user = cast(PassesCombatant, context.user)
        if creature.is_hidden and creature.side != user.side:
            return 0
        return int(creature is user or user.can_see(context.fight, cast(PassesCombatant, creature)))


class ObserverProperty(CreatureProperty):
    """Whether the creature sees the user."""

    def read(self, context: AbilityContext, creature: Fighter) -> int:
        user = cast(PassesCombatant, context.user)
        return int(cast(PassesCombatant, creature).can_see(context.fight, user))


class IllusionImmunityProperty(CreatureProperty):
    """Whether the creature perceives the user by a sense that illusions do not deceive."""

    def read(self, context: AbilityContext, creature: Fighter) -> int:
        viewer, user = cast(PassesCombatant, creature), cast(PassesCombatant, context.user)
        return int(
            viewer.flags & BLIND != 0 or viewer.can_detect_creature(context.fight, user, True)
        )


class IllusionCoverProperty(CreatureProperty):
    """Whether an illusion that deceives the user is between it and the creature."""

    def read(self, context: AbilityContext, creature: Fighter) -> int:
        mask = compute_obscurement(context.fight, context.user, creature)
        return int(mask & OBSCURED_BY_ILLUSION != 0)


class DeathProperty(CreatureProperty):
    def read(self, context: AbilityContext, creature: Fighter) -> int:
        return int(creature.status == STATUS_DEAD)


class ZoneDistanceProperty(CreatureProperty):
    def read(self, context: AbilityContext, creature: Fighter) -> int:
        return compute_zone_distance(context, creature)


class HeldWeaponProperty(CreatureProperty):
    def __init__(self, name: str, requires_metal: bool) -> None:
        super().__init__(name)
        self.requires_metal = requires_metal

    def read(self, context: AbilityContext, creature: Fighter) -> int:
        return int(find_held_weapon(creature, self.requires_metal) is not None)


LANDING_EVENT = EventDefinition(
    "about to land", ABOUT_TO_LAND, "would land from a fall", ("cancel",)
)
ADJUSTMENTS = (
    AdjustmentDefinition("changes sides", conditions.SERVES_SOURCE, "fights for its controller"),
    AdjustmentDefinition(
        "spell barrier",
        conditions.SPELL_BARRIER,
        "is unaffected by spells up to level {}, however upcast",
    ),
    AdjustmentDefinition("hovers", conditions.HOVERING, "does not fall"),
    AdjustmentDefinition("only flies", conditions.ONLY_FLIES, "has no faster speed"),
    AdjustmentDefinition("minimum ac", conditions.MINIMUM_AC, "has an AC of at least {}"),
    AdjustmentDefinition("revealed", conditions.REVEALED, "gains nothing from invisibility"),
    AdjustmentDefinition("truesight", conditions.TRUESIGHT, "has truesight to {} feet"),
    AdjustmentDefinition("sees invisible", conditions.SEES_INVISIBLE, "sees the invisible"),
    AdjustmentDefinition(
        "sees in darkness", conditions.SEES_IN_DARKNESS, "sees through magical darkness"
    ),
    AdjustmentDefinition("crit range", conditions.CRIT_RANGE, "crits on {} less than usual"),
    AdjustmentDefinition(
        "critical dice", conditions.CRITICAL_DICE, "rolls a crit's dice {} more times"
    ),
    AdjustmentDefinition("cannot miss", conditions.CANNOT_MISS, "cannot miss"),
    AdjustmentDefinition(
        "evasion", conditions.EVASION, "takes half or none when a DEX save would halve damage"
    ),
    AdjustmentDefinition("half speed", conditions.HALVED_SPEED, "moves at half speed"),
    AdjustmentDefinition("no reactions", conditions.NO_REACTIONS, "cannot take reactions"),
    AdjustmentDefinition(
        "action or bonus action",
        conditions.ACTION_OR_BONUS_ACTION,
        "takes an action or a bonus action, not both",
    ),
    AdjustmentDefinition(
        "ended by help", conditions.ENDED_BY_HELP, "is freed by another's Help (DC {})"
    ),
    AdjustmentDefinition(
        "spell immunity", conditions.SPELL_IMMUNITY, "is immune to spells up to level {}"
    ),
    AdjustmentDefinition(
        "survives at zero",
        conditions.SURVIVES_AT_ZERO,
        "falls unconscious at 0 HP, and does not die",
    ),
    AdjustmentDefinition(
        "crosses creatures", conditions.CROSSES_CREATURES, "moves through other creatures"
    ),
    AdjustmentDefinition(
        "blind beyond senses", conditions.BLIND_BEYOND_SENSES, "is blind beyond its blindsight"
    ),
    AdjustmentDefinition("no flying", conditions.NO_FLYING, "cannot fly"),
    AdjustmentDefinition("climbs", conditions.CLIMBS, "climbs at its walking speed"),
    AdjustmentDefinition("swims", conditions.SWIMS, "swims at its walking speed"),
    AdjustmentDefinition("unslowed", conditions.UNSLOWED, "cannot be slowed by spells"),
)
MECHANICS = COMMON_MECHANICS.extend(
    events=(
        *ATTACK_ROLL_EVENTS,
        SAVE_ROLL_EVENT,
        INITIATIVE_ROLL_EVENT,
        PENDING_HIT_EVENT,
        LANDING_EVENT,
    ),
    adjustments=ADJUSTMENTS,
    properties=[
        AttributePool("actions", "action_count"),
        AttributePool("attacks", "remaining_attack_count"),
        AttributePool("bonus actions", "has_bonus_action", max_count=1),
        AttributePool("reactions", "has_reaction", max_count=1),
        *(SlotPool(level) for level in range(1, MAX_SPELL_LEVEL + 1)),
        AttributePool("stability", "is_stable", max_count=1),
        MaxHitPointPool("max hp"),
        MovementPool("movement"),
        ArmorProperty("armored", requires_metal=False),
        ArmorProperty("in metal armor", requires_metal=True),
        AttributeProperty("extra attacks", "extra_attacks"),
        AttributeProperty("swim speed", "swim"),
        *map(ModifierProperty, STATS),
        ImmunityProperty("charm immune", "charmed"),
        ImmunityProperty("poison immune", "poison"),
        PersonProperty("person"),
        DeathProperty("dead"),
        IllusionCoverProperty("behind illusion"),
        ZoneDistanceProperty("zone distance"),
        HeldWeaponProperty("holding a weapon", requires_metal=False),
        HeldWeaponProperty("holding metal", requires_metal=True),
        AttributeProperty("drained hp", "drained_hp"),
        ObserverProperty("observing"),
        VisibilityProperty("visible"),
        IllusionImmunityProperty("illusion immune"),
        AttributeProperty("ac", "ac"),
        AttributeProperty("advantage", "attack_advantage"),
        AttributeProperty("extra damage", "extra_damage_dealt"),
        AttributeProperty("fly speed", "fly"),
        AttributeProperty("spell dc", "dc"),
        AttributeProperty("surprised", "surprised"),
        AttributeProperty("turns started", "started_turn_count"),
    ],
    ability_tags=(
        *ACTIONS,
        "thrown",
        "off hand",
        "grapple",
        "magical",
        "instantaneous",
        "metal",
        "wooden",
        "silvered",
        "adamantine",
        "legendary action",
        "lair action",
    ),
)
