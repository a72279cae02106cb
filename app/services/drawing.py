"""Choosing a student's new numbers."""

import secrets
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from sqlalchemy import bindparam, select

from app.db.tables.work import variants
from app.errors import UserError
from app.exercises import Exercise, Variant, classic, draw
from app.services import coursework
from app.services import work as history
from app.services.use_case import Tx
from app.services.work import Work

Given = Mapping[str, Any]

# Enough to find other numbers where there are only two sets.
MOST_DRAWS = 30

_HAD = select(variants.c.given).filter_by(
    user_id=bindparam("user_id"), item_id=bindparam("item_id")
)
_HAD_LAST = _HAD.order_by(variants.c.id.desc()).limit(1)
_HAD_FOR_CREDIT = _HAD.where(variants.c.context.like(f"{coursework.PREFIX}%"))


def new_seed() -> int:
    """Unguessable, or a student could find their answers with `qtutor try --seed`."""
    return secrets.randbits(31)


def begin_fresh(tx: Tx, exercise: Exercise, context: str, provoke: str | None = None) -> Work:
    """Draw the caller new numbers; with `provoke`, if possible ones on which that mistake shows.

    An assignment's numbers are kept apart from any whose solution they can open in practice.
    """
    variant = None
    if exercise.randomised:
        whose = {"user_id": tx.user.id, "item_id": exercise.id}
        for_credit = coursework.assignment_of(context) is not None
        taken = [row.given for row in tx.sql.all(_HAD if for_credit else _HAD_FOR_CREDIT, **whose)]
        if for_credit and exercise.classic:
            taken.append(classic(exercise).given)
        last = tx.sql.scalar(_HAD_LAST, **whose)
        if provoke in exercise.mistake_names:
            with suppress(UserError):  # Some mistakes show on no numbers that can be drawn.
                variant = _other_than(taken, last, exercise, provoke)
        variant = variant or _other_than(taken, last, exercise)
    return history.begin(tx, exercise, variant or draw(exercise, new_seed()), context)


def _other_than(
    taken: Sequence[Given], last: Given | None, exercise: Exercise, provoke: str | None = None
) -> Variant | None:
    """Numbers that are not taken. They are the last ones again only where no others turn up."""
    found = None
    for _ in range(MOST_DRAWS):
        variant = draw(exercise, new_seed(), provoke=provoke)
        if variant.given not in taken:
            found = variant
            if variant.given != last:
                break
    return found
