"""Times as people give and read them: on the wall clock of the course's time zone."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from app.errors import UserError


def parse_wall(text: str, what: str) -> datetime:
    """The value of a date-and-time field, with no zone."""
    try:
        wall = datetime.fromisoformat(text.strip())
    except ValueError:
        wall = None
    if wall is None or wall.tzinfo or not 2000 <= wall.year <= 2200:
        raise UserError(f"Give {what} as a date and a time, such as 2027-02-22 23:59.")
    return wall


def from_wall(wall: datetime, zone: ZoneInfo) -> datetime:
    """Where clocks change, take the later reading, so that no student loses time.

    A time that occurs twice is its second occurrence; one that is skipped moves forward.
    """
    return max(wall.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1))


def to_wall(moment: datetime, zone: ZoneInfo) -> datetime:
    return moment.astimezone(zone).replace(tzinfo=None)


def clock_change_note(wall: datetime, zone: ZoneInfo) -> str | None:
    """What to tell someone who gave a time that is skipped or repeated."""
    first, second = (wall.replace(tzinfo=zone, fold=fold).utcoffset() for fold in (0, 1))
    if first == second:
        return None
    moment = from_wall(wall, zone)
    trouble = "occurs twice" if to_wall(moment, zone) == wall else "does not exist"
    return f"{wall:%H:%M} {trouble} that night, as the clocks change: {show(moment, zone)} is used."


def days_later(moment: datetime, days: int, zone: ZoneInfo) -> datetime:
    """The same time on the wall, even if the clocks change in between."""
    return from_wall(to_wall(moment, zone) + timedelta(days=days), zone)


def show(moment: datetime, zone: ZoneInfo) -> str:
    local = moment.astimezone(zone)
    return f"{local:%a} {local.day} {local:%b %Y, %H:%M %Z}"
