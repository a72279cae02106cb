"""What a class list would change: which row is which account. Nothing here writes."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from app.db.sql import AnyRow
from app.integrations.class_lists import ClassList, Listed, Problem
from app.integrations.headings import fold
from app.services.people import Role
from app.services.roster.directory import aliases, with_aliases

DETAILS = ("name", "email", "student_id", "section")

Person = Listed | AnyRow
Key = tuple[str | None, ...]


@dataclass(frozen=True, slots=True)
class Match:
    listed: Listed
    account: AnyRow
    # New values by column. A blank cell never clears what the account has.
    changes: Mapping[str, Any]

    @property
    def key(self) -> str:
        """What staff send back to confirm it."""
        return f"{self.listed.row}:{self.account.id}"

    @property
    def takes_username(self) -> bool:
        return bool(self.listed.username == self.account.username)


@dataclass(frozen=True)
class Plan:
    added: list[Listed]
    changed: list[Match]
    unchanged: int
    # Rows that look like someone who made their own account. Anyone could have typed that name.
    to_confirm: list[Match]
    # Enrolled from an earlier list, and not on this one.
    missing: list[AnyRow]
    problems: list[Problem]

    def settled(self, confirmed: Collection[str]) -> "Plan":
        """Once staff have answered: a row that is not confirmed is somebody new."""
        added, changed, problems = [*self.added], [*self.changed], [*self.problems]
        for match in self.to_confirm:
            if match.key in confirmed:
                changed.append(match)
            elif match.takes_username:
                message = (
                    f"{match.listed.username} was not imported: someone made an account of that "
                    "name for themselves. Confirm on the class list page that it is this "
                    "student, or change that account's username."
                )
                problems.append(Problem(match.listed.row, message))
            else:
                added.append(match.listed)
        return Plan(added, changed, self.unchanged, [], self.missing, sorted(problems))


def _sure_keys(person: Person) -> list[Key]:
    """Two lists may both number their students from 1, so an id needs its name beside it."""
    return [("email", person.email), ("id and name", person.student_id, fold(person.name or ""))]


def _username_keys(person: Person) -> list[Key]:
    return [("called", person.username)]


def _likely_keys(person: Person) -> list[Key]:
    """One person's username may be the other's address."""
    return [
        ("called", person.username),
        ("called", person.email),
        ("id", person.student_id),
        ("name", fold(person.name or "")),
    ]


def _match(listed: Listed, account: AnyRow) -> Match:
    lms_ids = {**account.lms_ids, **listed.lms_ids}
    if listed.username != account.username:
        lms_ids = with_aliases(lms_ids, listed.username)
    wanted = {name: value for name in DETAILS if (value := getattr(listed, name))}
    wanted |= {"lms_ids": lms_ids, "on_roster": True, "dropped": False}
    changes = {name: value for name, value in wanted.items() if value != getattr(account, name)}
    return Match(listed, account, changes)


def _unmatched(accounts: Sequence[AnyRow], matches: Sequence[Match]) -> list[AnyRow]:
    taken = {match.account.id for match in matches}
    return [account for account in accounts if account.id not in taken]


def _pair(
    rows: Sequence[Listed], accounts: Sequence[AnyRow], keys_of: Callable[[Person], list[Key]]
) -> tuple[list[Match], list[Listed]]:
    """Each account goes to the first row that shares a key with it. Return the other rows too."""
    # A key with a blank in it identifies nobody.
    by_key = {key: account for account in accounts for key in keys_of(account) if all(key)}
    matches: dict[int, Match] = {}
    rest = []
    for listed in rows:
        candidates = (by_key[key] for key in keys_of(listed) if key in by_key)
        if account := next((each for each in candidates if each.id not in matches), None):
            matches[account.id] = _match(listed, account)
        else:
            rest.append(listed)
    return list(matches.values()), rest


def _pair_by_username(
    rows: Sequence[Listed], everyone: Sequence[AnyRow]
) -> tuple[list[Match], list[Listed], list[Problem]]:
    """With the accounts that staff vouch for, under any username that a list has given them."""
    vouched_for = [each for each in everyone if each.on_roster or each.role != Role.STUDENT]
    by_username = {alias: each for each in vouched_for for alias in aliases(each.lms_ids)}
    by_username |= {each.username: each for each in vouched_for}
    matches: dict[int, Match] = {}
    rest, problems = [], []
    for listed in rows:
        if (account := by_username.get(listed.username)) is None:
            rest.append(listed)
        elif account.role != Role.STUDENT:
            message = f"{listed.username} is on the staff, and is left as they are."
            problems.append(Problem(listed.row, message))
        elif account.id in matches:
            message = f"{listed.username} shares the account {account.username} with another row."
            problems.append(Problem(listed.row, message))
        else:
            matches[account.id] = _match(listed, account)
    return list(matches.values()), rest, problems


def plan(class_list: ClassList, everyone: Sequence[AnyRow]) -> Plan:
    """The surest evidence goes first, so that no row takes an account that is another's."""
    students = [each for each in everyone if each.role == Role.STUDENT]
    enrolled = [each for each in students if each.on_roster]
    joined = [each for each in students if not each.on_roster]

    by_username, rows, problems = _pair_by_username(class_list.students, everyone)
    by_details, rows = _pair(rows, _unmatched(enrolled, by_username), _sure_keys)
    namesakes, rows = _pair(rows, joined, _username_keys)
    lookalikes, rows = _pair(rows, _unmatched(joined, namesakes), _likely_keys)

    known = by_username + by_details
    return Plan(
        added=rows,
        changed=[match for match in known if match.changes],
        unchanged=sum(not match.changes for match in known),
        to_confirm=sorted(namesakes + lookalikes, key=lambda match: match.listed.row),
        missing=[
            each
            for each in _unmatched(enrolled, known)
            if not each.dropped
            and class_list.mentioned.isdisjoint([each.username, each.email, *aliases(each.lms_ids)])
        ],
        problems=sorted(class_list.problems + problems),
    )
