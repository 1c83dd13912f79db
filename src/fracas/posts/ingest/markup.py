"""Removes quotations and formatting from pasted text, and delimits asides and code spans."""

import html
import re

from fracas.unicode_normalization import normalize_unicode

# Private-use characters, which `normalize_paste` first removes from the input.
ASIDE_START, ASIDE_END, CODE_START, CODE_END, UNCLOSED_QUOTE = map(chr, range(0xE000, 0xE005))
DELIMITER_PATTERN = re.compile("([\ue000-\ue004])")
INVISIBLE_PATTERN = re.compile(
    "[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0f\ufeff\ue000-\ue004]"
)
CONTROL_PATTERN = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
QUOTE_TAG_PATTERN = re.compile(
    r"(?i)\[(/?)quote(?:[= ][^\]\n]{0,200})?\]|<(/?)(?:block)?quote\b[^>\n]{0,200}>"
)
ASIDE_TAGS = "spoiler|ispoiler|sblock|ooc|hide|details"
FORMAT_TAGS = (
    r"b|i|u|em|strong|colou?r|size|font|url|center|left|right|indent|list|li|ul|ol|\*|highlight|sub"
    "|sup|small|smaller|bigger|span|a|user|mention|table|tr|td|hr|nowiki|pre|code|h[1-6]|summary"
    "|red|blue|green|orange|purple|aqua|brown|gray|pink|yellow|darkblue|darkgreen"
)
TAG_ARGUMENTS = r"(?:[= ][^\]>\n]{0,200})?"
# Applied in order. Every repetition is bounded or excludes its own opening, so each is linear.
REPLACEMENTS = [
    (re.compile(pattern, re.IGNORECASE | re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"\x1b\[[0-9;]{0,20}m", ""),
        (r"<br ?/?>|</?(?:p|div)(?: [^>\n]{0,200})?>", "\n"),
        (r"^ ?>.*\n?", ""),
        # Discord's caption of a slash command.
        (r"^.{1,60}(?: ?\n ?used ?\n ?/?| used /)[\w-]{1,32} ?$", ""),
        # A dice bot strikes out the die that it drops, which is still a face that was rolled.
        (r"~~(\d{1,4})~~", r"\1"),
        (r"~~[^~\n]+~~|[\[<](s|del|strike|img)[\]>][^\[<]*[\[<]/\1[\]>]", ""),
        (rf"[\[<](?:{ASIDE_TAGS}){TAG_ARGUMENTS}[\]>]", ASIDE_START),
        (rf"[\[<]/(?:{ASIDE_TAGS})[\]>]", ASIDE_END),
        (r"\|\|([^|]+)\|\|", rf"{ASIDE_START}\1{ASIDE_END}"),
        (r"\(\(([^\W\d][^\n]{0,300}?)\)\)", rf"{ASIDE_START}\1{ASIDE_END}"),
        (r"[(\[]ooc\b:?([^\n]{0,300}?)[)\]](?= ?(?:$|[^\W\d]))", rf"{ASIDE_START}\1{ASIDE_END}"),
        (r"(?:\booc ?[:-]|^//|^-# )(.*)", rf"{ASIDE_START}\1{ASIDE_END}"),
        (r"^```\w{0,20}$|```", ""),
        (r"`(?![^`\n]{0,80}\dd\d)([^\W\d][^`\n]*)`", rf"{CODE_START}\1{CODE_END}"),
        (r"\[(i?code)\]([^\[\n]+)\[/\1\]", rf"{CODE_START}\2{CODE_END}"),
        (
            rf"\[/?(?:{FORMAT_TAGS})(?:=[^\]\n]{{0,200}})?\]|</?(?:{FORMAT_TAGS}){TAG_ARGUMENTS}>",
            "",
        ),
        (r"^ ?(?:_{5,}|-- ?)$", "--"),
        (r"[*`\\]|(?<!\w)_{1,3}(?=\w)|(?<=\w)_{1,3}(?!\w)|'{3}|^#{1,6} ", ""),
        (":game_die:", "🎲"),
        (r"[ \t]+", " "),
    )
]


def remove_tagged_quotes(text: str) -> str:
    """Remove each quotation, with those nested in it. Mark one that is not closed."""
    parts: list[str] = []
    opening_indices: list[int] = []
    offset = 0
    for match in QUOTE_TAG_PATTERN.finditer(text):
        parts.append(text[offset : match.start()])
        offset = match.end()
        if not (match[1] or match[2]):
            opening_indices.append(len(parts))
            parts.append(UNCLOSED_QUOTE)
        else:
            # Without an opening tag, the paste began inside the quotation.
            del parts[opening_indices.pop() if opening_indices else -1 :]
            parts.append("\n")
    return "".join(parts) + text[offset:]


def normalize_paste(text: str) -> list[str]:
    """Return the lines of `text` in plain form, with the delimiters of this module."""
    text = normalize_unicode("NFKC", INVISIBLE_PATTERN.sub("", "\n".join(text.splitlines())))
    text = text.translate(str.maketrans("’‘“”−", "''\"\"-"))
    text = re.sub(r"(?m)^[ \t]*>>>", UNCLOSED_QUOTE, remove_tagged_quotes(text))
    text = re.sub(r"(?m)^ | $", "", re.sub(r"[ \t]+", " ", text))
    for pattern, replacement in REPLACEMENTS:
        text = pattern.sub(replacement, text)
    text = re.sub(r"&#?\w{2,8};", lambda match: html.unescape(match[0]), text)
    return [CONTROL_PATTERN.sub("", line).strip() for line in text.split("\n")]
