"""Numbers of the student's own choosing, right if they meet every condition."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from markupsafe import Markup, escape

from app.answers.kind import Kind, Reading, Remark, Scene
from app.answers.lists import boxes, join_boxes, preview_entries, read_entries
from app.errors import UserError
from app.formulas import Entry, Formula, FormulaError, Text, Value, same, to_json, truth


class Condition(NamedTuple):
    holds: Formula
    otherwise: Text
    mistake: str


class Counterexample(Kind):
    name = "counterexample"
    fields = ("unknowns", "conditions")

    def __init__(self, fields: dict[str, Entry]) -> None:
        super().__init__(fields)
        unknowns = fields["unknowns"].required().named()
        self._labels = {name: entry.required().text() for name, entry in unknowns.items()}
        conditions = fields["conditions"].required()
        conditions = conditions.within(conditions.scope.plus(unknowns))
        self._conditions = [self._condition(entry) for entry in conditions.entries()]

    def _condition(self, entry: Entry) -> Condition:
        if not entry.is_mapping:
            return Condition(entry.formula(), Text("", entry.scope), "")
        fields = entry.fields(("holds", "otherwise", "mistake"))
        if fields["mistake"]:
            self.mistakes[fields["mistake"].word()] = fields["mistake"]
        return Condition(
            fields["holds"].formula(), fields["otherwise"].text(), fields["mistake"].word()
        )

    def settle(self, value: Value, scene: Scene) -> Any:
        numbers = to_json(value)
        if getattr(value, "shape", None) != (len(self._labels),):
            raise UserError(f"it must list a number for each of {', '.join(self._labels)}")
        return numbers

    def read(self, text: str, scene: Scene) -> Reading:
        return Reading([number.value for number in read_entries(text, len(self._labels))])

    def remarks(self, reading: Reading, scene: Scene) -> list[Remark]:
        """Return a remark on the first condition that fails, or none if all hold."""
        values = scene.values | dict(zip(self._labels, reading.value, strict=True))
        for holds, otherwise, mistake in self._conditions:
            try:
                if not truth(holds(values)):
                    return [Remark(str(otherwise.fill(values)), mistake)]
            except FormulaError:
                return [Remark("With these numbers the quantities in question have no value.")]
        return []

    def accepts(self, reading: Reading, value: Any, scene: Scene) -> bool:
        return not self.remarks(reading, scene)

    def alike(self, a: Reading, b: Reading, scene: Scene) -> bool:
        return same(a.value, b.value)

    def as_text(self, value: Any) -> str:
        # An example may meet an equation, which a rounding of it would not.
        return "; ".join(f"{number:.14g}" for number in value)

    def show(self, value: Any, scene: Scene) -> Markup:
        return Markup("One example:<br>") + Markup("<br>").join(
            Markup("{}: {}").format(scene.html(label), scene.value_html(number))
            for label, number in zip(self._labels.values(), value, strict=True)
        )

    def show_typed(self, text: str, scene: Scene) -> Markup:
        return escape(text)

    def inputs(self, text: str, scene: Scene) -> dict[str, Any]:
        labels = map(scene.html, self._labels.values())
        return {"boxes": list(zip(labels, boxes(text, len(self._labels)), strict=True))}

    def from_form(self, posted: Sequence[str], scene: Scene) -> str:
        return join_boxes(posted)

    def preview(self, text: str) -> str:
        return preview_entries(text)
