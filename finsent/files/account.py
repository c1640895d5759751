"""Says what was read from a file, in the same sentences for the page and the command line."""

from finsent.files import roles
from finsent.files.choices import Choices
from finsent.files.columns import Profile
from finsent.files.documents.paragraph import Paragraph
from finsent.files.labels import given_meanings
from finsent.files.table import Table

_SHOWN_COLUMNS = 20


def of(rows: int, table: Table, profile: Profile, chosen: Choices, *, labels: bool) -> list[str]:
    unit = "sentence" if table.split == "sentences" else "row"
    count = f"{rows:,} {unit}" if rows == 1 else f"{rows:,} {unit}s"
    if table.document:
        return [f"Read {count} ({_paragraphs(table.document)})."]
    lines = [f"Read {count} ({_columns(profile, chosen, labels=labels)})."]
    taken = {*chosen.columns.values(), "history", *table.controls, *table.asides}
    unused = [name for name in table.columns if name not in taken]
    passed = {"Other columns of text, passed over": _texts(unused, profile, chosen)}
    if labels:
        passed["Models' verdicts, which are not taken as labels"] = _verdicts(unused, profile)
        passed["Other questions that annotators answered"] = table.controls[1:]
    if labels and not (chosen.label or profile.has_history):
        lines.append("No labels were found.")
        passed["Columns that might hold labels"] = _classes(unused, profile, chosen)
    listed = {what: ", ".join(names[:_SHOWN_COLUMNS]) for what, names in passed.items()}
    return lines + [f"{what}: {names}." for what, names in listed.items() if names]


def _paragraphs(document: list[Paragraph]) -> str:
    scored = [paragraph for paragraph in document if paragraph.sentences]
    counts = {
        "paragraphs": len(scored),
        "speakers": len({paragraph.speaker for paragraph in scored} - {""}),
        "headings, table rows and fragments left unscored": len(document) - len(scored),
    }
    return "; ".join(f"{what}: {count:,}" for what, count in counts.items() if count)


def _columns(profile: Profile, chosen: Choices, *, labels: bool) -> str:
    shown = dict.fromkeys(("text", "label", "date", "ticker"), "none") | chosen.columns
    if chosen.date and (time := profile.time_beside(chosen.date)):
        shown["date"] += f" with {time}"
    if profile.has_history and not chosen.label:
        shown["label"] = "each annotator's"
    if not labels:
        shown.pop("company", None)
    return "; ".join(f"{role}: {column}" for role, column in shown.items())


def _texts(unused: list[str], profile: Profile, chosen: Choices) -> list[str]:
    read = profile.cells.get(chosen.text or "")
    return [name for name in unused if profile.is_prose(name) and profile.cells[name] != read]


def _verdicts(unused: list[str], profile: Profile) -> list[str]:
    labelled = [
        name for name in unused if profile.kinds[name] == "label" or name.endswith("_label")
    ]
    return [name for name in labelled if profile.is_verdict(name)]


def _classes(unused: list[str], profile: Profile, chosen: Choices) -> list[str]:
    meanings = given_meanings(chosen)
    return [
        name
        for name in unused
        if roles.is_category(profile.filled[name])
        and profile.kinds[name] not in ("date", "time")
        and not (profile.is_verdict(name) or profile.is_score(name, meanings))
    ]
