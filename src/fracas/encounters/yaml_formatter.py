"""Formats new values in the style of an existing YAML or JSON document."""

import json
import re
from collections import OrderedDict
from collections.abc import Iterator
from typing import Any

from fracas.encounters.yaml_nodes import YamlNode, get_field_name
from fracas.encounters.yaml_reader import NULL_SCALARS

DEFAULT_INDENT_WIDTH = 2
MAX_FLOW_LENGTH = 100
JSON_LITERAL_PATTERN = re.compile(r"true|false|-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?")
NEEDS_QUOTES_PATTERN = re.compile(r"""^[\s?:,\[\]{}#&*!|>'"%@`]|^-(?!\w)|^\.\.\.|: | #|[ :]$""")
FLOW_INDICATOR_PATTERN = re.compile(r"[,\[\]{}:?]")
# Characters that YAML forbids or treats as line breaks, or that the reader replaces.
UNPRINTABLE_PATTERN = re.compile("[\x00-\x1f\x7f-\xa0\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")


def find_line_start(text: str, offset: int) -> int:
    start = text.rfind("\n", 0, offset) + 1
    return max(start, text.rfind("\r", start, offset) + 1)


def get_column(text: str, offset: int) -> int:
    return offset - find_line_start(text, offset)


def find_style_template(parent: YamlNode | None, key: str | None) -> YamlNode | None:
    """Return the child of `parent` whose style a new field `key`, or a new item, should copy."""
    entries = reversed(parent.entries) if parent else ()
    return next((entry.node for entry in entries if get_field_name(entry) == key), None)


def format_square_key(key: str) -> str:
    return key.replace("_", " ").upper()


def list_key_value_pairs(value: Any) -> list[tuple[str | None, Any]]:
    if isinstance(value, OrderedDict):
        return [(format_square_key(key), child) for key, child in value.items()]
    return list(value.items()) if isinstance(value, dict) else [(None, item) for item in value]


def requires_escape_sequences(text: str) -> bool:
    return "\\u" in text.casefold() or bool(UNPRINTABLE_PATTERN.search(text))


class YamlFormatter:
    """Each `template` argument is an existing node whose style the result copies."""

    def __init__(self, text: str, root: YamlNode) -> None:
        self.text = text
        line_break = re.search(r"\r\n?|\n", text)
        self.newline = line_break[0] if line_break else "\n"
        self.is_json = root.style == "flow" and all(
            entry.key.style == '"' for entry in root.entries if entry.key
        )
        self.mapping_indent = next(self.iter_indents(root, dict), DEFAULT_INDENT_WIDTH)
        self.sequence_indent = next(self.iter_indents(root, list), self.mapping_indent)

    def iter_indents(self, node: YamlNode, value_type: type) -> Iterator[int]:
        """Yield the indentation of each block collection of `value_type` relative to its key."""
        for entry in node.entries:
            if entry.node.style == "block":
                if entry.key and isinstance(entry.node.value, value_type):
                    column = get_column(self.text, entry.node.start)
                    yield column - get_column(self.text, entry.start)
                yield from self.iter_indents(entry.node, value_type)

    def format_scalar(self, text: str | None, style: str, is_in_flow: bool) -> str:
        if text is None:
            return "null"
        if self.is_json:
            if style != '"' and JSON_LITERAL_PATTERN.fullmatch(text):
                return text
        elif style != '"' and not requires_escape_sequences(text):
            needs_quotes = (
                text in NULL_SCALARS
                or NEEDS_QUOTES_PATTERN.search(text)
                or (is_in_flow and FLOW_INDICATOR_PATTERN.search(text))
            )
            return "'" + text.replace("'", "''") + "'" if style == "'" or needs_quotes else text
        quoted_text = json.dumps(text, ensure_ascii=False)
        return UNPRINTABLE_PATTERN.sub(lambda match: f"\\u{ord(match[0]):04x}", quoted_text)

    def format_key(self, key: str | None, is_in_flow: bool) -> str:
        if key is None:
            return ""
        return self.format_scalar(key, '"' if self.is_json else "", is_in_flow) + ": "

    def format_inline_value(
        self, value: Any, template: YamlNode | None, is_in_flow: bool = True
    ) -> str:
        if not isinstance(value, dict | list):
            return self.format_scalar(value, template.style if template else "", is_in_flow)
        content = ", ".join(
            self.format_key(key, True)
            + self.format_inline_value(child, find_style_template(template, key))
            for key, child in list_key_value_pairs(value)
        )
        return f"{{{content}}}" if isinstance(value, dict) else f"[{content}]"

    def format_flow_value(
        self, value: Any, template: YamlNode | None, indent: str, indent_step: str
    ) -> str:
        """Format `value` with one entry per line, unless `indent_step` is empty."""
        is_template_inline = (
            template and template.entries and self.newline not in self.get_node_source(template)
        )
        if not (indent_step and value and isinstance(value, dict | list)) or is_template_inline:
            return self.format_inline_value(value, template)
        child_indent = indent + indent_step
        content = ",".join(
            f"{self.newline}{child_indent}{self.format_key(key, True)}"
            + self.format_flow_value(
                child, find_style_template(template, key), child_indent, indent_step
            )
            for key, child in list_key_value_pairs(value)
        )
        opening, closing = "{}" if isinstance(value, dict) else "[]"
        return f"{opening}{content}{self.newline}{indent}{closing}"

    def get_node_source(self, node: YamlNode) -> str:
        return self.text[node.start : node.end]

    def format_block_entry(
        self, key_text: str | None, value: Any, template: YamlNode | None, column: int
    ) -> list[str]:
        """Return the lines of a block field, or of a block item if `key_text` is None."""
        head = " " * column + (key_text or "- ")
        if isinstance(value, str) and (
            lines := self.format_literal_scalar(value, template, column)
        ):
            return [head + lines[0], *lines[1:]]
        if self.should_format_inline(value, template):
            return [head + self.format_inline_value(value, template, is_in_flow=False)]
        indent = self.mapping_indent if isinstance(value, dict) else self.sequence_indent
        child_column = column + indent if key_text else len(head)
        lines = [
            line
            for key, child in list_key_value_pairs(value)
            for line in self.format_block_entry(
                self.format_key(key, False), child, find_style_template(template, key), child_column
            )
        ]
        return [head.rstrip(), *lines] if key_text else [head + lines[0].lstrip(), *lines[1:]]

    def should_format_inline(self, value: Any, template: YamlNode | None) -> bool:
        if not value or not isinstance(value, dict | list):
            return True
        if template and template.entries:
            prefers_flow = template.style == "flow"
        else:
            prefers_flow = isinstance(value, list) and all(isinstance(item, str) for item in value)
        return prefers_flow and len(self.format_inline_value(value, template)) <= MAX_FLOW_LENGTH

    def format_literal_scalar(self, text: str, template: YamlNode | None, column: int) -> list[str]:
        """Return the header and lines of `text` as a literal scalar, or [] if it should not be."""
        lines = text.removesuffix("\n").split("\n")
        if "\n" not in text or not lines[0][:1].strip() or not lines[-1].strip():
            return []
        if any(map(requires_escape_sequences, lines)):
            return []
        indent = column + self.mapping_indent
        if template and template.style in ("|", ">"):
            match = re.search(r"[\r\n]( +)\S", self.get_node_source(template))
            indent = len(match[1]) if match and len(match[1]) > column else indent
        header = "|" if text.endswith("\n") else "|-"
        return [header, *(line and " " * indent + line for line in lines)]
