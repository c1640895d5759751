"""Tables whose rows are not yet one text each."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from finsent.errors import FinSentError
from finsent.files import cells, roles
from finsent.files.table import HEAD, Problems, Row, Table
from finsent.text import sentences

_NUMBERED = re.compile(r"(.*[^\W\d_])[\s_#-]*\d{1,3}")
# Two numbered texts are usually a pair, such as a sentence and its rewording.
_LEAST_SERIES = 3


def stacked(table: Table, hints: Sequence[str]) -> Table:
    """Columns such as Top1 to Top25, which each hold a text, as one row for each text."""
    series = _series_of_texts(table)
    if not series or roles.by_name("text", table.columns) or set(hints) & set(series):
        return table
    others = [name for name in table.columns if name not in series]

    def rows(problems: Problems) -> Iterator[Row]:
        for line, record in table.records(problems):
            shared = [record[name] for name in others]
            filled = (name for name in series if record[name].strip())
            yield from ((line, [*shared, name, record[name]]) for name in filled)

    notice = f"Read each cell of the columns {series[0]} to {series[-1]} as a text of its own."
    return replace(
        table,
        columns=[*others, "column", "text"],
        rows=rows,
        notices=[*table.notices, notice],
        asides=frozenset([*others, "column"]),
        text="text",
    )


def _series_of_texts(table: Table) -> list[str]:
    by_stem = defaultdict(list)
    for name in table.columns:
        if (match := _NUMBERED.fullmatch(name)) and match[1] != "column":
            by_stem[match[1]].append(name)
    candidates = [names for names in by_stem.values() if len(names) >= _LEAST_SERIES]
    head = [record for _, record in islice(table.records(Problems()), HEAD if candidates else 0)]
    for names in candidates:
        if all(
            roles.wordiness([row[name] for row in head]) >= roles.PROSE_WORDS for name in names[:2]
        ):
            return sorted(names, key=lambda name: int(re.split(r"\D", name)[-1]))
    return []


def by_sentence(table: Table, column: str) -> Table:
    """A row for each sentence of each text. A text's labels are not those of its sentences."""
    columns = [name for name in table.columns if name not in ("original_label", "history")]

    def rows(problems: Problems) -> Iterator[Row]:
        place = columns.index(column)
        for frame in table.frames(problems):
            texts = cells.texts(table.cleaned(frame[column].reset_index(drop=True)))
            for (line, *row), text in zip(frame[columns].itertuples(name=None), texts, strict=True):
                for sentence in _sentences(text) or [""]:
                    yield line, [*row[:place], sentence, *row[place + 1 :]]

    asides = frozenset(columns)
    return replace(
        table,
        columns=columns,
        rows=rows,
        asides=asides,
        text=column,
        split="sentences",
        controls=[],
    )


def _sentences(text: str) -> list[str]:
    paragraphs = (" ".join(part.split()) for part in re.split(r"\n\r?\n", text))
    return [sentence for paragraph in paragraphs for sentence in sentences.split(paragraph)]


def joined(name: str, tables: dict[str, Table]) -> Table:
    """An archive's tables, one after another."""
    first = next(iter(tables.values()))
    if any(set(table.columns) != set(first.columns) for table in tables.values()):
        raise unlike(name, list(tables))

    def rows(problems: Problems) -> Iterator[Row]:
        for path, table in tables.items():
            for line, record in table.records(problems):
                yield line, [*(record[column] for column in first.columns), path]

    return replace(first, name=name, columns=[*first.columns, "file"], rows=rows, document=None)


def unlike(name: str, paths: list[str]) -> FinSentError:
    return FinSentError(
        f"{name} holds several unlike files ({', '.join(paths[:5])}). Unpack it, and give one."
    )
