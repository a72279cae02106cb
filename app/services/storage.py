"""Where a course is kept: its folder, and its database."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy import Engine

from app.db.engine import postgresql_engine, sqlite_engine
from app.db.faults import reported_to_host
from app.db.migrate import stored_revisions
from app.errors import UserError
from app.settings import Settings


def engine_for(settings: Settings) -> Engine:
    if settings.database_url:
        return postgresql_engine(settings.database_url)
    return sqlite_engine(settings.database_file)


@contextmanager
def opened(engine: Engine) -> Iterator[Engine]:
    """For one piece of work, whose failures are told to the host in a line."""
    try:
        with reported_to_host(engine):
            yield engine
    finally:
        engine.dispose()


def require_course(settings: Settings, engine: Engine) -> None:
    # Connecting to a SQLite file that is not there would make it.
    if settings.database_url or settings.database_file.exists():
        with engine.connect() as connection:
            if stored_revisions(connection):
                return
    if settings.database_url:
        raise UserError("QTUTOR_DATABASE_URL holds no course. Start one with `qtutor serve`.")
    raise UserError(
        f"There is no course in {settings.data}. Name its folder with --data, "
        "or start one there with `qtutor serve`."
    )


def refuse_real_course(settings: Settings) -> None:
    """Look, without so much as migrating it, at the PostgreSQL database that a demo would use."""
    if not settings.database_url:
        return
    with opened(engine_for(settings)) as engine, engine.connect() as connection:
        real = "SELECT 1 FROM course_info WHERE NOT simulated"
        if stored_revisions(connection) and connection.exec_driver_sql(real).first():
            raise UserError(
                "QTUTOR_DATABASE_URL holds a real course, which the demonstration never touches. "
                "Unset it, or name an empty database."
            )


def make_private(folder: Path) -> None:
    """A folder that already holds other things keeps its mode, since they may need it."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not any(folder.iterdir()):
        with suppress(PermissionError):  # A mounted volume may be someone else's.
            folder.chmod(0o700)


def refuse_leaving_behind(settings: Settings, engine: Engine) -> None:
    if settings.database_url and settings.database_file.exists():
        with engine.connect() as connection:
            if not stored_revisions(connection):
                raise UserError(
                    f"QTUTOR_DATABASE_URL holds no course, but {settings.data} does. Move it "
                    "with `qtutor move-to-postgres`, or name another folder for a new one."
                )


def make_home(settings: Settings) -> None:
    make_private(settings.data)
    if not settings.database_url and not settings.database_file.exists():
        # SQLite gives its journals the same mode.
        settings.database_file.touch(mode=0o600)
