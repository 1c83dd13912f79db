"""Splits a post into Discord messages, and finds what is left of a post that was sent in part."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from fracas.posts.markups import MARKUPS, ZERO_WIDTH_SPACE
from fracas.posts.renderer import CORRECTION_HEADING, STATUS_HEADING

MAX_MESSAGE_LENGTH = 2000
CODE_FENCE = "```"
[CORRECTION_LINE] = MARKUPS["discord"].format_heading(CORRECTION_HEADING)
[STATUS_LINE] = MARKUPS["discord"].format_heading(STATUS_HEADING)


@dataclass(frozen=True)
class DiscordMessage:
    content: str
    # The lines of the post that the channel holds, uncorrected, once this message is sent.
    sent_lines: list[str]


def count_utf16_units(text: str) -> int:
    """Return the length of `text` in UTF-16 code units, which is at least its code point count."""
    return len(text.encode("utf-16-le")) // 2


def split_long_lines(text: str) -> Iterator[str]:
    """Yield lines that fit a message, split at a space if possible and never inside an escape."""
    max_length = MAX_MESSAGE_LENGTH // 2 - 10
    for line in text.splitlines():
        while count_utf16_units(line) > 2 * max_length:
            split_index = (
                line.rfind(" ", 1, max_length) + 1
                or len(line[:max_length].rstrip("\\"))
                or max_length
            )
            yield line[:split_index]
            line = ZERO_WIDTH_SPACE + line[split_index:]
        yield line


def group_lines_into_messages(
    lines: Sequence[str], is_fenced: bool = False
) -> Iterator[tuple[str, int]]:
    """Yield (message, index of its first unused line). An open fence is closed, then reopened."""
    content = f"{CODE_FENCE}\n" if is_fenced else ""
    for index, line in enumerate(lines):
        length = count_utf16_units(content + line) + len(CODE_FENCE) + 2
        # An opening fence needs room for the closing one.
        max_length = MAX_MESSAGE_LENGTH - (20 if line == CODE_FENCE else 0)
        if length > max_length and not (is_fenced and line == CODE_FENCE):
            if content.strip():
                yield (content + CODE_FENCE * is_fenced).strip("\n"), index
            content = f"{CODE_FENCE}\n" if is_fenced else ""
        content += line + "\n"
        is_fenced ^= line == CODE_FENCE
    if content.strip():
        yield content.strip("\n"), len(lines)


def list_unsent_messages(text: str, sent_lines: Sequence[str] = ()) -> list[DiscordMessage]:
    """Return the messages of `text` that follow `sent_lines`, the result of an earlier attempt.

    The fight may have changed since that attempt. Sent events that were undone are corrected.
    """
    lines = list(split_long_lines(text))
    # The title holds the round, so it may differ.
    shared_count = min(1, len(sent_lines))
    while (
        shared_count < min(len(lines), len(sent_lines))
        and lines[shared_count] == sent_lines[shared_count]
    ):
        shared_count += 1
    shared_lines, new_lines = lines[:shared_count], lines[shared_count:]
    undone_lines = list_event_lines(sent_lines, shared_count)
    correction_lines = [CORRECTION_LINE, *undone_lines, ""] if undone_lines else []
    is_fenced = shared_lines.count(CODE_FENCE) % 2 == 1
    return [
        DiscordMessage(
            content,
            [
                *shared_lines,
                *undone_lines[max(0, end_index - 1) :],
                *new_lines[: max(0, end_index - len(correction_lines))],
            ],
        )
        for content, end_index in group_lines_into_messages(correction_lines + new_lines, is_fenced)
    ]


def list_event_lines(lines: Sequence[str], start_index: int) -> list[str]:
    """Return the list items of `lines` from `start_index` up to the status table."""
    event_lines = list(takewhile(STATUS_LINE.__ne__, lines))[start_index:]
    return [line for line in event_lines if line.startswith(("- ", ZERO_WIDTH_SPACE))]
