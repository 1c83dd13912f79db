"""Resolves `_copy`, by which a 5etools creature is defined as changes to another."""

import json
import re
from typing import Any

from fracas.importers.values import (
    MAX_FEATURE_COUNT,
    convert_to_single_line,
    convert_to_text,
    ensure_list,
    normalize_key,
    normalize_mapping,
    normalize_mapping_list,
)

# Raw entries, keyed by (collection, name, source).
EntryIndex = dict[tuple[str, str, str], dict[str, Any]]

MAX_COPY_DEPTH = 10
MAX_COPIED_LENGTH = 200_000
TEXT_KEYS = (
    "trait",
    "action",
    "bonus",
    "reaction",
    "legendary",
    "mythic",
    "spellcasting",
    "variant",
    "legendaryheader",
)
# A creature inherits these only if `_preserve` names them.
UNINHERITED_KEYS = ("legendarygroup", "variant", "versions")
# A pattern from a file could take exponential time, so only literal text is replaced.
REGEX_SYNTAX_PATTERN = re.compile(r"[\\^$*+?()\[\]{}|]")
TAG_SPLIT_PATTERN = re.compile(r"(\{@[^{}]*+\})")


def build_entry_key(collection: str, reference: Any) -> tuple[str, str, str]:
    fields = normalize_mapping(reference)
    name, source = (str(fields.get(key, ""))[:200].casefold() for key in ("name", "source"))
    return collection, name, source


def resolve_copy(
    collection: str, entry: dict[str, Any], index: EntryIndex, depth: int = 0
) -> tuple[dict[str, Any], list[str]]:
    """Return the fields of `entry` merged over its base, and the changes that were not applied."""
    fields = normalize_mapping(entry)
    copy = normalize_mapping(fields.pop("copy", None))
    if not copy:
        return fields, []
    if depth == MAX_COPY_DEPTH:
        raise ValueError(f"it is a copy of itself, or of more than {MAX_COPY_DEPTH} others in turn")
    if (base_entry := index.get(build_entry_key(collection, copy))) is None:
        name, source = (convert_to_single_line(copy.get(key))[:80] for key in ("name", "source"))
        raise ValueError(
            f"it is a copy of '{name}' from {source}; import the file that has that with it"
        )
    base, unapplied_changes = resolve_copy(collection, base_entry, index, depth + 1)
    preserved_keys = normalize_mapping(copy.get("preserve"))
    removed_keys = {normalize_key(key) for key, value in entry.items() if value is None}
    if "*" not in preserved_keys:
        removed_keys |= set(UNINHERITED_KEYS) - preserved_keys.keys()
    fields = {key: value for key, value in base.items() if key not in removed_keys} | fields
    for template in normalize_mapping_list(copy.get("templates", copy.get("trait"))):
        unapplied_changes.append(f"the template {convert_to_single_line(template.get('name'))}")
    changes = [
        (target, change)
        for target, target_changes in normalize_mapping(copy.get("mod")).items()
        for change in ensure_list(target_changes)
    ]
    if len(changes) > MAX_FEATURE_COUNT:
        raise ValueError(f"_copy has more than {MAX_FEATURE_COUNT} changes")
    # Changes to every text come last, so that they also apply to added entries.
    for target, change in sorted(changes, key=lambda pair: pair[0] == "*"):
        keys = [key for key in TEXT_KEYS if key in fields] if target == "*" else [target]
        results = [try_apply_change(fields, key, change) for key in keys]
        if not all(results):
            unapplied_changes.append(f"{target} {convert_to_single_line(change)}".strip())
        if len(json.dumps(fields)) > MAX_COPIED_LENGTH:
            raise ValueError(f"_copy gives it more than {MAX_COPIED_LENGTH:,} characters")
    return fields, unapplied_changes


def try_apply_change(fields: dict[str, Any], key: str, raw_change: Any) -> bool:
    """Replace `fields[key]` according to `raw_change`, and return whether its mode is supported."""
    if raw_change == "remove":
        fields.pop(key, None)
        return True
    change = normalize_mapping(raw_change)
    mode = change.get("mode")
    elements, new_elements = ensure_list(fields.get(key)), ensure_list(change.get("items"))
    if mode == "replaceTxt":
        old_text, new_text = (convert_to_text(change.get(name)) for name in ("replace", "with"))
        if not old_text or REGEX_SYNTAX_PATTERN.search(old_text):
            return False
        pattern = re.compile(re.escape(old_text), re.I * ("i" in str(change.get("flags", ""))))
        fields[key] = replace_text(fields.get(key), pattern, new_text[:200])
    elif mode in ("appendArr", "appendIfNotExistsArr"):
        fields[key] = elements + [
            element
            for element in new_elements[:MAX_FEATURE_COUNT]
            if mode == "appendArr" or element not in elements
        ]
    elif mode in ("prependArr", "insertArr"):
        position = change["index"] if isinstance(change.get("index"), int) else 0
        position = len(elements) if position == -1 else position
        fields[key] = elements[:position] + new_elements + elements[position:]
    elif mode == "removeArr":
        names = set(map(get_element_name, [*ensure_list(change.get("names")), *new_elements]))
        fields[key] = [element for element in elements if get_element_name(element) not in names]
    elif mode in ("replaceArr", "replaceOrAppendArr"):
        element_names = list(map(get_element_name, elements))
        name = get_element_name(change.get("replace"))
        if name not in element_names and (
            mode == "replaceArr" or not isinstance(change.get("replace"), str)
        ):
            return False
        position = element_names.index(name) if name in element_names else len(elements)
        fields[key] = elements[:position] + new_elements + elements[position + 1 :]
    else:
        return False
    return True


def get_element_name(element: Any) -> str:
    return convert_to_single_line(element.get("name") if isinstance(element, dict) else element)


def replace_text(value: Any, pattern: re.Pattern[str], new_text: str) -> Any:
    """Replace `pattern` in the prose of `value`, but not in names or inside {@tags}."""
    if isinstance(value, list):
        return [replace_text(element, pattern, new_text) for element in value]
    if isinstance(value, dict):
        return {
            key: replace_text(nested, pattern, new_text)
            if key.casefold().endswith(("entries", "entry", "items"))
            else nested
            for key, nested in value.items()
        }
    if not isinstance(value, str):
        return value
    return convert_to_text(
        "".join(
            part if part.startswith("{@") else pattern.sub(lambda _: new_text, part)
            for part in TAG_SPLIT_PATTERN.split(value)
        )
    )
