"""Cashtags as traders write them: $ACME, $BRK.B, $BRK-B, $7203.T, and $A$B run together."""

import re

# Letters with an optional class or exchange, or digits, which need an exchange: $5.B is an amount.
_SYMBOL = (
    r"[A-Za-z][A-Za-z0-9]{0,11}(?:\.[A-Z]{1,3}|[._][A-Za-z]|-[A-Z]{1,3})?"
    r"|\d{4,6}\.(?![KMB]\b|BN|MN)[A-Z]{1,2}"
)
# Not after a letter, as in US$m, unless that letter ends another cashtag.
_RUN = re.compile(rf"(?<![\w$])(?:\$(?:{_SYMBOL})(?![A-Za-z0-9]))+")
# An amount's currency, as in $US5 billion, or its unit, as in ($bn).
_AMOUNT = re.compile(r"(?:US|USD|A|AU|C|CA|NZ|HK|S)\d.*|m|mn|bn|mln|bln")


def spans(text: str) -> list[tuple[int, int]]:
    """Where each cashtag starts and ends, with its dollar sign."""
    places = []
    for run in _RUN.finditer(text):
        start = run.start()
        for symbol in run[0].split("$")[1:]:
            end = start + 1 + len(symbol)
            if not _AMOUNT.fullmatch(symbol):
                places.append((start, end))
            start = end
    return places


def symbols(text: str) -> list[str]:
    """In capitals and without the sign, each once, in order."""
    return list(dict.fromkeys(text[start + 1 : end].upper() for start, end in spans(text)))
