"""Copying a whole course from one database into another, of either kind."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from sqlalchemy import (
    JSON,
    Connection,
    Engine,
    MetaData,
    Table,
    event,
    func,
    select,
    text,
)

from app.db.engine import BEGIN_READING, BEGIN_WRITING, driver, sqlite_engine
from app.db.faults import name_of
from app.db.migrate import VERSION_TABLE, stored_revisions, upgrade
from app.errors import UserError

CHUNK = 2000
Advance = Callable[[int], object]


def snapshot(source: Engine, file: Path) -> None:
    """Write the course, as it stands at one moment, to a new SQLite file."""
    if source.name != "sqlite":
        target = sqlite_engine(file)
        try:
            copy_course(source, target)
        finally:
            target.dispose()
        return
    with source.connect() as connection, closing(driver.connect(file)) as copy:
        original: Any = connection.connection.driver_connection
        original.backup(copy)


def damage_in(engine: Engine) -> str | None:
    """The first thing wrong with a SQLite file, if anything is."""
    with engine.connect() as connection:
        verdict = connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar_one()
        if verdict != "ok":
            return " ".join(verdict.split())
        orphan = connection.exec_driver_sql("PRAGMA foreign_key_check").first()
        return f"a row of {orphan[0]} refers to a missing {orphan[2]}" if orphan else None


def copy_course(source: Engine, target: Engine, advance: Advance = lambda rows: None) -> None:
    """Copy every row or none. The source may be of an earlier version, and the copy is too."""
    with source.connect() as reading:
        reading.exec_driver_sql(BEGIN_READING[source.name])
        _make_room(target, stored_revisions(reading))
        with target.connect() as writing:
            writing.exec_driver_sql(BEGIN_WRITING[target.name])
            originals, copies = _tables(reading), _tables(writing)
            _refuse_a_course(writing)
            for table in reversed(copies.values()):
                writing.execute(table.delete())
            for name, table in copies.items():
                for chunk in _chunks(reading, originals[name]):
                    writing.execute(table.insert(), chunk)
                    advance(len(chunk))
                if table.autoincrement_column is not None:
                    _carry_counter(reading, writing, table)
            writing.exec_driver_sql("COMMIT")


def _make_room(target: Engine, revisions: frozenset[str]) -> None:
    with target.connect() as connection:
        present = stored_revisions(connection)
        if present:
            _refuse_a_course(connection)
    if present and present != revisions:
        raise UserError(f"The database {name_of(target)} is of another version. Use a new one.")
    upgrade(target, to=revisions)


def _refuse_a_course(connection: Connection) -> None:
    if connection.exec_driver_sql("SELECT 1 FROM account LIMIT 1").first():
        name = name_of(connection.engine)
        raise UserError(f"The database {name} holds a course already. Use an empty one.")


def _tables(connection: Connection) -> dict[str, Table]:
    """Parents come before their children."""
    metadata = MetaData()

    @event.listens_for(metadata, "column_reflect")
    def keep_nulls(_inspector: Any, _table: Table, column: dict[str, Any]) -> None:
        if isinstance(column["type"], JSON):
            column["type"] = JSON(none_as_null=True)

    metadata.reflect(connection)
    return {table.name: table for table in metadata.sorted_tables if table.name != VERSION_TABLE}


def _chunks(connection: Connection, table: Table) -> Iterator[Sequence[Any]]:
    rows = select(table)
    if connection.engine.name == "sqlite":
        yield from connection.execute(rows).mappings().partitions(CHUNK)
        return
    # Without a cursor, the driver would hold the whole table in memory.
    connection.exec_driver_sql(f"DECLARE copying CURSOR FOR {rows.compile(connection)}")
    while chunk := connection.exec_driver_sql(f"FETCH {CHUNK} FROM copying").mappings().all():
        yield chunk
    connection.exec_driver_sql("CLOSE copying")


def _carry_counter(reading: Connection, writing: Connection, table: Table) -> None:
    """The id of a deleted assignment must never be given again, since history still names it."""
    column = table.autoincrement_column
    assert column is not None
    sequence = func.pg_get_serial_sequence(f'"{table.name}"', column.name)
    if reading.engine.name == "sqlite":
        counter = text("SELECT seq FROM sqlite_sequence WHERE name = :name")
        given = reading.scalar(counter, {"name": table.name})
    elif name := reading.scalar(select(sequence)):
        given = reading.exec_driver_sql(f"SELECT last_value FROM {name} WHERE is_called").scalar()
    else:
        return
    last = max(given or 0, writing.scalar(select(func.max(column))) or 0)
    if not last:
        return
    if writing.engine.name == "sqlite":
        values = {"name": table.name, "last": last}
        writing.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), values)
        writing.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), values)
    else:
        writing.execute(select(func.setval(sequence, last)))
