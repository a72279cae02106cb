import json

import pytest
from openpyxl import load_workbook
from typer.testing import CliRunner

from app.cli import build
from app.errors import UserError
from tests.support.rosters import SAMPLES, rows_of
from tests.support.servers import qtutor

CANVAS = SAMPLES / "canvas-gradebook.csv"


@pytest.fixture
def run(room):
    def invoke(*arguments, data=room.data):
        words = [*map(str, arguments), "--data", str(data)]
        return CliRunner().invoke(build(), words, catch_exceptions=False)

    return invoke


def test_a_dry_run_needs_no_course_and_prints_json_alone(tmp_path):
    done = qtutor("roster", "import", CANVAS, "--dry-run", "--json", "--data", tmp_path / "none")
    expected = json.loads((SAMPLES / "expected.json").read_bytes())[CANVAS.name]
    assert json.loads(done.stdout) == {"students": expected, "problems": []}
    assert list(tmp_path.iterdir()) == []


def test_an_imported_list_is_exported(run, tmp_path):
    assert "5 added" in run("roster", "import", CANVAS).stdout
    assert len(rows_of(run("grades", "export").stdout_bytes)) == 6
    run("grades", "export", "--out", tmp_path / "grades.xlsx")
    assert load_workbook(tmp_path / "grades.xlsx").active["D2"].value == "00412873"


def test_the_command_confirms_no_match_and_drops_only_when_told(room, run, tmp_path):
    room.person("otester")
    room.person("earlier", on_roster=True)
    (problem,) = json.loads(run("roster", "import", CANVAS, "--json").stdout)["problems"]
    assert (problem["row"], problem["message"][:24]) == (5, "otester was not imported")
    assert "earlier" in run("grades", "export").stdout
    assert "1 dropped" in run("roster", "import", CANVAS, "--drop-missing").stdout
    assert "not on the class list: 1" in run("grades", "export", "--format", "moodle").stderr


def test_attempts_are_exported(room, run):
    room.person("ana").answer("/exercises/q-late-update?classic=1", target="8.1")
    _, row = rows_of(run("grades", "attempts").stdout_bytes)
    assert row[-4:] == ["target", "wrong", "discounts-reward", "0"]


@pytest.mark.sqlite_only
def test_a_new_term_goes_only_into_an_empty_folder(room, run, tmp_path):
    room.person("ana")
    with pytest.raises(UserError, match="not an empty folder"):
        run("new-term", room.data, "--days", 364)
    run("new-term", tmp_path / "next", "--days", 364)
    assert len(rows_of(run("grades", "export", data=tmp_path / "next").stdout_bytes)) == 1


def test_a_slip_in_a_row_does_not_drop_its_student_but_a_withdrawal_does(room, run, tmp_path):
    for name in ("ana", "ben", "cy", "dee"):
        room.person(name, on_roster=True, email=f"{name}@example.edu")
    file = tmp_path / "list.csv"
    file.write_text(
        "Login,Email,Status\nANA,ana@example,\nb en,ben@example.edu,\ncy,,Withdrawn\ndee,,\n"
    )
    assert "1 dropped" in run("roster", "import", file, "--drop-missing").stdout
    assert [row[1] for row in rows_of(run("grades", "export").stdout_bytes)[1:]] == [
        "ana",
        "ben",
        "dee",
    ]
