"""`qtutor content`: list, check and start content files."""

import inspect
import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from app import paths
from app.cli.options import DEFAULT_DATA, AsJson, DataDir
from app.errors import UserError

commands = typer.Typer()
content = typer.Typer(help="List, check and start exercises.", no_args_is_help=True)
commands.add_typer(content, name="content")


def content_roots(data: Path) -> tuple[Path, Path]:
    """Return the built-in course, and the data directory's own content."""
    return paths.CONTENT, data / "content"


@content.command("list")
def list_exercises(data: DataDir = DEFAULT_DATA, as_json: AsJson = False) -> None:
    """List every exercise."""
    from app.exercises import load_course

    course = load_course(*content_roots(data))
    rows = [
        {"id": e.id, "unit": e.unit, "topic": e.topic, "level": e.level, "title": e.title}
        for e in course.exercises.values()
    ]
    for problem in course.problems:
        print(problem, file=sys.stderr)
    if as_json:
        print(json.dumps(rows))
        return
    table = [("id", "unit", "topic", "level", "title"), *(map(str, row.values()) for row in rows)]
    cells = [list(row) for row in table]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


@content.command()
def check(
    folder: Annotated[
        Path | None,
        typer.Argument(
            metavar="[DIR]", help="Check only this folder or file, laid over the built-in course."
        ),
    ] = None,
    variants: Annotated[int, typer.Option(min=1, help="How many to draw of each exercise.")] = 30,
    thorough: Annotated[
        bool, typer.Option("--thorough", help="Render and mark every variant, not every tenth.")
    ] = False,
    data: DataDir = DEFAULT_DATA,
    as_json: AsJson = False,
) -> None:
    """Check every file, and draw many variants of each exercise."""
    from rich.console import Console
    from rich.progress import track

    from app.answers.kind import counted
    from app.exercises import load_course
    from app.grading.checking import THOROUGH_EVERY, advice, check_content, contents
    from app.labs import all_labs

    roots, wanted = _to_check(folder, data)
    course = load_course(*roots)
    changed = {name for name, m in course.mistakes.items() if m.path and _inside(m.path, wanted)}
    pieces = [
        (path, text, piece)
        for path, text, piece in contents(course)
        if _inside(path, wanted) or not changed.isdisjoint(getattr(piece, "shared", ()))
    ]
    problems = [problem for problem in course.problems if _inside(problem.path, wanted)]
    if not pieces and not problems and not course.hidden:
        raise UserError(f"{folder} holds no content files. Start one with `qtutor content new`.")
    console, labs = Console(stderr=True), list(all_labs())
    every = 1 if thorough else THOROUGH_EVERY
    for piece in track(
        pieces, "Checking", console=console, transient=True, disable=not console.is_terminal
    ):
        problems += check_content(course, *piece, labs, variants, every)

    for path, _, checked in pieces:
        for note in advice(course, path, checked):
            print(f"Note: {note}", file=sys.stderr)
    if as_json:
        exercises = sum(path.stem in course.items for path, _, _ in pieces)
        found = [problem._asdict() | {"path": str(problem.path)} for problem in sorted(problems)]
        print(json.dumps({"exercises": exercises, "problems": found}))
    else:
        for problem in sorted(problems):
            print(problem)
        files = {path for path, _, _ in pieces} | {problem.path for problem in problems}
        outcome = counted(len(problems), "problem", "problems") if problems else "no problems"
        print(f"Checked {counted(len(files), 'file', 'files')}: {outcome}.")
    if problems:
        raise typer.Exit(1)


def _to_check(folder: Path | None, data: Path) -> tuple[list[Path], Path | None]:
    """Return the roots of the course to load, and the path whose files are to be checked."""
    roots = list(content_roots(data))
    if folder is None:
        return roots, None
    if not folder.exists():
        raise UserError(f"There is no folder {folder}. Give the one that holds your content.")
    if (folder / "content").is_dir():
        folder /= "content"
    for depth, root in enumerate(roots, 1):
        if _inside(folder, root):
            return roots[:depth], folder
    return [paths.CONTENT, folder], folder


def _inside(path: Path, folder: Path | None) -> bool:
    return folder is None or path.resolve().is_relative_to(folder.resolve())


@content.command()
def new(
    exercise_id: Annotated[str, typer.Argument(metavar="ID", help="Such as my-first-update.")],
    topic: Annotated[
        str, typer.Option(help="Its topic; else that of the copied exercise, or q-learning.")
    ] = "",
    like: Annotated[
        str | None, typer.Option(metavar="ID", help="Start from a copy of this exercise.")
    ] = None,
    data: DataDir = DEFAULT_DATA,
) -> None:
    """Start an exercise file in the data directory's own content."""
    from app.exercises import load_course
    from app.exercises.files import ID
    from app.formulas import suggest

    roots = content_roots(data)
    course = load_course(*roots)
    if not ID.fullmatch(exercise_id):
        raise UserError(f"`{exercise_id}` cannot be an id. Use letters, digits and hyphens.")
    if exercise_id in course.items and like != exercise_id:
        raise UserError(
            f"There is already an exercise {exercise_id}. Choose another id, or add "
            f"`--like {exercise_id}` to replace it with your own copy."
        )
    model = course.item(like).source if like else None
    if model and (like == exercise_id or not topic):
        topic = model.topic
    topic = topic or "q-learning"
    if topic not in course.topics:
        raise UserError(f"There is no topic `{topic}`. {suggest(topic, course.topics)}")
    path = roots[1] / course.topics[topic].unit / topic / f"{exercise_id}.md"
    if path.exists():
        raise UserError(f"{path} already exists. Edit it, or choose another id.")
    starter = paths.TEMPLATES / "answers" / "starter.md"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(model.text if model else starter.read_text("utf-8"), "utf-8")
    for name, svg in model.svgs.items() if model else ():
        if not path.with_name(name).exists():
            path.with_name(name).write_text(svg, "utf-8")
    print(f"Wrote {path}\nEdit it, then run: qtutor try {path}")
    print(f"A running server previews it at /staff/content/{exercise_id}")


@content.command()
def functions() -> None:
    """List the functions of the subject that formulas may call."""
    from app.formulas.subject import rules

    for name, rule in sorted(rules().items()):
        summary = (inspect.getdoc(rule.function) or "").partition("\n")[0]
        print(f"{name}({', '.join(rule.signature.parameters)})\n    {summary}")
