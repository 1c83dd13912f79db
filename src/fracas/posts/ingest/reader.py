"""Reads a paste into posts, each a list of sentences and dice results. It runs no command."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import islice
from typing import Literal

from fracas.errors import BadInput
from fracas.live.commands.roll_parser import ROLL_TYPES_BY_KEYWORD
from fracas.posts.ingest import markup
from fracas.posts.ingest.authors import GM_NAME, AuthorDirectory, normalize_author
from fracas.posts.ingest.dice_results import (
    ROLL_REQUEST_PATTERN,
    ROLL_TYPE,
    UNREAD_RESULT_PATTERN,
    PastedRoll,
    split_dice_results,
    split_typed_rolls,
)
from fracas.posts.ingest.headers import HeaderScanner, RawPost, find_plain_headers, split_posts
from fracas.posts.ingest.post_bodies import (
    RenderedQuoteFilter,
    remove_fracas_updates,
    remove_page_lines,
)
from fracas.unicode_normalization import normalize_unicode

MAX_PASTE_LENGTH = 500_000
MAX_LINE_COUNT = 50_000
MAX_POST_COUNT = 1000
MAX_SEGMENT_COUNT = 10_000
DICE_BOT_NAMES = ("avrae", "dice maiden", "dicemaiden", "rollem", "dice golem", "discobot")
COMMAND_LABELS = ("action", "actions", "command", "fracas")
# Words that precede a colon within a post, and so do not name an author.
COMMON_LABELS = (
    *COMMAND_LABELS,
    *ROLL_TYPES_BY_KEYWORD,
    *("roll", "rolled", "result", "total", "request", "reason", "hp", "status", "edit", "ps"),
    *("spoiler", "ic", "said", "wrote", "round", "stakes"),
)
COMMAND_PREFIX_PATTERN = re.compile(rf"(?i)[!/](?=[a-z])|(?:{'|'.join(COMMAND_LABELS)}): ?")
# A sentence, or a command before a semicolon. Quoted text is never split.
SENTENCE_PATTERN = re.compile(r'(?:"[^"]{0,1000}"|[^.!?;]|[.!?]+(?=[^\s.!?]))+[.!?]*')
# The words between a command and the dice notation of its roll.
ROLL_INTRODUCTION_PATTERN = re.compile(rf"(?i)\brolled:?(?: \w+:| an?| {ROLL_TYPE})? ?$")
# A line that continues the dice result on the line before it.
RESULT_CONTINUATION_PATTERN = re.compile(r"(?i)total:|result: ?-?\d+$|[(\[=] ?\d|reason:")

# "marked" is set off as a command, "aside" is a spoiler or OOC, "quoted" may be a quotation, and
# "request" asks for dice whose result is not in the segment.
SegmentStyle = Literal["plain", "marked", "aside", "quoted", "request"]


@dataclass(frozen=True)
class Segment:
    # A sentence or a command; for a roll, the text before it.
    text: str
    style: SegmentStyle
    is_whole_line: bool = False
    roll: PastedRoll | None = None
    # Unique within the post, and unaffected by edits to other segments.
    id: str = ""


@dataclass(frozen=True)
class PastedPost:
    # For a dice bot's post, the person whom it answers.
    author: str
    bot_name: str
    timestamp: str
    number: str
    segments: tuple[Segment, ...]

    def has_only_dice(self) -> bool:
        return bool(self.segments) and all(
            segment.style == "request" or (segment.roll and len(segment.text.split()) <= 2)
            for segment in self.segments
        )


def validate_paste_size(count: int, max_count: int, unit: str) -> None:
    if count > max_count:
        raise BadInput(f"a paste has at most {max_count:,} {unit}, got {count:,}")


def hash_text(text: str) -> str:
    return sha256(text.casefold().encode()).hexdigest()[:12]


def join_result_lines(lines: Iterable[tuple[str, bool]]) -> list[tuple[str, bool]]:
    joined_lines: list[tuple[str, bool]] = []
    for line, is_doubtful in lines:
        previous_line = joined_lines[-1][0] if joined_lines else ""
        if (
            len(previous_line) < 300
            and re.search(r"(?i)d\d|-faced", previous_line)
            and RESULT_CONTINUATION_PATTERN.match(line)
        ):
            joined_lines[-1] = f"{previous_line} {line}", is_doubtful
        elif line:
            joined_lines.append((line, is_doubtful))
    return joined_lines


def split_text_segments(text: str, style: SegmentStyle) -> Iterator[Segment]:
    text = re.sub(r"^(?:[-•◆]|\d[.)]) ", "", text.strip(" ,"))
    if style != "quoted" and (prefix_match := COMMAND_PREFIX_PATTERN.match(text)):
        text, style = text[prefix_match.end() :], "marked"
    # The arguments of these verbs may hold any punctuation.
    has_free_text = re.match(r"(?:[^:]{1,60}: )?(?:say|note|secret|whisper|queue|timeout) ", text)
    sentences = [text] if has_free_text else list(map(str.strip, SENTENCE_PATTERN.findall(text)))
    has_semicolon = ";" in text
    for sentence in filter(None, sentences):
        can_have_rolls = len(sentence) < 300 and not has_free_text
        sentence, rolls = split_typed_rolls(sentence) if can_have_rolls else (sentence, [])
        if sentence:
            yield Segment(sentence, style, is_whole_line=len(sentences) == 1 or has_semicolon)
        yield from (Segment("", style, roll=roll) for roll in rolls)


def split_span_segments(text: str, style: SegmentStyle) -> Iterator[Segment]:
    for part, roll in split_dice_results(text.strip()):
        if roll is not None:
            part = ROLL_INTRODUCTION_PATTERN.sub("", part)
            *segments, label = list(split_text_segments(part, style)) or [Segment("", style)]
            yield from segments
            if label.roll or label.text.endswith((".", "!", "?")):
                yield label
                label = Segment("", style)
            yield replace(label, roll=roll)
        elif match := ROLL_REQUEST_PATTERN.search(part) or UNREAD_RESULT_PATTERN.search(part):
            yield from split_text_segments(part[: match.start()], style)
            yield Segment(match[0], "quoted" if style == "quoted" else "request")
            yield from split_text_segments(part[match.end() :], style)
        else:
            yield from split_text_segments(part, style)


def iter_segments(lines: Iterable[tuple[str, bool]]) -> Iterator[Segment]:
    """Yield the segments of `lines`, which are pairs of a text and whether it may be quoted."""
    aside_depth, is_code = 0, False
    for line, is_doubtful in join_result_lines(lines):
        for span in markup.DELIMITER_PATTERN.split(line):
            if span in (markup.ASIDE_START, markup.ASIDE_END):
                aside_depth = max(0, aside_depth + (1 if span == markup.ASIDE_START else -1))
            elif span in (markup.CODE_START, markup.CODE_END):
                is_code = span == markup.CODE_START
            else:
                style: SegmentStyle = "marked" if is_code else "aside" if aside_depth else "plain"
                yield from split_span_segments(span, "quoted" if is_doubtful else style)


def split_segments(
    lines: Iterable[tuple[str, bool]], max_count: int = MAX_SEGMENT_COUNT
) -> tuple[Segment, ...]:
    """Return `iter_segments` with ids. The paste can have `max_count` more segments."""
    segments = list(islice(iter_segments(lines), max_count + 1))
    if len(segments) > max_count:
        raise BadInput(f"a paste has at most {MAX_SEGMENT_COUNT:,} sentences and rolls, got more")
    occurrence_counts: Counter[str] = Counter()
    for index, segment in enumerate(segments):
        digest = hash_text(segment.text + (segment.roll.format_roll() if segment.roll else ""))
        occurrence_counts[digest] += 1
        segments[index] = replace(segment, id=f"{digest}.{occurrence_counts[digest]}")
    return tuple(segments)


class PasteReader:
    """`label_words` are the lowercase words, such as verbs and monsters, that name no author."""

    def __init__(self, authors: AuthorDirectory, label_words: Collection[str]) -> None:
        self.authors = authors
        self.label_words = {*label_words, *COMMON_LABELS}
        self.quote_filter = RenderedQuoteFilter(authors)
        self.posts: list[PastedPost] = []
        self.remaining_segment_count = MAX_SEGMENT_COUNT
        # The author of the latest post that asked for dice, or else of the latest post.
        self.last_author = self.requesting_author = ""

    def read_posts(self, text: str) -> list[PastedPost]:
        validate_paste_size(len(text), MAX_PASTE_LENGTH, "characters")
        # NFKC expands one character to as many as 18.
        expanded_length = len(normalize_unicode("NFKC", text))
        validate_paste_size(expanded_length, MAX_PASTE_LENGTH, "characters")
        lines = markup.normalize_paste(text)
        validate_paste_size(len(lines), MAX_LINE_COUNT, "lines")
        headers = HeaderScanner(lines, self.authors).scan_headers()
        if not headers:
            lines = remove_fracas_updates(lines)
            headers = find_plain_headers(lines, self.authors, self.is_label)
        validate_paste_size(len(headers), MAX_POST_COUNT, "posts")
        for raw_post in split_posts(lines, headers):
            raw_post.lines = remove_fracas_updates(raw_post.lines)
            self.add_post(raw_post)
        return self.posts

    def is_label(self, name: str) -> bool:
        return any(word in self.label_words for word in re.findall(r"[^\W\d]+", name.casefold()))

    def add_post(self, raw_post: RawPost) -> None:
        lines, author = remove_page_lines(raw_post), raw_post.author
        # A bot that posts under a hero's name relays its player.
        is_known = self.authors.find_role(author) is not None
        if not is_known and (raw_post.is_bot or normalize_author(author) in DICE_BOT_NAMES):
            return self.add_bot_replies(raw_post, lines)
        author = GM_NAME if raw_post.is_gm and not is_known else author
        segments = split_segments(
            self.quote_filter.remove_quotes(author, lines), self.remaining_segment_count
        )
        # The top of a page has no author, and is of interest only if it has a command.
        if author or segments:
            self.append_post(raw_post, author, "", segments)
            self.last_author = author
            is_request = any(segment.style == "request" for segment in segments)
            self.requesting_author = author if is_request else self.requesting_author
        return None

    def add_bot_replies(self, raw_post: RawPost, lines: Sequence[str]) -> None:
        """Add the dice in a bot's post, as one post for each person whom it answers."""
        replies: list[tuple[str, list[str]]] = [(self.requesting_author or self.last_author, [])]
        for line in lines:
            if match := re.match(r"@([^:,🎲]{1,60})|(?:🎲 )?([^:]{1,60}?) (?:Request|Roll):", line):
                replies.append((self.find_addressee(match[1] or match[2]), []))
            replies[-1][1].append(line)
        for author, reply_lines in replies:
            segments = split_segments(
                ((line, False) for line in reply_lines), self.remaining_segment_count
            )
            rolls = tuple(replace(segment, text="") for segment in segments if segment.roll)
            if rolls:
                self.append_post(raw_post, author, raw_post.author, rolls)
                self.requesting_author = ""

    def find_addressee(self, text: str) -> str:
        """Return the longest start of `text` that names an author, or else `text`."""
        words = text.split()
        for word_count in range(len(words), 0, -1):
            name = " ".join(words[:word_count])
            if self.authors.find_role(name):
                return name
        return text.strip()

    def append_post(
        self, raw_post: RawPost, author: str, bot_name: str, segments: tuple[Segment, ...]
    ) -> None:
        self.remaining_segment_count -= len(segments)
        self.posts.append(
            PastedPost(author, bot_name, raw_post.timestamp, raw_post.number, segments)
        )
