"""Sitting a placement quiz or a mock exam. Answers are drafts until the end."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum

import numpy as np
from sqlalchemy import ColumnElement, bindparam, exists, select

from app.db.sql import AnyRow
from app.db.tables.study import papers
from app.db.tables.work import drafts, variants
from app.errors import ForbiddenError, NotFoundError, UserError
from app.exercises import Exercise, Unit, read_form
from app.grading import Mark, mark, preview
from app.mastery import setting
from app.mastery.learner import Ladder
from app.services import derived, drafting, terms
from app.services import work as history
from app.services.drafting import Typed
from app.services.drawing import begin_fresh, new_seed
from app.services.people import Role
from app.services.practice import Form
from app.services.study import learners
from app.services.use_case import Caller, Tx, reads, writes
from app.services.work import Work
from app.services.written.rubrics import out_of

MOST_QUESTIONS = 20
SHORTEST, LONGEST = 5, 240
PLACEMENT_MINUTES_EACH = 8
_PREFIX = "paper:"


class Kind(StrEnum):
    PLACEMENT = "placement"
    MOCK = "mock"
    WRITTEN = "written"


_TITLES = {Kind.PLACEMENT: "Placement quiz", Kind.MOCK: "Mock exam", Kind.WRITTEN: "Written paper"}


@dataclass(frozen=True, slots=True)
class Paper:
    id: int
    user_id: int
    kind: Kind
    started_at: datetime
    ends_at: datetime
    handed_in_at: datetime | None
    marks: dict[str, int]

    @classmethod
    def from_row(cls, row: AnyRow) -> "Paper":
        return replace(cls(*row), kind=Kind(row.kind))

    @property
    def context(self) -> str:
        return f"{_PREFIX}{self.id}"

    @property
    def title(self) -> str:
        return _TITLES[self.kind]

    @property
    def possible(self) -> int:
        return sum(self.marks.values())

    def runs(self, now: datetime) -> bool:
        return self.handed_in_at is None and now < self.ends_at


_OF_USER = select(papers).where(papers.c.user_id == bindparam("user_id"))
_UNFINISHED = _OF_USER.where(papers.c.handed_in_at.is_(None))
_ONE = _OF_USER.where(papers.c.id == bindparam("id"))


def unfinished(tx: Tx) -> Paper | None:
    """The caller's paper that is running, or whose time ran out while they were away."""
    row = tx.sql.first(_UNFINISHED, user_id=tx.user.id)
    return Paper.from_row(row) if row else None


def all_of(tx: Tx, user_id: int) -> list[Paper]:
    newest_first = _OF_USER.order_by(papers.c.id.desc())
    return [Paper.from_row(row) for row in tx.sql.all(newest_first, user_id=user_id)]


def own(tx: Tx, paper_id: int) -> Paper:
    row = tx.sql.first(_ONE, user_id=tx.user.id, id=paper_id)
    if row is None:
        raise NotFoundError("That paper is not one of yours.")
    return Paper.from_row(row)


def asked_in(paper: Paper) -> ColumnElement[bool]:
    """A condition on `variants`."""
    theirs = (variants.c.user_id == paper.user_id) & variants.c.item_id.in_(paper.marks)
    return theirs & (variants.c.context == paper.context)


def questions_of(tx: Tx, paper: Paper) -> list[Work]:
    return list(history.matching(tx, asked_in(paper)))


def paper_of(context: str) -> int | None:
    return int(context.removeprefix(_PREFIX)) if context.startswith(_PREFIX) else None


def shows_solution(tx: Tx, work: Work) -> bool:
    """Whether this is a question of one of the caller's finished papers, and may be shown."""
    paper_id = paper_of(work.context)
    if paper_id is None or work.item_id in learners.withheld(tx):
        return False
    return own(tx, paper_id).handed_in_at is not None


def _chosen(tx: Tx, topic_ids: Sequence[str]) -> list[Ladder]:
    chosen = [ladder for id, ladder in learners.open_ladders(tx).items() if id in topic_ids]
    if not chosen:
        raise UserError("Tick at least one topic.")
    return chosen


def _checked_minutes(minutes: int | None) -> int:
    if minutes is None or not SHORTEST <= minutes <= LONGEST:
        raise UserError(f"Allow from {SHORTEST} to {LONGEST} minutes.")
    return minutes


@writes(Role.STUDENT, slow=True)
def start_placement(tx: Tx, topic_ids: Sequence[str]) -> int:
    exercises = setting.placement(_chosen(tx, topic_ids), learners.withheld(tx))
    marks = {exercise: len(exercise.parts) for exercise in exercises}
    return _start(tx, Kind.PLACEMENT, marks, PLACEMENT_MINUTES_EACH * len(exercises))


@writes(Role.STUDENT, slow=True)
def start_mock(tx: Tx, topic_ids: Sequence[str], count: int | None, minutes: int | None) -> int:
    if count is None or not 1 <= count <= MOST_QUESTIONS:
        raise UserError(f"Ask for 1 to {MOST_QUESTIONS} questions.")
    rng = np.random.default_rng(new_seed())
    ladders = _chosen(tx, topic_ids) if topic_ids else list(learners.open_ladders(tx).values())
    exercises = setting.mock(ladders, learners.withheld(tx), count, rng)
    marks = {exercise: len(exercise.parts) for exercise in exercises}
    return _start(tx, Kind.MOCK, marks, _checked_minutes(minutes))


def written_papers(caller: Caller) -> dict[Unit, dict[Exercise, int]]:
    """For each open unit that is examined in writing, its questions and their marks."""
    written = caller.course.written
    return {
        unit: {written[id]: out_of(written[id]) for id in unit.exam.questions if id in written}
        for unit in caller.course.units.values()
        if unit.exam and unit.exam.questions and terms.shows_unit(caller, unit.id)
    }


@writes(Role.STUDENT)
def start_written(tx: Tx, unit_id: str, minutes: int | None) -> int:
    marks = next((marks for unit, marks in written_papers(tx).items() if unit.id == unit_id), None)
    if not marks:
        raise NotFoundError("That part of the course has no written paper.")
    if not learners.withheld(tx).isdisjoint(question.id for question in marks):
        raise UserError("One of its questions is in an open assignment. Sit it once that closes.")
    return _start(tx, Kind.WRITTEN, marks, _checked_minutes(minutes))


def _start(tx: Tx, kind: Kind, marks: Mapping[Exercise, int], minutes: int) -> int:
    """Return the new paper's id. One runs at a time, so a repeated post gets the same one."""
    terms.check_no_quiz(tx)
    if tx.user.dropped:
        raise ForbiddenError("You are no longer enrolled, so you cannot start a paper.")
    if earlier := unfinished(tx):
        if earlier.runs(tx.now):
            return earlier.id
        _finish(tx, earlier)
    if not marks:
        raise UserError("Those topics have no questions that can be set now. Tick others.")
    paper_id: int = tx.sql.insert(
        papers,
        user_id=tx.user.id,
        kind=kind.value,
        started_at=tx.now,
        ends_at=tx.now + timedelta(minutes=minutes),
        marks={exercise.id: worth for exercise, worth in marks.items()},
    )
    for exercise in marks:
        begin_fresh(tx, exercise, f"{_PREFIX}{paper_id}")
    return paper_id


def readings_of(work: Work, typed: Mapping[str, str]) -> dict[str, str]:
    """How each part's text is being read, as Markdown. It says nothing of being right."""
    return {part: preview(work.exercise, part, typed.get(part, "")) for part in work.exercise.parts}


@dataclass(frozen=True, slots=True)
class Saved:
    """One question, as a page sent it."""

    sent: Typed
    # Whether another page has given it answers that this one does not show.
    differs: bool
    # Empty if the page had not changed it.
    readings: dict[str, str]


# Both by variant.
Forms = Mapping[int, Form]
Bases = Mapping[int, Typed]


def _keep(tx: Tx, paper: Paper, forms: Forms, bases: Bases) -> dict[int, Saved]:
    works = [work for work in questions_of(tx, paper) if work.id in forms]
    stored, found = drafting.saved(tx, works), {}
    for work in works:
        sent, base = read_form(work.exercise, work.variant, forms[work.id]), bases.get(work.id)
        if sent == base:
            found[work.id] = Saved(sent, sent != stored.get(work.id, {}), {})
        else:
            kept = drafting.keep(tx, work, sent, base)
            found[work.id] = Saved(sent, sent != kept, readings_of(work, sent))
    return found


@writes(Role.STUDENT)
def save(tx: Tx, paper_id: int, forms: Forms, bases: Bases) -> dict[int, Saved] | None:
    """None means that the paper is over, and nothing was kept."""
    paper = own(tx, paper_id)
    return _keep(tx, paper, forms, bases) if paper.runs(tx.now) else None


@writes(Role.STUDENT, slow=True)
def hand_in(tx: Tx, paper_id: int, forms: Forms, bases: Bases) -> bool:
    """Return whether it was in time. Otherwise the answers saved before the end are marked.

    On a paper that is already handed in, this marks any answer that was held back then.
    """
    paper = own(tx, paper_id)
    if paper.runs(tx.now):
        _keep(tx, paper, forms, bases)
    _finish(tx, paper)
    return tx.now < paper.ends_at


def readable_marks(work: Work, typed: Mapping[str, str]) -> dict[str, Mark]:
    marks = mark(work.exercise, work.variant, typed)
    return {part: given for part, given in marks.items() if given.verdict != "unreadable"}


def is_held_back(work: Work, typed: Mapping[str, str]) -> bool:
    """On a finished paper: answered, but not marked, as it was part of an assignment then."""
    return bool(typed and work.untouched and readable_marks(work, typed))


@reads(Role.STUDENT)
def ready_to_mark(tx: Tx) -> set[int]:
    """The caller's finished papers with an answer that was held back, and need be no longer."""
    finished = {paper.context: paper.id for paper in all_of(tx, tx.user.id) if paper.handed_in_at}
    drafted = exists().where(drafts.c.variant_id == variants.c.id)
    own_drafts = (variants.c.user_id == tx.user.id, variants.c.context.in_(finished), drafted)
    if not (finished and (works := list(history.matching(tx, *own_drafts)))):
        return set()
    withheld, saved = learners.withheld(tx), drafting.saved(tx, works)
    return {
        finished[work.context]
        for work in works
        if work.item_id not in withheld and is_held_back(work, saved[work.id])
    }


def _finish(tx: Tx, paper: Paper) -> None:
    withheld = learners.withheld(tx)
    tx = replace(tx, now=paper.handed_in_at or min(tx.now, paper.ends_at))
    works = [work for work in questions_of(tx, paper) if work.untouched]
    saved = drafting.saved(tx, works)
    for work in works:
        if work.item_id in withheld and not work.exercise.written:
            continue  # It was assigned while the paper ran, and a verdict would help with that.
        typed = saved.get(work.id, {})
        if marks := readable_marks(work, typed):
            derived.submit(tx, work, typed, marks)
            drafting.discard(tx, work)
        elif not (work.exercise.randomised or work.item_id in withheld):
            history.open_solution(tx, work)  # The report shows it, so it is no longer unseen.
    tx.sql.run(papers.update().filter_by(id=paper.id), handed_in_at=tx.now)
