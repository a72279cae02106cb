"""Running statements inside a transaction.

Build a statement once, at module level with `bindparam`, where it runs for every answer.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import Any, Protocol, TypeVarTuple, overload

from sqlalchemy import Connection, CursorResult, Delete, Executable, Insert, Table, Update
from sqlalchemy.sql.selectable import TypedReturnsRows

from app.db.prepared import AnyRow as AnyRow
from app.db.prepared import Prepared, PreparedStatements

_Cells = TypeVarTuple("_Cells")


class Upsert:
    """Insert a row or, where its primary key is taken, change the row that is there.

    `changes` is given the columns of the row that was refused. Without it, the old row stays.
    """

    def __init__(
        self, table: Table, changes: Callable[[Any], Mapping[str, Any]] | None = None
    ) -> None:
        self._table, self._changes = table, changes
        self._by_dialect: dict[str, Executable] = {}

    @classmethod
    def replacing(cls, table: Table) -> "Upsert":
        return cls(table, lambda new: {c.name: new[c.name] for c in table.c if not c.primary_key})

    def statement(self, dialect: str) -> Executable:
        # Built on first use, so that start-up imports no dialect but the one in use.
        if dialect not in self._by_dialect:
            insert = import_module(f"sqlalchemy.dialects.{dialect}").insert(self._table)
            self._by_dialect[dialect] = (
                insert.on_conflict_do_update(
                    index_elements=list(self._table.primary_key),
                    set_=self._changes(insert.excluded),
                )
                if self._changes
                else insert.on_conflict_do_nothing()
            )
        return self._by_dialect[dialect]


@cache
def _insert_into(table: Table) -> tuple[Insert, str]:
    return table.insert(), next(iter(table.primary_key)).name


class Changes(Protocol):
    @property
    def rowcount(self) -> int: ...


class Sql:
    def __init__(self, connection: Connection, prepared: PreparedStatements | None = None) -> None:
        self.connection = connection
        self.driver: Any = connection.connection.driver_connection
        self._dialect = connection.dialect.name
        self._prepared = prepared
        self._results: list[CursorResult[Any]] = []

    @overload
    def run(self, statement: TypedReturnsRows[*_Cells], /, **values: Any) -> CursorResult[Any]: ...
    @overload
    def run(self, statement: Insert | Update | Delete | Upsert, /, **values: Any) -> Changes: ...
    @overload
    def run(self, statement: Executable, /, **values: Any) -> CursorResult[Any]: ...
    def run(self, statement: Executable | Upsert, /, **values: Any) -> Changes:
        statement = self._resolve(statement)
        if statement.is_dml and (prepared := self._find(statement, values)):
            return prepared.run(self.driver, values)
        result = self.connection.execute(statement, values)
        if result.returns_rows:
            self._results.append(result)
        return result

    def run_many(self, statement: Executable | Upsert, rows: Sequence[Mapping[str, Any]]) -> None:
        """Every row must have the same keys."""
        if not rows:
            return
        statement = self._resolve(statement)
        if prepared := self._find(statement, rows[0]):
            for row in rows:
                prepared.run(self.driver, row)
        else:
            self.connection.execute(statement, rows)

    def all(self, statement: Executable, /, **values: Any) -> Sequence[AnyRow]:
        if prepared := self._find(statement, values):
            cursor = prepared.run(self.driver, values)
            return prepared.rows(cursor, cursor.fetchall())
        return self.connection.execute(statement, values).all()

    def first(self, statement: Executable, /, **values: Any) -> AnyRow | None:
        if prepared := self._find(statement, values):
            cursor = prepared.run(self.driver, values)
            found = cursor.fetchone()
            return prepared.rows(cursor, [found])[0] if found else None
        return self.connection.execute(statement, values).first()

    def scalar(self, statement: Executable, /, **values: Any) -> Any:
        row = self.first(statement, **values)
        return None if row is None else row[0]

    def pairs(self, statement: Executable, /, **values: Any) -> dict[Any, Any]:
        """The first of two columns, mapped to the second."""
        return {row[0]: row[1] for row in self.all(statement, **values)}

    def insert(self, table: Table, /, **values: Any) -> Any:
        """Return the new row's id."""
        statement, key = _insert_into(table)
        if prepared := self._find(statement, values):
            made = prepared.run(self.driver, values).lastrowid
            return values.get(key) or made
        inserted = self.connection.execute(statement, values).inserted_primary_key
        assert inserted is not None
        return inserted[0]

    def close_results(self) -> None:
        """A result left half read would keep the connection on its old view of the data."""
        while self._results:
            self._results.pop().close()

    def _find(self, statement: Executable, values: Mapping[str, Any]) -> Prepared | None:
        return self._prepared.find(statement, values) if self._prepared else None

    def _resolve(self, statement: Executable | Upsert) -> Executable:
        return statement.statement(self._dialect) if isinstance(statement, Upsert) else statement
