"""A variant as HTML, and a posted form as text."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from types import MappingProxyType, SimpleNamespace
from typing import Any

from markupsafe import Markup

from app.exercises.markup import page_html
from app.exercises.model import Exercise, Variant
from app.exercises.working import Working
from app.formulas import UnreadableError, Values

NOTHING: Mapping[str, str] = MappingProxyType({})


class Field(SimpleNamespace):
    """One part's inputs: these three, and whatever its kind's template needs."""

    name: str
    kind: str
    label_html: Markup


def question_html(exercise: Exercise, variant: Variant) -> Markup:
    values = Working.of(exercise, variant).worded
    return page_html(exercise.question.fill(values), exercise.source.svgs)


def hints_html(exercise: Exercise, variant: Variant) -> list[Markup]:
    values = Working.of(exercise, variant).worded
    return [page_html(hint.fill(values), exercise.source.svgs) for hint in exercise.hints]


def solution_html(
    exercise: Exercise, variant: Variant, typed: Mapping[str, str] = NOTHING
) -> Markup:
    """Return the worked solution, with the student's wrong value on its number line."""
    working = Working.of(exercise, variant)
    page = exercise.solution.fill(working.worded)
    return page_html(page, exercise.source.svgs, yours=_wrong_numbers(working, typed))


def _wrong_numbers(working: Working, typed: Mapping[str, str]) -> Values:
    wrong = {}
    for name, part in working.exercise.parts.items():
        if part.kind == "number" and name in typed:
            scene = working.scene(name)
            with suppress(UnreadableError):
                reading = part.form.read(typed[name], scene)
                if not part.form.accepts(reading, scene.expected, scene):
                    wrong[name] = reading.value
    return wrong


def answer_html(exercise: Exercise, variant: Variant, part: str) -> Markup:
    scene = Working.of(exercise, variant).scene(part)
    return exercise.parts[part].form.show(scene.expected, scene)


def typed_html(exercise: Exercise, variant: Variant, part: str, text: str) -> Markup:
    scene = Working.of(exercise, variant).scene(part)
    return exercise.parts[part].form.show_typed(text, scene)


def fields(exercise: Exercise, variant: Variant, typed: Mapping[str, str] = NOTHING) -> list[Field]:
    working = Working.of(exercise, variant)
    found = []
    for name, part in exercise.parts.items():
        scene = working.scene(name)
        label = scene.html(scene.wording(part.labels, "label"))
        inputs = part.form.inputs(typed.get(name, ""), scene)
        found.append(Field(name=name, kind=part.kind, label_html=label, **inputs))
    return found


def read_form(
    exercise: Exercise, variant: Variant, form: Mapping[str, Sequence[str]]
) -> dict[str, str]:
    """Return each filled part as the text that `qtutor try` takes. Keep blank values in `form`."""
    working = Working.of(exercise, variant)
    texts = {
        name: part.form.from_form(form[name], working.scene(name))
        for name, part in exercise.parts.items()
        if form.get(name)
    }
    return {name: text for name, text in texts.items() if text}


def as_text(exercise: Exercise, variant: Variant, part: str, value: Any) -> str:
    return exercise.parts[part].form.as_text(value)
