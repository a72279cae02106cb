"""One option for each of several prompts."""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any

from markupsafe import Markup

from app.answers.kind import Reading, Remark, Scene, keys_at
from app.answers.options import Options, key_of, split_keys
from app.errors import UserError
from app.formulas import Entry, UnreadableError, Value

# The longest wording that a menu shows in full on a phone.
_MENU_WIDTH = 32


class Matching(Options):
    name = "matching"
    fields = (*Options.fields, "prompts")

    def __init__(self, fields: dict[str, Entry]) -> None:
        super().__init__(fields)
        prompts = fields["prompts"].required().mapping()
        self._prompts = {key: entry.required().texts() for key, entry in prompts.items()}

    def _prompts_html(self, scene: Scene) -> list[Markup]:
        return [scene.html(scene.wording(pool, key)) for key, pool in self._prompts.items()]

    def settle(self, value: Value, scene: Scene) -> Any:
        keys = self.settle_keys(value, scene)
        if len(keys) != len(self._prompts):
            raise UserError(f"it has {len(keys)} options for {len(self._prompts)} prompts")
        return keys

    def read(self, text: str, scene: Scene) -> Reading:
        keys = split_keys(text)
        if len(keys) != len(self._prompts) or not all(keys):
            raise UnreadableError(f"Pick a match for each of the {len(self._prompts)} lines.")
        return Reading(self.read_keys(keys, scene))

    def show(self, value: Any, scene: Scene) -> Markup:
        labels = self.labels(scene)
        return Markup("<br>").join(
            Markup("{} → {}").format(prompt, labels[key_of(key)])
            for prompt, key in zip(self._prompts_html(scene), value, strict=True)
        )

    def inputs(self, text: str, scene: Scene) -> dict[str, Any]:
        labels = self.labels(scene)
        place = {key: index for index, key in enumerate(labels)}
        typed = split_keys(text) + [""] * len(self._prompts)
        # A menu can hold neither maths nor a long line, so such options are listed under letters.
        lettered = any("<" in label or len(label) > _MENU_WIDTH for label in labels.values())
        return {
            "lettered": list(labels.values()) if lettered else [],
            "menu": ascii_uppercase[: len(labels)] if lettered else list(labels.values()),
            "prompts": list(zip(self._prompts_html(scene), map(place.get, typed), strict=False)),
        }

    def from_form(self, posted: Sequence[str], scene: Scene) -> str:
        keys = keys_at(posted, self.order(scene))
        return ",".join(keys) if any(keys) else ""

    def remarks(self, reading: Reading, scene: Scene) -> list[Remark]:
        wrong = [a for a, b in zip(reading.value, scene.expected, strict=True) if a != b]
        total = len(self._prompts)
        return [
            *self.option_remarks(dict.fromkeys(wrong), scene),
            Remark(f"Right so far: {total - len(wrong)} of the {total} matches."),
        ]

    def guess_chance(self, scene: Scene) -> float:
        return self.choices(scene) ** -len(self._prompts)
