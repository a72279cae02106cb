"""What can go wrong with a formula, and with the file that holds it."""

from collections.abc import Iterable
from difflib import get_close_matches

from app.errors import UserError


class FormulaError(UserError):
    """A formula cannot be read or has no value. `line` is its place in its file, if it has one."""

    def __init__(self, message: str, line: int = 0) -> None:
        super().__init__(message)
        self.line = line


def located(error: UserError, line: int, message: str = "") -> FormulaError:
    """Return an error at its own line if it has one, or else at this one."""
    own_line = error.line if isinstance(error, FormulaError) else 0
    return FormulaError(message or str(error), own_line or line)


class UnreadableError(UserError):
    """Typed text that is not an answer at all. The message tells the student why."""


def suggest(name: str, known: Iterable[str]) -> str:
    """Return a sentence that offers the nearest known name, or all of them if they are few."""
    names = sorted(known)
    if nearest := get_close_matches(name, names, n=1):
        return f"Did you mean `{nearest[0]}`?"
    if 0 < len(names) <= 16:
        return f"Choose from: {', '.join(names)}."
    return "Check its spelling."
