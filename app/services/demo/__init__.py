"""A demonstration course: a term in its sixth week, with simulated students."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta

import numpy as np
from sqlalchemy import select

from app.db.tables.people import accounts as account_rows
from app.db.tables.people import course_info
from app.errors import UserError
from app.services import accounts, coursework, passwords
from app.services.demo import correction, term
from app.services.demo.student import SimulatedStudent, VariantPool
from app.services.people import Role
from app.services.study.simulated import review_cards
from app.services.use_case import Caller, Tx, reads, writes
from app.services.written.demo import add_simulated_answers

TITLE = "Reinforcement Learning"
INSTRUCTOR = "instructor"
SECTIONS = "ABC"


async def populate(
    host: Caller, students: int, submissions: int, password: str, advance: Callable[[], None]
) -> None:
    """Add whichever of the students are missing, and give all of them the password."""
    password_hash = await passwords.hash_any(password)
    await _open_term(host, password_hash)
    present, pool = await _usernames(host), VariantPool(students)
    for number in range(1, students + 1):
        if _username(number) not in present:
            await _add_student(host, number, submissions, password_hash, pool)
        advance()
    await add_simulated_answers(host)
    if _username(1) not in present:
        await correction.regrade(host, INSTRUCTOR)


def _username(number: int) -> str:
    return f"student{number:03}"


@reads(Role.INSTRUCTOR)
def _usernames(tx: Tx) -> set[str]:
    return set(tx.sql.run(select(account_rows.c.username)).scalars())


@writes(Role.INSTRUCTOR)
def _open_term(tx: Tx, password_hash: str) -> None:
    if tx.info.simulated:
        tx.sql.run(account_rows.update(), password_hash=password_hash)
        return
    if tx.sql.first(select(account_rows.c.id)):
        raise UserError("That course is a real one, and the demonstration never touches those.")
    exam_date = (tx.now + timedelta(weeks=4)).date()
    tx.sql.run(course_info.update(), title=TITLE, simulated=True, exam_date=exam_date)
    accounts.create(tx, INSTRUCTOR, "Demo Instructor", Role.INSTRUCTOR, password_hash=password_hash)
    term.set_assignments(tx)


@writes(Role.INSTRUCTOR)
def _add_student(
    tx: Tx, number: int, submissions: int, password_hash: str, pool: VariantPool
) -> None:
    username, began = _username(number), tx.now - term.LENGTH
    user_id = accounts.create(
        replace(tx, now=began),
        username,
        f"Simulated Student {number:03}",
        Role.STUDENT,
        password_hash=password_hash,
        section=SECTIONS[number % len(SECTIONS)],
        student_id=f"{number:06}",
        email=f"{username}@example.invalid",
        on_roster=True,
    )
    own = replace(tx, user=accounts.find(tx, user_id))
    faulty = (
        correction.before_the_fix(tx.course) if number <= correction.STUDENTS_AFFECTED else None
    )
    student = SimulatedStudent(np.random.default_rng(number), pool, faulty)
    student.live_through_term(own, began, submissions, coursework.load_all(tx))
    review_cards(own, student.rng)
    term.add_incident(tx, own, number)
