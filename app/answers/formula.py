"""A formula, compared by its value at random points, so that any equivalent form passes."""

from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from markupsafe import Markup, escape

from app.answers.kind import Kind, Reading, Scene
from app.errors import UserError
from app.formulas import (
    Entry,
    Formula,
    FormulaError,
    Scope,
    Speller,
    UnreadableError,
    Value,
    Values,
    constant,
    latex,
    typed_formula,
    typed_tree,
)
from app.formulas.compiler import GENERATOR
from app.formulas.values import close

POINTS = 24


class TypedFormula(Kind):
    name = "formula"
    fields = ("variables", "spellings")

    def __init__(self, fields: dict[str, Entry]) -> None:
        super().__init__(fields)
        variables = fields["variables"].required().within(Scope(may_draw=True)).named()
        self._draws = {name: entry.formula() for name, entry in variables.items()}
        spellings = fields["spellings"].fields(variables)
        self._spellings = {name: spellings[name].words() for name in variables}
        self._speller = Speller(self._spellings)
        self._profile = lru_cache(maxsize=256)(self._values_at_points)

    @cached_property
    def _points(self) -> list[Values]:
        source = {GENERATOR: np.random.default_rng(0)}
        return [{name: draw(source) for name, draw in self._draws.items()} for _ in range(POINTS)]

    def _values_at_points(self, text: str) -> list[float | None]:
        formula = typed_formula(text, self._speller)
        return [_value_or_none(formula, point) for point in self._points]

    def formula(self, entry: Entry) -> Formula:
        try:
            typed_tree(entry.word(), self._speller)
        except UnreadableError as error:
            raise entry.error(f"Write `{entry.word()}` as a student would. {error}") from None
        return constant(entry.word(), entry.line)

    def settle(self, value: Value, scene: Scene) -> Any:
        if self._profile(value).count(None) > POINTS // 2:
            raise UserError("it has no value at most points. Change the ranges of `variables`")
        return value

    def read(self, text: str, scene: Scene) -> Reading:
        if self._profile(text).count(None) == POINTS:
            raise UnreadableError("That formula has no value. Look for a division by zero.")
        return Reading(text)

    def accepts(self, reading: Reading, value: Any, scene: Scene) -> bool:
        pairs = zip(self._profile(reading.value), self._profile(value), strict=True)
        return all(exact is None or (got is not None and close(got, exact)) for got, exact in pairs)

    def alike(self, a: Reading, b: Reading, scene: Scene) -> bool:
        return self.accepts(a, b.value, scene) and self.accepts(b, a.value, scene)

    def as_text(self, value: Any) -> str:
        return value

    def show(self, value: Any, scene: Scene) -> Markup:
        return scene.value_html(self.preview(value))

    def show_typed(self, text: str, scene: Scene) -> Markup:
        return escape(text)

    def inputs(self, text: str, scene: Scene) -> dict[str, Any]:
        return {"text": text, "variables": list(self._spellings.items())}

    def preview(self, text: str) -> str:
        return f"${latex(typed_tree(text, self._speller)).strip()}$"


def _value_or_none(formula: Formula, point: Values) -> float | None:
    try:
        return formula(point)
    except FormulaError:
        return None
