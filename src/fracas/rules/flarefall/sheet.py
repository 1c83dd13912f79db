"""Pydantic models of Flare Fall's options, ability sheets and combatant sheets."""

from __future__ import annotations

from typing import Annotated, Any, Self

from pydantic import Field, PlainValidator, model_validator

from fracas.dice.expression import DiceExpression
from fracas.dice.limits import MAX_REROLL_SIDES
from fracas.dice.tree import list_pools
from fracas.engine.effect import ATTACK, ATTACK_AGAINST, DAMAGE, DAMAGE_AGAINST, INITIATIVE
from fracas.engine.formula import get_formula_term
from fracas.errors import format_suggestion
from fracas.name_matching import find_matching_names
from fracas.rules.flarefall.actions import UNPUBLISHED_ACTION_IDS
from fracas.rules.flarefall.attacks import CALLED_SHOT_DCS
from fracas.rules.flarefall.checks import ATTRIBUTES
from fracas.rules.flarefall.combatant import (
    DEFAULT_THRESHOLD,
    UNSPECIFIED_COST,
    FlareFallAbility,
    FlareFallCombatant,
)
from fracas.sheets import fields
from fracas.sheets.ability import AbilitySheet
from fracas.sheets.combatant import CombatantSheet
from fracas.sheets.effect import EffectSheet
from fracas.sheets.fields import Bonus, Distance, Few, Flag, KeywordList, Many, Name, Sheet, Stat
from fracas.sheets.formula_parser import attach_variable_term
from fracas.sheets.registry import DefinitionRegistry
from fracas.tactics.presets import PLAIN_TACTICS_ID

DAMAGE_TYPES = (
    *("bludgeoning", "piercing", "slashing", "acid", "cold"),
    *("electricity", "explosive", "fire", "poison", "radiation"),
)
UNARMED_STRIKE_NAME = "Unarmed strike"
BASE_HP = 3
# In metres. A monster adds its Speed.
BASE_MOVE_DISTANCE = 5
# An attack is its damage roll, so an addition to either is damage.
DAMAGE_ROLL_MASK = ATTACK | ATTACK_AGAINST | DAMAGE | DAMAGE_AGAINST

AttributeScore = Annotated[int, fields.create_range_validator(0, 5)]
HandCount = Annotated[int, fields.create_range_validator(0, 8)]
UnpublishedActionId = Annotated[
    str,
    fields.create_choice_validator("action", *UNPUBLISHED_ACTION_IDS, UNARMED_STRIKE_NAME.lower()),
]


class FlareFallOptions(Sheet):
    downed_heroes_hold_out: Flag = Field(
        False, description="Heroes are beaten only when all have left play; else when all are down"
    )
    damage_adds_up_all_round: Flag = Field(
        False, description="Damage counts towards the threshold for a round; else for a turn"
    )
    surprise_costs_the_turn: Flag = Field(
        False, description="The surprised lose their first turn; else only their change of loadout"
    )
    usual_cost: Few = Field(3, description="The AP of an action whose cost is not published")
    costs: dict[UnpublishedActionId, Few] = Field(
        {}, description="Such costs one by one, as {shove: 4}"
    )


def build_exploding_dice(dice: DiceExpression | None) -> DiceExpression | None:
    """Return plain `dice` with '!' added, because damage dice always explode."""
    if dice is None or not dice.is_plain_sum or not dice.pools:
        return dice
    pools = [
        f"{dice_count}d{sides}{'!' * (1 < sides <= MAX_REROLL_SIDES)}"
        for dice_count, sides in dice.pools
    ]
    exploding_dice = fields.parse_dice_field(
        " + ".join(pools) + (f" {dice.constant:+}" if dice.constant else "")
    )
    term = get_formula_term(dice)
    return exploding_dice if term is None else attach_variable_term(exploding_dice, term.formula)


def build_exploding_effects(effects: tuple[EffectSheet, ...]) -> tuple[EffectSheet, ...]:
    """Return copies of `effects` in which the dice that deal or add damage explode."""
    return tuple(
        effect.model_copy(update=changes) if (changes := build_exploding_fields(effect)) else effect
        for effect in effects
    )


def build_exploding_fields(effect: EffectSheet) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    if effect.damage_each_round is not None:
        changes["damage_each_round"] = build_exploding_dice(effect.damage_each_round)
    if effect.add:
        changes["add"] = {
            (roll_mask, stat): build_exploding_dice(dice) if roll_mask & DAMAGE_ROLL_MASK else dice
            for (roll_mask, stat), dice in effect.add.items()
        }
    return changes


class FlareFallAbilitySheet(AbilitySheet):
    ability_class = FlareFallAbility

    ap: Few | None = None
    reaction: Flag = False
    hands: HandCount | None = None
    melee: Flag = False
    thrown: Annotated[Distance, Field(gt=0)] | None = None
    ammo: Few = 0
    needs: Annotated[dict[Stat, AttributeScore], Field(max_length=1)] = {}

    def has_attack_roll(self, is_listed_as_attack: bool) -> bool:
        """Treat damage without a trigger or a save as an attack, under `abilities` too."""
        return super().has_attack_roll(is_listed_as_attack or bool(self.damage and not self.when))

    def fill_defaults(self, owner: Any, is_listed_as_attack: bool) -> Self:
        if self.thrown and self.range:
            raise ValueError(f"{self.name} has both 'range' and 'thrown'; remove one of them")
        changes: dict[str, Any] = {
            "damage": build_exploding_dice(self.damage),
            "extra_damage": tuple(
                damage_sheet.model_copy(
                    update={"damage": build_exploding_dice(damage_sheet.damage)}
                )
                for damage_sheet in self.extra_damage
            ),
        }
        if self.effect:
            changes["effect"] = build_exploding_effects(self.effect)
        if self.during:
            changes["during"] = build_exploding_effects(self.during)
        if self.zone is not None and self.zone.effect:
            zone_effects = build_exploding_effects(self.zone.effect)
            changes["zone"] = self.zone.model_copy(update={"effect": zone_effects})
        if self.hands is None:
            changes["hands"] = int(is_listed_as_attack and isinstance(owner, FlareFallHeroSheet))
        if self.thrown and not self.melee:
            changes["range"] = (self.thrown, 0)
        return self.model_copy(update=changes)

    def create_variants(self, owner: Any, is_listed_as_attack: bool) -> dict[str, Self]:
        if not self.has_attack_roll(is_listed_as_attack) or self.when:
            return {}
        variants = {}
        if self.thrown and self.melee:
            variants["thrown"] = self.create_variant("thrown", range=(self.thrown, 0), melee=False)
        if self.range and not self.thrown:
            variants["at long range"] = self.create_variant("long shot")
        if not self.area and (self.targets or 1) == 1:
            variants |= {
                f"at {location}": self.create_variant(location) for location in CALLED_SHOT_DCS
            }
        return variants

    def finish(self, ability: FlareFallAbility, owner: Any, is_listed_as_attack: bool) -> None:
        ability.cost = (0 if self.when else UNSPECIFIED_COST) if self.ap is None else self.ap
        ability.is_resource_free = ability.cost == 0
        ability.is_reaction = self.reaction
        ability.vigor_bonus = owner.vigor if self.melee else 0
        is_consumable = self.uses > 0 and not is_listed_as_attack
        ability.is_thrown = bool(self.thrown and self.range)
        ability.is_retrievable = self._variant_name == "thrown"
        ability.is_released_on_use = is_consumable or ability.is_thrown
        ability.is_long_shot = self._variant_name == "long shot"
        ability.called_shot_location = (
            self._variant_name if self._variant_name in CALLED_SHOT_DCS else ""
        )
        ability.required_attribute, ability.required_score = next(iter(self.needs.items()), ("", 0))
        pools = list_pools(self.damage.root) if self.damage else []
        ability.max_die_sides = max((pool.die_spec.sides for pool in pools), default=0)
        if ability.cost == 0 and not self.when and ability.is_harmful:
            ability.per_turn = ability.per_turn or 1
        if ability.hands > owner.hands:
            raise ValueError(
                f"{self.name}: 'hands' must be at most the creature's {owner.hands}, "
                f"got {ability.hands}"
            )
        for modifier in (modifier for effect in ability.effects for modifier in effect.modifiers):
            is_rolled = modifier.advantage or (
                modifier.add and (modifier.add.has_dice or modifier.add.variable_term)
            )
            if modifier.roll_mask & INITIATIVE and is_rolled:
                raise ValueError(
                    f"{self.name}: initiative is not rolled, so its modifier must be a plain "
                    "number, not dice or advantage"
                )


def parse_loadout(value: Any) -> tuple[str, ...]:
    names = tuple(map(fields.parse_name, fields.split_keywords(value)))
    return () if [name.casefold() for name in names] in (["nothing"], ["none"]) else names


class FlareFallCombatantSheet(CombatantSheet):
    fighter_class = FlareFallCombatant

    vigor: AttributeScore = 0
    speed: AttributeScore = 0
    technique: AttributeScore = 0
    presence: AttributeScore = 0
    luck: AttributeScore = 0
    threshold: Annotated[int, fields.create_range_validator(1, 1000)] = DEFAULT_THRESHOLD
    initiative: Bonus = 0
    hands: HandCount = 2
    items: KeywordList[Name] = ()
    holding: Annotated[tuple[str, ...], PlainValidator(parse_loadout)] | None = None
    attacks: Many[FlareFallAbilitySheet] = ()
    abilities: Many[FlareFallAbilitySheet] = ()

    def finish(self, fighter: FlareFallCombatant, registry: DefinitionRegistry) -> None:
        fighter.modifiers = {name: getattr(self, name) for name in ATTRIBUTES}
        fighter.initiative_bonus = self.initiative
        abilities = [*fighter.attacks, *fighter.abilities]
        abilities += [
            attack
            for ability in abilities
            for effect in ability.effects
            for attack in effect.attacks
        ]
        fighter.items = {
            ability.name: ability.hands
            for ability in abilities
            if isinstance(ability, FlareFallAbility) and ability.hands
        }
        fighter.items |= {name: 1 for name in self.items if name not in fighter.items}
        fighter.starting_loadout = self.build_starting_loadout(fighter)
        unarmed_sheet = FlareFallAbilitySheet.model_construct(
            name=UNARMED_STRIKE_NAME,
            damage=fields.parse_dice_field("1d4"),
            type="bludgeoning",
            melee=True,
            hands=0,
        )
        key = f"{fighter.key}//{UNARMED_STRIKE_NAME}"
        unarmed_strike = unarmed_sheet.build_ability(registry, self, key, is_listed_as_attack=True)
        fighter.unarmed_attacks = (unarmed_strike,)

    def build_starting_loadout(self, fighter: FlareFallCombatant) -> tuple[str, ...]:
        """Return `holding`. Ruling: the default is the weapons that fit, or none if surprised."""
        items = fighter.items
        held_items: list[str] = []
        for raw_name in self.holding or ():
            if len(matching_names := find_matching_names(raw_name, items)) != 1:
                hint = format_suggestion(raw_name, items) or "; list it under 'items'"
                raise ValueError(f"holding: '{raw_name}' is not an item that takes a hand{hint}")
            held_items += matching_names
        required_hand_count = sum(items[name] for name in held_items)
        if required_hand_count > self.hands:
            raise ValueError(
                f"holding: the items require {required_hand_count} hands, "
                f"but 'hands' is {self.hands}"
            )
        if self.holding is None and not self.surprised:
            for name in (weapon.name for weapon in fighter.attacks if weapon.name in items):
                if sum(items[item_name] for item_name in (*held_items, name)) <= self.hands:
                    held_items.append(name)
        return tuple(held_items)


class FlareFallHeroSheet(FlareFallCombatantSheet):
    wounds: Few = 0
    sidestep: Flag | None = None

    @model_validator(mode="after")
    def validate_wounds(self) -> Self:
        max_hp = BASE_HP + self.vigor
        if self.hp is None and self.wounds >= max_hp:
            raise ValueError(
                f"'wounds' must be less than {max_hp} ({BASE_HP} + 'vigor'), got {self.wounds}; "
                "such a hero has left play"
            )
        return self

    def fill_defaults(self) -> Self:
        if "vigor" not in self.model_fields_set:
            return self
        return self.copy_with_defaults(
            {"hp": fields.parse_dice_field(BASE_HP + self.vigor - self.wounds)}
        )

    def finish(self, fighter: FlareFallCombatant, registry: DefinitionRegistry) -> None:
        super().finish(fighter, registry)
        fighter.starting_wounds = self.wounds
        fighter.can_sidestep = self.speed == 5 if self.sidestep is None else self.sidestep

    def list_missing_fields(self, fighter: FlareFallCombatant) -> list[str]:
        return [
            "vigor" if field == "hp" else field for field in super().list_missing_fields(fighter)
        ]


class FlareFallMonsterSheet(FlareFallCombatantSheet):
    actions: Few = 1
    move: Distance | None = None

    def finish(self, fighter: FlareFallCombatant, registry: DefinitionRegistry) -> None:
        super().finish(fighter, registry)
        fighter.actions_per_turn = self.actions
        fighter.move_distance = BASE_MOVE_DISTANCE + self.speed if self.move is None else self.move


def list_caveats(game: Any) -> list[str]:
    default_attacks = {
        (fighter.creature_type, fighter.is_hero): fighter.attacks[0]
        for fighter in game.fighters
        if fighter.attacks
    }
    caveats = [
        f"{creature_type}'s {weapon.name} gives no 'ap', so it costs Fracas's own default."
        for (creature_type, is_hero), weapon in default_attacks.items()
        if is_hero and weapon.cost == UNSPECIFIED_COST
    ]
    plain_fighters = [
        fighter
        for fighter in game.fighters
        if (fighter.tactics or game.fight.default_tactics) == PLAIN_TACTICS_ID
    ]
    if any(weapon.ammo for fighter in plain_fighters for weapon in fighter.attacks[:1]):
        caveats.append("Plain tactics never reload.")
    if game.fight.uses_grid:
        caveats.append("How far a stat block moves, and what a diagonal costs, are Fracas's own.")
    return caveats
