"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_DATA = Path("data")

DataDir = Annotated[
    Path, typer.Option("--data", envvar="QTUTOR_DATA", metavar="DIR", help="The course's folder.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")]
