"""Failures of the database itself, put into words for whoever meets them."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Engine
from sqlalchemy.exc import DBAPIError

from app.errors import BusyError, UserError

log = logging.getLogger(__name__)

_FULL = "The server's disk is full or cannot be written to, so nothing was saved."
_LOCKED = "The database is busy with other work, so nothing was saved."
_UNREACHABLE = "The database cannot be reached just now."
_DAMAGED = "The database is damaged, and needs to be restored from a backup."

# By the start of SQLite's name for the error, or of PostgreSQL's SQLSTATE.
_MESSAGES = {
    ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "53100", "58030", "25006"): _FULL,
    ("SQLITE_BUSY", "SQLITE_LOCKED", "55P03", "40P01"): _LOCKED,
    ("SQLITE_CANTOPEN", "08", "53300", "57P"): _UNREACHABLE,
    ("SQLITE_CORRUPT", "SQLITE_NOTADB", "XX001", "XX002"): _DAMAGED,
}


class StorageError(BusyError):
    """The database failed, through no fault of the request."""


def _cause(error: BaseException) -> BaseException:
    return error.orig if isinstance(error, DBAPIError) and error.orig else error


def _code(cause: BaseException) -> str:
    if hasattr(cause, "sqlstate"):
        # A connection that was lost, or never made, has no state to report.
        return cause.sqlstate or ("22" if type(cause).__name__ == "DataError" else "08")
    return getattr(cause, "sqlite_errorname", "")


def _message(error: BaseException) -> str | None:
    code = _code(_cause(error))
    return next((text for codes, text in _MESSAGES.items() if code.startswith(codes)), None)


def is_fault(error: BaseException) -> bool:
    return _message(error) is not None


def explained(error: Exception) -> Exception:
    """The error to raise in this one's place."""
    cause = _cause(error)
    if message := _message(error):
        log.error("%s (%s)", message, _first_line(cause))
        return StorageError(f"{message} Try again shortly; if it lasts, tell your instructor.")
    # PostgreSQL refuses text with a null character, and numbers too large for their column.
    if _code(cause).startswith(("22003", "22021", "22P05")) or _code(cause) == "22":
        return UserError("That holds a character or a number that cannot be stored.")
    return error


@contextmanager
def reported_to_host(engine: Engine) -> Iterator[None]:
    """For opening and copying a database, where the reader is whoever runs the server."""
    try:
        yield
    except (DBAPIError, engine.dialect.loaded_dbapi.Error) as error:
        remedy = {
            _DAMAGED: "Restore a backup into an empty folder with `qtutor restore`.",
            _FULL: "Check the disk's free space and the folder's permissions.",
            _LOCKED: "Stop the program that is holding it, and try again.",
        }.get(_message(error) or "", "Check that it is there, and that this user may use it.")
        raise UserError(
            f"Cannot use the database {name_of(engine)}: {_first_line(_cause(error))}. {remedy}"
        ) from error


def name_of(engine: Engine) -> str:
    """Without the password, wherever in the address that was given."""
    url = engine.url
    return str(url.database) if engine.name == "sqlite" else f"“{url.database}” on PostgreSQL"


def _first_line(error: BaseException) -> str:
    return str(error).partition("\n")[0].rstrip(".")
