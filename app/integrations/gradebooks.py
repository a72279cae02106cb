"""The gradebook as a file: for a spreadsheet, or for upload to another system."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from app.integrations.spreadsheets import Cell, csv_bytes, xlsx_bytes

# Canvas takes a column with such a title for one of its own totals, and ignores it.
_CANVAS_TOTAL = re.compile(r"(Current|Final|Override) (Score|Points|Grade|Status)")


@dataclass(frozen=True, slots=True)
class Column:
    assignment_id: int
    title: str
    possible: float


@dataclass(frozen=True, slots=True)
class Scores:
    """One student's line. `points` has None where an assignment was never begun."""

    username: str
    name: str
    email: str | None
    student_id: str | None
    section: str | None
    lms_ids: Mapping[str, str]
    points: Sequence[float | None]
    total: float | None
    # The assignments in which a written answer has yet to be marked.
    awaited: Collection[int]

    def login(self, system: str) -> str:
        return self.lms_ids.get(f"{system}_login", self.username)

    def id(self, system: str) -> str | None:
        return self.lms_ids.get(f"{system}_student_id", self.student_id)


@dataclass(frozen=True)
class Gradebook:
    columns: Sequence[Column]
    students: Sequence[Scores]
    possible: float
    blackboard_items: Mapping[str, str] = field(default_factory=dict)

    @property
    def titles(self) -> list[str]:
        """Systems match columns by title, so a title's later users are numbered."""
        titles: dict[int, str] = {}
        for column in sorted(self.columns, key=lambda column: column.assignment_id):
            title = column.title
            while title in titles.values():
                title += f" #{column.assignment_id}"
            titles[column.assignment_id] = title
        return [titles[column.assignment_id] for column in self.columns]

    def settled(self) -> "Gradebook":
        """Blank wherever marking may yet add points, so that none is taken for a final mark."""

        def held_back(student: Scores) -> Scores:
            cells = zip(self.columns, student.points, strict=True)
            points = [None if c.assignment_id in student.awaited else each for c, each in cells]
            return replace(student, points=points, total=None)

        return replace(self, students=[held_back(s) if s.awaited else s for s in self.students])


def _plain(book: Gradebook) -> list[list[Cell]]:
    maximums = [*(column.possible for column in book.columns), book.possible]
    titles = [
        f"{title} (out of {most:.15g})"
        for title, most in zip([*book.titles, "Total"], maximums, strict=True)
    ]
    rows: list[list[Cell]] = [["Name", "Username", "Email", "Student ID", "Section", *titles]]
    for s in book.students:
        rows.append([s.name, s.username, s.email, s.student_id, s.section, *s.points, s.total])
    if any(student.awaited for student in book.students):
        rows[0].append("Still to mark")
        for row, s in zip(rows[1:], book.students, strict=True):
            row.append("; ".join(c.title for c in book.columns if c.assignment_id in s.awaited))
    return rows


def _csv(book: Gradebook) -> bytes:
    return csv_bytes(_plain(book), for_excel=True)


def _xlsx(book: Gradebook) -> bytes:
    return xlsx_bytes("Gradebook", _plain(book))


def _canvas(book: Gradebook) -> bytes:
    titles = [_CANVAS_TOTAL.sub(r"\1-\2", title) for title in book.titles]
    rows: list[list[Cell]] = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *titles],
        ["Points Possible", None, None, None, None, *(each.possible for each in book.columns)],
    ]
    for s in book.students:
        own_id = s.lms_ids.get("canvas_internal_id")
        rows.append([s.name, own_id, s.id("canvas"), s.login("canvas"), s.section, *s.points])
    return csv_bytes(rows)


def _moodle(book: Gradebook) -> bytes:
    rows: list[list[Cell]] = [["Email address", "ID number", "Username", "Name", *book.titles]]
    for s in book.students:
        email = s.lms_ids.get("moodle_email", s.email)
        rows.append([email, s.id("moodle"), s.login("moodle"), s.name, *s.points])
    return csv_bytes(rows)


def _blackboard(book: Gradebook) -> bytes:
    titles = [book.blackboard_items.get(title, title) for title in book.titles]
    rows: list[list[Cell]] = [["Username", "Student ID", *titles]]
    rows += [[s.login("blackboard"), s.id("blackboard"), *s.points] for s in book.students]
    return csv_bytes(rows, quote_all=True)


def _brightspace(book: Gradebook) -> bytes:
    """It exports either key or both, and gets back those that it gave."""
    keys = {
        "OrgDefinedId": ("brightspace_student_id", Scores.id),
        "Username": ("brightspace_login", Scores.login),
    }
    exported = {key for student in book.students for key in student.lms_ids}
    used = [name for name, (key, _) in keys.items() if key in exported] or ["Username"]
    titles = [f"{title} Points Grade" for title in book.titles]
    rows: list[list[Cell]] = [[*used, *titles, "End-of-Line Indicator"]]
    for student in book.students:
        ids = [keys[name][1](student, "brightspace") for name in used]
        rows.append([*(each and f"#{each}" for each in ids), *student.points, "#"])
    return csv_bytes(rows)


@dataclass(frozen=True)
class Format:
    label: str
    write: Callable[[Gradebook], bytes]
    for_upload: bool = True
    extension: str = "csv"
    media_type: str = "text/csv"


_XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
FORMATS = {
    "csv": Format("CSV", _csv, for_upload=False),
    "xlsx": Format("Excel", _xlsx, for_upload=False, extension="xlsx", media_type=_XLSX_TYPE),
    "canvas": Format("Canvas", _canvas),
    "moodle": Format("Moodle", _moodle),
    "blackboard": Format("Blackboard", _blackboard),
    "brightspace": Format("Brightspace", _brightspace),
}
