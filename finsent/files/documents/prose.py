"""Lines into paragraphs, and paragraphs into the sentences that are worth a verdict."""

import re
from collections.abc import Iterator, Sequence

from finsent.files import roles
from finsent.files.choices import Split
from finsent.files.documents import calls, wrapping
from finsent.files.documents.lines import (
    BULLET,
    Line,
    is_closed,
    is_page_number,
    is_table_row,
    is_title_case,
)
from finsent.files.documents.paragraph import Paragraph
from finsent.files.table import Problems, Row, Table, empty
from finsent.text import sentences

_SENTENCE_END = re.compile(r"(?:[a-z]{3}|[%\d])[.!?][\"”]? +[\"“]?[A-Z]")
_POST_MARK = re.compile(r"(?<!\w)[$#@][A-Za-z]|https?://")
_STAGE_DIRECTION = re.compile(r"\[[^\[\]]{3,40}\]|\((?i:operator [a-z ]+|inaudible|crosstalk)\)")
_LONGEST_POST = 280
# The share of lines that must be marked as posts for all to be taken as such.
_POST_SHARE = 0.3
# Sentences end within a list's lines too. Prose has this many such ends a line, or a quarter
# as many where empty lines set its paragraphs apart.
_INNER_ENDS, _INNER_ENDS_APART = 1.5, 0.25
# The least words for a verdict: in a sentence, in a headline or a list's item, and in any other
# line without a full stop, which is a heading if it is shorter.
_SENTENCE_WORDS, _HEADLINE_WORDS, _UNCLOSED_WORDS = 2, 3, 8
_HEADING_WORDS = 14


def _is_aside(text: str) -> bool:
    is_item = bool(BULLET.match(text)) and not is_closed(text)
    return is_item or is_table_row(text) or is_page_number(text)


def is_prose(lines: Sequence[Line]) -> bool:
    """Whether plain text runs on from line to line, and is not a list of headlines or posts."""
    lines = [line for line in lines if not _is_aside(line.text)]
    texts = [line.text for line in lines]
    posts = sum(len(text) <= 2 * _LONGEST_POST and bool(_POST_MARK.search(text)) for text in texts)
    if posts > _POST_SHARE * len(texts):
        return False
    if wrapping.is_wrapped(lines) or calls.turns(lines):
        return True
    inner_ends = sum(len(_SENTENCE_END.findall(text)) for text in texts)
    if inner_ends < 2:
        return False
    long = [len(text) for text in texts if len(text) > _LONGEST_POST and is_closed(text)]
    is_mostly_long = len(long) > 1 and sum(long) * 2 > sum(map(len, texts))
    if is_mostly_long or sum(len(text) > _LONGEST_POST for text in texts) * 2 > len(texts):
        return True
    closed = [is_closed(text) for text in texts]
    in_sentences = sum(len(text) for text in texts if is_closed(text))
    if len(texts) == 1 or in_sentences * 2 < sum(map(len, texts)):
        return False
    is_story = not closed[0] and all(closed[1:])
    is_apart = sum(line.is_apart for line in lines[1:]) * 2 >= len(lines)
    return inner_ends >= len(texts) * (_INNER_ENDS_APART if is_apart or is_story else _INNER_ENDS)


def is_list(lines: Sequence[Line]) -> bool:
    """Whether a PDF, Word file or web page holds only headlines."""
    texts = [line.text for line in lines if line.style != "table"]
    return not any(is_closed(text) or _SENTENCE_END.search(text) for text in texts)


def _is_heading(line: Line) -> bool:
    if line.style or BULLET.match(line.text) or len(line.text.split()) > _HEADING_WORDS:
        return line.style == "heading"
    words = roles.word_count(line.text)
    if is_closed(line.text):
        return bool(re.match(r"(?i)(?:item|note|part) \w{1,3}\.", line.text))
    has_figure = bool(re.search(r"\d%|[$€£]\d", line.text))
    is_short = words < _UNCLOSED_WORDS or is_title_case(line.text)
    return (
        line.text[0].isalnum()
        and words > 0
        and is_short
        and not has_figure
        and not is_table_row(line.text)
    )


def _sentences(line: Line, *, is_speech: bool) -> tuple[str, ...]:
    if line.style == "table" or is_table_row(line.text):
        return ()
    bullet = BULLET.match(line.text)
    parts = sentences.split(" ".join(line.text[bullet.end() if bullet else 0 :].split()))
    if is_speech:
        parts = [_without_opening_direction(part) for part in parts]
    return tuple(part for part in parts if _is_statement(part))


def _without_opening_direction(sentence: str) -> str:
    direction = _STAGE_DIRECTION.match(sentence)
    return sentence[direction.end() :].lstrip(". ") if direction else sentence


def _is_statement(text: str) -> bool:
    return roles.word_count(text) >= (_SENTENCE_WORDS if is_closed(text) else _HEADLINE_WORDS)


def _tidy(line: Line) -> str:
    return " ".join(line.text.split())


def _of_call(turns: list[calls.Turn], joiner: wrapping.Joiner) -> Iterator[Paragraph]:
    for turn in turns:
        for line in joiner.paragraphs(turn.lines):
            if line.style == "heading":
                yield Paragraph(_tidy(line), is_heading=True, section=turn.section)
                continue
            is_spoken = bool(turn.speaker) and not _is_heading(line)
            said = _sentences(line, is_speech=True) if is_spoken else ()
            yield Paragraph(_tidy(line), said, False, turn.section, turn.speaker, turn.role)


def _of_article(lines: list[Line]) -> Iterator[Paragraph]:
    section = ""
    for place, line in enumerate(lines):
        text, is_heading = _tidy(line), _is_heading(line)
        is_headline = (
            place == 0 and not is_closed(text) and roles.word_count(text) > _HEADLINE_WORDS
        )
        if is_heading and is_headline:
            yield Paragraph(text, (text,), is_heading)
        elif is_heading:
            section = text
            yield Paragraph(text, (), is_heading, section)
        else:
            yield Paragraph(text, _sentences(line, is_speech=False), section=section)


def paragraphs(lines: Sequence[Line], split: Split, *, is_wrapped: bool) -> list[Paragraph]:
    if split == "lines":
        kept = [line for line in lines if line.style != "table" and roles.word_count(line.text)]
        return [Paragraph(_tidy(line), (_tidy(line),)) for line in kept]
    joiner = wrapping.Joiner(lines, is_wrapped=is_wrapped)
    if turns := calls.turns(lines):
        return list(_of_call(turns, joiner))
    return list(_of_article(joiner.paragraphs(lines)))


def table(name: str, document: list[Paragraph], split: Split) -> Table:
    """One row a sentence. `paragraph` counts from 1, through unscored paragraphs too."""
    scored = [paragraph for paragraph in document if paragraph.sentences]
    if not scored:
        raise empty(name)
    facts = [
        fact for fact in ("section", "speaker", "role") if any(getattr(p, fact) for p in scored)
    ]

    def rows(problems: Problems) -> Iterator[Row]:
        for number, paragraph in enumerate(document, 1):
            shared = [str(number), *(getattr(paragraph, fact) for fact in facts)]
            yield from ((number, [*shared, sentence]) for sentence in paragraph.sentences)

    own = ["paragraph", *facts]
    return Table(
        name,
        [*own, "text"],
        rows,
        "paragraph",
        asides=frozenset(own),
        text="text",
        split=split,
        document=document,
    )
