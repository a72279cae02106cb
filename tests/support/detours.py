"""The pages that no link leads to: replies to posts, and addresses that hold a secret."""

import re

from app.services import setup
from tests.support.launching import SETTINGS, Campus
from tests.support.lms import INSTRUCTOR, Click, Lms
from tests.support.rosters import preview


def of_a_new_course(room):
    for path in ("/login", "/forgotten", f"/setup/{room.call(setup.issue_token)}", "/nowhere"):
        yield room.visitor().get(path)
    yield room.instructor().get("/staff")


def of_a_student(student):
    yield student.get("/next")
    paper = student.post("/papers", {"topics": "q-learning", "questions": 4, "minutes": 30})
    yield paper
    yield student.send(paper, {"_do": "hand-in"})
    desk = student.get("/exercises/exam-imitation")
    yield desk
    yield student.room.visitor().send(desk, {"text": "Sent after the log-in ran out."})


def of_enrolment(teacher):
    visitor = teacher.room.visitor()
    yield preview(teacher, "Name,Username\nAna Peña,ana\nNo Name,\nRenamed,student001\n")
    yield teacher.get("/staff/people/student001/merge?other=student002")
    for page, link in (
        (teacher.post("/staff/settings/joining", {"joining": "renew"}), r"/join/[\w-]+"),
        (teacher.post("/staff/people/student001/link"), r"/welcome/[\w-]+"),
    ):
        yield visitor.get(re.search(link, page.html)[0])


def of_a_platform(room):
    with Lms("http://testserver:80") as lms:
        campus, visitor = Campus(room, lms), room.visitor()
        teacher = campus.teacher
        link = teacher.post(f"{SETTINGS}/registration").soup.select_one("#registration")["value"]
        yield visitor.get(link)
        yield visitor.get("/lti/choose/spent")
        query = {"openid_configuration": f"{lms.url}/configuration"}
        form = visitor.get(link, params=query | {"registration_token": "leave-to-register"})
        yield form
        yield visitor.send(form)
        yield campus.launch("owner", roles=[INSTRUCTOR])
        campus.link()
        yield visitor.get(lms.start(Click("u1")), headers={"sec-fetch-dest": "iframe"})
        chooser = campus.launch("owner", roles=[INSTRUCTOR], choosing=True)
        yield chooser
        yield chooser.browser.send(chooser, {"pages": "/"})
        yield campus.launch("u1", room.person("ben"))
        for part in ("", "/members", "/grades"):
            yield teacher.get(SETTINGS + part)
