import io
import json
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from app.errors import UserError
from app.integrations import class_lists
from tests.support.rosters import SAMPLES

EXPECTED = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))
FIELDS = ("username", "name", "email", "student_id", "section")


def students(data, encoding=""):
    found = class_lists.read(data.encode() if isinstance(data, str) else data, encoding)
    return [{name: getattr(each, name) for name in FIELDS} for each in found.students]


def problems(text):
    return {each.row: each.message for each in class_lists.read(text.encode()).problems}


def saved(book):
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


@pytest.mark.parametrize("name", EXPECTED)
def test_each_sample_is_read_as_expected(name):
    assert students((SAMPLES / name).read_bytes()) == EXPECTED[name]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_short_list_is_read_however_it_was_saved(encoding, delimiter, line_end):
    text = f'Name|Email|ID{line_end}"Peña, Ana"|ana@example.edu|00917'.replace("|", delimiter)
    (ana,) = students(text.encode(encoding))
    assert (ana["name"], ana["student_id"]) == ("Ana Peña", "00917")


def test_another_code_page_can_be_named():
    data = "Name,Username\nPrzemysław Żółtak,pz\n".encode("cp1250")
    assert students(data, "cp1250")[0]["name"] == "Przemysław Żółtak"


@pytest.mark.parametrize(
    "pasted",
    [
        "Ana Peña <Ana@example.edu>, ben@example.edu",
        '"Peña, Ana" <ana@example.edu>; <ben@example.edu>;',
        "Peña, Ana <ana@example.edu>; ben@example.edu",
        "Ana Peña\tana@example.edu\n\tben@example.edu",
        "ana@example.edu,Ana Peña\nmailto:ben@example.edu",
    ],
)
def test_pasted_addresses_need_no_header(pasted):
    found = [(each["username"], each["name"]) for each in students(pasted)]
    assert found == [("ana@example.edu", "Ana Peña"), ("ben@example.edu", None)]


def test_a_long_line_of_addresses_is_read_to_its_end():
    assert len(students("; ".join(f"s{n}@example.edu" for n in range(300)))) == 300


def test_unnamed_columns_are_not_guessed_at():
    with pytest.raises(UserError, match="Name the columns"):
        students("Ana Peña,ana@example.edu,00917,Mon\n")


def test_a_workbook_keeps_the_zeros_that_it_shows_and_may_open_with_a_cover_sheet():
    book = Workbook()
    book.active.append(["Spring term"])
    sheet = book.create_sheet()
    for row in [["Username", "Student ID"], ["ana", 917], ["ben", "00044"], ["cy", 20771580.0]]:
        sheet.append(row)
    sheet["B2"].number_format = "00000"
    assert [each["student_id"] for each in students(saved(book))] == ["00917", "00044", "20771580"]


def test_each_unusable_row_is_given_with_its_number_and_reason():
    found = problems(
        "Name,Username,Email,ID\nAna,ana,,1\n\nBen,,,2\nCy,,cy@example,3\nDi,d i,,4\n"
        "Ana,ANA,,1\nEd,ed,,1.23E+11\nF\0,f,,5\n"
    )
    reasons = ["no login", "not an e-mail", "cannot be a username", "row 2", "rounded", "control"]
    assert list(found) == [4, 5, 6, 7, 8, 9]
    assert all(reason in message for reason, message in zip(reasons, found.values(), strict=True))


def test_rows_that_only_lay_out_the_table_are_passed_over():
    text = "sep=;\nUsername;Mark\n---;---\nana;7\nUsername;Mark\nben;5\nTotal;12\n"
    assert ([each["username"] for each in students(text)], problems(text)) == (["ana", "ben"], {})


def test_only_canvas_has_a_test_student():
    assert students("Name,Username\nTest Student,ts")[0]["username"] == "ts"
    assert students("LastName,FirstName,ID,SIS Login ID\nStudent,Test,9,3f9a") == []


def zip_of(**parts):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return out.getvalue()


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: b"", "empty"),
        (lambda: b"Name,Section\nAna,A\n", "No column of logins"),
        (lambda: b"x" * (5 * 2**20 + 1), "larger than 5 MB"),
        (lambda: b"Username\n" + b"ana\n" * 20_001, "more than 20,000 rows"),
        (lambda: (b"a@example.edu," * 500 + b"\n") * 41, "more than 20,000 addresses"),
        (lambda: zip_of(sheet=b" " * 26 * 2**20), "unpacks to more than 25 MB"),
        (lambda: zip_of(letter=b"Dear class"), "not an xlsx"),
        (lambda: saved(Workbook())[:900], "damaged"),
        (lambda: b"\xd0\xcf\x11\xe0\xa1\xb1", "old or password-protected"),
        (lambda: b'Name,Username\n"Ana,ana\nBen,ben\n', "quotation mark"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_with_the_reason(make, reason):
    with pytest.raises(UserError, match=reason):
        class_lists.read(make())


PIECES = ["Username", "Email", "Name", "ID", "SIS Login ID", "a@example.edu", "Peña", "Jr."]


@given(st.binary(max_size=60) | st.lists(st.sampled_from([*PIECES, *",;\t\n\"'<>#= "])))
def test_anything_is_either_read_or_refused(content):
    with suppress(UserError):
        found = students(content if isinstance(content, bytes) else "".join(content))
        assert all(class_lists.USERNAME.fullmatch(each["username"]) for each in found)


def test_a_registrars_list_has_withdrawals_sums_and_sections_typed_two_ways():
    found = class_lists.read(
        b"Surname,Given name,Login,Tutorial,Status,Degree\n"
        b"Mean,Sophea,sm,T2,Enrolled,BSc\nNg,Wei,wn,T1,Dropped,BA\nNg,Wei,wn,t2,Enrolled,BA\n"
        b"Total: 2 students\nMean,,,,,3.5\n"
    )
    assert [(each.name, each.section) for each in found.students] == [
        ("Sophea Mean", "T2"),
        ("Wei Ng", "T2"),
    ]
    assert [(each.row, "“Dropped”" in each.message) for each in found.problems] == [(3, True)]
    assert found.unread == ["Degree"]


def test_no_student_is_taken_for_a_sum_or_a_withdrawal_or_renames_a_section():
    found = class_lists.read(
        b"Email,Section,Status\nMean.23@example.edu,,\na@example.edu,t2,Withdrawal pending\n"
        b"b@example.edu,T2,Drop requested\nc@example.edu,T2,Not withdrawn\n"
    )
    assert [each.section for each in found.students] == [None, "T2", "T2", "T2"]
