"""Running statements inside a transaction.

Build a statement once, at module level with `bindparam`, where it runs for every answer.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

from sqlalchemy import Connection, CursorResult, Executable, Insert, Row, Table
from sqlalchemy.dialects import postgresql, sqlite

AnyRow = Row[*tuple[Any, ...]]


class Upsert:
    """Insert a row or, where its primary key is taken, change the row that is there.

    `changes` is given the columns of the row that was refused. Without it, the old row stays.
    """

    def __init__(
        self, table: Table, changes: Callable[[Any], Mapping[str, Any]] | None = None
    ) -> None:
        self._by_dialect: dict[str, Executable] = {}
        for name, dialect in (("sqlite", sqlite), ("postgresql", postgresql)):
            insert = dialect.insert(table)
            self._by_dialect[name] = (
                insert.on_conflict_do_update(
                    index_elements=list(table.primary_key), set_=changes(insert.excluded)
                )
                if changes
                else insert.on_conflict_do_nothing()
            )

    @classmethod
    def replacing(cls, table: Table) -> "Upsert":
        return cls(table, lambda new: {c.name: new[c.name] for c in table.c if not c.primary_key})

    def statement(self, dialect: str) -> Executable:
        return self._by_dialect[dialect]


@cache
def _insert_into(table: Table) -> Insert:
    return table.insert()


class Sql:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    def run(self, statement: Executable | Upsert, /, **values: Any) -> CursorResult[Any]:
        return self.connection.execute(self._resolve(statement), values)

    def run_many(self, statement: Executable | Upsert, rows: Sequence[Mapping[str, Any]]) -> None:
        if rows:
            self.connection.execute(self._resolve(statement), rows)

    def all(self, statement: Executable, /, **values: Any) -> Sequence[AnyRow]:
        return self.run(statement, **values).all()

    def first(self, statement: Executable, /, **values: Any) -> AnyRow | None:
        return self.run(statement, **values).first()

    def scalar(self, statement: Executable, /, **values: Any) -> Any:
        return self.run(statement, **values).scalar()

    def pairs(self, statement: Executable, /, **values: Any) -> dict[Any, Any]:
        """The first of two columns, mapped to the second."""
        return {row[0]: row[1] for row in self.all(statement, **values)}

    def insert(self, table: Table, /, **values: Any) -> Any:
        """Return the new row's id."""
        key = self.run(_insert_into(table), **values).inserted_primary_key
        assert key is not None
        return key[0]

    def _resolve(self, statement: Executable | Upsert) -> Executable:
        if isinstance(statement, Upsert):
            return statement.statement(self.connection.dialect.name)
        return statement
