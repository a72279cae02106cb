"""`qtutor grades`: the gradebook, and the attempts behind it."""

import sys
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO, Literal

import typer

from app.cli.course import open_course, run_as_host
from app.cli.options import DEFAULT_DATA, DataDir
from app.errors import UserError

if TYPE_CHECKING:
    from app.services.use_case import Caller

commands = typer.Typer()
grades = typer.Typer(no_args_is_help=True)
commands.add_typer(grades, name="grades", help="Export the gradebook, or anonymised attempts.")

FormatName = Literal["csv", "xlsx", "canvas", "moodle", "blackboard", "brightspace"]
Out = Annotated[Path | None, typer.Option(metavar="FILE", help="Else standard output.")]


def _opened(out: Path | None) -> AbstractContextManager[BinaryIO]:
    return out.open("wb") if out else nullcontext(sys.stdout.buffer)


@grades.command()
def export(
    format_name: Annotated[
        FormatName | None, typer.Option("--format", help="Else csv, or xlsx for such a FILE.")
    ] = None,
    out: Out = None,
    section: Annotated[str, typer.Option(help="One section alone.")] = "",
    unmarked_as_zero: Annotated[
        bool,
        typer.Option("--unmarked-as-zero", help="Else a score that awaits marking is blank."),
    ] = False,
    data: DataDir = DEFAULT_DATA,
) -> None:
    """Write the gradebook, for a spreadsheet or for upload to another system."""
    from app.services import gradebook

    chosen = format_name or ("xlsx" if out and out.suffix.lower() == ".xlsx" else "csv")
    if chosen == "xlsx" and out is None and sys.stdout.isatty():
        raise UserError("A workbook cannot be shown here. Name a file with --out.")
    file = run_as_host(
        open_course(data), lambda host: gradebook.export(host, chosen, section, unmarked_as_zero)
    )
    with _opened(out) as opened:
        opened.write(file.body)
    if file.left_out:
        typer.echo(f"Left out, as not on the class list: {file.left_out:,}.", err=True)
    if file.held_back:
        typer.echo(f"Left blank until a written answer is marked: {file.held_back:,}.", err=True)


@grades.command()
def attempts(out: Out = None, data: DataDir = DEFAULT_DATA) -> None:
    """Write every attempt as CSV, anonymised for research."""
    from rich.console import Console
    from rich.progress import Progress

    from app.services import research

    async def action(host: "Caller") -> None:
        survey = await research.begin(host)
        progress = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
        with _opened(out) as opened, progress:
            task = progress.add_task("Exporting", total=len(survey.chunks))
            async for chunk in research.stream(host, survey):
                opened.write(chunk)
                progress.advance(task)

    run_as_host(open_course(data), action)
