"""What a class list would change: which row is which account. Nothing here writes."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from app.db.sql import AnyRow
from app.integrations.class_lists import ClassList, Listed, Problem
from app.integrations.headings import fold
from app.services.people import Role
from app.services.roster.directory import aliases, with_aliases

DETAILS = ("name", "email", "student_id", "section")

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


@dataclass
class Plan:
    added: list[Listed] = field(default_factory=list)
    changed: list[Match] = field(default_factory=list)
    unchanged: int = 0
    # Rows that look like someone who made their own account. Anyone could have typed that name.
    to_confirm: list[Match] = field(default_factory=list)
    # Enrolled from an earlier list, and not on this one.
    missing: list[AnyRow] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    def settled(self, confirmed: Collection[str]) -> "Plan":
        """Once staff have answered: a row that is not confirmed is somebody new."""
        plan = Plan(
            [*self.added], [*self.changed], self.unchanged, [], self.missing, [*self.problems]
        )
        for match in self.to_confirm:
            if match.key in confirmed:
                plan.changed.append(match)
            elif match.takes_username:
                message = (
                    f"{match.listed.username} was not imported: someone made an account of that "
                    "name for themselves. Confirm on the class list page that it is this "
                    "student, or change that account's username."
                )
                plan.problems.append(Problem(match.listed.row, message))
            else:
                plan.added.append(match.listed)
        plan.problems.sort()
        return plan


def _sure_keys(person: Listed | AnyRow) -> list[Key]:
    """Two lists may both number their students from 1, so an id needs its name beside it."""
    name = person.name and fold(person.name)
    keys = [("email", person.email), ("id and name", person.student_id, name)]
    return [key for key in keys if all(key)]


def _likely_keys(person: Listed | AnyRow) -> list[Key]:
    keys: list[Key] = [
        ("called", person.username),
        ("called", person.email),
        ("id", person.student_id),
        ("name", person.name and fold(person.name)),
    ]
    return [key for key in keys if all(key)]


def _match(listed: Listed, account: AnyRow) -> Match:
    lms_ids = {**account.lms_ids, **listed.lms_ids}
    if listed.username != account.username:
        lms_ids = with_aliases(lms_ids, listed.username)
    wanted = {name: value for name in DETAILS if (value := getattr(listed, name))}
    wanted |= {"lms_ids": lms_ids, "on_roster": True, "dropped": False}
    changes = {name: value for name, value in wanted.items() if value != getattr(account, name)}
    return Match(listed, account, changes)


def _claim(index: Mapping[Key, AnyRow], keys: Iterable[Key], taken: set[int]) -> AnyRow | None:
    for key in keys:
        if (account := index.get(key)) and account.id not in taken:
            taken.add(account.id)
            return account
    return None


def plan(class_list: ClassList, everyone: Sequence[AnyRow]) -> Plan:
    found, taken = Plan(problems=[*class_list.problems]), set[int]()
    students = [each for each in everyone if each.role == Role.STUDENT]
    enrolled = [each for each in students if each.on_roster]
    joined = [each for each in students if not each.on_roster]
    vouched_for = [each for each in everyone if each.on_roster or each.role != Role.STUDENT]
    by_username = {alias: each for each in vouched_for for alias in aliases(each.lms_ids)}
    by_username |= {each.username: each for each in vouched_for}

    matches, unknown = [], []
    for listed in class_list.students:
        if (account := by_username.get(listed.username)) is None:
            unknown.append(listed)
        elif account.role != Role.STUDENT:
            message = f"{listed.username} is on the staff, and is left as they are."
            found.problems.append(Problem(listed.row, message))
        elif account.id in taken:
            message = f"{listed.username} shares the account {account.username} with another row."
            found.problems.append(Problem(listed.row, message))
        else:
            taken.add(account.id)
            matches.append(_match(listed, account))

    # Only then by other details, so that no row takes an account that is another's by name.
    sure = {key: each for each in enrolled for key in _sure_keys(each)}
    namesakes = {each.username: each for each in joined}
    wanted = {listed.username for listed in unknown}
    likely = {
        key: each for each in joined if each.username not in wanted for key in _likely_keys(each)
    }
    for listed in unknown:
        if account := _claim(sure, _sure_keys(listed), taken):
            matches.append(_match(listed, account))
        elif account := namesakes.get(listed.username) or _claim(
            likely, _likely_keys(listed), taken
        ):
            found.to_confirm.append(_match(listed, account))
        else:
            found.added.append(listed)

    found.changed = [match for match in matches if match.changes]
    found.unchanged = len(matches) - len(found.changed)
    found.missing = [each for each in enrolled if not each.dropped and each.id not in taken]
    found.problems.sort()
    return found
