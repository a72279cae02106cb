"""Bringing the accounts into line with the linked courses' members, by Names and Roles."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from sqlalchemy import select

from app.db.sql import AnyRow
from app.db.tables.integrations import identities as identity_rows
from app.db.tables.integrations import lti_members
from app.db.tables.people import accounts
from app.errors import UserError
from app.integrations.persons import Person
from app.services import audit
from app.services.admission import identities
from app.services.admission.identities import Unclaimed
from app.services.lti import platforms
from app.services.people import Role
from app.services.roster import editing
from app.services.roster.directory import PEOPLE
from app.services.use_case import Caller, Tx, reads, writes

# People in one transaction: answers are taken in between.
BATCH = 100


@dataclass
class Member:
    person: Person
    course_ids: set[int] = field(default_factory=set)
    account: AnyRow | None = None

    @property
    def key(self) -> str:
        """What staff send back to confirm that the account is this person's."""
        return f"{self.account.id if self.account else ''}:{self.person.subject}"


@dataclass
class Plan:
    known: list[Member] = field(default_factory=list)
    returning: list[Member] = field(default_factory=list)
    matched: list[Member] = field(default_factory=list)
    # Alike in details that the student may have typed, so a person must decide.
    to_confirm: list[Member] = field(default_factory=list)
    added: list[Member] = field(default_factory=list)
    # Came from the platform, and are in none of its linked courses now.
    missing: list[AnyRow] = field(default_factory=list)


_linked_courses = reads(Role.INSTRUCTOR)(platforms.linked_courses)


async def preview(caller: Caller) -> Plan:
    """Every page of every course is fetched first, so that a failure never looks like leaving."""
    if not (courses := await _linked_courses(caller)):
        raise UserError("Link one of the platform's courses first.")
    members: dict[str, Member] = {}
    async with platforms.connect(caller) as connection:
        for course in courses:
            if not course.members_url:
                raise UserError(
                    f"“{course.title}” has not offered its class list. Turn on Names and Roles "
                    "for this tool on the platform, then follow a link from that course."
                )
            for person in await connection.students(course.members_url):
                members.setdefault(person.subject, Member(person)).course_ids.add(course.id)
    return await _plan(caller, list(members.values()))


@reads(Role.INSTRUCTOR, slow=True)
def _plan(tx: Tx, members: Sequence[Member]) -> Plan:
    issuer = platforms.required(tx).issuer
    theirs = PEOPLE.add_columns(identity_rows.c.subject).join_from(accounts, identity_rows)
    known = {row.subject: row for row in tx.sql.all(theirs.where(identity_rows.c.issuer == issuer))}
    unclaimed = Unclaimed(tx, issuer, accounts.c.role == Role.STUDENT.value)
    plan, unproved = Plan(), []
    for member in members:
        if account := known.get(member.person.subject):
            is_back = account.dropped and account.role == Role.STUDENT
            (plan.returning if is_back else plan.known).append(member)
        elif account := unclaimed.proved(member.person):
            unclaimed.take(account)
            plan.matched.append(member)
        else:
            unproved.append(member)
        member.account = account
    # Only then by likeness, so that nobody is offered an account that is proved to be another's.
    for member in unproved:
        if likely := unclaimed.likely(member.person):
            member.account = likely[0]
            unclaimed.take(likely[0])
        (plan.to_confirm if likely else plan.added).append(member)
    present = {member.account.id for member in members if member.account}
    gone = {
        row.id: row
        for row in known.values()
        if row.role == Role.STUDENT and not row.dropped and row.id not in present
    }
    plan.missing = sorted(gone.values(), key=lambda row: row.name)
    return plan


async def sync(
    caller: Caller, confirmed: Collection[str] | None, drop: Collection[str] | None
) -> str:
    """`confirmed` holds keys of members and `drop` usernames; None is all. Return a summary."""
    plan = await preview(caller)
    agreed = [each for each in plan.to_confirm if confirmed is None or each.key in confirmed]
    members = [*plan.known, *plan.returning, *plan.matched, *agreed, *plan.added]
    for start in range(0, len(members), BATCH):
        await _admit(caller, members[start : start + BATCH])
    leaving = [each.id for each in plan.missing if drop is None or each.username in drop]
    summary = (
        f"{len(plan.added):,} added, {len(plan.matched) + len(agreed):,} matched, "
        f"{len(plan.returning):,} restored, {len(leaving):,} dropped and "
        f"{len(plan.to_confirm) - len(agreed):,} left to confirm"
    )
    await _finish(caller, [*members, *plan.to_confirm], leaving, summary)
    return summary


@writes(Role.INSTRUCTOR, slow=True)
def _admit(tx: Tx, members: Sequence[Member]) -> None:
    for member in members:
        # They may have launched since the plan was made.
        account = identities.account_of(tx, member.person)
        if not account and (account := member.account):
            identities.attach(tx, member.person, account.id, "matched to its class list")
        user_id = account.id if account else identities.create(tx, member.person, Role.STUDENT)
        if account and account.dropped and account.role == Role.STUDENT:
            tx.sql.run(accounts.update().filter_by(id=user_id).values(dropped=False))
            audit.record(tx, "Restored, as on the platform's class list.", about=user_id)
        for course_id in member.course_ids:
            identities.enrol(tx, course_id, member.person, user_id)


@writes(Role.INSTRUCTOR, slow=True)
def _finish(tx: Tx, members: Sequence[Member], leaving: Sequence[int], summary: str) -> None:
    present = {(key, each.person.subject) for each in members for key in each.course_ids}
    for course_id, subject in tx.sql.all(select(lti_members.c.course_id, lti_members.c.subject)):
        if (course_id, subject) not in present:
            tx.sql.run(lti_members.delete().filter_by(course_id=course_id, subject=subject))
    editing.drop_all(tx, leaving)
    audit.record(tx, f"Synced the class list with the platform: {summary}.")
