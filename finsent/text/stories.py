"""Tells which texts are one story: reposts, a wire's updates, and rewrites that only add words."""

import hashlib
import re
from collections import defaultdict, deque
from collections.abc import Hashable
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from finsent.text import directions

# A story that is told again within so many days, as over a weekend, is not news.
REPEAT_DAYS = 3

_WIRE_MARKS = (
    r"update|wrapup|rpt|repeat|refile|corrected|correction|brief|exclusive|breaking|urgent|flash|"
    r"focus|just in|analysis|insight|factbox|preview|interview|dealtalk|official|instant view|alert"
)
_CREDITS = (
    r"sources?|reports?|reuters|bloomberg|bbg|cnbc|wsj|ft|ap|afp|marketwatch|barron's|forbes|paper|"
    r"yahoo finance|seeking alpha|benzinga|financial times|(?:the )?wall street journal|"
    r"business insider|(?:the )?motley fool|investing\.com"
)
_AROUND_THE_STORY = re.compile(
    rf"^(?:\(?(?:{_WIRE_MARKS})(?: ?\d+)?\)? ?[-:\u2013\u2014] ?|rt (?:@\w+:?|\w+:) |[*#] ?)+"
    r"|https?://\S+|\bvia @\w+"
    rf"|[-:|(\u2013\u2014] ?(?:{_CREDITS})\)?(?= ?(?:$|http))|,? sources? says?$"
)
_TOKEN = re.compile(r"(?:(?<![\w%])-)?\d+(?:[.,]\d+)*|[^\W\d_]+|%")
_UNSAID = re.compile(r"['\u2019]s\b|(?<=\b[a-z])\.|(?<=\d),(?=\d{3})|\bby (?=\$?\d)")
_FILLERS = frozenset("a an the its is are has have of for in on at as and to inc corp co".split())
_NUMBER_WORDS = "two three four five six seven eight nine ten"
_ORDINALS = "first second third fourth half"
# Each group's words say the same in a headline. The "t" is what is left of n't.
_SYNONYMS = (
    "% pct percent, billion bn bln b, million mn mln m, not t, raise lift hike, cut slash trim, "
    "beat top, forecast outlook guidance, buy acquire, post report, weigh mull consider, "
    "probe investigation, worries jitters, resign quit"
)
_ENDING = re.compile(r"(?<=[^\W\d]{3})(?:ing|ed|es|e|(?<!s)s)$")
_REVERSALS = (
    "by deny denies denied reject scrap cancel abandon halt end stop delay postpone withdraw "
    "suspend block quit lose lost miss but despite may might could rumor rumour false"
)
# A rewrite keeps at least so many of the words, and this share of the longer text's.
_LEAST_SHARED_WORDS, _LEAST_SHARED = 4, 0.6
# Past this length a text is no headline, and is one story only with its exact copies.
_MOST_WORDS = 60
_MOST_CANDIDATES = 50


def _usual_spellings() -> dict[str, str]:
    groups = [[_ENDING.sub("", word) for word in each.split()] for each in _SYNONYMS.split(",")]
    digits = {_ENDING.sub("", word): str(n) for n, word in enumerate(_NUMBER_WORDS.split(), 2)}
    return {word: group[0] for group in groups for word in group} | digits


_USUAL_SPELLINGS = _usual_spellings()


@lru_cache(maxsize=50_000)
def _stem(token: str) -> str:
    root = _ENDING.sub("", token)
    return _USUAL_SPELLINGS.get(root, root)


_SPELT_FIGURES = frozenset(_ORDINALS.split())
_REVERSING = frozenset(map(_stem, [*_REVERSALS.split(), *directions.NEGATIONS]))
_MOVES = frozenset(map(_stem, directions.UP | directions.DOWN))


def wording(text: str) -> tuple[str, ...]:
    """The text's stems, without what wires, aggregators and reposters put around it."""
    plain = _AROUND_THE_STORY.sub("", " ".join(text.casefold().split()))
    tokens = _TOKEN.findall(_UNSAID.sub("", plain).replace("per cent", "%"))
    return tuple(_stem(token) for token in tokens if token not in _FILLERS)


def number(words: tuple[str, ...]) -> int:
    """Names the story that is first told in these words."""
    return int.from_bytes(hashlib.blake2b(" ".join(words).encode(), digest_size=6).digest())


def _is_variant(first: tuple[str, ...], second: tuple[str, ...]) -> bool:
    """One word, shortened or spelt another way: execs for executives, or labor for labour."""
    if len(first) != 1 or len(second) != 1 or {*first, *second} & (_MOVES | _REVERSING):
        return False
    short, long = sorted((*first, *second), key=len)
    letters = iter(long)
    return short[0] == long[0] and all(letter in letters for letter in short)


def is_rewrite(first: tuple[str, ...], second: tuple[str, ...]) -> bool:
    """Words may be added or left out. One in place of another, as cuts for raises, is news."""
    least = max(_LEAST_SHARED_WORDS, _LEAST_SHARED * max(len(first), len(second)))
    if sum(word in second for word in first) < least:
        return False
    dropped: list[str] = []
    added: list[str] = []
    for kind, *edges in SequenceMatcher(None, first, second, autojunk=False).get_opcodes():
        old, new = first[edges[0] : edges[1]], second[edges[2] : edges[3]]
        if kind in ("delete", "insert"):
            dropped += old
            added += new
        elif kind == "replace" and not _is_variant(old, new):
            return False
    changed, moved = {*dropped, *added}, set(dropped) & set(added)
    if moved or changed & _REVERSING or (dropped and added and changed & _MOVES):
        return False
    return len(first) - len(dropped) >= least


class _Telling(NamedTuple):
    words: tuple[str, ...]
    day: int | None
    story: int


class Stories:
    """Numbers texts as they come. Equal wordings need no memory; rewrites need the recent texts."""

    def __init__(self) -> None:
        self._recent: dict[Hashable, deque[_Telling]] = defaultdict(
            lambda: deque(maxlen=_MOST_CANDIDATES)
        )

    def _alike(self, words: tuple[str, ...], subject: Hashable) -> deque[_Telling]:
        figures = tuple(word for word in words if word[-1].isdigit() or word in _SPELT_FIGURES)
        return self._recent[subject, figures] if len(words) <= _MOST_WORDS else deque()

    def remember(self, text: str, day: int | None, subject: Hashable, story: int) -> None:
        words = wording(text)
        self._alike(words, subject).appendleft(_Telling(words, day, story))

    def number(self, text: str, day: int | None, subject: Hashable) -> int:
        """Only texts with the same `subject` and the same figures can be rewrites."""
        words = wording(text)
        alike = self._alike(words, subject)
        originals = (
            earlier.story
            for earlier in alike
            if abs((earlier.day or 0) - (day or 0)) <= REPEAT_DAYS
            and (earlier.words == words or is_rewrite(earlier.words, words))
        )
        story = next(originals, None) or number(words)
        alike.appendleft(_Telling(words, day, story))
        return story
