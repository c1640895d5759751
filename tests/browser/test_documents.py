"""A call on Compare: its text, its speakers, and what changed since the last one."""

from playwright.sync_api import expect

from finsent.store import corrections
from tests.browser.driving import LAPTOP, is_on_screen, press, shows, upload, view

GOOD = "Snack revenue rose 12% to a record. Our gross margin improved strongly."
BAD = "Snack revenue fell 12% and missed our plan. A recall of <b>meals</b> hurt our profit badly."


def call(news):
    turns = [
        ("Operator", "Good afternoon, and welcome to the call. Please go ahead."),
        (
            "Ann Marsh -- Chief Executive Officer",
            f"{news}\nWe run 14 plants in the U.S. and Canada.",
        ),
        ("Operator", "We will now take questions. Our first question comes from Bo Lind."),
        ("Bo Lind -- Analyst", "Thank you for the details. What do you plan for the next year?"),
        ("Ann Marsh -- Chief Executive Officer", f"{news}\nWe will say more about that in May."),
    ]
    return "\n".join(f"{speaker}\n{words}\n" for speaker, words in turns)


def test_a_call_is_read_corrected_and_set_against_another(page, serve):
    page.set_viewport_size(LAPTOP)
    page.goto(serve().url)
    upload(page, "q4.txt", call(BAD))
    prose, sentence = page.locator(".fs-prose"), "We run 14 plants in the U.S. and Canada."
    expect(prose.locator("h4").nth(1)).to_have_text("Ann Marsh Chief Executive Officer")
    expect(prose.locator("[data-pick]")).to_have_count(8)
    expect(prose.locator("b")).to_have_count(0)
    expect(page.locator(".fs-lead")).to_contain_text("negative")
    prose.get_by_text(sentence).click()
    expect(page.locator(".fs-text")).to_have_text(sentence)
    assert is_on_screen(page, ".fs-prose") and is_on_screen(page, "[data-model=transformer]")
    press(page, "positive")
    expect(prose.locator(".picked.positive")).to_have_text(sentence)
    assert corrections.of_texts([sentence])["label"].item() == "positive"

    view(page, "Speakers")
    expect(page.locator(".ytick text")).to_have_text(
        [
            "prepared remarks (3)",
            "questions and answers (5)",
            "Ann Marsh, Chief Executive Officer (6)",
            "Bo Lind, Analyst (2)",
        ]
    )

    view(page, "Against another")
    upload(page, "q3.txt", call(GOOD))
    expect(page.get_by_text("in q3.txt to -")).to_contain_text("a change of -")
    shows(page, "Strong sentences only in q4.txt")
    expect(page.locator(".fs-only-in").first).to_contain_text("A recall of")
    assert is_on_screen(page, ".fs-only-in")

    page.get_by_text("Split into sentences").click()
    expect(page.get_by_text("Against another")).to_have_count(0)
