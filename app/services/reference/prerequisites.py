"""What each topic builds on, and where to draw it."""

import textwrap
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from statistics import fmean

from app.exercises import Topic

BOX_WIDTH, BOX_HEIGHT = 156, 46
_GAP, _ROW, _LANE = 16, 78, 8

Point = tuple[float, float]


def ancestors(topic: Topic, topics: Mapping[str, Topic]) -> set[str]:
    """The ids of all that a topic builds on, directly or not."""
    found: set[str] = set()
    waiting = list(topic.builds_on)
    while waiting:
        name = waiting.pop()
        if name in topics and name not in found:
            found.add(name)
            waiting += topics[name].builds_on
    return found


def nearest(topics: Mapping[str, Topic]) -> dict[str, list[str]]:
    """Each topic's prerequisites, less those implied by another and any that go in a circle."""
    above = {name: ancestors(topic, topics) for name, topic in topics.items()}
    direct = {
        name: [other for other in topic.builds_on if other in topics and name not in above[other]]
        for name, topic in topics.items()
    }
    return {
        name: [
            one
            for one in parents
            if not any(one in above[other] and other not in above[one] for other in parents)
        ]
        for name, parents in direct.items()
    }


@dataclass(frozen=True)
class Box:
    topic: Topic
    # The middle of its top edge.
    x: float
    y: float

    @property
    def lines(self) -> list[str]:
        return textwrap.wrap(self.topic.title, 20, max_lines=2, placeholder="…")


@dataclass(frozen=True)
class Picture:
    """x is measured from the middle."""

    width: float
    height: float
    boxes: list[Box]
    # SVG paths, each from a topic down to one that builds on it.
    arrows: list[str]


def picture(open_topics: Sequence[Topic]) -> Picture:
    topics = {topic.id: topic for topic in open_topics}
    parents = nearest(topics)

    @cache
    def row_of(name: str) -> int:
        return max((row_of(parent) + 1 for parent in parents[name]), default=0)

    # An arrow that skips rows keeps a lane of its own in each, so that it passes behind no box.
    routes = [
        [
            parent,
            *(f"{parent} {name} {row}" for row in range(row_of(parent) + 1, row_of(name))),
            name,
        ]
        for name in topics
        for parent in parents[name]
    ]
    rows: defaultdict[int, dict[str, list[str]]] = defaultdict(dict)
    for name in topics:
        rows[row_of(name)][name] = []
    for route in routes:
        for row, (upper, lower) in enumerate(pairwise(route), row_of(route[0]) + 1):
            rows[row].setdefault(lower, []).append(upper)

    places: dict[str, Point] = {}
    widest = 0
    for row, slots in sorted(rows.items()):
        pull = {slot: fmean([places[up][0] for up in ups] or [0]) for slot, ups in slots.items()}
        widths = {slot: (BOX_WIDTH if slot in topics else _LANE) + _GAP for slot in slots}
        widest = max(widest, sum(widths.values()))
        left = -sum(widths.values()) / 2
        for slot in sorted(slots, key=pull.__getitem__):
            places[slot] = (left + widths[slot] / 2, row * _ROW)
            left += widths[slot]
    return Picture(
        widest,
        max(rows, default=0) * _ROW + BOX_HEIGHT,
        [Box(topic, *places[name]) for name, topic in topics.items()],
        [_path([places[slot] for slot in route]) for route in routes],
    )


def _path(points: Sequence[Point]) -> str:
    steps = [f"M{points[0][0]:g} {points[0][1] + BOX_HEIGHT:g}"]
    for (x, y), (next_x, next_y) in pairwise(points):
        # The last stretch is straight, for the arrow's head.
        start, end = y + BOX_HEIGHT, next_y - 8
        bend = (start + end) / 2
        steps.append(f"V{start:g} C{x:g} {bend:g} {next_x:g} {bend:g} {next_x:g} {end:g} v7")
    return " ".join(steps)
