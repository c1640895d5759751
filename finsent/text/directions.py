"""Which way a quantity moved, crossed with whether more of it is good.

A linear model cannot learn that "costs fell" is good and "sales fell" is bad from single words.
These are features like any other: training decides what they weigh.
"""

from typing import NamedTuple


def _inflected(verbs: str) -> set[str]:
    forms = set()
    for verb in verbs.split():
        root = verb.removesuffix("e")
        forms |= {verb, verb + "s", verb + "es"}
        forms |= {start + end for start in (root, verb + verb[-1]) for end in ("ed", "ing")}
    return forms


UP = _inflected(
    "rise increase grow climb jump surge soar advance spike swell widen deepen double triple mount "
    "balloon expand raise lift boost hike accelerate rebound zoom spurt"
) | set("rose risen grew grown growth up higher high highs wider bigger larger deeper plus".split())
DOWN = _inflected(
    "fall decrease decline drop slide slip plunge shrink ease dip tumble sink narrow halve cut "
    "reduce lower slash trim pare slump plummet slow dive lessen recede"
) | set("fell fallen slid shrank shrunk sank down low lows narrower smaller fewer minus".split())
GOOD = _inflected(
    "profit sale revenue order margin export share stock dividend price rating"
) | set(
    "income earnings turnover eps ebit ebitda bookings cash deliveries shipments output demand "
    "subscribers deposits backlog traffic production guidance outlook forecast target pt gdp "
    "confidence hiring employment volume volumes result results pat users customers".split()
)
BAD = _inflected("cost expense default provision impairment layoff risk fear complaint") | set(
    "loss losses debt debts liabilities leverage delinquencies npa npas churn cancellations burn "
    "deficit arrears overheads unemployment jobless bankruptcies insolvencies foreclosures bad "
    "inflation borrowings writedowns charges worries concerns tariffs".split()
)
NEGATIONS = frozenset("not no never unlikely unable fails failed fail without".split())

_MOVES = dict.fromkeys(UP, "up") | dict.fromkeys(DOWN, "down")
_QUANTITIES = dict.fromkeys(GOOD, "good thing") | dict.fromkeys(BAD, "bad thing")
_NEGATION_REACH = 4
_QUANTITY_REACH = 25


class Direction(NamedTuple):
    name: str
    positions: tuple[int, ...]


def negated(tokens: list[str]) -> set[int]:
    """Positions of the few tokens that follow each negation."""
    if NEGATIONS.isdisjoint(tokens):
        return set()
    starts = [at for at, token in enumerate(tokens) if token in NEGATIONS]
    return {at + step for at in starts for step in range(1, _NEGATION_REACH + 1)}


def directions(tokens: list[str], negations: set[int]) -> list[Direction]:
    moves = []
    for at in [at for at, token in enumerate(tokens) if token in _MOVES]:
        move = f"not {_MOVES[tokens[at]]}" if at in negations else _MOVES[tokens[at]]
        # "Profit rose" is more usual than "higher profit", unless the quantity follows at once.
        after = range(at + 1, min(at + 5, len(tokens)))
        before = range(at - 1, max(at - _QUANTITY_REACH, -1), -1)
        nearby = (*after[:1], *before[:3], *after[1:], *before[3:])
        quantity = next((place for place in nearby if tokens[place] in _QUANTITIES), None)
        if quantity is None:
            moves.append(Direction(f"[something {move}]", (at,)))
        else:
            moves.append(Direction(f"[{_QUANTITIES[tokens[quantity]]} {move}]", (quantity, at)))
    return moves
