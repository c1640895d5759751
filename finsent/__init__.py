"""Financial sentiment: `finsent.predict(["Profit rose 12%"])`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from finsent.errors import FinSentError

if TYPE_CHECKING:
    from finsent.files.reader import read
    from finsent.inference.prediction import embed, predict

__all__ = ["FinSentError", "embed", "predict", "read"]
# Loaded on first use, so that importing the package is instant.
_MODULES = {
    "embed": "inference.prediction",
    "predict": "inference.prediction",
    "read": "files.reader",
}


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return getattr(import_module(f"finsent.{_MODULES[name]}"), name)
    raise AttributeError(f"module 'finsent' has no attribute {name!r}")
