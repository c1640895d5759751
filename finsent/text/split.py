"""A text's split follows from its letters, so no import or reordering can leak a test row."""

import hashlib
import re
import string

TRAIN, VALIDATION, TEST = "train", "validation", "test"
BUCKETS = {TEST: (0, 1), VALIDATION: (2,), TRAIN: (3, 4, 5, 6, 7, 8, 9)}
SPLIT_OF_BUCKET = {bucket: split for split, buckets in BUCKETS.items() for bucket in buckets}
FOLDS = 5

URL = re.compile(r"https?://\S+")
_NOT_LETTERS = bytes(code for code in range(128) if chr(code) not in string.ascii_lowercase)


def key(text: str) -> bytes:
    return URL.sub("", text.lower()).encode("ascii", "ignore").translate(None, _NOT_LETTERS)


def bucket_of_key(letters: bytes) -> int:
    return int.from_bytes(hashlib.sha256(letters).digest()[:4]) % 10


def bucket(text: str) -> int:
    return bucket_of_key(key(text))


def split(text: str) -> str:
    return SPLIT_OF_BUCKET[bucket(text)]


def fold(text: str) -> int:
    return bucket(text) // 2
