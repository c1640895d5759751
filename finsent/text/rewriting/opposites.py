"""Puts a verb's opposite in its place, in the same tense."""

from finsent.text.comparisons import CURRENCIES
from finsent.text.rewriting import swaps, verbs
from finsent.text.rewriting.lexicon import BE, PARTICLES, PREPOSITIONS, inflected, word_set
from finsent.text.rewriting.sentence import Sentence, Word
from finsent.text.rewriting.verbs import Verb
from finsent.text.tokens import Span


def _opposites(mutual: str, one_way: str = "") -> dict[str, str]:
    pairs = [pair.split("/") for pair in mutual.split()]
    backwards = [pair[::-1] for pair in pairs]
    return dict(pairs + backwards + [pair.split("/") for pair in one_way.split()])


_EITHER_WAY = _opposites(
    "increase/decrease widen/narrow strengthen/weaken improve/worsen grow/shrink accelerate/slow "
    "outperform/underperform tighten/loosen beat/miss win/lose",
    "expand/shrink double/halve",
)
_WITHOUT_OBJECT = _EITHER_WAY | _opposites(
    "rise/fall climb/slide jump/drop surge/plunge soar/plummet rally/slump advance/retreat",
    "gain/fall decline/rise slip/rise dip/rise tumble/soar sink/surge dive/jump rebound/slump "
    "recover/weaken deteriorate/improve ease/rise spike/plunge swell/shrink",
)
_WITH_OBJECT = _EITHER_WAY | _opposites(
    "raise/cut lift/lower upgrade/downgrade approve/reject buy/sell hire/fire suspend/resume "
    "confirm/deny",
    "boost/reduce reduce/increase hike/cut slash/boost trim/raise top/miss exceed/miss gain/lose "
    "accept/reject halt/resume hurt/help acquire/sell",
)
# These say only that something moved, and the next word says which way.
_UNDIRECTED = BE | word_set("edge inch end close open finish move go turn settle")
_WAYS = _opposites("up/down higher/lower")
_LEVELS = _opposites("high/low highs/lows highest/lowest")
_LEVEL_REACH = 6
_CIRCUMSTANCES = word_set(
    "after ahead amid as at before by despite during for from in on over to with but and while "
    "almost about more less most nearly than"
)
# One raises $5 million and cuts 500 jobs, but does not cut the one or raise the other.
_NOT_BEFORE_AMOUNTS = word_set("raise cut slash trim lose top hire fire")
_STARTS_OF_AMOUNTS = CURRENCIES - {"us"} | word_set("more nearly almost about over")


def _says_how_far_or_why(word: Word) -> bool:
    is_punctuation = not word.plain[:1].isalnum() and not word.plain.startswith(("$", "'"))
    is_detail = word.plain in _CIRCUMSTANCES or verbs.is_number(word) or verbs.is_adverb(word)
    return is_punctuation or is_detail


def _opposite(sentence: Sentence, verb: Verb) -> str | None:
    following = sentence.at(verb.position + 1)
    is_amount = verbs.is_number(following) or following.plain in _STARTS_OF_AMOUNTS
    if following.plain in PARTICLES or (is_amount and verb.base in _NOT_BEFORE_AMOUNTS):
        return None
    is_passive = verb.form == "participle" and sentence.at(verb.position - 1).plain in BE
    if verb.base in _WITHOUT_OBJECT and _says_how_far_or_why(following) and not is_passive:
        return _WITHOUT_OBJECT[verb.base]
    has_object = following.plain and following.plain not in PREPOSITIONS
    return _WITH_OBJECT.get(verb.base) if has_object or is_passive else None


def _to_match(sentence: Sentence, position: int) -> dict[Span, str]:
    """What must turn with the verb: "to a record high", or "to 5 from 4"."""
    changes: dict[Span, str] = {}
    for at in range(position + 1, position + _LEVEL_REACH + 1):
        word = sentence.at(at)
        if word.plain in verbs.JOINS | {",", "on"}:
            break
        if word.plain in _LEVELS:
            changes |= sentence.rewording(at, at, _LEVELS[word.plain])
    return changes | swaps.from_and_to(sentence, sentence.at(position).span[1])


def with_opposite_verb(sentence: Sentence) -> str | None:
    for verb in verbs.clause_verbs(sentence):
        at, way = verb.position, sentence.at(verb.position + 1).plain
        new = None
        if verb.base in _UNDIRECTED and way in _WAYS:
            if _says_how_far_or_why(sentence.at(at + 2)):
                at, new = at + 1, _WAYS[way]
        elif opposite := _opposite(sentence, verb):
            new = inflected(opposite, verb.form)
        if new:
            return sentence.replaced(sentence.rewording(at, at, new) | _to_match(sentence, at))
    return None
