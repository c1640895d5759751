"""Copies in which other companies stand, so that a verdict follows the wording and not the name."""

import random
from collections.abc import Mapping
from dataclasses import replace

from finsent.text.mentions import overlap
from finsent.text.tokens import Span
from finsent.training.examples import Annotation, Examples, Mention

_CASHTAG_SHARE = 0.15
_CASHTAG = "$ABC"


def _rename(text: str, annotation: Annotation, names: Mapping[Span, str]) -> tuple[str, Annotation]:
    def moved(span: Span) -> Span:
        start, end = (
            edge
            + sum(len(name) - (old[1] - old[0]) for old, name in names.items() if old[1] <= edge)
            for edge in span
        )
        return start, end

    for (start, end), name in sorted(names.items(), reverse=True):
        text = text[:start] + name + text[end:]
    judged = tuple(Mention(moved(span), target) for span, target in annotation.judged)
    companies = tuple(map(moved, annotation.companies or ()))
    return text, annotation._replace(judged=judged, companies=companies)


def _replaceable(text: str, annotation: Annotation) -> list[Span]:
    """Names, not cashtags, whose edges no other annotated span crosses."""
    companies = annotation.companies or ()
    annotated = {*companies, *(mention.span for mention in annotation.judged)}
    return [
        span
        for span in companies
        if text[span[0]] != "$" and not any(overlap(span, other) for other in annotated - {span})
    ]


def company_names(examples: Examples) -> list[str]:
    pairs = zip(examples.texts, examples.annotations, strict=True)
    return sorted({text[slice(*at)] for text, notes in pairs for at in _replaceable(text, notes)})


def renamed(examples: Examples, known: list[str], share: float, seed: int) -> Examples:
    """The examples, with the companies of that share of them drawn from the `known` names."""
    rng = random.Random(seed)
    pairs = list(zip(examples.texts, examples.annotations, strict=True))
    places = [_replaceable(*pair) for pair in pairs] if known else []
    for at, spans in enumerate(places):
        if not spans or rng.random() >= share:
            continue
        text, as_cashtags = examples.texts[at], rng.random() < _CASHTAG_SHARE
        new = {text[slice(*span)]: _CASHTAG if as_cashtags else rng.choice(known) for span in spans}
        pairs[at] = _rename(*pairs[at], {span: new[text[slice(*span)]] for span in spans})
    return replace(
        examples, texts=[text for text, _ in pairs], annotations=[notes for _, notes in pairs]
    )
