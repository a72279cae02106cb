"""The last step of a launch or a sign-on: from a proved identity to a log-in."""

from dataclasses import dataclass, replace
from enum import StrEnum
from urllib.parse import urlsplit

from pydantic import BaseModel
from sqlalchemy import select

from app.db.sql import AnyRow
from app.db.tables.integrations import lti_courses
from app.db.tables.people import accounts as account_rows
from app.errors import ForbiddenError
from app.integrations.persons import UNNAMED, Person
from app.services import logins
from app.services.admission import handshakes, identities
from app.services.admission.handshakes import Cookies
from app.services.admission.identities import Unclaimed
from app.services.people import VISITOR, Role
from app.services.roster.directory import PEOPLE
from app.services.use_case import Tx, writes


class Arrival(BaseModel):
    """The answer to a handshake, whose ticket is then for `enter`."""

    person: Person
    destination: str
    # These two come from a platform's launch.
    role: Role | None = None
    course_id: int | None = None
    roster_only: bool = False

    def admits(self, account: AnyRow) -> bool:
        is_listed = account.on_roster or account.role != Role.STUDENT
        return not self.roster_only or (is_listed and not account.dropped)

    def may_join(self, account: AnyRow) -> bool:
        """A platform's student never opens a staff account, even at its owner's word."""
        is_student = account.role == Role.STUDENT
        same_side = self.role is None or (self.role is Role.STUDENT) == is_student
        return same_side and self.admits(account)


class Choice(StrEnum):
    UNMADE = ""
    THIS_ACCOUNT = "this"
    NEW_ACCOUNT = "new"


@dataclass(frozen=True)
class Question:
    """Is the newcomer someone who has an account already? Only logging in to it proves so."""

    person: Person
    may_use_this: bool
    may_start_new: bool


@dataclass(frozen=True)
class Entry:
    token: str
    destination: str
    spent_cookie: str


@writes(Role.VISITOR)
def enter(tx: Tx, ticket: str, cookies: Cookies, choice: Choice) -> Entry | Question:
    handshake = handshakes.answered(tx, ticket, "person")
    handshakes.check_browser(handshake, cookies)
    arrival = Arrival.model_validate(handshake.answer)
    still_linked = select(lti_courses.c.id).filter_by(id=arrival.course_id, linked=True)
    if arrival.course_id and not tx.sql.first(still_linked):
        raise ForbiddenError("That course is no longer linked to this one. Ask your instructor.")
    # What follows is logged as the issuer's doing, not that of whoever used this browser last.
    issuer = replace(VISITOR, username=urlsplit(arrival.person.issuer).netloc or "the platform")
    found = _account_for(replace(tx, user=issuer), arrival, tx.user.id, choice)
    if isinstance(found, Question):
        return found
    if arrival.course_id and arrival.role is Role.STUDENT:
        identities.enrol(tx, arrival.course_id, arrival.person, found)
    handshakes.end(tx, handshake)
    token = logins.begin(tx, found)
    return Entry(token, arrival.destination, handshakes.cookie_name(handshake.state))


def _account_for(tx: Tx, arrival: Arrival, logged_in_as: int, choice: Choice) -> int | Question:
    person = arrival.person
    if known := identities.account_of(tx, person):
        if not arrival.admits(known):
            raise _not_listed(person)
        if arrival.role:
            identities.follow_role(tx, person, known, arrival.role)
        if known.name == UNNAMED:
            # Their platform kept names back at first.
            tx.sql.run(account_rows.update().filter_by(id=known.id).values(name=person.called))
        return int(known.id)

    unclaimed = Unclaimed.resembling(tx, person)
    if (proved := unclaimed.proved(person)) and arrival.may_join(proved):
        identities.attach(tx, person, proved.id, "its trusted details match the class list")
        return int(proved.id)

    current = tx.sql.first(PEOPLE.where(account_rows.c.id == logged_in_as))
    may_use_this = bool(
        current
        and arrival.may_join(current)
        and person.issuer not in identities.issuers_of(tx, current.id)
    )
    if may_use_this and choice is Choice.THIS_ACCOUNT:
        identities.attach(tx, person, logged_in_as, "its owner logged in to both")
        return logged_in_as
    could_log_in = any(
        account.has_password or identities.issuers_of(tx, account.id)
        for account in unclaimed.likely(person)
        if arrival.may_join(account)
    )
    if (may_use_this or could_log_in) and choice is not Choice.NEW_ACCOUNT:
        return Question(person, may_use_this, may_start_new=not arrival.roster_only)
    if arrival.roster_only:
        raise _not_listed(person)
    return identities.create(tx, person, arrival.role)


def _not_listed(person: Person) -> ForbiddenError:
    if person.email and not person.trusts_email and not person.login:
        return ForbiddenError(
            f"The provider does not say that {person.email} is verified, so it cannot be looked "
            "up on the class list. Verify the address there, or ask your instructor."
        )
    who = person.login or person.email or person.called
    return ForbiddenError(f"{who} is not on this course's class list. Ask your instructor.")
