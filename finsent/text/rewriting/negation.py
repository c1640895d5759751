"""Negates a text's main verb, or takes its negation away."""

from finsent.text.directions import NEGATIONS
from finsent.text.rewriting import verbs
from finsent.text.rewriting.lexicon import (
    AUXILIARIES,
    DO,
    HAVE,
    REPORTING,
    Form,
    inflected,
    word_set,
)
from finsent.text.rewriting.sentence import Sentence
from finsent.text.rewriting.verbs import Verb

_SUPPORT: dict[Form, str] = {"base": "do", "present": "does", "past": "did"}
_FORM_OF_DO = {helper: form for form, helper in _SUPPORT.items()}
_SUPPORT_OF_HAVE = {"has": "does", "have": "do", "had": "did"}
# "Has not risen yet" and "is not only" mean nothing without their "not".
_NEEDING_NEGATION = word_set("yet any anything ever either only even anymore really")
_BEFORE_NOT = word_set("also still probably certainly clearly reportedly")
_REACH = 3  # Words after the verb within which another negation would make a double one.


def _affirmed(sentence: Sentence, helper: Verb, last: int) -> str | None:
    if any(word.plain in _NEEDING_NEGATION for word in sentence.words[last:]):
        return None
    if helper.base not in DO:
        return sentence.replaced(sentence.rewording(helper.position, last, helper.base))
    verb = verbs.after_auxiliary(sentence, helper)
    if verb is None or verb.position != last + 1:
        return None
    plain = inflected(verb.base, _FORM_OF_DO[helper.base])
    return sentence.replaced(sentence.rewording(helper.position, verb.position, plain))


def _negative(sentence: Sentence, verb: Verb) -> str | None:
    if verb.base not in AUXILIARIES:
        return f"{_SUPPORT[verb.form]} not {verb.base}"
    following = sentence.at(verb.position + 1)
    is_helping = verbs.after_auxiliary(sentence, verb) is not None
    if verb.base in HAVE and not is_helping:
        is_participle = following.plain.endswith(("ed", "en")) or following.plain == "done"
        if verbs.is_adverb(following):
            return None
        return f"{verb.base} not" if is_participle else f"{_SUPPORT_OF_HAVE[verb.base]} not have"
    if verb.base in DO and not is_helping:
        return None
    return "cannot" if verb.base == "can" else f"{verb.base} not"


def negated(sentence: Sentence) -> str | None:
    verb = verbs.main_verb(sentence)
    if verb and verb.base in REPORTING:  # What is said matters, and not the saying.
        is_introduced = sentence.at(verb.position + 1).plain == "that"
        verb = verbs.main_verb(sentence, verb.position + (2 if is_introduced else 1))
    if verb is None or sentence.at(len(sentence.words) - 1).plain == "?":
        return None
    at = verb.position
    if verb.base in AUXILIARIES:
        if sentence.at(at).plain != verb.base:
            return _affirmed(sentence, verb, at)
        if sentence.at(at + 1).plain == "not":
            return _affirmed(sentence, verb, at + 1)
    if any(word.plain in NEGATIONS for word in sentence.words[: at + _REACH]):
        return None
    if verb.is_infinitive:
        return sentence.replaced(sentence.rewording(at - 1, at - 1, "will not"))
    if verb.base in AUXILIARIES and (adverb := sentence.at(at + 1).plain) in _BEFORE_NOT:
        return sentence.replaced(sentence.rewording(at + 1, at + 1, f"{adverb} not"))
    negative = _negative(sentence, verb)
    return negative and sentence.replaced(sentence.rewording(at, at, negative))
