"""Who is asking, and what their role lets them see."""

from dataclasses import dataclass, fields
from enum import StrEnum

from sqlalchemy import ColumnElement, true

from app.db.sql import AnyRow
from app.db.tables.people import accounts


class Role(StrEnum):
    """Each may do all that the ones before it may."""

    VISITOR = "visitor"
    STUDENT = "student"
    ASSISTANT = "assistant"
    INSTRUCTOR = "instructor"


_RANK = {role: rank for rank, role in enumerate(Role)}


@dataclass(frozen=True, slots=True)
class User:
    id: int
    username: str
    name: str
    role: Role
    section: str | None = None
    assists: tuple[str, ...] = ()
    dropped: bool = False
    # Staff who have chosen to see the course as a student does.
    previewing: bool = False

    @classmethod
    def from_row(cls, row: AnyRow) -> "User":
        """The row must begin with USER_COLUMNS."""
        id, username, name, role, section, assists, dropped = row[: len(USER_COLUMNS)]
        return cls(id, username, name, Role(role), section, tuple(assists), dropped)

    def is_at_least(self, role: Role) -> bool:
        return _RANK[self.role] >= _RANK[role]

    @property
    def is_staff(self) -> bool:
        return self.is_at_least(Role.ASSISTANT)

    @property
    def is_instructor(self) -> bool:
        return self.role is Role.INSTRUCTOR

    @property
    def only_sections(self) -> tuple[str, ...]:
        """The sections that a member of staff is limited to; none means no limit."""
        return () if self.is_instructor else self.assists

    def may_see(self, other: "User") -> bool:
        if other.id == self.id or self.is_instructor:
            return True
        in_reach = not self.only_sections or other.section in self.only_sections
        return self.is_staff and not other.is_staff and in_reach


USER_COLUMNS = [accounts.c[field.name] for field in fields(User) if field.name in accounts.c]
VISITOR = User(0, "", "", Role.VISITOR)
# Whoever runs a command can read the data directory anyway.
HOST = User(0, "command line", "The command line", Role.INSTRUCTOR)

IS_ENROLLED = (accounts.c.role == Role.STUDENT.value) & ~accounts.c.dropped


def students_of(staff: User, section: str | None = None) -> ColumnElement[bool]:
    """A condition on `accounts`: the enrolled students whom a member of staff may see."""
    in_reach = accounts.c.section.in_(staff.only_sections) if staff.only_sections else true()
    return IS_ENROLLED & in_reach & (accounts.c.section == section if section else true())
