"""Bringing a database up to this version's schema.

Alembic is large and slow to import, so it is loaded only when there is something to migrate.
"""

import re
from collections.abc import Callable, Collection
from functools import cache
from typing import TYPE_CHECKING

from sqlalchemy import (
    Column,
    Connection,
    Engine,
    MetaData,
    PrimaryKeyConstraint,
    String,
    Table,
    inspect,
)

from app.db.engine import BEGIN_WRITING, WAL_IS_SAFE
from app.db.faults import name_of
from app.db.tables import metadata
from app.errors import UserError
from app.paths import MIGRATIONS

if TYPE_CHECKING:
    from alembic.config import Config

VERSION_TABLE = "alembic_version"
_NAMED = re.compile(r"""^(down_)?revision\b.*= ["'](\w+)["']""", re.MULTILINE)


@cache
def revisions() -> tuple[frozenset[str], frozenset[str]]:
    """Every revision that this version knows, and the newest of them."""
    scripts = (MIGRATIONS / "versions").glob("*.py")
    named = [found for path in scripts for found in _NAMED.findall(path.read_text("utf-8"))]
    known = frozenset(name for _, name in named)
    return known, known - {name for is_parent, name in named if is_parent}


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def stored_revisions(connection: Connection) -> frozenset[str]:
    """None for an empty database. One that this version must not touch is refused."""
    tables, name = set(inspect(connection).get_table_names()), name_of(connection.engine)
    if not tables:
        return frozenset()
    if not {VERSION_TABLE, "course_info"} <= tables:
        raise UserError(
            f"The database {name} belongs to another program, and was left as it is. "
            "Give qtutor an empty one."
        )
    found = connection.exec_driver_sql(f"SELECT version_num FROM {VERSION_TABLE}")
    stored = frozenset(found.scalars())
    if not stored <= revisions()[0]:
        raise UserError(
            f"The database {name} was made by a newer qtutor, and was left as it is. "
            "Upgrade qtutor, or restore a backup from before the upgrade."
        )
    return stored


def create(engine: Engine) -> None:
    """Give an empty database the newest schema, straight from the models."""
    versions = Table(
        VERSION_TABLE,
        MetaData(),
        Column("version_num", String(32), nullable=False),
        PrimaryKeyConstraint("version_num", name=f"{VERSION_TABLE}_pkc"),
    )
    with engine.connect() as connection:
        if stored_revisions(connection):
            return
        connection.exec_driver_sql(BEGIN_WRITING[engine.name])
        if not stored_revisions(connection):  # Another server may have been quicker.
            metadata.create_all(connection, checkfirst=False)
            versions.create(connection)
            connection.execute(versions.insert(), [{"version_num": r} for r in revisions()[1]])
        connection.exec_driver_sql("COMMIT")


def upgrade(
    engine: Engine, before: Callable[[], object] | None = None, to: Collection[str] = ()
) -> None:
    """Apply every missing migration, or none. `before` is called if a course is about to change."""
    wanted = frozenset(to) or revisions()[1]
    with engine.connect() as connection:
        stored = stored_revisions(connection)
        if engine.name == "sqlite":
            mode = "WAL" if WAL_IS_SAFE else "DELETE"
            connection.exec_driver_sql(f"PRAGMA journal_mode = {mode}").close()
        if stored == wanted:
            return
        if stored and before:
            before()
        try:
            _migrate(connection, wanted)
        finally:
            connection.invalidate()


def _migrate(connection: Connection, wanted: Collection[str]) -> None:
    from alembic import command

    is_sqlite = connection.engine.name == "sqlite"
    # SQLite alters a table by copying and dropping it, which with the keys on deletes its children.
    connection.exec_driver_sql("PRAGMA foreign_keys = OFF" if is_sqlite else "SET lock_timeout = 0")
    connection.exec_driver_sql(BEGIN_WRITING[connection.engine.name])
    for revision in sorted(wanted):
        command.upgrade(alembic_config(connection), revision)
    if is_sqlite and connection.exec_driver_sql("PRAGMA foreign_key_check").first():
        raise UserError("Migrating would break links between rows, so nothing was changed.")
    connection.exec_driver_sql("COMMIT")
