"""One module per kind of answer: how it is asked, read, judged and shown."""

import importlib
import pkgutil
from functools import cache

from app.answers.kind import Kind, Reading, Remark, Scene

__all__ = ["Kind", "Reading", "Remark", "Scene", "kinds"]


@cache
def kinds() -> dict[str, type[Kind]]:
    """Return every named subclass of Kind in this package's modules."""
    found = pkgutil.iter_modules(__path__)
    modules = [importlib.import_module(f"{__name__}.{module.name}") for module in found]
    return {
        member.name: member
        for module in modules
        for member in vars(module).values()
        if isinstance(member, type) and issubclass(member, Kind) and member.name
    }
