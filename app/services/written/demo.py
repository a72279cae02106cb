"""Simulated written answers, so that the demonstration's marking queue has something in it."""

from dataclasses import replace
from datetime import timedelta

from sqlalchemy import select

from app.db.tables.people import accounts
from app.exercises import draw
from app.grading.credit import SetItem
from app.services import coursework, setting_work
from app.services import work as history
from app.services.coursework import Assignment, Shown
from app.services.people import IS_ENROLLED, USER_COLUMNS, Role, User
from app.services.use_case import Tx, writes
from app.services.written import answers, marking, rubrics

TITLE = "Written answer: Double DQN"
QUESTION = "exam-advanced-q"
UNMARKED = 6

# A sentence for each point of the question's rubric.
_SENTENCES = [
    "Double DQN deals with the way DQN overestimates action values.",
    "The same noisy values choose the action and score it, so the max favours lucky errors.",
    r"DQN uses $$y = r + \gamma (1-d) \max_{a'} Q(s',a';\theta^-).$$",
    "The idea is to let the online network choose, and the target network score.",
    r"So $$y = r + \gamma (1-d) Q(s', \arg\max_{a'} Q(s',a';\theta); \theta^-).$$",
    "Only the target changes: there is no extra network, and replay stays as it is.",
    "It learns more steadily, and scored better on Atari games.",
]


@writes(Role.INSTRUCTOR)
def add_simulated_answers(tx: Tx) -> None:
    """Set one written question, with answers of which a few await marking. It does so once.

    It has closed, since the mock paper cannot be sat while one of its questions is assigned.
    """
    question = tx.course.written.get(QUESTION)
    if question is None or any(each.title == TITLE for each in coursework.load_all(tx)):
        return
    due_at = tx.now.replace(hour=23, minute=59, second=0, microsecond=0) - timedelta(days=1)
    assignment = Assignment(
        id=0,
        title=TITLE,
        opens_at=due_at - timedelta(days=10),
        due_at=due_at,
        closes_at=due_at,
        late_credit=0,
        attempts=1,
        minutes=None,
        hints=Shown.NEVER,
        solutions=Shown.WHEN_FINISHED,
        items=(SetItem(question.id, question.title, rubrics.out_of(question)),),
    )
    context = replace(assignment, id=setting_work.store(tx, assignment)).context
    students = select(*USER_COLUMNS).where(IS_ENROLLED).order_by(accounts.c.id)
    instructor = tx.sql.run(select(*USER_COLUMNS).filter_by(role=Role.INSTRUCTOR.value)).first()
    for number, row in enumerate(tx.sql.all(students)):
        own = replace(
            tx, user=User.from_row(row), now=due_at - timedelta(hours=1 + 7 * number % 90)
        )
        made = [point for point in range(len(_SENTENCES)) if not point or (point + number) % 4]
        text = "\n\n".join(["(Simulated.)", *(_SENTENCES[point] for point in made)])
        work = history.begin(own, question, draw(question, number), context)
        answers.submit(own, work, {rubrics.part_of(question): text})
        if number >= UNMARKED and instructor:
            comment = "(Simulated.) Clear as far as it goes. See the points that are not ticked."
            marking.store(replace(tx, user=User.from_row(instructor)), work, made, comment)
