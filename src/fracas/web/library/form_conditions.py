"""When a field of a form applies. The page hides one that does not, unless it has a value."""

from pydantic import BaseModel

from fracas.sheets.ability_changes import UNCHANGEABLE_FIELDS
from fracas.sheets.ability_checks import NON_STEP_FIELDS
from fracas.sheets.mechanics import EVENT_CHANGE_FIELDS, Mechanics

# The forms that show an ability's fields in another role.
STEP_FORM, CHANGE_FORM = "step", "change"
EXCLUDED_FIELDS_BY_FORM = {
    STEP_FORM: (*NON_STEP_FIELDS, "when"),
    CHANGE_FORM: (*UNCHANGEABLE_FIELDS, "repeat"),
}
# For each field of an ability, the fields of which it needs one. A step counts as having `when`.
ABILITY_PREREQUISITES = {
    **dict.fromkeys(("who", "only_with", "optional", "quiet", "pick", "around"), ("when",)),
    **dict.fromkeys(("includes_user", "recast"), ("when",)),
    **dict.fromkeys(("half", "save_advantage_if", "save_disadvantage_if"), ("save",)),
    **dict.fromkeys(("against", "ignores_limits"), ("grants", "grants_attack")),
    **dict.fromkeys(("expires", "exceeds_max"), ("gain", "set")),
    "save_fails_if": ("save",),
    "within": ("who", "when"),
    "extra_damage": ("damage",),
    "until": ("condition", "effect", "summons"),
    "ends_on": ("condition", "effect"),
    "spares": ("area", "targets"),
    "zone": ("area",),
    "summoning": ("summons",),
    "highest_first": ("spend",),
    "at_random": ("one_of",),
    "change": ("modifies",),
}


class FieldCondition(BaseModel):
    # It applies if the sheet has one of these fields.
    fields: list[str] = []
    # It applies if the enclosing ability's `when` has one of these. Null means any, or none.
    events: list[str] | None = None


def build_ability_condition(form_name: str, key: str, mechanics: Mechanics) -> FieldCondition:
    if key in EVENT_CHANGE_FIELDS and form_name != CHANGE_FORM:
        events = [name for name, event in mechanics.events.items() if key in event.changes]
        return FieldCondition(events=events)
    if key == "repeat" and form_name != STEP_FORM:
        return FieldCondition(events=[])
    prerequisites = ABILITY_PREREQUISITES.get(key, ())
    # The ability that a change applies to may have the prerequisites.
    is_met = form_name == CHANGE_FORM or (form_name == STEP_FORM and "when" in prerequisites)
    return FieldCondition(fields=[] if is_met else list(prerequisites))
