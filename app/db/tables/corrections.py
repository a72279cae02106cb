"""Problems that students report, and regrades."""

from datetime import datetime

from sqlmodel import Field, SQLModel

from app.db.columns import json_field, owned_by, table_of


class Flag(SQLModel, table=True):
    id: int = Field(primary_key=True)
    variant_id: int = owned_by("variant.id", index=True)
    message: str
    at: datetime
    reply: str | None = None
    resolved_at: datetime | None = None


class Regrade(SQLModel, table=True):
    id: int = Field(primary_key=True)
    item_id: str
    revision: str = Field(foreign_key="revision.hash")
    by: str
    at: datetime
    undone_at: datetime | None = None


class RegradedVariant(SQLModel, table=True):
    """What marked a variant before a regrade, so that the regrade can be undone."""

    __tablename__ = "regraded_variant"

    regrade_id: int = owned_by("regrade.id", primary_key=True)
    variant_id: int = owned_by("variant.id", primary_key=True, index=True)
    revision: str = Field(foreign_key="revision.hash")
    answers: dict[str, object] = json_field()


flags = table_of(Flag)
regrades = table_of(Regrade)
regraded_variants = table_of(RegradedVariant)
