"""From a company as a text writes it to its ticker. An unsure link is not made."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from itertools import takewhile

from finsent.text import listings, tickers

# Fewer of a ticker's letters than this turn up in order in too many names by chance.
_LEAST_SHARED_LETTERS = 3
# Shorter capitals are more often some other body's initials than a ticker.
_LEAST_BARE_TICKER = 4
_USUAL_TICKER_LENGTH = 4
_CAPITALISED = re.compile("[A-Z][a-z]+")


def is_only_a_word(name: str, text: str) -> bool:
    """Whether a Target or a Gap that the model took for a company is a mere target or gap."""
    use = listings.bundled().ordinary_uses.get(name.casefold())
    if use is None:
        return False
    if name.islower() and not text.islower():
        return True
    return len(use.findall(text)) >= text.casefold().count(name.casefold())


def _root(ticker: str) -> str:
    """Without its market or class."""
    return re.split(r"[-.]", ticker)[0].casefold()


def _shared_letters(root: str, name: str) -> int:
    """How many of the ticker's first letters the name holds in order, from its own first."""
    letters = iter(name)
    if root[:1] != name[:1]:
        return 0
    return len(list(takewhile(lambda letter: letter in letters, root)))


def _abbreviates(ticker: str, name: str, *, is_listed: bool) -> bool:
    root, key = _root(ticker), listings.key(name)
    initials = "".join(word[0] for word in listings.words(name))
    shared = _shared_letters(root, key)
    if len(root) >= _LEAST_SHARED_LETTERS and root == initials:
        return True
    if shared >= max(_LEAST_SHARED_LETTERS, len(root) - 1):
        return True
    # A ticker's last letters often stand for words that a headline leaves out.
    if is_listed or len(root) > _USUAL_TICKER_LENGTH:
        return shared == len(key) >= _LEAST_SHARED_LETTERS
    is_skeleton = (
        len(initials) == 1 and len(root) == _USUAL_TICKER_LENGTH and root[1] not in "aeiou"
    )
    return shared > 1 and (root[:2] == initials or is_skeleton)


class Linker:
    def __init__(self, own_names: Mapping[str, str] | None = None) -> None:
        """`own_names` gives the ticker of each name that users have added."""
        self._listings = listings.bundled()
        self._own = {listings.key(name): ticker for name, ticker in (own_names or {}).items()}

    @property
    def digest(self) -> str:
        """Changes whenever a link may."""
        names = self._listings.digest, sorted(self._own.items())
        return hashlib.sha256(repr(names).encode()).hexdigest()

    def legal_name(self, ticker: str) -> str:
        return self._listings.legal_names.get(ticker, "")

    def symbol(self, written: str) -> str | None:
        """One ticker stands for all of a company's classes of shares, and for its former ones."""
        spelt = tickers.symbol(written)
        return spelt and self._listings.by_other_ticker.get(spelt, spelt)

    def entry(self, written: str) -> str | None:
        """The ticker for an entry of a ticker column or a watchlist, which may be a name."""
        ticker = self.symbol(written)
        is_capitals = written.isupper() or written.startswith("$")
        if ticker and (is_capitals or (written.islower() and self.legal_name(ticker))):
            return ticker
        by_name = _looked_up(written, self._own) or _looked_up(written, self._listings.by_name)
        is_a_name = _CAPITALISED.fullmatch(written) and not self.legal_name(ticker or "")
        return by_name or (None if is_a_name else ticker)

    def has_a_name(self, ticker: str) -> bool:
        return ticker in {*self._own.values(), *self._listings.by_name.values()}

    def _stands_for(self, tag: str, name: str) -> bool:
        legal_name, parts = self.legal_name(tag), listings.words(name)
        starts_its_name = listings.words(legal_name)[: len(parts)] == parts
        if tag in self._listings.largest:
            return starts_its_name
        return starts_its_name or _abbreviates(tag, name, is_listed=bool(legal_name))

    def _bare_ticker(self, name: str) -> str | None:
        """Capitals such as NVDA, if a reader would know them."""
        if not name.isupper() or len(name) < _LEAST_BARE_TICKER:
            return None
        ticker = self.symbol(name)
        return ticker if ticker in self._listings.largest else None

    def link(self, name: str, tags: Sequence[str] = ()) -> str | None:
        """`tags` are the row's own, as `tickers.tags` gives them."""
        if name.startswith("$"):
            return self.symbol(name)
        if not listings.words(name):
            return None
        if own := _looked_up(name, self._own):
            return own
        listed = _looked_up(name, self._listings.by_name)
        tagged = [ticker for ticker in map(self.entry, tags) if ticker]
        if listed in tagged:
            return listed
        for tag in tagged:
            # A listed name gives way only to what looks like the same company on another market.
            may_be_meant = not listed or "." in tag
            if listings.key(name) == _root(tag) or (may_be_meant and self._stands_for(tag, name)):
                return tag
        return listed or self._bare_ticker(name)

    def ticker(self, name: str, text: str, ticker_cell: object = None) -> str | None:
        """For a company that the model found in the text."""
        if is_only_a_word(name, text):
            return None
        return self.link(name, tickers.tags(text, ticker_cell))


def _looked_up(name: str, table: Mapping[str, str]) -> str | None:
    return next((table[key] for key in listings.keys(name) if key in table), None)
