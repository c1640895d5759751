"""Tokens to the word-piece ids that the networks read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers

from finsent.arrays import Bools, Floats, Ints
from finsent.text.tokens import CASHTAG, LONGEST_CACHED, Span, located_tokens, tokens

WINDOW = 126
PADDING = 0
VOCABULARY_FILE = "vocabulary.txt"
MERGES_FILE = "merges.txt"
_RUN = r" ?(?:\p{L}+|\p{N}+|[^\s\p{L}\p{N}]+)"  # No byte pair spans two of these.


@dataclass(frozen=True)
class Windows:
    """Texts as stretches of one id array. A text longer than `WINDOW` has several stretches."""

    ids: Ints
    starts: Ints
    lengths: Ints
    owners: Ints
    readable: Bools
    edges: tuple[int, int]

    def matrix(self, rows: Ints, least_width: int = 0) -> Ints:
        """Those stretches between the start and end ids, padded on the right."""
        lengths = self.lengths[rows, None]
        width = max(int(lengths.max()) + 2, least_width)
        offsets = np.arange(-1, width - 1)
        ids = self.ids.take(self.starts[rows, None] + offsets, mode="clip")
        ids[offsets > lengths] = PADDING
        ids[offsets == lengths] = self.edges[1]
        ids[:, 0] = self.edges[0]
        return ids

    def joined(self, batches: Sequence[Ints], values: Sequence[Floats]) -> list[Floats]:
        """From values for each id of equal-length batches, to each text's pieces by values."""
        flat = np.empty((len(self.ids) - 1, values[0].shape[-1]), dtype=np.float32)
        for rows, batch in zip(batches, values, strict=True):
            flat[self.starts[rows, None] + np.arange(batch.shape[1] - 2)] = batch[:, 1:-1]
        return np.split(flat, self.starts[1:][np.diff(self.owners) > 0])

    def equal_length_batches(self, budget: int) -> Iterator[Ints]:
        """Rows that need no padding, so that no text's result depends on its neighbours."""
        order = np.argsort(self.lengths, kind="stable")
        for group in np.split(order, np.flatnonzero(np.diff(self.lengths[order])) + 1):
            size = max(budget // (int(self.lengths[group[0]]) + 2), 1)
            yield from (group[start : start + size] for start in range(0, len(group), size))


class Layout(NamedTuple):
    """For each piece of a text, the characters of its token, and whether it begins that token."""

    starts: Ints
    ends: Ints
    leads: Bools

    def within(self, span: Span) -> Ints:
        return np.arange(
            self.ends.searchsorted(span[0], "right"), self.starts.searchsorted(span[1])
        )


def mean_by_owner(values: np.ndarray, owners: Ints) -> np.ndarray:
    """From one row a window to one row a text."""
    counts = np.bincount(owners)
    return np.asarray(np.add.reduceat(values, counts.cumsum() - counts) / counts[:, None])


class Pieces:
    """BERT's word pieces or, given `merges`, RoBERTa's byte pairs."""

    def __init__(self, vocabulary: Sequence[str], merges: str = "") -> None:
        self.vocabulary, self.merges = vocabulary, merges
        ids = {piece: index for index, piece in enumerate(vocabulary)}
        if merges:
            start, end, unknown, prefix = "<s>", "</s>", "<unk>", "Ġ"
            pairs = [line.partition(" ")[::2] for line in merges.splitlines()]
            tokenizer = Tokenizer(models.BPE(ids, pairs, byte_level=True))
            tokenizer.normalizer = normalizers.Prepend(" ")
            tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(_RUN), "isolated")
        else:
            start, end, unknown, prefix = "[CLS]", "[SEP]", "[UNK]", "##"
            tokenizer = Tokenizer(models.WordPiece(ids, unk_token=unknown))
            tokenizer.normalizer = normalizers.BertNormalizer()
            tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        self._tokenizer = tokenizer.compile()
        self._edges = ids[start], ids[end]
        self._count_short = lru_cache(maxsize=100_000)(self._count)
        bare = [piece.removeprefix(prefix) for piece in vocabulary]
        alphabetic = np.array([piece.isalpha() for piece in bare])
        latin = np.array([piece.isascii() for piece in bare])
        long = np.array([len(piece) > 2 or piece in {"up", "no"} for piece in bare])
        self._english = alphabetic & latin & long
        self._foreign = alphabetic & ~latin
        self._foreign[ids[unknown]] = True

    @classmethod
    def load(cls, folder: Path) -> "Pieces":
        files = (folder / VOCABULARY_FILE, *folder.glob(MERGES_FILE))
        return _shared(*(file.read_text(encoding="utf-8") for file in files))

    def save(self, folder: Path) -> None:
        (folder / VOCABULARY_FILE).write_text("\n".join(self.vocabulary), encoding="utf-8")
        if self.merges:
            (folder / MERGES_FILE).write_text(self.merges, encoding="utf-8")

    def windows(self, texts: Sequence[str]) -> Windows:
        return self.cut(self.ids(texts))

    def ids(self, texts: Sequence[str]) -> list[list[int]]:
        plain = [" ".join(tokens(text)).replace(CASHTAG, "$") for text in texts]
        encodings = self._tokenizer.encode_batch(plain, add_special_tokens=False)
        return [encoding.ids for encoding in encodings]

    def _count(self, token: str) -> int:
        return len(
            self._tokenizer.encode(token.replace(CASHTAG, "$"), add_special_tokens=False).ids
        )

    def layout(self, text: str) -> Layout:
        sequence, spans = located_tokens(text)
        counts = [
            self._count_short(token) if len(token) <= LONGEST_CACHED else self._count(token)
            for token in sequence
        ]
        token_of_piece = np.repeat(np.arange(len(counts)), counts)
        starts, ends = np.array(spans, dtype=np.int32).reshape(-1, 2)[token_of_piece].T
        return Layout(starts, ends, np.diff(token_of_piece, prepend=-1) > 0)

    def cut(self, rows: Sequence[list[int]]) -> Windows:
        sizes = np.fromiter(map(len, rows), dtype=np.int64, count=len(rows))
        ids = np.fromiter(chain(*rows, [PADDING]), dtype=np.int32)
        text_of_id = np.repeat(np.arange(len(rows)), sizes)
        english = np.bincount(text_of_id, self._english[ids[:-1]], len(rows))
        foreign = np.bincount(text_of_id, self._foreign[ids[:-1]], len(rows))

        counts = np.maximum(-(-sizes // WINDOW), 1)
        owners = np.repeat(np.arange(len(rows)), counts)
        part = np.arange(len(owners)) - (counts.cumsum() - counts)[owners]
        first = sizes[owners] * part // counts[owners]
        last = sizes[owners] * (part + 1) // counts[owners]
        starts = (sizes.cumsum() - sizes)[owners] + first
        return Windows(ids, starts, last - first, owners, english * 4 > foreign, self._edges)


@lru_cache(maxsize=4)
def _shared(vocabulary: str, merges: str = "") -> Pieces:
    return Pieces(vocabulary.split("\n"), merges)
