"""Class lists and gradebooks, through their pages."""

import csv
import io
from pathlib import Path

from sqlalchemy import select

from app.db.tables.people import accounts

SAMPLES = Path(__file__).parents[1] / "integrations" / "class-lists"


def preview(teacher, content):
    data = content.encode() if isinstance(content, str) else content
    return teacher.post("/staff/roster", files={"file": ("class.csv", data)})


def import_list(teacher, content, tick=None):
    """`tick` names the boxes to tick in the preview: `same` or `drop`."""
    page = preview(teacher, content)
    assert page.status == 200, page.text
    boxes = page.soup.select(f"input[type=checkbox][name={tick}]") if tick else []
    return teacher.send(page, {tick: [box["value"] for box in boxes]} if tick else {})


def everyone(room):
    """Every account's row, by username."""
    return {row.username: row for row in room.within(lambda tx: tx.sql.all(select(accounts)))}


def rows_of(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))


def exported(staff, layout="csv", **query):
    reply = staff.client.get("/staff/gradebook/export", params={"format": layout, **query})
    assert reply.status_code == 200, reply.text
    return rows_of(reply.content)


def points_exported(staff):
    """Each username's cells, from the first assignment to the total."""
    return {row[1]: row[5:] for row in exported(staff)[1:]}
