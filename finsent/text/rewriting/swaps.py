"""Lets two amounts, or two companies, change places."""

import re
from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import NamedTuple

from finsent.text.comparisons import CUES, CURRENCIES, Quantity, quantities_in
from finsent.text.rewriting import verbs
from finsent.text.rewriting.sentence import Sentence
from finsent.text.tokens import Span, located_tokens

# Between a list's members, a range's ends, or an owner and what it owns.
_ONLY_JOINING = re.compile(r"(?:\W|\b(?:and|or|to|vs|percent|inc|corp|s)\b)*", re.IGNORECASE)
# As in "B737", "S&P 500", "5-year" and "1960's".
_IN_A_NAME = re.compile(r"(?<=[A-Za-z])|(?<=&P )|\d+[-'\u2019]")
_FROM = re.compile(r"\bfrom\b", re.IGNORECASE)
_DOUBLE_POSSESSIVE = re.compile(r"(['\u2019]s)['\u2019]s\b")
_MOST_COMPANIES = 6  # A text with more is a list.
_MOST_BETWEEN = 25  # Characters between the two amounts of one change.


class _Amount(NamedTuple):
    digits: Span
    with_scale: Span
    # "%", a currency, or empty.
    unit: str
    is_compared: bool
    quantity: Quantity


def _amounts(text: str) -> Iterator[_Amount]:
    tokens, spans = located_tokens(text)
    for quantity in quantities_in(tokens):
        at = quantity.position
        start, end = spans[at]
        if start == end or _IN_A_NAME.match(text, start):
            continue
        after = at + (2 if quantity.scale else 1)
        around = [*tokens[max(at - 1, 0) : at], *tokens[after : after + 1]]
        currency = next((token for token in around if token in CURRENCIES), "")
        is_compared = not CUES.isdisjoint(tokens[max(at - 3, 0) : at])
        whole = start, spans[after - 1][1]
        yield _Amount(
            spans[at], whole, "%" if quantity.percent else currency, is_compared, quantity
        )


def _pairs(text: str) -> Iterator[tuple[_Amount, _Amount]]:
    """Neighbouring amounts of one kind, which differ and are not the ends of a range."""
    amounts = list(_amounts(text))
    for unit in dict.fromkeys(amount.unit for amount in amounts):
        for first, second in pairwise(amount for amount in amounts if amount.unit == unit):
            between = text[first.with_scale[1] : second.digits[0]]
            is_compared = first.is_compared or second.is_compared
            are_alike = unit and bool(first.quantity.scale) == bool(second.quantity.scale)
            differ = text[slice(*first.with_scale)] != text[slice(*second.with_scale)]
            if differ and (is_compared or (are_alike and not _ONLY_JOINING.fullmatch(between))):
                yield first, second


def _exchanged(sentence: Sentence, first: _Amount, second: _Amount) -> dict[Span, str]:
    one, other = first.digits, second.digits
    if first.quantity.scale and second.quantity.scale:
        one, other = first.with_scale, second.with_scale
    return {one: sentence.written(other), other: sentence.written(one)}


def swapped_numbers(sentence: Sentence) -> str | None:
    """An amount and the one that it is compared with go before any other two."""
    pairs = sorted(_pairs(sentence.text), key=lambda pair: not pair[1].is_compared)
    return sentence.replaced(_exchanged(sentence, *pairs[0])) if pairs else None


def from_and_to(sentence: Sentence, start: int) -> dict[Span, str]:
    """The changes that reverse the first "to 5 from 4" or "from 4 to 5" after `start`."""
    for first, second in _pairs(sentence.text):
        is_close = second.digits[0] - first.with_scale[1] <= _MOST_BETWEEN
        is_reversible = first.digits[0] > start and _FROM.search(
            sentence.text, start, second.digits[0]
        )
        if is_close and is_reversible:
            return _exchanged(sentence, first, second)
    return {}


def _can_move(sentence: Sentence, name: str) -> bool:
    """A cashtag often only tags the text, and a name before a hyphen is part of another."""
    spans = sentence.companies[name]
    is_joined = any(sentence.text[end : end + 1] == "-" for _, end in spans)
    in_statement = spans and sentence.words and spans[0][0] >= sentence.at(0).span[0]
    if name.startswith("$") and verbs.main_verb(sentence) is None:
        return False
    return bool(in_statement) and not is_joined and not name.islower()


def _are_listed(sentence: Sentence, one: str, other: str) -> bool:
    between = sentence.text[sentence.companies[one][0][1] : sentence.companies[other][0][0]]
    for name in sentence.companies:
        between = between.replace(name, "")
    return bool(_ONLY_JOINING.fullmatch(between))


def swapped_companies(sentence: Sentence) -> str | None:
    """The first two that play different parts. A cashtag may be the name beside it over again."""
    spans = sentence.companies
    names = sorted((name for name in spans if _can_move(sentence, name)), key=spans.__getitem__)
    for one, other in combinations(names[:_MOST_COMPANIES], 2):
        are_alike = one.startswith("$") == other.startswith("$")
        are_distinct = one not in other and other not in one
        if are_alike and are_distinct and not _are_listed(sentence, one, other):
            changes = dict.fromkeys(spans[one], other) | dict.fromkeys(spans[other], one)
            return _DOUBLE_POSSESSIVE.sub(r"\1", sentence.replaced(changes))
    return None
