"""Compare's list of scored texts, which sorts by any column and keeps its pick by id."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from html import escape

import pandas as pd
from streamlit.delta_generator import DeltaGenerator

from finsent.analysis.corrected import CORRECTED
from finsent.inference.prediction import NO_VERDICT
from finsent.text import figures, mentions
from finsent.ui import marks, memory, pickable, picked_text
from finsent.ui.compare_results import Results

# Every click sends the listed rows again, so the list starts short and stops growing.
_FIRST_ROWS, _MOST_ROWS = 100, 3200
_IF_KNOWN = ("date", "ticker", "score")
_LONGEST_TEXT = 400  # Characters. The whole text is beside the list once it is picked.
_MORE = "more"
_UNCERTAIN = '<b title="Uncertain"> ?</b>'


@dataclass
class Listing:
    """What the user has done to one list."""

    subject: Hashable
    picked: int
    sorted_by: str = ""
    is_descending: bool = False
    length: int = _FIRST_ROWS

    def pick(self, row_id: int) -> None:
        self.picked = row_id

    def ask(self, request: str) -> None:
        """Clicks on one heading sort up, then down, and then restore the first order."""
        if request == _MORE:
            self.length = min(self.length * 2, _MOST_ROWS)
        elif request != self.sorted_by:
            self.sorted_by, self.is_descending = request, False
        elif self.is_descending:
            self.sorted_by = ""
        else:
            self.is_descending = True


def listing(name: str, results: Results, rows: pd.DataFrame, choice: Hashable = None) -> Listing:
    """The first row is picked at first, and again when the user's `choice` of rows changes.

    A pick outlasts its row's place in the list, so that a correction never moves it to another.
    """
    subject = results.source.key, choice
    return memory.remembered(
        f"listing/{name}", subject, lambda: Listing(subject, int(rows["id"].iloc[0]))
    )


def _sorted(rows: pd.DataFrame, state: Listing, results: Results) -> pd.DataFrame:
    by = {name: [f"{name}_label"] for name in results.models}
    by["verdict"] = ["tone"] if results.lineup.is_sentiment else ["verdict", "confidence"]
    columns = by.get(state.sorted_by, [state.sorted_by])
    if columns[0] not in rows:
        return rows
    return rows.sort_values(columns, ascending=not state.is_descending, kind="stable")


def _texts(rows: pd.DataFrame, companies: pd.DataFrame | None) -> Iterator[str]:
    named: dict[int, list[tuple[str, str]]] = {}
    if companies is not None:
        listed = companies[companies.index.isin(rows["id"])].dropna(subset="company")
        for row_id, name, label in listed[["company", "company_verdict"]].itertuples():
            named.setdefault(row_id, []).append((name, label))
    for row_id, whole in zip(rows["id"], rows["text"], strict=True):
        text = whole if len(whole) <= _LONGEST_TEXT else f"{whole[:_LONGEST_TEXT]}…"
        spans = (
            (mentions.first_mention(text, name), label) for name, label in named.get(row_id, ())
        )
        yield marks.with_companies(text, ((span, label) for span, label in spans if span))


def _verdicts(rows: pd.DataFrame, results: Results) -> Iterator[str]:
    columns = ["verdict", "confidence", "certainty", "corrected_by"]
    for verdict, confidence, certainty, person in rows[columns].itertuples(index=False):
        if certainty == NO_VERDICT:
            yield NO_VERDICT
        elif certainty == CORRECTED:
            yield f'{marks.badge(verdict)}<b title="Corrected by {escape(person)}"> ✎</b>'
        else:
            likelihood = f"{confidence:.0%}" if pd.notna(confidence) else ""
            badge = marks.badge(verdict, results.lineup.labels, likelihood)
            yield badge + (_UNCERTAIN if certainty == "uncertain" else "")


def _cells(column: str, rows: pd.DataFrame, results: Results) -> tuple[str, list[str]]:
    """The cells' class, and their HTML."""
    if column == "text":
        return "wide", list(_texts(rows, results.companies))
    if column == "verdict":
        return "", list(_verdicts(rows, results))
    if column in results.lineup.versions:  # Its cells are empty until the model has finished.
        given = rows.reindex(columns=[f"{column}_label"]).iloc[:, 0]
        votes = zip(given, rows["verdict"], strict=True)
        return "vote", [marks.vote(label, usual, results.lineup.labels) for label, usual in votes]
    values = rows[column]
    if column == "date":
        values = values.dt.strftime("%Y-%m-%d")
    elif column == "score":
        values = values.map(figures.signed, na_action="ignore")
    return "minor", [escape(str(value)) for value in values.astype(object).fillna("")]


def _heading(column: str, kind: str, name: str, state: Listing) -> str:
    way = "descending" if state.is_descending else "ascending"
    order = f'aria-sort="{way}"' if column == state.sorted_by else ""
    button = f'<button data-ask="{column}">{name if column == "text" else column}</button>'
    return f'<th class="{kind}" {order}>{button}</th>'


def _foot(shown: int, rows: int) -> str:
    counts = f"These are {shown:,} of {rows:,}."
    if shown >= _MOST_ROWS:
        return f'<p class="more">{counts} Sort or search for the others, or download them all.</p>'
    return f'<button class="more" data-ask="{_MORE}">{counts} Show more</button>'


def show(
    name: str, results: Results, rows: pd.DataFrame, columns: Sequence[str], state: Listing
) -> None:
    """`columns` may name models. Those that the input lacks are left out. `name` heads `text`."""
    unknown = [column for column in _IF_KNOWN if column not in rows or rows[column].isna().all()]
    shown = _sorted(rows, state, results).head(state.length)
    by_column = {each: _cells(each, shown, results) for each in columns if each not in unknown}
    head = "".join(_heading(column, kind, name, state) for column, (kind, _) in by_column.items())
    cells = (
        [f'<td class="{kind}">{cell}</td>' for cell in each] for kind, each in by_column.values()
    )
    body = "".join(
        f'<tr data-pick="{row_id}">{"".join(row)}</tr>'
        for row_id, *row in zip(shown["id"], *cells, strict=True)
    )
    table = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    if len(shown) < len(rows):
        table += _foot(len(shown), len(rows))
    pickable.show(
        name,
        f'<div class="fs-scroll fs-list">{table}</div>',
        state.picked,
        state.pick,
        subject=state.subject,
        order=f"{state.sorted_by}{state.is_descending}",
        ask=state.ask,
    )


def with_explanation(
    name: str,
    results: Results,
    rows: pd.DataFrame,
    columns: Sequence[str],
    places: Sequence[DeltaGenerator],
    choice: Hashable = None,
) -> None:
    """The list goes in the first of two `places`, and its picked text in the second."""
    state = listing(name, results, rows, choice)
    with places[0]:
        show(name, results, rows, columns, state)
    with places[1]:
        picked_text.beside_a_list(results, state.picked)
