"""Tokens to the features of the linear models."""

from collections.abc import Mapping
from itertools import pairwise

from finsent.text.directions import directions, negated

Spans = list[tuple[int, ...]]
NEGATED = "not+"


def features(tokens: list[str], stems: Mapping[str, str], spans: Spans | None = None) -> list[str]:
    """Stems, pairs of stems and directions. `spans` receives each feature's token positions."""
    plain = list(map(stems.get, tokens, tokens))
    negations = negated(tokens)
    singles = plain
    if negations:
        singles = [NEGATED + stem if at in negations else stem for at, stem in enumerate(plain)]
    moves = directions(tokens, negations)
    if spans is not None:
        positions = range(len(tokens))
        spans[:] = [*zip(positions), *pairwise(positions), *(move.positions for move in moves)]
    return [*singles, *map(" ".join, pairwise(plain)), *[move.name for move in moves]]
