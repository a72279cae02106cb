"""Shorthands for declaring tables."""

from typing import Any

from sqlalchemy import JSON, Table
from sqlmodel import Field, SQLModel


def table_of(model: type[SQLModel]) -> Table:
    """Models declare the schema; queries use the plain table, which is several times quicker."""
    return model.__table__  # type: ignore[attr-defined]


def json_field(*, nullable: bool = False, **options: Any) -> Any:
    return Field(sa_type=JSON(none_as_null=True), nullable=nullable, **options)


def owned_by(column: str, **options: Any) -> Any:
    """A foreign key whose row goes when its owner does, so that erasing a student is complete."""
    return Field(foreign_key=column, ondelete="CASCADE", **options)
