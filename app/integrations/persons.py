"""Someone as another system describes them."""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator, StringConstraints

from app.integrations.class_lists import LONGEST_CELL, is_address
from app.integrations.remote import one_line

UNNAMED = "Unnamed"


def _text(value: object) -> str:
    return one_line(str(value), LONGEST_CELL) if isinstance(value, str | int) else ""


def _key(value: object) -> str:
    """Never shortened or changed beyond ASCII's case, which could make it someone else's."""
    is_plain = isinstance(value, str) and value.isascii() and value == _text(value)
    # A platform that does not know a variable sends back its name, such as $User.username.
    return str(value).lower() if is_plain and not str(value).startswith("$") else ""


def _address(value: object) -> str:
    return key if is_address(key := _key(value)) else ""


Text = Annotated[str, BeforeValidator(_text)]
Identifier = Annotated[str, StringConstraints(pattern=r"^[^\x00-\x1f]{1,255}$")]


class Described(BaseModel):
    """The claims that OpenID Connect and LTI share."""

    name: Text = ""
    given_name: Text = ""
    family_name: Text = ""
    email: object = None
    email_verified: object = None

    @property
    def full_name(self) -> str:
        return self.name or f"{self.given_name} {self.family_name}".strip()

    @property
    def is_verified(self) -> bool:
        # Some providers send the word.
        return self.email_verified is True or self.email_verified == "true"

    def is_trusted(self, *, by_default: bool) -> bool:
        """What the issuer says of the address comes before any setting."""
        return by_default if self.email_verified is None else self.is_verified


class Person(BaseModel):
    issuer: str
    subject: Identifier
    name: Text = ""
    # Given out by the institution, so it is always evidence of who this is.
    login: Annotated[str, BeforeValidator(_key)] = ""
    email: Annotated[str, BeforeValidator(_address)] = ""
    student_id: Text = ""
    # On many systems people can type these two for themselves.
    trusts_email: bool = False
    trusts_id: bool = False

    @property
    def trusted_email(self) -> str:
        return self.email if self.trusts_email else ""

    @property
    def trusted_id(self) -> str:
        return self.student_id if self.trusts_id else ""

    @property
    def called(self) -> str:
        return self.name or self.login or self.email or UNNAMED
