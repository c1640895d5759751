"""Opens the database, and hands out short transactions."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd
import sqlalchemy as sa
from filelock import FileLock

from finsent.errors import FinSentError
from finsent.settings import settings
from finsent.store import migration

T = TypeVar("T")

SQLITE_FILE = "finsent.db"
_BUSY_SECONDS = 60
_SPARE_CONNECTIONS = 50  # More than the server has threads.
_WRITE_LOCK = 0xF15E  # Any number: it names PostgreSQL's advisory lock.
_MOST_PARAMETERS = 2000  # In one `IN`, well within what both databases take.


def sqlite_path() -> Path | None:
    address = url()
    return Path(address.database or "") if address.get_backend_name() == "sqlite" else None


def exists() -> bool:
    """Whether there can be anything to read. Opening a new SQLite database takes a second."""
    return (path := sqlite_path()) is None or path.exists()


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


class Database:
    """Owns the writes: there is one writer at a time, so deriving and claiming never race."""

    def __init__(self, address: sa.URL) -> None:
        self._is_sqlite = address.get_backend_name() == "sqlite"
        # SQLite's own waiting is a poll that can starve a writer, so threads queue here.
        self._turn = threading.RLock()
        options: dict[str, Any] = {"pool_pre_ping": True}
        if self._is_sqlite:
            options = {"connect_args": {"timeout": _BUSY_SECONDS}}
        self.engine = sa.create_engine(address, max_overflow=_SPARE_CONNECTIONS, **options)
        if self._is_sqlite:
            sa.event.listen(self.engine, "connect", _prepare_sqlite)
        with (
            FileLock(settings().folder("locks") / "migration"),
            self.engine.connect() as connection,
        ):
            migration.upgrade(connection)

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        with self._turn, self.engine.begin() as connection:
            if self._is_sqlite:
                # With the write lock taken first, a read inside never has to be upgraded, and fail.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_WRITE_LOCK)))
            yield connection


_opened: dict[sa.URL, Database] = {}
_opening = threading.Lock()


def _workspace_database() -> Database:
    address = url()
    with _opening:
        if address not in _opened:
            try:
                _opened[address] = Database(address)
            except ImportError:
                raise FinSentError(
                    'The database driver is missing. Run `pip install ".[postgres]"`.'
                ) from None
            except sa.exc.DBAPIError as error:
                cause = str(error.orig).partition("\n")[0]
                raise FinSentError(f"The database {address} cannot be opened: {cause}.") from None
        return _opened[address]


def engine() -> sa.Engine:
    return _workspace_database().engine


def close() -> None:
    with _opening:
        while _opened:
            _opened.popitem()[1].engine.dispose()


def writing() -> AbstractContextManager[sa.Connection]:
    return _workspace_database().writing()


def reading() -> sa.Connection:
    return engine().connect()


def rows(query: sa.Executable) -> Sequence[Any]:
    with reading() as connection:
        return connection.execute(query).all()


def frame(query: sa.Executable) -> pd.DataFrame:
    with reading() as connection:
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


def chunks(values: Sequence[T], size: int = _MOST_PARAMETERS) -> Iterator[list[T]]:
    rest = iter(values)
    while chunk := list(islice(rest, size)):
        yield chunk
