"""One term, from the class list to the export."""

from datetime import UTC, datetime

from playwright.sync_api import expect

from tests.support.coursework import add_exercise
from tests.support.rosters import SAMPLES, rows_of


def press(page, name):
    page.get_by_role("button", name=name).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def download(page, button):
    with page.expect_download() as saved:
        press(page, button)
    return rows_of(saved.value.path().read_bytes())


def answer(student, **parts):
    student.goto("/assignments/1")
    follow(student, "Update")
    for name, text in parts.items():
        student.locator(f"input[name={name}]").fill(text)
    student.keyboard.press("Enter")
    expect(student.locator("[data-verdict]")).to_have_count(len(parts))


def expect_points(teacher, **points):
    follow(teacher, "Gradebook")
    for username, shown in points.items():
        cell = teacher.locator(f"a[href='/staff/assignments/1/students/{username}']")
        expect(cell).to_have_text(shown)


def test_a_term_runs_from_import_to_export(room, tab_of, new_tab):
    add_exercise(room, "update", target="8", value="0.54")  # The true value is 0.44.
    teacher = tab_of(room.instructor())
    teacher.goto("/staff/students")
    follow(teacher, "Upload a class list")
    teacher.get_by_label("A file").set_input_files(SAMPLES / "canvas-gradebook.csv")
    press(teacher, "Preview")
    expect(teacher.get_by_role("cell", name="Inés María Álvarez Quirós")).to_be_visible()
    press(teacher, "Import")
    follow(teacher, "Invite them")
    links = {row[1]: row[3] for row in download(teacher, "Download the links")}

    teacher.goto("/staff/assignments/new")
    teacher.get_by_label("Title").fill("Homework 1")
    teacher.get_by_label("Due", exact=True).fill("2027-02-22T23:59")
    teacher.get_by_label("Closes").fill("2027-02-25T23:59")
    teacher.locator("details:has([value=update]) > summary").click()
    teacher.locator("[name=items][value=update]").check()
    teacher.locator("[name=points-update]").fill("10")
    press(teacher, "Save")

    def arrive(username):
        student = new_tab(base_url=links[username].partition("/welcome")[0])
        student.goto(links[username])
        student.get_by_label("Password").fill("long enough")
        press(student, "Save it and log in")
        expect(student.get_by_role("status")).to_contain_text(username)
        return student

    ines, tadhg = arrive("ialvarez"), arrive("todunlevy")
    answer(ines, target="8", value="0.44")
    room.now = datetime(2027, 2, 23, 5, 0, tzinfo=UTC)  # A minute late.
    answer(tadhg, target="8", value="0.44")
    expect_points(teacher, ialvarez="5", todunlevy="2.5", otester="")

    teacher.get_by_role("link", name="2.5", exact=True).click()
    follow(teacher, "Give an extension")
    teacher.get_by_label("Days later").fill("1")
    press(teacher, "Grant the extension")
    expect_points(teacher, ialvarez="5", todunlevy="5")

    add_exercise(room, "update", target="8", value="0.44")
    follow(teacher, "Homework 1")
    follow(teacher, "Regrade")
    press(teacher, "Regrade")
    expect_points(teacher, ialvarez="10", todunlevy="10")
    tadhg.goto("/assignments/1")
    expect(tadhg.locator("tfoot")).to_contain_text("10 / 10")

    teacher.get_by_label("Format").select_option("canvas")
    by_id = {row[1]: row[2:] for row in download(teacher, "Export")}
    assert by_id["7101"] == ["00412873", "IAlvarez", "RL 101-A", "10"]
    assert by_id["7103"] == ["10455902", "otester", "RL 101-B", ""]
