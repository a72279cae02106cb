"""`qtutor backup`, `restore` and `move-to-postgres`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from app.cli.course import settings_of
from app.cli.options import DEFAULT_DATA, DataDir
from app.errors import UserError

commands = typer.Typer()


@contextmanager
def _working(doing: str) -> Iterator[Callable[[int], None]]:
    from rich.console import Console

    with Console(stderr=True).status(doing) as status:
        copied = 0

        def advance(rows: int) -> None:
            nonlocal copied
            copied += rows
            status.update(f"{doing}: {copied:,} rows")

        yield advance


@commands.command()
def backup(
    file: Annotated[Path, typer.Argument(help="The zip file to write.")],
    data: DataDir = DEFAULT_DATA,
) -> None:
    """Save the whole course as it stands, even while it is being served."""
    from app.services import backups

    with _working("Backing up"):
        backups.write(settings_of(data), file)
    typer.echo(f"Backed up to {file}. It holds students' work, so keep it private.")


@commands.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A file made by `qtutor backup`.")],
    data: DataDir = DEFAULT_DATA,
) -> None:
    """Put a backup into an empty folder."""
    from app.services import backups

    with _working("Restoring") as advance:
        backups.restore(settings_of(data), file, advance)
    typer.echo(f"Restored. Serve it with: qtutor serve --data {data}")


@commands.command()
def move_to_postgres(data: DataDir = DEFAULT_DATA) -> None:
    """Copy the course to the empty database that QTUTOR_DATABASE_URL names. Stop serving first."""
    from app.services import backups

    settings = settings_of(data)
    if not settings.database_url:
        raise UserError("Set QTUTOR_DATABASE_URL to the database that the course should move to.")
    with _working("Copying") as advance:
        backups.move(settings, settings.database_url, advance)
    typer.echo(
        "Moved. Keep QTUTOR_DATABASE_URL set from now on. "
        f"{settings.database_file} is unchanged, and no longer used."
    )
