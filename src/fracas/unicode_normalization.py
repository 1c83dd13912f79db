"""Unicode normalization in linear time."""

import re
import unicodedata
from typing import Literal

# An ASCII character never combines with the one before it, so a chunk can begin with any.
CHUNK_PATTERN = re.compile(r"[\x00-\x7f]?[^\x00-\x7f]{1,500}")


def normalize_unicode(form: Literal["NFC", "NFD", "NFKC"], text: str) -> str:
    """Like `unicodedata.normalize`, which is quadratic in a run of combining characters.

    The result can differ only after 500 consecutive non-ASCII characters.
    """
    if text.isascii():
        return text
    return CHUNK_PATTERN.sub(lambda match: unicodedata.normalize(form, match[0]), text)
