"""Financial sentiment: `finsent.predict(["Profit rose 12%"])`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from finsent.errors import FinSentError

if TYPE_CHECKING:
    from finsent.inference.prediction import embed, predict

__all__ = ["FinSentError", "embed", "predict"]


def __getattr__(name: str) -> Any:
    if name in __all__:
        return getattr(import_module("finsent.inference.prediction"), name)
    raise AttributeError(f"module 'finsent' has no attribute {name!r}")
