"""A paper as its student sees it: the questions while it runs, and the report after."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from markupsafe import Markup
from sqlalchemy import bindparam, select

from app.db.tables.work import progress, variants
from app.exercises import Field, Mistake, Topic, answer_html, fields, question_html, typed_html
from app.exercises.prose import prose_html
from app.grading import Mark
from app.services import catalogue, drafting, terms
from app.services.people import Role
from app.services.study import learners, papers
from app.services.study.papers import Kind, Paper
from app.services.use_case import Caller, Tx, reads
from app.services.work import PRACTICE, Work
from app.services.written.answers import self_marks_of

# A topic is worth revising when less than this share of its marks was earned.
SECURE = 0.75

_SCORES = select(progress.c.context, progress.c.item_id, progress.c.score).where(
    progress.c.user_id == bindparam("user_id"), progress.c.context != PRACTICE
)


@dataclass(frozen=True, slots=True)
class Box:
    field: Field
    reading: str


@dataclass(frozen=True, slots=True)
class MarkedPart:
    name: str
    label_html: Markup
    typed_html: Markup | None
    mark: Mark | None
    answer_html: Markup


@dataclass(frozen=True)
class Question:
    work: Work
    marks: int
    typed: Mapping[str, str]
    # Now hidden, or part of an assignment, so neither its verdicts nor its solution may be shown.
    withheld: bool
    # For a written answer, the marks that the student gave it, once they have.
    self_marked: int | None

    @property
    def html(self) -> Markup:
        return question_html(self.work.exercise, self.work.variant)

    @property
    def boxes(self) -> list[Box]:
        """The whole paper is one form, so each field's name begins with its variant's id."""
        readings = papers.readings_of(self.work, self.typed)
        return [
            Box(
                Field(**vars(field) | {"name": f"{self.work.id}-{field.name}"}),
                readings[field.name],
            )
            for field in fields(self.work.exercise, self.work.variant, self.typed)
        ]

    @property
    def earned(self) -> float:
        return self.marks * self.work.score if self.self_marked is None else self.self_marked

    @property
    def awaits_marking(self) -> bool:
        return self.work.exercise.written and bool(self.work.tries) and self.self_marked is None

    @property
    def is_held_back(self) -> bool:
        return papers.is_held_back(self.work, self.typed)

    @property
    def parts(self) -> list[MarkedPart]:
        exercise, variant, answered = self.work.exercise, self.work.variant, self.work.parts
        found = []
        for field in fields(exercise, variant, {}):
            name, text = field.name, self.typed.get(field.name)
            found.append(
                MarkedPart(
                    name,
                    field.label_html,
                    typed_html(exercise, variant, name, text) if text else None,
                    answered[name].mark if name in answered else None,
                    answer_html(exercise, variant, name),
                )
            )
        return found

    @property
    def prose(self) -> Markup:
        return prose_html("\n\n".join(self.typed.values()))


@dataclass(frozen=True, slots=True)
class TopicResult:
    topic: Topic
    earned: float
    possible: float
    mistakes: list[Mistake]
    missed: list[Work]

    @property
    def is_secure(self) -> bool:
        return self.earned >= SECURE * self.possible


@dataclass(frozen=True)
class Script:
    paper: Paper
    is_running: bool
    questions: list[Question]
    # Weakest first, and empty until the paper is handed in.
    topics: list[TopicResult]

    @property
    def earned(self) -> float:
        return sum(question.earned for question in self.questions)

    @property
    def bases(self) -> dict[int, Mapping[str, str]]:
        return {each.work.id: each.typed for each in self.questions if not each.withheld}

    @property
    def needs_finishing(self) -> bool:
        """Its time has run out, or an answer that was held back can now be marked."""
        if self.paper.handed_in_at is None:
            return not self.is_running
        return any(each.is_held_back for each in self.questions if not each.withheld)


def _by_topic(caller: Caller, questions: list[Question]) -> list[TopicResult]:
    grouped = defaultdict(list)
    for question in questions:
        if not (question.withheld or question.awaits_marking):
            grouped[question.work.exercise.topic].append(question)
    results = []
    for topic in catalogue.open_topics(caller):
        if asked := grouped.get(topic.id):
            parts = [part for question in asked for part in question.work.parts.values()]
            names = {name for part in parts for name in part.mark.diagnosis}
            results.append(
                TopicResult(
                    topic,
                    sum(question.earned for question in asked),
                    sum(question.marks for question in asked),
                    [mistake for name, mistake in caller.course.mistakes.items() if name in names],
                    [question.work for question in asked if question.earned < question.marks],
                )
            )
    return sorted(results, key=lambda result: result.earned / result.possible)


@reads(Role.STUDENT)
def script(tx: Tx, paper_id: int) -> Script:
    paper = papers.own(tx, paper_id)
    terms.check_no_quiz(tx)
    works = papers.questions_of(tx, paper)
    # A running paper gives no verdicts, so it cannot help with an assignment.
    withheld = learners.withheld(tx) if paper.handed_in_at else set()
    saved, self_marks = drafting.saved(tx, works), self_marks_of(tx, [work.id for work in works])
    questions = [
        Question(
            work,
            paper.marks[work.item_id],
            work.tries[0].typed if work.tries else saved.get(work.id, {}),
            work.item_id in withheld or not terms.shows_unit(tx, work.exercise.unit),
            self_marks.get(work.id),
        )
        for work in works
    ]
    topics = _by_topic(tx, questions) if paper.handed_in_at else []
    return Script(paper, paper.runs(tx.now), questions, topics)


@dataclass(frozen=True, slots=True)
class Result:
    paper: Paper
    earned: float


def results_of(tx: Tx, user_id: int) -> list[Result]:
    """Newest first."""
    sat = papers.all_of(tx, user_id)
    rows = tx.sql.all(_SCORES, user_id=user_id) if sat else []
    scores = {(context, item_id): score for context, item_id, score in rows}
    results = []
    for paper in sat:
        earned = sum(n * scores.get((paper.context, id), 0) for id, n in paper.marks.items())
        if paper.kind is Kind.WRITTEN:
            asked = select(variants.c.id).where(papers.asked_in(paper))
            earned = sum(self_marks_of(tx, tx.sql.run(asked).scalars().all()).values())
        results.append(Result(paper, earned))
    return results


@reads(Role.STUDENT)
def own_results(tx: Tx) -> list[Result]:
    return results_of(tx, tx.user.id)
