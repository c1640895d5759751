"""A saved web page's article, without its menus and comments. Nothing is fetched."""

import warnings
from collections.abc import Iterator
from typing import Any

from finsent.errors import FinSentError
from finsent.files.documents.lines import Line, Style, from_text

_STYLES: dict[str, Style] = {"head": "heading", "item": "item", "cell": "table"}
_CONTAINERS = ("body", "div", "list", "table", "quote")


def _lines(element: Any) -> Iterator[Line]:
    is_layout = element.tag in ("row", "cell") and element.find(".//p") is not None
    if element.tag == "row" and not is_layout:
        cells = (" ".join("".join(cell.itertext()).split()) for cell in element)
        if (row := "\t".join(cells)).strip():
            yield Line(row, style="table")
        return
    if not (is_layout or element.tag in _CONTAINERS):
        for line_break in element.iter("lb"):
            line_break.text = "\n"
        text = "".join(element.itertext())
        style = _STYLES.get(element.tag, "")
        yield from (line._replace(style=style) for line in from_text(text))
        return
    yield from from_text(element.text or "")
    for child in element:
        yield from _lines(child)
        yield from from_text(child.tail or "")


def read(name: str, markup: str) -> list[Line]:
    with warnings.catch_warnings(action="ignore"):  # On import, about a proxy that is never used.
        import trafilatura

    page: Any = trafilatura.bare_extraction(markup, include_comments=False)
    if page is None or not (lines := list(_lines(page.body))):
        raise FinSentError(f"{name} is a web page with no article in it. Paste its text instead.")
    return lines
