"""Forget who asked to link a course, since no erasure could find that name."""

from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    # In place: a copy of the table would lose the record of which ids have been used.
    op.drop_column("lti_course", "asked_by")
