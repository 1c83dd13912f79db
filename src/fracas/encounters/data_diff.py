"""Compares versions of a document's plain data: matches list items, and reapplies changes."""

import json
from collections import defaultdict, deque
from collections.abc import Sequence
from typing import Any

# An edited item is compared with at most this many unmatched items on either side of it.
MAX_MATCH_DISTANCE = 20


def match_list_items(old_items: Sequence[Any], new_items: Sequence[Any]) -> list[int | None]:
    """Return the index in `old_items` of each of `new_items`, or None for an added item."""
    matches: list[int | None] = [None] * len(new_items)
    old_indices, new_indices = deque(range(len(old_items))), deque(range(len(new_items)))
    # Match the common prefix and suffix first, so that equal items are not exchanged.
    for end in (0, -1):
        while old_indices and new_indices:
            if old_items[old_indices[end]] != new_items[new_indices[end]]:
                break
            matches[new_indices[end]] = old_indices[end]
            del old_indices[end], new_indices[end]
    for compute_key in (serialize_with_sorted_keys, get_item_name):
        indices_by_key: defaultdict[str, deque[int]] = defaultdict(deque)
        for old_index in old_indices:
            indices_by_key[compute_key(old_items[old_index])].append(old_index)
        for new_index in new_indices:
            if (key := compute_key(new_items[new_index])) and indices_by_key[key]:
                matches[new_index] = indices_by_key[key].popleft()
        old_indices = deque(sorted(set(old_indices).difference(matches)))
        new_indices = deque(index for index in new_indices if matches[index] is None)

    candidates, unmatched_indices = [], list(old_indices)
    for rank, new_index in enumerate(new_indices):
        first_rank = max(0, rank - MAX_MATCH_DISTANCE)
        for old_index in unmatched_indices[first_rank : rank + MAX_MATCH_DISTANCE]:
            similarity = compute_similarity(old_items[old_index], new_items[new_index])
            is_replacement = similarity == 0 and get_item_name(old_items[old_index])
            if similarity > 0.5 or (old_index == new_index and not is_replacement):
                candidates.append((-similarity, abs(old_index - new_index), old_index, new_index))
    available_indices = set(old_indices)
    for *_, old_index, new_index in sorted(candidates):
        if matches[new_index] is None and old_index in available_indices:
            matches[new_index] = old_index
            available_indices.remove(old_index)
    return matches


def serialize_with_sorted_keys(item: Any) -> str:
    return json.dumps(item, sort_keys=True)


def get_item_name(item: Any) -> str:
    name = (item.get("name") or item.get("use")) if isinstance(item, dict) else item
    return name if isinstance(name, str) else ""


def compute_similarity(old_item: Any, new_item: Any) -> float:
    """Return the share of equal fields other than the name, or 0.5 if there are no such fields."""
    if not isinstance(old_item, dict) or not isinstance(new_item, dict):
        return 0.5 if type(old_item) is type(new_item) else 0
    keys = (old_item.keys() | new_item.keys()) - {"name"}
    if not keys:
        return 0.5
    return sum(old_item.get(key) == new_item.get(key) for key in keys) / len(keys)


def merge_changes_into_source(source: Any, before: Any, after: Any) -> Any:
    """Apply the changes from `before` to `after` to `source`, a shorthand form of `before`."""
    if before == after:
        return source
    if isinstance(before, dict) and isinstance(after, dict):
        if isinstance(source, dict):
            changed_fields = {
                key: merge_changes_into_source(source.get(key), before[key], value)
                if key in before
                else value
                for key, value in after.items()
                if key in source or key not in before or before[key] != value
            }
            return changed_fields | {
                key: value
                for key, value in source.items()
                if key not in before and key not in after
            }
        if isinstance(source, str) and len(before) == 1 and before.keys() == after.keys():
            # `source` abbreviates a mapping with one field.
            (old_value,), (new_value,) = before.values(), after.values()
            is_abbreviation = "".join(source.split()) == "".join(str(old_value).split())
            if is_abbreviation and isinstance(new_value, str):
                return new_value
    if isinstance(before, list) and isinstance(after, list):
        source_items = source if isinstance(source, list) else [source]
        if source is not None and len(source_items) == len(before):
            items = [
                item
                if index is None
                else merge_changes_into_source(source_items[index], before[index], item)
                for index, item in zip(match_list_items(before, after), after, strict=True)
            ]
            is_unwrapped = source is not source_items and len(items) == 1
            return items[0] if is_unwrapped and type(items[0]) is type(source) else items
    return after
