"""An exercise page's contents. Nothing enters a sheet before the student has earned it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import dropwhile, islice

from markupsafe import Markup

from app.exercises import (
    Field,
    answer_html,
    fields,
    hints_html,
    question_html,
    solution_html,
    typed_html,
)
from app.grading import Mark
from app.services.terms import Terms
from app.services.work import Work


@dataclass(frozen=True, slots=True)
class Row:
    field: Field
    mark: Mark | None
    # The answer as given, where the part takes no more.
    closed_html: Markup | None
    attempts_left: int | None
    repeated: bool
    # Once the solution is open, for a part that was not got right.
    right_html: Markup | None


@dataclass(slots=True)
class Sheet:
    work: Work
    terms: Terms
    # What is in the boxes, where that is not the answer marked last.
    typed: Mapping[str, str] = field(default_factory=dict)
    # Marks that used no attempt: unreadable text, and answers tried before.
    uncounted: Mapping[str, Mark] = field(default_factory=dict)
    notice: str | None = None
    superseded: bool = False

    @property
    def finished(self) -> bool:
        return self.terms.is_finished(self.work)

    @property
    def takes_answers(self) -> bool:
        return not (self.finished or self.superseded or self.terms.refusal)

    @property
    def following(self) -> str | None:
        """The assignment's next item that counts, if there is one."""
        items = self.terms.assignment.items if self.terms.assignment else ()
        later = islice(dropwhile(lambda item: item.id != self.work.item_id, items), 1, None)
        return next((item.id for item in later if not item.void), None)

    @property
    def question(self) -> Markup:
        return question_html(self.work.exercise, self.work.variant)

    @property
    def rows(self) -> list[Row]:
        exercise, variant, parts = self.work.exercise, self.work.variant, self.work.parts
        limit, takes_answers = self.terms.attempts, self.takes_answers
        texts = {name: part.text for name, part in parts.items()}
        texts |= {
            name: text
            for name, text in self.typed.items()
            if not (name in parts and parts[name].is_closed(limit))
        }
        rows = []
        for shown in fields(exercise, variant, texts):
            name, part = shown.name, parts.get(shown.name)
            mark = self.uncounted.get(name)
            if mark is None and part and part.text == texts[name]:
                mark = part.mark
            closed_html = None
            if not takes_answers or (part and part.is_closed(limit)):
                text = texts.get(name)
                closed_html = typed_html(exercise, variant, name, text) if text else Markup()
            left = limit and max(0, limit - (part.attempts if part else 0))
            repeated = name in self.uncounted and self.uncounted[name].verdict != "unreadable"
            missed = self.work.solution_at and not (part and part.mark.verdict == "right")
            right_html = answer_html(exercise, variant, name) if missed else None
            rows.append(Row(shown, mark, closed_html, left, repeated, right_html))
        return rows

    @property
    def hints(self) -> list[Markup]:
        opened = len(self.work.hints_at)
        return hints_html(self.work.exercise, self.work.variant)[:opened] if opened else []

    @property
    def offers_hint(self) -> bool:
        more = len(self.work.hints_at) < len(self.work.exercise.hints)
        return more and self.takes_answers and self.terms.allows_hints(self.work)

    @property
    def shows_solution(self) -> bool:
        work = self.work
        done = not self.takes_answers if work.exercise.written else work.solved
        return work.solution_at is not None or (done and self.terms.allows_solution(work))

    @property
    def offers_solution(self) -> bool:
        return not (self.shows_solution or self.superseded) and self.terms.allows_solution(
            self.work
        )

    @property
    def solution(self) -> Markup | None:
        return worked_solution(self.work) if self.shows_solution else None


def worked_solution(work: Work) -> Markup:
    typed = {name: part.text for name, part in work.parts.items()}
    return solution_html(work.exercise, work.variant, typed)
