"""`qtutor serve`."""

import gc
from typing import Annotated

import typer

from app.cli.options import DEFAULT_DATA, DataDir, Port

commands = typer.Typer()


@commands.command()
def serve(
    data: DataDir = DEFAULT_DATA,
    host: Annotated[
        str, typer.Option(envvar="QTUTOR_HOST", help="0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    port: Port = 8000,
    workers: Annotated[int, typer.Option(min=1, max=64, help="Web processes.")] = 1,
) -> None:
    """Create or migrate the course, and serve it."""
    # Start-up makes nothing to collect, and looking would take a fifth of its time.
    gc.disable()
    from app.cli.course import open_course, run_as_host
    from app.services import setup
    from app.web import server
    from app.web.addresses import LOOPBACK

    listener = server.listen(host, port)
    tutor = open_course(data, create=True, host=host)
    local, public = server.address_of(listener), tutor.settings.public_url
    address = public or local
    typer.echo(f"Serving the course in {data} at {local}" + (f", as {public}" if public else ""))
    if not public and listener.getsockname()[0] not in LOOPBACK:
        typer.echo(
            "This is plain HTTP, so passwords cross the network as they are. For a class, put "
            "HTTPS in front and set QTUTOR_PUBLIC_URL, from which links are then made."
        )
    if token := run_as_host(tutor, setup.issue_token):
        typer.echo(
            f"Make your instructor account at this one-time link:\n  {address}/setup/{token}"
        )
    server.run(tutor, listener, workers)
