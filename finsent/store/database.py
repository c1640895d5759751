"""Opens the database, and hands out short transactions."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd
import sqlalchemy as sa
from filelock import FileLock

from finsent.errors import FinSentError
from finsent.settings import ROOT, settings

T = TypeVar("T")

MIGRATIONS = ROOT / "db"
SQLITE_FILE = "finsent.db"
_BUSY_SECONDS = 60
_engines: dict[str, sa.Engine] = {}
_opening = threading.Lock()
# SQLite's own waiting is a poll that can starve a writer; threads of one process queue here.
_writing = threading.RLock()


def sqlite_path() -> Path | None:
    address = url()
    return Path(address.database or "") if address.get_backend_name() == "sqlite" else None


def url() -> sa.URL:
    if not (given := settings().database_url):
        return sa.URL.create("sqlite", database=str(settings().folder() / SQLITE_FILE))
    try:
        address = sa.make_url(given)
    except (sa.exc.ArgumentError, ValueError):
        raise FinSentError(
            "FINSENT_DATABASE_URL is not a database address. "
            "Write it as postgresql://user:password@host/database."
        ) from None
    is_postgres = address.drivername in ("postgres", "postgresql")
    return address.set(drivername="postgresql+psycopg") if is_postgres else address


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # `writing` begins its own transactions.
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")
    connection.create_function("unicode_lower", 1, str.lower, deterministic=True)


def _open(address: sa.URL) -> sa.Engine:
    if address.get_backend_name() == "sqlite":
        opened = sa.create_engine(address, connect_args={"timeout": _BUSY_SECONDS}, max_overflow=50)
        sa.event.listen(opened, "connect", _prepare_sqlite)
    else:
        opened = sa.create_engine(address, pool_pre_ping=True, max_overflow=30)
    with FileLock(settings().folder("locks") / "migration"), opened.connect() as connection:
        _migrate(connection)
    return opened


def _migrate(connection: sa.Connection) -> None:
    known = sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("*.py"))
    if sa.inspect(connection).has_table("alembic_version"):
        current = connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
        if current == known[-1]:
            return
        if current not in known:
            raise FinSentError("A newer FinSent wrote this database. Upgrade FinSent to open it.")
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    _begin(connection)
    command.upgrade(config, "head")
    connection.commit()


def engine() -> sa.Engine:
    address = url()
    name = address.render_as_string(hide_password=False)
    with _opening:
        if name not in _engines:
            try:
                _engines[name] = _open(address)
            except ImportError:
                raise FinSentError(
                    'The database driver is missing. Run `pip install ".[postgres]"`.'
                ) from None
            except sa.exc.DBAPIError as error:
                cause = str(error.orig).partition("\n")[0]
                raise FinSentError(f"The database {address} cannot be opened: {cause}.") from None
        return _engines[name]


def close() -> None:
    with _opening:
        while _engines:
            _engines.popitem()[1].dispose()


def _begin(connection: sa.Connection) -> None:
    if connection.dialect.name == "sqlite":
        # Taking the write lock first means that a read inside never has to be upgraded, and fail.
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        # One writer at a time here too, so that deriving a label and claiming items never race.
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(0xF15E)))


@contextmanager
def writing() -> Iterator[sa.Connection]:
    with _writing, engine().begin() as connection:
        _begin(connection)
        yield connection


def rows(query: sa.Executable) -> Sequence[Any]:
    with engine().connect() as connection:
        return connection.execute(query).all()


def frame(query: sa.Executable) -> pd.DataFrame:
    with engine().connect() as connection:
        result = connection.execute(query)
        return pd.DataFrame.from_records(result.cursor.fetchall(), columns=list(result.keys()))


def insert_many(connection: sa.Connection, table: Any, columns: pd.DataFrame) -> None:
    """Straight to the driver: building a dictionary for each row would take most of an import."""
    if columns.empty:
        return
    mark = "?" if connection.dialect.paramstyle == "qmark" else "%s"
    names = ", ".join(map(connection.dialect.identifier_preparer.quote, columns.columns))
    marks = ", ".join([mark] * len(columns.columns))
    values = [columns[name].to_numpy(dtype=object, na_value=None).tolist() for name in columns]
    statement = f"INSERT INTO {table.__tablename__} ({names}) VALUES ({marks})"
    connection.exec_driver_sql(statement, list(zip(*values, strict=True)))


def chunks(values: Sequence[T], size: int = 2000) -> Iterator[list[T]]:
    rest = iter(values)
    while chunk := list(islice(rest, size)):
        yield chunk
