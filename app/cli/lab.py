"""`qtutor lab`: run a lab with no course or server."""

import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.cli.options import AsJson
from app.errors import UserError

if TYPE_CHECKING:
    from app.labs import LabSettings

commands = typer.Typer()


@commands.command()
def lab(
    name: Annotated[str | None, typer.Argument(help="Leave out to list the labs.")] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="A setting, as JSON or plain words."),
    ] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same run.")] = 0,
    show_settings: Annotated[
        bool, typer.Option("--settings", help="List the settings and their limits; run nothing.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Run a lab on one core."""
    from app.labs import Job, all_labs, find_lab
    from app.labs.lab import read_seed
    from app.labs.result import plain, to_json, use_one_core

    use_one_core()
    if name is None:
        _print({each.name: each.question for each in all_labs().values()}, as_json)
        return
    chosen = find_lab(name)
    settings = chosen.settings.read(dict(map(_split, assignments or [])))
    if show_settings:
        _print(_describe(settings), as_json)
        return

    job = Job(lambda done, _: _show_progress(f"{done:.0%}"), drawing=False)
    try:
        result = chosen.run(settings, read_seed(seed), job)
    finally:
        _show_progress("")
    cost = {"steps": result.steps, "seconds": job.seconds}
    if as_json:
        run = {"lab": name, "seed": seed, "settings": settings.in_use(), "results": result.results}
        typer.echo(to_json(run | cost))
    else:
        _print(plain({**result.results, **cost}), as_json=False)


def _split(assignment: str) -> tuple[str, str]:
    key, equals, value = assignment.partition("=")
    if not equals:
        raise UserError(f"--set {assignment} has no value. Write it as --set KEY=VALUE.")
    # A JSON string and a plain word mean the same.
    return key.strip(), "" if value == "null" else value.removeprefix('"').removesuffix('"')


def _describe(settings: "LabSettings") -> dict[str, str]:
    return {
        control.name: f"{control.text or 'none'} ({control.allowed}). {control.setting.label}"
        for control in settings.controls()
    }


def _show_progress(text: str) -> None:
    if sys.stderr.isatty():
        typer.echo(f"\r{text:4}\r", err=True, nl=False)


def _print(rows: dict[str, Any], as_json: bool) -> None:
    from app.labs.result import to_json

    if as_json:
        typer.echo(to_json(rows))
        return
    width = max(map(len, rows)) + 2
    for key, value in rows.items():
        typer.echo(f"{key:{width}}" + _format(value).replace("\n", "\n" + " " * width))


def _format(value: Any) -> str:
    if isinstance(value, list):
        if value and isinstance(value[0], list):
            return "\n".join(" ".join(f"{_format(entry):>9}" for entry in row) for row in value)
        return ", ".join(map(_format, value))
    if isinstance(value, float):
        return f"{value:.6g}"
    return "none" if value is None else str(value)
