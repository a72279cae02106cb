"""`qtutor demo`."""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.course import open_course, run_as_host, settings_of
from app.cli.options import Port
from app.errors import UserError

commands = typer.Typer()

# Its presence shows, without opening the database, that a folder holds no real course.
MARKER = "SIMULATED"


@commands.command()
def demo(
    data: Annotated[
        Path | None,
        typer.Option(
            envvar="QTUTOR_DATA", metavar="DIR", help="Keep it here, to carry on another time."
        ),
    ] = None,
    students: Annotated[int, typer.Option(min=0, max=20_000)] = 40,
    submissions: Annotated[int, typer.Option(min=0, max=100_000, help="For each student.")] = 120,
    password: Annotated[str, typer.Option(help="For every account.")] = "qtutor-demo",
    port: Port = 8000,
) -> None:
    """Serve a class of simulated students, on this machine only."""
    import tempfile
    from functools import partial

    from rich.console import Console
    from rich.progress import Progress

    from app.services import storage
    from app.services.demo import populate
    from app.web import server

    listener = server.listen("127.0.0.1", port)
    with tempfile.TemporaryDirectory(prefix="qtutor-demo-") as scratch:
        folder = data or Path(scratch)
        if folder.is_dir() and any(folder.iterdir()) and not (folder / MARKER).exists():
            raise UserError(
                f"{folder} holds other files, perhaps a real course. "
                "Give the demonstration an empty folder with --data."
            )
        storage.refuse_real_course(settings_of(folder))
        storage.make_private(folder)
        (folder / MARKER).write_text("Every student in this course is simulated.\n")
        tutor = open_course(folder, create=True, public_url="", host="127.0.0.1", backups_kept=0)
        with Progress(console=Console(stderr=True), transient=True) as progress:
            advance = partial(progress.advance, progress.add_task("Simulating", total=students))
            run_as_host(
                tutor, lambda host: populate(host, students, submissions, password, advance)
            )
        typer.echo(f"Serving {students} simulated students at {server.address_of(listener)}")
        typer.echo(f"Log in as instructor or student001, with the password {password}")
        server.run(tutor, listener)
