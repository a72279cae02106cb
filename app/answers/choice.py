"""One option from several, or any number of them."""

from collections.abc import Sequence
from typing import Any

from markupsafe import Markup

from app.answers.kind import Reading, Remark, Scene, keys_at
from app.answers.options import Options, key_of, split_keys
from app.formulas import Entry, Value

NONE = "none"


class Choice(Options):
    name = "choice"

    def settle(self, value: Value, scene: Scene) -> Any:
        return self.settle_keys([value], scene)[0]

    def read(self, text: str, scene: Scene) -> Reading:
        return Reading(self.read_keys([text], scene)[0])

    def as_text(self, value: Any) -> str:
        return key_of(value)

    def show(self, value: Any, scene: Scene) -> Markup:
        return scene.html(self.legend(scene)[key_of(value)])

    def inputs(self, text: str, scene: Scene) -> dict[str, Any]:
        return {"options": [(label, key == text) for key, label in self.labels(scene).items()]}

    def from_form(self, posted: Sequence[str], scene: Scene) -> str:
        return keys_at(posted, self.order(scene))[0]

    def remarks(self, reading: Reading, scene: Scene) -> list[Remark]:
        return self.option_remarks([reading.value], scene)

    def guess_chance(self, scene: Scene) -> float:
        return 1 / self.choices(scene)


class MultiChoice(Options):
    name = "multi-choice"

    def __init__(self, fields: dict[str, Entry]) -> None:
        super().__init__(fields)
        if NONE in self.options:
            raise fields["options"].error("Remove `none`: the page adds “None of these” itself.")

    def settle(self, value: Value, scene: Scene) -> Any:
        return sorted(set(self.settle_keys(value, scene)))

    def read(self, text: str, scene: Scene) -> Reading:
        if text.strip().lower() in (NONE, "[]"):
            return Reading([])
        return Reading(sorted(set(self.read_keys(split_keys(text.strip(" ,")), scene))))

    def as_text(self, value: Any) -> str:
        return super().as_text(value) or NONE

    def show(self, value: Any, scene: Scene) -> Markup:
        keys = set(map(key_of, value))
        ticked = [label for key, label in self.labels(scene).items() if key in keys]
        return Markup("; ").join(ticked) or Markup("None of these")

    def inputs(self, text: str, scene: Scene) -> dict[str, Any]:
        keys = split_keys(text)
        labels = self.labels(scene) | {NONE: Markup("None of these")}
        return {"options": [(label, key in keys) for key, label in labels.items()]}

    def from_form(self, posted: Sequence[str], scene: Scene) -> str:
        keys = set(keys_at(posted, [*self.order(scene), NONE])) - {""}
        return ",".join(sorted(keys - {NONE} or keys))

    def remarks(self, reading: Reading, scene: Scene) -> list[Remark]:
        extra = [value for value in reading.value if value not in scene.expected]
        if not extra and reading.value:
            return [Remark("What you ticked belongs, but something is missing.")]
        return self.option_remarks(extra, scene)

    def choices(self, scene: Scene) -> int:
        return super().choices(scene) + 1

    def guess_chance(self, scene: Scene) -> float:
        return 0.5 ** len(self.offered(scene))
