"""Long PDFs, from bytes to verdicts: `python -m benchmarks.documents [PAGES...]`."""

import random
import sys
import textwrap
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import psutil
from playwright.sync_api import Page

from benchmarks.files import timed
from benchmarks.harness import Server, chromium, settle
from benchmarks.workspace import scratch
from finsent.files.reader import Reader
from finsent.settings import BUNDLED

_LINES_A_PAGE, _WIDTH = 50, 95
_PATIENCE_MS = 120_000


def pdf(pages: Sequence[Sequence[str]], *, head: str = "") -> bytes:
    """Pages of lines, where an empty line is a gap. With `head`, they are headed and numbered."""

    def shown(line: str, height: int) -> str:
        return f"BT /F 10 Tf 60 {height} Td <{line.encode('cp1252', 'replace').hex()}> Tj ET"

    kids = " ".join(f"{4 + 2 * place} 0 R" for place in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 612 792]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for number, lines in enumerate(pages, 1):
        parts = [shown(line, 710 - 13 * place) for place, line in enumerate(lines) if line]
        if head:
            parts = [shown(head, 760), *parts, shown(f"Page {number} of {len(pages)}", 30)]
        content = "\n".join(parts)
        resources = f"/Resources<</Font<</F 3 0 R>>>>/Contents {len(objects) + 2} 0 R"
        objects.append(f"<</Type/Page/Parent 2 0 R{resources}>>")
        objects.append(f"<</Length {len(content)}>>\nstream\n{content}\nendstream")
    parts, offsets = ["%PDF-1.4\n"], [len("%PDF-1.4\n")]
    for number, body in enumerate(objects, 1):
        parts.append(f"{number} 0 obj\n{body}\nendobj\n")
        offsets.append(offsets[-1] + len(parts[-1]))
    parts.append(f"xref\n0 {len(offsets)}\n0000000000 65535 f \n")
    parts += [f"{offset:010} 00000 n \n" for offset in offsets[:-1]]
    parts.append(f"trailer<</Size {len(offsets)}/Root 1 0 R>>\nstartxref\n{offsets[-1]}\n%%EOF")
    return "".join(parts).encode()


def _prose() -> Iterator[str]:
    """The sample's texts as paragraphs, each sentence made distinct so that no cache helps."""
    chunks = Reader.open(BUNDLED / "sample.csv").chunks()
    texts = [text.rstrip(".") for chunk in chunks for text in chunk.read["text"]]
    chance = random.Random(0)
    while True:
        chosen = chance.sample(texts, 5)
        sentences = (f"{text}, says note {chance.randrange(10**6)}." for text in chosen)
        yield from textwrap.wrap(" ".join(sentences), _WIDTH)
        yield ""


def report(pages: int) -> bytes:
    lines = _prose()
    content = [[next(lines) for _ in range(_LINES_A_PAGE)] for _ in range(pages)]
    return pdf(content, head="Annual report")


def _on_the_page(page: Page, server: Server, path: Path) -> None:
    page.goto(server.url)
    page.wait_for_selector("[data-model=transformer]")
    settle(page, 1000)
    started = time.perf_counter()
    page.locator("input[type=file]").first.set_input_files(path)
    page.wait_for_selector(".fs-prose [data-pick]", timeout=_PATIENCE_MS)
    seconds, memory = (
        time.perf_counter() - started,
        psutil.Process(server.process.pid).memory_info(),
    )
    print(f"{seconds:6.1f} s {memory.rss / 1e6:5.0f} MB  {path.name} to first verdicts on Compare")


def main(*sizes: str) -> None:
    with scratch() as folder, chromium() as browser:
        for pages in map(int, sizes or ("100", "1000")):
            (path := folder / f"{pages}.pdf").write_bytes(report(pages))
            server = Server(folder).start()
            try:
                _on_the_page(browser.new_page(), server, path)
            finally:
                server.kill()
            timed(folder, f"predict {path.name} --model lr --output out.csv")


if __name__ == "__main__":
    main(*sys.argv[1:])
