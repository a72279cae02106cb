"""An arrow for each cell of a grid, where any optimal action is right."""

import math
import re
from collections.abc import Sequence
from typing import Any

from markupsafe import Markup

from app.answers.kind import Kind, Reading, Remark, Scene, counted, keys_at
from app.answers.options import split_keys
from app.errors import UserError
from app.formulas import Entry, UnreadableError, Value, to_json
from app.formulas.printing import table

ACTIONS = {"U": ("↑", "up"), "R": ("→", "right"), "D": ("↓", "down"), "L": ("←", "left")}
WALL = "#"
_LETTERS = {word: letter for letter, words in ACTIONS.items() for word in (letter.lower(), *words)}


def _asked(grid: list[list[str]]) -> list[str]:
    return [letters for row in grid for letters in row if letters]


def _laid_out(letters: Sequence[str], grid: list[list[str]]) -> list[list[str]]:
    remaining = iter(letters)
    return [[next(remaining, "") if asked else "" for asked in row] for row in grid]


class Policy(Kind):
    name = "policy"
    fields = ("cells",)

    def __init__(self, fields: dict[str, Entry]) -> None:
        super().__init__(fields)
        self._cells = fields["cells"].formula() if fields["cells"] else None

    def settle(self, value: Value, scene: Scene) -> Any:
        grid = to_json(value)
        if not (
            isinstance(grid, list)
            and all(isinstance(row, list) and len(row) == len(grid[0]) for row in grid)
            and all(re.fullmatch("[URDL]*", str(letters)) for row in grid for letters in row)
            and _asked(grid)
        ):
            raise UserError(
                'it must be a table of letters from U, R, D and L, with "" for no arrow'
            )
        return grid

    def _captions(self, scene: Scene) -> list[list[Any]]:
        if self._cells is None:
            return [[""] * len(row) for row in scene.expected]
        captions = table(self._cells(scene.values)).cells
        if list(map(len, captions)) != list(map(len, scene.expected)):
            raise UserError("`cells` must have the same rows and columns as the answer.")
        return captions

    def read(self, text: str, scene: Scene) -> Reading:
        count = len(_asked(scene.expected))
        letters = [_LETTERS.get(word.lower(), "") for word in split_keys(text)]
        if len(letters) != count or not all(letters):
            raise UnreadableError(f"Pick up, right, down or left for each of the {count} cells.")
        return Reading(_laid_out(letters, scene.expected))

    def _wrong_cells(self, reading: Reading, value: Any) -> int:
        rows = zip(reading.value, value, strict=False)
        return sum(a not in b for row in rows for a, b in zip(*row, strict=False))

    def accepts(self, reading: Reading, value: Any, scene: Scene) -> bool:
        return not self._wrong_cells(reading, value)

    def as_text(self, value: Any) -> str:
        return "; ".join(letters[0] for letters in _asked(value))

    def show(self, value: Any, scene: Scene) -> Markup:
        shown = [
            [
                " ".join(ACTIONS[letter][0] for letter in letters)
                or ("■" if text == WALL else text)
                for letters, text in zip(*row, strict=True)
            ]
            for row in zip(value, self._captions(scene), strict=True)
        ]
        return scene.value_html(table(shown))

    def inputs(self, text: str, scene: Scene) -> dict[str, Any]:
        typed = _laid_out(split_keys(text), scene.expected)
        grid = [
            [
                {
                    "asked": bool(asked),
                    "wall": caption == WALL,
                    "caption": scene.value_html(caption),
                    "picked": list(ACTIONS).index(letter) if letter in ACTIONS else None,
                }
                for asked, caption, letter in zip(*row, strict=True)
            ]
            for row in zip(scene.expected, self._captions(scene), typed, strict=True)
        ]
        return {"grid": grid, "actions": [" ".join(words) for words in ACTIONS.values()]}

    def from_form(self, posted: Sequence[str], scene: Scene) -> str:
        letters = keys_at(posted, ACTIONS)
        return "; ".join(letters) if any(letters) else ""

    def remarks(self, reading: Reading, scene: Scene) -> list[Remark]:
        wrong = self._wrong_cells(reading, scene.expected)
        return [Remark(f"{counted(wrong, 'arrow is', 'arrows are')} not optimal.")]

    def choices(self, scene: Scene) -> int:
        return len(ACTIONS)

    def guess_chance(self, scene: Scene) -> float:
        return math.prod(len(letters) / len(ACTIONS) for letters in _asked(scene.expected))
