"""Puts a command's output in place, whole, and never over what must not be lost."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from finsent.errors import FinSentError
from finsent.settings import BUNDLED, settings

# What FinSent keeps at the top of a workspace. A user's other files may lie beside them.
_OWN = re.compile(
    r"finsent.*\.db.*|secret|active|cache|checkpoints|downloads|locks|logs|models|reproduce|staging"
)
_SQLITE = b"SQLite format 3\0"


def _is_database(path: Path) -> bool:
    """FINSENT_DATABASE_URL may put it anywhere, and it may have other names through links."""
    database = Path(re.sub(r"-(?:wal|shm|journal)$", "", str(path)))
    if not database.is_file():
        return False
    with database.open("rb") as file:
        return file.read(len(_SQLITE)) == _SQLITE


def check(output: Path, source: Path | int | None = None) -> None:
    """`source` is the command's input, as a path or an open file's descriptor."""
    target, home = Path(os.path.realpath(output)), settings().home.expanduser().resolve()
    top = target.relative_to(home).parts[:1] if target.is_relative_to(home) else ()
    if any(map(_OWN.fullmatch, top)) or target.is_relative_to(BUNDLED.resolve()):
        raise FinSentError(f"{output} is among FinSent's own files. Choose another --output.")
    if _is_database(target):
        raise FinSentError(f"{output} is a database. Choose another --output.")
    is_replaced = source is not None and target.is_file()
    if is_replaced and os.path.samestat(os.stat(source or 0), target.stat()):  # noqa: PTH116
        raise FinSentError(f"{output} is the input. Choose another --output.")


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A sink that becomes `path` only once it is whole. A file's mode and links to it stay."""
    if path.exists() and not path.is_file():  # Such as a pipe, which cannot be replaced.
        with path.open("wb") as sink:
            yield sink
        return
    target = Path(os.path.realpath(path))
    if not target.parent.is_dir():
        raise FinSentError(f"There is no folder {path.parent}. Create it, or choose another.")
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as scratch:
        partial = Path(scratch, ".partial")
        with partial.open("wb") as sink:
            yield sink
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
