"""The companies that a text names, and a verdict for each, from the transformer's pass."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple, cast

import numpy as np

from finsent.arrays import Bools, Floats, softmax
from finsent.models import versions
from finsent.models.base import Model, ModelOutput, without_each_word
from finsent.models.graphs import BEGIN, INSIDE, OUTSIDE, TAG_COUNT
from finsent.models.neural import NeuralModel
from finsent.models.registry import BEST
from finsent.text import cashtags, language, mentions
from finsent.text.pieces import Layout
from finsent.text.tokens import Span, word_spans

_CHUNK = 2048  # Texts in one pass, which bounds memory.
_UNDECIDED = 0.5
# How likely a name's likeliest piece must be. The network sees no capitals, so it must be surer
# of a name that has none where its writer uses them.
_SURE, _SURE_WITHOUT_CAPITALS = 0.65, 0.9
# Marked words side by side are one name, unless a new beginning is this much likelier.
_NEW_NAME_ODDS = 9


class CompanyVerdict(NamedTuple):
    name: str
    span: Span
    probabilities: Floats
    label: str


def model(preferred: Iterable[Model] = ()) -> Model:
    """The first with a company head: of those given, the active transformer and the bundled one."""
    defaults = map(versions.load, (BEST, versions.bundled_version(BEST)))
    return next(each for each in chain(preferred, defaults) if each.card.finds_companies)


def _layout(finder: Model, text: str) -> Layout:
    return cast(NeuralModel, finder).pieces.layout(text)


def _calibrated(finder: Model, logits: Floats) -> Floats:
    return softmax(logits.astype(np.float64) / finder.card.company_temperature)


def _runs(layout: Layout, tags: Floats, free: Bools) -> Iterator[tuple[int, int]]:
    """The stretches of `free` pieces that are tagged as a name. A token's first piece decides."""
    leads = np.flatnonzero(layout.leads)
    shares = tags[leads]
    named = (shares[:, OUTSIDE] < _UNDECIDED) & free[leads]
    follows_a_name = np.append(False, named[:-1])
    continues = named & follows_a_name & (shares[:, INSIDE] * _NEW_NAME_ODDS > shares[:, BEGIN])
    edges = np.flatnonzero(~continues)
    first_pieces = np.append(leads[edges], len(tags)).tolist()
    for at in np.flatnonzero(named[edges]):
        yield first_pieces[at], first_pieces[at + 1]


def _is_likely(text: str, name: Span, chances: Floats) -> bool:
    lacks_capitals = text[slice(*name)].islower() and not text[1:].islower()
    return bool(chances.max(initial=0) >= (_SURE_WITHOUT_CAPITALS if lacks_capitals else _SURE))


def every_mention(finder: Model, text: str, by_piece: Floats) -> list[tuple[Span, Floats]]:
    """Each place where a company is named, in order, with its logits before calibration.

    Beside names, the network decides which cashtags are further companies. Where there are only
    cashtags, all count: it would miss some in a long list.
    """
    tags, logits = softmax(by_piece[:, :TAG_COUNT]), by_piece[:, TAG_COUNT:]
    chances, tagged = 1 - tags[:, OUTSIDE], list(cashtags.spans(text))
    if not tagged and chances.max(initial=0) < _SURE:
        return []  # Laying a text out takes longer than all the rest.
    layout = _layout(finder, text)
    pieces_of = {span: layout.within(span) for span in tagged}
    free = np.ones(len(tags), dtype=bool)
    for pieces in pieces_of.values():
        free[pieces] = False
    names = [
        name
        for first, last in _runs(layout, tags, free)
        for name in mentions.names_in(text, (int(layout.starts[first]), int(layout.ends[last - 1])))
        if _is_likely(text, name, chances[layout.within(name)])
    ]
    if names:
        is_named = chances > _UNDECIDED
        pieces_of = {span: pieces for span, pieces in pieces_of.items() if is_named[pieces].any()}
    pieces_of |= {name: layout.within(name) for name in names}
    return [(span, logits[at].mean(axis=0)) for span, at in sorted(pieces_of.items()) if len(at)]


def _verdicts(finder: Model, text: str, by_piece: Floats) -> list[CompanyVerdict]:
    verdicts: dict[str, CompanyVerdict] = {}
    for span, logits in every_mention(finder, text, by_piece):
        name, label = text[slice(*span)], finder.labels[logits.argmax()]
        verdict = CompanyVerdict(name, span, _calibrated(finder, logits), label)
        verdicts.setdefault(name.casefold(), verdict)
    return list(verdicts.values())


def find(
    finder: Model, texts: Sequence[str], output: ModelOutput | None = None
) -> list[list[CompanyVerdict]]:
    """Each text's companies, at their first mention. `output` is the finder's for these texts."""
    if not len(texts):
        return []
    output = output or finder.forward(texts)
    assert output.by_piece is not None
    readable = output.readable & language.readable(texts)
    return [
        _verdicts(finder, text, by_piece) if is_readable else []
        for text, by_piece, is_readable in zip(texts, output.by_piece, readable, strict=True)
    ]


def _logits_in(layout: Layout, by_piece: Floats, span: Span) -> Floats:
    """NaN where the span holds no piece."""
    pieces = by_piece[layout.within(span), TAG_COUNT:]
    return pieces.mean(axis=0) if len(pieces) else np.full(pieces.shape[1], np.nan)


def _logits_at(finder: Model, texts: Sequence[str], spans: Sequence[Span | None]) -> Floats:
    """One row for each text and span, before calibration. NaN where no span is given."""
    logits = np.full((len(texts), len(finder.labels)), np.nan)
    rows_of: dict[str, list[tuple[int, Span]]] = {}
    for row, (text, span) in enumerate(zip(texts, spans, strict=True)):
        if span:
            rows_of.setdefault(text, []).append((row, span))
    distinct = list(rows_of)
    for start in range(0, len(distinct), _CHUNK):
        chunk = distinct[start : start + _CHUNK]
        output = finder.forward(chunk)
        assert output.by_piece is not None
        for text, by_piece in zip(chunk, output.by_piece, strict=True):
            layout = _layout(finder, text)
            for row, span in rows_of[text]:
                logits[row] = _logits_in(layout, by_piece, span)
    return logits


def logits_for(finder: Model, texts: Sequence[str], names: Sequence[str]) -> Floats:
    spans = [
        mentions.first_mention(text, name) if language.is_readable(text) else None
        for text, name in zip(texts, names, strict=True)
    ]
    return _logits_at(finder, texts, spans)


def judge(finder: Model, texts: Sequence[str], names: Sequence[str]) -> Floats:
    """Probabilities for one given company in each text. NaN where there is no verdict."""
    return _calibrated(finder, logits_for(finder, texts, names))


def attributions(finder: Model, text: str, span: Span) -> Floats:
    """How far each of `words(text)` moves the company's logits, by leaving that word out.

    The company's own words stay, and so move nothing.
    """
    output = finder.forward(variants := without_each_word(text))
    assert output.by_piece is not None
    whole = _logits_in(_layout(finder, text), output.by_piece[0], span)
    logits = np.tile(whole, (len(variants), 1))
    for row, (start, end) in enumerate(word_spans(text), 1):
        if not mentions.overlap((start, end), span):
            shift = end - start if end <= span[0] else 0
            moved = span[0] - shift, span[1] - shift
            logits[row] = _logits_in(_layout(finder, variants[row]), output.by_piece[row], moved)
    logits /= finder.card.company_temperature
    change = np.nan_to_num(logits[0] - logits[1:])
    return np.asarray(change - change.mean(axis=1, keepdims=True))
