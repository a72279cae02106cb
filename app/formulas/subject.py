"""The functions of app.rl, as formulas see them."""

import hashlib
import importlib
import inspect
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import app.rl
from app.formulas.errors import FormulaError
from app.formulas.values import Value, numeric, position, whole

MAX_COUNT = 50_000_000
_ONLY_FLOATS = frozenset([float])


def _argument(annotation: Any) -> Callable[[Value], Any]:
    """Return what turns a value into the type that a parameter is annotated with."""
    if annotation in (int, "int"):
        return _count
    if annotation in (bool, "bool"):
        return bool
    if "numpy.int" in str(annotation):
        return position
    return _plain


def _count(value: Value) -> int:
    count = whole(value)
    if abs(count) > MAX_COUNT:
        raise FormulaError(f"a count may be at most {MAX_COUNT:,}")
    return count


def _plain(value: Value) -> Value:
    return value if isinstance(value, str) else numeric(value)


@dataclass(frozen=True)
class Rule:
    """One function of the subject."""

    function: Callable[..., Any]

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.function)

    @cached_property
    def _converters(self) -> dict[str, Callable[[Value], Any]]:
        return {name: _argument(p.annotation) for name, p in self.signature.parameters.items()}

    @cached_property
    def _takes_floats(self) -> bool:
        return all(change is _plain for change in self._converters.values())

    def __call__(self, *args: Value, **named: Value) -> Any:
        if self._takes_floats and not named and _ONLY_FLOATS.issuperset(map(type, args)):
            return self.function(*args)
        convert = self._converters
        return self.function(
            *[change(value) for change, value in zip(convert.values(), args, strict=False)],
            **{name: convert[name](value) for name, value in named.items()},
        )


def _modules() -> list[Any]:
    found = pkgutil.iter_modules(app.rl.__path__)
    return [importlib.import_module(f"app.rl.{module.name}") for module in found]


@cache
def rules() -> dict[str, Rule]:
    """Return every public function of app.rl by name."""
    return {
        name: Rule(function)
        for module in _modules()
        for name, function in vars(module).items()
        if inspect.isfunction(function)
        and function.__module__ == module.__name__
        and not name.startswith("_")
        and name in getattr(module, "__all__", [name])
    }


@cache
def solver_version() -> str:
    """Return a hash of the source of the modules that formulas can call."""
    modules = {inspect.getmodule(rule.function) for rule in rules().values()}
    sources = sorted(inspect.getsource(module) for module in modules if module)
    return hashlib.sha256("".join(sources).encode()).hexdigest()
