"""A student's record: best scores, and the list of past attempts."""

from dataclasses import dataclass

from sqlalchemy import Select, bindparam, exists, func, select

from app.db.tables.work import progress, submissions, variants
from app.exercises import Exercise, Topic
from app.mastery.learner import Ladder
from app.services import work as history
from app.services.people import Role
from app.services.use_case import Tx, reads
from app.services.work import Work

PAGE = 25

_BEST = (
    select(progress.c.item_id, func.max(progress.c.score))
    .where(progress.c.user_id == bindparam("user_id"))
    .group_by(progress.c.item_id)
)


@dataclass(frozen=True, slots=True)
class Rung:
    level: int
    exercises: list[Exercise]
    solved: int


class Scores(dict[str, float]):
    """The best score, 0 to 1, on each item that has been tried."""

    def rungs(self, topic: Topic) -> list[Rung]:
        return [
            Rung(level, exercises, sum(self.get(each.id, 0) >= 1 for each in exercises))
            for level, exercises in Ladder.of(topic).rungs.items()
        ]


def scores_of(tx: Tx, user_id: int) -> Scores:
    return Scores(tx.sql.pairs(_BEST, user_id=user_id))


@reads(Role.STUDENT)
def own_scores(tx: Tx) -> Scores:
    return scores_of(tx, tx.user.id)


@dataclass(frozen=True)
class Attempts:
    works: list[Work]
    # Pass this as `before` for the next page.
    older: int | None


def page_of(tx: Tx, variant_ids: Select[int], before: int | None) -> Attempts:
    """The newest of the variants that a query finds."""
    column = variant_ids.selected_columns[0]
    query = variant_ids.where(column < before) if before else variant_ids
    ids = tx.sql.run(query.order_by(column.desc()).limit(PAGE + 1)).scalars().all()
    works = list(history.matching(tx, variants.c.id.in_(ids[:PAGE])))
    return Attempts(works[::-1], ids[PAGE - 1] if len(ids) > PAGE else None)


def attempts_of(tx: Tx, user_id: int, item_id: str | None, before: int | None) -> Attempts:
    answered = exists().where(submissions.c.variant_id == variants.c.id)
    ids = select(variants.c.id).where(variants.c.user_id == user_id, answered)
    return page_of(tx, ids.where(variants.c.item_id == item_id) if item_id else ids, before)


@reads(Role.STUDENT)
def own_attempts(tx: Tx, item_id: str | None = None, before: int | None = None) -> Attempts:
    return attempts_of(tx, tx.user.id, item_id, before)
