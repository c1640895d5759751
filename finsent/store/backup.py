"""Copies a live SQLite workspace into one zip file, and back. Neither migrates anything."""

import os
import secrets
import shutil
import sqlite3
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from filelock import FileLock

from finsent.errors import DISK_FULL, FinSentError
from finsent.settings import DATASET_MODELS, settings
from finsent.store import database, migration
from finsent.store.database import SQLITE_FILE
from finsent.store.datasets import SAMPLE, models_lock

# Pointers first: a version that is trained and activated meanwhile then leaves none dangling.
_FOLDERS = ("active", "models", DATASET_MODELS)
_JOURNALS = ("-wal", "-shm", "-journal")
_END_UNFINISHED_WORK = """
    DELETE FROM claims;
    DELETE FROM holders;
    UPDATE jobs SET state = 'cancelled' WHERE state IN ('queued', 'running');
"""
# Events tell workspaces apart. Before there are any, the names of their datasets must do.
_LOSES_ALL_WORK = """
    SELECT CASE WHEN EXISTS (SELECT 1 FROM older.events)
        THEN NOT EXISTS (SELECT 1 FROM older.events JOIN main.events USING (uuid))
        ELSE EXISTS (SELECT 1 FROM older.datasets WHERE name != :sample) AND NOT EXISTS (
            SELECT 1 FROM older.datasets JOIN main.datasets USING (name) WHERE name != :sample)
    END
"""


def _database_path() -> Path:
    if not settings().database_url:
        return settings().workspace / SQLITE_FILE
    if (path := database.sqlite_path()) is None:
        raise FinSentError("Backup and restore are for SQLite. For PostgreSQL, use pg_dump.")
    return path.absolute()


def _journals(path: Path) -> list[Path]:
    return [path.with_name(path.name + ending) for ending in _JOURNALS]


def _opened(path: Path) -> closing[sqlite3.Connection]:
    """Unlike a plain connection, this one creates no file."""
    return closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True))


def _checked_revision(path: Path) -> str:
    with _opened(path) as connection:
        (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
        if verdict != "ok":
            raise sqlite3.DatabaseError("it fails SQLite's integrity check")
        (revision,) = connection.execute("SELECT max(version_num) FROM alembic_version").fetchone()
    return str(revision)


def _flush(path: Path) -> None:
    """Before a rename, since after a power cut the new name could otherwise hold half a file."""
    with path.open("r+b") as file:
        os.fsync(file.fileno())


@contextmanager
def _unpacking(path: Path, refusal: str) -> Iterator[ZipFile]:
    try:
        with ZipFile(path) as archive:
            archive.getinfo(SQLITE_FILE)
            yield archive
    except (BadZipFile, EOFError, KeyError, RuntimeError, zlib.error, sqlite3.DatabaseError):
        raise FinSentError(f"{path.name} is not a whole FinSent backup. {refusal}") from None


def _check_place(output: Path, source: Path) -> None:
    home = settings().workspace.resolve()
    is_database = output in (source.resolve(), *_journals(source.resolve()))
    is_among_models = any(output.is_relative_to(home / name) for name in _FOLDERS)
    if is_database or is_among_models or (output.is_relative_to(home) and output.suffix != ".zip"):
        raise FinSentError(f"{output} belongs to the workspace. Write the backup somewhere else.")
    if not output.parent.is_dir():
        raise FinSentError(f"There is no folder {output.parent}. Create it, or choose another.")
    if output.exists() and not output.is_file():
        raise FinSentError(f"{output} is not a file. Name a zip file, such as copy.zip.")


def _copy_database(source: Path, copy: Path) -> None:
    try:
        with _opened(source) as live, closing(sqlite3.connect(copy)) as target:
            live.backup(target)
            target.executescript(_END_UNFINISHED_WORK)
        _checked_revision(copy)
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
            raise FinSentError(DISK_FULL) from None
        raise FinSentError(
            f"No backup was written, as {source} cannot be copied whole ({error}). "
            "Restore the last backup into a new FINSENT_HOME."
        ) from None


def _check_replacement(output: Path, copy: Path) -> None:
    """A backup may replace an earlier one of the same workspace, and nothing else."""
    advice = "Choose another name, or delete that file first."
    with _unpacking(output, advice) as archive, _opened(copy) as connection:
        older = archive.extract(SQLITE_FILE, copy.parent / "older")
        connection.execute("ATTACH ? AS older", [older])
        (is_foreign,) = connection.execute(_LOSES_ALL_WORK, {"sample": SAMPLE}).fetchone()
    if is_foreign:
        raise FinSentError(
            f"{output.name} holds work that {settings().workspace} has none of. "
            "Check FINSENT_HOME, or choose another name."
        )


def _pack(copy: Path, packed: Path) -> None:
    home = settings().workspace
    packed.touch(mode=0o600)
    with ZipFile(packed, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
        archive.write(copy, SQLITE_FILE)
        for name in _FOLDERS:
            for path in sorted((home / name).rglob("*")):
                inside = path.relative_to(home)
                if not any(part.startswith(".") for part in inside.parts):  # Half written.
                    archive.write(path, inside)
    _flush(packed)
    with ZipFile(packed) as archive:
        if archive.testzip():
            raise FinSentError("The backup did not read back as written. Choose another disk.")


def backup(output: Path) -> None:
    source, output = _database_path(), output.resolve()
    if not source.is_file():
        raise FinSentError(f"There is no workspace database {source}. Check FINSENT_HOME.")
    _check_place(output, source)
    with tempfile.TemporaryDirectory(dir=output.parent, prefix=".") as scratch:
        copy, packed = Path(scratch, SQLITE_FILE), Path(scratch, "backup.zip")
        _copy_database(source, copy)
        if output.exists() and output.stat().st_size:
            _check_replacement(output, copy)
        with models_lock():
            _pack(copy, packed)
        if output.exists():
            shutil.copymode(output, packed)
        packed.replace(output)


def _unpack(archive: ZipFile, scratch: Path) -> None:
    if sum(member.file_size for member in archive.infolist()) > shutil.disk_usage(scratch).free:
        raise FinSentError(DISK_FULL)
    archive.extractall(scratch)
    if _checked_revision(scratch / SQLITE_FILE) not in migration.revisions():
        raise FinSentError("A newer FinSent wrote this backup. Upgrade FinSent to restore it.")


def _install(scratch: Path, target: Path) -> list[Path]:
    """The database comes last, so that until all is in place the restore can be run again."""
    for name in reversed(_FOLDERS):
        for path in (scratch / name).glob("*"):
            place = settings().folder(name) / path.name
            if place.is_dir():
                place.replace(scratch / f"earlier-{path.name}")
            path.replace(place)
    # SQLite would apply another database's journal to this one. It may hold labels, so it is kept.
    mark = f"before-restore-{secrets.token_hex(2)}"
    left = filter(Path.exists, _journals(target))
    set_aside = [path.replace(path.with_name(f"{path.name}.{mark}")) for path in left]
    partial = target.with_name(f".{target.name}.restoring")
    shutil.move(scratch / SQLITE_FILE, partial)
    _flush(partial)
    partial.replace(target)
    return set_aside


def restore(source: Path) -> list[Path]:
    """Only where there is no database, so that no label is overwritten.

    Returns the journals of an earlier database, which it has set aside.
    """
    target = _database_path()
    with (
        _unpacking(source, "Choose another.") as archive,
        # Whoever would create the database holds this lock too.
        FileLock(settings().folder("locks") / "migration"),
    ):
        if target.exists():
            raise FinSentError(
                f"{target.parent} already holds a workspace. "
                "Set FINSENT_HOME to a new folder and restore there."
            )
        shutil.rmtree(settings().folder("restoring"))
        scratch = settings().folder("restoring")
        try:
            _unpack(archive, scratch)
            return _install(scratch, target)
        finally:
            shutil.rmtree(scratch)
