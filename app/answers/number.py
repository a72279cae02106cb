"""A number, typed as a decimal, a fraction or a calculation."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from markupsafe import Markup, escape

from app.answers.kind import Kind, Reading, Scene
from app.errors import UserError
from app.formulas import (
    Entry,
    TypedNumber,
    Value,
    latex,
    number_text,
    read_number,
    same,
    to_json,
    typed_tree,
)
from app.formulas.printing import is_exact
from app.formulas.values import close, is_list, tidy, whole


def _all_pairs(fit: Callable[[Any, float], bool], got: Sequence[Any], exact: list[float]) -> bool:
    return len(got) == len(exact) and all(map(fit, got, exact))


class Numbers(Kind):
    """The marking of one number or of many: exact, rounded to three digits, or `within`."""

    fields: ClassVar[tuple[str, ...]] = ("whole", "within")

    def __init__(self, fields: dict[str, Entry]) -> None:
        super().__init__(fields)
        self.discrete = fields["whole"].flag()
        self.within = fields["within"].word()
        self._share = self._margin = 0.0
        if self.within:
            try:
                amount = abs(read_number(self.within).value)
            except UserError:
                raise fields["within"].error("Write `within: 0.1` or `within: 10%`.") from None
            self._share, self._margin = (amount, 0) if "%" in self.within else (0, amount)

    def flat(self, value: Any) -> list[float]:
        return [value]

    def settle_number(self, value: Value) -> float:
        if is_list(value):
            raise UserError("it is a list, not a number. Give the part `kind: list` or `table`")
        if not isinstance(value, float):
            raise UserError(f"it is {to_json(value)!r}, not a number. Use `kind: choice`")
        return whole(value) if self.discrete else tidy(value)

    def fits(self, typed: TypedNumber, exact: float) -> bool:
        if self.within:
            margin = self._margin + self._share * abs(exact)
            if abs(typed.value - exact) <= margin * (1 + 1e-9):
                return True
        return typed.matches(exact)

    def _fits_short(self, typed: TypedNumber, exact: float) -> bool:
        return self.fits(typed, exact) or (typed.digits == 2 and typed.rounds(exact))

    def accepts(self, reading: Reading, value: Any, scene: Scene) -> bool:
        return _all_pairs(self.fits, reading.numbers, self.flat(value))

    def nearly(self, reading: Reading, value: Any) -> bool:
        return _all_pairs(self._fits_short, reading.numbers, self.flat(value))

    def passes(self, wrong: Any, scene: Scene) -> bool:
        return _all_pairs(self._might_fit, self.flat(wrong), self.flat(scene.expected))

    def _might_fit(self, wrong: float, exact: float) -> bool:
        if not self.within and abs(wrong - exact) > 0.1 * abs(exact) + 1e-9:
            return False
        spellings = [number_text(wrong)] if self.discrete else [number_text(wrong), f"{wrong:.2e}"]
        return close(wrong, exact) or any(
            self._fits_short(read_number(s), exact) for s in spellings
        )

    def alike(self, a: Reading, b: Reading, scene: Scene) -> bool:
        # 0.670 is wrong for 0.6674 where 0.67 only lacks a digit, so equal values may differ.
        return same(a.value, b.value) and (
            self.accepts(a, scene.expected, scene) == self.accepts(b, scene.expected, scene)
        )

    def show_typed(self, text: str, scene: Scene) -> Markup:
        return escape(text)


class Number(Numbers):
    name = "number"

    def settle(self, value: Value, scene: Scene) -> Any:
        return self.settle_number(value)

    def read(self, text: str, scene: Scene) -> Reading:
        number = read_number(text)
        return Reading(number.value, (number,))

    def reaches(self, reading: Reading, value: Value, scene: Scene) -> bool:
        return type(value) is float and self.fits(reading.numbers[0], value)

    def as_text(self, value: Any) -> str:
        return number_text(value)

    def show(self, value: Any, scene: Scene) -> Markup:
        return scene.value_html(value)

    def inputs(self, text: str, scene: Scene) -> dict[str, Any]:
        return {"text": text, "within": self.within}

    def preview(self, text: str) -> str:
        return preview_number(text)


def preview_number(text: str) -> str:
    """Return typed text as maths, followed by its value if that needs working out."""
    value = read_number(text).value
    written, result = latex(typed_tree(text)), latex(typed_tree(number_text(value)))
    if written.lstrip("-").replace(".", "").isdigit():
        return f"${written}$"
    return f"${written} = {result}$" if is_exact(value) else rf"${written} \approx {result}$"
