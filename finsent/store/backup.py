"""Copies a live SQLite workspace into one zip file, and back."""

import shutil
import sqlite3
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path

from finsent.errors import FinSentError
from finsent.settings import settings
from finsent.store import database
from finsent.store.database import SQLITE_FILE

_FOLDERS = ("models", "active")


def _live_database() -> Path:
    if (path := database.sqlite_path()) is None:
        raise FinSentError("Backup and restore are for SQLite. For PostgreSQL, use pg_dump.")
    return path


def backup(output: Path) -> None:
    source, home = _live_database(), settings().folder()
    database.engine()
    with tempfile.TemporaryDirectory(dir=output.parent) as scratch:
        copy, packed = Path(scratch, SQLITE_FILE), Path(scratch, "backup.zip")
        with closing(sqlite3.connect(source)) as live, closing(sqlite3.connect(copy)) as target:
            live.backup(target)
            target.executescript(
                "DELETE FROM claims; DELETE FROM holders;"
                "UPDATE jobs SET state = 'cancelled' WHERE state IN ('queued', 'running');"
            )
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.write(copy, SQLITE_FILE)
            for path in sorted(path for name in _FOLDERS for path in (home / name).rglob("*")):
                archive.write(path, path.relative_to(home))
        packed.replace(output)


def restore(source: Path) -> None:
    """Into a workspace that has no database yet, so that no label is ever overwritten."""
    target, home = _live_database(), settings().folder()
    if target.exists():
        raise FinSentError(
            f"{home} already holds a workspace. Set FINSENT_HOME to a new folder and restore there."
        )
    with tempfile.TemporaryDirectory(dir=home) as scratch:
        try:
            with zipfile.ZipFile(source) as archive:
                archive.getinfo(SQLITE_FILE)
                archive.extractall(scratch)
        except (zipfile.BadZipFile, KeyError):
            raise FinSentError(f"{source.name} is not a whole FinSent backup.") from None
        for name in _FOLDERS:
            for path in Path(scratch, name).glob("*"):
                path.replace(settings().folder(name) / path.name)
        shutil.move(Path(scratch, SQLITE_FILE), target)
    database.engine()
