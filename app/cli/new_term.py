"""`qtutor new-term`."""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.course import open_course, run_as_host
from app.cli.options import DEFAULT_DATA, DataDir

commands = typer.Typer()


@commands.command()
def new_term(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder for the new course.")],
    days: Annotated[int, typer.Option(help="How much later every date is. 364 keeps weekdays.")],
    title: Annotated[str, typer.Option(help="Else this course's.")] = "",
    data: DataDir = DEFAULT_DATA,
) -> None:
    """Start a course from this one's set-up, with no students."""
    import shlex

    from app.services.new_term import write_into

    tutor = open_course(data)
    run_as_host(tutor, lambda host: write_into(host, folder, title, days))
    typer.echo(f"The new course is ready: qtutor serve --data {shlex.quote(str(folder))}")
    if tutor.settings.database_url:
        typer.echo(
            "It is kept in SQLite. Unset QTUTOR_DATABASE_URL, which names this term's course."
        )
