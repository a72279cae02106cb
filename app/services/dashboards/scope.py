"""The section and the days that a dashboard is about."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from sqlalchemy import ColumnElement, Table, true

from app.errors import NotFoundError, UserError
from app.services import accounts, times
from app.services.people import Role, students_of
from app.services.use_case import Tx, reads


@dataclass(frozen=True)
class Scope:
    section: str
    since: date
    until: date
    # Those that the caller could choose.
    sections: list[str]

    @property
    def query(self) -> dict[str, str]:
        """For a link that keeps this scope."""
        return {"section": self.section, "since": str(self.since), "until": str(self.until)}

    def students(self, tx: Tx) -> ColumnElement[bool]:
        return students_of(tx.user, self.section)

    def days(self, table: Table) -> ColumnElement[bool]:
        return table.c.day.between(self.since, self.until)

    def totals(self, tx: Tx, table: Table) -> ColumnElement[bool]:
        """The rows in scope, of a table of totals by day and section."""
        sections = [self.section] if self.section else tx.user.only_sections
        return self.days(table) & (table.c.section.in_(sections) if sections else true())

    def moments(self, tx: Tx) -> tuple[datetime, datetime]:
        """The first moment in scope, and the first after it."""
        first, after = (
            times.from_wall(datetime.combine(day, time()), tx.info.zone)
            for day in (self.since, self.until + timedelta(days=1))
        )
        return first, after


@reads(Role.ASSISTANT)
def choose(tx: Tx, section: str, since: date | None, until: date | None, days: int) -> Scope:
    """Without dates, the last so many days."""
    sections = accounts.sections(tx)
    if section and section not in sections:
        raise NotFoundError(f"There is no section “{section}” among those you can see.")
    if any(day and not 2000 <= day.year <= 2200 for day in (since, until)):
        raise UserError("Give dates between the years 2000 and 2200.")
    until = until or tx.info.day_of(tx.now)
    since = since or until - timedelta(days=days - 1)
    if since > until:
        raise UserError("The first day comes after the last. Swap the two dates.")
    return Scope(section, since, until, sections)
