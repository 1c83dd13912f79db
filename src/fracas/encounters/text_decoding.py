"""Decodes the bytes of every text file that users supply."""

import logging

# Latin-1 accepts the five bytes that Windows-1252 leaves undefined, so decoding never fails.
LEGACY_ENCODINGS = ("windows-1252", "latin-1")
BYTE_ORDER_MARK = "\ufeff"

# It warns of undecodable characters in an empty file.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def decode_text(content: bytes) -> tuple[str, str]:
    """Return the text of `content` without a byte-order mark, and the name of its encoding.

    The encoding is that of the mark, or else UTF-8, or else one of `LEGACY_ENCODINGS`, which a
    caller may refuse.
    """
    # Imported here, since it takes 50 ms and most commands read no text file.
    from bs4 import UnicodeDammit

    decoded = UnicodeDammit(content, user_encodings=["utf-8", *LEGACY_ENCODINGS])
    return decoded.unicode_markup or "", decoded.original_encoding or "utf-8"


def encode_like_original(text: str, original: bytes) -> bytes:
    """Encode `text` with the Unicode encoding and the byte-order mark of `original`."""
    _, encoding = decode_text(original)
    mark = BYTE_ORDER_MARK.encode(encoding)
    return mark * original.startswith(mark) + text.encode(encoding)
