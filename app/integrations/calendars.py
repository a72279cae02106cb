"""Deadlines as an iCalendar feed."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from icalendar import Calendar, Event


@dataclass(frozen=True)
class Deadline:
    title: str
    at: datetime
    url: str


def feed(name: str, deadlines: Iterable[Deadline], now: datetime) -> bytes:
    calendar = Calendar()
    calendar.add("prodid", "-//qtutor//deadlines//EN")
    calendar.add("version", "2.0")
    calendar.add("x-wr-calname", name)
    for deadline in deadlines:
        event = Event()
        # The address never changes, so a moved deadline replaces its old entry.
        event.add("uid", deadline.url)
        event.add("url", deadline.url)
        event.add("summary", f"Due: {deadline.title}")
        event.add("dtstart", deadline.at)
        event.add("dtstamp", now)
        calendar.add_component(event)
    return calendar.to_ical()
