"""Options to pick from, which choices, matching and ordering share."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar

from markupsafe import Markup

from app.answers.kind import Kind, Remark, Scene, shuffled
from app.errors import UserError
from app.formulas import (
    Entry,
    Formula,
    Scope,
    Text,
    UnreadableError,
    Value,
    constant,
    to_json,
    truth,
)
from app.formulas.printing import text as printed
from app.formulas.values import entries_of, is_list

_KEY = re.compile(r"[\w.+-]+")
MAX_OPTIONS = 26


@dataclass(frozen=True)
class Option:
    texts: list[Text]
    feedback: Text | None = None
    mistake: str = ""
    when: Formula | None = None


def key_of(value: Any) -> str:
    """Return the key of an answer: true is "true" and 1.0 is "1"."""
    plain = to_json(value)
    return str(plain).lower() if isinstance(plain, bool) else str(plain)


class Options(Kind):
    picked = True
    fields: ClassVar[tuple[str, ...]] = ("options", "shuffle")

    def __init__(self, fields: dict[str, Entry]) -> None:
        super().__init__(fields)
        entry = fields["options"].required()
        self._listed = None if entry.is_mapping else entry.formula()
        written = entry.mapping() if entry.is_mapping else {}
        self.options = {key: self._option(option) for key, option in written.items()}
        self._boolean = set(written) == {"true", "false"}
        self._numbered = all(key.isdecimal() for key in written)
        self._shuffle = fields["shuffle"].flag(not (self._boolean or self._numbered))

    def _option(self, entry: Entry) -> Option:
        if not _KEY.fullmatch(entry.key) or not entry:
            raise entry.error(
                f"The option `{entry.key}` needs a one-word key and some text, as in `up: It "
                "rises`. Inside {...}, put text that holds a comma in quotes."
            )
        if not entry.is_mapping:
            return Option(entry.texts())
        fields = entry.fields(("text", "feedback", "mistake", "when"))
        if fields["mistake"]:
            self.mistakes[fields["mistake"].word()] = fields["mistake"]
        return Option(
            fields["text"].required().texts(),
            fields["feedback"].text() if fields["feedback"] else None,
            fields["mistake"].word(),
            fields["when"].formula() if fields["when"] else None,
        )

    def formula(self, entry: Entry) -> Formula:
        """Bare keys stand for themselves; anything else is a formula."""
        written = entry.literal()
        keys = written if isinstance(written, list) else [written]
        if all(isinstance(key, str) and key in self.options for key in keys):
            return constant(written, entry.line)
        for key in keys:
            bare = isinstance(key, str) and re.fullmatch(r"[A-Za-z][\w-]*", key)
            if bare and key not in self.options and key.split("-")[0] not in entry.scope.names:
                raise entry.error(
                    f"`{key}` is not an option. Use one of: {', '.join(self.options)}."
                )
        return entry.formula()

    def offered(self, scene: Scene) -> dict[str, Option]:
        if self._listed:
            labels = entries_of(self._listed(scene.values))
            return {str(n): Option([Text(printed(x), Scope())]) for n, x in enumerate(labels)}
        return {
            key: option
            for key, option in self.options.items()
            if option.when is None or truth(option.when(scene.values))
        }

    def order(self, scene: Scene) -> list[str]:
        keys = self.offered(scene)
        return shuffled(keys, scene.seed, scene.part) if self._shuffle else list(keys)

    def legend(self, scene: Scene) -> dict[str, Text]:
        offered = self.offered(scene)
        return {key: scene.wording(offered[key].texts, key) for key in self.order(scene)}

    def labels(self, scene: Scene) -> dict[str, Markup]:
        return {key: scene.html(text) for key, text in self.legend(scene).items()}

    def _as_json(self, key: str) -> Any:
        return key == "true" if self._boolean else int(key) if self._numbered else key

    def settle_keys(self, value: Value, scene: Scene) -> list[Any]:
        if not is_list(value):
            raise UserError(f"it is {to_json(value)!r}, but must be a list of option keys")
        keys, offered = [key_of(entry) for entry in entries_of(value)], self.offered(scene)
        if not 2 <= len(offered) <= MAX_OPTIONS:
            raise UserError(f"its part offers {len(offered)} options, not 2 to {MAX_OPTIONS}")
        for key in keys:
            if key not in offered:
                raise UserError(f"it gives `{key}`, but the options are {', '.join(offered)}")
        return [self._as_json(key) for key in keys]

    def read_keys(self, typed: Iterable[str], scene: Scene) -> list[Any]:
        known = {key.lower(): key for key in self.offered(scene)}
        keys = [known.get(key.strip().lower()) for key in typed]
        if None in keys:
            # Only the command line can get here: a form yields no key that is not on offer.
            raise UnreadableError(f"That is not an option. Use: {', '.join(sorted(known))}.")
        return [self._as_json(str(key)) for key in keys]

    def option_remarks(self, values: Iterable[Any], scene: Scene) -> list[Remark]:
        """Return the feedback and mistakes of options that were wrongly picked."""
        picked = (self.options.get(key_of(value)) for value in values)
        return [
            Remark(
                str(option.feedback.fill(scene.values)) if option.feedback else "", option.mistake
            )
            for option in picked
            if option and (option.feedback or option.mistake)
        ]

    def as_text(self, value: Any) -> str:
        return ",".join(map(key_of, value))

    def choices(self, scene: Scene) -> int:
        return len(self.offered(scene))


def split_keys(text: str) -> list[str]:
    return [key.strip() for key in re.split(r"[,;]", text)]
