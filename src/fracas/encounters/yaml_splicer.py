"""Renders new data into the text of a document, reusing the text of everything unchanged."""

import re
from collections import OrderedDict
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from fracas.encounters.data_diff import match_list_items
from fracas.encounters.yaml_formatter import (
    YamlFormatter,
    find_line_start,
    find_style_template,
    format_square_key,
    get_column,
)
from fracas.encounters.yaml_nodes import (
    YamlCollectionEntry,
    YamlNode,
    get_field_name,
    parse_node_tree,
    skip_whitespace_and_comments,
)

MERGE_KEY = "<<"
LINE_PATTERN = re.compile(r"[^\r\n]*(?:\r\n?|\n)")
COMMENT_PATTERN = re.compile(r"(?:[^\S\r\n]*#[^\r\n]*)?")
FIRST_CONTENT_LINE_PATTERN = re.compile(r"(?<![^\r\n])[^\S\r\n]*[^\s#]")
COMMA_PATTERN = re.compile(r"\A *+((?:\s|#[^\r\n]*+)*+),")


@dataclass(slots=True)
class PlannedEntry:
    """An entry of an edited collection. `index` is its index in the original, or None if new."""

    index: int | None
    key: str | None
    value: Any


@dataclass(slots=True)
class LineSpan:
    """The lines of a block entry: the comments above it, its content, and deeper comments below."""

    start: int
    end: int


class YamlSplicer:
    def __init__(self, text: str, file: Path, adds_final_newline: bool) -> None:
        self.root = parse_node_tree(text, file)
        self.formatter = YamlFormatter(text, self.root)
        self.newline = self.formatter.newline
        self.lacks_final_newline = not text.endswith(("\r", "\n"))
        self.text = text + self.newline if self.lacks_final_newline else text
        if adds_final_newline:
            self.root, self.lacks_final_newline = parse_node_tree(self.text, file), False
        # The value of each anchor in the text rendered so far.
        self.anchors: dict[str | None, Any] = {}

    def render_document(self, data: Any) -> str:
        root, text = self.root, self.text
        if root.style == "block" and can_edit_collection_in_place(root, data):
            # The comments above the first field describe the file, not the field.
            start = find_line_start(text, root.start) if isinstance(data, dict) else 0
            text = text[:start] + self.render_block_collection(
                root, data, LineSpan(start, len(text))
            )
        else:
            text = text[: root.start] + self.render_inline_node(root, data, True) + text[root.end :]
        return text.removesuffix(self.newline) if self.lacks_final_newline else text

    def is_node_unchanged(self, node: YamlNode, value: Any) -> bool:
        if node.style == "*":
            return node.anchor in self.anchors and self.anchors[node.anchor] == value
        return not (node.entries and node.has_references) and node.value == value

    def record_anchor(self, node: YamlNode, value: Any) -> None:
        if node.anchor and node.style != "*":
            self.anchors[node.anchor] = value

    def plan_collection_edits(self, node: YamlNode, value: Any) -> list[PlannedEntry]:
        if isinstance(value, list):
            indices = match_list_items(node.value, value)
            return [PlannedEntry(i, None, item) for i, item in zip(indices, value, strict=True)]
        if isinstance(value, OrderedDict):
            indices_by_key = {get_field_name(entry): i for i, entry in enumerate(node.entries)}
            return [
                PlannedEntry(indices_by_key.get(key), format_square_key(key), value[key])
                for key in value
            ]
        plan, inherited_fields = [], {}
        for index, entry in enumerate(node.entries):
            key = get_field_name(entry)
            if key == MERGE_KEY:
                merged_value = self.resolve_aliases(entry.node)
                sources = merged_value if isinstance(merged_value, list) else [merged_value]
                # A merge is dropped if its anchor is gone, or if it would restore a removed field.
                if all(isinstance(item, dict) and item.keys() <= value.keys() for item in sources):
                    plan.append(PlannedEntry(index, key, merged_value))
                    for source in reversed(sources):
                        inherited_fields.update(source)
            elif key in value:
                plan.append(PlannedEntry(index, key, value[key]))
        # A new field follows the field that precedes it in `value`, or goes last if it is last.
        planned_keys = {planned.key for planned in plan}
        new_entries: dict[str | None, list[PlannedEntry]] = {}
        pending_entries: list[PlannedEntry] = []
        previous_key = None
        for key, child in value.items():
            if key in planned_keys:
                new_entries[previous_key], pending_entries, previous_key = pending_entries, [], key
            elif key not in inherited_fields or inherited_fields[key] != child:
                pending_entries.append(PlannedEntry(None, key, child))
        ordered_plan = new_entries.get(None, [])
        for planned in plan:
            ordered_plan += [planned, *new_entries.get(planned.key, [])]
        return ordered_plan + pending_entries

    def resolve_aliases(self, node: YamlNode) -> Any:
        if node.style == "*":
            return self.anchors.get(node.anchor)
        if isinstance(node.value, list):
            return [self.resolve_aliases(entry.node) for entry in node.entries]
        return node.value

    def find_line_end(self, offset: int) -> int:
        match = LINE_PATTERN.match(self.text, offset)
        return match.end() if match else offset

    def get_comment_at_offset(self, offset: int) -> str:
        match = COMMENT_PATTERN.match(self.text, offset)
        return match[0] if match else ""

    def find_line_spans(self, node: YamlNode, bounds: LineSpan) -> list[LineSpan]:
        text, spans = self.text, []
        column, lower_bound = get_column(text, node.start), bounds.start
        for entry in node.entries:
            start = find_line_start(text, entry.start)
            while start > lower_bound:
                line_start = find_line_start(text, start - (2 if text[start - 2] == "\r" else 1))
                if line_start < lower_bound or not text[line_start:start].lstrip().startswith("#"):
                    break
                start = line_start
            end = self.find_line_end(entry.node.end)
            while (
                end < bounds.end and (comment := self.get_comment_at_offset(end)).find("#") > column
            ):
                end = self.find_line_end(end + len(comment))
            spans.append(LineSpan(start, end))
            lower_bound = end
        return spans

    def render_block_collection(self, node: YamlNode, value: Any, bounds: LineSpan) -> str:
        """Return the lines within `bounds`, which contain the block collection `node`."""
        text, column = self.text, get_column(self.text, node.start)
        # In `- name: x`, the first entry shares its line with the dash of the parent.
        prefix = text[node.start - column : node.start]
        is_compact = bool(prefix.strip())
        spans = self.find_line_spans(
            node, LineSpan(node.start - column, bounds.end) if is_compact else bounds
        )
        # Blank lines, and comments that a blank line separates from the next entry.
        gaps = ["", *(text[above.end : below.start] for above, below in pairwise(spans))]
        is_spaced = isinstance(value, list) and len(gaps) > 1 and all(gaps[1:])
        default_gap = self.newline if is_spaced else ""
        plan = self.plan_collection_edits(node, value)
        kept_indices = {planned.index for planned in plan}
        orphaned_gap = ""
        for index, gap in enumerate(gaps):
            if index in kept_indices:
                gaps[index] = orphaned_gap + gap if gap.strip() else orphaned_gap or gap
                orphaned_gap = ""
            elif gap.strip():
                orphaned_gap += gap

        parts: list[str] = []
        for planned in plan:
            gap = gaps[planned.index] if planned.index else default_gap
            if planned.index is None:
                key_text = self.formatter.format_key(planned.key, False)
                template = find_style_template(node, planned.key)
                lines = self.formatter.format_block_entry(key_text, planned.value, template, column)
                source = self.newline.join([*lines, ""])
            else:
                entry, span = node.entries[planned.index], spans[planned.index]
                source = self.render_block_entry(entry, planned.value, span)
                if is_compact and planned.index == 0:
                    source = replace_first_line_prefix(source, " " * column)
            parts += [gap if parts or gap.strip() else "", source]
        content = "".join(parts) + orphaned_gap
        if is_compact:
            content = replace_first_line_prefix(content, prefix)
        self.record_anchor(node, value)
        return text[bounds.start : spans[0].start] + content + text[spans[-1].end : bounds.end]

    def render_block_entry(self, entry: YamlCollectionEntry, value: Any, span: LineSpan) -> str:
        text, node = self.text, entry.node
        if self.is_node_unchanged(node, value):
            self.record_anchor(node, value)
            return text[span.start : span.end]
        if node.style == "block" and can_edit_collection_in_place(node, value):
            return self.render_block_collection(node, value, span)
        column = get_column(text, entry.start)
        head_end = (
            skip_whitespace_and_comments(text, entry.key.end) if entry.key else entry.start
        ) + 1
        key_text = text[entry.start : head_end] + " " if entry.key else None
        lines = self.formatter.format_block_entry(key_text, value, node, column)
        is_inline = node.style not in ("block", "|", ">") and node.start < node.end
        if is_inline and (len(lines) == 1 or can_edit_collection_in_place(node, value)):
            is_compact_block = not entry.key and not self.formatter.should_format_inline(
                value, node
            )
            if not is_compact_block or can_edit_collection_in_place(node, value):
                source = self.render_inline_node(node, value, is_in_flow=False)
                return text[span.start : node.start] + source + text[node.end : span.end]
        if node.style in ("|", ">"):
            comment = self.get_comment_at_offset(
                node.start + len(text[node.start : node.end].split()[0])
            )
        else:
            comment = self.get_comment_at_offset(head_end)
            if is_inline:
                comment += self.get_comment_at_offset(node.end)
        lines[0] = lines[0][column:] + comment
        # Below a literal scalar, an indented comment would become part of its value.
        following_lines = text[self.find_line_end(node.end) : span.end]
        if len(lines) > 1:
            following_lines = re.sub(r"(?<![^\r\n])[^\S\r\n]+", " " * column, following_lines)
        return text[span.start : entry.start] + self.newline.join([*lines, following_lines])

    def render_inline_node(self, node: YamlNode, value: Any, is_in_flow: bool) -> str:
        """Return the replacement for the scalar, alias or flow collection `node`."""
        if self.is_node_unchanged(node, value):
            source = self.text[node.start : node.end]
        elif can_edit_collection_in_place(node, value) and self.text[node.start] in "[{":
            source = self.render_flow_collection(node, value)
        else:
            source = self.formatter.format_inline_value(value, node, is_in_flow)
        self.record_anchor(node, value)
        return source

    def render_flow_entry(self, entry: YamlCollectionEntry, value: Any) -> str:
        node = entry.node
        if entry.key and node.start == node.end and value is not None:
            key_text = self.text[entry.start : entry.key.end]
            return f"{key_text}: {self.formatter.format_inline_value(value, None)}"
        return self.text[entry.start : node.start] + self.render_inline_node(node, value, True)

    def render_flow_collection(self, node: YamlNode, value: Any) -> str:
        text, entries, plan = self.text, node.entries, self.plan_collection_edits(node, value)
        gap_starts = [node.start + 1, *(entry.node.end for entry in entries)]
        gap_ends = [*(entry.start for entry in entries), node.end - 1]
        gaps = [text[start:end] for start, end in zip(gap_starts, gap_ends, strict=True)]
        if [planned.index for planned in plan] == list(range(len(entries))):
            content = "".join(
                gap + self.render_flow_entry(entry, planned.value)
                for gap, entry, planned in zip(gaps, entries, plan, strict=False)
            )
            return text[node.start] + content + gaps[-1] + text[node.end - 1]

        # Split each gap into the previous entry's comment and the text that leads the next entry.
        has_trailing_comma = bool(COMMA_PATTERN.match(gaps[-1]))
        comments, leads = [], []
        for gap in gaps:
            remainder = COMMA_PATTERN.sub(r"\1", gap)
            comment = match[0] if (match := COMMENT_PATTERN.match(remainder)) else ""
            comments.append(comment)
            leads.append(remainder[len(comment) :])
        line_start = find_line_start(text, entries[-1].start)
        indent = re.split(r"\S", text[line_start : entries[-1].start], maxsplit=1)[0]
        line_break = self.newline + indent
        is_multiline = self.newline in leads[-2]
        separator = line_break if is_multiline else leads[1] if len(entries) > 1 else " "
        separator = " " if separator.strip() else separator
        opening = line_break if self.newline in leads[0] else "" if leads[0].strip() else leads[0]
        closing_indent = leads[-1].rpartition(self.newline)[2]
        indent_step = indent.removeprefix(closing_indent) if is_multiline else ""

        parts, comment = [text[node.start]], comments[0]
        for position, planned in enumerate(plan):
            lead = separator if position else opening
            if planned.index is None:
                template = find_style_template(node, planned.key)
                source = self.formatter.format_key(
                    planned.key, True
                ) + self.formatter.format_flow_value(planned.value, template, indent, indent_step)
            else:
                source = self.render_flow_entry(entries[planned.index], planned.value)
                if "#" in leads[planned.index] or bool(position) == bool(planned.index):
                    lead = leads[planned.index]
            if comment and not lead.startswith(self.newline):
                lead = line_break
            parts += ["," if position else "", comment, lead, source]
            comment = "" if planned.index is None else comments[planned.index + 1]
        closing = line_break if comment and not leads[-1].startswith(self.newline) else leads[-1]
        return "".join([*parts, "," * has_trailing_comma, comment, closing, text[node.end - 1]])


def can_edit_collection_in_place(node: YamlNode, value: Any) -> bool:
    """Return whether `node` and `value` are nonempty collections of the same type."""
    value_type = dict if isinstance(node.value, dict) else list
    return bool(node.entries and value and isinstance(value, value_type))


def replace_first_line_prefix(lines: str, prefix: str) -> str:
    """Overwrite the start of the first of `lines` that is not blank or a comment with `prefix`."""
    match = FIRST_CONTENT_LINE_PATTERN.search(lines)
    start = match.start() if match else 0
    return lines[:start] + prefix + lines[start + len(prefix) :]
