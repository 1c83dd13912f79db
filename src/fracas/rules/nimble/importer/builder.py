"""`MonsterBuilder`: the abilities of the monster being converted, and operations across them."""

import re
from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import Any

from fracas.contract.outside import Draft
from fracas.rules.nimble import tables
from fracas.rules.nimble.importer.phrases import (
    SheetFields,
    UnsupportedClauseError,
    add_test,
    normalize_noun,
    quote_name,
    require,
)
from fracas.rules.nimble.sheet import parse_level_in_twelfths

STEP_KEYS = ("on_hit", "on_miss", "one_of", "do")
FORMULA_KEYWORDS = {"and", "or", "not", "is", "my", "of", "max", "it", "self", "target"}
MAX_ABILITY_COUNT = 200


def iter_nested_fields(fields: SheetFields) -> Iterator[SheetFields]:
    """Yield `fields` and its steps, at any depth."""
    yield fields
    for key in STEP_KEYS:
        for step in fields.get(key, ()):
            yield from iter_nested_fields(step)


def normalize_title(title: str) -> str:
    return re.sub(r" ?\(.*|^[0-9]\. ", "", title).casefold().strip(" .!")


class MonsterBuilder:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.sheet = draft.sheet
        name_words = re.findall(r"[\w'-]+", draft.sheet["name"])
        self.self_names = {
            normalize_noun(form) for word in name_words for form in (word, word.partition("'")[0])
        }
        # The abilities made from each feature, by its normalized title.
        self.abilities_by_title: dict[str, list[SheetFields]] = {}
        # The step that inflicts each condition that the stat block defines, by lowercase name.
        self.custom_conditions: dict[str, SheetFields] = {}
        self.action_titles: list[str] = []
        # The free move that comes with an action: (title, mode, distance).
        self.action_moves: list[tuple[str, str, int]] = []
        # The actions that have become steps of another ability, by title.
        self.converted_steps: dict[str, SheetFields] = {}
        self.escape_dc = 0

    def list_abilities(self) -> list[SheetFields]:
        return [*self.sheet["attacks"], *self.sheet.get("abilities", ())]

    def list_actions(self) -> list[SheetFields]:
        return [
            ability
            for title in self.action_titles
            for ability in self.abilities_by_title.get(title, ())
            if "when" not in ability
        ]

    def add_ability(self, title: str, ability: SheetFields) -> SheetFields:
        """Add `ability`, which comes from the feature `title`, as an attack or an ability."""
        is_attack = (
            "damage" in ability
            and not ability.keys() & {"when", "half"}
            and ability.get("attack_roll") is not False
        )
        self.abilities_by_title.setdefault(normalize_title(title), []).append(ability)
        return self.draft.add("attacks" if is_attack else "abilities", ability)

    def remove_ability(self, ability: SheetFields) -> None:
        lists = (self.sheet["attacks"], self.sheet.get("abilities", []))
        for abilities in (*lists, *self.abilities_by_title.values()):
            abilities[:] = [other for other in abilities if other is not ability]

    def require_abilities(self, title: str) -> list[SheetFields]:
        """Return the played abilities of the feature `title`. Decline the clause without any."""
        abilities = self.abilities_by_title.get(normalize_title(title), [])
        require(
            abilities
            and not all(ability.keys() <= {"name", "target", "note"} for ability in abilities)
        )
        return abilities

    def require_action_filter(self, title: str) -> str:
        """Return the formula that matches the action `title`, which may be converted later."""
        if normalize_title(title) not in self.action_titles:
            raise UnsupportedClauseError
        return quote_name(normalize_title(title))

    def tag_referenced_actions(self) -> None:
        """Tag each action whose name differs from the title by which a filter refers to it."""
        filters = " ".join(
            str(fields.get(key, ""))
            for ability in self.list_abilities()
            for step in iter_nested_fields(ability)
            for fields in (step, *ensure_effects(step))
            for key in ("grants", "forbids", "if")
        )
        for title in self.action_titles:
            for ability in self.abilities_by_title.get(title, ()):
                is_renamed = ability["name"].casefold() != title and "when" not in ability
                if is_renamed and quote_name(title) in filters:
                    ability["tags"] = list(dict.fromkeys([*ability.get("tags", ()), title]))

    def add_pool(self, title: str, suffix: str, **fields: Any) -> str:
        """Declare a pool named after `title`, unless it exists. Return its name."""
        words = re.findall("[a-z]+", title.lower())
        name = " ".join([*[word for word in words if word not in FORMULA_KEYWORDS][:3], suffix])
        pools = self.sheet.setdefault("pools", [])
        if all(pool["name"] != name.strip() for pool in pools):
            pools.append({"name": name.strip(), **fields})
        return name.strip()

    def convert_uses_to_pool(self, title: str) -> tuple[str, int]:
        """Count the uses of `title` in a pool, which can be refilled. Return its name and size."""
        abilities = [ability for ability in self.require_abilities(title) if "when" not in ability]
        for ability in abilities:
            if use_count := ability.pop("per_encounter", 0):
                pool_name = self.add_pool(title, "uses", max=use_count, refill="fight")
                ability["spend"] = {pool_name: 1}
        require(abilities and "spend" in abilities[0])
        [pool_name] = abilities[0]["spend"]
        return pool_name, next(
            pool["max"] for pool in self.sheet["pools"] if pool["name"] == pool_name
        )

    def add_phase_variants(
        self, phase: str, abilities: list[SheetFields], change: Callable[[SheetFields], None]
    ) -> None:
        """Replace each of `abilities` that `change` alters with a changed copy during `phase`."""
        require(len(self.list_abilities()) < MAX_ABILITY_COUNT)
        is_changed = False
        for ability in list(abilities):
            requirement = ability.get("requires", "")
            variant = deepcopy(ability)
            change(variant)
            if variant == ability or re.search(f"not (?:{phase}|bloodied)", requirement):
                continue
            is_changed = True
            if ability["name"].endswith(f"({phase})"):
                ability.clear()
                ability.update(variant)
                continue
            title = next(
                title
                for title, members in self.abilities_by_title.items()
                if any(member is ability for member in members)
            )
            if "per_encounter" in ability and "when" not in ability:
                self.convert_uses_to_pool(title)
                del variant["per_encounter"]
                variant["spend"] = ability["spend"]
            add_test(ability, "requires", f"not {phase}")
            add_test(variant, "requires", phase)
            base_name = ability["name"].removesuffix(" (bloodied)")
            if any(other.get("only_with") == base_name for other in self.list_abilities()):
                variant["tags"] = [base_name.casefold()]
            self.add_ability(title, variant | {"name": f"{base_name[:60]} ({phase})"})
        require(is_changed)

    def get_default_dc(self) -> int:
        """Return the first DC of the monster's abilities, else that of its level."""
        for ability in self.list_abilities():
            for fields in iter_nested_fields(ability):
                if isinstance(fields.get("dc"), int):
                    return int(fields["dc"])
        level = parse_level_in_twelfths(str(self.sheet.get("level", 1)))
        level_stats = tables.MONSTER_STATS_BY_LEVEL.get(min(level, 240))
        return level_stats.dc if level_stats else 10

    def get_armor_change(self, grade: str) -> int:
        """Return the number of grades from the monster's own armor to `grade`."""
        require(self.sheet["armor"] in tables.ARMOR_GRADES)
        grades = tables.ARMOR_GRADES
        return grades.index(grade.lower()) - grades.index(self.sheet["armor"])

    def find_summoning_step(self, minion_name: str) -> SheetFields | None:
        for ability in self.list_abilities():
            for step in iter_nested_fields(ability):
                if "summons" in step and step["summons"][0]["name"] == minion_name:
                    return step
        return None

    def find_first_roll(self) -> re.Match[str] | None:
        """Return the die size and the bonus of the first attack, as groups 1 and 2."""
        damage = self.sheet["attacks"][0]["damage"] if self.sheet["attacks"] else ""
        return re.match(r"[0-9]*d([0-9]+)(?:\+([0-9]+)$)?", str(damage))

    def select_minion_die(self, minion_name: str) -> str:
        """Return a die for a minion whose size the text omits: that of the monster's attack."""
        roll = self.find_first_roll()
        die = f"d{roll[1] if roll else 4}"
        self.add_remark(f"{minion_name}: its size is not given, so {die} is used")
        return die

    def require_damage_bonus(self) -> int:
        """Return the value of X in a family's trait, which is the bonus of the monster's attack."""
        roll = self.find_first_roll()
        require(roll)
        bonus = int(roll[2] or 0) if roll else 0
        self.add_remark(f"X is not given, so its damage bonus ({bonus}) is used")
        return bonus

    def add_remark(self, remark: str) -> None:
        if remark not in self.draft.remarks:
            self.draft.remarks.append(remark)


def ensure_effects(fields: SheetFields) -> list[SheetFields]:
    effect = fields.get("effect", [])
    return effect if isinstance(effect, list) else [effect]
