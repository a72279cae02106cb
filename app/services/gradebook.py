"""Every student's points on every assignment, read from where `coursework` states them."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select

from app.db.sql import AnyRow
from app.db.tables.assessment import standings
from app.db.tables.people import accounts
from app.db.tables.roster import blackboard_items
from app.errors import NotFoundError
from app.grading.credit import round_points
from app.integrations.gradebooks import FORMATS, Column, Gradebook, Scores
from app.services import coursework
from app.services.people import Role, students_of
from app.services.roster import directory
from app.services.roster.directory import Found, Search
from app.services.use_case import Tx, reads
from app.services.written import marking

# By assignment, then by student.
Points = dict[int, dict[int, float]]


@dataclass(frozen=True)
class View:
    found: Found
    book: Gradebook
    # Over all who match, on any page, have begun, and have nothing left to mark.
    means: list[float | None]
    left_out_of_uploads: int
    # How many scores wait for a written answer to be marked.
    unsettled: int


@dataclass(frozen=True)
class Export:
    body: bytes
    filename: str
    media_type: str
    left_out: int
    held_back: int


def _columns_and_points(tx: Tx, section: str) -> tuple[list[Column], Points]:
    assignments = coursework.load_all(tx)
    points: Points = {assignment.id: {} for assignment in assignments}
    query = select(standings.c.assignment_id, standings.c.user_id, standings.c.points).join(
        accounts
    )
    for assignment_id, user_id, earned in tx.sql.all(query.where(students_of(tx.user, section))):
        points[assignment_id][user_id] = earned
    columns = [
        Column(each.id, each.title, each.possible)
        for each in assignments
        if each.opens_at <= tx.now or points[each.id]
    ]
    return columns, points


def _book(
    tx: Tx,
    columns: list[Column],
    points: Points,
    unsettled: dict[int, set[int]],
    students: Sequence[AnyRow],
) -> Gradebook:
    def scores(s: AnyRow) -> Scores:
        user_id = s.id
        earned = [points[column.assignment_id].get(user_id) for column in columns]
        begun = [each for each in earned if each is not None]
        total = round_points(sum(begun)) if begun else None
        awaited = [assignment_id for assignment_id, whose in unsettled.items() if user_id in whose]
        return Scores(
            s.username, s.name, s.email, s.student_id, s.section, s.lms_ids, earned, total, awaited
        )

    possible = round_points(sum(column.possible for column in columns))
    headings = tx.sql.pairs(select(blackboard_items))
    return Gradebook(columns, [scores(student) for student in students], possible, headings)


def _for_upload(tx: Tx, students: Sequence[AnyRow]) -> Sequence[AnyRow]:
    """Where there is a class list, only those on it.

    A stranger fails a Moodle upload, and a chosen username could take another student's place.
    """
    if tx.sql.first(select(accounts.c.id).where(accounts.c.on_roster, directory.IS_STUDENT)):
        return [student for student in students if student.on_roster]
    return students


@reads(Role.ASSISTANT, slow=True)
def view(tx: Tx, search: Search) -> View:
    found = directory.find_all(tx, search)
    columns, points = _columns_and_points(tx, search.section)
    unsettled = marking.unsettled(tx)
    ids, means = {student.id for student in found.everyone}, list[float | None]()
    for column in columns:
        earned, settled = points[column.assignment_id], ids - unsettled[column.assignment_id]
        begun = [earned[user_id] for user_id in earned if user_id in settled]
        means.append(round_points(sum(begun) / len(begun)) if begun else None)
    left_out = len(found.everyone) - len(_for_upload(tx, found.everyone))
    book = _book(tx, columns, points, unsettled, found.shown)
    # The warning is about the export, which takes no notice of the words searched for.
    waiting = (whose & points[key].keys() for key, whose in unsettled.items())
    return View(found, book, means, left_out, sum(map(len, waiting)))


@reads(Role.ASSISTANT, slow=True)
def export(tx: Tx, format_name: str, section: str = "", unmarked_as_zero: bool = False) -> Export:
    if (layout := FORMATS.get(format_name)) is None:
        raise NotFoundError(f"There is no format “{format_name}”. Choose {', '.join(FORMATS)}.")
    everyone = directory.find_all(tx, Search(section=section)).everyone
    students = _for_upload(tx, everyone) if layout.for_upload else everyone
    book = _book(tx, *_columns_and_points(tx, section), marking.unsettled(tx), students)
    held_back = 0 if unmarked_as_zero else sum(len(each.awaited) for each in book.students)
    body = layout.write(book.settled() if held_back else book)
    kind = f"-{format_name}" if layout.for_upload else ""
    filename = f"grades{kind}-{tx.info.day_of(tx.now)}.{layout.extension}"
    return Export(body, filename, layout.media_type, len(everyone) - len(students), held_back)
