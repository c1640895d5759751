"""Files that pages offer for download. Each is made when it is asked for, and never kept."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from finsent.errors import FinSentError


@dataclass
class Offer:
    """It can be fetched for as long as its page's session holds on to it."""

    file_name: str
    content: Callable[[], bytes]
    token: str = field(default_factory=secrets.token_hex)

    def __post_init__(self) -> None:
        _open[self.token] = self


_open: WeakValueDictionary[str, Offer] = WeakValueDictionary()


def find(token: str) -> Offer:
    if offer := _open.get(token):
        return offer
    raise FinSentError("This page has expired. Reload it, and download again.")
