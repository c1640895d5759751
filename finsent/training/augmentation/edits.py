"""Altered copies of training rows. They carry no label: a teacher gives them one."""

import random
import re
from collections.abc import Sequence

from finsent.text.split import TRAIN, URL, split

_OPPOSITES = (
    "rose fell, rise fall, rises falls, rising falling, up down, higher lower, high low, "
    "increased decreased, increase decrease, increases decreases, gain loss, gains losses, "
    "profit loss, beats misses, beat miss, raised cut, raises cuts, upgrade downgrade, "
    "upgraded downgraded, upgrades downgrades, strong weak, stronger weaker, better worse, "
    "above below, buy sell, bullish bearish, positive negative, grew shrank, jumps drops, "
    "surges plunges, widens narrows, widened narrowed, improved weakened, wins loses, won lost, "
    "sales costs, revenue expenses, growth decline, outperform underperform, best worst"
)
_OPPOSITE = {
    word: other
    for pair in map(str.split, _OPPOSITES.split(","))
    for word, other in (pair, pair[::-1])
}
_NUMBER = re.compile(r"\d+(?:\.\d+)?")


def _alter(words: list[str], other: list[str], rng: random.Random) -> list[str]:
    chance = rng.random()
    if chance < 0.3 and (places := [at for at, w in enumerate(words) if w.lower() in _OPPOSITE]):
        at = rng.choice(places)
        return [*words[:at], _OPPOSITE[words[at].lower()], *words[at + 1 :]]
    if chance < 0.4 and len(numbers := _NUMBER.findall(text := " ".join(words))) > 1:
        rng.shuffle(numbers)
        return _NUMBER.sub(lambda _: numbers.pop(), text).split()
    cut, join = rng.randint(1, len(words)), rng.randrange(len(other))
    if chance < 0.7:
        return words[:cut] + other[join:]
    if chance < 0.85:
        length = max(len(words) * rng.randint(5, 9) // 10, 1)
        start = rng.randint(0, len(words) - length)
        return words[start : start + length]
    return [word if rng.random() > 0.2 else rng.choice(other) for word in words]


def edited_copies(texts: Sequence[str], count: int, seed: int) -> list[str]:
    """About `count` splices, crops, swapped opposites and shuffled numbers.

    A copy whose own split is not training is dropped: it might equal a held-out row.
    """
    rng = random.Random(seed)
    rows = [words for text in texts if (words := URL.sub("", text).split()[:60])]
    copies: dict[str, None] = {}
    for _ in range(count * 10 // 7 if rows else 0):
        at = rng.randrange(len(rows))
        # A neighbour comes from the same dataset, so that a splice keeps one style.
        other = rows[(at + rng.randint(-500, 500)) % len(rows)]
        copies[" ".join(_alter(rows[at], other, rng))] = None
    return [copy for copy in copies if split(copy) == TRAIN]


def blends(texts: Sequence[str], others: Sequence[str], count: int, seed: int) -> list[str]:
    """Texts from `others`, each with up to a third of one of `texts` put inside."""
    rng, blended = random.Random(seed), []
    for _ in range(count if texts else 0):
        words, host = rng.choice(texts).split(), rng.choice(others).split()
        length = rng.randint(1, max(len(words) // 3, 1))
        start, at = rng.randint(0, len(words) - length), rng.randint(0, len(host))
        blended.append(" ".join([*host[:at], *words[start : start + length], *host[at + length :]]))
    return blended
