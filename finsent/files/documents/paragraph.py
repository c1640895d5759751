"""The unit of a document that a reader sees."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Paragraph:
    text: str
    # Those that get a verdict, each a part of `text`. Headings, tables and fragments have none.
    sentences: tuple[str, ...] = ()
    is_heading: bool = False
    # In a call, `calls.REMARKS` or `calls.QUESTIONS`; elsewhere, the heading above.
    section: str = ""
    speaker: str = ""
    role: str = ""
