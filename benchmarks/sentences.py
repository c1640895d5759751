"""Sentence splitters on financial prose: `python -m benchmarks.sentences [FILE...]`.

The paragraphs of tests/fixtures/sentences.txt are model-written, and full of hard cases. Each
FILE is a table of single sentences, which are joined into paragraphs. Splitters that are not
installed are left out: `pip install nupunkt pysbd sentencex syntok yasbd-lib blingfire`.
"""

import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from importlib.util import find_spec
from itertools import accumulate
from pathlib import Path

from finsent.files.reader import Reader
from finsent.settings import ROOT
from finsent.text import sentences

Splitter = Callable[[str], Iterable[str]]
Paragraphs = list[list[str]]

_SENTENCES_A_FILE, _SENTENCES_A_PARAGRAPH = 2000, 5
_WHOLE = re.compile(r"[A-Z\"“].{20,400}[.?!][\"”]?")


def _syntok(text: str) -> Iterator[str]:
    for paragraph in import_module("syntok.segmenter").analyze(text):
        yield from ("".join(token.spacing + token.value for token in each) for each in paragraph)


def splitters() -> Iterator[tuple[str, Splitter]]:
    yield "finsent", sentences.split
    others: dict[str, Callable[..., Splitter]] = {
        "nupunkt": lambda module: module.sent_tokenize,
        "pysbd": lambda module: module.Segmenter().segment,
        "sentencex": lambda module: lambda text: module.segment("en", text),
        "syntok": lambda module: _syntok,
        "yasbd": lambda module: module.BoundaryDetector("en").segment,
        "blingfire": lambda module: lambda text: module.text_to_sentences(text).splitlines(),
    }
    yield from (
        (name, make(import_module(name))) for name, make in others.items() if find_spec(name)
    )


def written() -> Paragraphs:
    text = (ROOT / "tests" / "fixtures" / "sentences.txt").read_text(encoding="utf-8")
    return [paragraph.splitlines() for paragraph in text.strip().split("\n\n")]


def joined(path: Path) -> Paragraphs:
    texts = (text for chunk in Reader.open(path).chunks() for text in chunk.read["text"])
    whole = [text for text in texts if _WHOLE.fullmatch(text)][:_SENTENCES_A_FILE]
    step = _SENTENCES_A_PARAGRAPH
    return [whole[start : start + step] for start in range(0, len(whole), step)]


def _boundaries(parts: Iterable[str]) -> set[int]:
    """Counted in letters and digits, since splitters treat spaces and marks differently."""
    lengths = [sum(map(str.isalnum, part)) for part in parts]
    return set(accumulate(lengths)) - {0, sum(lengths)}


def measure(split: Splitter, paragraphs: Paragraphs) -> str:
    missed = extra = 0
    list(split("Warm up. Then start."))
    started = time.process_time()
    for paragraph in paragraphs:
        true, given = _boundaries(paragraph), _boundaries(split(" ".join(paragraph)))
        missed += len(true - given)
        extra += len(given - true)
    rate = sum(map(len, paragraphs)) / (time.process_time() - started)
    return f"{missed:4} missed {extra:4} extra {rate:9,.0f} sentences/s"


def main(*paths: str) -> None:
    sets = {"model-written": written(), **{Path(p).name: joined(Path(p)) for p in paths}}
    for name, paragraphs in sets.items():
        print(f"{name}: {sum(len(paragraph) - 1 for paragraph in paragraphs):,} boundaries")
        for splitter, split in splitters():
            print(f"  {splitter:10} {measure(split, paragraphs)}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
