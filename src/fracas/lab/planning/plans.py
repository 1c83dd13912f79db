"""Party plans: values of the heroes' tactics fields, and the simulators that follow them."""

from typing import Any, NamedTuple

from fracas.engine.snapshot import State
from fracas.lab.simulator import FightSimulator
from fracas.lab.tactics_overrides import override_sheet_fields

PRESET_FIELD, KILL_ORDER_FIELD = "tactics", "goes_for"
TACTICS_FIELDS = frozenset((PRESET_FIELD, KILL_ORDER_FIELD, "targeting", "prefers", "never_uses"))


class PlanSetting(NamedTuple):
    """`value` replaces the preset of the sheets with `sheet_keys`, or extends their list field."""

    field_name: str
    value: str
    sheet_keys: tuple[str, ...]
    # A clause for the GM. For a kill order, only the targets, such as "every Archer".
    description: str


# In order of precedence.
PartyPlan = tuple[PlanSetting, ...]


def can_extend_plan(plan: PartyPlan, setting: PlanSetting) -> bool:
    """A plan has at most one preset, and names each ability of a hero at most once."""
    return not any(
        other.field_name == setting.field_name == PRESET_FIELD
        or (other.value == setting.value and set(other.sheet_keys) & set(setting.sheet_keys))
        for other in plan
    )


def describe_plan(plan: PartyPlan) -> str:
    kill_order = [setting.description for setting in plan if setting.field_name == KILL_ORDER_FIELD]
    clauses = [setting.description for setting in plan if setting.field_name != KILL_ORDER_FIELD]
    if kill_order:
        later_targets = "".join(f", then {targets}" for targets in kill_order[1:])
        clauses.insert(0, f"kills {kill_order[0]} first{later_targets}")
    return ", and ".join(clauses)


def exclude_edited_sheets(plan: PartyPlan, state: State) -> PartyPlan:
    """Return `plan` without the sheets whose `TACTICS_FIELDS` were edited at the table."""
    edited_keys = {
        state["fighters"][int(fighter_id)]["sheet"]
        for fighter_id, changes in state["sheets"].get("changed", {}).items()
        if not TACTICS_FIELDS.isdisjoint(changes)
    }
    settings = (
        setting._replace(
            sheet_keys=tuple(key for key in setting.sheet_keys if key not in edited_keys)
        )
        for setting in plan
    )
    return tuple(setting for setting in settings if setting.sheet_keys)


def apply_plan(simulator: FightSimulator, plan: PartyPlan) -> FightSimulator:
    """Return a simulator whose party follows `plan`; `simulator` itself if `plan` is empty."""
    if not plan:
        return simulator
    sheets = simulator.initial_live_fight.sheet_overrides.sheets
    fields_by_sheet: dict[str, dict[str, Any]] = {}
    for field_name, value, sheet_keys, _ in plan:
        for key in sheet_keys:
            fields = fields_by_sheet.setdefault(key, {})
            if field_name == PRESET_FIELD:
                fields[field_name] = value
            else:
                fields.setdefault(field_name, list(getattr(sheets[key], field_name))).append(value)
    planned_simulator = override_sheet_fields(simulator, fields_by_sheet)
    planned_simulator.plan_description = describe_plan(plan)
    return planned_simulator
