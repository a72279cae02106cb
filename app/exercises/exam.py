"""How a unit is examined: the `exam` field of its file."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from markupsafe import Markup

from app.exercises.markup import inline_html
from app.formulas import Entry, Text


@dataclass(frozen=True)
class Words:
    """Markdown that is rendered when a page first prints it."""

    text: Text

    @cached_property
    def html(self) -> Markup:
        return inline_html(self.text)


class Coverage(NamedTuple):
    give: Words
    asked: str
    weight: str


class PastQuestion(NamedTuple):
    name: str
    # Exercises on the same ground that are graded at once.
    companions: list[str]


@dataclass(frozen=True)
class Exam:
    summary: Words
    # By topic id, and by the id of the written question.
    coverage: dict[str, Coverage]
    questions: dict[str, PastQuestion]
    # By heading.
    frames: dict[str, Words]
    hooks: dict[str, Words]
    facts: list[Words]

    @property
    def links(self) -> list[str]:
        companions = [name for each in self.questions.values() for name in each.companions]
        topics = [f"/topics/{name}" for name in self.coverage]
        return topics + [f"/exercises/{name}" for name in (*self.questions, *companions)]

    @property
    def html(self) -> Markup:
        """All its Markdown, for checking."""
        gives = [row.give for row in self.coverage.values()]
        words = [self.summary, *gives, *self.frames.values(), *self.hooks.values(), *self.facts]
        return Markup(" ").join(each.html for each in words)


def read_exam(entry: Entry) -> Exam | None:
    if not entry:
        return None
    fields = entry.fields(("summary", "coverage", "questions", "frames", "hooks", "facts"))
    return Exam(
        _words(fields["summary"]),
        {topic: _coverage(row) for topic, row in fields["coverage"].mapping().items()},
        {item: _question(row) for item, row in fields["questions"].mapping().items()},
        {title: _words(frame) for title, frame in fields["frames"].mapping().items()},
        {title: _words(hook) for title, hook in fields["hooks"].mapping().items()},
        [_words(fact) for fact in fields["facts"].entries()],
    )


def _words(entry: Entry) -> Words:
    return Words(entry.required().text())


def _coverage(entry: Entry) -> Coverage:
    fields = entry.fields(("give", "asked", "weight"))
    return Coverage(_words(fields["give"]), fields["asked"].word(), fields["weight"].word())


def _question(entry: Entry) -> PastQuestion:
    fields = entry.fields(("name", "companions"))
    return PastQuestion(fields["name"].required().word(), fields["companions"].words())
