"""A Word document's body, with tracked changes accepted and without headers or footers."""

import io
from typing import Any

from finsent.files import archives
from finsent.files.documents.lines import Line, Style
from finsent.files.table import refusal

_PARAGRAPHS = ".//w:p[not(ancestor::w:txbxContent)]"
_RUNS = ".//w:r[not(ancestor::w:txbxContent or ancestor::w:del or ancestor::w:moveFrom)]"


def _style(paragraph: Any) -> Style:
    name = (paragraph.style or "").lower()
    if paragraph.xpath("ancestor::w:tbl") or name.startswith("toc"):
        return "table"
    if name.startswith(("heading", "title")):
        return "heading"
    return "item" if name.startswith("list") or paragraph.xpath("w:pPr/w:numPr") else ""


def read(name: str, data: bytes) -> list[Line]:
    import docx

    try:
        body = docx.Document(io.BytesIO(data)).element.body
    except (*archives.BROKEN, KeyError, SyntaxError):
        raise refusal(name, "a broken Word document") from None
    lines = []
    for paragraph in body.xpath(_PARAGRAPHS):
        texts = "".join(run.text for run in paragraph.xpath(_RUNS)).splitlines()
        filled = enumerate(filter(None, map(str.strip, texts)))
        lines += [Line(text, place == 0, _style(paragraph)) for place, text in filled]
    return lines
