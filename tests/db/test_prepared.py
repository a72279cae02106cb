"""A prepared statement must do just what SQLAlchemy would have done with it."""

import gc
from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest
from sqlalchemy import bindparam, func, select

from app.db import prepared
from app.db.engine import sqlite_engine
from app.db.sql import Sql, Upsert
from app.db.tables.people import accounts, course_info
from tests.support.databases import blank_sqlite

# The second half past one of the night on which the clocks go back.
MOMENT = datetime(2027, 11, 7, 1, 30, fold=1, tzinfo=ZoneInfo("America/New_York"))
CHOSEN = select(accounts).where(accounts.c.id.in_(bindparam("ids", expanding=True)))


@pytest.fixture
def open_sql(tmp_path, monkeypatch):
    monkeypatch.setattr(prepared, "RUNS_BEFORE_PREPARING", 1)

    def open_one(quick):
        (file := tmp_path / f"{quick}.sqlite").write_bytes(blank_sqlite())
        engine = sqlite_engine(file)
        statements = prepared.PreparedStatements(engine.dialect) if quick else None
        return Sql(engine.connect(), statements)

    return open_one


def use(sql):
    ids = [
        sql.insert(accounts, username="ana", name="Ana", created_at=MOMENT),
        sql.insert(accounts, name="Ben", username="ben", created_at=MOMENT, assists=["É"], id=7),
    ]
    store = Upsert.replacing(course_info)
    rows = [{"id": 1, "title": t, "time_zone": "", "exam_date": date(2027, 5, 1)} for t in "AB"]
    sql.run_many(store, rows)
    return [
        ids,
        sql.run(accounts.update().where(accounts.c.id > 1), dropped=True).rowcount,
        *(sql.all(CHOSEN, ids=chosen) for chosen in ([1, 7], [7], [], (1,), [1])),
        sql.all(select(accounts.c.id, accounts.c.id, accounts.c.dropped, accounts.c.assists)),
        sql.first(select(course_info))._asdict(),
        sql.first(select(func.max(accounts.c.created_at).label("last"), func.count())).last,
        sql.all(select(accounts.c.id).where(accounts.c.name.in_(["Ben"])).limit(1)),
        sql.scalar(select(accounts.c.id).where(accounts.c.created_at > MOMENT)),
        sql.run(accounts.update().filter_by(id=1).returning(accounts.c.name), name="Bo").one(),
        sql.driver.execute("SELECT * FROM account, course_info").fetchall(),
    ]


def test_results_and_stored_bytes_are_the_same_either_way(open_sql):
    quick = use(open_sql(True))
    assert quick == use(open_sql(False))
    assert "2027-11-07 06:30:00.000000" in quick[-1][0]


def test_a_statement_is_forgotten_with_its_last_use(open_sql):
    sql = open_sql(True)
    sql.all(CHOSEN, ids=[1])
    sql.all(select(accounts))
    gc.collect()
    assert list(sql._prepared._forms) == [CHOSEN]
