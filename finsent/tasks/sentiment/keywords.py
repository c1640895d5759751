"""The posts paper's aspect rules: keywords by chi-squared, rare aspects first."""

import re
from collections import Counter
from collections.abc import Sequence

DEFAULT = "Price Action"
Rules = dict[str, list[str]]

_LEAST_COUNT = 6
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


def derive(texts: Sequence[str], aspects: Sequence[str]) -> Rules:
    """A keyword is seen over five times, is significant, and beats the default aspect.

    A listed name, such as "call", is dropped where the default aspect uses it more.
    """
    from scipy.stats import chi2_contingency

    from finsent.papers.posts_text import stop_words

    found = [set(_words(text)) - stop_words() for text in texts]
    overall, sizes, rules = Counter(word for row in found for word in row), Counter(aspects), {}
    usual = Counter(w for row, a in zip(found, aspects, strict=True) if a == DEFAULT for w in row)
    for aspect in sorted(sizes.keys() - {DEFAULT}, key=lambda name: (sizes[name], name)):
        own = Counter(w for row, a in zip(found, aspects, strict=True) if a == aspect for w in row)
        tested = {}
        for word, inside in own.items():
            if (
                overall[word] >= _LEAST_COUNT
                and inside > usual[word]
                and inside * 5 > overall[word] * 2
                and len(word) > 1
            ):
                outside, rest = overall[word] - inside, len(texts) - sizes[aspect]
                table = [[inside, outside], [sizes[aspect] - inside, rest - outside]]
                tested[word] = chi2_contingency(table, correction=False).statistic
        telling = sorted(
            (w for w in tested if tested[w] >= _SIGNIFICANT), key=lambda w: (-tested[w], w)
        )
        named = _NAMED[aspect].split(", ") if aspect in _NAMED else []
        named = [name for name in named if own[name] >= usual[name]]
        if keywords := list(dict.fromkeys(telling + named)):
            rules[aspect] = keywords
    return rules


def apply(rules: Rules, texts: Sequence[str]) -> list[str]:
    ranked = [(keyword, rank) for rank, found in enumerate(rules.values()) for keyword in found]
    ranks, names = dict(reversed(ranked)), [*rules, DEFAULT]
    phrases = [keyword for keyword in ranks if " " in keyword]

    def aspect(text: str) -> str:
        found = _words(text)
        joined = f" {' '.join(found)} "
        found += [phrase for phrase in phrases if f" {phrase} " in joined]
        return names[min((ranks[word] for word in found if word in ranks), default=-1)]

    return list(map(aspect, texts))
