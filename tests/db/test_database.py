import asyncio

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select

from app.db.tables import metadata
from app.db.tables.work import revisions
from app.errors import UserError
from tests.support.classroom import START


def test_the_migrations_build_what_the_models_declare(room):
    with room.tutor.database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


@pytest.mark.parametrize("slow", [False, True])
def test_a_failed_write_leaves_nothing_and_spares_the_rest_of_its_group(room, slow):
    database = room.tutor.database

    def write(name):
        def job(sql):
            sql.insert(revisions, hash=name, item_id="", snapshot="", created_at=START)
            if name == "b":
                raise UserError("Refused.")
            return name

        return database.write(job, slow=slow)

    async def together():
        return await asyncio.gather(*map(write, "abc"), return_exceptions=True)

    first, failure, last = room.portal.call(together)
    assert (first, str(failure), last) == ("a", "Refused.", "c")
    stored = room.within(lambda tx: tx.sql.all(select(revisions.c.hash).order_by("hash")))
    assert stored == [("a",), ("c",)]
