"""The five markup formats of a post. All user-supplied text passes through `escape_text`."""

import html
import re
from collections.abc import Sequence

# Inserted to stop a site from detecting a mention or a link.
ZERO_WIDTH_SPACE = "\u200b"
# The positions at which to insert it.
MENTION_OR_LINK_PATTERN = re.compile(
    r"""
    (?<=@)
    | (?<=:)(?=//)
    | (?<=\bwww)(?=\.)
    | (?<=\S)(?=\.[^\W\d_]{2})                 # a bare domain, such as discord.gg
    | (?<=\d)(?=(?:\.\d{1,3}){3})              # an IPv4 address
    """,
    re.IGNORECASE | re.VERBOSE,
)


def escape_mentions_and_links(text: str) -> str:
    return MENTION_OR_LINK_PATTERN.sub(ZERO_WIDTH_SPACE, text)


class PlainTextMarkup:
    """The base markup. Each `format_` method takes unescaped text and returns lines."""

    def escape_text(self, text: str) -> str:
        return escape_mentions_and_links(text)

    def format_title(self, text: str) -> list[str]:
        return [self.escape_text(text)]

    def format_heading(self, text: str) -> list[str]:
        return [self.escape_text(text)]

    def format_list(self, lines: Sequence[str]) -> list[str]:
        return [f"- {self.escape_text(line)}" for line in lines]

    def format_table(self, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
        """Format `rows` as a list, for markups without tables."""
        return self.format_list([f"{row[0]}: {'; '.join(filter(None, row[1:]))}" for row in rows])

    def format_code_block(self, lines: Sequence[str]) -> list[str]:
        """Format `lines` without escaping, so they must contain no user-supplied text."""
        return list(lines)


class BBCodeMarkup(PlainTextMarkup):
    """Uses only [b] and [code], which every forum supports."""

    def escape_text(self, text: str) -> str:
        text = re.sub(r"\[(?![0-9, !-]+\])", "［", escape_mentions_and_links(text))
        return re.sub(r"<(?=\S)", "＜", text)

    def format_heading(self, text: str) -> list[str]:
        return [f"[b]{self.escape_text(text)}[/b]"]

    def format_title(self, text: str) -> list[str]:
        return self.format_heading(text)

    def format_code_block(self, lines: Sequence[str]) -> list[str]:
        return ["[code]", *lines, "[/code]"]


class DiscordMarkup(PlainTextMarkup):
    def escape_text(self, text: str) -> str:
        text = re.sub(
            r"[\\*_~`|<>\[]|:(?=\w+:)|^[#+-]", r"\\\g<0>", escape_mentions_and_links(text)
        )
        return re.sub(r"^([0-9]+)([.)] )", r"\1\\\2", text)

    def format_title(self, text: str) -> list[str]:
        return [f"## {self.escape_text(text)}"]

    def format_heading(self, text: str) -> list[str]:
        return [f"**{self.escape_text(text)}**"]

    def format_code_block(self, lines: Sequence[str]) -> list[str]:
        return ["```", *lines, "```"]


class MarkdownMarkup(DiscordMarkup):
    def escape_text(self, text: str) -> str:
        # Some Markdown dialects do not support backslash escapes for HTML.
        text = super().escape_text(html.escape(text, quote=False))
        return re.sub(r"\$|#$", r"\\\g<0>", text) if not text.endswith("\\#") else text

    def format_heading(self, text: str) -> list[str]:
        return ["", *super().format_heading(text), ""]

    def format_table(self, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
        lines = [f"| {' | '.join(map(self.escape_text, row))} |" for row in (headings, *rows)]
        return [lines[0], "|---" * len(headings) + "|", *lines[1:]]


class MediaWikiMarkup(PlainTextMarkup):
    def escape_text(self, text: str) -> str:
        escaped_text = html.escape(escape_mentions_and_links(text), quote=False)
        return f"<nowiki>{escaped_text}</nowiki>" if escaped_text else ""

    def format_title(self, text: str) -> list[str]:
        return [f"== {self.escape_text(text)} =="]

    def format_heading(self, text: str) -> list[str]:
        return [f"'''{self.escape_text(text)}'''"]

    def format_list(self, lines: Sequence[str]) -> list[str]:
        return [f"* {self.escape_text(line)}" for line in lines]

    def format_table(self, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
        body = [
            line for row in rows for line in ("|-", f"| {' || '.join(map(self.escape_text, row))}")
        ]
        return ['{| class="wikitable"', f"! {' !! '.join(headings)}", *body, "|}"]

    def format_code_block(self, lines: Sequence[str]) -> list[str]:
        return ["<pre>", *lines, "</pre>"]


MARKUPS: dict[str, PlainTextMarkup] = {
    "bbcode": BBCodeMarkup(),
    "markdown": MarkdownMarkup(),
    "discord": DiscordMarkup(),
    "mediawiki": MediaWikiMarkup(),
    "text": PlainTextMarkup(),
}
