"""`qtutor try`: solve and mark one variant, with no course or server."""

import json
import sys
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.cli.content import content_roots
from app.cli.options import DEFAULT_DATA, AsJson, DataDir
from app.errors import UserError

if TYPE_CHECKING:
    from app.exercises import Exercise, Variant

commands = typer.Typer()

_REQUEST = {"exercise": str, "given": dict, "seed": int, "classic": bool, "answers": dict}
_TYPE_NAMES = {str: "text", dict: "a JSON object", int: "a whole number", bool: "true or false"}


@commands.command("try")
def try_exercise(
    exercise: Annotated[
        str | None, typer.Argument(metavar="ID_OR_FILE", help="An exercise's id, or its file.")
    ] = None,
    classic: Annotated[bool, typer.Option("--classic", help="Use the textbook numbers.")] = False,
    seed: Annotated[int | None, typer.Option(help="Draw this variant (default 0).")] = None,
    given: Annotated[str | None, typer.Option(metavar="JSON", help="Use these numbers.")] = None,
    answer: Annotated[
        list[str] | None, typer.Option(metavar="PART=TEXT", help="Mark an answer. Repeatable.")
    ] = None,
    batch: Annotated[
        bool, typer.Option("--batch", help="Read requests from standard input, as JSON lines.")
    ] = False,
    data: DataDir = DEFAULT_DATA,
    as_json: AsJson = False,
) -> None:
    """Solve and mark one variant of an exercise."""
    if batch:
        if exercise or classic or given or answer or seed is not None:
            raise UserError("With --batch, each line names its own exercise, numbers and answers.")
        _run_batch(data)
        return
    if exercise is None:
        raise UserError("Name an exercise or a file. `qtutor content list` shows the ids.")
    request = {"classic": classic, "seed": seed, "given": given and _json(given, "--given")}
    request = _checked(request | {"exercise": exercise, "answers": _answers(answer or [])})
    found = (_from_file if _is_file(exercise) else _from_course)(exercise, data)
    variant = _variant(found, request)
    result = _result(found, variant, request["answers"])
    print(json.dumps(result) if as_json else _for_people(found, variant, result))


def _run_batch(data: Path) -> None:
    from app.exercises import load_course

    course = load_course(*content_roots(data))
    from_file = cache(lambda name: _from_file(name, data))
    for line in sys.stdin.buffer:
        if not line.strip():
            continue
        try:
            request = _checked(_json(line, "The line"))
            name = request["exercise"]
            exercise = from_file(name) if _is_file(name) else course.item(name)
            result = _result(exercise, _variant(exercise, request), request.get("answers", {}))
        except UserError as error:
            result = {"error": str(error)}
        print(json.dumps(result), flush=True)


def _json(text: str | bytes, what: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UserError(f'{what} is not valid JSON ({error}). Write it like {{"q": 2}}.') from None


def _answers(options: list[str]) -> dict[str, str]:
    for option in options:
        if "=" not in option:
            raise UserError(f"Write --answer PART=TEXT, as in --answer target=8, not `{option}`.")
    return {part.strip(): text for part, text in (option.split("=", 1) for option in options)}


def _checked(request: Any) -> dict[str, Any]:
    if not isinstance(request, dict) or not request.get("exercise"):
        raise UserError('A request is a JSON object such as {"exercise": "q-late-update"}.')
    request = {key: value for key, value in request.items() if value is not None}
    for key, value in request.items():
        if key not in _REQUEST:
            raise UserError(f"`{key}` is not a field of a request. Use: {', '.join(_REQUEST)}.")
        if type(value) is not _REQUEST[key]:
            raise UserError(f"`{key}` must be {_TYPE_NAMES[_REQUEST[key]]}.")
    if request.get("classic", False) + ("seed" in request) + ("given" in request) > 1:
        raise UserError("Choose one of classic, seed and given.")
    return request


def _is_file(name: str) -> bool:
    return name.lower().endswith(".md") and name.isprintable()


def _from_course(name: str, data: Path) -> "Exercise":
    from app.exercises import load_course

    course = load_course(*content_roots(data), only=name)
    if name not in course.items:
        course = load_course(*content_roots(data))  # For the nearest id to suggest.
    for problem in course.problems:
        if problem.path.stem == name:
            raise UserError(str(problem))
    return course.item(name)


def _from_file(name: str, data: Path) -> "Exercise":
    from app.exercises import load_course

    path = Path(name).resolve()
    if not path.is_file():
        raise UserError(f"There is no file {name}. Check the path.")
    # The file's own folder of content may hold mistakes that it names.
    own = [folder for folder in path.parents[:3] if (folder / "mistakes").is_dir()][:1]
    course = load_course(*content_roots(data), *own, path, only=path.stem)
    for problem in course.problems:
        if problem.path == path:
            raise UserError(str(problem))
    return course.item(path.stem)


def _variant(exercise: "Exercise", request: dict[str, Any]) -> "Variant":
    from app.exercises import classic, draw, with_given

    if "given" in request:
        return with_given(exercise, request["given"])
    if request.get("classic") or (exercise.runs and "seed" not in request):
        return classic(exercise)
    return draw(exercise, request.get("seed", 0))


def _result(exercise: "Exercise", variant: "Variant", answers: dict[str, Any]) -> dict[str, Any]:
    from app.grading import mark

    parts: dict[str, dict[str, Any]] = {name: {"answer": a} for name, a in variant.answers.items()}
    typed = {name: _as_typed(answer) for name, answer in answers.items()}
    for name, found in mark(exercise, variant, typed).items():
        parts[name].update(
            verdict=found.verdict, diagnosis=found.diagnosis, feedback=found.feedback
        )
    return {"exercise": exercise.id, "given": variant.given, "parts": parts}


def _as_typed(answer: Any) -> str:
    """Take an answer that a script gave as JSON, such as 0.44 or [1, 2], as if it were typed."""
    if isinstance(answer, str):
        return answer
    if isinstance(answer, list):
        return "; ".join(map(_as_typed, answer)) or "none"
    return json.dumps(answer)


def _for_people(exercise: "Exercise", variant: "Variant", result: dict[str, Any]) -> str:
    from app.exercises import LEVELS, as_text, mistake_values
    from app.exercises.working import Working

    working, mistakes = Working.of(exercise, variant), mistake_values(exercise, variant)
    lines = [f"{exercise.title} (level {exercise.level}, {LEVELS[exercise.level]})", ""]
    lines += [str(exercise.question.fill(working.worded)).strip(), ""]
    lines += [f"Given: {json.dumps(variant.given)}", ""] if variant.given else []
    for name, part in exercise.parts.items():
        scene, marked = working.scene(name), result["parts"][name]
        lines.append(f"{name}: {scene.wording(part.labels, 'label').fill(scene.values)}")
        for key, wording in part.form.legend(scene).items():
            lines.append(f"    [{key}] {wording.fill(scene.values)}")
        lines.append(f"  answer: {as_text(exercise, variant, name, marked['answer'])}")
        if "verdict" in marked:
            named = f" ({', '.join(marked['diagnosis'])})" if marked["diagnosis"] else ""
            lines.append(f"  yours is {marked['verdict']}{named}. {marked['feedback']}".rstrip())
        else:
            for mistake, value in mistakes[name].items():
                lines.append(f"  {mistake} gives {as_text(exercise, variant, name, value)}")
    if not any("verdict" in marked for marked in result["parts"].values()):
        aids = [*(("Hint", hint) for hint in exercise.hints), ("Solution", exercise.solution)]
        for heading, text in aids:
            if words := str(text.fill(working.worded)).strip():
                lines += ["", f"{heading}: {words}"]
    return "\n".join(lines)
