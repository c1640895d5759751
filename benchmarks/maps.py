"""The map of 10,000 items, and Inside each model: `python -m benchmarks.maps TEXTS [t-sne]`."""

import sys
import time
from collections.abc import Callable

from playwright.sync_api import Page
from sklearn.manifold import TSNE

from benchmarks.harness import Server, chromium, settle
from benchmarks.pages import milliseconds
from benchmarks.workspace import headlines, scratch
from finsent.arrays import Floats
from finsent.evaluation import projection
from finsent.labelling import embeddings
from finsent.labelling.dataset_map import MOST_ITEMS
from finsent.store import datasets, importing

_IS_THERE = "([part, least]) => document.querySelectorAll(part).length >= least"
_LAYOUTS: dict[str, Callable[[Floats], Floats]] = {
    "the map": projection.layout,
    "PCA": lambda vectors: projection.principal_components(vectors, 2),
}


def _t_sne(vectors: Floats) -> Floats:
    return TSNE(random_state=0).fit_transform(projection.principal_components(vectors))


def _click(page: Page, name: str, part: str, least: int = 1) -> int:
    def click() -> None:
        page.get_by_text(name, exact=True).first.dispatch_event("click")
        page.wait_for_function(_IS_THERE, arg=[part, least], timeout=120_000)

    taken = milliseconds(click)
    settle(page, 1000)
    return taken


def _lasso(page: Page) -> int:
    page.mouse.move(150, 350)
    page.mouse.down()
    for corner in (450, 350), (450, 600), (150, 600):
        page.mouse.move(*corner)

    def release() -> None:
        page.mouse.up()
        page.wait_for_function(_IS_THERE, arg=["[data-testid=stDataFrame] canvas", 1])

    return milliseconds(release)


def _in_the_browser(page: Page, url: str, count: int) -> None:
    # The server is new, and has laid out no map. From this view, no scoring competes with it.
    page.goto(f"{url}/evaluate?dataset=sample")
    page.wait_for_function(_IS_THERE, arg=[".js-plotly-plot", 4])
    settle(page, 3000)
    _click(page, "Score and aspect", ".js-plotly-plot", 2)
    page.evaluate("history.pushState(null, '', '?dataset=d'); dispatchEvent(new Event('popstate'))")
    settle(page, 1000)
    drawn = f"[data-points='{count}']"
    print(f"Click to the map of {count:,} embedded items: {_click(page, 'Map', drawn)} ms")
    print(f"Colouring it by error: {_click(page, 'Error', '.fs-map [data-kind=wrong]')} ms")
    print(f"Lasso to its list: {_lasso(page)} ms")
    page.goto(f"{url}/words?dataset=d")
    settle(page, 1000)
    last = "[data-testid=stColumn]:nth-child(4) .fs-ranking"
    print(f"Inside each model, to the last model: {_click(page, 'Inside each model', last)} ms")
    print(f"Word by word: {_click(page, 'Word by word', '[data-reader]', 4)} ms")


def main(source: str, peer: str = "") -> None:
    count = MOST_ITEMS
    with scratch() as folder:
        rows = headlines(source, count)
        importing.add("d", [rows[["text", "label"]]])
        stored = embeddings.Stored(datasets.get("d"), embeddings.encoder())
        started = time.perf_counter()
        vectors = stored.read(rows["text"].tolist()).embeddings
        print(f"Embedding {count:,} items, once: {time.perf_counter() - started:.0f} s", flush=True)
        server = Server(folder).start()
        try:
            with chromium() as browser:
                page = browser.new_page(viewport={"width": 1366, "height": 768})
                _in_the_browser(page, server.url, count)
        finally:
            server.kill()
    for name, layout in (_LAYOUTS | ({"t-SNE": _t_sne} if peer else {})).items():
        started = time.perf_counter()
        points, seconds = layout(vectors), time.perf_counter() - started
        kept = projection.neighbours_kept(vectors, points)
        print(f"{name}: {seconds:.1f} s, and {kept:.1%} of the ten nearest neighbours kept")


if __name__ == "__main__":
    main(*sys.argv[1:3])
