"""What if: a text is pinned, and every model's probabilities move as it is edited."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from typing import Literal

import streamlit as st

from finsent.analysis import what_if
from finsent.analysis.what_if import PRESETS, Preset
from finsent.arrays import Floats
from finsent.errors import FinSentError
from finsent.inference import dataset_models
from finsent.models import versions
from finsent.settings import MAX_TEXT_LENGTH
from finsent.tasks.labels import Labels
from finsent.text.rewriting import rewrites
from finsent.text.tokens import words
from finsent.ui import company_verdicts, frame, marks, memory, pickable, verdicts
from finsent.ui.compare_results import Results
from finsent.ui.lineups import Lineup

NAME = "What if"
_BOX = "what_if_text"
_OFFERED = "offered_to_what_if"
# Shading takes a pass a word, and beyond this it would hold up the answer to the next key.
_MOST_SHADED_WORDS = 30
_MOST_COMPANIES = 6


@dataclass
class _Trial:
    pinned: str = ""

    def pin(self, text: str, edited: str = "") -> None:
        self.pinned = what_if.on_one_line(text)
        _edit(edited or self.pinned)

    def pin_the_edit(self) -> None:
        self.pin(st.session_state[_BOX].strip() or self.pinned)


def _edit(text: str) -> None:
    st.session_state[_BOX] = text


def offer(source_key: str, text: str) -> None:
    """This text will be the pinned one when the view is next opened."""
    st.session_state[_OFFERED] = source_key, text


def _trial(results: Results) -> _Trial:
    source_key, text = st.session_state.get(_OFFERED, (None, ""))
    if source_key != results.source.key:
        text = results.rows["text"].iloc[0]
    trial = memory.remembered("what_if", (results.source.key, text), _Trial)
    if not trial.pinned:
        trial.pin(text)
    return trial


@lru_cache(maxsize=512)
def _probabilities(version: str, labels: Labels, text: str) -> Floats:
    model = dataset_models.load(version)
    return model.probabilities([text])[0, [model.labels.index(label) for label in labels]]


def _answers(lineup: Lineup, text: str) -> verdicts.Answers:
    return {
        name: _probabilities(version, lineup.labels, text)
        for name, version in lineup.versions.items()
    }


def _labels(lineup: Lineup, text: str) -> dict[str, str | None]:
    answers = _answers(lineup, text).items()
    return {name: verdicts.label_of(shares, lineup.labels) for name, shares in answers}


def _offer_presets(trial: _Trial) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption("Where the models part ways:", width="content")
        for preset in PRESETS:
            pair = preset.pinned, preset.edited
            kind: Literal["primary", "secondary"] = "secondary"
            if pair == (trial.pinned, st.session_state[_BOX]):
                kind = "primary"
            st.button(preset.name, type=kind, size="medium", on_click=trial.pin, args=pair)


def _lesson(preset: Preset, lineup: Lineup) -> str:
    are_bundled = all(versions.is_bundled(lineup.versions[name]) for name in preset.models)
    caveat = "" if are_bundled else " That holds for the bundled models; yours have learnt since."
    return f'<p class="fs-lesson">{escape(preset.lesson)}{caveat}</p>'


def _marked(pinned: str, edited: str) -> str:
    return marks.with_changes(what_if.changes(pinned, edited)[1], "ins")


def _pair(pinned: str, edited: str, edits: Iterable[str]) -> str:
    """Room is kept for the longest of the `edits`, so that their buttons stay where they are."""
    before = marks.with_changes(what_if.changes(pinned, edited)[0], "del")
    spacers = "".join(f'<p class="spacer">{_marked(pinned, text)}</p>' for text in edits)
    return (
        f'<div class="fs-pair"><span class="fs-note">Pinned</span><p class="pinned">{before}</p>'
        f'<span class="fs-note">Edited</span><div><p class="edited">{_marked(pinned, edited)}</p>'
        f"{spacers}</div></div>"
    )


def _offer_edits(pinned: str, edited: str, edits: dict[str, str], lineup: Lineup) -> None:
    """Each is made to the pinned text, so that a second click changes nothing."""
    if not edits:
        st.caption("No one-click edit suits this text. Type your own above.")
        return
    usual, rows = _labels(lineup, pinned), []
    for number, (name, text) in enumerate(edits.items()):
        votes = "".join(
            f'<td class="vote">{marks.vote(label, usual[model], lineup.labels)}</td>'
            for model, label in _labels(lineup, text).items()
        )
        cells = f'<td><button>{name}</button></td><td class="wide">{_marked(pinned, text)}</td>'
        rows.append(f'<tr data-pick="{number}">{cells}{votes}</tr>')
    models = "".join(f'<th class="vote">{name}</th>' for name in usual)
    head = f'<thead><tr><th colspan="2">Try with one click</th>{models}</tr></thead>'
    html = f'<div class="fs-scroll fs-list"><table>{head}{"".join(rows)}</table></div>'
    texts = list(edits.values())
    picked = texts.index(edited) if edited in texts else None
    pickable.show("Edits", html, picked, lambda number: _edit(texts[number]), subject=pinned)


def _company_changes(pinned: str, edited: str) -> str:
    before, parts = company_verdicts.by_name(pinned), []
    for name, verdict in list(company_verdicts.by_name(edited).items())[:_MOST_COMPANIES]:
        was = before[name].label if name in before else verdict.label
        badge = marks.badge(verdict.label, after=f"{verdict.probabilities.max():.0%}")
        shown = badge if was == verdict.label else marks.changed(was, badge)
        parts.append(f'<span data-company="{escape(name)}"><b>{escape(name)}</b> {shown}</span>')
    return f'<div class="fs-company-changes">{"".join(parts)}</div>' if parts else ""


def _edit_box(trial: _Trial) -> str:
    """The edited text. An empty box stands for the pinned one."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        typed = st.text_input(
            "Edit the text",
            key=_BOX,
            live="0ms",
            label_visibility="collapsed",
            placeholder="Type a text to set against the pinned one",
            icon=":material/edit:",
            autocomplete="off",
            persist_state="session",
        )
        edited = what_if.on_one_line(typed) or trial.pinned
        can_pin = edited != trial.pinned and len(edited) <= MAX_TEXT_LENGTH
        st.button("Pin the edit", on_click=trial.pin_the_edit, disabled=not can_pin)
        st.button("Reset", on_click=_edit, args=(trial.pinned,), disabled=typed == trial.pinned)
    if len(edited) > MAX_TEXT_LENGTH:
        raise FinSentError(f"The text is over {MAX_TEXT_LENGTH:,} characters. Shorten it.")
    return edited


def _show_answers(pinned: str, edited: str, lineup: Lineup) -> None:
    models = st.container()
    if lineup.dataset is None and (changes := _company_changes(pinned, edited)):
        st.html(changes)
    with models:
        verdicts.of_each_model(
            edited,
            _answers(lineup, edited),
            lineup,
            pinned=_answers(lineup, pinned),
            is_shaded=len(words(edited)) <= _MOST_SHADED_WORDS,
        )


@st.fragment
def _workbench(trial: _Trial, lineup: Lineup) -> None:
    pinned, is_general = trial.pinned, lineup.dataset is None
    st.session_state.setdefault(_BOX, pinned)
    if is_general:
        _offer_presets(trial)
    left, right = st.columns(2)
    with left.container(gap="xsmall"), frame.plain_errors():
        pair = st.container()
        edited = _edit_box(trial)
        edits = rewrites(pinned, list(company_verdicts.by_name(pinned)))
        pair.html(_pair(pinned, edited, edits.values()))
        _offer_edits(pinned, edited, edits, lineup)
        if is_general and (preset := what_if.preset_of(pinned, edited)):
            st.html(_lesson(preset, lineup))
        with right.container(key="what_if_models", gap="xsmall"):
            _show_answers(pinned, edited, lineup)


def show(results: Results) -> None:
    _workbench(_trial(results), results.lineup)
