"""The students in a gradebook's export, a typed table or a list of addresses."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from app.errors import UserError
from app.integrations import headings
from app.integrations.spreadsheets import MOST_ROWS, Row, read_sheets

TITLE_ROWS = 30
LONGEST_CELL = 120
# No slash or lone dots, since a username is also part of an address.
USERNAME = re.compile(rf"\w[\w.@+'-]{{0,{LONGEST_CELL - 1}}}")

_ADDRESS = re.compile(r"\w[\w.+'-]{0,63}@[\w-]{1,63}(?:\.[\w-]{1,63})+")
_SUFFIX = re.compile(r"(Jr|Sr|II|III|IV)\.?")
_SUM = re.compile(r"(Total|TOTAL|Average|Mean)(:|\W+\d[^@]*)?")
_HAS_LEFT = re.compile(
    r"(?!.*(pending|request))(withdr[ae]w|drop|cancel|unenrol|not enrol|deleted)", re.IGNORECASE
)
_NOT_STUDENTS = {"Points Possible", "Manual Posting", "Test Student"}
_NAME_THE_COLUMNS = "Name the columns in a first row, such as: Name, Email, Student ID, Section."


@dataclass(frozen=True, slots=True)
class Listed:
    row: int
    username: str
    name: str | None = None
    email: str | None = None
    student_id: str | None = None
    section: str | None = None
    # Letter for letter as a gradebook exported them, under keys such as `canvas_login`.
    lms_ids: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True, order=True)
class Problem:
    row: int
    message: str


@dataclass
class ClassList:
    students: list[Listed] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    blackboard_items: dict[str, str] = field(default_factory=dict)
    # Headings that were not understood, in a table that no gradebook exported.
    unread: list[str] = field(default_factory=list)
    # Logins and addresses in rows that could not be used. A slip there is no sign of leaving.
    mentioned: set[str] = field(default_factory=set)

    def refuse(self, number: int, error: UserError, cells: Sequence[str]) -> None:
        self.problems.append(Problem(number, str(error)))
        names = [*map(_identifier, cells), *_ADDRESS.findall(" ".join(cells))]
        self.mentioned.update(name.lower() for name in names)


def is_address(text: str) -> bool:
    return _ADDRESS.fullmatch(text) is not None


def read(data: bytes, encoding: str = "") -> ClassList:
    """A row that cannot be used is a problem; a file that cannot be used is a UserError."""
    sheets = [rows for rows in read_sheets(data, encoding) if rows]
    if not sheets:
        raise UserError("The class list is empty. Choose a file, or paste some addresses.")
    tables = [(rows, start) for rows in sheets if (start := _header_at(rows)) is not None]
    if not tables:
        return _without_repeats(_from_addresses(sheets[0]))
    found = _from_table(*tables[0])
    if len(tables) > 1:
        message = "Only the first sheet of students was read. Save each other one as its own file."
        found.problems.append(Problem(1, message))
    return _without_repeats(found)


def _header_at(rows: Sequence[Row]) -> int | None:
    """A title above the table may hold one heading by chance, so the fullest row wins."""
    named = [headings.columns_of(cells) for _, cells in rows[:TITLE_ROWS]]
    usable = [at for at, columns in enumerate(named) if columns.keys() & {"login", "email"}]
    return max(usable, key=lambda at: len(named[at]), default=None)


def _from_table(rows: Sequence[Row], start: int) -> ClassList:
    header = rows[start][1]
    columns, system = headings.columns_of(header), headings.system_of(header)
    found = ClassList(blackboard_items=headings.blackboard_items(header))
    if not system:
        found.unread = [
            cell for at, cell in enumerate(header) if cell and at not in columns.values()
        ]
    for number, cells in rows[start + 1 :]:
        values = {kind: cells[at] for kind, at in columns.items() if at < len(cells) and cells[at]}
        is_rule = not any(map(str.isalnum, "".join(values.values())))
        is_filler = system == "canvas" and _is_canvas_filler(values)
        if is_rule or is_filler or cells == header or _is_sum(cells):
            continue
        if _HAS_LEFT.match(status := values.get("status", "")):
            who = _name(values) or "This row"
            message = f"{who} has the status “{status}”. Clear it to enrol them."
            found.problems.append(Problem(number, message))
            continue
        try:
            found.students.append(_student(number, values, system))
        except UserError as error:
            found.refuse(number, error, cells)
    return replace(found, students=_with_sections_alike(found.students))


def _with_sections_alike(students: Sequence[Listed]) -> list[Listed]:
    """As T2 and as t2 it would be two sections. The commonest spelling stands for both."""
    usual: dict[str, str] = {}
    for section, _ in Counter(each.section for each in students if each.section).most_common():
        usual.setdefault(section.casefold(), section)
    return [
        replace(each, section=each.section and usual[each.section.casefold()]) for each in students
    ]


def _is_sum(cells: Sequence[str]) -> bool:
    """Mean is also a family name, but a sum has only figures beside it."""
    return bool(_SUM.fullmatch(cells[0])) and not any(cell[:1].isalpha() for cell in cells[1:])


def _is_canvas_filler(values: Mapping[str, str]) -> bool:
    return "student_id" not in values and _name(values) in _NOT_STUDENTS


def _student(number: int, values: Mapping[str, str], system: str | None) -> Listed:
    if any(len(value) > LONGEST_CELL for value in values.values()):
        raise UserError(
            f"A cell has more than {LONGEST_CELL} characters. Is a quotation mark left open?"
        )
    if any(unicodedata.category(letter) == "Cc" for letter in "".join(values.values())):
        raise UserError("A cell holds a control character. Type it again.")
    name = _name(values)
    ids = {
        kind: _identifier(values[kind])
        for kind in ("login", "email", "student_id", "internal_id")
        if any(map(str.isalnum, values.get(kind, "")))
    }
    email = ids.get("email", "").lower()
    if email and not is_address(email):
        raise UserError(f"“{values['email']}” is not an e-mail address. Correct or clear it.")
    if not (username := ids.get("login", "").lower() or email):
        raise UserError(f"{name or 'This row'} has no login or e-mail address. Add one.")
    if not USERNAME.fullmatch(username):
        raise UserError(
            f"“{username}” cannot be a username, which has only letters, digits and . @ + ' - _."
        )
    if re.fullmatch(r"\d[.,]\d+E\+\d+", ids.get("student_id", "")):
        raise UserError(
            f"A spreadsheet has rounded the id to {ids['student_id']}. Upload the original file."
        )
    exported = {f"{system}_{kind}": value for kind, value in ids.items()} if system else {}
    section = values.get("section")
    return Listed(number, username, name, email or None, ids.get("student_id"), section, exported)


def _identifier(cell: str) -> str:
    """Without Brightspace's #, a link's mailto: or the .0 of a column that was read as numbers."""
    text = unicodedata.normalize("NFKC", cell).replace("’", "'")
    text = text.removeprefix("#").removeprefix("mailto:")
    return re.sub(r"^(\d+)\.0+$", r"\1", text)


def _name(values: Mapping[str, str]) -> str | None:
    parts = [values[kind] for kind in ("given", "family") if kind in values]
    if len(parts) < 2 and "name" in values:
        return _given_first(values["name"])
    return " ".join(parts) or None


def _given_first(name: str) -> str:
    """“Family, Given” turned round, with any “Jr.” kept at the end."""
    parts = [part.strip() for part in name.split(",") if part.strip()]
    suffixes = [part for part in parts[1:] if _SUFFIX.fullmatch(part)]
    family, *given = [part for part in parts if part not in suffixes] or [name]
    return ", ".join([" ".join([*given, family]), *suffixes])


def _from_addresses(rows: Sequence[Row]) -> ClassList:
    """With no header: addresses, each perhaps with a name, as a mail program copies them."""
    if sum(cell.count("@") for _, cells in rows for cell in cells) > MOST_ROWS:
        raise UserError(f"The list has more than {MOST_ROWS:,} addresses. Split it into several.")
    found = ClassList()
    for number, cells in rows:
        try:
            found.students += [
                _student(number, values, None) for values in _addresses(", ".join(cells))
            ]
        except UserError as error:
            found.refuse(number, error, cells)
    if not found.students:
        raise UserError(f"No column of logins or e-mail addresses was found. {_NAME_THE_COLUMNS}")
    return found


def _addresses(line: str) -> Iterator[dict[str, str]]:
    addresses = _ADDRESS.findall(line)
    *before, after = [text.strip(' ,;>"').removesuffix("mailto:") for text in _ADDRESS.split(line)]
    if not addresses:
        raise UserError(f"“{line[:LONGEST_CELL]}” has no e-mail address. Add one.")
    if len(addresses) == 1 and not before[0]:
        before, after = [after], ""
    for text, address in zip(before, addresses, strict=True):
        name = text.strip(' <"')
        # Bare cells could be any columns in any order, unlike the name in “Name <address>”.
        is_plain = text.endswith("<") or (len(addresses) == 1 and not re.search(r"[,;\d]", name))
        if after or "@" in name or (name and not is_plain):
            raise UserError(f"This row holds more than names and addresses. {_NAME_THE_COLUMNS}")
        yield {"email": address, "name": name} if name else {"email": address}


def _without_repeats(found: ClassList) -> ClassList:
    first: dict[str, Listed] = {}
    for student in found.students:
        earlier = first.setdefault(student.username, student)
        if earlier is not student:
            message = f"{student.username} is already in row {earlier.row}, which is the one used."
            found.problems.append(Problem(student.row, message))
    return replace(found, students=list(first.values()), problems=sorted(found.problems))
