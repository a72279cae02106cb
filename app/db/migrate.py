"""Bringing a database up to this version's schema."""

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection, Engine

from app.errors import UserError
from app.paths import MIGRATIONS


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def upgrade(engine: Engine) -> None:
    """Apply every missing migration, or none of them."""
    with engine.connect() as connection:
        # Altering a table copies and drops it, which with the keys on would delete its children.
        connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        try:
            changes_before = connection.exec_driver_sql("SELECT total_changes()").scalar()
            command.upgrade(alembic_config(connection), "heads")
            changed = (
                connection.exec_driver_sql("SELECT total_changes()").scalar() != changes_before
            )
            if changed and connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise UserError("Migrating would break links between rows, so nothing was changed.")
            connection.exec_driver_sql("COMMIT")
        finally:
            connection.invalidate()
