"""Small edits that change what a text says and keep it grammatical.

There is no parser: each edit knows a few safe patterns, and gives None for any other text.
"""

from collections.abc import Sequence

from finsent.text.rewriting.clauses import swapped_clauses
from finsent.text.rewriting.negation import negated
from finsent.text.rewriting.opposites import with_opposite_verb
from finsent.text.rewriting.sentence import Sentence
from finsent.text.rewriting.swaps import swapped_companies, swapped_numbers

EDITS = {
    "Negation": negated,
    "Opposite verb": with_opposite_verb,
    "Swap clauses": swapped_clauses,
    "Swap numbers": swapped_numbers,
    "Swap companies": swapped_companies,
}


def rewrites(text: str, companies: Sequence[str] = ()) -> dict[str, str]:
    """The text after each edit that applies to it. `companies` are the names that it holds."""
    sentence = Sentence(text, companies)
    edited = {name: edit(sentence) for name, edit in EDITS.items()}
    return {name: result for name, result in edited.items() if result and result != text}
