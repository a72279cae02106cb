"""The one place where numba meets the rules of `app.rl`. Only labs' kernels import it."""

import ast
import hashlib
import importlib
import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

_ROOT = Path(__file__).parents[2]
_COMPILED_PACKAGES = ("app.rl.", "app.labs.")
# Division by zero gives inf or nan, as in numpy, which also spares a test on every division.
_OPTIONS: dict[str, Any] = {"error_model": "numpy"}


def jitable(function: Function) -> Function:
    """Leave a function as plain Python, and let kernels call it, inlined."""
    _register_rules(function.__module__)
    return register_jitable(forceinline=True, **_OPTIONS)(function)


def kernel(function: Function) -> Function:
    """Compile a function at its first call and cache it on disk. `.py_func` is the original."""
    return kernel_with()(function)


def kernel_with(**options: Any) -> Callable[[Function], Function]:
    """Return `kernel` with more of `numba.njit`'s options, such as `fastmath`."""

    def compile_lazily(function: Function) -> Function:
        _register_rules(function.__module__)
        dispatcher = numba.njit(nogil=True, **_OPTIONS | options)(function)
        numba.config.CACHE_LOCATOR_CLASSES = _LOCATORS  # type: ignore[attr-defined]
        # With nowhere to write, each process compiles for itself.
        with suppress(RuntimeError):
            dispatcher.enable_caching()
        return cast(Function, dispatcher)

    return compile_lazily


def _source(module: str) -> Path | None:
    path = _ROOT.joinpath(*module.split("."))
    return next((p for p in (path.with_suffix(".py"), path / "__init__.py") if p.is_file()), None)


@cache
def _imports(module: str) -> dict[str, Path]:
    """Return the rule and lab modules that a module names in its imports."""
    source = _source(module)
    names = set()
    for node in ast.parse(source.read_bytes()).body if source else ():
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            names |= {str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)}
    ours = (name for name in names if name.startswith(_COMPILED_PACKAGES))
    return {name: path for name in ours if (path := _source(name))}


@cache
def _reach(module: str) -> dict[str, Path]:
    """Return every such module that a module depends on, however indirectly."""
    found: dict[str, Path] = {}
    waiting = [module]
    while waiting:
        new = {name: path for name, path in _imports(waiting.pop()).items() if name not in found}
        found |= new
        waiting += new
    return found


def _register_rules(module: str) -> None:
    for name in _reach(module):
        if name.startswith("app.rl."):
            _register_module(name)


@cache
def _register_module(name: str) -> None:
    for _, rule in inspect.getmembers(importlib.import_module(name), inspect.isfunction):
        if rule.__module__ == name:
            register_jitable(forceinline=True, **_OPTIONS)(rule)


@cache
def _fingerprint(module: str) -> bytes:
    sources = (path.read_bytes() for _, path in sorted(_reach(module).items()))
    return hashlib.sha256(b"".join(sources)).digest()


class _WatchesImports:
    """numba checks only a kernel's own file, so it would keep running a rule's old version."""

    def __init__(self, function: Callable[..., Any], path: str) -> None:
        super().__init__(function, path)  # type: ignore[call-arg]
        self._module = function.__module__

    def get_source_stamp(self) -> tuple[bytes, bytes]:
        return super().get_source_stamp(), _fingerprint(self._module)  # type: ignore[misc]


class ChosenFolder(_WatchesImports, caching.UserProvidedCacheLocator):
    """NUMBA_CACHE_DIR, if it is set."""


class BesideSource(_WatchesImports, caching.InTreeCacheLocator):
    """The package's own __pycache__, if it can be written."""


class UserFolder(_WatchesImports, caching.UserWideCacheLocator):
    """The user's cache folder."""


_LOCATORS = ",".join(f"{__name__}.{c.__name__}" for c in (ChosenFolder, BesideSource, UserFolder))
