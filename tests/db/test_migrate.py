"""Opening databases that are older, newer, damaged or not ours."""

import shutil
import sqlite3
import zipfile
from contextlib import closing

import pytest
from alembic.script import ScriptDirectory
from sqlalchemy import inspect

from app.db import migrate
from app.db.engine import sqlite_engine
from app.errors import UserError
from app.paths import MIGRATIONS
from app.services import backups
from app.services.tutor import Tutor
from app.settings import Settings

NEXT = """
import sqlalchemy as sa
from alembic import op

revision = "next"
down_revision = "{parent}"

def upgrade():
    with op.batch_alter_table("account") as batch:
        batch.alter_column("email", type_=sa.String(400))
        batch.add_column(sa.Column("nickname", sa.String()))
    {then}
"""


@pytest.fixture
def next_version(tmp_path, monkeypatch):
    """Turns this program into one with a further migration."""

    def become(then="pass"):
        folder = shutil.copytree(MIGRATIONS, tmp_path / "alembic")
        script = NEXT.format(parent=min(migrate.revisions()[1]), then=then)
        (folder / "versions" / "next.py").write_text(script)
        monkeypatch.setattr(migrate, "MIGRATIONS", folder)
        migrate.revisions.cache_clear()

    yield become
    migrate.revisions.cache_clear()


def has_nickname(room):
    columns = inspect(room.tutor.database.engine).get_columns("account")
    return "nickname" in [column["name"] for column in columns]


def test_the_revisions_are_read_as_alembic_reads_them():
    scripts = ScriptDirectory(str(MIGRATIONS))
    known = {script.revision for script in scripts.walk_revisions()}
    assert migrate.revisions() == (known, set(scripts.get_heads()))


def test_a_new_course_has_the_schema_that_the_migrations_build(tmp_path):
    def schema(build):
        build(engine := sqlite_engine(file := tmp_path / build.__name__))
        engine.dispose()
        with closing(sqlite3.connect(file)) as database:
            made = database.execute("SELECT name, sql FROM sqlite_schema WHERE sql IS NOT NULL")
            # Columns and constraints may come in any order.
            lines = {name: {line.strip(", \t") for line in sql.splitlines()} for name, sql in made}
            return lines, set(database.execute("SELECT * FROM alembic_version"))

    assert schema(migrate.create) == schema(migrate.upgrade)


def test_a_course_is_backed_up_and_then_migrated_whole(room, next_version, tmp_path):
    ana = room.person("ana")
    ana.answer("/exercises/q-late-update?classic=1", target="8")
    next_version()
    for _ in range(2):
        Tutor(room.tutor.settings).database.disconnect()
    assert has_nickname(room)
    assert ana.get("/exercises/q-late-update?classic=1").verdicts == {"target": "right"}
    [backup] = backups.kept(room.tutor.settings, backups.BEFORE_UPGRADE)
    with zipfile.ZipFile(backup) as archive:
        file = archive.extract("course.sqlite", tmp_path)
    with closing(sqlite3.connect(file)) as old:
        accounts = old.execute("SELECT * FROM account")
        assert "nickname" not in [column[0] for column in accounts.description]
        assert len(accounts.fetchall()) == 1


def test_a_migration_that_fails_changes_nothing(room, next_version):
    next_version(then="op.execute('SELECT * FROM nowhere')")
    with pytest.raises(UserError, match="nowhere"):
        Tutor(room.tutor.settings)
    assert not has_nickname(room)


def test_a_newer_database_is_refused(room):
    with room.tutor.database.engine.connect() as connection:
        connection.exec_driver_sql("INSERT INTO alembic_version VALUES ('from-the-future')")
    with pytest.raises(UserError, match="made by a newer qtutor"):
        Tutor(room.tutor.settings, create=True)


@pytest.mark.parametrize("words", ["another program", "not a database"])
def test_a_file_that_is_not_ours_is_refused_in_a_line_and_left_alone(tmp_path, words):
    file = tmp_path / "course.sqlite"
    if words == "another program":
        with closing(sqlite3.connect(file)) as other:
            other.execute("CREATE TABLE recipes (name)")
    else:
        file.write_text("Dear diary, " * 100)
    before = file.read_bytes()
    with pytest.raises(UserError, match=words) as refusal:
        Tutor(Settings(data=tmp_path), create=True)
    assert "\n" not in str(refusal.value)
    assert file.read_bytes() == before
