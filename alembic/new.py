"""Draft a migration from the models: `python alembic/new.py ID "What it does"`."""

import sys
import tempfile
from pathlib import Path

from alembic import command

from app.db.engine import sqlite_engine
from app.db.migrate import alembic_config, upgrade

with tempfile.TemporaryDirectory() as folder:
    engine = sqlite_engine(Path(folder) / "scratch.sqlite")
    upgrade(engine)
    with engine.connect() as connection:
        command.revision(alembic_config(connection), sys.argv[2], True, rev_id=sys.argv[1])
    engine.dispose()
