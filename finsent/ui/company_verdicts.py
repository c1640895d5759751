"""The companies in one text: marked in it, and each with its verdict, its words and its buttons."""

from functools import lru_cache
from html import escape

import pandas as pd
import streamlit as st

from finsent.models import companies, versions
from finsent.models.base import has_verdict
from finsent.models.companies import CompanyVerdict
from finsent.tasks import sentiment
from finsent.text import mentions
from finsent.ui import corrections, marks, verdicts

ABREAST = 3
_MOST_CARDS = 12  # Each takes a pass a word to shade.


@lru_cache(maxsize=64)
def _verdicts(version: str, text: str, given: tuple[str, ...]) -> list[CompanyVerdict]:
    """Those that the model finds, and those `given` that it does not, in the text's order."""
    model = versions.load(version)
    [named] = companies.find(model, [text])
    by_name = {verdict.name: verdict for verdict in named}
    missed = [name for name in given if name not in by_name]
    probabilities = companies.judge(model, [text] * len(missed), missed)
    for name, shares, judged in zip(missed, probabilities, has_verdict(probabilities), strict=True):
        if judged and (span := mentions.first_mention(text, name)):
            by_name[name] = CompanyVerdict(name, span, shares, model.labels[shares.argmax()])
    return sorted(by_name.values(), key=lambda verdict: verdict.span)


@lru_cache(maxsize=256)
def _explained(version: str, text: str, span: tuple[int, int]) -> str:
    model = versions.load(version)
    return verdicts.explanation(
        text, model.labels, lambda: companies.attributions(model, text, span), sentiment.POSITIVE
    )


def _typed_key(text: str) -> str:
    return f"missed_company/{hash(text)}"


def _of(text: str, labelled: pd.DataFrame, *also: str) -> list[CompanyVerdict]:
    typed = st.session_state.get(_typed_key(text), "").strip()
    given = [*labelled["company"].dropna(), *also, typed]
    return _verdicts(companies.model().card.version, text, tuple(filter(None, given)))


def by_name(text: str) -> dict[str, CompanyVerdict]:
    """The model's own verdicts, whatever people have said."""
    named = _verdicts(companies.model().card.version, text, ())
    return {verdict.name: verdict for verdict in named}


def marked(text: str, labelled: pd.DataFrame, *also: str) -> str:
    """The text as HTML, with each company in its label's colour and with its sign."""

    def label(verdict: CompanyVerdict) -> str:
        stored = corrections.stored_label(labelled, verdict.name)
        return verdict.label if stored is None else str(stored["label"])

    every = _of(text, labelled, *also)
    return marks.with_companies(text, ((verdict.span, label(verdict)) for verdict in every))


def _card(text: str, verdict: CompanyVerdict, labelled: pd.DataFrame) -> None:
    name, stored = escape(verdict.name), corrections.stored_label(labelled, verdict.name)
    shown = marks.badge(verdict.label, after=f"{verdict.probabilities.max():.0%}")
    if stored is not None:
        source = f"{verdicts.by_person(stored)}; the model says {verdict.label}"
        shown = f'<span class="fs-note fs-line">{source}</span>{marks.badge(stored["label"])}'
    header = f"<header><b>{name}</b>{shown}</header>"
    shading = _explained(companies.model().card.version, text, verdict.span)
    st.html(f'<div class="fs-company-card" data-company="{name}">{header}{shading}</div>')


def _ask_for_a_missed_one(text: str) -> None:
    typed = st.text_input(
        "A company that was missed",
        key=_typed_key(text),
        placeholder="A company that was missed, as the text writes it",
        label_visibility="collapsed",
        max_chars=200,
    ).strip()
    if typed and not mentions.first_mention(text, typed):
        st.caption("The text does not hold that name. Spelling and capitals must match.")


def cards(text: str, labelled: pd.DataFrame, abreast: int = ABREAST) -> None:
    every = _of(text, labelled)
    shown = every[:_MOST_CARDS]
    # With one place more, for a company that was missed.
    places = [place for _ in range(0, len(shown) + 1, abreast) for place in st.columns(abreast)]
    for place, verdict in zip(places, shown, strict=False):
        with place.container(border=True, gap="xsmall"):
            _card(text, verdict, labelled)
            corrections.for_text(text, verdict.label, labelled, verdict.name)
    with places[len(shown)]:
        if len(every) > len(shown):
            st.caption(f"The first {len(shown)} of {len(every)} companies.")
        _ask_for_a_missed_one(text)


def show(text: str, labelled: pd.DataFrame) -> None:
    """`labelled` holds people's labels for the text and its companies."""
    st.html(f'<div class="fs-text">{marked(text, labelled)}</div>')
    cards(text, labelled)


def show_one(text: str, company: str, labelled: pd.DataFrame) -> None:
    """For a stored item, which is labelled where it is listed."""
    st.html(f'<div class="fs-text">{marked(text, labelled, company)}</div>')
    for verdict in _of(text, labelled, company):
        if verdict.name == company:
            with st.container(border=True, width=520):
                _card(text, verdict, labelled)
