"""`AbilityParser`: reads clauses from left to right into one ability and its steps.

Each outcome first becomes a step of the current scope. `simplify_steps` then merges every step that
its parent can express, so that the sheet is as flat as one written by hand.
"""

import re
from collections.abc import Sequence

from fracas.rules.nimble.importer.builder import STEP_KEYS, MonsterBuilder
from fracas.rules.nimble.importer.phrases import Grammar, SheetFields, compile_phrase, require

CONNECTOR_PATTERN = compile_phrase(r"(?:[\s,;:.!()&]|(?:and|then|also|immediately)\b)*+")
SENTENCE_END_PATTERN = re.compile(r"[.!](?:\s|$)")
TARGETING_KEYS = frozenset({"target", "targets", "area", "pick", "around"})
LASTING_KEYS = frozenset({"condition", "effect", "until", "ends_on"})
# A step with one of these is aimed at its parent's targets without saying so.
HARM_KEYS = frozenset({"damage", "save", "condition", "push", "pull", "compelled", "check"})
RIDER_KEYS = (
    frozenset({"push", "pull", "gain", "lose", "set", "swap", "cures", "dc"}) | LASTING_KEYS
)
CONTROL_KEYS = frozenset(
    {"name", "when", "who", "within", "if", "requires", "announce", "per_turn", "per_encounter"}
    | {"optional", "cost", "note", "quiet", "only_with"}
)


class AbilityParser:
    def __init__(self, builder: MonsterBuilder, title: str, root: SheetFields) -> None:
        self.builder = builder
        self.title = title
        self.root = root
        # The ability or step that receives the next outcome.
        self.scope = root
        # Whom a trigger's outcomes affect unless a clause names targets. "" for an action.
        self.default_target = ""
        # The state in which a phase's changes hold, such as "bloodied". "" outside a phase.
        self.phase = ""
        self.latest_damage: SheetFields | None = None
        self.latest_save: SheetFields | None = None
        # The latest step with a condition or an effect, which a duration applies to.
        self.latest_lasting: SheetFields | None = None
        self.is_new_sentence = True
        # True after "On hit:" and the like, until the sentence ends.
        self.is_in_rider = False
        # The name and range of each ranged version of the action.
        self.ranged_variants: list[tuple[str, int]] = []
        # Triggers that belong to the ability, and are added to the sheet with it.
        self.companions: list[SheetFields] = []
        # Triggers of the same event that must fire after this one.
        self.followers: list[SheetFields] = []

    def parse_clauses(
        self, grammars: Sequence[Grammar["AbilityParser"]], text: str, index: int = 0
    ) -> int:
        """Parse `text` from `index`. Return the index of the first unknown clause, else the end."""
        while True:
            connector = CONNECTOR_PATTERN.match(text, index)
            assert connector is not None
            if SENTENCE_END_PATTERN.search(connector[0]):
                self.start_sentence()
            index = connector.end()
            if index == len(text):
                return index
            for grammar in grammars:
                end = grammar.parse_clause(self, text, index, self.builder.self_names)
                if end is not None:
                    break
            else:
                return index
            index, self.is_new_sentence = end, False

    def start_sentence(self) -> None:
        self.scope, self.is_new_sentence, self.is_in_rider = self.root, True, False

    def add_step(
        self, key: str, fields: SheetFields, parent: SheetFields | None = None
    ) -> SheetFields:
        (self.scope if parent is None else parent).setdefault(key, []).append(fields)
        return fields

    def add_outcome(self, fields: SheetFields) -> SheetFields:
        """Add a step on each target that the current scope affects."""
        if fields.keys() & {"condition", "effect"}:
            self.latest_lasting = fields
        return self.add_step("on_hit", fields)

    def add_own_outcome(self, fields: SheetFields) -> SheetFields:
        """Add a step on the monster itself."""
        step = {"target": "self", **fields}
        if fields.keys() & {"condition", "effect"}:
            self.latest_lasting = step
        return self.add_step("do", step)

    def set_targets(self, fields: SheetFields, is_subject: bool) -> None:
        """Give the scope its targets. The subject of a further statement starts a new step."""
        has_own_outcome = "do" in self.scope and (self.is_in_rider or self.default_target)
        if is_subject and (has_own_outcome or self.scope.keys() & {"damage", "on_hit"}):
            self.scope = self.add_step("do", {})
        require(not self.scope.keys() & TARGETING_KEYS)
        self.scope.update(fields)

    def get_damage_fields(self) -> SheetFields:
        """Return the ability or step with the latest damage, or the scope if there is none."""
        return self.scope if self.latest_damage is None else self.latest_damage

    def is_commanded_scope(self) -> bool:
        """Return whether the scope is the action itself, whose targets the GM selects."""
        return self.scope is self.root and not self.default_target

    def build_ability(self) -> SheetFields:
        """Return the root, with its steps simplified and its target made explicit if needed."""
        root = self.root
        has_targets = bool(root.keys() & {"damage", "save", "on_hit", "check", "commands"})
        simplify_steps(root)
        if has_targets and not root.keys() & TARGETING_KEYS:
            if self.default_target:
                root["target"] = self.default_target
            elif not root.keys() & (HARM_KEYS | {"commands"}):
                root["target"] = "enemy"
        is_self_implied = root.keys() & {"summons", "when"} and not root.keys() & (
            HARM_KEYS | {"on_hit", "flees", "effect"}
        )
        if root.get("target") == "self" and is_self_implied:
            del root["target"]
        return root


def simplify_steps(fields: SheetFields) -> None:
    for key in STEP_KEYS:
        for step in fields.get(key, ()):
            simplify_steps(step)
    if "on_hit" in fields:
        fields["on_hit"] = [
            step for step in list(fields["on_hit"]) if step and not merge_step(fields, step)
        ]
    for step in (*fields.get("on_hit", ()), *fields.get("on_miss", ())):
        if not step.keys() & (HARM_KEYS | TARGETING_KEYS):
            step["target"] = "target"
    steps = fields.get("do", ())
    is_wrapper = fields.keys() <= CONTROL_KEYS | {"do"}
    if (
        is_wrapper
        and steps
        and steps[0].get("target") == "self"
        and not steps[0].keys() & (CONTROL_KEYS | {"do", "repeat"})
    ):
        fields.update(steps.pop(0))
    for key in STEP_KEYS:
        if key in fields and not fields[key]:
            del fields[key]
        elif key in fields:
            fields[key] = fields.pop(key)


def merge_step(parent: SheetFields, step: SheetFields) -> bool:
    """Move the fields of `step` into `parent` if their meaning is kept. Return True if so."""
    # An attack's own save averts its riders, so it can take over the save of its only step.
    is_only_save = (
        "save" in step
        and len(parent["on_hit"]) == 1
        and "damage" in parent
        and not parent.keys() & {"save", "when", "if", "attack_roll"}
        and "name" in parent
    )
    keys = step.keys() - ({"save"} if is_only_save else set())
    if not keys <= RIDER_KEYS or parent.get("dc", step.get("dc")) != step.get(
        "dc", parent.get("dc")
    ):
        return False
    if keys == {"condition"} == parent.keys() & LASTING_KEYS:
        parent["condition"] = list(dict.fromkeys([*parent["condition"], *step["condition"]]))
        return True
    has_lasting_conflict = keys & LASTING_KEYS and parent.keys() & LASTING_KEYS
    has_move_conflict = keys & {"push", "pull"} and parent.keys() & {"push", "pull"}
    # With `save`, an escape would use that stat rather than the better of STR and DEX.
    is_escape_changed = step.get("until") == "escape" and "save" in parent
    if (
        has_lasting_conflict
        or has_move_conflict
        or is_escape_changed
        or (keys - {"dc"}) & parent.keys()
    ):
        return False
    parent.update(step)
    return True
