"""When to see something again: FSRS, counted in the course's own days."""

import zlib
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from fsrs import Card, Rating, Scheduler, State

# Everything is seen once in this many days before an exam.
FINAL_DAYS = 7

_SCHEDULER = Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)


@dataclass(frozen=True, slots=True)
class Memory:
    stability: float
    difficulty: float
    reviewed: date
    due: date


def _start_of(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)


def reviewed(memory: Memory | None, rating: Rating, day: date, least_days: int = 1) -> Memory:
    """The memory after one review, which is next due no sooner than `least_days` later."""
    card = Card(card_id=0, due=_start_of(day))
    if memory:
        day = max(day, memory.reviewed)
        card.state, card.step = State.Review, None
        card.stability, card.difficulty = memory.stability, memory.difficulty
        card.last_review = _start_of(memory.reviewed)
    card, _ = _SCHEDULER.review_card(card, rating, _start_of(day))
    assert card.stability is not None and card.difficulty is not None
    due = max(card.due.date(), day + timedelta(days=least_days))
    return Memory(card.stability, card.difficulty, day, due)


def card_reviewed(memory: Memory | None, rating: Rating, day: date) -> Memory:
    """A forgotten card comes round again the same day."""
    after = reviewed(memory, rating, day)
    if rating is Rating.Again:
        return Memory(after.stability, after.difficulty, after.reviewed, due=after.reviewed)
    return after


def due_on(memory: Memory, key: str, exam: date | None, today: date) -> date:
    """A review that would come too late for the exam moves into the days before it.

    `key` spreads such reviews over those days, the same way each time.
    """
    if exam is None or exam < today or memory.due < exam:
        return memory.due
    if (exam - memory.reviewed).days <= FINAL_DAYS:
        return memory.due
    return exam - timedelta(days=1 + zlib.crc32(key.encode()) % FINAL_DAYS)
