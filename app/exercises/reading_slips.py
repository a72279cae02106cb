"""An exercise's `mistakes` fields become slips."""

import re
from collections.abc import Mapping
from dataclasses import replace

from app.exercises.mistakes import Mistake, read_replacements
from app.exercises.model import Part
from app.exercises.slips import Slip
from app.formulas import Entry, Formula, Text, suggest

_FIELDS = ("gives", "set", "replaces", "when", "parts", "says", "may_coincide")
_NAME = re.compile(r"\w[\w-]*")


class SlipReader:
    def __init__(
        self,
        shared: Mapping[str, Mistake],
        steps: dict[str, Formula],
        parts: dict[str, Part],
        givens: list[str],
    ) -> None:
        self._shared = shared
        self._steps = steps
        self._parts = parts
        self._settable = [*givens, *steps]
        self.slips: list[Slip] = []
        self.lines: dict[str, int] = {}
        self.says: dict[str, Text] = {}

    def read(self, mistakes: Entry, site: str = "") -> None:
        """Read the `mistakes` of a part, or with no site, those of the whole exercise."""
        if site:
            for name, entry in self._parts[site].form.mistakes.items():
                self._note(name, entry)
        for listed in [mistakes] if mistakes.is_mapping else mistakes.entries():
            if listed.is_mapping:
                for entry in listed.mapping().values():
                    self._slip(entry, site)
            else:
                self._slip(replace(listed, node=None, key=listed.word()), site)

    def _note(self, name: str, entry: Entry) -> None:
        if not _NAME.fullmatch(name):
            raise entry.error(
                f"`{name}` cannot name a mistake. Use words and hyphens; inside {{...}}, put a "
                "formula that holds a comma in quotes."
            )
        self.lines.setdefault(name, entry.line)

    def _slip(self, entry: Entry, site: str) -> None:
        name = entry.key
        named_by_a_part = name in self.lines
        self._note(name, entry)
        if entry.is_mapping:
            fields = entry.fields(_FIELDS)
        else:
            fields = replace(entry, node=None).fields(_FIELDS) | {"gives": entry}
        if fields["gives"] and not site:
            raise entry.error(f"Put `{name}` under the part whose value it gives, or use `set`.")

        slip = Slip(name, entry.line, site)
        slip.gives = self._parts[site].form.formula(fields["gives"]) if fields["gives"] else None
        slip.sets = self._sets(fields["set"])
        slip.replaces = read_replacements(fields["replaces"], {})
        slip.when = fields["when"].formula() if fields["when"] else None
        if fields["says"]:
            slip.says = fields["says"].within(entry.scope.plus(["yours"])).text()
            if not site:
                self.says[name] = slip.says
        if not (slip.gives or slip.sets or slip.replaces):
            if name in self._shared:
                slip.replaces = self._shared[name].replacements
            elif not named_by_a_part:
                remedy = suggest(name, self._shared)
                raise entry.error(f"There is no file mistakes/{name}.md. {remedy}")

        slip.plan(
            self._steps, self._parts, self._named_parts(fields["parts"]), self._excused(fields)
        )
        only_lends_words = named_by_a_part and not slip.parts and slip.says
        if not only_lends_words:
            self.slips.append(slip)

    def _sets(self, entry: Entry) -> dict[str, Formula]:
        found = {}
        for name, wrong in entry.mapping().items():
            if name not in self._settable:
                remedy = suggest(name, self._settable)
                raise wrong.error(f"`{name}` is not a given, a `let` step or a part. {remedy}")
            part = self._parts.get(name)
            found[name] = part.form.formula(wrong) if part else wrong.formula()
        return found

    def _excused(self, fields: dict[str, Entry]) -> list[str]:
        entry = fields["may_coincide"]
        if isinstance(entry.literal(), bool):
            return list(self._parts) if entry.flag() else []
        return self._named_parts(entry)

    def _named_parts(self, entry: Entry) -> list[str]:
        for name in entry.words():
            if name not in self._parts:
                raise entry.error(f"`{name}` is not a part. {suggest(name, self._parts)}")
        return entry.words()
