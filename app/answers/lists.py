"""A list or a table of numbers, with one box for each entry."""

import re
from collections.abc import Sequence
from typing import Any, ClassVar

from markupsafe import Markup

from app.answers.kind import Reading, Remark, Scene
from app.answers.number import Numbers, preview_number
from app.errors import UserError
from app.formulas import (
    Entry,
    Formula,
    TypedNumber,
    UnreadableError,
    Value,
    number_text,
    read_number,
)
from app.formulas.printing import table
from app.formulas.values import entries_of, is_list

MAX_BOXES = 100


def split_entries(text: str) -> list[str]:
    """Split at semicolons. With none, `[1, 2, 3]` and `1, 2, 3` are lists too."""
    if len(text) > MAX_BOXES * 200:
        raise UnreadableError("That is too long. Type one number for each entry.")
    text = text.strip().replace("；", ";")
    if wrapped := re.fullmatch(r"\[([^][]*)\]|\(([^()]*)\)", text):
        text = wrapped[wrapped.lastindex or 0]
    entries = text.split(";") if ";" in text or "(" in text else re.split(r",\s", text)
    while entries and not entries[-1].strip():
        entries.pop()
    return [entry.strip() for entry in entries]


def read_entries(text: str, count: int) -> list[TypedNumber]:
    entries = split_entries(text)
    if len(entries) != count or not all(entries):
        filled = sum(map(bool, entries))
        raise UnreadableError(
            f"This needs {count} numbers, and has {filled}. "
            "Put one in each box, or semicolons between them."
        )
    numbers = []
    for place, entry in enumerate(entries, 1):
        try:
            numbers.append(read_number(entry))
        except UnreadableError as error:
            raise UnreadableError(f"Entry {place}: {error}") from None
    return numbers


def boxes(text: str, count: int) -> list[str]:
    """Return the text of each box. Any surplus stays in the last, so nothing typed is lost."""
    typed = [entry.strip() for entry in text.split(";", count - 1)]
    return typed + [""] * (count - len(typed))


def join_boxes(posted: Sequence[str]) -> str:
    return "; ".join(entry.strip() for entry in posted).rstrip("; ")


def preview_entries(text: str) -> str:
    return "; ".join(preview_number(entry) for entry in split_entries(text)[:MAX_BOXES] if entry)


def _labels(formula: Formula | None, count: int, scene: Scene) -> list[Value] | None:
    if formula is None:
        return None
    labels = entries_of(formula(scene.values))
    if len(labels) < count:
        raise UserError(f"`{formula.source}` gives {len(labels)} labels, but {count} are needed.")
    return labels[:count]


class NumberList(Numbers):
    name = "list"
    fields: ClassVar[tuple[str, ...]] = (*Numbers.fields, "entries")

    def __init__(self, fields: dict[str, Entry]) -> None:
        super().__init__(fields)
        self._labels = {
            key: entry.formula()
            for key, entry in fields.items()
            if entry and key in ("entries", "rows", "columns")
        }

    def flat(self, value: Any) -> list[float]:
        return value

    def settle(self, value: Value, scene: Scene) -> Any:
        if not is_list(value) or not 0 < len(value) <= MAX_BOXES or is_list(value[0]):
            raise UserError(
                f"it is not a list of 1 to {MAX_BOXES} numbers. Check the part's `kind`"
            )
        return [self.settle_number(entry) for entry in entries_of(value)]

    def read(self, text: str, scene: Scene) -> Reading:
        numbers = read_entries(text, len(scene.expected))
        return Reading([number.value for number in numbers], numbers)

    def as_text(self, value: Any) -> str:
        return "; ".join(map(number_text, self.flat(value)))

    def show(self, value: Any, scene: Scene) -> Markup:
        return Markup("; ").join(map(scene.value_html, value))

    def inputs(self, text: str, scene: Scene) -> dict[str, Any]:
        count = len(scene.expected)
        labels = _labels(self._labels.get("entries"), count, scene)
        shown = map(scene.value_html, labels or [f"Entry {n + 1}" for n in range(count)])
        return {"boxes": list(zip(shown, boxes(text, count), strict=True)), "within": self.within}

    def from_form(self, posted: Sequence[str], scene: Scene) -> str:
        return join_boxes(posted)

    def remarks(self, reading: Reading, scene: Scene) -> list[Remark]:
        fits = list(map(self.fits, reading.numbers, self.flat(scene.expected)))
        if not any(fits):
            return []
        # Naming the entries would let a list of indexes be found by trial alone.
        if self.discrete:
            return [Remark(f"Right so far: {sum(fits)} of the {len(fits)} entries.")]
        places = [self._place(index, scene) for index, fit in enumerate(fits) if not fit]
        return [Remark(f"Look again at {'; '.join(places)}. The rest is right.")]

    def _place(self, index: int, scene: Scene) -> str:
        return f"entry {index + 1}"

    def preview(self, text: str) -> str:
        return preview_entries(text)


class NumberTable(NumberList):
    name = "table"
    fields = (*Numbers.fields, "rows", "columns")

    def flat(self, value: Any) -> list[float]:
        return [entry for row in value for entry in row]

    def settle(self, value: Value, scene: Scene) -> Any:
        if getattr(value, "ndim", 0) != 2 or not 0 < value.size <= MAX_BOXES:
            raise UserError(f"it is not a table of 1 to {MAX_BOXES} numbers in equal rows")
        return [[self.settle_number(entry) for entry in row] for row in value.tolist()]

    def read(self, text: str, scene: Scene) -> Reading:
        numbers = read_entries(text, len(self.flat(scene.expected)))
        return Reading(self._rows([number.value for number in numbers], scene), numbers)

    def _rows(self, entries: list[Any], scene: Scene) -> list[list[Any]]:
        width = len(scene.expected[0])
        return [entries[start : start + width] for start in range(0, len(entries), width)]

    def _headings(self, scene: Scene) -> tuple[list[Value], list[Value]]:
        height, width = len(scene.expected), len(scene.expected[0])
        rows = _labels(self._labels.get("rows"), height, scene)
        columns = _labels(self._labels.get("columns"), width, scene)
        return (
            rows or [f"Row {n + 1}" for n in range(height)],
            columns or [f"Column {n + 1}" for n in range(width)],
        )

    def show(self, value: Any, scene: Scene) -> Markup:
        return scene.value_html(table(value, *self._headings(scene)))

    def inputs(self, text: str, scene: Scene) -> dict[str, Any]:
        rows, columns = ([scene.value_html(h) for h in side] for side in self._headings(scene))
        typed = self._rows(boxes(text, len(rows) * len(columns)), scene)
        return {
            "columns": columns,
            "rows": list(zip(rows, typed, strict=True)),
            "within": self.within,
        }

    def _place(self, index: int, scene: Scene) -> str:
        row, column = divmod(index, len(scene.expected[0]))
        return f"row {row + 1}, column {column + 1}"
