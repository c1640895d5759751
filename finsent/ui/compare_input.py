"""What Compare scores: pasted lines, an upload, a stored dataset, or an example."""

from pathlib import PurePath
from typing import NamedTuple

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from finsent.analysis.what_if import OPENING
from finsent.corpora import sample
from finsent.errors import FinSentError
from finsent.files import writer
from finsent.files.reader import Reader
from finsent.settings import MAX_PAGE_ROWS
from finsent.store import datasets, items, transfer
from finsent.ui import frame, memory, pickers, uploads
from finsent.ui.uploads import File

_UPLOAD = "compare"
_PASTE = "Paste headlines, one a line, or cells from a spreadsheet, or a document"
_INPUT_HEIGHT, _UPLOAD_WIDTH = 68, 380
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
    # Where on the page it was given; a key that changes with its rows; and one for its file alone.
    slot: str
    key: str
    file_key: str
    reader: Reader
    own: pd.DataFrame
    read: pd.DataFrame


def _use(origin: str, pasted: str | None = None) -> None:
    """There is one input at a time, so no text is ever scored under another's name."""
    st.session_state["origin"] = origin
    uploads.forget(_UPLOAD)
    if pasted is not None:
        st.session_state["pasted"] = pasted


def _use_the_paste() -> None:
    if st.session_state["pasted"].strip():
        _use("paste")


def _too_many_rows() -> FinSentError:
    return FinSentError(f"This page takes {MAX_PAGE_ROWS:,} rows. For more, use `finsent predict`.")


def _offer_datasets() -> None:
    def use(dataset_id: int) -> None:
        _use("dataset")
        st.session_state.update(compared_dataset=dataset_id, opening=False)

    # Drawn only while open, so that a first visit does not wait for the database.
    popover = st.popover("Open a dataset", size="medium", key="opening", on_change="rerun")
    for name, dataset in pickers.in_use().items() if popover.open else ():
        key, chosen = f"open/{dataset.id}", (dataset.id,)
        popover.button(frame.plain(name), key=key, type="tertiary", on_click=use, args=chosen)


def offer_examples() -> None:
    examples = {
        "headlines": ("paste", _HEADLINES),
        "article": ("paste", _ARTICLE),
        "file": ("sample",),
    }
    for kind, given in examples.items():
        st.button(f"Example {kind}", type="tertiary", size="medium", on_click=_use, args=given)
    _offer_datasets()


def _stored(dataset_id: int) -> File:
    """As an export, which the reader takes as it stands."""
    dataset = datasets.by_id(dataset_id)
    key = f"dataset{dataset.id}/{dataset.revision}"

    def export() -> bytes:
        if items.progress(dataset)[1] > MAX_PAGE_ROWS:
            raise _too_many_rows()
        return writer.to_bytes(transfer.export_frames(dataset), ".csv")

    return File(f"{dataset.name}.csv", memory.remembered("compared_export", key, export), key)


def _given() -> File:
    with st.container(key="input", horizontal=True, gap="xsmall"):
        pasted = st.text_area(
            _PASTE,
            key="pasted",
            height=_INPUT_HEIGHT,
            placeholder=_PASTE,
            label_visibility="collapsed",
            on_change=_use_the_paste,
            persist_state="session",
        )
        pressed = st.button("Compare", type="primary", key="compare_pasted")
        with st.container(key="upload", width=_UPLOAD_WIDTH, gap=None):
            upload = uploads.upload(_UPLOAD, "Or upload a file")
    if upload:
        return upload
    if pressed:
        st.session_state["origin"] = "paste"
    if st.session_state.get("origin") == "sample":
        return File("a model-written example.csv", sample.FILE.read_bytes(), "sample")
    if st.session_state.get("origin") == "dataset":
        return _stored(st.session_state["compared_dataset"])
    if not pasted.strip():
        if pressed:
            raise FinSentError("There is no text to compare. Paste a headline or upload a file.")
        return File("an example", OPENING.encode(), "example")
    return File("the pasted text", pasted.encode("utf-8-sig"), f"paste{hash(pasted)}")


def _read(reader: Reader) -> tuple[pd.DataFrame, pd.DataFrame, str, list[str]]:
    chunks, count = [], 0
    for chunk in reader.chunks(dated=True):
        chunks.append(chunk)
        if (count := count + len(chunk.own)) > MAX_PAGE_ROWS:
            raise _too_many_rows()
    own, read = (pd.concat(parts, ignore_index=True) for parts in zip(*chunks, strict=True))
    if reader.document:
        read = read.join(own.filter(["section", "speaker", "role"]))
        read["paragraph"] = own["paragraph"].astype(int)
    return own, read, " ".join(reader.account(labels=False)), reader.notices()


def read(file: File, reader: Reader, slot: str, line: DeltaGenerator) -> Source:
    """Reads the file, and says on the `line` what was read."""
    key = f"{file.key}{reader.table.sheet}{reader.choices}"
    own, rows, account, notices = memory.remembered(f"{slot}/rows", key, lambda: _read(reader))
    line.caption(frame.plain(f"From {file.name}. {account}"))
    uploads.show_notices(notices)
    return Source(slot, key, file.key, reader, own, rows)


def source() -> Source | None:
    """None while a question about the input waits for its answer."""
    file = _given()
    with st.container(horizontal=True, vertical_alignment="center"):
        account = st.container(key="account")
        reader = uploads.choose_split(uploads.opened(file, _UPLOAD), file.key)
        reader = uploads.choose_columns(reader, file.key, expanded=False)
    reader = uploads.ask_date_order(reader, file.key)
    if any(question.is_open for question in reader.questions(labels=False)):
        return None
    return read(file, reader, _UPLOAD, account)


def _by_company(source: Source, companies: pd.DataFrame) -> Reader:
    """A file with one row for each company in each text, and without the models' verdicts."""
    named = companies["company"].dropna()
    rows = source.read.loc[named.index].filter(["text", "date", "ticker"])
    content = writer.to_bytes([rows.assign(company=named.to_numpy())], ".csv")
    return Reader(f"{PurePath(source.reader.name).stem} companies.csv", content)


def save_as_dataset(source: Source, companies: pd.DataFrame | None) -> None:
    # Drawn only while open, since its questions take a pass over the whole file.
    popover = st.popover(
        "Save as a dataset",
        icon=":material/database:",
        size="medium",
        key="saving",
        on_change="rerun",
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
                import_view.form(source.reader, source.file_key)
