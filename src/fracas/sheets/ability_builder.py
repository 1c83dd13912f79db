"""Compiles a validated `AbilitySheet` to a trigger, predicates, costs, targets and operations."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from fracas.dice.expression import DiceExpression
from fracas.engine import ability as engine_ability
from fracas.engine.ability import UNLIMITED_TARGETS, Ability, DamageComponent, SummonDefinition
from fracas.engine.companions import CommandableSummonTest
from fracas.engine.context import ROLE_NONE, ROLE_SOURCE, ROLE_TARGET
from fracas.engine.effect import SAVE, UNTIL_ESCAPED, UNTIL_USER_DOWN, Duration, Effect, Modifier
from fracas.engine.fighter import ActiveEffect
from fracas.engine.movement_variables import RangeEntryTest
from fracas.engine.pools import PoolCost
from fracas.engine.steps import RunStepsOperation
from fracas.engine.variables import AbilityKeywordTest, PropertyVariable
from fracas.sheets import fields
from fracas.sheets.ability_constants import (
    PASSIVE_FIELDS,
    SUBJECT_MASKS,
    TARGET_PICKS,
    TARGET_ROLES,
    TARGET_TYPES,
)
from fracas.sheets.ability_keywords import assign_keywords
from fracas.sheets.ability_operations import list_final_operations, list_target_operations
from fracas.sheets.formula_parser import attach_text
from fracas.sheets.mechanics import COMMON_MECHANICS, ROLES
from fracas.sheets.predicates import conjoin_predicates, reads_target

if TYPE_CHECKING:
    pass
from fracas.sheets.registry import DefinitionRegistry

if TYPE_CHECKING:
    from fracas.sheets.ability import AbilitySheet
    from fracas.sheets.effect import EffectSheet


class AbilityBuilder:
    """Fills in one `Ability`. `owner` is the sheet of its user."""

    def __init__(
        self, sheet: AbilitySheet, registry: DefinitionRegistry, owner: Any, ability: Ability
    ) -> None:
        self.sheet = sheet
        self.registry = registry
        self.owner = owner
        self.ability = ability

    def populate_ability(self, is_listed_as_attack: bool) -> None:
        sheet, ability = self.sheet, self.ability
        ability.is_spell = sheet.spell
        ability.is_quiet = sheet.quiet or bool(sheet.announce and not sheet.is_aimed_at_enemy())
        ability.is_setup = "always" in sheet.when or (sheet.quiet and "fight start" in sheet.when)
        ability.announcement = " ".join(sheet.announce.split())
        ability.is_attack = sheet.has_attack_roll(is_listed_as_attack)
        ability.damage_type = sheet.type
        ability.extra_damage = tuple(
            DamageComponent(component.damage, component.type) for component in sheet.extra_damage
        )
        ability.is_halved_on_save = sheet.half
        ability.spared_count = sheet.spares
        ability.target_limit = sheet.target_limit
        ability.hp_budget = sheet.hp_budget
        self.build_save_modifiers()
        self.build_trigger()
        self.build_targeting()
        self.build_predicates()
        self.build_costs()
        self.build_operations()
        ability.is_attack_addon = sheet.is_attack_addon() and not ability.is_attack
        sheet.finish(ability, self.owner, is_listed_as_attack)
        assign_keywords(sheet, ability, is_listed_as_attack)
        self.finalize_ability()

    def build_save_modifiers(self) -> None:
        sheet, ability = self.sheet, self.ability
        ability.save_failure_predicate = sheet.save_fails_if
        for predicate, sign in ((sheet.save_advantage_if, 1), (sheet.save_disadvantage_if, -1)):
            if predicate is not None:
                effect = Effect(sheet.name, Modifier(SAVE, advantage=sign))
                effect.is_passive = True
                self.registry.register_definition(f"{ability.key}/save {sign:+}", effect)
                ability.save_modifiers += ((predicate, ActiveEffect(effect, source=None)),)

    def compute_event_mask(self, event_names: tuple[str, ...]) -> int:
        events = self.sheet.get_mechanics().events
        return sum({events[name].bit for name in event_names if name in events})

    def build_trigger(self) -> None:
        sheet, ability = self.sheet, self.ability
        ability.is_step = sheet.is_step()
        ability.repeat_count = sheet.repeat
        if ability.is_step:
            ability.when = engine_ability.STEP
            return
        if sheet.modifies:
            ability.when, ability.is_passive = engine_ability.FIGHT_START, True
        if not sheet.when:
            return
        ability.when = self.compute_event_mask(sheet.when)
        ability.subject_mask = sum({SUBJECT_MASKS[subject] for subject in sheet.who})
        ability.max_subject_distance = sheet.within
        if ability.subject_mask:
            ability.observed_events = ability.when
        if "self" in sheet.who or not sheet.who:
            own_names = tuple(name for name in sheet.when if name != "ally down")
            ability.own_events = self.compute_event_mask(own_names)
        if "ally down" in sheet.when:
            ability.observed_events = engine_ability.DROPPED
            ability.subject_mask = engine_ability.SUBJECT_ALLY

    def build_targeting(self) -> None:
        sheet, ability = self.sheet, self.ability
        ability.commands_summons = sheet.commands
        ability.is_melee = sheet.range is None and sheet.area is None
        ability.range, ability.long_range = sheet.range or (0, 0)
        if sheet.area is not None:
            area = sheet.area
            ability.is_area = True
            ability.area_shape = area.shape
            ability.has_area_radius = area.radius is not None
            ability.area_size = area.size or area.diameter or 2 * (area.radius or 0)
            ability.line_width = area.width or 0
            ability.is_area_size_ambiguous = area.size is not None
            ability.excludes_allies = sheet.target == "enemy"
        keyword = sheet.get_target_keyword(ability.is_attack)
        is_unlimited = sheet.area or keyword == "summons"
        ability.max_target_count = sheet.targets or (UNLIMITED_TARGETS if is_unlimited else 1)
        ability.target_type = TARGET_TYPES.get(keyword, engine_ability.TARGET_ANY)
        ability.target_role = TARGET_ROLES.get(keyword, ROLE_NONE)
        ability.center_role = ROLES.get(sheet.around, ROLE_NONE)
        default_pick = "ask" if ability.is_step or sheet.around else ""
        ability.target_pick = TARGET_PICKS.get(sheet.pick or default_pick, 0)
        ability.is_harmful = (
            ability.target_type == engine_ability.TARGET_ENEMY
            or ability.damage is not None
            or (ability.target_role != ROLE_NONE and sheet.is_aimed_at_enemy())
        )
        has_distance = sheet.range or sheet.reach or sheet.area
        is_given_target = ability.target_role or (
            ability.observed_events and not (ability.is_attack or ability.target_pick)
        )
        ability.ignores_distance = bool(is_given_target and not has_distance)

    def build_predicates(self) -> None:
        """Sort the conditions into those on the user, and those that each target must meet."""
        sheet, ability = self.sheet, self.ability
        user_predicates = [sheet.requires, sheet.predicate]
        target_predicates = [sheet.if_target]
        if sheet.only_with:
            keyword = fields.normalize_keyword(sheet.only_with)
            user_predicates.append(attach_text(AbilityKeywordTest(keyword), f"using {keyword}"))
        if sheet.commands:
            user_predicates.append(attach_text(CommandableSummonTest(), "in command of a summon"))
        if "moved within" in sheet.when:
            user_predicates.append(attach_text(RangeEntryTest(sheet.within), "approached"))
        if sheet.target == "summons":
            is_own_summon = PropertyVariable(ROLE_TARGET, COMMON_MECHANICS.properties["my summon"])
            target_predicates.append(attach_text(is_own_summon, "my summon"))
        if ability.when and ability.target_type == engine_ability.TARGET_SELF:
            # Here `target` is the other party to the event, or to each roll of a passive effect.
            user_predicates += target_predicates
            target_predicates = []
        elif not ability.when:
            target_predicates += [test for test in user_predicates if test and reads_target(test)]
            user_predicates = [test for test in user_predicates if test not in target_predicates]
        ability.predicate = conjoin_predicates(*user_predicates)
        ability.target_predicate = conjoin_predicates(*target_predicates)

    def build_costs(self) -> None:
        sheet, ability = self.sheet, self.ability
        ability.usage_key = ability.key if ability.is_step else ability.name
        ability.uses = min(filter(None, (sheet.uses, sheet.per_encounter)), default=0)
        ability.is_per_encounter = not sheet.uses
        ability.costs = tuple(
            PoolCost(pool, cost.min_count, cost.max_count, sheet.highest_first)
            for pool, cost in sheet.spend.items()
        )

    def build_operations(self) -> None:
        sheet, ability = self.sheet, self.ability
        ability.has_riders = sheet.has_riders()
        if sheet.during:
            ability.temporary_effects = create_passive_effects(
                self.build_effects(sheet.during, "during")
            )
        ability.uses_context = ability.has_riders or bool(
            sheet.during
            or sheet.spend
            or sheet.spares
            or sheet.target_limit
            or sheet.has_variable_damage()
        )
        if not ability.has_riders:
            return
        conditions = [self.registry.conditions[name] for name in sheet.condition]
        own_effects = self.build_effects(sheet.effect, "effect")
        ability.effects = (*conditions, *own_effects)
        ability.duration = sheet.until
        for effect in own_effects:
            effect.is_aura = ability.is_setup and ability.target_type != engine_ability.TARGET_SELF
        self.configure_dependent_effects()
        ability.ending_events = self.compute_event_mask(sheet.ends_on)
        if "always" in sheet.when:
            self.configure_permanent_effects(own_effects)
        ability.summons = tuple(
            self.build_summon(creature, count, f"{ability.key}/summons {index}")
            for index, (creature, count) in enumerate(sheet.summons)
        )
        ability.operations = (
            *list_target_operations(sheet, ability),
            *sheet.build_operations(self),
        )
        if sheet.on_hit:
            ability.hit_operation = RunStepsOperation(self.build_steps("on_hit"), True)
        if sheet.on_miss:
            ability.miss_operation = RunStepsOperation(self.build_steps("on_miss"), True)
        ability.final_operations = tuple(list_final_operations(self))

    def configure_dependent_effects(self) -> None:
        """By default, effects that share the escape from a grapple depend on that grapple."""
        sheet, ability = self.sheet, self.ability
        grapples = [effect for effect in ability.effects if effect.duration.until == UNTIL_ESCAPED]
        ability.applies_grapple = bool(grapples)
        parent_name = sheet.ends_with
        if grapples and sheet.until is not None and sheet.until.until == UNTIL_ESCAPED:
            parent_name = parent_name or grapples[0].name
        ability.parent_effect_name = parent_name
        ability.effects = tuple(
            sorted(ability.effects, key=lambda effect: effect.name != parent_name)
        )

    def build_summon(self, creature: Any, count: DiceExpression, key: str) -> SummonDefinition:
        sheet = self.sheet
        summon = SummonDefinition(creature.build_fighter(self.registry, key, False), count)
        if sheet.summoning is not None:
            summon.creature.is_commanded = sheet.summoning.commanded
            summon.max_count = sheet.summoning.max
            summon.neighbor_role = ROLES.get(sheet.summoning.beside, ROLE_NONE)
        # With an effect or a condition, `until` is theirs alone.
        if sheet.until is not None and not sheet.has_lasting_effects():
            effect = Effect(fields.normalize_keyword(sheet.name), duration=sheet.until)
            self.registry.register_definition(f"{key} lifetime", effect)
            effect.is_summon_lifetime, effect.is_portable = True, False
            summon.lifetime_effect = effect
        return summon

    def configure_aura(self, effects: list[Effect]) -> None:
        """An aura ends when its user falls. One with `within` only pauses until it is revived."""
        sheet, ability = self.sheet, self.ability
        ability.is_aura = ability.max_target_count == UNLIMITED_TARGETS and not (
            sheet.area or sheet.save or sheet.predicate or sheet.requires
        )
        if sheet.condition or not effects or not all(effect.within for effect in sheet.effect):
            ability.duration = Duration(UNTIL_USER_DOWN)
            return
        is_standing = PropertyVariable(ROLE_SOURCE, COMMON_MECHANICS.properties["standing"])
        for effect in effects:
            effect.predicate = conjoin_predicates(
                effect.predicate, attach_text(is_standing, "source is standing")
            )

    def configure_permanent_effects(self, effects: list[Effect]) -> None:
        """With `when: always`, a condition on the user holds from moment to moment."""
        sheet, ability = self.sheet, self.ability
        if ability.target_type != engine_ability.TARGET_SELF:
            if sheet.until is None and ability.max_target_count > 1:
                self.configure_aura(effects)
            return
        if len(effects) == len(ability.effects) and effects:
            for effect in effects:
                effect.predicate = conjoin_predicates(ability.predicate, effect.predicate)
                effect.is_portable = effect.is_portable and effect.predicate is None
            ability.predicate = None
        ability.is_passive = (
            sheet.when == ("always",)
            and sheet.list_written_field_names() <= PASSIVE_FIELDS
            and not any(effect.once or effect.actions or effect.group for effect in effects)
            and not any(effect.size for effect in sheet.effect)
        )

    def build_steps(self, field_name: str) -> tuple[Ability, ...]:
        return self.build_step_list(
            getattr(self.sheet, field_name), f"{self.ability.key}/{field_name}"
        )

    def build_step_list(self, sheets: tuple[Any, ...], key: str) -> tuple[Ability, ...]:
        steps = []
        for index, sheet in enumerate(sheets):
            filled_sheet = sheet.fill_defaults(self.owner, False)
            step = filled_sheet.build_variant(self.registry, self.owner, f"{key} {index}", False)
            step.parent = self.ability
            steps.append(step)
        return tuple(steps)

    def build_effects(self, sheets: tuple[EffectSheet, ...], field_name: str) -> list[Effect]:
        effects: list[Effect] = []
        for index, sheet in enumerate(sheets):
            effect = sheet.build_effect(self.sheet.name)
            self.registry.register_definition(f"{self.ability.key}/{field_name} {index}", effect)
            effect.is_supplement = any(earlier.name == effect.name for earlier in effects)
            attacks = self.build_granted_abilities(sheet.attacks, effect, True)
            effect.attacks = tuple(attack for attack in attacks if not attack.when)
            effect.abilities = self.build_granted_abilities(sheet.abilities, effect, False)
            effect.abilities += tuple(attack for attack in attacks if attack.when)
            for ability in effect.abilities:
                effect.trigger_mask |= ability.when
            effect.is_portable = effect.is_portable and not effect.abilities
            if end_steps := sheet.on_end or sheet.on_expiry:
                steps = self.build_step_list(end_steps, f"{effect.key}/on_end")
                for step in steps:
                    # What these steps apply outlasts the ability's concentration.
                    step.parent = None
                effect.end_operation = RunStepsOperation(steps, is_per_target=True)
            effects.append(effect)
        return effects

    def build_granted_abilities(
        self, sheets: tuple[Any, ...], effect: Effect, is_listed_as_attack: bool
    ) -> tuple[Ability, ...]:
        return tuple(
            sheet.build_ability(
                self.registry, self.owner, f"{effect.key}/{sheet.name}", is_listed_as_attack
            )
            for sheet in sheets
        )

    def finalize_ability(self) -> None:
        """Validate the built ability, and precompute the flags that are checked on every use."""
        sheet, ability = self.sheet, self.ability
        if ability.is_attack and sheet.grants_attack:
            raise ValueError(f"{ability.name} is an attack, so it cannot have 'grants_attack'")
        if ability.extra_damage and ability.damage is None:
            raise ValueError(f"{ability.name} has 'extra_damage', so it needs 'damage'")
        if ability.save and not ability.dc:
            raise ValueError(f"{ability.name} has 'save: {ability.save}', so it needs a 'dc'")
        if sheet.on_miss and not (ability.is_attack or ability.save):
            raise ValueError(
                f"{ability.name} has 'on_miss', so it needs an attack roll or a 'save'"
            )
        is_automatic = "optional" in sheet.model_fields_set and not sheet.optional
        has_pool_cost = bool(ability.costs) and not is_automatic
        has_resource_cost = ability.mana > 0 or ability.level > 0 or has_pool_cost
        is_precast = is_automatic and sheet.when == ("fight start",) and not ability.mana
        ability.requires_confirmation = bool(ability.when) and (
            sheet.optional or (has_resource_cost and not is_precast) or ability.cost > 0
        )
        ability.is_resource_free = ability.is_resource_free and not (
            has_resource_cost or ability.uses
        )
        has_counter = ability.mana or ability.uses or ability.per_turn or ability.per_round
        has_predicate = ability.predicate or ability.target_predicate
        ability.is_limited = bool(has_counter or ability.recharge or ability.costs or has_predicate)


def create_passive_effects(effects: list[Effect] | tuple[Effect, ...]) -> tuple[ActiveEffect, ...]:
    for effect in effects:
        effect.is_passive = True
    return tuple(ActiveEffect(effect, source=None) for effect in effects)
