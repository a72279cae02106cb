"""Content files to a checked course; a seed to a variant; a variant to HTML."""

from app.exercises.course import Course, load_course
from app.exercises.files import Problem
from app.exercises.lessons import Card, Term, Topic, Unit
from app.exercises.markup import markdown_html
from app.exercises.maths import maths_html
from app.exercises.mistakes import Mistake
from app.exercises.model import LEVELS, Exercise, Part, Variant
from app.exercises.pages import (
    Field,
    answer_html,
    as_text,
    fields,
    hints_html,
    question_html,
    read_form,
    solution_html,
    typed_html,
)
from app.exercises.reading import restore
from app.exercises.variants import classic, draw, with_given
from app.exercises.working import mistake_values

__all__ = [
    "LEVELS",
    "Card",
    "Course",
    "Exercise",
    "Field",
    "Mistake",
    "Part",
    "Problem",
    "Term",
    "Topic",
    "Unit",
    "Variant",
    "answer_html",
    "as_text",
    "classic",
    "draw",
    "fields",
    "hints_html",
    "load_course",
    "markdown_html",
    "maths_html",
    "mistake_values",
    "question_html",
    "read_form",
    "restore",
    "solution_html",
    "typed_html",
    "with_given",
]
