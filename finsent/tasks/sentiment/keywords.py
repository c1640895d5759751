"""The posts paper's aspect rules: keywords by chi-squared, rare aspects first."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from finsent.text import stop_words

DEFAULT = "Price Action"
Rules = dict[str, list[str]]

_LEAST_COUNT = 6
_LEAST_SHARE = 0.4  # Of a keyword's uses, those within its aspect.
_SIGNIFICANT = 10.83  # p = 0.001 with one degree of freedom
_NAMED = {
    "Technical Analysis": "rsi, macd, ma, sma, ema, dma, moving average, stochastic, stochastics, "
    "bollinger, fibonacci, fib, vwap, oversold, overbought, divergence, double top, double bottom, "
    "head and shoulders, cup and handle, triangle, wedge, flag, pennant, engulfing, hammer, doji, "
    "trendline, trend line, golden cross, death cross",
    "Options": "call, calls, puts, option, options",
    "M&A": "merger, m&a",
    "Dividend Policy": "dividend",
    "Financial": "revenue",
    "Sales": "sales",
    "Signal": "signal",
    "Rumors": "rumor, rumors",
    "Conditions": "conditions",
    "Regulatory": "regulatory",
    "Volatility": "volatility",
}
_NOISE = re.compile(r"https?://\S+|[$@]\w+")
_WORD = re.compile(r"[a-z]+(?:&[a-z]+)?")


def _words(text: str) -> list[str]:
    return _WORD.findall(_NOISE.sub(" ", text.lower()))


def _significant(own: Counter[str], overall: Counter[str], size: int, total: int) -> list[str]:
    """The words typical of an aspect with `size` of `total` texts, the most typical first."""
    from scipy.stats import chi2_contingency

    statistics = {}
    for word, inside in own.items():
        common = overall[word] >= _LEAST_COUNT and len(word) > 1
        if common and inside / overall[word] > _LEAST_SHARE:
            outside = overall[word] - inside
            table = [[inside, outside], [size - inside, total - size - outside]]
            statistics[word] = chi2_contingency(table, correction=False).statistic
    passing = [word for word, statistic in statistics.items() if statistic >= _SIGNIFICANT]
    return sorted(passing, key=lambda word: (-statistics[word], word))


def derive(texts: Sequence[str], aspects: Sequence[str]) -> Rules:
    """A keyword is seen over five times, is significant, and beats the default aspect.

    A listed name, such as "call", is dropped where the default aspect uses it more.
    """
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for text, aspect in zip(texts, aspects, strict=True):
        uses[aspect].update(set(_words(text)) - stop_words.for_posts())
    overall, usual, sizes = sum(uses.values(), Counter[str]()), uses[DEFAULT], Counter(aspects)
    rules = {}
    for aspect in sorted(sizes.keys() - {DEFAULT}, key=lambda name: (sizes[name], name)):
        own = uses[aspect]
        tested = _significant(own, overall, sizes[aspect], len(texts))
        named = _NAMED[aspect].split(", ") if aspect in _NAMED else []
        keywords = [word for word in tested if own[word] > usual[word]]
        keywords += [name for name in named if own[name] >= usual[name]]
        if keywords:
            rules[aspect] = list(dict.fromkeys(keywords))
    return rules


def apply(rules: Rules, texts: Sequence[str]) -> list[str]:
    ranked = [(keyword, rank) for rank, rule in enumerate(rules.values()) for keyword in rule]
    ranks, names = dict(reversed(ranked)), [*rules, DEFAULT]
    phrases = [keyword for keyword in ranks if " " in keyword]

    def aspect(text: str) -> str:
        terms = _words(text)
        joined = f" {' '.join(terms)} "
        terms += [phrase for phrase in phrases if f" {phrase} " in joined]
        return names[min((ranks[word] for word in terms if word in ranks), default=-1)]

    return list(map(aspect, texts))
