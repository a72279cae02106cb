"""Answers that are saved as they are typed, perhaps from two tabs or devices at once.

A page sends its `base` with each save: the answers as it last loaded or saved them. Only what it
has changed since is taken from it, so a page that is out of date undoes nobody's work.
"""

from collections.abc import Mapping, Sequence

from sqlalchemy import select

from app.answers.written import LONGEST
from app.db.sql import Upsert
from app.db.tables.work import drafts
from app.errors import UserError
from app.services.use_case import Tx
from app.services.work import Work

# The text of each part that is filled in.
Typed = dict[str, str]

# Room for the longest answers, twice over with their base, once a form has encoded them.
LARGEST_POST = 2_000_000

_SAVE = Upsert.replacing(drafts)


def saved(tx: Tx, works: Sequence[Work]) -> dict[int, Typed]:
    ids = [work.id for work in works]
    return tx.sql.pairs(
        select(drafts.c.variant_id, drafts.c.typed).where(drafts.c.variant_id.in_(ids))
    )


def keep(tx: Tx, work: Work, typed: Typed, base: Mapping[str, str] | None) -> Typed:
    """Return the draft as it now stands. With no base, `typed` replaces it."""
    if base is not None:
        stored = saved(tx, [work]).get(work.id, {})
        merged = {
            part: _merged(base.get(part, ""), stored.get(part, ""), typed.get(part, ""), work)
            for part in work.exercise.parts
        }
        typed = {part: text for part, text in merged.items() if text}
    if any(len(text) > LONGEST for text in typed.values()):
        raise UserError(f"Keep each answer to {LONGEST:,} characters.")
    tx.sql.run(_SAVE, variant_id=work.id, typed=typed, at=tx.now)
    return typed


def _merged(base: str, stored: str, sent: str, work: Work) -> str:
    """Where both have changed, a short answer is the later one, and prose is both."""
    if sent == base:
        return stored
    if stored in (base, sent) or not work.exercise.written:
        return sent
    theirs, mine = stored.split("\n\n"), sent.split("\n\n")
    old = set(base.split("\n\n"))
    removed, known = old - set(mine), old | set(theirs)
    kept = [paragraph for paragraph in theirs if paragraph not in removed]
    added = [paragraph for paragraph in mine if paragraph not in known]
    return "\n\n".join(kept + added).strip()


def discard(tx: Tx, work: Work) -> None:
    tx.sql.run(drafts.delete().filter_by(variant_id=work.id))
