"""Model versions on disk, and which one of each model is active."""

import hashlib
import json
import re
import secrets
import shutil
import threading
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from pkgutil import resolve_name

from finsent.errors import FinSentError
from finsent.models import registry
from finsent.models.base import Model
from finsent.models.card import CARD_FILE, Card
from finsent.settings import DATASET_MODELS, settings
from finsent.tasks.labels import Labels, same

_DIGEST_LENGTH = 8
# The active version and one to compare it with stay in memory.
_KEPT_A_MODEL = 2

_loading = threading.Lock()
_loaded: dict[tuple[str, bool], list[Model]] = {}


class BrokenVersionError(FinSentError):
    def __init__(self, version: str, fault: str) -> None:
        super().__init__(
            f"The model version {version} {fault}. Restore it from a backup, or activate another "
            f"and run `finsent models delete {version}`."
        )
        self.version = version


def _alias(model: str) -> str:
    return f"{model}-bundled"


def bundled_folder(model: str) -> Path:
    if (place := registry.recipe(model).bundled) is None:
        raise FinSentError(f"{model} has no bundled version. Run `finsent train {model}`.")
    return place


def content_name(place: Path) -> str:
    """What a bundled folder is called: its model, and a digest of all it holds but that name."""
    fields = json.loads((place / CARD_FILE).read_bytes()) | {"version": ""}
    digest = hashlib.sha256(json.dumps(fields, sort_keys=True).encode())
    for path in sorted(place.glob("[!.]*")):
        if path.is_file() and path.name != CARD_FILE:
            digest.update(path.name.encode() + hashlib.sha256(path.read_bytes()).digest())
    return f"{_alias(fields['model'])}-{digest.hexdigest()[:_DIGEST_LENGTH]}"


def name_bundled(place: Path) -> str:
    """Write a finished folder's content name into its card, so that start-up need not hash it."""
    stored = Card.read(place)
    stored.write(place)  # The digest must cover the card as this release writes it.
    version = content_name(place)
    stored.model_copy(update={"version": version}).write(place)
    return version


def bundled_version(model: str) -> str:
    return _card_in(bundled_folder(model)).version


def is_bundled(version: str) -> bool:
    return folder(version) not in _own_folders().values()


def new_version(model: str) -> str:
    return f"{model}-{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"


@lru_cache(maxsize=512)
def _read_card(place: Path, _changed: int) -> Card:
    return Card.read(place)


def _card_in(place: Path) -> Card:
    try:
        return _read_card(place, (place / CARD_FILE).stat().st_ctime_ns)
    except (OSError, FinSentError):
        raise BrokenVersionError(place.name, f"has no readable {CARD_FILE}") from None


def _own_folders() -> dict[str, Path]:
    general = settings().folder("models").glob("[!.]*")
    of_datasets = settings().folder(DATASET_MODELS).glob("*/[!.]*")
    return {path.name: path for path in (*general, *of_datasets) if path.is_dir()}


def _pointer(version: str, model: str) -> Path:
    """The file that names the active one among this version and its rivals."""
    holder = folder(version).parent
    if holder.parent == settings().folder(DATASET_MODELS):
        return holder / model
    return settings().folder("active") / model


def active_in(holder: Path) -> dict[str, str]:
    """As `active`, for the models in one dataset's folder."""
    chosen = {}
    for model in registry.specialisable():
        with suppress(FileNotFoundError):
            version = (holder / model).read_text(encoding="utf-8", errors="replace").strip()
            if version and (holder / version).is_dir():
                chosen[model] = version
    return chosen


def _chosen(model: str) -> str | None:
    """A choice of any release's bundle means this release's."""
    pointer = settings().folder("active") / model
    try:
        version = pointer.read_text(encoding="utf-8", errors="replace").strip()
    except FileNotFoundError:
        version = ""
    if version and not re.fullmatch(rf"{_alias(model)}(-[0-9a-f]+)?", version):
        return version
    return _alias(model) if registry.recipe(model).bundled else None


def _pointers() -> dict[str, str]:
    return {model: version for model in registry.recipes() if (version := _chosen(model))}


def _named(model: str, chosen: str) -> str:
    return bundled_version(model) if chosen == _alias(model) else chosen


def folder(version: str) -> Path:
    if place := _own_folders().get(version):
        return place
    for model, recipe in registry.recipes().items():
        if recipe.bundled and version in (_alias(model), bundled_version(model)):
            return recipe.bundled
    if version in _pointers().values():
        raise BrokenVersionError(version, "is active, but its folder is gone")
    raise FinSentError(
        f"There is no model {version}, and no version of that name. Choose from "
        f"{', '.join(registry.recipes())}, or a version that `finsent models list` shows."
    )


def card(version: str) -> Card:
    stored = _card_in(folder(version))
    if stored.version != version and not is_bundled(version):
        raise BrokenVersionError(version, f"holds the card of {stored.version}")
    return stored


def active() -> dict[str, str]:
    """The active version of each model that has one, in the order of the registry.

    A broken version stays active, so that using it fails and nothing else answers in its place.
    """
    return {model: _named(model, version) for model, version in _pointers().items()}


def active_for(labels: Labels) -> dict[str, str]:
    """The active versions that answer with these labels."""
    chosen = active().items()
    return {model: version for model, version in chosen if same(card(version).labels, labels)}


def broken() -> dict[str, str]:
    """The versions that lack their folder or their card, each with its error message."""
    messages = {}
    for version in sorted({*_own_folders(), *_pointers().values()}):
        try:
            card(version)
        except BrokenVersionError as error:
            messages[version] = str(error)
    return messages


def cards_in(holder: Path) -> list[Card]:
    """Of a folder's versions that are not broken, newest first."""
    held = []
    for place in holder.glob("[!.]*/"):
        with suppress(BrokenVersionError):
            if (stored := _card_in(place)).version == place.name:
                held.append(stored)
    return sorted(held, key=lambda each: each.created, reverse=True)


def cards(model: str | None = None) -> list[Card]:
    """Of the general versions that are not broken: newest first, with the bundled ones last."""
    recipes, own = registry.recipes(), cards_in(settings().folder("models"))
    bundled = [_card_in(recipe.bundled) for recipe in recipes.values() if recipe.bundled]
    wanted = [model] if model else recipes
    return [each for each in (*own, *bundled) if each.model in wanted]


def resolve(name: str) -> str:
    """The version that a model's name stands for now. A version's name stands for itself."""
    if name not in registry.recipes():
        return name
    if version := _chosen(name):
        return _named(name, version)
    if not registry.recipe(name).trainer and registry.recipe(name).specialiser:
        raise FinSentError(f"{name} exists only for a dataset. Name one with --for.")
    raise FinSentError(f"{name} is not trained yet. Run `finsent train {name}`.")


def activate(version: str, *, force: bool = False) -> None:
    chosen = card(version)
    if chosen.comparison and chosen.comparison.objection and not force:
        raise FinSentError(
            f"{version} was not activated: {chosen.comparison.objection}. "
            "Pass --force to activate it all the same."
        )
    load(version)  # A version that cannot answer must not take over from one that can.
    pointer = _pointer(version, chosen.model)
    scratch = pointer.with_name(f".{secrets.token_hex(4)}")
    scratch.write_text(_alias(chosen.model) if is_bundled(version) else version, encoding="utf-8")
    scratch.replace(pointer)


def switch_off(model: str) -> None:
    """Its versions stay, and activating one switches it on again."""
    if registry.recipe(model).bundled:
        raise FinSentError(
            f"{model} ships with a version, and is always on. Activate {_alias(model)} to go back."
        )
    (settings().folder("active") / model).unlink(missing_ok=True)


def _works(version: str) -> bool:
    try:
        load(version)
    except BrokenVersionError:
        return False
    return True


def delete(version: str) -> None:
    """An active general version can go only if it is broken, as there may be no other to activate.

    A dataset's can always go, which leaves the dataset without that model.
    """
    active_of = [model for model, chosen in _pointers().items() if chosen == version]
    place = _own_folders().get(version)
    is_gone = place is None and active_of and not _works(version)
    if not is_gone and is_bundled(version):
        raise FinSentError(f"{version} ships with its model and cannot be deleted.")
    if active_of and _works(version):
        can_be_off = not registry.recipe(active_of[0]).bundled
        other_way = f", or run `finsent models off {active_of[0]}`" if can_be_off else ""
        raise FinSentError(f"{version} is active. Activate another version first{other_way}.")
    for model in active_of:
        (settings().folder("active") / model).unlink(missing_ok=True)
    if place:
        # Moved aside first, so that an interrupted deletion leaves no half version.
        shutil.rmtree(place.replace(settings().folder("staging") / version), ignore_errors=True)


def open_folder(place: Path, its_card: Card) -> Model:
    model: Model = resolve_name(registry.ARCHITECTURES[its_card.architecture])(place, its_card)
    return model


def _opened(place: Path, its_card: Card) -> Model:
    try:
        return open_folder(place, its_card)
    except (MemoryError, ImportError):
        raise
    except Exception as error:  # Each file format's reader has errors of its own.
        fault = f"cannot be opened ({type(error).__name__})"
        raise BrokenVersionError(its_card.version, fault) from error


def load(name: str) -> Model:
    """A model's active version, or a version by its own name."""
    version = resolve(name)
    place, its_card = folder(version), card(version)
    with _loading:
        kept = _loaded.setdefault((its_card.model, its_card.specialised is None), [])
        model = next((m for m in kept if m.folder == place and m.card == its_card), None)
        model = model or _opened(place, its_card)
        kept[:] = [model, *(other for other in kept if other is not model)][:_KEPT_A_MODEL]
        return model


def forget() -> None:
    """Drop the models that are held in memory."""
    _loaded.clear()
