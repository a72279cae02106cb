"""`qtutor serve`."""

from typing import Annotated

import typer

from app.cli.options import DEFAULT_DATA, DataDir, Port

commands = typer.Typer()


@commands.command()
def serve(
    data: DataDir = DEFAULT_DATA,
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Port = 8000,
    workers: Annotated[int, typer.Option(min=1, max=64, help="Web processes.")] = 1,
) -> None:
    """Create or migrate the course, and serve it."""
    from app.cli.course import open_course, run_as_host
    from app.services import setup
    from app.web import server

    listener = server.listen(host, port)
    tutor = open_course(data, create=True)
    address = tutor.settings.public_url.rstrip("/") or server.address_of(listener)
    typer.echo(f"Serving the course in {data} at {address}")
    if token := run_as_host(tutor, setup.issue_token):
        typer.echo(
            f"Make your instructor account at this one-time link:\n  {address}/setup/{token}"
        )
    server.run(tutor, listener, workers)
