"""`qtutor doctor`."""

import json
from dataclasses import asdict

import typer

from app.cli.course import settings_of
from app.cli.options import DEFAULT_DATA, AsJson, DataDir

commands = typer.Typer()


@commands.command()
def doctor(data: DataDir = DEFAULT_DATA, as_json: AsJson = False) -> None:
    """Check the settings, folder, backups, database and content. Changes nothing."""
    from app.services.doctor import examine

    findings = []
    for finding in examine(settings_of(data)):
        findings.append(finding)
        if not as_json:
            typer.echo(f"{finding.result:<8} {finding.check:<9} {finding.message}")
    if as_json:
        typer.echo(json.dumps([asdict(finding) for finding in findings]))
    if any(finding.result == "failed" for finding in findings):
        raise typer.Exit(1)
