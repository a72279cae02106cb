"""The schema. Importing this package registers the tables of every module in it."""

import importlib
import pkgutil

from sqlmodel import SQLModel

metadata = SQLModel.metadata
# SQLite alters a table by copying it, and can only drop a constraint that has a name.
metadata.naming_convention = {
    "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "pk": "pk_%(table_name)s",
}

for _found in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_found.name}")
