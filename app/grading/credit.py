"""From scores on items to points on an assignment. Every page and export uses these."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache

# [Unix time, score from 0 to 1] at each rise of an item's score.
Gains = Sequence[Sequence[float]]


@dataclass(frozen=True, slots=True)
class SetItem:
    id: str
    title: str
    points: float
    void: bool = False


@dataclass(frozen=True, slots=True)
class Line:
    """How one item's points were reached."""

    item: SetItem
    begun: bool
    on_time: float
    late: float
    overridden: bool
    points: float


@lru_cache(maxsize=4096)
def round_points(points: float) -> float:
    """To two places, halves up, as a person would; floating-point dust is removed first."""
    return float(Decimal(f"{points:.9f}").quantize(Decimal("0.01"), ROUND_HALF_UP))


def _on_time_and_late(rises: Gains, due: datetime) -> tuple[float, float]:
    deadline, on_time, best = due.timestamp(), 0.0, 0.0
    for at, score in rises:
        best = max(best, score)
        if at <= deadline:
            on_time = max(on_time, score)
    return on_time, best - on_time


def share(rises: Gains, due: datetime, late_credit: float) -> float:
    """Score reached by the due time counts in full, and any added later at `late_credit`."""
    on_time, late = _on_time_and_late(rises, due)
    return on_time + late_credit * late


def lines(
    items: Iterable[SetItem],
    gains: Mapping[str, Gains],
    overrides: Mapping[str, float],
    due: datetime,
    late_credit: float,
) -> list[Line]:
    found = []
    for item in items:
        rises = gains.get(item.id, ())
        on_time, late = _on_time_and_late(rises, due)
        earned = item.points * share(rises, due, late_credit)
        points = min(item.points, overrides.get(item.id, earned))
        overridden = item.id in overrides
        counted = 0.0 if item.void or not points else round_points(points)
        found.append(Line(item, item.id in gains or overridden, on_time, late, overridden, counted))
    return found


def total(scored: Sequence[Line]) -> float | None:
    """None for work never begun, which a gradebook must tell from a score of 0."""
    if not any(line.begun for line in scored):
        return None
    return round_points(sum(line.points for line in scored))


def possible(items: Iterable[SetItem]) -> float:
    return round_points(sum(item.points for item in items if not item.void))
