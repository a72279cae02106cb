"""What a lab is, and how labs are found."""

import importlib
import pkgutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from app.errors import NotFoundError, UserError
from app.labs.result import Job, Result
from app.labs.settings import LabSettings

DEFAULT_SEED = 0
LARGEST_SEED = 2**63 - 1


@dataclass(frozen=True)
class Lab:
    """A lab's description. Its texts are Markdown with maths."""

    name: str
    title: str
    question: str
    settings: type[LabSettings]
    look_for: str | Mapping[str, str]
    """One sentence, or one for each value of the settings' selector."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """The result keys that the page lists, and what it calls them."""
    tries: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """Settings worth a visit, by the text of their link."""
    warm_up: Sequence[Mapping[str, Any]] = ()
    """Tiny runs that between them call every kernel."""
    seeded: bool | tuple[str, ...] = True
    """Whether anything in it is random, or in which experiments. The rest offer no seed."""
    order: int = 100

    def run(self, settings: LabSettings, seed: int, job: Job | None = None) -> Result:
        """Call `run` in the lab's run.py or, if it has none, in the chosen experiment's module."""
        package = _packages()[self.name]
        name = "run" if find_spec(f"{package}.run") else settings.selected
        return importlib.import_module(f"{package}.{name}").run(settings, seed, job or Job())

    def advice(self, settings: LabSettings) -> str:
        if isinstance(self.look_for, str):
            return self.look_for
        return self.look_for[settings.selected]

    def uses_seed(self, settings: LabSettings) -> bool:
        return settings.selected in self.seeded if isinstance(self.seeded, tuple) else self.seeded

    @cached_property
    def try_urls(self) -> dict[str, str]:
        return {text: self.url(self.settings.read(given)) for text, given in self.tries.items()}

    def url(self, settings: LabSettings, seed: int = DEFAULT_SEED) -> str:
        """Return the address of this run, from the site's root."""
        query = self.query(settings, seed)
        return f"/labs/{self.name}?{query}" if query else f"/labs/{self.name}"

    def query(self, settings: LabSettings, seed: int = DEFAULT_SEED) -> str:
        changes = settings.changes() | ({"seed": str(seed)} if seed != DEFAULT_SEED else {})
        return urlencode(changes, safe="/,[]")


def read_seed(text: str | int) -> int:
    digits = str(text).strip() or str(DEFAULT_SEED)
    if not digits.isdecimal() or len(digits) > 19 or int(digits) > LARGEST_SEED:
        raise UserError(f"seed must be a whole number from 0 to {LARGEST_SEED:,}.")
    return int(digits)


@cache
def _packages() -> dict[str, str]:
    """Return each lab's package by the lab's name, without importing any."""
    found = pkgutil.iter_modules([str(Path(__file__).parent)])
    return {one.name.replace("_", "-"): f"{__package__}.{one.name}" for one in found if one.ispkg}


@cache
def all_labs() -> dict[str, Lab]:
    labs = sorted(map(find_lab, _packages()), key=lambda lab: (lab.order, lab.name))
    return {lab.name: lab for lab in labs}


def find_lab(name: str) -> Lab:
    if name not in _packages():
        known = ", ".join(all_labs())
        raise NotFoundError(f"There is no lab called {name!r}. The labs are {known}.")
    return importlib.import_module(_packages()[name]).LAB
