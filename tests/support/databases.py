"""Fresh databases for tests, copied from one that was migrated once."""

import os
import secrets
import tempfile
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path

import pytest
from sqlalchemy import make_url

from app.db.engine import postgresql_engine, sqlite_engine
from app.db.migrate import upgrade

VARIABLE = "QTUTOR_TESTS_POSTGRES"
# Closed when the session ends.
leftovers = ExitStack()


@cache
def blank_sqlite():
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "blank.sqlite")
        upgrade(engine := sqlite_engine(file))
        engine.dispose()
        return file.read_bytes()


@cache
def _server():
    engine = postgresql_engine(os.environ[VARIABLE])
    leftovers.callback(engine.dispose)
    return engine


def on_server(statement):
    with _server().connect() as connection:
        connection.exec_driver_sql(statement)


@contextmanager
def new_postgres(template="template0"):
    """The address of a database that lasts as long as the block."""
    if VARIABLE not in os.environ:
        pytest.skip(f"Set {VARIABLE} to a PostgreSQL server on which databases may be made.")
    name = f"qtutor_test_{secrets.token_hex(6)}"
    on_server(f"CREATE DATABASE {name} TEMPLATE {template} ENCODING 'UTF8'")
    try:
        yield _server().url.set(database=name).render_as_string(hide_password=False)
    finally:
        on_server(f"DROP DATABASE {name} WITH (FORCE)")


@cache
def _migrated():
    address = leftovers.enter_context(new_postgres())
    upgrade(engine := postgresql_engine(address))
    engine.dispose()
    return make_url(address).database


def blank_postgres():
    return new_postgres(_migrated())
