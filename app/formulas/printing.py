"""Values as a person would write them."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Any

from app.formulas.errors import FormulaError
from app.formulas.values import Value, entries_of, is_list, numeric, tidy, whole

MAX_TEXT = 200_000
# Stands for a number in Markdown, so that one conversion serves every variant.
SLOT = re.compile(r"zqslot(\d+)z")

_DOLLARS = re.compile(r"(?<!\\)\$\$?")
_OPERATOR = re.compile(r"(?:[-+*/−×·÷]|\\cdot|\\times|\\div|\\pm)(?:\s|\\[,;])*(?:\\\w+\{)?$")
_DASH = re.compile(r"(?:^|\n)\s*[-+*]\s+$|\*$|[A-Za-z]-$")
_EQUALS = re.compile(r"(?<![<>!])=(?=[\s&]*(?:\\(?:old|target|new|mathbf|boxed)\{)?$)")
_OPEN_LINK = re.compile(r"\]\([^)\s]*$")


def is_exact(number: float) -> bool:
    """Return whether a number prints in full."""
    number = tidy(number)
    return number.is_integer() or abs(float(f"{number:.7g}") - number) <= 1e-11 * abs(number)


def number_text(number: float) -> str:
    """Return a number exactly if seven digits are enough, else to four significant digits."""
    number = tidy(number)
    if number.is_integer() and abs(number) < 1e15:
        return str(int(number))
    if is_exact(number):
        written = f"{number:.7g}"
    else:
        written = f"{number:.0f}" if 1000 <= abs(number) < 1e15 else f"{number:#.4g}"
    # 2.5e-05 reads better as 0.000025.
    return f"{Decimal(written):f}" if "e-" in written else written


@dataclass(frozen=True)
class Table:
    """A table with labels."""

    cells: list[list[Value]]
    rows: list[Value] | None = None
    columns: list[Value] | None = None
    corner: str = ""


def table(values: Value, rows: Value = None, columns: Value = None, corner: str = "") -> Table:
    lines = entries_of(values)
    cells = [entries_of(row) for row in lines] if lines and is_list(lines[0]) else [lines]
    row_labels = None if rows is None else entries_of(rows)
    column_labels = None if columns is None else entries_of(columns)
    if row_labels is not None and len(row_labels) < len(cells):
        raise FormulaError(f"the table has {len(cells)} rows, so it needs as many row labels")
    if column_labels is not None and len(column_labels) < len(cells[0]):
        raise FormulaError(f"the table has {len(cells[0])} columns, so it needs as many labels")
    return Table(cells, row_labels, column_labels, corner)


@dataclass
class Page:
    """Markdown under construction. Its numbers and figures are held apart, in numbered slots."""

    skeleton: str = ""
    slots: list[Any] = field(default_factory=list)
    numbers: list[float] = field(default_factory=list)
    in_maths: bool = False

    def __str__(self) -> str:
        return SLOT.sub(lambda slot: str(self.slots[int(slot[1])]), self.skeleton)

    def write(self, text: str) -> None:
        if "$" in text and len(_DOLLARS.findall(text)) % 2:
            self.in_maths = not self.in_maths
        self.skeleton += text
        if len(self.skeleton) > MAX_TEXT:
            raise FormulaError(f"text may have at most {MAX_TEXT} characters")

    def hold(self, content: Any) -> None:
        self.write(f"zqslot{len(self.slots)}z")
        self.slots.append(content)

    def print(self, value: Value, following: str = "") -> None:
        """Add a value. `following` is the text that will come after it."""
        if isinstance(value, str):
            self.write(value)
        elif isinstance(value, bool):
            word = "yes" if value else "no"
            self.write(rf"\text{{{word}}}" if self.in_maths else word)
        elif isinstance(value, int | float):
            self._number(float(value), following)
        elif isinstance(value, Table):
            self._table(value)
        elif len(value) and is_list(value[0]):
            self._table(table(value))
        else:
            # In maths a bare comma is set so tight that 1, 9 reads as one number.
            self.join(entries_of(value), r",\, " if self.in_maths else ", ")

    def join(self, values: list[Value], separator: str) -> None:
        for index, value in enumerate(values):
            self.write(separator if index else "")
            self.print(value)

    def _number(self, number: float, following: str) -> None:
        text = number_text(number)
        before = self.skeleton[-30:]
        if self.in_maths and not is_exact(number):
            self.skeleton = self.skeleton[:-30] + _EQUALS.sub(r"\\approx ", before)
        if "e" in text and self.in_maths:
            digits, exponent = text.split("e")
            text = rf"{digits} \times 10^{{{int(exponent)}}}"
        if text.startswith("-"):
            after_operator = _OPERATOR.search(before) and (
                self.in_maths or not _DASH.search(before)
            )
            if after_operator or following.lstrip().startswith("^"):
                text = f"({text})"
            if not self.in_maths and not _OPEN_LINK.search(self.skeleton[-300:]):
                text = text.replace("-", "−")
        if self.in_maths and before.endswith(("^", "_")):
            text = f"{{{text}}}"
        self.numbers.append(number)
        self.hold(text)

    def _table(self, shown: Table) -> None:
        if self.in_maths:
            self.write(r"\begin{bmatrix}")
            for index, row in enumerate(shown.cells):
                self.write(r" \\ " if index else " ")
                self.join(row, " & ")
            self.write(r" \end{bmatrix}")
            return
        width = len(shown.cells[0])
        head = (shown.columns or [""] * width)[:width]
        self.write("\n\n")
        self._row(head if shown.rows is None else [shown.corner, *head])
        self.write("|" + ("" if shown.rows is None else "---|") + ":-:|" * width + "\n")
        for index, row in enumerate(shown.cells):
            self._row(row if shown.rows is None else [f"**{text(shown.rows[index])}**", *row])
        self.write("\n")

    def _row(self, cells: list[Value]) -> None:
        self.write("| ")
        self.join([c.replace("|", r"\|") if isinstance(c, str) else c for c in cells], " | ")
        self.write(" |\n")


def text(*values: Value) -> str:
    return join(list(values), "")


def join(values: Value, separator: str = ", ") -> str:
    page = Page()
    page.join(entries_of(values), separator)
    return str(page)


def fixed(number: Value, places: Value) -> str:
    digits = min(max(whole(places), 0), 12)
    return f"{round(numeric(number), digits) + 0.0:.{digits}f}".replace("-", "−")


def percent(number: Value) -> str:
    # The backslash suits both Markdown and LaTeX.
    return text(100 * numeric(number)) + r"\%"


def fraction(number: Value) -> str:
    """Return LaTeX for a number as a fraction, if it is one with a small denominator."""
    ratio = Fraction(numeric(number)).limit_denominator(10_000)
    if ratio.denominator == 1 or abs(ratio - number) > 1e-11:
        return number_text(number)
    return rf"{'-' if ratio < 0 else ''}\frac{{{abs(ratio.numerator)}}}{{{ratio.denominator}}}"
