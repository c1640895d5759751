"""Names become tickers, rewrites become one story, and price files are read."""

import pytest

from finsent.errors import FinSentError
from finsent.files import prices
from finsent.text import tickers
from finsent.text.linking import Linker
from finsent.text.stories import Stories


@pytest.mark.parametrize(
    ("name", "cell", "ticker"),
    [
        ("Apple Inc.", None, "AAPL"),
        ("Apple's", "MSFT", "AAPL"),
        ("Britain's Diageo", None, "DEO"),
        ("Google", "GOOG", "GOOGL"),
        ("BofA", None, "BAC"),
        ("Wal-Mart", None, "WMT"),
        ("J.P. Morgan", None, "JPM"),
        ("Macy’s", None, "M"),
        ("Nestlé", None, "NSRGY"),
        ("NVDA", None, "NVDA"),
        ("$brk.b", None, "BRK-B"),
        ("$ZZZQ", None, "ZZZQ"),
        # By the row's own ticker.
        ("United", "UAL", "UAL"),
        ("Mossgate", "MSGT", "MSGT"),
        ("Tata Consultancy Services", "TCS", "TCS"),
        ("BP", "BP.L", "BP.L"),
        ("Prudential", "NYSE:PRU", "PRU"),
        # Unsure.
        ("United", None, None),
        ("Prudential", None, None),
        ("Samsung", "AAPL", None),
        ("Tata Steel", "TATAMOTORS", None),
        ("China Tower", "CHL", None),
        ("Sapphire Ventures", "SAP", None),
        ("PSA", None, None),
        ("Mossgate", "N/A", None),
    ],
)
def test_a_name_is_linked_only_when_the_link_is_sure(name, cell, ticker):
    assert Linker().ticker(name, f"{name} wins an order", cell) == ticker


@pytest.mark.parametrize(
    ("name", "text", "ticker"),
    [
        ("Target", "Analyst Raises Price Target On Boeing", None),
        ("target", "Boeing is the next target", None),
        ("Gap", "U.S. Trade Gap Widens In May", None),
        ("Visa", "New Visa Rules Hit Indian Outsourcers", None),
        ("Target", "Target Cuts Its Profit Target", "TGT"),
        ("Gap", "Gap closes 200 stores", "GPS"),
        ("Visa", "Visa profit beats estimates", "V"),
    ],
)
def test_a_name_that_is_only_a_word_is_not_linked(name, text, ticker):
    assert Linker().ticker(name, text, "TGT, GPS, V") == ticker


def test_users_names_outrank_the_bundled_ones():
    linker = Linker({"Volkswagen AG": "VOW3.DE", "トヨタ": "7203.T"})
    assert [linker.link(name) for name in ("VOLKSWAGEN", "トヨタ")] == ["VOW3.DE", "7203.T"]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        *((cell, []) for cell in ("N/A", "n.a.", "#N/A", "-", "--", "—", "None", "nan", "?", " ")),
        ("aapl; $msft | N/A", ["AAPL", "MSFT"]),
        ("Samsung, RELIANCE", [None, "RELIANCE"]),
        ("AAPL MSFT", ["AAPL", "MSFT"]),
        ("NASDAQ:AAPL, IBM.N, JPM US Equity, BRK.B", ["AAPL", "IBM", "JPM", "BRK-B"]),
        ("7203.T, VOD LN Equity, Boeing Co, Ford", ["7203.T", "VOD.LN", "BA", "F"]),
    ],
)
def test_a_ticker_cell_is_read_as_terminals_write_it(cell, expected):
    assert [Linker().entry(tag) for tag in tickers.tags("Profit rose", cell)] == expected


def test_a_row_is_also_tagged_by_its_cashtags_and_not_by_amounts():
    text = "$AAPL/$tsla and $AAPL cost $5, or US$bn, says Acme (NYSE: ACM)"
    assert tickers.tags(text, "msft") == ["msft", "$AAPL", "$TSLA", "ACM"]


FIRST = "Acme raises full-year forecast by 5 percent as engine sales grow"


def is_one_story(first, second):
    told = Stories()
    return told.number(first, 0, "ACME") == told.number(second, 1, "ACME")


@pytest.mark.parametrize(
    "again",
    [
        f"CORRECTED-UPDATE 2-{FIRST}",
        f"RT @wire: {FIRST.upper()} https://example.org/a1",
        f"{FIRST} - Reuters",
        "Acme Inc lifts its full-year outlook 5% as engine sales grow",
        f"UPDATE 1-{FIRST}, shares jump",
    ],
)
def test_rewrites_and_reposts_are_one_story(again):
    assert is_one_story(FIRST, again)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (FIRST, FIRST.replace("raises", "cuts")),
        (FIRST, FIRST.replace("5", "15")),
        (FIRST, FIRST.replace("5", "-5")),
        (FIRST, FIRST.replace("engine", "software")),
        (FIRST, FIRST.replace("raises", "won't raise")),
        ("Acme plans to close its Ohio plant", "Acme denies plans to close its Ohio plant"),
        ("Acme wins $2 million order for engines", "Acme wins $2 billion order for engines"),
        ("Acme sues Beta over engine patents", "Beta sues Acme over engine patents"),
        ("Acme raises dividend and cuts jobs", "Acme cuts dividend and raises jobs"),
    ],
)
def test_another_direction_or_figure_is_another_story(first, second):
    assert not is_one_story(first, second)


@pytest.mark.parametrize(
    ("name", "content", "ticker"),
    [
        (
            "AAPL (1).csv",
            "Date,Open,Close,Adj Close\n2024-03-14,1,1234.5,2\n2024-03-15,,null,",
            "AAPL",
        ),
        ("prices.csv", 'Date,Close/Last\n03/14/2024,"$1,234.50"', "BA"),
        ("p.csv", "date;ticker;close\n14.03.2024;SAP.DE;1.234,50", "SAP.DE"),
        ("7203.T.csv", "Date,Close\n2024-03-14 00:00:00+09:00,1234.5", "7203.T"),
    ],
)
def test_price_files_are_read(name, content, ticker):
    closes = prices.read(name, content.encode(), "BA").astype({"date": str})
    assert closes.to_numpy().tolist() == [[ticker, "2024-03-14", 1234.5]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("date,text\n2024-03-14,Profit rose", "no close column"),
        ("date,close\n01/02/2024,5\n03/04/2024,6", "day-first or month-first"),
        ("date,close\n2024-03-14,none", "no row with a date and a close"),
    ],
)
def test_a_price_file_that_cannot_be_read_says_why(content, message):
    with pytest.raises(FinSentError, match=message):
        prices.read("p.csv", content.encode(), "BA")
