"""An exercise once its file is read, and a variant of it."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from app.answers import Kind
from app.exercises.mistakes import Mistake
from app.exercises.slips import Slip
from app.formulas import Formula, Text, Values
from app.formulas.subject import solver_version

LEVELS = {1: "Recognition", 2: "Application", 3: "Analysis", 4: "Synthesis", 5: "Mastery"}


@dataclass(frozen=True)
class Variant:
    """The numbers drawn and the answers expected, as plain JSON. The seed orders the options."""

    seed: int
    given: dict[str, Any]
    answers: dict[str, Any]

    @cached_property
    def workings(self) -> dict["Exercise", Any]:
        """Where Working.of keeps its result, as one page asks for it many times."""
        return {}


@dataclass(frozen=True, eq=False)
class Part:
    name: str
    form: Kind
    answer: Formula
    labels: list[Text]
    weight: float

    @property
    def kind(self) -> str:
        return self.form.name


@dataclass(frozen=True)
class Classic:
    given: dict[str, Any]
    answers: dict[str, Any]
    line: int
    answer_lines: dict[str, int]


@dataclass(frozen=True)
class Source:
    """Everything that an exercise is made from."""

    id: str
    unit: str
    topic: str
    text: str
    svgs: dict[str, str] = field(default_factory=dict)
    path: Path | None = None


@dataclass(eq=False)
class Exercise:
    source: Source
    id: str
    unit: str
    topic: str
    title: str
    level: int
    order: float
    runs: dict[str, Any]

    draws: dict[str, Formula]
    givens: dict[str, Formula]
    # For a challenge, the results of its runs that it uses.
    results: list[str]
    defaults: dict[str, Any]
    requires: list[Formula]
    valid: list[Formula]
    classic: Classic | None

    # The exercise's own functions, as formulas find them among the values.
    functions: Values
    # Every `let` step and part, each after those that it uses; and all that each one rests on.
    steps: dict[str, Formula]
    rests_on: dict[str, frozenset[str]]
    parts: dict[str, Part]

    slips: list[Slip]
    # Each mistake named, with the line that first names it; and those of them that are shared.
    mistake_lines: dict[str, int]
    shared: dict[str, Mistake]
    says: dict[str, Text]

    pools: dict[str, list[dict[str, Text]]]
    question: Text
    hints: list[Text]
    solution: Text

    @cached_property
    def randomised(self) -> bool:
        return any(formula.draws for formula in (*self.draws.values(), *self.givens.values()))

    @cached_property
    def written(self) -> bool:
        """Whether a person marks it. It then has just one part."""
        return any(part.kind == "written" for part in self.parts.values())

    @property
    def has_classic(self) -> bool:
        return self.classic is not None

    @property
    def mistake_names(self) -> list[str]:
        return list(self.mistake_lines)

    @cached_property
    def snapshot(self) -> str:
        source = self.source
        kept = {"id": self.id, "unit": self.unit, "topic": self.topic, "text": source.text}
        mistakes = {name: mistake.source for name, mistake in self.shared.items()}
        return json.dumps(kept | {"svgs": source.svgs, "mistakes": mistakes}, sort_keys=True)

    @cached_property
    def revision(self) -> str:
        return hashlib.sha256((solver_version() + self.snapshot).encode()).hexdigest()[:32]
