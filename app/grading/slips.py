"""Labels under which wrong answers can be counted across students who had different numbers.

A named mistake's label is its name. Any other is `?part:description`.
"""

import math
from collections.abc import Iterator
from typing import TypeGuard

from app.exercises import Variant
from app.grading.tries import Try

UNEXPLAINED = "?"
LONGEST_TEXT = 60


def labels_of(variant: Variant, attempt: Try) -> dict[str, str]:
    """Each label that the try earns, with the first part that shows it."""
    found: dict[str, str] = {}
    for part, given in attempt.marks.items():
        if given.verdict != "wrong":
            continue
        likeness = None if given.diagnosis else _likeness(variant, part, given.value)
        text = likeness or f"“{' '.join(attempt.typed[part].split())[:LONGEST_TEXT]}”"
        for label in given.diagnosis or [f"{UNEXPLAINED}{part}:{text}"]:
            found.setdefault(label, part)
    return found


def unexplained(label: str) -> tuple[str, str]:
    """The part and the description in an unexplained answer's label."""
    part, _, description = label.removeprefix(UNEXPLAINED).partition(":")
    return part, description


def _likeness(variant: Variant, part: str, value: object) -> str | None:
    if not _is_number(value) or not _is_number(variant.answers[part]):
        return None
    close = (
        words for words, other in _near(variant, part) if math.isclose(value, other, rel_tol=1e-3)
    )
    return next(close, None)


def _near(variant: Variant, part: str) -> Iterator[tuple[str, float]]:
    right = variant.answers[part]
    yield "nearly the answer, rounded wrongly", right
    yield "the answer with the other sign", -right
    for factor in (10, 100):
        yield f"{factor} times the answer", right * factor
        yield f"the answer divided by {factor}", right / factor
    yield "the answer plus 1", right + 1
    yield "the answer minus 1", right - 1
    for name, other in variant.answers.items():
        if _is_number(other):
            yield f"the answer to the part {name}", other
    for name, other in variant.given.items():
        if _is_number(other):
            yield f"the given {name}", other


def _is_number(value: object) -> TypeGuard[float]:
    return type(value) in (int, float)
