"""Earnings calls: who speaks each line, and whether in prepared remarks or in the questions."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from finsent.files.documents.lines import Line, is_closed

OPERATOR = "Operator"
REMARKS, QUESTIONS = "prepared remarks", "questions and answers"

_WORD = r"(?:[A-Z]\.){1,3}|[A-ZÀ-Þ][\w'\u2019-]+|[JSDM]rs?\.|Ms\."
_PARTICLE = r"van|von|de|der|den|da|di|la|le|bin|al"
_HOST = r"(?i:(?:conference )?(?:operator|moderator))"
_NAME = rf"{_HOST}|(?:{_WORD})(?: (?:{_WORD}|{_PARTICLE})){{1,4}}"
_TITLED = (
    rf"(?:[QA] - )?(?P<name>{_NAME})(?:(?:,| -+| ?[\u2013—]| \() ?(?P<role>[^:]{{2,140}}?)\)?)?"
)
_ALONE = re.compile(rf"{_TITLED}[:,]?")
_INLINE = re.compile(rf"{_TITLED}:\s+(?P<words>\S.*)")
# Central banks write "CHAIR NAME. Words".
_IN_CAPITALS = re.compile(
    r"(?P<name>[A-Z'-]{2,}(?: [A-Z'-]{2,}){1,3})(?P<role>)\. (?P<words>.*[a-z].*)"
)
_TURN_NUMBER = re.compile(r"\s+\[\d+\]$")
_NAMELESS = re.compile(r"(?:unidentified|unknown) ", re.IGNORECASE)
_SURNAME = re.compile(rf"(?i:(?:mr|ms|mrs|dr)\.? )?(?P<name>{_WORD}):\s+(?P<words>\S.*)")
_JOB = re.compile(
    r"\b(?:C[A-Z]O|[ES]?VP|IR|chief|officer|president|chair\w*|director|analyst|head|founder"
    r"|treasurer|relations|manager|partner|controller|counsel|secretary|research)\b",
    re.IGNORECASE,
)
_RULE = re.compile(r"[-=_\u2013—*]+")
_QUESTIONS = re.compile(
    r"(?:questions?[- ](?:and|&)[- ]answers?|q ?& ?a)(?: session| section)?:?", re.IGNORECASE
)
_REMARKS = re.compile(r"(?:prepared remarks|presentation|management discussion section):?", re.I)
_END = re.compile(r"(?:call participants|disclaimer|definitions):?", re.IGNORECASE)
_INVITATION = re.compile(r"\b(?:first|next) question|question (?:comes|is) from", re.IGNORECASE)
_LONGEST_HEADER = 200
# A title has at most so many words, and so many in small letters; a firm's name is shorter.
_ROLE_WORDS, _SMALL_WORDS, _FIRM_WORDS = 16, 4, 5
# The share of turns that end with a sentence. Headlines that quote people end with none.
_SPOKEN_SHARE = 0.6
# Without an operator, the first speaker must come within so many lines.
_PREAMBLE = 40


@dataclass
class Turn:
    """What comes before the first speaker, or after the call's end, has no speaker."""

    speaker: str = ""
    role: str = ""
    section: str = ""
    lines: list[Line] = field(default_factory=list)

    @property
    def has_speech(self) -> bool:
        return bool(self.speaker) and any(is_closed(line.text) for line in self.lines)


class _Header(NamedTuple):
    name: str
    role: str
    words: str
    length: int

    @property
    def person(self) -> tuple[str, str]:
        """The same with or without a middle initial."""
        parts = self.name.casefold().split()
        return parts[0], parts[-1]


def _is_role(text: str) -> bool:
    is_short = len(text.split()) <= _ROLE_WORDS
    lower = sum(word.islower() for word in text.split())
    return is_short and not _is_sentence(text) and lower <= _SMALL_WORDS and bool(_JOB.search(text))


def _match(text: str) -> re.Match[str] | None:
    match = _INLINE.fullmatch(text) if ":" in text[:_LONGEST_HEADER] else None
    if not match and len(text) <= _LONGEST_HEADER:
        match = _ALONE.fullmatch(_TURN_NUMBER.sub("", text))
    return match or _IN_CAPITALS.fullmatch(text)


def _is_sentence(text: str) -> bool:
    return is_closed(text) and not re.search(r"(?i)\b(?:inc|co|corp|ltd|[a-z])\.$", text)


def _header(lines: Sequence[Line], at: int) -> _Header | None:
    """What would introduce a speaker at this line, if its name is a person's."""
    text, after = lines[at].text, [line.text for line in lines[at + 1 : at + 3]]
    length = 1
    if after and text.isupper() and "," in text and ":" not in text and ":" in after[0]:
        text, length = f"{text} {after[0]}", 2  # A long title runs on to the next line.
    match = _match(text)
    if not match or _QUESTIONS.fullmatch(text) or _REMARKS.fullmatch(text):
        return None
    name, role, words = (
        match["name"],
        (match["role"] or "").strip(),
        match.groupdict().get("words", ""),
    )
    if re.fullmatch(_HOST, name):
        return _Header(OPERATOR, "", words, length)
    if role and not (_is_role(role) or role.isupper() or " -- " in text[:_LONGEST_HEADER]):
        is_firm = role[0].isupper() and not _is_sentence(role) and len(role.split()) <= _FIRM_WORDS
        return _Header(name, "", words, length) if is_firm else None
    if role or words or not after:
        return _Header(name, role, words, length)
    if after[0] == "--" and len(after) > 1:
        return _Header(name, after[1], "", 3)
    is_titled = _is_role(after[0]) and ":" not in after[0] and " - " not in after[0]
    return _Header(name, after[0], "", 2) if is_titled else _Header(name, "", "", 1)


def _headers(lines: Sequence[Line]) -> dict[int, _Header]:
    """By line. A bare name must be someone who has a title, speaks again, or is introduced."""
    candidates, at = {}, 0
    while at < len(lines):
        if header := _header(lines, at):
            candidates[at] = header
        at += header.length if header else 1
    turns = Counter(header.person for header in candidates.values())
    titled = {header.person for header in candidates.values() if header.role}
    spoken = (line.text for at, line in enumerate(lines) if at not in candidates)
    spoken_words = " ".join([*spoken, *(header.words for header in candidates.values())])
    mentioned = {word.casefold() for word in re.findall(r"[A-Z][\w'-]+", spoken_words)}

    is_operator_inline = any(h.name == OPERATOR and h.words for h in candidates.values())

    def is_speaker(at: int, header: _Header) -> bool:
        if header.role or header.name == OPERATOR or _NAMELESS.match(header.name):
            return True
        before = lines[at - 1].text if at else "."
        is_mid_sentence = not lines[at].is_apart and not is_closed(before) and before[-1].islower()
        if is_mid_sentence and len(before) > len(lines[at].text) // 2 + _PREAMBLE:
            return False
        is_marked = bool(header.words) and (header.name.isupper() or is_operator_inline)
        is_known = header.person in titled or turns[header.person] > 1
        return is_marked or is_known or mentioned.issuperset(header.person)

    return {at: header for at, header in candidates.items() if is_speaker(at, header)}


def _with_surnames(lines: Sequence[Line], headers: dict[int, _Header]) -> dict[int, _Header]:
    """Once someone has been named in full, "Mr. Reyes:" or "Reyes:" is that person again."""
    names: dict[str, str] = {}
    resolved = dict(headers)
    for at, line in enumerate(lines):
        if (match := _SURNAME.fullmatch(line.text)) and match["name"].casefold() in names:
            resolved[at] = _Header(names[match["name"].casefold()], "", match["words"], 1)
        elif header := headers.get(at):
            names[header.person[1]] = header.name
    return dict(sorted(resolved.items()))


def _turns(lines: Sequence[Line], headers: dict[int, _Header]) -> Iterator[Turn]:
    first_spellings = {header.person: header.name for header in reversed(headers.values())}
    roles = {header.person: header.role for header in reversed(headers.values()) if header.role}
    turn, section, has_begun, at = Turn(), REMARKS, False, 0
    while at < len(lines):
        line, header = lines[at], headers.get(at)
        at += header.length if header else 1
        if header:
            has_begun = has_begun or turn.has_speech
            yield turn
            speech = [line._replace(text=header.words)] if header.words else []
            person = header.person
            turn = Turn(first_spellings[person], roles.get(person, ""), section, speech)
        elif _QUESTIONS.fullmatch(line.text) and (has_begun or turn.has_speech):
            yield turn
            section = QUESTIONS
            turn = Turn(turn.speaker, turn.role, section, [line._replace(style="heading")])
        elif _END.fullmatch(line.text) and section == QUESTIONS:
            yield turn
            turn = Turn(lines=list(lines[at - 1 :]))
            break
        elif not _RULE.fullmatch(line.text):
            turn.lines.append(line)
    yield turn


def _mark_questions(turns: list[Turn]) -> None:
    """Where no heading marks them, they begin when the first is invited or an analyst speaks."""
    section, has_remarks = REMARKS, False
    for turn in turns:
        if not turn.has_speech:
            continue
        words = " ".join(line.text for line in turn.lines)
        is_invitation = turn.speaker == OPERATOR and _INVITATION.search(words)
        if has_remarks and (is_invitation or "analyst" in turn.role.lower()):
            section = QUESTIONS
        turn.section = section
        has_remarks = has_remarks or turn.speaker != OPERATOR


def _runs_as_prose(spoken: list[Turn]) -> bool:
    """Whether most lines end a sentence or are continued, as a list's headlines are not."""
    texts = [line.text for turn in spoken for line in turn.lines]
    loose = sum(not is_closed(text) and not after[0].islower() for text, after in pairwise(texts))
    return loose <= (1 - _SPOKEN_SHARE) * len(texts)


def turns(lines: Sequence[Line]) -> list[Turn] | None:
    """None unless the lines are a transcript."""
    headers = _with_surnames(lines, _headers(lines))
    every = [turn for turn in _turns(lines, headers) if turn.lines]
    attributed = [turn for turn in every if turn.speaker]
    spoken = [turn for turn in attributed if turn.has_speech]
    speakers = Counter(turn.speaker for turn in spoken)
    if len(speakers) < 2 or len(spoken) < _SPOKEN_SHARE * len(attributed):
        return None
    if OPERATOR not in speakers:
        # Recurring headings, such as a filing's "Net Sales", look like bare names.
        is_inline = all(header.words for header in headers.values())
        has_titles = sum(bool(turn.role) for turn in spoken) >= _SPOKEN_SHARE * len(spoken)
        is_dialogue = is_inline and max(speakers.values()) > 1
        ended = sum(turn.lines[-1].text.endswith(".") for turn in attributed)
        is_talk = ended * 2 >= len(attributed) and _runs_as_prose(spoken)
        if min(headers) > _PREAMBLE or not is_talk or not (has_titles or is_dialogue):
            return None
    if not any(turn.section == QUESTIONS for turn in every):
        _mark_questions(every)
    # A list of participants looks like turns in which nothing is said.
    first = every.index(spoken[0])
    return [Turn(lines=turn.lines) for turn in every[:first]] + every[first:]
