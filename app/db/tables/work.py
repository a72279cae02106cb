"""What students saw, typed and were given for it. None of that is ever overwritten."""

from datetime import datetime
from typing import Any

from sqlalchemy import Index, UniqueConstraint
from sqlmodel import Field, SQLModel

from app.db.columns import json_field, owned_by, table_of


class Revision(SQLModel, table=True):
    hash: str = Field(primary_key=True)
    item_id: str
    snapshot: str
    created_at: datetime


class Variant(SQLModel, table=True):
    __table_args__ = (Index(None, "user_id", "item_id", "context", "id"),)

    id: int = Field(primary_key=True)
    user_id: int = owned_by("account.id", index=True)
    item_id: str = Field(index=True)
    context: str
    origin: str
    revision: str = Field(foreign_key="revision.hash")
    seed: int
    given: dict[str, Any] = json_field()
    answers: dict[str, Any] = json_field()
    created_at: datetime
    # Set by a regrade: what now marks this variant, in place of `revision` and `answers`.
    key_revision: str | None = Field(default=None, foreign_key="revision.hash")
    key_answers: dict[str, Any] | None = json_field(nullable=True)


class Submission(SQLModel, table=True):
    __table_args__ = (UniqueConstraint("variant_id", "number"),)

    id: int = Field(primary_key=True)
    variant_id: int = owned_by("variant.id")
    # The form says which number it will be, so a repeated post counts once.
    number: int
    typed: dict[str, str] = json_field()
    at: datetime = Field(index=True)


class Grade(SQLModel, table=True):
    """A submission's newest grade is the one that counts."""

    id: int = Field(primary_key=True)
    submission_id: int = owned_by("submission.id", index=True)
    revision: str = Field(foreign_key="revision.hash")
    grader_id: int | None = Field(
        default=None, foreign_key="account.id", ondelete="SET NULL", index=True
    )
    marks: dict[str, Any] = json_field()
    # The variant's score, 0 to 1, once this submission is counted.
    score: float
    at: datetime


class Event(SQLModel, table=True):
    """A hint or solution opened, a card reviewed, a change by staff."""

    __table_args__ = (Index(None, "kind", "id"),)

    id: int = Field(primary_key=True)
    kind: str
    # Whom it concerns, which for a change by staff is not who made it.
    user_id: int | None = owned_by("account.id", default=None, index=True)
    variant_id: int | None = owned_by("variant.id", default=None, index=True)
    detail: dict[str, Any] = json_field(default_factory=dict)
    at: datetime


class Draft(SQLModel, table=True):
    variant_id: int = owned_by("variant.id", primary_key=True)
    typed: dict[str, str] = json_field()
    at: datetime


class Progress(SQLModel, table=True):
    """Derived from the tables above."""

    user_id: int = owned_by("account.id", primary_key=True)
    context: str = Field(primary_key=True)
    item_id: str = Field(primary_key=True)
    score: float
    submissions: int
    right_first_time: bool
    last_at: datetime
    # [Unix time, score] at each rise, so that a deadline can move without a new reading of history.
    gains: list[list[float]] = json_field()


revisions = table_of(Revision)
variants = table_of(Variant)
submissions = table_of(Submission)
grades = table_of(Grade)
events = table_of(Event)
drafts = table_of(Draft)
progress = table_of(Progress)
