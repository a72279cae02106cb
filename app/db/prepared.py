"""Statements that run again and again, compiled once and sent straight to SQLite's driver.

SQLAlchemy's own work on each call costs several times what SQLite takes to run a small statement.
"""

import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any
from weakref import WeakKeyDictionary

from sqlalchemy import Delete, Dialect, Executable, Insert, Row, Select, Update
from sqlalchemy.engine.result import result_tuple
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.types import TypeEngine
from sqlmodel.sql.sqltypes import UTCDateTime

AnyRow = Row[*tuple[Any, ...]]
Convert = Callable[[Any], Any]

# Compiling pays only for a statement that outlives the call that built it.
RUNS_BEFORE_PREPARING = 8


def _time_to_text(moment: datetime | None) -> str | None:
    if moment is None:
        return None
    if moment.tzinfo is None:
        raise ValueError("A time needs its zone before it can be stored.")
    return moment.astimezone(UTC).isoformat(" ", "microseconds").removesuffix("+00:00")


def _time_from_text(text: str | None) -> datetime | None:
    return None if text is None else datetime.fromisoformat(f"{text}+00:00")


def _to_driver(kind: TypeEngine[Any], dialect: Dialect) -> Convert | None:
    if isinstance(kind, UTCDateTime):
        return _time_to_text
    return kind.dialect_impl(dialect).bind_processor(dialect)


def _from_driver(kind: TypeEngine[Any], dialect: Dialect) -> Convert | None:
    if isinstance(kind, UTCDateTime):
        return _time_from_text
    return kind.dialect_impl(dialect).result_processor(dialect, None)


def _only_member(convert: Convert | None) -> Convert:
    return lambda values: convert(values[0]) if convert else values[0]


def _by_place(converters: Iterable[Convert | None]) -> list[tuple[int, Convert]]:
    return [(place, convert) for place, convert in enumerate(converters) if convert]


class Prepared:
    """A statement with one set of parameter names, where every `IN` list has one member."""

    def __init__(self, compiled: SQLCompiler, values: Mapping[str, Any]) -> None:
        dialect, names = compiled.dialect, compiled.positiontup or []
        binds = [compiled.binds[name] for name in names]
        self._names = names
        self._text = compiled.construct_expanded_state(dict(values)).statement
        self._constants = {
            name: bind.value for name, bind in zip(names, binds, strict=True) if name not in values
        }
        self._factories = {}
        for column in compiled.insert_prefetch:
            default: Any = column.default
            if default.is_callable:
                self._factories[column.key] = default.arg
            else:
                self._constants[column.key] = default.arg
        self._lists = [bind.key for bind in binds if bind.expanding]
        self._inputs = _by_place(
            _only_member(_to_driver(bind.type, dialect))
            if bind.expanding
            else _to_driver(bind.type, dialect)
            for bind in binds
        )
        statement = compiled.statement
        columns = statement.selected_columns if isinstance(statement, Select) else ()
        self._outputs = _by_place(_from_driver(column.type, dialect) for column in columns)
        self._make_row: Callable[[Any], AnyRow] | None = None

    def takes(self, values: Mapping[str, Any]) -> bool:
        return not self._lists or all(
            type(values[name]) is list and len(values[name]) == 1 for name in self._lists
        )

    def run(self, driver: sqlite3.Connection, values: Mapping[str, Any]) -> sqlite3.Cursor:
        return driver.execute(self._text, self._arguments(values))

    def rows(self, cursor: sqlite3.Cursor, found: Sequence[tuple[Any, ...]]) -> list[AnyRow]:
        if self._make_row is None:
            self._make_row = result_tuple([column[0] for column in cursor.description])
        rows = []
        for stored in found:
            cells = list(stored)
            for place, convert in self._outputs:
                cells[place] = convert(cells[place])
            rows.append(self._make_row(cells))
        return rows

    def _arguments(self, values: Mapping[str, Any]) -> list[Any]:
        if self._constants:
            values = {**self._constants, **values}
            for name, make in self._factories.items():
                values[name] = make(None)
        arguments = [values[name] for name in self._names]
        for place, convert in self._inputs:
            arguments[place] = convert(arguments[place])
        return arguments


class PreparedStatements:
    """Notices which statements recur, and holds their prepared forms for as long as they live."""

    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self._runs: WeakKeyDictionary[Executable, int] = WeakKeyDictionary()
        self._forms: WeakKeyDictionary[Executable, dict[tuple[str, ...], Prepared | None]] = (
            WeakKeyDictionary()
        )

    def find(self, statement: Executable, values: Mapping[str, Any]) -> Prepared | None:
        """None where the statement should go through SQLAlchemy as usual."""
        try:
            prepared = self._forms[statement][tuple(values)]
        except KeyError:
            self._runs[statement] = runs = self._runs.get(statement, 0) + 1
            if runs < RUNS_BEFORE_PREPARING:
                return None
            prepared = self._prepare(statement, values)
            self._forms.setdefault(statement, {})[tuple(values)] = prepared
        return prepared if prepared and prepared.takes(values) else None

    def _prepare(self, statement: Executable, values: Mapping[str, Any]) -> Prepared | None:
        if not isinstance(statement, Select | Insert | Update | Delete):
            return None
        compiled = statement.compile(dialect=self._dialect, column_keys=list(values))
        assert isinstance(compiled, SQLCompiler)
        lists = [bind.key for bind in compiled.post_compile_params]
        if compiled.effective_returning or compiled.update_prefetch or set(lists) - set(values):
            return None
        return Prepared(compiled, {**values, **{name: [None] for name in lists}})
