"""Finds the verb of a clause, and gives up where a word could as well be a noun."""

from collections.abc import Iterator
from typing import NamedTuple

from finsent.text.directions import BAD, GOOD
from finsent.text.rewriting.lexicon import (
    ADVERBS,
    ALSO_ADJECTIVES,
    ALSO_NOUNS,
    AUXILIARIES,
    DETERMINERS,
    DO,
    HAVE,
    MODALS,
    MOVING,
    PARTICLES,
    PREPOSITIONS,
    PRONOUNS,
    VERBS,
    Form,
    word_set,
)
from finsent.text.rewriting.sentence import Sentence, Word

JOINS = word_set("but while whereas although though because as after and ;")
# Past one of these, a verb belongs to a question or to a clause inside the subject.
_SUBORDINATE = word_set("how why what which who where when whether if that here there ?")
_ADJECTIVES = word_set(
    "big biggest more further new record sharp steep strong weak huge major modest small first "
    "annual quarterly monthly weekly early recent possible no"
)
_AMOUNT_WORDS = word_set("percent pct million billion")
_NUMBER_STARTS = tuple("0123456789$€£")
_CONTRACTED = {"won't": "will", "can't": "can", "cannot": "can"}
_LONGEST_SUBJECT = 8


class Verb(NamedTuple):
    position: int
    base: str
    # Of an auxiliary, `base` is the word itself. An infinitive is a headline's "Acme to buy".
    form: Form
    is_infinitive: bool = False


def auxiliary(word: Word) -> str | None:
    """The auxiliary that the word is, with or without a "n't"."""
    bare = _CONTRACTED.get(word.plain) or word.plain.removesuffix("n't")
    return bare if bare in AUXILIARIES and not word.is_name else None


def is_adverb(word: Word) -> bool:
    return word.plain in ADVERBS or (word.plain.endswith("ly") and not word.is_name)


def is_number(word: Word) -> bool:
    return word.plain.startswith(_NUMBER_STARTS) and any(map(str.isdigit, word.plain))


def _is_plural(word: Word) -> bool:
    return word.plain.endswith("s") and not word.plain.endswith(("ss", "us", "is", "'s"))


def _can_end_a_subject(word: Word) -> bool:
    if word.plain.endswith(("'s", "'")):
        return False
    if word.is_name or word.plain in (")", "."):
        return True
    is_modifier = word.plain in DETERMINERS | PREPOSITIONS | _ADJECTIVES | _AMOUNT_WORDS | JOINS
    return word.plain.lstrip("$")[:1].isalpha() and not is_modifier


def _is_before_a_verb(sentence: Sentence, position: int) -> bool:
    """As "cuts" is in "Job cuts hurt morale"."""
    following = sentence.at(position + 1)
    if auxiliary(following) or following.plain == "of":
        return True
    verb = None if following.is_name else VERBS.get(following.plain)
    is_noun_too = following.plain in GOOD | BAD or following.plain in ALSO_NOUNS | ALSO_ADJECTIVES
    return bool(verb and not is_noun_too and verb.forms & {"base", "past"})


def _finite_form(sentence: Sentence, position: int, subject: Word) -> Form | None:
    base, forms = VERBS[sentence.at(position).plain]
    following = sentence.at(position + 1)
    is_personal = subject.plain in PRONOUNS
    has_object = following.plain in DETERMINERS
    is_named = subject.is_name or subject == sentence.at(0)
    if not _can_end_a_subject(subject):
        return None
    may_have_object = (
        following.plain[:1].isalnum() and following.plain not in PREPOSITIONS | PARTICLES
    )
    is_doubtful = base in ALSO_NOUNS or sentence.at(position).plain in ALSO_ADJECTIVES
    if is_doubtful and not (is_personal or has_object or (is_named and may_have_object)):
        return None
    if "present" in forms:
        is_singular = subject.is_name or not _is_plural(subject)
        return "present" if is_singular and not _is_before_a_verb(sentence, position) else None
    is_active = is_personal or has_object or base in MOVING or "participle" not in forms
    if "past" in forms and is_active:
        return "past"
    is_passive = "participle" in forms and following.plain in PREPOSITIONS
    agrees = is_personal or (_is_plural(subject) and not subject.is_name)
    if "base" in forms and agrees and not is_passive:
        return None if _is_before_a_verb(sentence, position) else "base"
    return None


def _may_be_a_verb(sentence: Sentence, position: int) -> bool:
    """Whether a word that was not taken for the verb leaves it unsafe to look further."""
    word, following = sentence.at(position), sentence.at(position + 1)
    if word.is_name or word.plain in GOOD | BAD:
        return False
    if word.plain in VERBS:
        return not _is_before_a_verb(sentence, position)
    is_subject = following.plain in VERBS.keys() | AUXILIARIES | PREPOSITIONS
    return word.plain.endswith(("ed", "'re", "'ve", "'ll", "'m")) or (
        _is_plural(word) and not is_subject
    )


def main_verb(sentence: Sentence, start: int = 0) -> Verb | None:
    """The verb of the clause whose subject begins at `start`."""
    if sentence.at(start).plain in _SUBORDINATE | AUXILIARIES | {"it's", "that's", "here's"}:
        return None
    subject = sentence.at(start)
    for position in range(start + 1, min(start + _LONGEST_SUBJECT + 1, len(sentence.words))):
        word, following = sentence.at(position), sentence.at(position + 1)
        if word.plain in _SUBORDINATE or word.plain in JOINS - {"and"}:
            return None
        if helper := auxiliary(word):
            is_month = helper == "may" and not _can_end_a_subject(subject)
            return None if is_month or subject.plain == "to" else Verb(position, helper, "base")
        if word.plain == "to" and (verb := VERBS.get(following.plain)):
            is_future = "base" in verb.forms and subject.is_name and not following.is_name
            return Verb(position + 1, verb.base, "base", is_infinitive=True) if is_future else None
        is_known = word.plain in VERBS and not word.is_name
        if is_known and (form := _finite_form(sentence, position, subject)):
            return Verb(position, VERBS[word.plain].base, form)
        if _may_be_a_verb(sentence, position):
            return None
        if not is_adverb(word):
            subject = word
    return None


def after_auxiliary(sentence: Sentence, helper: Verb) -> Verb | None:
    """The verb that an auxiliary helps, as "risen" in "has not yet risen"."""
    position = helper.position + 1
    while is_adverb(word := sentence.at(position)) or word.plain in ("not", "yet", "be", "been"):
        position += 1
    is_bare = helper.base in MODALS | DO and sentence.at(position - 1).plain != "be"
    form: Form = "base" if is_bare else "participle"
    verb = VERBS.get(word.plain)
    return Verb(position, verb.base, form) if verb and form in verb.forms else None


def clause_verbs(sentence: Sentence) -> Iterator[Verb]:
    """The verb that carries the meaning of each clause, where one can be told."""
    joins = [at for at, word in enumerate(sentence.words) if word.plain in JOINS | {",", "that"}]
    for start in (0, *(at + 1 for at in joins)):
        if verb := main_verb(sentence, start):
            helped = after_auxiliary(sentence, verb) if verb.base in AUXILIARIES else None
            if helped or verb.base not in MODALS | HAVE | DO:
                yield helped or verb
