from io import BytesIO

import pytest
from PIL import Image

from app.services import coursework, derived
from app.services.people import Role
from app.services.written import demo, marking
from tests.support.coursework import add_exercise, assign, points_of
from tests.support.rosters import exported, points_exported

QUESTION = "exam-advanced-q"
RUBRIC, OUTLINE = "Explains what causes that weakness", "Split the two jobs"


def write(student, text="My answer.", assignment=None, do="hand-in", **options):
    query = f"?assignment={assignment}" if assignment else ""
    page = student.get(f"/exercises/{QUESTION}{query}")
    return student.send(page, {"text": text, "_do": do}, **options)


def desk_of(page):
    return page.path.replace("/answers", "/staff/marking")


def in_box(page):
    return page.soup.select_one("textarea#text").text


def picture(kind="PNG", size=(40, 20), **options):
    data = BytesIO()
    Image.new("RGB", size, "red").save(data, kind, **options)
    return data.getvalue()


@pytest.fixture
def ada(room):
    return room.person("ada", section="A")


@pytest.fixture
def teacher(room):
    return room.instructor()


def test_the_outline_and_rubric_come_only_after_handing_in(ada):
    draft = write(ada, do="save")
    assert RUBRIC not in draft.html
    assert OUTLINE not in draft.html
    assert ada.post(f"{draft.path}/self-mark", {"point": "0"}).status == 422
    done = write(ada, r"The target is $\gamma$. <script>")
    assert RUBRIC in done.text
    assert OUTLINE in done.text
    assert done.soup.select_one(".script math").text == "γ"
    assert not done.soup.select(".script script")


def test_a_draft_survives_a_reload_and_a_change_to_the_question(room, ada):
    page = ada.get(f"/exercises/{QUESTION}")
    assert "<math" in ada.post(f"{page.path}/draft", {"text": "So $x$"}).html
    source = room.tutor.library.course.items[QUESTION].source.text
    room.write_content(f"deep-rl/advanced-q/{QUESTION}.md", source.replace("Pick one", "Take one"))
    assert in_box(ada.get(f"/exercises/{QUESTION}")) == "So $x$"


def test_two_tabs_on_one_draft_keep_the_work_of_both(ada):
    page = write(ada, "Kept.\r\n\r\nCut.", do="save")
    ada.send(page, {"text": "Kept.\n\nFrom the laptop."})
    assert in_box(ada.send(page, {"text": "Kept.\n\nCut."})) == "Kept.\n\nFrom the laptop."
    both = ada.send(page, {"text": "Kept.\n\nCut.\n\nFrom the phone.", "_do": "hand-in"})
    assert in_box(both) == "Kept.\n\nFrom the laptop.\n\nFrom the phone."
    assert "another tab" in both.soup.select_one("[role=status]").text
    assert "Handed in." in ada.send(both, {"text": in_box(both), "_do": "hand-in"}).text


def test_a_paragraph_rewritten_in_a_stale_tab_does_not_stand_twice(ada):
    page = write(ada, "Teh start.", do="save")
    ada.send(page, {"text": "Teh start.\n\nThe end."})
    assert in_box(ada.send(page, {"text": "The start."})) == "The end.\n\nThe start."


def test_text_posted_after_the_log_in_ran_out_comes_back(room, ada):
    page = ada.get(f"/exercises/{QUESTION}")
    unsent = room.visitor().send(page, {"text": "An hour's work", "_do": "hand-in"})
    assert in_box(unsent) == "An hour's work"
    stale = ada.send(unsent, {"text": in_box(unsent)})
    assert in_box(ada.get(page.path)) == ""
    ada.send(stale, {"text": in_box(stale)})
    assert in_box(ada.get(page.path)) == "An hour's work"


@pytest.mark.parametrize(("text", "why"), [("", "Write your answer"), ("x" * 20_001, "20,000")])
def test_an_empty_or_endless_answer_is_refused_and_kept_in_the_box(ada, text, why):
    page = write(ada, text)
    assert (page.status, in_box(page)) == (422, text)
    assert why in page.text


@pytest.mark.parametrize("text", ["$" + "{" * 9000 + "}" * 9000 + "$", "[" * 20_000], ids="{[")
def test_endless_brackets_are_shown_as_text(ada, text):
    assert text[1:50] in write(ada, text).text


def test_an_answer_is_handed_in_once_and_practice_can_start_again(ada):
    page = ada.get(f"/exercises/{QUESTION}")
    first = {"text": "One", "_do": "hand-in"}
    assert [ada.send(page, first).status for _ in range(2)] == [200, 200]
    late = ada.send(page, first | {"text": "Two"})
    assert (late.status, in_box(late)) == (422, "Two")
    fresh = ada.post(f"{page.path}/again")
    assert fresh.path != page.path
    assert ada.post(f"{page.path}/again").path == fresh.path


def test_self_marks_are_named_as_such_and_earn_nothing(ada, teacher):
    homework = assign(teacher, {QUESTION: 14}, solutions="when-finished")
    page = ada.send(write(ada, assignment=homework), {"point": list("0123456")})
    assert "Self-marked, not for credit 7 of 7" in page.text
    assert points_of(ada, homework) == 0
    assert "Self-marked: 7 of 7" in ada.get("/units/deep-rl").text


def test_staff_marks_become_points_and_can_be_changed(room, ada, teacher):
    homework = assign(teacher, {QUESTION: 14})
    page = write(ada, assignment=homework)
    room.wait(days=17)  # Marking after the due date does not make the answer late.
    assert "1 answer waiting" in teacher.get("/staff/marking").text
    queue = teacher.send(teacher.get(desk_of(page)), {"point": ["0", "2"], "comment": "Say why."})
    assert "Nothing is waiting" in queue.text
    assert points_of(ada, homework) == 4
    seen = ada.get(page.path)
    assert "Marked by staff 2 of 7" in seen.text
    assert "Say why." in seen.text
    assert RUBRIC not in seen.html + ada.get(page.path.replace("answers", "attempts")).html
    teacher.send(teacher.get(desk_of(page)), {"point": ["0"]})
    room.within(derived.rebuild)
    assert points_of(ada, homework) == 2
    assert "1 / 7" in teacher.get("/staff/marking").text
    room.wait(days=7)
    assert OUTLINE in ada.get(page.path).text


def test_an_answer_is_awaited_until_it_is_marked(room, ada, teacher):
    def awaited(tx):
        return marking.awaited(tx, coursework.load(tx, homework), ada.user.id)

    homework = assign(teacher, {QUESTION: 7})
    page = write(ada, assignment=homework)
    assert room.within(awaited) == {QUESTION}
    teacher.send(teacher.get(desk_of(page)))
    assert room.within(awaited) == set()


def test_a_late_answer_earns_late_credit(room, ada, teacher):
    homework = assign(teacher, {QUESTION: 14})
    room.wait(days=17)
    teacher.send(teacher.get(desk_of(write(ada, assignment=homework))), {"point": ["0", "1", "2"]})
    assert points_of(ada, homework) == 3


def test_one_marker_does_not_overwrite_another_unawares(room, ada, teacher):
    homework = assign(teacher, {QUESTION: 7})
    desk = desk_of(write(ada, assignment=homework))
    helper = room.person("helper", Role.ASSISTANT)
    opened = helper.get(desk)
    teacher.send(teacher.get(desk), {"point": ["0", "1"]})
    warned = helper.send(opened, {"point": ["3"]})
    assert "Teacher gave this 2 of 7 while" in warned.text
    assert points_of(ada, homework) == 2
    helper.send(warned, {"point": ["3"]})
    assert points_of(ada, homework) == 1
    assert helper.send(helper.get(desk), {"point": ["7"]}).status == 422


def test_a_draft_left_at_the_close_is_collected_as_of_when_it_was_saved(room, ada, teacher):
    homework = assign(teacher, {QUESTION: 7})
    page = write(ada, "In time", homework, do="save")
    assert "Collect" not in teacher.get("/staff/marking").text
    room.wait(days=30)
    assert ada.post(f"{page.path}/draft", {"text": "Too late"}).status == 422
    assert "1 answer waiting" in teacher.post("/staff/marking/collect").text
    desk = teacher.get(desk_of(page))
    assert "In time" in desk.text
    teacher.send(desk, {"point": ["0"]})
    assert points_of(ada, homework) == 1


def test_only_the_student_and_their_own_staff_see_an_answer_and_its_photo(room, ada, teacher):
    homework = assign(teacher, {QUESTION: 7})
    page = write(ada, assignment=homework, do="save", files={"photo": ("a.png", picture())})
    paths = [page.path, f"{page.path}/photo"]
    assert [teacher.get(path).status for path in paths] == [404, 404]
    write(ada, assignment=homework)
    theirs = room.person("theirs", Role.ASSISTANT, assists=["A"])
    other = room.person("other", Role.ASSISTANT, assists=["B"])
    for person, status in [(ada, 200), (theirs, 200), (other, 404), (room.person("bob"), 404)]:
        assert [person.get(path).status for path in paths] == [status, status]
    assert "Ada" not in other.get("/staff/marking").text
    assert other.post(desk_of(page), {"point": "0"}).status == 404
    assert ada.post(desk_of(page), {"point": "0"}).status == 403
    assert theirs.post(page.path, {"text": "Not theirs"}).status == 403


def test_a_photo_is_turned_upright_scaled_down_and_stripped(ada):
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "A camera"  # Orientation: a quarter turn. Make.
    page = write(ada, do="save", files={"photo": ("a", picture("JPEG", (3600, 1800), exif=exif))})
    kept = Image.open(BytesIO(ada.client.get(f"{page.path}/photo").content))
    assert (kept.format, kept.size, dict(kept.getexif())) == ("JPEG", (900, 1800), {})
    write(ada, do="remove-photo")
    assert ada.get(f"{page.path}/photo").status == 404


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "not a JPEG"),
        (picture()[:60], "not a JPEG"),
        (bytes(10_000_001), "over 10 MB"),
    ],
    ids=["svg", "cut short", "too large"],
)
def test_a_refused_photo_leaves_the_text_saved_and_not_handed_in(ada, data, why):
    page = write(ada, "Kept", files={"photo": ("a.png", data, "image/png")})
    assert why in page.text
    assert in_box(ada.get(page.path)) == "Kept"
    assert OUTLINE not in ada.get(page.path).text


def test_the_demonstration_has_answers_to_mark(room, teacher):
    for number in range(8):
        room.person(f"student{number}")
    for _ in range(2):
        room.call(demo.add_simulated_answers)
    assert "6 answers waiting" in teacher.get("/staff/marking").text


def test_a_score_that_awaits_marking_is_never_passed_off_as_final(room, teacher, ada):
    add_exercise(room, "one", value="1")
    homework = assign(teacher, {QUESTION: 7, "one": 2})
    for student in (ada, room.person("ben")):
        student.answer(f"/exercises/one?assignment={homework}", value="1")
    desk = desk_of(write(ada, assignment=homework))
    room.wait(days=30)

    assert points_exported(teacher) == {"ada": ["", "", "Homework"], "ben": ["2", "2", ""]}
    for layout in ("canvas", "moodle", "blackboard", "brightspace"):
        assert ["2" in row for row in exported(teacher, layout)[-2:]] == [False, True]
    assert exported(teacher, "canvas", unmarked_as_zero=1)[-2][-1] == "2"
    assert "Ada A To mark 2" in teacher.get("/staff/gradebook").text
    assert "1 to mark" in teacher.get("/staff/assignments").text
    assert teacher.get("/staff/behind").text.count("Scored 2 of 9") == 1

    void = f"/staff/assignments/{homework}/void"
    teacher.post(void, {"item": QUESTION, "void": "yes"})
    assert points_exported(teacher)["ada"] == ["2", "2"]
    teacher.post(void, {"item": QUESTION, "void": "no"})
    teacher.send(teacher.get(desk), {"point": ["0", "1", "2"]})
    assert points_exported(teacher)["ada"] == ["5", "5"]


def test_an_unmarked_answer_holds_back_only_its_own_score(room, teacher, ada):
    add_exercise(room, "one", value="1")
    essay, sums = assign(teacher, {QUESTION: 7}), assign(teacher, {"one": 2})
    ada.answer(f"/exercises/one?assignment={sums}", value="1")
    write(ada, assignment=essay)
    desk = desk_of(write(room.person("ben", section="B"), assignment=essay))
    teacher.send(teacher.get(desk), {"point": ["0", "1", "2"]})

    assert points_exported(teacher)["ada"][:3] == ["", "2", ""]
    assert "Mean 3 2" in teacher.get("/staff/gradebook").text
    assert "1 score waits" in teacher.get("/staff/gradebook").text
    assert "score waits" not in teacher.get("/staff/gradebook?section=B").text


def test_a_merge_waits_until_it_can_tell_which_written_answer_is_better(room, teacher, ada):
    homework = assign(teacher, {QUESTION: 7})
    desks = [desk_of(write(each, assignment=homework)) for each in (ada, room.person("ada2"))]
    teacher.send(teacher.get(desks[0]), {"point": ["0"]})
    assert "Mark both first" in teacher.post("/staff/people/ada/merge", {"other": "ada2"}).text
    teacher.send(teacher.get(desks[1]), {"point": ["0", "1", "2"]})
    teacher.post("/staff/people/ada/merge", {"other": "ada2"})
    assert points_of(ada, homework) == 3
