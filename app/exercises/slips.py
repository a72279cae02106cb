"""A slip is one way of making a named mistake in one exercise, and what follows from it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from app.exercises.mistakes import WRONG_CALLS, Replacement
from app.formulas import Formula, FormulaError, Text, Values, truth
from app.formulas.compiler import function_key

if TYPE_CHECKING:
    from app.exercises.model import Part


@dataclass(eq=False)
class Slip:
    name: str
    line: int
    # The part at which it is made, or "" if it is made throughout.
    site: str = ""
    gives: Formula | None = None
    sets: dict[str, Formula] = field(default_factory=dict)
    replaces: dict[str, Replacement] = field(default_factory=dict)
    when: Formula | None = None
    says: Text | None = None

    # Filled in by `plan`: the steps worked wrongly, then those worked rightly from them.
    _wrong: dict[str, Formula] = field(default_factory=dict)
    _carried: dict[str, Formula] = field(default_factory=dict)
    _changed_givens: dict[str, Formula] = field(default_factory=dict)
    _functions: Values = field(default_factory=dict)
    # The steps at which it is made, as opposed to inherited.
    made_at: set[str] = field(default_factory=set)
    # Where it is diagnosed, and where a fresh variant must not let it pass.
    parts: list[str] = field(default_factory=list)
    must_fail: list[str] = field(default_factory=list)

    def applies(self, right: Values) -> bool:
        return self.when is None or truth(self.when(right))

    def work(self, start: Values, held: Collection[str] = ()) -> Values:
        """Return every value as a student making this slip has it, but for the `held` parts."""
        values = start | self._functions
        if self.gives:
            values[self.site] = self.gives(start)
        for name, formula in self._changed_givens.items():
            values[name] = formula(values)
        self._run(self._wrong, self.sets, values, held)
        if self.site:
            values = {**start, self.site: values[self.site]}
            self._run(self._carried, {}, values, held)
        return values

    def _run(
        self,
        steps: dict[str, Formula],
        sets: dict[str, Formula],
        values: Values,
        held: Collection[str],
    ) -> None:
        for name, formula in steps.items():
            if name in held:
                continue
            wrong = sets.get(name)
            try:
                if wrong is None or name in wrong.names:
                    values[name] = formula(values)
                if wrong:
                    values[name] = wrong(values)
            except FormulaError:
                # A slip may lead to a dead end later, and still be told from its first part.
                if name in (self.site, *self.parts[:1]):
                    raise
                values.pop(name, None)

    def wrong_calls(self, start: Values, held: Collection[str]) -> list[tuple[Replacement, Values]]:
        """Return the calls that a replaced function gets wrong, with their arguments."""
        calls: list[tuple[Replacement, Values]] = []
        self.work(start | {WRONG_CALLS: calls}, held)
        return calls

    def plan(
        self,
        steps: Mapping[str, Formula],
        parts: Mapping[str, "Part"],
        only: Collection[str],
        may_coincide: Collection[str],
    ) -> None:
        """Work out which steps the slip changes, once, so that marking runs only those."""
        self._functions = {function_key(name): wrong for name, wrong in self.replaces.items()}
        self._changed_givens = {k: wrong for k, wrong in self.sets.items() if k not in steps}
        reach = self._feeding_site(steps, parts) if self.site else steps
        changed = set(self._changed_givens)
        for name, formula in steps.items():
            made_here = (
                name in self.sets
                or not formula.names.isdisjoint(self._changed_givens)
                or not formula.calls.isdisjoint(self.replaces)
            )
            if name in reach and (made_here or formula.names & changed):
                changed.add(name)
                self._wrong[name] = formula
                self.made_at.update([name] if made_here else [])
        if self.site and (self.gives or self.site in changed):
            changed, self.made_at = {self.site}, {self.site}
            for name, formula in steps.items():
                if formula.names & changed:
                    changed.add(name)
                    self._carried[name] = formula
        elif self.site:
            changed = set()

        reached = [name for name in parts if name in changed]
        typed = [name for name in reached if not parts[name].form.picked]
        default = [n for n in reached if n in typed or n == self.site or n in self.sets]
        self.parts = [n for n in reached if n in only] if only else default or reached[:1]
        self.must_fail = [n for n in self._exposing(steps, parts) if n not in may_coincide]

    def _feeding_site(self, steps: Mapping[str, Formula], parts: Collection[str]) -> set[str]:
        """Return the site and the steps that it uses, short of earlier parts that are not set."""
        found = {self.site}
        for name in reversed(list(steps)):
            if name in found:
                found |= {n for n in steps[name].names if n not in parts or n in self.sets}
        return found

    def _exposing(self, steps: Mapping[str, Formula], parts: Mapping[str, "Part"]) -> list[str]:
        """Return the parts at which the slip should show, whatever the numbers."""
        # Past a choice or a whole number, wrong working may well have come right again.
        blurred: set[str] = set()
        for name, formula in (self._carried if self.site else self._wrong).items():
            if formula.names & blurred or (name in parts and parts[name].form.discrete):
                blurred.add(name)
        clear = [name for name in self.parts if name not in blurred]
        if self.site in parts and parts[self.site].form.discrete:
            return clear[:1]
        return clear or self.parts[:1]
