"""What every kind of answer provides. One instance serves one part of an exercise."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from markupsafe import Markup

from app.errors import UserError
from app.formulas import Entry, Formula, Page, Text, TypedNumber, UnreadableError, Value, Values


def shuffled(keys: Iterable[str], seed: int, purpose: str) -> list[str]:
    """Order keys by a hash, so that a stored variant looks the same under any library version."""
    return sorted(keys, key=lambda key: hashlib.sha256(f"{seed}/{purpose}/{key}".encode()).digest())


def from_pool(size: int, seed: int, purpose: str) -> int:
    return 0 if size == 1 else int(shuffled(map(str, range(size)), seed, purpose)[0])


@dataclass(slots=True)
class Scene:
    """One part of one variant. `values` holds the givens and the right value of every step."""

    part: str
    seed: int
    values: Values
    render: Callable[[Page], Markup]
    expected: Any = None

    def wording(self, pool: Sequence[Text], purpose: str) -> Text:
        return pool[from_pool(len(pool), self.seed, f"{self.part}/{purpose}")]

    def html(self, text: Text) -> Markup:
        return self.render(text.fill(self.values))

    def value_html(self, value: Value) -> Markup:
        page = Page()
        page.print(value)
        return self.render(page)


class Reading(NamedTuple):
    """What typed text was read as: JSON, and each number in it with its precision."""

    value: Any
    numbers: Sequence[TypedNumber] = ()


class Remark(NamedTuple):
    """Feedback on a wrong answer, and the mistake that it shows if any."""

    words: str
    mistake: str = ""


class Kind(ABC):
    """A module of this package that defines a subclass with a `name` adds that kind.

    Its template is templates/answers/<name>.html.
    """

    name: ClassVar[str] = ""
    fields: ClassVar[tuple[str, ...]] = ()
    # Picked from what is offered. A mistake made earlier is not diagnosed from a mere pick.
    picked: ClassVar[bool] = False
    # Has few likely values, so wrong working will often reach the right one.
    discrete = True
    # Names of mistakes that the kind diagnoses itself, with the entries that name them.
    mistakes: dict[str, Entry]

    def __init__(self, fields: dict[str, Entry]) -> None:
        self.mistakes = {}

    def formula(self, entry: Entry) -> Formula:
        """Return the formula for the part's answer, or for a mistake's value."""
        return entry.formula()

    @abstractmethod
    def settle(self, value: Value, scene: Scene) -> Any:
        """Return a formula's value as JSON, or raise UserError if it does not suit this kind."""

    @abstractmethod
    def read(self, text: str, scene: Scene) -> Reading:
        """Return what was typed, or raise UnreadableError."""

    @abstractmethod
    def as_text(self, value: Any) -> str:
        """Return the text that a student who believed in this value would type."""

    @abstractmethod
    def show(self, value: Any, scene: Scene) -> Markup:
        """Return a value as a person reads it."""

    @abstractmethod
    def inputs(self, text: str, scene: Scene) -> dict[str, Any]:
        """Return what the template needs, with `text` filled in."""

    def show_typed(self, text: str, scene: Scene) -> Markup:
        try:
            return self.show(self.read(text, scene).value, scene)
        except UnreadableError:
            return Markup("(incomplete)")

    def from_form(self, posted: Sequence[str], scene: Scene) -> str:
        """Return posted values as text, or "" for a part left blank."""
        return posted[0].strip()

    def accepts(self, reading: Reading, value: Any, scene: Scene) -> bool:
        return reading.value == value

    def reaches(self, reading: Reading, value: Value, scene: Scene) -> bool:
        """Return whether a reading is what some working gave, which may not suit this kind."""
        try:
            return self.accepts(reading, self.settle(value, scene), scene)
        except UserError:
            return False

    def nearly(self, reading: Reading, value: Any) -> bool:
        """Return whether a reading that is not accepted needs only more digits."""
        return False

    def passes(self, wrong: Any, scene: Scene) -> bool:
        """Return whether a student who reached this value might escape being marked wrong."""
        return self.accepts(self.read(self.as_text(wrong), scene), scene.expected, scene)

    def alike(self, a: Reading, b: Reading, scene: Scene) -> bool:
        """Return whether two readings are the same try."""
        return a.value == b.value

    def remarks(self, reading: Reading, scene: Scene) -> list[Remark]:
        """Return what can be said of a wrong answer without giving the right one away."""
        return []

    def preview(self, text: str) -> str:
        """Return how text is read, as Markdown, or raise UnreadableError."""
        return ""

    def choices(self, scene: Scene) -> int:
        """Return how many tries would use up the options, or 0 if there is no such number."""
        return 0

    def guess_chance(self, scene: Scene) -> float:
        return 0.0

    def legend(self, scene: Scene) -> dict[str, Text]:
        """Return the wording of each key that may be typed."""
        return {}


def keys_at(posted: Sequence[str], keys: Iterable[str]) -> list[str]:
    """Return the key at each posted position, with "" for any that is blank or not on offer."""
    offered = {str(index): key for index, key in enumerate(keys)}
    return [offered.get(place, "") for place in posted]


def counted(count: int, one: str, many: str) -> str:
    return f"{count} {one if count == 1 else many}"
