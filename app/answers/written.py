"""Prose with maths, which a person marks against a rubric."""

import re
from collections.abc import Sequence
from typing import Any

from markupsafe import Markup

from app.answers.kind import Kind, Reading, Scene
from app.formulas import Entry, Formula, UnreadableError, Value, constant

LONGEST = 20_000
_MATHS = re.compile(r"\$\$?([^$]+)\$\$?")


class Written(Kind):
    """Its `answer` is the rubric: a list of points, each worth one mark."""

    name = "written"
    discrete = False

    def __init__(self, fields: dict[str, Entry]) -> None:
        super().__init__(fields)
        self.rubric = fields["answer"].required().texts()

    def formula(self, entry: Entry) -> Formula:
        return constant(len(self.rubric), entry.line)

    def settle(self, value: Value, scene: Scene) -> Any:
        return len(self.rubric)

    def from_form(self, posted: Sequence[str], scene: Scene) -> str:
        # Forms send each line break as two characters, but count it as one.
        return posted[0].replace("\r\n", "\n").strip()

    def read(self, text: str, scene: Scene) -> Reading:
        if len(text) > LONGEST:
            raise UnreadableError(f"Keep your answer to {LONGEST:,} characters.")
        return Reading(text)

    def as_text(self, value: Any) -> str:
        return str(value)

    def points(self, scene: Scene) -> list[Markup]:
        return [scene.html(point) for point in self.rubric]

    def show(self, value: Any, scene: Scene) -> Markup:
        points = Markup().join(Markup("<li>{}</li>").format(each) for each in self.points(scene))
        return Markup("<ol>{}</ol>").format(points)

    def show_typed(self, text: str, scene: Scene) -> Markup:
        return Markup('<span class="as-typed">{}</span>').format(text)

    def inputs(self, text: str, scene: Scene) -> dict[str, Any]:
        return {"text": text, "marks": len(self.rubric), "longest": LONGEST}

    def preview(self, text: str) -> str:
        return "; ".join(f"${latex.strip()}$" for latex in _MATHS.findall(text[:LONGEST]))
