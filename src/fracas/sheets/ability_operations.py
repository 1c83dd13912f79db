"""Creates the `Operation` objects for an ability's fields, in the order in which they apply."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fracas.engine import event_operations, pool_operations, recasting
from fracas.engine.ability import Ability
from fracas.engine.companions import CommandOperation, DismissOperation
from fracas.engine.context import ROLE_NONE
from fracas.engine.creature_operations import (
    ApplyEffectsOperation,
    CureOperation,
    HealOperation,
    PushOperation,
    SummonOperation,
    TemporaryHitPointOperation,
)
from fracas.engine.movement_operations import SwapOperation
from fracas.engine.operation import Operation
from fracas.engine.pools import DeclaredPool
from fracas.engine.steps import ChooseStepOperation, GrantUseOperation, RunStepsOperation
from fracas.sheets.ability_constants import (
    OUTCOMES,
    RECAST_MODES,
    REROLL_MODES,
)
from fracas.sheets.mechanics import ROLES

if TYPE_CHECKING:
    from fracas.sheets.ability import AbilitySheet
    from fracas.sheets.ability_builder import AbilityBuilder


def list_target_operations(sheet: AbilitySheet, ability: Ability) -> list[Operation]:
    operations: list[Operation | None] = [
        HealOperation(sheet.heal) if sheet.heal else None,
        TemporaryHitPointOperation(sheet.temp_hp) if sheet.temp_hp else None,
        CureOperation(sheet.cures) if sheet.cures else None,
        ApplyEffectsOperation(ability.effects) if ability.effects else None,
        *list_pool_operations(sheet),
        PushOperation(sheet.push, is_pull=False) if sheet.push else None,
        PushOperation(sheet.pull, is_pull=True) if sheet.pull else None,
        sheet.move.build_operation() if sheet.move else None,
        SwapOperation(ROLES[sheet.swap]) if sheet.swap else None,
        event_operations.RedirectOperation() if sheet.redirect else None,
        recasting.RecastOperation(RECAST_MODES[sheet.recast]) if sheet.recast else None,
    ]
    if sheet.grants or sheet.grants_attack:
        grant = GrantUseOperation(sheet.grants)
        grant.victim_role = ROLES.get(sheet.against, ROLE_NONE)
        grant.ignores_limits = sheet.ignores_limits
        grant.is_compelled = sheet.compelled
        operations.append(grant)
    operations.append(DismissOperation() if sheet.dismiss else None)
    return [*filter(None, operations), *list_event_operations(sheet)]


def list_pool_operations(sheet: AbilitySheet) -> list[Operation]:
    operations: list[Operation] = []
    for mode, amounts in (
        (pool_operations.ASSIGN, sheet.set),
        (pool_operations.LOSE, sheet.lose),
        (pool_operations.GAIN, sheet.gain),
    ):
        for pool, amount in amounts.items():
            operation = pool_operations.PoolChangeOperation(mode, pool, amount)
            operation.expires, operation.exceeds_max = sheet.expires, sheet.exceeds_max
            operations.append(operation)
    return operations + [
        pool_operations.MaximizeDiceOperation(pool, count)
        for pool, count in sheet.maximize.items()
        if isinstance(pool, DeclaredPool)
    ]


def list_event_operations(sheet: AbilitySheet) -> list[Operation]:
    operations: list[Operation] = []
    keep = REROLL_MODES[sheet.reroll or "new"]
    if sheet.reroll_dice:
        operations.append(event_operations.RerollDiceOperation(sheet.reroll_dice, keep))
    elif sheet.reroll:
        operations.append(event_operations.RerollOperation(keep))
    if sheet.set_die:
        operations.append(event_operations.SetDieOperation(sheet.set_die))
    if sheet.set_amount:
        operations.append(event_operations.SetAmountOperation(sheet.set_amount))
    if sheet.set_outcome:
        operations.append(event_operations.SetOutcomeOperation(OUTCOMES[sheet.set_outcome]))
    if sheet.cancel:
        operations.append(event_operations.CancelOperation())
    return operations


def list_final_operations(builder: AbilityBuilder) -> list[Operation]:
    sheet = builder.sheet
    operations: list[Operation] = []
    if builder.ability.summons:
        operations.append(SummonOperation(builder.ability.summons))
    if sheet.commands:
        operations.append(CommandOperation())
    if sheet.zone:
        zone_operation = sheet.zone.build_operation(builder)
        builder.ability.zone_effect = zone_operation.effect
        operations.append(zone_operation)
    if sheet.one_of:
        choice = ChooseStepOperation(builder.build_steps("one_of"), sheet.at_random)
        choice.is_mandatory = "optional" in sheet.model_fields_set and not sheet.optional
        operations.append(choice)
    if sheet.do:
        operations.append(RunStepsOperation(builder.build_steps("do"), is_per_target=False))
    return operations
