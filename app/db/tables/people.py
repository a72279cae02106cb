"""The course's own settings, its people and their log-ins."""

from datetime import date, datetime

from sqlmodel import Field, SQLModel

from app.db.columns import json_field, owned_by, table_of


class CourseInfo(SQLModel, table=True):
    """Always one row."""

    __tablename__ = "course_info"

    id: int = Field(primary_key=True)
    title: str
    time_zone: str
    join_code: str | None = None
    setup_token_hash: str | None = None
    simulated: bool = False
    exam_date: date | None = None
    # Unit id to the ISO time before which students do not see it.
    unit_opens: dict[str, str] = json_field(default_factory=dict)


class Account(SQLModel, table=True):
    id: int = Field(primary_key=True)
    username: str = Field(unique=True)
    name: str
    email: str | None = None
    student_id: str | None = None
    section: str | None = None
    role: str = "student"
    # The sections that an assistant may see; none listed means all.
    assists: list[str] = json_field(default_factory=list)
    password_hash: str | None = None
    dropped: bool = False
    on_roster: bool = False
    # Ids that a gradebook exported and wants back, such as Canvas's own.
    lms_ids: dict[str, str] = json_field(default_factory=dict)
    created_at: datetime


class Login(SQLModel, table=True):
    token_hash: str = Field(primary_key=True)
    user_id: int = owned_by("account.id", index=True)
    expires_at: datetime
    as_student: bool = False


course_info = table_of(CourseInfo)
accounts = table_of(Account)
logins = table_of(Login)
