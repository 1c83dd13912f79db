"""Pydantic models of Dice Mob's options, residuals, ability sheets and combatant sheets."""

from __future__ import annotations

import re
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, PlainValidator, model_validator

from fracas.engine.effect import (
    CANNOT_ACT,
    SILENCED,
    UNTIL_ROUNDS_ELAPSED,
    UNTIL_ROUNDS_TICKED,
    Duration,
    Effect,
    Modifier,
)
from fracas.errors import format_suggestion
from fracas.rules.dicemob.combatant import ACTION_COUNT_MASK, DiceMobAbility, DiceMobCombatant
from fracas.rules.dicemob.costs import format_action_type_error
from fracas.sheets import fields
from fracas.sheets.ability import AbilitySheet
from fracas.sheets.combatant import CombatantSheet
from fracas.sheets.effect import CountModifier
from fracas.sheets.fields import DamageType, DiceText, Few, Flag, KeywordList, Many, Name, Sheet
from fracas.sheets.registry import DefinitionRegistry

DAMAGE_TYPES = ("acid", "cold", "fire", "lightning", "magic", "physical", "poison")
CONDITIONS = (Effect("silenced", flags=SILENCED), Effect("stunned", flags=CANNOT_ACT))
DEFAULT_INITIATIVE = "2d6"


def parse_action_type(value: Any) -> str:
    keyword = re.sub(r" actions?$", "", fields.normalize_keyword(fields.parse_name(value)))
    return {"defence": "defense", "defensive": "defense"}.get(keyword, keyword)


ActionType = Annotated[str, PlainValidator(parse_action_type)]


class DiceMobOptions(Sheet):
    action_types: dict[ActionType, Few] = Field(
        {"attack": 1, "defense": 1, "move": 1, "free": 0},
        description="The types of action, and how many a sheet has unless it says",
    )
    conversions: dict[ActionType, KeywordList[ActionType]] = Field(
        {"attack": ("defense", "move"), "move": ("free",)}, description="What converts to what"
    )
    attack_action: ActionType = Field(
        "attack", description="The type that attacks and skills spend"
    )
    defense_action: ActionType = Field("defense", description="The type that defending spends")
    free_action: ActionType = Field("free", description="The type that may be spent in Step Three")
    follows_a_fight: Flag = Field(False, description="Regeneration works in round 1")
    residuals_tick_once: Flag = Field(False, description="A residual ignores its 'rounds'")
    regeneration_offsets_damage: Flag = Field(
        True, description="Step One nets the two; else damage comes first, and can knock out"
    )
    regenerate_unconscious: Flag = Field(False, description="Regeneration revives the unconscious")
    ambush_is_a_free_round: Flag = Field(False, description="Only ambushers act in round 1")
    ambushed_wait_for_turns: Flag = Field(
        True, description="The ambushed take free actions after the ambushers' whole turns"
    )
    defend_before_turn: Flag = Field(True, description="One can defend before one's first turn")
    effects_wait: Flag = Field(
        True, description="All that lands after its target's turn waits; else only action changes"
    )
    changes_hit_deferred: Flag = Field(False, description="Losing actions loses deferred ones too")

    @model_validator(mode="after")
    def validate_action_types(self) -> Self:
        role_types = (self.attack_action, self.defense_action, self.free_action)
        if len(set(role_types)) < len(role_types):
            raise ValueError(
                "attack_action, defense_action and free_action must all differ, got "
                f"'{self.attack_action}', '{self.defense_action}' and '{self.free_action}'"
            )
        referenced_types = [
            getattr(self, name)
            for name in ("defense_action", "free_action")
            if name in self.model_fields_set
        ]
        if "conversions" in self.model_fields_set:
            referenced_types += [
                action_type
                for source_type, target_types in self.conversions.items()
                for action_type in (source_type, *target_types)
            ]
        for action_type in (self.attack_action, *referenced_types):
            if action_type not in self.action_types:
                hint = format_suggestion(action_type, self.action_types)
                raise ValueError(f"'{action_type}' is not among the action_types{hint}")
        return self


def expand_action_changes(value: Any) -> Any:
    """Expand a plain number to {"*": number}, which modifies the `attack_action` type."""
    return value if isinstance(value, dict) else {"*": value}


class ResidualSheet(Sheet):
    name: Name
    damage: DiceText | None = None
    type: DamageType = ""
    heal: DiceText | None = None
    actions: Annotated[dict[ActionType, CountModifier], BeforeValidator(expand_action_changes)] = {}
    rounds: Annotated[int, fields.create_range_validator(1, 10_000)] = 1
    stacks: Flag = False

    def build_effect(self, registry: DefinitionRegistry, key: str) -> Effect:
        modifiers = (
            Modifier(ACTION_COUNT_MASK, add=fields.parse_dice_field(change), stat=action_type)
            for action_type, change in self.actions.items()
            if action_type != "*"
        )
        name = fields.normalize_keyword(self.name)
        duration = Duration(UNTIL_ROUNDS_TICKED, rounds=self.rounds)
        effect = Effect(
            name,
            *modifiers,
            duration=duration,
            stacks=self.stacks,
            actions=self.actions.get("*", 0),
        )
        effect.damage_each_round, effect.heal_each_round = self.damage, self.heal
        effect.damage_type = self.type or (name if name in DAMAGE_TYPES else "")
        registry.register_definition(key, effect)
        return effect


def parse_cost(value: Any) -> tuple[int, str]:
    """Return the action count and action type of a cost such as 'move', '2 attack' or 0."""
    phrase = fields.normalize_keyword(value)
    action_type = phrase.lstrip("0123456789 ")
    count_text = phrase.removesuffix(action_type)
    if action_type in ("none", "nothing"):
        return 0, ""
    action_count = fields.parse_integer(count_text or 1, minimum=0, maximum=100)
    is_untyped = action_type in ("", "action", "actions")
    return action_count, "" if is_untyped else parse_action_type(action_type)


class DiceMobAbilitySheet(AbilitySheet):
    ability_class = DiceMobAbility

    cost: Annotated[tuple[int, str], PlainValidator(parse_cost)] | None = None
    to_hit: DiceText | None = None
    residual: Many[ResidualSheet] = ()

    def has_attack_roll(self, is_listed_as_attack: bool) -> bool:
        return super().has_attack_roll(is_listed_as_attack or self.to_hit is not None)

    def has_riders(self) -> bool:
        return super().has_riders() or bool(self.residual)

    def affects_target(self) -> bool:
        return super().affects_target() or bool(self.residual)

    def get_default_target_keyword(self, is_attack: bool) -> str:
        is_harmful = any(
            residual.damage or min(residual.actions.values(), default=0) < 0
            for residual in self.residual
        )
        return "enemy" if is_harmful else super().get_default_target_keyword(is_attack)

    def build_variant(
        self, registry: DefinitionRegistry, owner: Any, key: str, is_listed_as_attack: bool
    ) -> DiceMobAbility:
        ability = super().build_variant(registry, owner, key, is_listed_as_attack)
        assert isinstance(ability, DiceMobAbility)
        ability.residuals = tuple(
            residual.build_effect(registry, f"{key}/residual {index}")
            for index, residual in enumerate(self.residual)
        )
        return ability

    def finish(self, ability: DiceMobAbility, owner: Any, is_listed_as_attack: bool) -> None:
        ability.cost, ability.action_type = self.cost or (0 if self.when else 1, "")
        if ability.cost == 0 and not self.when and ability.is_harmful:
            ability.per_turn = ability.per_turn or 1
        if self.until is not None and self.until.until == UNTIL_ROUNDS_ELAPSED:
            ability.duration = Duration(UNTIL_ROUNDS_TICKED, rounds=self.until.rounds)


class DiceMobCombatantSheet(CombatantSheet):
    fighter_class = DiceMobCombatant

    initiative: DiceText | None = None
    actions: dict[ActionType, Few] = {}
    defense: DiceText | None = None
    regeneration: DiceText | None = None
    mana_regeneration: DiceText | None = None
    residuals: Many[ResidualSheet] = ()
    defers: Many[Name] = ()
    attacks: Many[DiceMobAbilitySheet] = ()
    abilities: Many[DiceMobAbilitySheet] = ()

    def fill_defaults(self) -> Self:
        return self.copy_with_defaults({"initiative": fields.parse_dice_field(DEFAULT_INITIATIVE)})

    def finish(self, fighter: DiceMobCombatant, registry: DefinitionRegistry) -> None:
        dice = self.initiative
        assert dice is not None
        pool_key = (
            f"{sorted(dice.pools)}{dice.constant:+}" if dice.is_plain_sum else dice.text.casefold()
        )
        fighter.initiative_pool_key = pool_key.replace(" ", "")
        fighter.action_count_overrides = self.actions
        fighter.starting_residuals = tuple(
            residual.build_effect(registry, f"{fighter.key}//residual {index}")
            for index, residual in enumerate(self.residuals)
        )

    def list_missing_fields(self, fighter: DiceMobCombatant) -> list[str]:
        missing_fields = super().list_missing_fields(fighter)
        return [*missing_fields, "initiative"] if self.initiative is None else missing_fields


def list_referenced_action_types(entry: object) -> list[str]:
    """Return the action types that the registry entry `entry` names."""
    if isinstance(entry, DiceMobCombatant):
        return list(entry.action_count_overrides)
    if isinstance(entry, DiceMobAbility) and entry.action_type:
        return [entry.action_type]
    if isinstance(entry, Effect):
        return [
            modifier.stat for modifier in entry.modifiers if modifier.roll_mask == ACTION_COUNT_MASK
        ]
    return []


def find_encounter_errors(game: Any) -> list[tuple[str, str]]:
    """Report unknown action types. Sheets cannot, because they are parsed before the options."""
    owners = {fighter.key: fighter for fighter in game.fighters}
    return [
        (owner.name, format_action_type_error(game, action_type))
        for key, entry in game.fight.registry.items()
        if (owner := owners.get(key.partition("/")[0]))
        for action_type in list_referenced_action_types(entry)
        if action_type not in game.action_types
    ]


def list_caveats(game: Any) -> list[str]:
    return [
        "These odds rest on Fracas's own rules for attacks, defence and 0 HP, "
        "since the game's could not be found."
    ]
