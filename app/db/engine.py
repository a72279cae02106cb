"""Connections to the course's database, set up for durable commits."""

import sqlite3
from pathlib import Path
from typing import Any

import orjson
from sqlalchemy import URL, Engine, create_engine, event

try:
    import pysqlite3 as driver
except ImportError:  # It has no wheel for this platform.
    driver = sqlite3

# Earlier versions can corrupt a write-ahead log that two connections use at once.
WAL_IS_SAFE = driver.sqlite_version_info >= (3, 51, 3)
LOCK_WAIT_SECONDS = 5


def sqlite_engine(file: Path) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(file)),
        module=driver,
        # Transactions are begun by hand, since a writer must take its lock up front.
        isolation_level="AUTOCOMMIT",
        connect_args={"timeout": LOCK_WAIT_SECONDS},
        max_overflow=-1,
        json_serializer=lambda value: orjson.dumps(value).decode(),
        json_deserializer=orjson.loads,
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: Any) -> None:
        connection.execute(f"PRAGMA journal_mode = {'WAL' if WAL_IS_SAFE else 'DELETE'}")
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA foreign_keys = ON")

    return engine
