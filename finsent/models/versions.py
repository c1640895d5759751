"""Model versions on disk, and which one of each model is active."""

import secrets
import shutil
import threading
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from pkgutil import resolve_name

from finsent.errors import FinSentError
from finsent.models.base import Model
from finsent.models.card import CARD_FILE, Card
from finsent.models.registry import ARCHITECTURES, RECIPES, recipe
from finsent.settings import BUNDLED, settings

_loading = threading.Lock()
_loaded: dict[str, list[Model]] = {}
_KEPT_A_MODEL = 2


def bundled_version(model: str) -> str:
    return f"{model}-bundled"


def new_version(model: str) -> str:
    return f"{model}-{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"


def _folders() -> dict[str, Path]:
    places = [*BUNDLED.iterdir(), *settings().folder("models").iterdir()]
    return {place.name: place for place in places if (place / CARD_FILE).exists()}


def folder(version: str) -> Path:
    if place := _folders().get(version):
        return place
    raise FinSentError(f"There is no version {version}. `finsent models list` shows them all.")


@lru_cache(maxsize=512)
def _card(place: Path) -> Card:
    return Card.read(place)


def card(version: str) -> Card:
    return _card(folder(version))


def cards(model: str | None = None) -> list[Card]:
    """Newest first, with the bundled ones last."""
    found = [_card(place) for place in _folders().values()]
    found.sort(key=lambda c: (c.version != bundled_version(c.model), c.created), reverse=True)
    return [c for c in found if c.model in RECIPES and model in (None, c.model)]


def active() -> dict[str, str]:
    """The active version of each model that has one, in the order of the registry."""
    present, pointers = _folders(), settings().folder("active")
    chosen = {}
    for model in RECIPES:
        pointer = pointers / model
        version = pointer.read_text(encoding="utf-8") if pointer.exists() else ""
        chosen[model] = version if version in present else bundled_version(model)
    return {model: version for model, version in chosen.items() if version in present}


def activate(version: str, *, force: bool = False) -> None:
    found = card(version)
    if found.comparison and found.comparison.objection and not force:
        raise FinSentError(
            f"{version} was not activated: {found.comparison.objection}. "
            "Pass --force to activate it all the same."
        )
    pointer = settings().folder("active") / found.model
    scratch = pointer.with_name(f".{secrets.token_hex(4)}")
    scratch.write_text(version, encoding="utf-8")
    scratch.replace(pointer)


def delete(version: str) -> None:
    place = folder(version)
    if place.parent == BUNDLED:
        raise FinSentError(f"{version} ships with FinSent and cannot be deleted.")
    if version in active().values():
        raise FinSentError(f"{version} is active. Activate another version first.")
    # Moved aside first, so that an interrupted deletion leaves no half version.
    shutil.rmtree(place.replace(settings().folder("staging") / version))


def open_folder(place: Path, found: Card) -> Model:
    model: Model = resolve_name(ARCHITECTURES[found.architecture])(place, found)
    return model


def load(name: str) -> Model:
    """A model's active version, or a version by its own name."""
    version = active().get(name, name)
    if version not in _folders():
        recipe(name)
        raise FinSentError(f"{name} is not trained yet. Run `finsent train {name}`.")
    place = folder(version)
    with _loading:
        kept = _loaded.setdefault(_card(place).model, [])
        model = next((m for m in kept if m.folder == place), None)
        model = model or open_folder(place, _card(place))
        kept[:] = [model, *(m for m in kept if m is not model)][:_KEPT_A_MODEL]
        return model


def forget() -> None:
    """Drop what is held in memory, after a bundled version was rebuilt under its old name."""
    _card.cache_clear()
    _loaded.clear()
