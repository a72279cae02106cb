"""Working and rendering a piece of content, to find what reading its file cannot."""

import re
from collections.abc import Iterator
from html import unescape

from app.errors import UserError
from app.exercises import pages
from app.exercises.lessons import Topic, Unit
from app.exercises.maths import MATHS_ERROR
from app.exercises.mistakes import Mistake
from app.exercises.model import Exercise, Variant
from app.exercises.variants import classic, draw
from app.formulas import FormulaError, located

_NOT_PROSE = re.compile(r"<(math|code|svg|script)\b.*?</\1>", re.DOTALL)
_STRAY = re.compile(r".{0,20}(?:\$(?!\d)|\\[A-Za-z]{2,}|zqslot).{0,20}")
_NEAR_HEADING = re.compile(
    r"^ *(?:#+ *(?:\w+ )?(?:hint|solution|answer)s?|\*\*solution) *(?:[\d:.*].*)?$", re.I | re.M
)
_OTHER_TAG = re.compile(r"\{\{ *(?:params\.)?(\w+) *\}\}")

Content = Exercise | Topic | Unit | Mistake


def variant_html(exercise: Exercise, variant: Variant) -> Iterator[tuple[int, str]]:
    """Yield everything that a variant can show, each with the line near which it is written."""
    yield exercise.question.line, pages.question_html(exercise, variant)
    yield exercise.solution.line, pages.solution_html(exercise, variant)
    for hint, html in zip(exercise.hints, pages.hints_html(exercise, variant), strict=True):
        yield hint.line, html
    for part, field in zip(exercise.parts.values(), pages.fields(exercise, variant), strict=True):
        yield (
            part.labels[0].line or part.answer.line,
            " ".join(_strings(list(vars(field).values()))),
        )
        yield part.answer.line, pages.answer_html(exercise, variant, part.name)


def _strings(nested: object) -> Iterator[str]:
    if isinstance(nested, str):
        yield str(nested)
    elif isinstance(nested, list | tuple | dict):
        for entry in nested.values() if isinstance(nested, dict) else nested:
            yield from _strings(entry)


def _check_headings(exercise: Exercise) -> None:
    """Under a heading that is not quite right, a solution would be shown with the question."""
    for text in (exercise.question, *exercise.hints):
        if found := _NEAR_HEADING.search(text.source):
            raise FormulaError(
                f"Students would see what follows `{found[0].strip()}` too soon. "
                "Write the heading as `## Hint` or `## Solution`.",
                text.line + text.source.count("\n", 0, found.start()),
            )


def _check_braces(exercise: Exercise) -> None:
    """Other systems fill in {{x}}. Here it would be shown as it stands, or in maths as a bare x."""
    for text in (exercise.question, *exercise.hints, exercise.solution):
        for found in _OTHER_TAG.finditer(text.source):
            if found[1] in exercise.givens or found[1] in exercise.steps:
                raise FormulaError(
                    f"`{found[0]}` is not filled in. Write `<<{found[1]}>>` for its value, or "
                    "single braces for LaTeX.",
                    text.line + text.source.count("\n", 0, found.start()),
                )


def all_html(content: Content) -> Iterator[tuple[int, str]]:
    if isinstance(content, Exercise):
        _check_headings(content)
        _check_braces(content)
        if content.classic:
            try:
                variant = classic(content)
            except UserError as error:
                message = f"With the classic numbers: {error}"
                raise located(error, content.classic.line, message) from None
            yield from variant_html(content, variant)
        elif content.runs:
            raise FormulaError("Add `classic.given`, with a value for each result that is used.", 1)
        if not content.runs:
            yield from variant_html(content, draw(content, 0))
        return
    yield content.body.line, content.html
    if isinstance(content, Unit) and content.exam:
        yield 1, content.exam.html
    if isinstance(content, Topic):
        yield 1, content.formula_html
        yield 1, " ".join(_strings([(term[1:]) for term in content.glossary] + content.cards))


def try_out(content: Content) -> None:
    """Raise FormulaError if the content would fail when a student opened it."""
    try:
        for _ in all_html(content):
            pass
    except UserError as error:
        raise located(error, 1) from None


def blemishes(html: str, source: str, line: int) -> Iterator[tuple[int, str]]:
    """Yield a line and a message for maths that failed, or that was not seen as maths."""
    for found in MATHS_ERROR.finditer(html):
        why, latex = unescape(found[1]), unescape(found[2])
        command = re.search(r"\\\w+", why)
        where = line_of(command[0] if command else latex[:20], source, line)
        yield where, f"The maths `{latex[:60]}` cannot be set. {why}"
    prose = re.sub(r"<[^>]*>", "", _NOT_PROSE.sub("", html))
    if stray := _STRAY.search(unescape(prose)):
        message = (
            f"`{stray[0].strip()}` shows raw LaTeX or a lone `$`. Put maths between dollars, with "
            "no space just inside them and no digit just outside."
        )
        yield line_of(stray[0].strip()[-12:], source, line), message


def line_of(snippet: str, source: str, start: int = 1) -> int:
    """Return the first line from `start` on that holds a snippet, or else `start`."""
    lines = enumerate(source.split("\n"), 1)
    return next((number for number, text in lines if number >= start and snippet in text), start)
