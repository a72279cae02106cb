"""Daily totals of students' work, derived so that dashboards never read the whole history."""

from datetime import date

from sqlalchemy import Index
from sqlmodel import Field, SQLModel

from app.db.columns import owned_by, table_of

# Stored in key order, so that a range of days is one run of pages.
_CLUSTERED = {"sqlite_with_rowid": False}


class _Tries(SQLModel):
    submissions: int
    # Variants given their first try, and those of them with no part wrong.
    begun: int
    right_first_time: int


class DailyItem(_Tries, table=True):
    __tablename__ = "daily_item"
    __table_args__ = (_CLUSTERED,)

    day: date = Field(primary_key=True)
    section: str = Field(primary_key=True)
    item_id: str = Field(primary_key=True)


class DailyStudent(_Tries, table=True):
    __tablename__ = "daily_student"
    __table_args__ = (Index(None, "user_id", "day"), _CLUSTERED)

    day: date = Field(primary_key=True)
    user_id: int = owned_by("account.id", primary_key=True)


class DailySlip(SQLModel, table=True):
    __tablename__ = "daily_slip"
    __table_args__ = (_CLUSTERED,)

    day: date = Field(primary_key=True)
    label: str = Field(primary_key=True)
    item_id: str = Field(primary_key=True)
    section: str = Field(primary_key=True)
    times: int


class Slip(SQLModel, table=True):
    """One kind of wrong answer on one variant: the way from a total to the attempts behind it."""

    __table_args__ = (Index(None, "label", "item_id", "day"), _CLUSTERED)

    variant_id: int = owned_by("variant.id", primary_key=True)
    label: str = Field(primary_key=True)
    item_id: str
    day: date


daily_items = table_of(DailyItem)
daily_students = table_of(DailyStudent)
daily_slips = table_of(DailySlip)
slips = table_of(Slip)
