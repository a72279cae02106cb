from tests.support.classroom import Classroom
from tests.support.coursework import FOLDER, add_exercise


def test_the_preview_shows_every_answer_and_what_each_mistake_gives(room):
    text = room.instructor().get("/staff/content/q-late-update?classic=1").text
    for shown in ("0.44", "discounts-reward", "8.1", "Worked solution"):
        assert shown in text


def test_the_preview_is_sent_again_only_when_a_file_changes(room):
    add_exercise(room, "mine", value="1")
    teacher = room.instructor()
    poll = teacher.get("/staff/content/mine").soup.select_one("#preview")["hx-get"]
    assert teacher.get(poll).status == 204
    add_exercise(room, "mine", body="Reworded.", value="1")
    assert "Reworded." in teacher.get(poll).text


def test_a_broken_file_is_reported_while_its_last_good_version_serves(room, course):
    add_exercise(room, "mine", value="1")
    room.write_content(f"{FOLDER}/mine.md", "---\ntitle: Mine\nlevel: nine\n---\nBroken.")
    with Classroom(room.data, course) as restarted:
        for number, each in enumerate((room, restarted)):
            assert "mine.md" in each.instructor(f"teacher{number}").get("/staff/content").text
            page = each.person(f"ana{number}").answer("/exercises/mine", value="1")
            assert page.verdicts == {"value": "right"}


def test_work_on_an_exercise_that_was_hidden_can_still_be_read(room):
    ana = room.person("ana")
    done = ana.answer("/exercises/q-late-update?classic=1", target="8")
    room.write_content(f"{FOLDER}/q-late-update.md", "---\nhidden: true\n---\n")
    assert ana.get("/exercises/q-late-update").status == 404
    assert ana.get(f"/attempts/{done.hidden['_variant']}").verdicts == {"target": "right"}
