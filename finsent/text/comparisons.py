"""Reads "X, compared with Y": models cannot compare numbers, so the outcome becomes a word."""

import re
from typing import NamedTuple, Self

CUES = frozenset({"from", "compared", "against", "versus", "vs", "v", "consensus", "est"})

_SCALES = (
    dict.fromkeys(("k", "thousand"), 1e3)
    | dict.fromkeys(("lakh",), 1e5)
    | dict.fromkeys(("m", "mn", "mln", "mm", "million"), 1e6)
    | dict.fromkeys(("cr", "crore"), 1e7)
    | dict.fromkeys(("b", "bn", "bln", "billion"), 1e9)
    | dict.fromkeys(("t", "tn", "trln", "trillion"), 1e12)
    | dict.fromkeys(("cent", "cents"), 0.01)
)
_PERCENT = frozenset({"%", "percent", "pct", "per", "pc"})
_MONTHS = frozenset(
    "january february march april may june july august september october november december "
    "jan feb mar apr jun jul aug sep sept oct nov dec fy".split()
)
_PERIODS = frozenset(
    "day days week weeks month months quarter year years st nd rd th am pm".split()
)
_LOSSES = frozenset({"loss", "losses", "deficit", "negative"})
_GAINS = frozenset({"profit", "profits", "income", "earnings", "gain", "surplus", "positive"})
_RANGES = frozenset({"range", "ranges", "ranging", "ranged", "vary", "varies", "varying", "aged"})
CURRENCIES = frozenset(
    "$ € £ ¥ ₹ usd eur gbp jpy chf sek nok dkk inr cny rmb rs eek ltl lvl pln dollar dollars euro "
    "euros pound pounds p pence yen yuan rupees francs kronor kroons litas lats us c".split()
)
# Words that may follow an amount without naming what it counts.
_NOT_COUNTED = frozenset(
    "a after ago amid an and as at because before but by consensus due during earlier est estimate "
    "estimates excluding fell following for forecast from guidance in including is last level "
    "levels mainly now of on one or over per previous prior qoq respectively rose same seen since "
    "street than thanks that the this to two up down versus view vs against was were when "
    "which while with within x y year yesterday yoy basis bp bps entry held net pts".split()
)
# After these cues, a counted thing is as often a party ("from 3 owners") as an earlier figure.
_PARTY_CUES = frozenset({"from", "against"})
_CHANGES = frozenset({"up", "down", "as"})
# Distances, in tokens.
_LOOK_BACK = 30
_CUE_TO_OLD = 8
_OLD_TO_NEW = 14
_BRACKET = 9
_THOUSANDS = re.compile(r",(?=\d{3}(?!\d))")


class Amount(str):
    """A number as a token: rounded to its magnitude, with the exact value kept for comparing."""

    value: float
    is_year: bool

    @classmethod
    def parse(cls, digits: str) -> Self:
        whole, _, fraction = _THOUSANDS.sub("", digits).replace(",", ".").partition(".")
        value = float(f"{whole}.{fraction.partition('.')[0]}0")
        is_year = len(digits) == 4 and digits.isdigit() and 1980 <= value <= 2060
        rounded = str(int(value))
        if is_year:
            rounded = "2010"  # Which year it was says nothing that will hold in another year.
        elif value >= 100:
            rounded = rounded[0] + "00" if value < 1000 else "1000"
        amount = cls(rounded)
        amount.value, amount.is_year = value, is_year
        return amount


class Quantity(NamedTuple):
    position: int
    value: float
    scale: float | None
    percent: bool
    counted: str  # "store" in "20 stores"; empty where the amount stands alone.


def _counted(following: list[str]) -> str:
    for token in following:
        if token in _SCALES or token in CURRENCIES or token in _PERCENT - {"per"}:
            continue
        names_the_figure = token in _LOSSES or token in _GAINS or token in _MONTHS
        if not token.isalpha() or token in _NOT_COUNTED or names_the_figure:
            return ""
        return "" if token.endswith(("ed", "ly")) else token.removesuffix("s")
    return ""


def quantities_in(tokens: list[str]) -> list[Quantity]:
    quantities = []
    bracket_ends = -1
    for position, token in enumerate(tokens):
        # Brackets hold a conversion to another currency, unless the comparison is inside them.
        if token == "(" and ")" in (inside := tokens[position : position + _BRACKET]):
            length = inside.index(")")
            bracket_ends = position + length if CUES.isdisjoint(inside[:length]) else -1
        if not isinstance(token, Amount) or token.is_year or position < bracket_ends:
            continue
        before = tokens[max(position - 2, 0) : position]
        following = tokens[position + 1 : position + 4]
        unit, after_unit, *_ = [*following, "", ""]
        percent = unit in _PERCENT and (unit != "per" or after_unit == "cent")
        is_day = token.value <= 31 and token.value.is_integer() and not percent
        if is_day and (unit in _MONTHS or not _MONTHS.isdisjoint(before[-1:])):
            continue
        if unit in _PERIODS or (unit == "-" and after_unit in _PERIODS):
            continue
        value = -token.value if "minus" in before else token.value
        counted = _counted(following)
        quantities.append(Quantity(position, value, _SCALES.get(unit), percent, counted))
    return quantities


def _is_loss(tokens: list[str], quantity: Quantity) -> bool:
    """Whether the nearest word that names the quantity calls it a loss."""
    start = max(quantity.position - _LOOK_BACK, 0)
    following = tokens[quantity.position + 1 : quantity.position + 3]
    for token in [*following, *reversed(tokens[start : quantity.position])]:
        if token in _LOSSES or token in _GAINS:
            return token in _LOSSES
    return False


def _outcome(tokens: list[str], new: Quantity, old: Quantity) -> str:
    sizes = []
    losses = [_is_loss(tokens, quantity) for quantity in (new, old)]
    for quantity, other, loss in ((new, old, losses[0]), (old, new, losses[1])):
        # "to 5 from 4 million" shares its scale; "$1.10 from 95 cents" does not.
        shared = other.scale if other.scale and other.scale > 1 and abs(quantity.value) < 1e3 else 1
        size = quantity.value * (quantity.scale or shared)
        sizes.append(-abs(size) if loss else size)
    if sizes[0] == sizes[1]:
        return "same"
    lower, higher = ("worse", "better") if any(losses) else ("lower", "higher")
    return higher if sizes[0] > sizes[1] else lower


def _are_alike(tokens: list[str], cue: int, new: Quantity, old: Quantity) -> bool:
    """Whether both amounts measure one thing, as 20 stores and 3 owners do not."""
    if new.percent != old.percent:
        return False
    if not old.counted or old.counted == new.counted or tokens[cue - 1] in _CHANGES:
        return True
    may_be_a_party = tokens[cue] in _PARTY_CUES and new.position < cue
    return not (new.counted or may_be_a_party)


def comparisons(tokens: list[str]) -> list[tuple[int, str]]:
    """Each comparison's position, and the word for how the new amount stands to the old."""
    quantities = quantities_in(tokens)
    outcomes = []
    for index, old in enumerate(quantities):
        start = max(old.position - _CUE_TO_OLD, quantities[index - 1].position + 1 if index else 0)
        cue = next((at for at in range(start, old.position) if tokens[at] in CUES), None)
        if cue is None or not _RANGES.isdisjoint(tokens[max(cue - 3, 0) : cue]):
            continue
        candidates = [
            earlier
            for earlier in reversed(quantities[max(index - 3, 0) : index])
            if cue - earlier.position <= _LOOK_BACK
        ]
        if tokens[cue] == "from":
            candidates[:0] = [
                later
                for later in quantities[index + 1 : index + 2]
                if "to" in tokens[max(old.position, later.position - 5) : later.position]
                and later.position - old.position <= _OLD_TO_NEW
            ]
        new = next((other for other in candidates if _are_alike(tokens, cue, other, old)), None)
        if new is not None:
            outcomes.append((cue, _outcome(tokens, new, old)))
    return outcomes
