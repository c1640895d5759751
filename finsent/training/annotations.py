"""Company labels and aspects, from rows or from a model, as the transformer learns them."""

from collections import defaultdict
from collections.abc import Sequence

import pandas as pd

from finsent.arrays import softmax
from finsent.models import companies
from finsent.models.base import Model, ModelOutput
from finsent.tasks.labels import Labels, one_hot
from finsent.tasks.sentiment.aspects import ASPECTS
from finsent.text import mentions
from finsent.text.tokens import Span
from finsent.training.examples import Annotation, Mention


def _clear_of(span: Span, taken: Sequence[Span]) -> bool:
    return not any(mentions.overlap(span, other) for other in taken)


def of_companies(rows: pd.DataFrame, labels: Labels) -> dict[str, Annotation]:
    """From `text`, `company`, `label`, and whether a text's rows are `complete`."""
    judged: dict[str, list[Mention]] = defaultdict(list)
    taken: dict[str, list[Span]] = defaultdict(list)
    # The longest first, so that "Tata" is not marked inside "Tata Steel".
    named = rows.dropna(subset="company")
    named = named.iloc[named["company"].map(len).mul(-1).argsort(kind="stable")]
    targets = one_hot(named["label"], labels)
    for text, name, target in zip(named["text"], named["company"], targets, strict=True):
        places = mentions.every_mention(text, name)
        free = [span for span in places if _clear_of(span, taken[text])]
        judged[text] += [Mention(span, target) for span in free[:1]]
        taken[text] += free
    complete = rows.groupby("text", sort=False)["complete"].any()
    return {
        text: Annotation(tuple(judged[text]), tuple(taken[text]) if is_complete else None)
        for text, is_complete in zip(complete.index, complete, strict=True)
    }


def with_aspects(known: dict[str, Annotation], rows: pd.DataFrame) -> dict[str, Annotation]:
    rows = rows.reindex(columns=["text", "aspect"]).dropna()
    aspects = zip(rows["text"], one_hot(rows["aspect"], ASPECTS), strict=True)
    return known | {
        text: known.get(text, Annotation())._replace(aspect=aspect) for text, aspect in aspects
    }


def of_model(model: Model, texts: Sequence[str], output: ModelOutput) -> list[Annotation]:
    """The model's own answers, before calibration, so that they ask it for no change."""
    if output.by_piece is None or output.aspects is None:
        return [Annotation()] * len(texts)
    answers = []
    for text, by_piece, aspect in zip(texts, output.by_piece, softmax(output.aspects), strict=True):
        places = companies.every_mention(model, text, by_piece)
        judged = tuple(Mention(span, softmax(logits)) for span, logits in places)
        answers.append(Annotation(judged, tuple(span for span, _ in places), aspect))
    return answers


def completed(known: Annotation, guessed: Annotation) -> Annotation:
    """What is known, with a model's answers where nothing is."""
    aspect = guessed.aspect if known.aspect is None else known.aspect
    if known.companies is not None:
        return known._replace(aspect=aspect)
    labelled = [mention.span for mention in known.judged]
    others = [mention for mention in guessed.judged if _clear_of(mention.span, labelled)]
    return Annotation((*known.judged, *others), guessed.companies, aspect)


def corrected(known: Annotation, guessed: Annotation) -> Annotation:
    """As `completed`, but a company that a person labelled is also one to be found."""
    both = completed(known, guessed)
    return both._replace(companies=tuple(mention.span for mention in both.judged))
