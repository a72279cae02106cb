"""Small exercises whose answers a test knows, and assignments of them."""

from app.services import assignments

FOLDER = "q-learning/q-learning"


def add_exercise(room, name, given="x: one_of(1, 2)", body="A question.", **parts):
    """Each part's formula is its answer. With `given=None` there are no numbers to draw."""
    lines = ["---", f"title: {name.title()}", "level: 2"]
    lines += ["given:", f"  {given}"] if given else []
    lines += ["parts:", *(f"  {part}:\n    answer: {answer}" for part, answer in parts.items())]
    lines += ["---", body, "", "## Hint", "A nudge.", "", "## Solution", "The working."]
    room.write_content(f"{FOLDER}/{name}.md", "\n".join(lines))
    assert not [each for each in room.tutor.library.course.problems if each.path.stem == name]


def assignment_form(items, **fields):
    """Due 1 March in New York, with three attempts and half credit for a week after."""
    return {
        "title": "Homework",
        "opens_at": "2027-02-01T09:00",
        "due_at": "2027-03-01T23:59",
        "closes_at": "2027-03-08T23:59",
        "late_credit": "50",
        "attempts": "3",
        "hints": "always",
        "solutions": "after-closing",
        "items": list(items),
        **{f"points-{item}": str(points) for item, points in items.items()},
        **fields,
    }


def assign(teacher, items, **fields):
    """Set an assignment of {exercise: points} through its form, and return its id."""
    page = teacher.post("/staff/assignments/new", assignment_form(items, **fields))
    assert page.status == 200, page.text
    return int(page.path.rpartition("/")[2])


def points_of(student, assignment_id):
    """The points on the student's own page, which must also be those stored for gradebooks."""
    shown = student.call(assignments.own_report, assignment_id).points
    stored = {each.assignment.id: each.points for each in student.call(assignments.own_summaries)}
    assert stored[assignment_id] == shown
    return shown
