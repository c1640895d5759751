"""Brings a database up to date, after keeping a copy of it as it was."""

import sqlite3
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa

from finsent.errors import FinSentError
from finsent.settings import ROOT

MIGRATIONS = ROOT / "db"
_IRREPLACEABLE_TABLES = ("datasets", "items", "events")


def revisions() -> list[str]:
    return sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("*.py"))


def _current_revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
    return revision


def _copy_sqlite_file(path: Path, revision: str) -> None:
    partial = path.with_name(f".{path.name}.partial")
    partial.unlink(missing_ok=True)
    partial.touch(mode=0o600)
    with closing(sqlite3.connect(path)) as live, closing(sqlite3.connect(partial)) as copy:
        live.backup(copy)
    partial.replace(path.with_name(f"{path.stem}-revision-{revision}{path.suffix}"))


def _copy_tables(connection: sa.Connection, revision: str) -> None:
    for table in _IRREPLACEABLE_TABLES:
        copy = f"{table}_revision_{revision}"
        connection.exec_driver_sql(f"CREATE TABLE IF NOT EXISTS {copy} AS TABLE {table}")


def upgrade(connection: sa.Connection) -> None:
    """In one transaction, so that an interruption leaves the database as it was."""
    current = _current_revision(connection)
    if current == revisions()[-1]:
        return
    if current and current not in revisions():
        raise FinSentError("A newer FinSent wrote this database. Upgrade FinSent to open it.")
    from alembic import command
    from alembic.config import Config

    if connection.dialect.name == "sqlite":
        # SQLite alters a table by dropping it for a copy, which foreign keys would forbid.
        connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        if current:
            _copy_sqlite_file(Path(connection.engine.url.database or ""), current)
    elif current:
        _copy_tables(connection, current)
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")
    connection.commit()
    connection.invalidate()  # Later work gets a connection that enforces foreign keys.
