"""Other systems that vouch for people: a learning platform (LTI) and a sign-on provider."""

from datetime import datetime
from typing import Any

from sqlalchemy import UniqueConstraint
from sqlmodel import Field, SQLModel

from app.db.columns import json_field, owned_by, table_of


class Identity(SQLModel, table=True):
    issuer: str = Field(primary_key=True)
    subject: str = Field(primary_key=True)
    user_id: int = owned_by("account.id", index=True)
    # The role last stated by a platform, kept only where its launch made the account.
    stated_role: str | None = None


class Handshake(SQLModel, table=True):
    """A log-in elsewhere that has begun and not yet ended."""

    state: str = Field(primary_key=True)
    nonce: str
    cookie_hash: str
    request: dict[str, Any] = json_field()
    # Both are set once the other system has answered.
    ticket_hash: str | None = Field(default=None, unique=True)
    answer: dict[str, Any] | None = json_field(nullable=True, default=None)
    expires_at: datetime = Field(index=True)


class SignOn(SQLModel, table=True):
    """One row, or none while single sign-on is off."""

    __tablename__ = "sign_on"

    id: int = Field(primary_key=True)
    label: str
    issuer: str
    client_id: str
    client_secret: str
    roster_only: bool
    domains: list[str] = json_field()
    trusts_addresses: bool
    login_claim: str


class LtiTool(SQLModel, table=True):
    """One row, made when the key is first needed."""

    __tablename__ = "lti_tool"

    id: int = Field(primary_key=True)
    secret_key: dict[str, Any] = json_field()
    registration_token: str | None = None
    registration_ends_at: datetime | None = None


class LtiPlatform(SQLModel, table=True):
    """One row, or none while LTI is off."""

    __tablename__ = "lti_platform"

    id: int = Field(primary_key=True)
    issuer: str
    client_id: str
    deployments: list[str] = json_field()
    login_url: str
    token_url: str
    keys_url: str
    token_audience: str
    trusts_details: bool


class LtiCourse(SQLModel, table=True):
    """A course on the platform from which staff have launched. Only a linked one may enter."""

    __tablename__ = "lti_course"
    __table_args__ = (UniqueConstraint("deployment", "context"), {"sqlite_autoincrement": True})

    id: int = Field(primary_key=True)
    deployment: str
    context: str
    title: str
    linked: bool = False
    members_url: str | None = None
    columns_url: str | None = None


class LtiMember(SQLModel, table=True):
    __tablename__ = "lti_member"

    course_id: int = owned_by("lti_course.id", primary_key=True)
    subject: str = Field(primary_key=True)
    user_id: int = owned_by("account.id", index=True)


class LtiColumn(SQLModel, table=True):
    """A column of the platform's gradebook; LTI calls it a line item."""

    __tablename__ = "lti_column"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: int = Field(primary_key=True)
    course_id: int = owned_by("lti_course.id")
    assignment_id: int = owned_by("assignment.id")
    url: str = Field(unique=True)


class LtiScore(SQLModel, table=True):
    """The last score sent to one cell. Wherever it differs from `standing`, a score is due."""

    __tablename__ = "lti_score"

    column_id: int = owned_by("lti_column.id", primary_key=True)
    subject: str = Field(primary_key=True)
    user_id: int = owned_by("account.id", index=True)
    # No points means that the cell was cleared.
    points: float | None
    possible: float | None
    stamp: datetime
    accepted: bool
    failures: int
    next_try_at: datetime
    problem: str | None


identities = table_of(Identity)
handshakes = table_of(Handshake)
sign_ons = table_of(SignOn)
lti_tools = table_of(LtiTool)
lti_platforms = table_of(LtiPlatform)
lti_courses = table_of(LtiCourse)
lti_members = table_of(LtiMember)
lti_columns = table_of(LtiColumn)
lti_scores = table_of(LtiScore)
