"""What should I reteach?"""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import chain

from markupsafe import Markup
from sqlalchemy import Select, bindparam, func, select

from app.db.tables.people import accounts
from app.db.tables.totals import daily_slips, slips
from app.db.tables.work import variants
from app.errors import NotFoundError
from app.exercises import answer_html, fields, question_html, typed_html
from app.grading.slips import UNEXPLAINED, labels_of, unexplained
from app.services import work as history
from app.services.dashboards.scope import Scope
from app.services.people import Role
from app.services.use_case import Tx, reads
from app.services.work import Work

EXAMPLES_TO_CHOOSE_FROM = 8


@dataclass(frozen=True)
class Example:
    """One student's wrong answer, with nothing that says whose."""

    work: Work
    asked: Markup
    typed: Markup
    right: Markup
    feedback: str

    @property
    def question(self) -> Markup:
        return question_html(self.work.exercise, self.work.variant)


@dataclass(frozen=True)
class Misconception:
    name: str
    times: int
    # Times by exercise, the commonest first.
    where: list[tuple[str, int]]
    example: Example | None = None


@dataclass(frozen=True)
class Unexplained:
    label: str
    item_id: str
    part: str
    description: str
    times: int


def _counted(tx: Tx, scope: Scope) -> Select[str, str, int]:
    d = daily_slips.c
    return (
        select(d.label, d.item_id, func.sum(d.times).label("times"))
        .where(scope.totals(tx, daily_slips))
        .group_by(d.label, d.item_id)
    )


def _ranked(tx: Tx, counted: Select[str, str, int], most: int) -> list[Misconception]:
    by_name: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for name, item_id, times in tx.sql.all(counted):
        by_name[name][item_id] = times
    ranked = sorted(by_name.items(), key=lambda entry: (-entry[1].total(), entry[0]))[:most]
    return [Misconception(name, where.total(), where.most_common()) for name, where in ranked]


@reads(Role.ASSISTANT, slow=True)
def commonest(tx: Tx, scope: Scope, most: int, *, examples: bool) -> list[Misconception]:
    named = _counted(tx, scope).where(~daily_slips.c.label.startswith(UNEXPLAINED))
    ranked = _ranked(tx, named, most)
    return _with_examples(tx, scope, ranked) if examples else ranked


@reads(Role.ASSISTANT, slow=True)
def one(tx: Tx, scope: Scope, name: str) -> Misconception:
    found = _ranked(tx, _counted(tx, scope).where(daily_slips.c.label == name), 1)
    if not found:
        raise NotFoundError("Nobody made that mistake in these days. Choose other dates.")
    return _with_examples(tx, scope, found)[0]


@reads(Role.ASSISTANT, slow=True)
def commonest_unexplained(tx: Tx, scope: Scope, most: int) -> list[Unexplained]:
    counted = _counted(tx, scope).where(daily_slips.c.label.startswith(UNEXPLAINED))
    ranked = counted.order_by(counted.selected_columns.times.desc(), daily_slips.c.label)
    return [
        Unexplained(label, item_id, *unexplained(label), times)
        for label, item_id, times in tx.sql.all(ranked.limit(most))
    ]


def _slipped(tx: Tx, scope: Scope) -> Select[int]:
    return (
        select(slips.c.variant_id)
        .select_from(slips.join(variants).join(accounts))
        .where(scope.days(slips), scope.students(tx))
    )


def variants_with(tx: Tx, scope: Scope, label: str, item_id: str) -> Select[int]:
    query = _slipped(tx, scope).where(slips.c.label == label)
    return query.where(slips.c.item_id == item_id) if item_id else query


def _with_examples(tx: Tx, scope: Scope, ranked: list[Misconception]) -> list[Misconception]:
    """Each from the exercise where it is commonest, among the most recent answers."""
    recent = (
        _slipped(tx, scope)
        .where(slips.c.label == bindparam("label"), slips.c.item_id == bindparam("item_id"))
        .order_by(slips.c.day.desc())
        .limit(EXAMPLES_TO_CHOOSE_FROM)
    )
    ids = {
        each.name: tx.sql.run(recent, label=each.name, item_id=each.where[0][0]).scalars().all()
        for each in ranked
    }
    loaded = history.matching(tx, variants.c.id.in_(set(chain.from_iterable(ids.values()))))
    works = {work.id: work for work in loaded}
    return [
        replace(each, example=_example(each.name, [works[id] for id in ids[each.name]]))
        for each in ranked
    ]


def _example(name: str, works: list[Work]) -> Example | None:
    """If there is one, an answer that only this mistake explains."""
    found = [
        (work, attempt, part)
        for work in works
        for attempt in work.tries
        if (part := labels_of(work.variant, attempt).get(name))
    ]
    if not found:
        return None
    # Practice is preferred, since projecting an assignment's variant would give away its answer.
    work, attempt, part = min(
        found,
        key=lambda each: (
            each[0].context != history.PRACTICE,
            len(each[1].marks[each[2]].diagnosis),
        ),
    )
    exercise, variant = work.exercise, work.variant
    return Example(
        work,
        next(field.label_html for field in fields(exercise, variant, {}) if field.name == part),
        typed_html(exercise, variant, part, attempt.typed[part]),
        answer_html(exercise, variant, part),
        attempt.marks[part].feedback,
    )
