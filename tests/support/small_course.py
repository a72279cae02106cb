"""Two topics whose every answer a test can work out, and a student who answers them."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from app.exercises import load_course

_LESSON = """---
title: {title}
order: {order}
summary: A topic.
builds_on: [{builds_on}]
cards:
  - front: First of {title}?
    back: One.
  - front: Second of {title}?
    back: Two.
---
## Idea {{#idea}}
Words.
"""
# `double` is 2x and `more` is one more. Forgetting to double gives x.
_SUM = """---
title: {id}
level: {level}
given:
  x: between(3, 900000)
parts:
  double:
    answer: 2 * x
    mistakes:
      not-doubled: x
  more:
    answer: double + 1
---
Double <<x>>, then add one.

## Hint
A nudge.

## Solution
The working gives <<double>>.
"""
_FACT = """---
title: {id}
level: 1
parts:
  legs:
    answer: 8
---
How many legs has a spider?

## Solution
Four pairs.
"""
FILES = {
    "unit/_unit.md": "---\ntitle: Unit\norder: 1\nsummary: A unit.\n---\nWords.",
    "later/_unit.md": "---\ntitle: Later\norder: 2\nsummary: A unit.\n---\nWords.",
    "unit/base/_lesson.md": _LESSON.format(title="Base", order=1, builds_on=""),
    "later/top/_lesson.md": _LESSON.format(title="Top", order=1, builds_on="base"),
    "mistakes/not-doubled.md": "---\ntitle: Forgets to double\nsee: base#idea\n---\nDouble it.",
    "unit/base/base-1.md": _FACT.format(id="base-1"),
    **{f"unit/base/base-{n}.md": _SUM.format(id=f"base-{n}", level=n) for n in (2, 3, 4)},
    **{f"later/top/top-{n}.md": _SUM.format(id=f"top-{n}", level=n) for n in (1, 2)},
}


@cache
def small_course():
    with TemporaryDirectory() as folder:
        for name, text in FILES.items():
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        course = load_course(Path(folder))
    assert course.problems == []
    return course


def answers_to(work, how="right"):
    if "legs" in work.exercise.parts:
        return {"legs": "8" if how == "right" else "6"}
    x = int(work.variant.given["x"])
    double = {"right": 2 * x, "slip": x, "wrong": -x}[how]
    return {"double": str(double), "more": str(double + 1)}


def fresh_page(person, item_id):
    return person.post("/next", {"exercise": item_id})


def attempt(person, item_id, how="right"):
    """Answer a fresh variant: `right`, with the named `slip`, or plain `wrong`."""
    person.room.wait(minutes=1)
    page = fresh_page(person, item_id)
    return person.send(page, answers_to(person.room.work_on(page), how))
