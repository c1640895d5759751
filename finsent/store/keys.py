"""Texts as numbers that an index can hold."""

import hashlib

from finsent.text import split


def number(data: bytes) -> int:
    """63 bits of a hash, which fit a signed 64-bit column."""
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest()) >> 1


def of_text(text: str) -> int:
    """What `Item.key` holds for the text."""
    return number(split.key(text))
