"""Connections to the course's database, set up for durable commits."""

import sqlite3
from pathlib import Path
from typing import Any

import orjson
from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from app.errors import UserError

try:
    import pysqlite3

    driver: Any = pysqlite3
except ImportError:  # It has no wheel for this platform.
    driver = sqlite3

# Earlier versions can corrupt a write-ahead log that two connections use at once.
WAL_IS_SAFE = driver.sqlite_version_info >= (3, 51, 3)
SQLITE_VERSION: str = driver.sqlite_version
LOCK_WAIT_SECONDS = 5

# PostgreSQL is given one writer at a time, as SQLite has, so every rule holds on both.
_WRITERS_LOCK = int.from_bytes(b"qtutor")
BEGIN_WRITING = {
    "sqlite": "BEGIN IMMEDIATE",
    "postgresql": (
        f"BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock({_WRITERS_LOCK})"
    ),
}
BEGIN_READING = {
    "sqlite": "BEGIN",
    "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY",
}

_OPTIONS: dict[str, Any] = {
    # Transactions are begun by hand, since a writer must take its lock up front.
    "isolation_level": "AUTOCOMMIT",
    "max_overflow": -1,
    "json_serializer": lambda value: orjson.dumps(value).decode(),
    "json_deserializer": orjson.loads,
    "hide_parameters": True,
}


def _on_connect(engine: Engine, *statements: str) -> Engine:
    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: Any) -> None:
        for statement in statements:
            connection.execute(statement)

    return engine


def sqlite_engine(file: Path) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(file)),
        module=driver,
        connect_args={"timeout": LOCK_WAIT_SECONDS, "cached_statements": 512},
        **_OPTIONS,
    )
    return _on_connect(
        engine,
        "PRAGMA synchronous = FULL",
        "PRAGMA foreign_keys = ON",
        # An erased student leaves no bytes behind.
        "PRAGMA secure_delete = ON",
        "PRAGMA temp_store = MEMORY",
        "PRAGMA cache_size = -2000",
        # A checkpoint copies each page once, however often it changed, so fewer cost less.
        "PRAGMA wal_autocheckpoint = 4000",
        f"PRAGMA journal_size_limit = {32 * 2**20}",
    )


def postgresql_engine(address: str) -> Engine:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgresql", "postgres"):
        raise UserError(
            "QTUTOR_DATABASE_URL must look like postgresql://user:password@host/database. "
            "Leave it unset to use SQLite."
        )
    try:
        engine = create_engine(
            url.set(drivername="postgresql+psycopg"),
            connect_args={"connect_timeout": LOCK_WAIT_SECONDS, "client_encoding": "utf8"},
            pool_size=8,
            **_OPTIONS,
        )
    except ImportError:
        raise UserError('PostgreSQL needs its driver: pip install "psycopg[binary]".') from None
    return _on_connect(
        engine,
        "SET TIME ZONE 'UTC'",
        f"SET lock_timeout = '{LOCK_WAIT_SECONDS}s'",
        # A server that freezes while writing must not hold up the others for good.
        "SET idle_in_transaction_session_timeout = '10min'",
    )
