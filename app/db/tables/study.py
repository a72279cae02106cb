"""Studying for oneself: mastery, revision cards, papers and the day of the exam."""

from datetime import date, datetime

from sqlmodel import Field, SQLModel

from app.db.columns import json_field, owned_by, table_of


class Mastery(SQLModel, table=True):
    """Derived from the history: one student in one topic."""

    user_id: int = owned_by("account.id", primary_key=True)
    topic_id: str = Field(primary_key=True)
    # The initial of each level's stage, so that the class's view need not read `record`.
    stages: str
    # An app.mastery.record.TopicRecord, as JSON.
    record: str


class StaleMastery(SQLModel, table=True):
    """Marks have changed, and the student's record in the topic has yet to follow."""

    __tablename__ = "stale_mastery"

    user_id: int = owned_by("account.id", primary_key=True)
    topic_id: str = Field(primary_key=True)


class CardMemory(SQLModel, table=True):
    __tablename__ = "card_memory"

    user_id: int = owned_by("account.id", primary_key=True)
    card: str = Field(primary_key=True)
    stability: float
    difficulty: float
    reviewed: date
    due: date
    # Forgotten cards come round in the order that they were seen.
    at: datetime


class ExamDay(SQLModel, table=True):
    """A student's own date, in place of the course's."""

    __tablename__ = "exam_day"

    user_id: int = owned_by("account.id", primary_key=True)
    day: date


class Paper(SQLModel, table=True):
    """A placement quiz or mock exam. Its questions are the variants in its context."""

    __table_args__ = ({"sqlite_autoincrement": True},)

    id: int = Field(primary_key=True)
    user_id: int = owned_by("account.id", index=True)
    kind: str
    started_at: datetime
    ends_at: datetime
    handed_in_at: datetime | None = None
    # What each item is worth.
    marks: dict[str, int] = json_field()


mastery = table_of(Mastery)
stale_mastery = table_of(StaleMastery)
card_memories = table_of(CardMemory)
exam_days = table_of(ExamDay)
papers = table_of(Paper)
