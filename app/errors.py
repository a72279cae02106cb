"""Failures that a person can put right. Commands print them and pages show them."""


class UserError(Exception):
    """Bad input. The message names the cause and the remedy, in the reader's terms."""


class NotFoundError(UserError):
    """Nothing has that name, or the asker may not know that it exists."""


class ForbiddenError(UserError):
    """The asker's role does not allow this."""


class BusyError(UserError):
    """A limit was reached for the moment; the same request may succeed shortly."""
