"""RSS and Atom."""

import io
import re
from time import strftime

from finsent.files.table import Table, refusal

_LONG_REFERENCE = re.compile(rb"&#(?=\d{9}|[xX][0-9a-fA-F]{9})")


def table(name: str, data: bytes) -> Table:
    import feedparser

    # A reference with thousands of digits is no character, and would stop the parser.
    data = _LONG_REFERENCE.sub(b"&amp;#", data)
    # A stream, because feedparser would take a string or bytes for an address to fetch.
    feed = feedparser.parse(io.BytesIO(data), sanitize_html=False, resolve_relative_uris=False)
    if not feed.get("version"):
        raise refusal(name, "XML, but not an RSS or Atom feed")
    entries = []
    for entry in feed.entries:
        moment = entry.get("published_parsed") or entry.get("updated_parsed")
        date = strftime("%Y-%m-%d %H:%M:%S", moment) if moment else entry.get("published", "")
        entries.append(
            [entry.get("title", ""), date, entry.get("link", ""), entry.get("summary", "")]
        )
    columns = ["title", "published", "link", "summary"]
    return Table(name, columns, lambda problems: iter(enumerate(entries, 1)), "entry")
