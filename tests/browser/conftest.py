import pytest
from playwright.sync_api import expect

from benchmarks import harness

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    if not harness.CHROMIUM:
        pytest.skip("chromium is not on PATH")
    with harness.chromium() as started:
        yield started


@pytest.fixture
def page(browser, serve):
    """Asks for `serve`, so that it closes before any server ends."""
    context = browser.new_context(viewport={"width": 1400, "height": 1300})
    context.set_default_timeout(30_000)
    errors = []
    context.on("weberror", lambda error: errors.append(error.error))
    yield context.new_page()
    context.close()
    assert errors == []
