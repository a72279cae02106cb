"""Commands: parse, call a service, print.

Each module here that has a Typer named `commands` is added to `qtutor`. Heavy imports go inside
the command that needs them, so that `--help` stays quick.
"""

import importlib
import pkgutil
import sys

import typer

from app.errors import UserError


def build() -> typer.Typer:
    qtutor = typer.Typer(
        help="A tutor for a reinforcement-learning course.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for found in pkgutil.iter_modules(__path__):
        module = importlib.import_module(f"{__name__}.{found.name}")
        if hasattr(module, "commands"):
            qtutor.add_typer(module.commands)
    return qtutor


def main() -> None:
    try:
        build()(prog_name="qtutor")
    except UserError as error:
        sys.exit(f"qtutor: {error}")
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        sys.exit(f"qtutor: {where}{error.strerror or error}")
