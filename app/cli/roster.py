"""`qtutor roster`: class lists."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.course import open_course, run_as_host
from app.cli.options import DEFAULT_DATA, AsJson, DataDir

if TYPE_CHECKING:
    from app.services.roster.importing import Outcome
    from app.services.use_case import Caller

commands = typer.Typer()
roster = typer.Typer(no_args_is_help=True)
commands.add_typer(roster, name="roster", help="Import a class list.")

FIELDS = ("username", "name", "email", "student_id", "section")


@roster.command("import")
def import_file(
    file: Annotated[Path, typer.Argument(help="A gradebook export, CSV, xlsx or addresses.")],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only show what is read. It needs no course.")
    ] = False,
    drop_missing: Annotated[
        bool, typer.Option("--drop-missing", help="Drop those whom only earlier lists had.")
    ] = False,
    encoding: Annotated[str, typer.Option(help="Such as cp1250, if names come out wrong.")] = "",
    as_json: AsJson = False,
    data: DataDir = DEFAULT_DATA,
) -> None:
    """Add and update students. Importing the same list twice changes nothing."""
    import json
    from dataclasses import asdict

    from app.errors import UserError
    from app.integrations import class_lists, spreadsheets

    with file.open("rb") as opened:
        class_list = class_lists.read(opened.read(spreadsheets.LARGEST_FILE + 1), encoding)

    async def action(host: "Caller") -> "Outcome":
        from app.services.roster import importing

        if drop_missing and not class_list.students:
            raise UserError("The list has no students, so nobody was dropped. Check the file.")
        missing = (await importing.preview(host, class_list)).missing if drop_missing else []
        return await importing.apply(host, class_list, drop={each.id for each in missing})

    outcome = None if dry_run else run_as_host(open_course(data), action)
    problems = outcome.plan.problems if outcome else class_list.problems
    students = [{name: getattr(each, name) for name in FIELDS} for each in class_list.students]
    if as_json:
        typer.echo(json.dumps({"students": students, "problems": [*map(asdict, problems)]}))
        return
    for problem in problems:
        typer.echo(f"Row {problem.row}: {problem.message}", err=True)
    if outcome is None:
        for student in students:
            typer.echo("\t".join(value or "" for value in student.values()))
        typer.echo(f"Students read: {len(students):,}. Nothing was changed.")
        return
    typer.echo(f"Imported: {outcome}.")
    if kept := len(outcome.plan.missing) - outcome.dropped:
        typer.echo(f"Not on this list, and still enrolled: {kept:,}. --drop-missing drops them.")
