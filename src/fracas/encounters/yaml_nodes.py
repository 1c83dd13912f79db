"""Parses YAML or JSON into a syntax tree whose nodes record their offsets in the source text."""

import re
from bisect import bisect_right
from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from fracas.encounters.source_locations import ValidationErrors
from fracas.encounters.yaml_reader import (
    SURROGATE_PAIR_PATTERN,
    YamlReader,
    merge_surrogate_escapes,
    normalize_field_name,
)

# Mappings keyed by squares, where a later key wins. As `OrderedDict`, they compare by order.
ORDERED_FIELDS = ("dc", "portals")
# Whitespace, comments and anchors.
TRIVIA_PATTERN = re.compile(r"(?:\s+|#[^\r\n]*|&[\w-]+)*")
SURROGATE_MERGE_LENGTH_DIFFERENCE = len(r"\ud83d\ude00") - len(r"\U0001f600")


@dataclass(slots=True)
class YamlNode:
    value: Any
    # The span of the content, which excludes the anchor and trailing comments.
    start: int
    end: int
    # "block" or "flow" for a collection, "*" for an alias, or the scalar's quote or indicator.
    style: str
    anchor: str | None
    entries: list["YamlCollectionEntry"]
    # Whether the subtree has an anchor or an alias.
    has_references: bool


@dataclass(slots=True)
class YamlCollectionEntry:
    """A field of a mapping, or an item of a sequence."""

    # The offset of the key, the dash, or the item of a flow sequence.
    start: int
    key: YamlNode | None
    node: YamlNode


def parse_node_tree(text: str, file: Path) -> YamlNode:
    """Return the root node of `text`, which must be a document that `parse_yaml` accepts."""
    reader = NodeReader(text, file)
    reader.read_document()
    return next(node for _, node in reader.siblings if node.value is not None)


class NodeReader(YamlReader):
    def __init__(self, text: str, file: Path) -> None:
        self.text = text
        content = text.replace("\u00a0", " ").encode()
        super().__init__(
            file,
            SURROGATE_PAIR_PATTERN.sub(merge_surrogate_escapes, content),
            ValidationErrors(file),
            line_offset=0,
            ignores_tags=False,
        )
        self.events = self.track_events(self.events)
        self.last_event: Any = None
        # The finished children of the current collection, each with its offset including anchors.
        self.siblings: list[tuple[int, YamlNode]] = []
        matches = SURROGATE_PAIR_PATTERN.finditer(text.encode("ascii", "replace"))
        self.merged_escape_ends = [
            match.end() - SURROGATE_MERGE_LENGTH_DIFFERENCE * count
            for count, match in enumerate(matches, 1)
        ]

    def track_events(self, events: Iterator[Any]) -> Iterator[Any]:
        for event in events:
            self.last_event = event
            yield event

    def convert_mark_to_offset(self, mark: Any) -> int:
        """Convert the parser's `mark` to an offset in `text`, whose escapes are not merged."""
        index: int = mark.index
        merge_count = bisect_right(self.merged_escape_ends, index)
        return index + SURROGATE_MERGE_LENGTH_DIFFERENCE * merge_count

    def read_value(self, event: Any, depth: int) -> Any:
        siblings, self.siblings = self.siblings, []
        value = super().read_value(event, depth)
        children, self.siblings = self.siblings, siblings
        start, end = (
            self.convert_mark_to_offset(event.start_mark),
            self.convert_mark_to_offset(self.last_event.end_mark),
        )
        node = YamlNode(value, start, end, "*", event.anchor, [], bool(event.anchor))
        if event.anchor:
            node.start = min(skip_whitespace_and_comments(self.text, start), end)
        if isinstance(event, yaml.ScalarEvent):
            node.style = event.style or ""
            if node.style in ("|", ">"):
                source = self.text[node.start : end]
                keeps_blank_lines = "+" in source.split(maxsplit=1)[0]
                trimmed = (
                    re.sub(r"(\r\n?|\n)\Z", "", source) if keeps_blank_lines else source.rstrip()
                )
                node.end = node.start + len(trimmed)
        elif not isinstance(event, yaml.AliasEvent):
            node.style = "flow" if event.flow_style else "block"
            self.attach_child_nodes(node, children)
        siblings.append((start, node))
        return value

    def attach_child_nodes(self, node: YamlNode, children: list[tuple[int, YamlNode]]) -> None:
        node.has_references |= any(child.has_references for _, child in children)
        if isinstance(node.value, dict):
            pairs = zip(children[::2], children[1::2], strict=True)
            node.entries = [
                YamlCollectionEntry(start, key, child) for (start, key), (_, child) in pairs
            ]
            for entry in node.entries:
                if (name := get_field_name(entry)) in ORDERED_FIELDS and entry.node.entries:
                    node.value[name] = entry.node.value = wrap_ordered_field(name, entry.node.value)
        else:
            previous_end = node.start
            for start, child in children:
                if node.style == "block":
                    start, previous_end = (
                        skip_whitespace_and_comments(self.text, previous_end),
                        child.end,
                    )
                if child.value is not None:
                    node.entries.append(YamlCollectionEntry(start, None, child))
        if node.style == "block":
            node.end = children[-1][1].end


def get_field_name(entry: YamlCollectionEntry) -> str | None:
    return normalize_field_name(entry.key.value) if entry.key else None


def wrap_ordered_field(field_name: str | None, value: Any) -> Any:
    is_ordered = field_name in ORDERED_FIELDS and isinstance(value, dict)
    return OrderedDict(value) if is_ordered else value


def skip_whitespace_and_comments(text: str, offset: int) -> int:
    match = TRIVIA_PATTERN.match(text, offset)
    return match.end() if match else offset
