"""A PDF's lines, without running heads and page numbers."""

import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from typing import Any, NamedTuple

from finsent.errors import FinSentError
from finsent.files import archives
from finsent.files.documents.lines import Line, is_page_number
from finsent.files.table import refusal

MAX_PAGES = 10_000
# PDFium may be used by one thread at a time.
_TURN = threading.Lock()
# PDFium ends a line with CR LF, or marks its final hyphen and gives no break.
_LINE = re.compile(r"[^\r\n\x02\ufffe]+[\x02\ufffe]?")
_PLAIN = str.maketrans({"\x02": "-", "\ufffe": "-", "\xad": "", "ﬁ": "fi", "ﬂ": "fl", "ﬀ": "ff"})
# Lines are in two paragraphs if they are this many times the page's usual distance apart.
_PARAGRAPH_GAP = 1.25
# Lines this many times their own height apart are never in one, whatever is usual.
_WIDEST_LEADING = 2.6
# Running heads lie in this share of a page at its top or bottom, on at least this share of pages.
_MARGIN, _RUNNING_SHARE = 0.12, 0.3


class _Placed(NamedTuple):
    text: str
    bottom: float
    height: float


class _Block(NamedTuple):
    lines: list[str]
    is_in_margin: bool

    @property
    def pattern(self) -> str:
        return re.sub(r"\d+", "0", " ".join(self.lines))


def _placed(page: Any) -> Iterator[_Placed]:
    import pypdfium2.raw as raw

    with closing(page.get_textpage()) as content:
        for match in _LINE.finditer(content.get_text_range(errors="replace")):
            if text := match[0].translate(_PLAIN).strip():
                first = match.end() - len(match[0].lstrip())
                index = raw.FPDFText_GetCharIndexFromTextIndex(content, first)
                _, bottom, _, top = content.get_charbox(max(index, 0), loose=True)
                yield _Placed(text, bottom, top - bottom)


def _blocks(page: Any) -> list[_Block]:
    lines = list(_placed(page))
    steps = [round(above.bottom - line.bottom) for above, line in pairwise(lines)]
    counts = Counter(step for step in steps if step > 0)
    # The least distance that is common. A page of short paragraphs has more gaps than others.
    usual = min((step for step in counts if counts[step] * 4 >= max(counts.values())), default=0)
    groups: list[list[_Placed]] = []
    for line, step in zip(lines, [None, *steps], strict=False):
        limit = min(_PARAGRAPH_GAP * usual, _WIDEST_LEADING * line.height)
        if step is None or not -line.height < step <= limit:
            groups.append([])
        groups[-1].append(line)
    low, high = _MARGIN * page.get_height(), (1 - _MARGIN) * page.get_height()
    return [
        _Block([line.text for line in group], not any(low < line.bottom < high for line in group))
        for group in groups
    ]


def _pages(name: str, data: bytes) -> list[list[_Block]]:
    import pypdfium2 as pdfium

    pages, size = [], 0
    try:
        with _TURN, closing(pdfium.PdfDocument(data)) as document:
            if len(document) > MAX_PAGES:
                raise FinSentError(f"{name} has more than {MAX_PAGES:,} pages. Split it.")
            for page in document:
                with closing(page):
                    pages.append(_blocks(page))
                size += sum(len(line) for block in pages[-1] for line in block.lines)
                archives.check_unpacked(name, size)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise FinSentError(f"{name} is encrypted. Save a copy without a password.") from None
        raise refusal(name, "a broken PDF") from None
    return pages


def read(name: str, data: bytes) -> tuple[list[Line], list[str]]:
    """The lines, and any notice about them."""
    pages = _pages(name, data)
    if not any(pages):
        raise FinSentError(
            f"{name} holds no text, so it may be a scan. Run text recognition (OCR) on it first."
        )
    margins = Counter(p for page in pages for p in {b.pattern for b in page if b.is_in_margin})

    def is_furniture(block: _Block) -> bool:
        is_running = margins[block.pattern] >= max(_RUNNING_SHARE * len(pages), 2)
        return block.is_in_margin and (is_running or is_page_number(block.pattern))

    lines = []
    for page in pages:
        body = [block for block in page if not is_furniture(block)]
        # A page that holds nothing else is not furniture, however often it is repeated.
        blocks = body or [block for block in page if not is_page_number(block.pattern)]
        for place, block in enumerate(blocks):
            # The end of a page need not be the end of a paragraph.
            lines.append(Line(block.lines[0], is_apart=place > 0))
            lines += [Line(text, is_apart=False) for text in block.lines[1:]]
    blank = sum(not page for page in pages)
    return lines, [f"Pages without text, which may be scans: {blank:,}."] if blank else []
