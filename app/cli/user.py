"""`qtutor user`: accounts, without the browser."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from app.cli.course import open_course, run_as_host
from app.cli.options import DEFAULT_DATA, DataDir

if TYPE_CHECKING:
    from app.services.use_case import Caller

commands = typer.Typer()
user = typer.Typer(no_args_is_help=True)
commands.add_typer(user, name="user", help="Add accounts and reset passwords.")

Password = Annotated[
    str,
    typer.Option(
        prompt=True, hide_input=True, confirmation_prompt=True, help="Asked for if left out."
    ),
]


@user.command()
def add(
    username: str,
    password: Password,
    name: Annotated[str, typer.Option(help="The full name; else the username.")] = "",
    role: Literal["student", "assistant", "instructor"] = "student",
    data: DataDir = DEFAULT_DATA,
) -> None:
    """Add an account."""
    from app.services import accounts, passwords
    from app.services.people import Role

    async def action(host: "Caller") -> None:
        hashed = await passwords.hash_new(password)
        await accounts.add(host, username, name or username, Role(role), hashed)

    # The first instructor may be made before the course is ever served.
    run_as_host(open_course(data, create=role == "instructor"), action)
    typer.echo(f"Added {username.strip().lower()} as {role}.")


@user.command()
def reset_password(username: str, password: Password, data: DataDir = DEFAULT_DATA) -> None:
    """Set a new password, and end the account's log-ins."""
    from app.services import accounts, passwords

    async def action(host: "Caller") -> None:
        await accounts.reset_password(host, username, await passwords.hash_new(password))

    run_as_host(open_course(data), action)
    typer.echo(f"Set a new password for {username}.")
