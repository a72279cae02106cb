"""Staff looking behind an exercise: any variant, with all its answers and mistakes."""

from dataclasses import dataclass

from markupsafe import Markup

from app.exercises import (
    Exercise,
    Field,
    Variant,
    answer_html,
    as_text,
    classic,
    draw,
    fields,
    hints_html,
    mistake_values,
    question_html,
    solution_html,
    typed_html,
)
from app.grading import mark
from app.services.people import Role
from app.services.practice import find_item
from app.services.use_case import Caller


@dataclass(frozen=True)
class Slip:
    name: str
    gives: Markup
    feedback: str


@dataclass(frozen=True)
class Preview:
    exercise: Exercise
    question: Markup
    hints: list[Markup]
    solution: Markup
    # Each part's field, its right answer and its mistakes.
    parts: list[tuple[Field, Markup, list[Slip]]]


def preview(caller: Caller, item_id: str, seed: int, *, use_classic: bool) -> Preview:
    caller.require(Role.ASSISTANT)
    exercise = find_item(caller, item_id)
    use_classic = exercise.has_classic and (use_classic or bool(exercise.runs))
    variant = classic(exercise, seed) if use_classic else draw(exercise, seed)
    wrong = mistake_values(exercise, variant)
    parts = [
        (
            field,
            answer_html(exercise, variant, field.name),
            [
                _slip(exercise, variant, field.name, *made)
                for made in wrong.get(field.name, {}).items()
            ],
        )
        for field in fields(exercise, variant, {})
    ]
    return Preview(
        exercise,
        question_html(exercise, variant),
        hints_html(exercise, variant),
        solution_html(exercise, variant),
        parts,
    )


def _slip(exercise: Exercise, variant: Variant, part: str, name: str, value: object) -> Slip:
    text = as_text(exercise, variant, part, value)
    given = mark(exercise, variant, {part: text})[part]
    feedback = "It gives the right answer on these numbers." if given.verdict == "right" else None
    return Slip(name, typed_html(exercise, variant, part, text), feedback or given.feedback)
