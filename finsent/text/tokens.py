"""Words to tokens, the same for every everyday model.

Case, URLs, quotes, spacing and the final full stop go, since they tell a text's source and not
its sentiment. Negations, signs and the outcome of comparing two amounts become plain words.
"""

import html
import re
import unicodedata
from functools import lru_cache
from itertools import chain

from finsent.text.comparisons import CUES, Amount, comparisons

CASHTAG = "$ticker"

_SPLIT_NUMBER = re.compile(r" (?<=\d )(?=[.,]\d)")
_LINK = re.compile(r"(?:https?://|\bwww\.|\bpic\.twitter\.com/)\S*")
_TOKEN = re.compile(
    r"""(?P<cashtag>(?<![a-z])\$[a-z]{1,6}(?:[._][a-z]{1,2})?\b)
      | (?P<sign>(?:^|(?<=[(:=$€£])|(?<=\beur)|(?<=\busd))[-+](?=[$€£]?\.?\d))
      | (?P<period>\b(?:[qh][1-4]|[1-4]q)\b)
      | (?P<number>\d{1,18}(?:[.,]\d{1,18}){0,6}|(?<![\w.])\.\d{1,18})
      | (?P<initials>\b(?:[a-z]\.){2,})
      | (?P<word>[^\W\d_]+)
      | (?P<mark>[^\w\s"'`*\\\ufe0f\u200b-\u200f\ufffd])""",
    re.VERBOSE,
)
_REWRITES = {
    "can't": "can not", "cannot": "can not", "won't": "will not", "n't": " not", "'s": "",
    "-lrb-": "(", "-rrb-": ")", "...": "…", "--": "-",
}  # fmt: skip
_REWRITE = re.compile("|".join(map(re.escape, _REWRITES)).replace("'s", r"'s\b"))
_PLAIN = str.maketrans(dict.fromkeys("\u2018\u2019“”", "'") | dict.fromkeys("\u2013—\u2212", "-"))
_SYMBOLS = dict.fromkeys("↑▲⬆📈🚀🔺", "up") | dict.fromkeys("↓▼⬇📉🔻", "down")
_TRAILING = frozenset(".,;:-|")


def words(text: str) -> list[str]:
    """The text's words as the reader sees them; explanations shade these."""
    return _SPLIT_NUMBER.sub("", text).split()


@lru_cache(maxsize=200_000)
def _word_tokens(word: str) -> tuple[str, ...]:
    plain = unicodedata.normalize("NFKC", html.unescape(word)).translate(_PLAIN).lower()
    plain = _REWRITE.sub(lambda match: _REWRITES[match[0]], _LINK.sub("", plain))
    return tuple(_token(match) for match in _TOKEN.finditer(plain))


def _token(match: re.Match[str]) -> str:
    match match.lastgroup:
        case "cashtag":
            return CASHTAG
        case "sign":
            return "plus" if match[0] == "+" else "minus"
        case "number":
            return Amount.parse(match[0])
        case "initials":
            return match[0].replace(".", "")
        case _:
            return _SYMBOLS.get(match[0], match[0])


def tokens(text: str, origins: list[int] | None = None) -> list[str]:
    """The text's tokens. A list passed as `origins` receives each token's index in `words`."""
    groups = list(map(_word_tokens, words(text)))
    found = list(chain.from_iterable(groups))
    while found and found[-1] in _TRAILING:
        found.pop()
    if origins is not None:
        origins[:] = [index for index, group in enumerate(groups) for _ in group][: len(found)]
    if not CUES.isdisjoint(found):
        for position, outcome in reversed(comparisons(found)):
            found.insert(position, outcome)
            if origins is not None:
                origins.insert(position, origins[position])
    return found
