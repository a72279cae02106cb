"""How is the room doing right now? It names nobody, so it can go on the projector."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import timedelta

from sqlalchemy import select

from app.db.tables.people import accounts
from app.db.tables.work import grades, submissions, variants
from app.services.dashboards.scope import Scope
from app.services.people import Role
from app.services.use_case import Tx, reads

NEWEST_ANSWERS = 4000


@dataclass
class Pulse:
    """One exercise. The sets hold students' ids."""

    trying: set[int] = field(default_factory=set)
    solved: set[int] = field(default_factory=set)
    slipped: defaultdict[str, set[int]] = field(default_factory=lambda: defaultdict(set))

    @property
    def commonest_slips(self) -> list[tuple[str, int]]:
        return Counter({name: len(who) for name, who in self.slipped.items()}).most_common(3)


@reads(Role.ASSISTANT, slow=True)
def pulses(tx: Tx, scope: Scope, minutes: int) -> list[tuple[str, Pulse]]:
    """The exercises answered in the last minutes, the busiest first."""
    recent = (
        select(submissions.c.id, submissions.c.variant_id)
        .where(submissions.c.at > tx.now - timedelta(minutes=minutes))
        .order_by(submissions.c.at.desc())
        .limit(NEWEST_ANSWERS)
        .subquery()
    )
    query = (
        select(variants.c.item_id, variants.c.user_id, grades.c.marks, grades.c.score)
        .select_from(recent)
        .join(variants, variants.c.id == recent.c.variant_id)
        .join(grades, grades.c.submission_id == recent.c.id)
        .join(accounts, accounts.c.id == variants.c.user_id)
        .where(scope.students(tx))
    )
    found: defaultdict[str, Pulse] = defaultdict(Pulse)
    for item_id, user_id, marks, score in tx.sql.all(query):
        pulse = found[item_id]
        pulse.trying.add(user_id)
        if score >= 1:
            pulse.solved.add(user_id)
        for given in marks.values():
            for name in given["diagnosis"] if given["verdict"] == "wrong" else ():
                pulse.slipped[name].add(user_id)
    return sorted(found.items(), key=lambda entry: (-len(entry[1].trying), entry[0]))
