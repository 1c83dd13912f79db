"""Recognizes web addresses in user input, without importing the HTTP client."""

import re

WEB_ADDRESS_PATTERN = re.compile(r"https?://\S+", re.I)


def is_web_address(text: str) -> bool:
    return WEB_ADDRESS_PATTERN.fullmatch(text.strip()) is not None


def split_address_list(text: str) -> list[str]:
    """Return the addresses in `text` if it contains nothing else; otherwise return []."""
    words = text.split()
    return words if all(map(is_web_address, words)) else []
