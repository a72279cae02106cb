"""The course's own settings, as every page and use case sees them."""

from dataclasses import dataclass, field, fields
from datetime import date, datetime
from zoneinfo import ZoneInfo

from app.db.tables.people import course_info


@dataclass(frozen=True, slots=True)
class Info:
    title: str = "Reinforcement Learning"
    time_zone: str = "UTC"
    simulated: bool = False
    exam_date: date | None = None
    unit_opens: dict[str, str] = field(default_factory=dict)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(self.zone).date()

    def hidden_until(self, unit_id: str, now: datetime) -> datetime | None:
        if unit_id not in self.unit_opens:
            return None
        opens = datetime.fromisoformat(self.unit_opens[unit_id])
        return opens if now < opens else None


INFO_COLUMNS = [course_info.c[field.name] for field in fields(Info)]
