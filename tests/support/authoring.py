"""Small exercises written in a test, and shorthands for marking them."""

from textwrap import dedent

from app.exercises import draw, with_given
from app.exercises.mistakes import read_mistake
from app.exercises.model import Source
from app.exercises.reading import read_exercise
from app.grading import mark

MISTAKES = {
    "no-discount": """\
---
title: Later reward counts in full
replaces: {td_target: reward + next_value}
says:
  td_target: You added <<next_value>>, not <<gamma>> × <<next_value>>.
---
""",
    "error-sign-flipped": """\
---
title: The gap is the wrong way round
replaces: {td_error: old - target}
says:
  td_error: You worked out <<old>> − <<target>>.
---
""",
}


def file_text(front, body="", title="title: An exercise\nlevel: 2\n"):
    return f"---\n{title}{dedent(front).strip()}\n---\n{dedent(body)}"


def exercise(front, body=""):
    """Return an exercise whose front matter, after its title and level, starts on line 4."""
    mistakes = {name: read_mistake(name, text) for name, text in MISTAKES.items()}
    return read_exercise(Source("example", "unit", "topic", file_text(front, body)), mistakes)


def marked(item, given=None, earlier=None, **typed):
    variant = draw(item, 0) if given is None else with_given(item, given)
    return mark(item, variant, typed, earlier or {})


def verdicts(item, given=None, earlier=None, **typed):
    return [found.verdict for found in marked(item, given, earlier, **typed).values()]


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return root
