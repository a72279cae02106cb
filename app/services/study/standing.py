"""How far one student has got."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

from sqlalchemy import bindparam, select

from app.db.tables.totals import daily_students
from app.exercises import Topic, Unit
from app.mastery import tracing
from app.mastery.learner import Learner, readiness
from app.mastery.tracing import Stage
from app.services import record
from app.services.people import Role
from app.services.study import scripts
from app.services.study.learners import learner_of
from app.services.study.scripts import Result
from app.services.use_case import Tx, reads

ACTIVITY_WEEKS = 12
_ANSWERS_BY_DAY = select(daily_students.c.day, daily_students.c.submissions).where(
    daily_students.c.user_id == bindparam("user_id"),
    daily_students.c.day.between(bindparam("since"), bindparam("until")),
)


@dataclass(frozen=True, slots=True)
class LevelStanding:
    level: int
    stage: str
    why: str
    solved: int
    exercises: int


@dataclass(frozen=True, slots=True)
class UnitStanding:
    unit: Unit
    topics: list[tuple[Topic, list[LevelStanding]]]
    stages: Counter[Stage]

    @property
    def readiness(self) -> float:
        return readiness(self.stages)


@dataclass(frozen=True)
class Standing:
    learner: Learner
    units: list[UnitStanding]
    papers: list[Result]
    # Answers in each recent week, by its Monday, oldest first.
    activity: dict[date, int]
    days_active: int

    @cached_property
    def stages(self) -> Counter[Stage]:
        return sum((unit.stages for unit in self.units), Counter())

    @property
    def readiness(self) -> float:
        return readiness(self.stages)

    @property
    def solved_by_level(self) -> dict[int, tuple[int, int]]:
        """How many exercises are solved, and out of how many."""
        solved: Counter[int] = Counter()
        exercises: Counter[int] = Counter()
        for row in (row for unit in self.units for _, rows in unit.topics for row in rows):
            solved[row.level] += row.solved
            exercises[row.level] += row.exercises
        return {level: (solved[level], exercises[level]) for level in sorted(exercises)}


def _levels(learner: Learner, topic: Topic, scores: record.Scores) -> list[LevelStanding]:
    rows = []
    for rung in scores.rungs(topic):
        trace = learner.trace(topic.id, rung.level)
        why = tracing.explanation(trace, learner.today)
        rows.append(
            LevelStanding(rung.level, trace.stage.value, why, rung.solved, len(rung.exercises))
        )
    return rows


def standing_of(tx: Tx, user_id: int) -> Standing:
    """Anyone's: the caller checks whose it is."""
    learner, scores = learner_of(tx, user_id), record.scores_of(tx, user_id)
    units = []
    for unit in tx.course.units.values():
        climbed = [t for t in unit.topics if t.id in learner.ladders and t.exercises]
        if topics := [(topic, _levels(learner, topic, scores)) for topic in climbed]:
            units.append(UnitStanding(unit, topics, learner.stages(t.id for t, _ in topics)))
    this_week = _monday(learner.today)
    weeks = {this_week - timedelta(weeks=ago): 0 for ago in reversed(range(ACTIVITY_WEEKS))}
    days = tx.sql.all(_ANSWERS_BY_DAY, user_id=user_id, since=min(weeks), until=learner.today)
    for day, answers in days:
        weeks[_monday(day)] += answers
    return Standing(learner, units, scripts.results_of(tx, user_id), weeks, len(days))


def _monday(day: date) -> date:
    return day - timedelta(days=day.weekday())


@reads(Role.STUDENT)
def own_standing(tx: Tx) -> Standing:
    return standing_of(tx, tx.user.id)
