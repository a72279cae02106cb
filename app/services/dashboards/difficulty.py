"""Which exercise is too hard, or badly worded?"""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Float, Integer, cast, func, select

from app.db.tables.people import accounts
from app.db.tables.totals import daily_items, daily_students
from app.db.tables.work import progress
from app.services.dashboards.scope import Scope
from app.services.people import Role
from app.services.use_case import Tx, reads

# Kelley's share: the top and bottom 27% of a class tell items apart best.
GROUP_SHARE = 0.27
MOST_IN_GROUP = 100
FEWEST_IN_GROUP = 5


@dataclass(frozen=True)
class Difficulty:
    item_id: str
    begun: int
    right_first_time: int
    submissions: int

    @property
    def first_try_rate(self) -> float:
        return self.right_first_time / self.begun

    @property
    def tries_each(self) -> float:
        return self.submissions / self.begun

    @property
    def shrunk_rate(self) -> float:
        """Drawn toward a half, so that one unlucky try does not top the list."""
        return (self.right_first_time + 2) / (self.begun + 4)


@reads(Role.ASSISTANT, slow=True)
def hardest_first(tx: Tx, scope: Scope) -> list[Difficulty]:
    d = daily_items.c
    query = (
        select(d.item_id, *map(func.sum, (d.begun, d.right_first_time, d.submissions)))
        .where(scope.totals(tx, daily_items))
        .group_by(d.item_id)
        .having(func.sum(d.begun) > 0)
    )
    found = [Difficulty(*row) for row in tx.sql.all(query)]
    return sorted(found, key=lambda each: (each.shrunk_rate, each.item_id))


@reads(Role.ASSISTANT, slow=True)
def discrimination(tx: Tx, scope: Scope) -> dict[str, float]:
    """How much likelier the strongest students are than the weakest to be right at first sight."""
    d = daily_students.c
    ranked = (
        select(d.user_id)
        .join_from(daily_students, accounts)
        .where(scope.days(daily_students), scope.students(tx))
        .group_by(d.user_id)
        .having(func.sum(d.begun) > 0)
        .order_by(cast(func.sum(d.right_first_time), Float) / func.sum(d.begun), d.user_id)
    )
    students = tx.sql.run(ranked).scalars().all()
    size = round(len(students) * GROUP_SHARE)
    if size < FEWEST_IN_GROUP:
        return {}
    stride = -(-size // MOST_IN_GROUP)
    weak = _first_try_rates(tx, students[:size:stride])
    strong = _first_try_rates(tx, students[-size::stride])
    return {item_id: strong[item_id] - weak[item_id] for item_id in strong.keys() & weak.keys()}


def _first_try_rates(tx: Tx, user_ids: Sequence[int]) -> dict[str, float]:
    rate = cast(func.avg(cast(progress.c.right_first_time, Integer)), Float)
    return tx.sql.pairs(
        select(progress.c.item_id, rate)
        .where(progress.c.user_id.in_(user_ids))
        .group_by(progress.c.item_id)
        .having(func.count() >= FEWEST_IN_GROUP)
    )
