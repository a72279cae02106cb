"""What has the class mastered? It is as things stand now: no history of stages is kept."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from sqlalchemy import select

from app.db.tables.people import accounts as account_rows
from app.db.tables.study import mastery
from app.exercises import Topic
from app.mastery.learner import readiness
from app.mastery.tracing import Stage
from app.services import accounts
from app.services.people import Role, students_of
from app.services.study.learners import open_ladders
from app.services.use_case import Tx, reads

_STAGES = {stage[0]: stage for stage in Stage}


@dataclass(frozen=True, slots=True)
class StudentStanding:
    username: str
    name: str
    stages: Counter[Stage]
    readiness: float


@dataclass(frozen=True)
class ClassStanding:
    sections: list[str]
    # For each topic and level, how many students are at each stage.
    topics: list[tuple[Topic, dict[int, Counter[Stage]]]]
    # The least ready first.
    students: list[StudentStanding]

    @property
    def bands(self) -> list[int]:
        """How many students are in each tenth of readiness."""
        counts = Counter(min(9, int(student.readiness * 10)) for student in self.students)
        return [counts[band] for band in range(10)]


@reads(Role.ASSISTANT, slow=True)
def class_standing(tx: Tx, section: str | None = None) -> ClassStanding:
    ladders = {id: ladder for id, ladder in open_ladders(tx).items() if ladder.rungs}
    enrolled = students_of(tx.user, section)
    people = select(account_rows.c.id, account_rows.c.username, account_rows.c.name)
    roll = tx.sql.all(people.where(enrolled).order_by(account_rows.c.username))
    stored = select(mastery.c.user_id, mastery.c.topic_id, mastery.c.stages).join(account_rows)

    # A class has few distinct rows, so each is taken apart once.
    alike: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for user_id, topic_id, initials in tx.sql.all(stored.where(enrolled)):
        if topic_id in ladders:
            alike[topic_id, initials].append(user_id)
    by_level = {id: {level: Counter[Stage]() for level in ladders[id].rungs} for id in ladders}
    by_student: defaultdict[int, str] = defaultdict(str)
    for (topic_id, initials), user_ids in alike.items():
        for level, counts in by_level[topic_id].items():
            counts[_STAGES[initials[level - 1]]] += len(user_ids)
        in_course = "".join(initials[level - 1] for level in by_level[topic_id])
        for user_id in user_ids:
            by_student[user_id] += in_course

    for levels in by_level.values():
        for counts in levels.values():
            counts[Stage.NEW] += len(roll) - counts.total()
    total = sum(len(levels) for levels in by_level.values())
    students = []
    for user_id, username, name in roll:
        counts = Counter({stage: by_student[user_id].count(i) for i, stage in _STAGES.items()})
        counts[Stage.NEW] += total - counts.total()
        students.append(StudentStanding(username, name, counts, readiness(counts)))
    return ClassStanding(
        accounts.sections(tx),
        [(ladders[id].topic, levels) for id, levels in by_level.items()],
        sorted(students, key=lambda student: student.readiness),
    )
