"""Work for credit: what is set, who has longer, and what staff put right."""

from datetime import datetime
from typing import Any

from sqlmodel import Field, SQLModel

from app.db.columns import json_field, owned_by, table_of


class Assignment(SQLModel, table=True):
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: int = Field(primary_key=True)
    title: str
    opens_at: datetime
    due_at: datetime
    closes_at: datetime
    late_credit: float
    attempts: int | None
    minutes: int | None
    hints: str
    solutions: str
    # In order: the id, title and points of each, and whether it is void.
    items: list[dict[str, Any]] = json_field()


class Extension(SQLModel, table=True):
    """For one student or for one section."""

    id: int = Field(primary_key=True)
    assignment_id: int = owned_by("assignment.id", index=True)
    user_id: int | None = owned_by("account.id", default=None, index=True)
    section: str | None = None
    due_at: datetime | None = None
    extra_minutes: int = 0


class Sitting(SQLModel, table=True):
    """A student's start on a timed quiz."""

    user_id: int = owned_by("account.id", primary_key=True)
    assignment_id: int = owned_by("assignment.id", primary_key=True)
    started_at: datetime
    handed_in_at: datetime | None = None


class Override(SQLModel, table=True):
    """Points set by staff for one item. The audit log holds those it replaced."""

    assignment_id: int = owned_by("assignment.id", primary_key=True)
    user_id: int = owned_by("account.id", primary_key=True, index=True)
    item_id: str = Field(primary_key=True)
    points: float
    reason: str


class Standing(SQLModel, table=True):
    """Derived: a student's points on an assignment that they have begun."""

    assignment_id: int = owned_by("assignment.id", primary_key=True)
    user_id: int = owned_by("account.id", primary_key=True, index=True)
    points: float
    possible: float


class CalendarFeed(SQLModel, table=True):
    """Calendar programs cannot log in, so a feed is found by a secret that shows only deadlines."""

    user_id: int = owned_by("account.id", primary_key=True)
    token: str = Field(unique=True)


assignments = table_of(Assignment)
extensions = table_of(Extension)
sittings = table_of(Sitting)
overrides = table_of(Override)
standings = table_of(Standing)
calendar_feeds = table_of(CalendarFeed)
