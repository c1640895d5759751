"""Does on a page what a user does."""

import re

import pandas as pd
from playwright.sync_api import expect

from benchmarks.harness import settle

HEADER_HEIGHT = 35
LAPTOP = {"width": 1366, "height": 768}
IMPORT = re.compile("^Import$")


def button(page, name):
    return page.get_by_role("button", name=name, disabled=False).first


def press(page, name):
    button(page, name).click()
    settle(page)


def double_click(page, name):
    """Two clicks on one spot, 250 ms apart, whatever has come to lie there meanwhile."""
    target = button(page, name)
    target.hover()
    box = target.bounding_box()
    for _ in range(2):
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.wait_for_timeout(250)
    settle(page, 500)


def view(page, name):
    page.locator("[data-testid=stButtonGroup]").get_by_text(name, exact=True).click()
    settle(page)


def go(page, name):
    page.get_by_role("link", name=name).click()
    expect(page.locator(".fs-heading h1")).to_have_text(name)
    settle(page)


def choose(page, box, option):
    page.get_by_role("combobox", name=box).first.click()
    page.get_by_role("option", name=option, exact=isinstance(option, str)).first.click()
    settle(page)


def paste(page, text):
    page.locator("textarea").fill(text)
    page.get_by_role("button", name="Compare", exact=True).click()


def upload(page, name, content):
    file = {"name": name, "mimeType": "text/plain", "buffer": content.encode()}
    page.locator("input[type=file]").last.set_input_files(file)
    settle(page, 600)


def click_row(page, row, *, across=16, table=-1):
    """On its tick box, or further `across` on its text. Row -1 is the header."""
    grid = page.locator("[data-testid=stDataFrame]").nth(table)
    grid.locator("canvas").first.wait_for()
    grid.scroll_into_view_if_needed()
    settle(page, 400)
    box = grid.bounding_box()
    rows = int(grid.locator("table").get_attribute("aria-rowcount")) - 1
    scrolled = grid.locator(".dvn-scroller").evaluate("(scroller) => scroller.scrollHeight")
    row_height = (scrolled - HEADER_HEIGHT) / rows
    down = HEADER_HEIGHT / 2 if row < 0 else HEADER_HEIGHT + row_height * (row + 0.5)
    x, y = box["x"] + across, box["y"] + down
    page.mouse.move(x - 2, y)
    page.mouse.click(x, y, delay=60)
    settle(page, 500)


def pick_row(page, row):
    """In Compare's list of texts."""
    page.locator(".fs-list tr[data-pick]").nth(row).click()
    settle(page)


def is_on_screen(page, selector):
    """Whether all of it lies within the window, with nothing scrolled."""
    box = page.locator(selector).first.bounding_box()
    return box["y"] >= 0 and box["y"] + box["height"] <= page.viewport_size["height"]


def click_point(page, point):
    box = point.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x - 2, y)
    page.wait_for_timeout(500)  # Plotly takes a click only on a point that it has seen hovered.
    page.mouse.click(x, y)
    settle(page, 700)


def download(page, name):
    with page.expect_download() as started:
        button(page, name).click()
    return started.value


def downloaded_rows(page, name):
    return pd.read_csv(download(page, name).path())


def shows(page, text):
    expect(page.get_by_text(text).first).to_be_visible()


def saved(page):
    expect(page.get_by_test_id("label-saved")).to_have_text("✓ All saved")
