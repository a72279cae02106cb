"""What a written answer has beyond the tables that every item shares."""

from datetime import datetime

from sqlmodel import Field, SQLModel

from app.db.columns import json_field, owned_by, table_of


class Photo(SQLModel, table=True):
    """In the database, so that backups hold it and erasing its student removes it."""

    variant_id: int = owned_by("variant.id", primary_key=True)
    jpeg: bytes
    at: datetime


class SelfMark(SQLModel, table=True):
    """Kept apart from grades, so that it cannot count for credit."""

    __tablename__ = "self_mark"

    variant_id: int = owned_by("variant.id", primary_key=True)
    # The rubric's points that were awarded, from 0.
    points: list[int] = json_field()
    at: datetime


class WrittenAnswer(SQLModel, table=True):
    """The marking queue, derived from the history."""

    __tablename__ = "written_answer"

    variant_id: int = owned_by("variant.id", primary_key=True)
    handed_in_at: datetime
    out_of: int
    # None until staff have marked it.
    marks: int | None = Field(default=None)


photos = table_of(Photo)
self_marks = table_of(SelfMark)
written_answers = table_of(WrittenAnswer)
