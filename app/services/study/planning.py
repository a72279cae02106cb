"""What the caller should do next, and what is due."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import islice

from sqlalchemy import bindparam, select

from app.db.tables.work import progress
from app.mastery import policy
from app.mastery.learner import Learner
from app.mastery.policy import Suggestion, Why
from app.services import assignments, practice, terms, times
from app.services import work as history
from app.services.assignments import Summary
from app.services.derived.mastery import would_show
from app.services.drawing import begin_fresh
from app.services.people import Role
from app.services.study import cards, papers
from app.services.study.cards import Deck
from app.services.study.learners import learner_of, own_exam_day
from app.services.use_case import Tx, reads, writes
from app.services.work import PRACTICE, Work

URGENT = timedelta(days=3)
OFFERED = 3
FORECAST_DAYS = 14

_BEGUN = select(progress.c.item_id).where(
    progress.c.user_id == bindparam("user_id"), progress.c.context == bindparam("context")
)
# These follow from the answer just given, so nothing is put before them.
_FOLLOW_UPS = (Why.EXAMPLE, Why.STEP_DOWN, Why.SLIP)


@dataclass(frozen=True, slots=True)
class Errand:
    """Something to do next that is not a practice exercise."""

    title: str
    reason: str
    button: str
    path: str


@dataclass(frozen=True)
class Plan:
    learner: Learner
    # The first is the choice; the others are alternatives.
    steps: list[Suggestion | Errand]
    assignments: list[Summary]
    deck: Deck

    @property
    def is_first_visit(self) -> bool:
        return not (self.learner.records or self.learner.opened)


@reads(Role.STUDENT)
def plan(tx: Tx) -> Plan:
    learner = learner_of(tx, tx.user.id)
    still_open = [
        summary
        for summary in assignments.summaries_of(tx, tx.user)
        if summary.window.clock_runs(tx.now)
        or (summary.is_open(tx.now) and summary.points != summary.assignment.possible)
    ]
    deck = cards.deck_of(tx, learner)
    steps = list(islice(_steps(tx, learner, still_open, deck), OFFERED))
    return Plan(learner, steps, still_open, deck)


def _steps(
    tx: Tx, learner: Learner, still_open: list[Summary], deck: Deck
) -> Iterator[Suggestion | Errand]:
    for summary in still_open:
        if summary.window.clock_runs(tx.now):
            quiz, reason = summary.assignment, "Its clock is running, and practice is paused."
            yield Errand(quiz.title, reason, "Back to the quiz", f"/assignments/{quiz.id}")
            return
    if paper := papers.unfinished(tx):
        path = f"/papers/{paper.id}"
        if paper.runs(tx.now):
            yield Errand(paper.title, "Its clock is running.", "Back to the paper", path)
        else:
            yield Errand(
                paper.title, "Time ran out. What you saved counts.", "See your report", path
            )
    suggestions = policy.suggestions(learner)
    waiting = next(suggestions, None)
    if waiting and waiting.why in _FOLLOW_UPS:
        yield waiting
        waiting = next(suggestions, None)
    if not tx.user.is_staff:
        yield from _urgent(tx, still_open)
    # Cards are quick, so they open a day's work, but they do not interrupt it.
    if waiting and learner.tried_today:
        yield waiting
        waiting = None
    if deck.due:
        reason = f"{len(deck.due)} due today. Each takes a few seconds."
        yield Errand("Revision cards", reason, "Go through the cards", "/review/cards")
    if waiting:
        yield waiting
    yield from suggestions
    if learner.exercises:
        reason = "Nothing else is due, or can count towards mastery, today."
        yield Errand("A mock exam", reason, "Set a paper", "/papers")


def _urgent(tx: Tx, still_open: list[Summary]) -> Iterator[Errand]:
    for summary in still_open:
        assignment, due_at = summary.assignment, summary.window.due_at
        if due_at - tx.now > URGENT:
            return
        begun = set(tx.sql.run(_BEGUN, user_id=tx.user.id, context=assignment.context).scalars())
        if left := sum(not item.void and item.id not in begun for item in assignment.items):
            tense = "is" if tx.now <= due_at else "was"
            reason = (
                f"It {tense} due on {times.show(due_at, tx.info.zone)}, "
                f"and you have {left} of its questions still to try."
            )
            path = f"/assignments/{assignment.id}"
            yield Errand(assignment.title, reason, "Open the assignment", path)


def _can_still_count(work: Work) -> bool:
    marks = [mark for attempt in work.tries for mark in attempt.marks.values()]
    was_helped = work.hints_at or work.solution_at
    return not (was_helped or work.solved or any(mark.verdict != "right" for mark in marks))


@writes(Role.STUDENT)
def take_up(tx: Tx, item_id: str, mistake: str | None = None) -> None:
    """See that the current variant is one that can count, and that shows the mistake if named."""
    exercise = practice.find_item(tx, item_id)
    terms.for_practice(tx, exercise)
    work = history.latest(tx, item_id, PRACTICE)
    if exercise.runs or (
        work
        and work.origin == history.FRESH
        and _can_still_count(work)
        and (not mistake or would_show(work, mistake))
    ):
        return
    begin_fresh(tx, exercise, PRACTICE, mistake)


@writes(Role.STUDENT)
def open_example(tx: Tx, item_id: str) -> None:
    """Show the solution of the current variant, if the student has tried it."""
    terms.for_practice(tx, practice.find_item(tx, item_id))
    work = history.latest(tx, item_id, PRACTICE)
    if work and work.tries and not (work.solved or work.solution_at):
        history.open_solution(tx, work)


@dataclass(frozen=True)
class Schedule:
    learner: Learner
    deck: Deck
    has_own_exam_day: bool

    @property
    def days(self) -> list[date]:
        return [self.learner.today + timedelta(days=ahead) for ahead in range(FORECAST_DAYS)]

    @property
    def forecast(self) -> list[list[int]]:
        """How many exercises, and how many cards, fall due on each of `days`."""
        today = self.learner.today
        exercises = Counter(max(today, review.due) for review in self.learner.reviews)
        scheduled = Counter(
            max(today, each.due or today) for each in self.deck.due + self.deck.later
        )
        return [[counts[day] for day in self.days] for counts in (exercises, scheduled)]


@reads(Role.STUDENT)
def schedule(tx: Tx) -> Schedule:
    learner = learner_of(tx, tx.user.id)
    return Schedule(learner, cards.deck_of(tx, learner), own_exam_day(tx, tx.user.id) is not None)
