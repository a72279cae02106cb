"""Options to put in order, leaving out any that do not belong."""

import math
from collections.abc import Sequence
from typing import Any

from markupsafe import Markup

from app.answers.kind import Reading, Remark, Scene, counted
from app.answers.options import Options, key_of, split_keys
from app.errors import UserError
from app.formulas import Entry, UnreadableError, Value

# Joins options that were given the same number, so that the form can come back as it was sent.
_TIE = "="


class Ordering(Options):
    name = "ordering"
    fields = (*Options.fields, "interchangeable")

    def __init__(self, fields: dict[str, Entry]) -> None:
        super().__init__(fields)
        self._stand_in: dict[str, str] = {}
        for group in fields["interchangeable"].entries():
            keys = group.words()
            if len(keys) < 2 or not set(keys) <= set(self.options):
                raise group.error("Write `interchangeable: [[key, key], ...]`, with option keys.")
            self._stand_in |= dict.fromkeys(keys, keys[0])

    def settle(self, value: Value, scene: Scene) -> Any:
        keys = self.settle_keys(value, scene)
        if not keys or len(set(keys)) != len(keys):
            raise UserError("it must list one or more options, each once")
        return keys

    def read(self, text: str, scene: Scene) -> Reading:
        keys = split_keys(text)
        if _TIE in text or len(set(keys)) != len(keys):
            raise UnreadableError("Give each line that you use its own number.")
        return Reading(self.read_keys(keys, scene))

    def _pattern(self, value: Any) -> list[str]:
        return [self._stand_in.get(key, key) for key in map(key_of, value)]

    def accepts(self, reading: Reading, value: Any, scene: Scene) -> bool:
        return self._pattern(reading.value) == self._pattern(value)

    def show(self, value: Any, scene: Scene) -> Markup:
        labels = self.labels(scene)
        return Markup("<br>").join(
            Markup("{}. {}").format(place, labels[key_of(key)])
            for place, key in enumerate(value, 1)
        )

    def inputs(self, text: str, scene: Scene) -> dict[str, Any]:
        place = {key: n for n, tied in enumerate(split_keys(text)) for key in tied.split(_TIE)}
        return {"options": [(label, place.get(key)) for key, label in self.labels(scene).items()]}

    def from_form(self, posted: Sequence[str], scene: Scene) -> str:
        order = self.order(scene)
        ties = (
            _TIE.join(key for key, got in zip(order, posted, strict=False) if got == str(place))
            for place in range(len(order))
        )
        return ",".join(filter(None, ties))

    def remarks(self, reading: Reading, scene: Scene) -> list[Remark]:
        extra = [key for key in reading.value if key not in scene.expected]
        missing = [key for key in scene.expected if key not in reading.value]
        if extra:
            words = f"{counted(len(extra), 'line does', 'lines do')} not belong."
        elif missing:
            words = f"What you chose belongs, but {counted(len(missing), 'line is', 'lines are')}"
            words += " missing."
        else:
            words = "These are the right lines, but not in the right order."
        return [*self.option_remarks(extra, scene), Remark(words)]

    def guess_chance(self, scene: Scene) -> float:
        pattern = self._pattern(scene.expected)
        right = math.prod(math.factorial(pattern.count(key)) for key in set(pattern))
        return right / math.perm(self.choices(scene), len(pattern))
