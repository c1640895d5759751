"""Lets the clauses on either side of "but", "as" or the like change places."""

from finsent.text.directions import BAD, GOOD
from finsent.text.rewriting import verbs
from finsent.text.rewriting.lexicon import ADVERBS, DETERMINERS, PRONOUNS, VERBS, word_set
from finsent.text.rewriting.sentence import Sentence
from finsent.text.rewriting.verbs import JOINS, Verb

# Words that have a capital only because they come first. Any other may be a name, and keeps it.
_COMMON = (GOOD | BAD | DETERMINERS | PRONOUNS - {"i"}) | word_set(
    "oil gold dollar euro sterling pound yen bonds markets futures banks investors consumer global "
    "world net operating quarterly annual gross total retail home house factory tech more most many"
)
# A clause that starts with one of these leans on the one before it.
_LEANING = ADVERBS | word_set(
    "it its they their he his she her this that these those so then and but"
)
_BREAKS = frozenset(',?"“')
_SHARING_A_SUBJECT = word_set("but and")


def _shares_the_subject(sentence: Sentence, verb: Verb, join: int) -> bool:
    """As in "Acme beats on sales but warns on margins"."""
    second = VERBS.get(sentence.at(join + 1).plain)
    if second is None or verb.is_infinitive or verb.base not in VERBS:
        return False
    is_noun_too = sentence.at(join + 1).plain in GOOD | BAD
    can_share = sentence.at(join).plain in _SHARING_A_SUBJECT and join > verb.position + 1
    has_more = join + 2 < len(sentence.words)
    return can_share and has_more and verb.form in second.forms and not is_noun_too


def _as_second(sentence: Sentence, clause: str) -> str:
    first = sentence.at(0)
    is_common = first.plain in _COMMON and not first.is_name and not clause[:2].isupper()
    return clause[0].lower() + clause[1:] if is_common and not sentence.is_title else clause


def _as_first(clause: str) -> str:
    has_inner_capital = not clause.split()[0].islower()
    return clause if has_inner_capital else clause[0].upper() + clause[1:]


def _only_join(sentence: Sentence, verb: Verb) -> int | None:
    """With a second join or a stray comma, there is no telling where a clause ends."""
    places = range(verb.position + 1, len(sentence.words))
    joins = [at for at in places if sentence.at(at).plain in JOINS]
    joins = [at for at in joins if sentence.at(at).plain != "and"] or joins
    if len(joins) != 1:
        return None
    marks = [at for at, word in enumerate(sentence.words) if word.plain in _BREAKS]
    return joins[0] if marks in ([], [joins[0] - 1]) else None


def swapped_clauses(sentence: Sentence) -> str | None:
    verb, last = verbs.main_verb(sentence), len(sentence.words) - 1
    join = _only_join(sentence, verb) if verb else None
    if verb is None or join is None or join == last:
        return None
    has_comma = sentence.at(join - 1).plain == ","
    end, second = join - (2 if has_comma else 1), sentence.span(join + 1, last)
    if _shares_the_subject(sentence, verb, join):
        first = sentence.span(verb.position, end)
        return sentence.replaced({first: sentence.written(second), second: sentence.written(first)})
    # Without a comma, "and" more often joins two nouns.
    joins_clauses = has_comma or sentence.at(join).plain != "and"
    stands_alone = _LEANING.isdisjoint(sentence.at(at).plain for at in (0, join + 1))
    if verb.is_infinitive or not (joins_clauses and stands_alone):
        return None
    if not verbs.main_verb(sentence, join + 1):
        return None
    first = sentence.span(0, end)
    opening, closing = sentence.written(second), sentence.written(first)
    return sentence.replaced({first: _as_first(opening), second: _as_second(sentence, closing)})
