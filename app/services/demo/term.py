"""The demonstration's assignments, and the incidents that any term has."""

from datetime import timedelta

from sqlalchemy import select

from app.db.tables.assessment import extensions
from app.db.tables.corrections import flags
from app.db.tables.work import variants
from app.grading.credit import SetItem
from app.services import audit, coursework, setting_work
from app.services.coursework import Assignment, Shown
from app.services.use_case import Tx

LENGTH = timedelta(weeks=6)

# Title, topics, days from now until it is due, and the time limit in minutes.
_PLAN = [
    ("Returns and Bellman equations", ("mdps-and-returns", "bellman-equations"), -28, None),
    ("Sampling and exploring", ("monte-carlo-and-td", "exploration"), -17, None),
    ("Quiz: Q-learning", ("q-learning",), -7, 30),
    ("Fitted and deep Q-learning", ("fitted-q", "deep-q-problems"), 3, None),
    ("Double and Dueling DQN", ("advanced-q",), 17, None),
]
_ITEMS_EACH = 4


def set_assignments(tx: Tx) -> None:
    tonight = tx.now.replace(hour=23, minute=59, second=0, microsecond=0)
    for title, topics, days, minutes in _PLAN:
        suitable = [
            exercise
            for exercise in tx.course.exercises.values()
            if exercise.topic in topics and exercise.randomised and exercise.level > 1
        ]
        chosen = sorted(suitable, key=lambda exercise: exercise.level)[:_ITEMS_EACH]
        if not chosen:
            continue
        due_at = tonight + timedelta(days=days)
        assignment = Assignment(
            id=0,
            title=title,
            opens_at=due_at - timedelta(days=10),
            due_at=due_at,
            closes_at=due_at if minutes else due_at + timedelta(days=3),
            late_credit=0.5,
            attempts=3,
            minutes=minutes,
            hints=Shown.NEVER if minutes else Shown.ALWAYS,
            solutions=Shown.AFTER_CLOSING,
            items=tuple(SetItem(exercise.id, exercise.title, 2.5) for exercise in chosen),
        )
        setting_work.store(tx, assignment)


def add_incident(tx: Tx, own: Tx, number: int) -> None:
    """Now and then a student has an extension, or reports a problem."""
    assignments = coursework.load_all(tx)
    if number % 17 == 5 and assignments:
        first = assignments[0]
        tx.sql.insert(
            extensions, assignment_id=first.id, user_id=own.user.id, due_at=first.closes_at
        )
        coursework.restate(tx, first, [own.user.id])
        audit.record(tx, f"Extended “{first.title}” (simulated).", about=own.user.id)
    theirs = select(variants.c.id).filter_by(user_id=own.user.id).order_by(variants.c.id.desc())
    if number % 19 == 7 and (variant_id := tx.sql.scalar(theirs)):
        message = "(Simulated.) I get a different value here. Could you look at my working?"
        tx.sql.insert(flags, variant_id=variant_id, message=message, at=tx.now)
