"""`FeatureBuilder` assembles an ability and its steps from the operations of clause rules."""

from collections.abc import Callable
from typing import Any

from fracas.rules.passes.importer.clause_rules import Fields

PREDICATE_FIELDS = ("if", "if_target", "requires")
# The key under which a step holds its conditions and effects, grouped by duration.
LASTING_KEY = "lasting"
SELECTION_FIELDS = {"save", "dc", "if", "if_target", "target", "targets", "range", "reach", "area"}
# By the name that a rule gives under `needs`.
STATE_TESTS: dict[str, Callable[["FeatureBuilder"], object]] = {
    "start": lambda builder: not builder.root,
    "ability": lambda builder: builder.root,
    "attack": lambda builder: builder.is_attack,
    "save": lambda builder: builder.save_step is not None,
    "extra damage": lambda builder: builder.is_attack and "extra_damage" in builder.step,
    "half": lambda builder: "half" in builder.step,
    "damage": lambda builder: "damage" in builder.step,
    "no damage": lambda builder: builder.root and "damage" not in builder.step,
    "lasting": lambda builder: builder.last_group is not None,
    "charm": lambda builder: (
        builder.save_step is not None and builder.has_last_condition("charmed")
    ),
    "forms": lambda builder: "one_of" in builder.root,
    "swallow": lambda builder: builder.has_last_condition("swallowed"),
    "escape": lambda builder: (builder.last_group or {}).get("until") == "escape",
}


def merge_fields(fields: Fields, additions: Fields) -> None:
    """Extend lists and conjoin predicates. Any other field is replaced."""
    for key, value in additions.items():
        if key in PREDICATE_FIELDS and key in fields:
            parts = [f"({test})" if " or " in test else test for test in (fields[key], value)]
            fields[key] = " and ".join(dict.fromkeys(parts))
        elif isinstance(value, list):
            fields[key] = [
                *fields.get(key, ()),
                *(v for v in value if v not in fields.get(key, ())),
            ]
        else:
            fields[key] = value


class FeatureBuilder:
    """`root` is the feature's own ability, and `step` is the part that clauses now describe."""

    def __init__(self, root: Fields, allows_lasting: bool) -> None:
        self.root: Fields = root
        self.step: Fields = root
        self.allows_lasting = allows_lasting
        self.save_step: Fields | None = root if "save" in root else None
        self.last_group: Fields | None = None
        # After a clause such as "while poisoned,": the group that the rest of the sentence joins.
        self.open_group: Fields | None = None
        # Fields for the creature's sheet, and for each of its attacks.
        self.sheet: Fields = {}
        self.attack_fields: Fields = {}

    @property
    def is_attack(self) -> bool:
        return "bonus" in self.root

    def get_known_values(self) -> dict[str, str]:
        """Return the placeholders that refer to earlier clauses."""
        values = {}
        if self.save_step is not None:
            values = {"save_stat": self.save_step["save"], "save_dc": str(self.save_step["dc"])}
        if "within" in self.root:
            values["within"] = str(self.root["within"])
        until = (self.last_group or {}).get("until", "save")
        return values if until == "save" else values | {"last_until": until}

    def has_last_condition(self, name: str) -> bool:
        return name in (self.last_group or {}).get("condition", ())

    def has_state(self, name: str) -> bool:
        return bool(STATE_TESTS[name](self))

    def try_apply(self, operations: Fields) -> bool:
        """Apply the operations of one rule, or return False if they do not fit what precedes."""
        group = operations.get("lasting")
        if group and not self.allows_lasting and group != {"condition": ["prone"]}:
            return False
        root_fields = operations.get("root", {})
        if "when" in root_fields and self.root:
            merge_fields(self.sheet, {"abilities": [root_fields]})
        else:
            merge_fields(self.root, root_fields)
        if "branch" in operations:
            self.open_step(self.root, operations["branch"])
        if "failure_branch" in operations and self.save_step is not None:
            self.open_step(self.save_step, operations["failure_branch"])
        if "save" in operations:
            self.add_save(operations["save"])
        if "on_save" in operations and self.save_step is not None:
            merge_fields(self.save_step, operations["on_save"])
        merge_fields(self.step, operations.get("step", {}))
        if group and self.open_group is not None and "until" not in group:
            merge_fields(self.open_group, group)
        elif group:
            self.step.setdefault(LASTING_KEY, []).append(group)
            self.last_group = group
        if "extend" in operations and self.last_group is not None:
            merge_fields(self.last_group, operations["extend"])
        if "opens_group" in operations:
            self.open_group = self.last_group
        merge_fields(self.sheet, operations.get("sheet", {}))
        merge_fields(self.attack_fields, operations.get("attacks", {}))
        return True

    def open_step(self, parent: Fields, fields: Fields) -> None:
        self.step = fields
        parent.setdefault("on_hit", []).append(fields)

    def add_save(self, fields: Fields) -> None:
        is_own_step = self.step is self.root and not self.is_attack
        if "save" not in self.step and (is_own_step or self.step.keys() <= SELECTION_FIELDS):
            self.step |= fields
        else:
            self.open_step(self.step if "save" not in self.step else self.root, fields)
        self.save_step = self.step

    def finish(self) -> bool:
        """Convert `root` to sheet fields. Return False if a save or a branch has no result."""
        if not finish_step(self.root):
            return False
        steps = self.root.get("on_hit", [])
        is_plain_attack = self.is_attack and not self.root.keys() & {"condition", "effect", "push"}
        # On an attack, a save negates all but the damage, so a simple step needs no nesting.
        if is_plain_attack and len(steps) == 1 and "save" in steps[0]:
            nested_fields = {"damage", "if", "if_target", "on_miss", "target"}
            if not steps[0].keys() & nested_fields:
                self.root |= self.root.pop("on_hit")[0]
        return True


def finish_step(step: Fields) -> bool:
    if not all(map(finish_step, step.get("on_hit", []))):
        return False
    groups: list[Fields] = step.pop(LASTING_KEY, [])
    # A step has one `until` and one DC, and `until: save` repeats the step's own save.
    groups.sort(key=lambda group: group.get("until") != "save")
    for group in groups:
        has_lasting_fields = step.keys() & {"condition", "effect"}
        if group.get("until") == "save" and (has_lasting_fields or "save" not in step):
            return False
        if has_lasting_fields or ("dc" in group and "save" in step):
            step.setdefault("on_hit", []).append({"target": "target", **group})
        else:
            step |= group
    if step.get("half") and not ("save" in step and "damage" in step):
        return False
    return not step or bool(step.keys() - SELECTION_FIELDS - {"when", "who", "within", "cost"})


def has_lasting_condition(value: Any) -> bool:
    if isinstance(value, dict):
        is_lasting = value.get("condition", ["prone"]) != ["prone"] or "effect" in value
        return is_lasting or has_lasting_condition(value.get("on_hit"))
    return isinstance(value, list) and any(map(has_lasting_condition, value))
