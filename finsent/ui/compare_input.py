"""What Compare scores: pasted lines, an upload, or an example."""

from pathlib import PurePath
from typing import NamedTuple

import pandas as pd
import streamlit as st

from finsent.corpora import sample
from finsent.errors import FinSentError
from finsent.files import writer
from finsent.files.reader import Reader
from finsent.settings import MAX_PAGE_ROWS
from finsent.text import sentences
from finsent.ui import frame, memory, uploads
from finsent.ui.uploads import File

_UPLOAD = "compare"
_HEADLINES = """\
Norvale's quarterly loss narrows as freight costs fall
Operating profit was EUR 8.1 million, compared with EUR 12.4 million a year earlier
$TRNX beats on revenue but warns that margins will not recover this year
Halbrook Foods to publish its annual report on 12 March
Regulator drops its case against Tindall Bank
Demand for Corvex trucks has not improved"""
_ARTICLE = """\
Halbrook Foods Inc. reported its third-quarter results on Tuesday. Sales rose 9% to $2.1 billion, \
ahead of forecasts. The company runs 14 plants in the U.S. and Canada. Cocoa costs surged, and \
the gross margin fell to 31% from 34%. Its snack brands kept gaining market share. A recall of \
frozen meals will cost about $40 million. Management raised its outlook for the full year."""


class Source(NamedTuple):
    key: str
    file_key: str
    reader: Reader
    own: pd.DataFrame
    read: pd.DataFrame
    is_article: bool

    def to_save(self) -> Reader:
        if not self.is_article:
            return self.reader
        return Reader("sentences.csv", writer.to_bytes([self.read], ".csv"))


def _use(origin: str, pasted: str | None = None) -> None:
    """There is one input at a time, so no text is ever scored under another's name."""
    st.session_state["origin"] = origin
    uploads.forget(_UPLOAD)
    if pasted is not None:
        st.session_state["pasted"] = pasted


def _use_the_paste() -> None:
    if st.session_state["pasted"].strip():
        _use("paste")


def _given() -> File:
    left, right = st.columns([3, 2])
    pasted = left.text_area(
        "Paste headlines, one a line, or cells from a spreadsheet, or an article",
        key="pasted",
        height=122,
        on_change=_use_the_paste,
        persist_state="session",
    )
    with right:
        upload = uploads.upload(_UPLOAD, "Or upload a file")
    with left.container(horizontal=True):
        pressed = st.button("Compare", type="primary")
        st.button("Example headlines", on_click=_use, args=("paste", _HEADLINES))
        st.button("Example article", on_click=_use, args=("paste", _ARTICLE))
        st.button("Example file", on_click=_use, args=("sample",))
    if upload:
        return upload
    if pressed:
        st.session_state["origin"] = "paste"
    if st.session_state.get("origin") == "sample":
        st.caption("A model-written sample, with invented companies.")
        return File("example.csv", sample.FILE.read_bytes(), "sample")
    if not pasted.strip():
        if pressed:
            raise FinSentError("There is no text to compare. Paste a headline or upload a file.")
        st.caption("An example, until you paste your own:")
        pasted = _HEADLINES.partition("\n")[0]
    return File("the pasted text", pasted.encode("utf-8-sig"), f"paste{hash(pasted)}")


def _read(reader: Reader) -> tuple[pd.DataFrame, pd.DataFrame, str, list[str]]:
    chunks, count = [], 0
    for chunk in reader.chunks(dated=True):
        chunks.append(chunk)
        if (count := count + len(chunk.own)) > MAX_PAGE_ROWS:
            raise FinSentError(
                f"This page takes {MAX_PAGE_ROWS:,} rows. For more, use `finsent predict`."
            )
    own, read = (pd.concat(parts, ignore_index=True) for parts in zip(*chunks, strict=True))
    return own, read, " ".join(reader.account(labels=False)), reader.notices()


def source() -> Source | None:
    """None while a question about the input waits for its answer."""
    file = _given()
    key, reader = file.key, uploads.choose_columns(uploads.opened(file), file.key, expanded=False)
    reader = uploads.ask_date_order(reader, key)
    if any(question.is_open for question in reader.questions(labels=False)):
        return None
    identity = f"{key}{reader.table.sheet}{reader.choices}"
    own, read, account, notices = memory.remembered("rows", identity, lambda: _read(reader))
    if len(read) > 1 or not key.startswith("paste"):
        st.caption(frame.plain(f"From {file.name}. {account}"))
    uploads.show_notices(notices)
    lines = read["text"].head(200).tolist()
    is_prose = len(own.columns) == 1 and sentences.is_article(lines)
    could_be = len(own.columns) == 1 and (is_prose or max(map(len, lines)) > 200)
    if could_be and st.toggle("Split into sentences", is_prose, key=f"{key}_split"):
        split = memory.remembered(
            "split", identity, lambda: sentences.sentences(read["text"].tolist())
        )
        texts = pd.DataFrame({"text": split})
        return Source(f"{identity}/split", key, reader, texts[[]], texts, is_article=True)
    return Source(identity, key, reader, own, read, is_article=False)


def _by_company(source: Source, companies: pd.DataFrame) -> Reader:
    """A file with one row for each company in each text, and without the models' verdicts."""
    named = companies["company"].dropna()
    rows = source.read.loc[named.index].filter(["text", "date", "ticker"])
    content = writer.to_bytes([rows.assign(company=named.to_numpy())], ".csv")
    return Reader(f"{PurePath(source.reader.name).stem} companies.csv", content)


def save_as_dataset(source: Source, companies: pd.DataFrame | None) -> None:
    # Drawn only while open, since its questions take a pass over the whole file.
    popover = st.popover(
        "Save as a dataset", icon=":material/database:", key="saving", on_change="rerun"
    )
    if popover.open:
        from finsent.ui import import_view

        with popover, st.container(width=700), frame.plain_errors():
            has_companies = companies is not None and companies["company"].notna().any()
            each = "One item for each company, to label for that company"
            if (
                companies is not None
                and st.toggle(each, disabled=not has_companies)
                and has_companies
            ):
                import_view.form(_by_company(source, companies), f"{source.file_key}/companies")
            else:
                import_view.form(source.to_save(), source.file_key)
