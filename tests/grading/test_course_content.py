"""The built-in course against the answers worked out apart from it, and over fresh variants."""

import json
from pathlib import Path

import pytest

from app.exercises import answer_html, classic, draw, with_given
from app.grading import mark
from app.grading.checking import advice, check_content, contents
from app.labs import all_labs

WORKED = {
    exercise_id: case
    for path in sorted((Path(__file__).parent.parent / "worked").glob("*.json"))
    for exercise_id, case in json.loads(path.read_text("utf-8")).items()
}


def typed(value):
    if isinstance(value, list):
        separator = "," if all(isinstance(entry, str) for entry in value) else ";"
        return separator.join(map(typed, value)) or "none"
    return value if isinstance(value, str) else json.dumps(value)


def agrees(got, worked):
    if isinstance(worked, list):
        return len(got) == len(worked) and all(map(agrees, got, worked))
    if isinstance(worked, bool | str):
        return type(got) is type(worked) and got == worked
    return not isinstance(got, bool) and got == pytest.approx(worked, rel=1e-9)


@pytest.mark.parametrize("exercise_id", WORKED)
def test_a_worked_instance_is_solved_and_its_mistakes_are_named(course, exercise_id):
    exercise, case = course.exercises[exercise_id], WORKED[exercise_id]
    variant = with_given(exercise, case["given"])
    assert classic(exercise).answers == variant.answers
    for part, answer in case["answers"].items():
        assert agrees(variant.answers[part], answer), part
        assert mark(exercise, variant, {part: typed(answer)})[part].verdict == "right", part

    missed = []
    for part, mistakes in case.get("mistakes", {}).items():
        for name, value in mistakes.items():
            found = mark(exercise, variant, {part: typed(value)})[part]
            if found.verdict == "unreadable":
                # Some are also the right answer to two digits, which earns a request for more.
                found = mark(exercise, variant, {part: f"{value:.3f}"})[part]
            if agrees(value, case["answers"][part]):
                assert found.diagnosis == []
            elif name not in found.diagnosis:
                missed.append((part, name, found))
    assert not missed


def test_every_file_passes_the_content_check(course):
    problems = list(course.problems)
    for piece in contents(course):
        problems += check_content(course, *piece, list(all_labs()), variants=10)
        problems += advice(course, piece[0], piece[2])
    assert not list(map(str, problems))


def test_a_number_as_the_page_prints_it_is_right_when_typed_back(course):
    for exercise in course.exercises.values():
        for seed in range(100, 105):
            variant = draw(exercise, seed)
            for name, part in exercise.parts.items():
                if part.kind in ("number", "list"):
                    printed = answer_html(exercise, variant, name).striptags()
                    found = mark(exercise, variant, {name: printed})[name]
                    assert found.verdict == "right", (exercise.id, seed, name, printed)
