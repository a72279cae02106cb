"""One description of a lab's settings yields its form, limits, address and command options."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache
from typing import Any, ClassVar, Literal, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from app.errors import UserError

LONGEST_VALUE = 4000
Kind = Literal["switch", "choice", "whole", "number", "list", "text"]


@dataclass(frozen=True, eq=False)
class Setting:
    """Goes in a field's `Annotated`. Limits bind each entry of a list, and a text's length."""

    label: str
    help: str = ""
    low: float | None = None
    high: float | None = None
    only: tuple[str, ...] = ()
    """The values of the selector under which this setting applies; all of them if empty."""
    by: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """Another `default`, `low` or `high` under some values of the selector."""
    options: Mapping[str, str] = field(default_factory=dict)
    """What the form calls each value of a choice."""
    slider: bool = False
    advanced: bool = False
    """Folded away in the form until it is changed."""


@dataclass(frozen=True)
class Control:
    """One setting as it stands, for a form or a listing."""

    name: str
    kind: Kind
    setting: Setting
    options: Mapping[str, str]
    text: str
    default: str

    @property
    def allowed(self) -> str:
        return _allowed(self.kind, self.setting, self.options)


class LabSettings(BaseModel):
    """Make these with `read`, which applies the limits and the defaults that depend on others."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    selector: ClassVar[str | None] = None
    """The choice, such as `part`, that decides which settings apply and what they default to."""

    @classmethod
    def read(cls, given: Mapping[str, Any]) -> Self:
        """Read JSON values or typed text. A setting of another part keeps its default."""
        for name in given:
            if name not in cls.model_fields:
                known = ", ".join(cls.model_fields)
                raise UserError(f"There is no setting {name[:40]!r}. The settings are {known}.")
        given = {name: value for name, value in given.items() if value not in ("", None)}
        selected = ""
        if cls.selector:
            chosen = given.get(cls.selector, cls.model_fields[cls.selector].default)
            selected = _read_value(cls, cls.selector, chosen, "")
        values = {
            name: _read_value(cls, name, value, selected)
            for name, value in given.items()
            if _applies(cls, name, selected)
        }
        settings = cls(**cls.defaults(values) | values)
        settings.check()
        return settings

    @classmethod
    def defaults(cls, values: Mapping[str, Any]) -> dict[str, Any]:
        """Return every setting's default, given the values chosen so far."""
        usual = _defaults(cls, "")
        return _defaults(cls, values.get(cls.selector, usual[cls.selector]) if cls.selector else "")

    def check(self) -> None:
        """Raise UserError if the settings are each within limits but do not go together."""

    @property
    def selected(self) -> str:
        return getattr(self, self.selector) if self.selector else ""

    @property
    def customised(self) -> bool:
        """Whether other settings have replaced what the selector chose."""
        return False

    @property
    def elsewhere(self) -> tuple[str, ...]:
        """The settings that the lab's template edits by its own means, not in the form."""
        return ()

    def in_use(self) -> dict[str, Any]:
        """Return the settings that apply, as JSON values."""
        values = self.model_dump(mode="json")
        return {name: values[name] for name in values if _applies(type(self), name, self.selected)}

    def changes(self) -> dict[str, str]:
        """Return the shortest query that `read` turns back into these settings."""
        values = {name: getattr(self, name) for name in type(self).model_fields}
        defaults = self.defaults(values)
        return {name: as_text(value) for name, value in values.items() if value != defaults[name]}

    def changed(self, **changes: Any) -> Self:
        return self.read(self.changes() | changes)

    def switched(self, selected: str) -> Self:
        """Return the starting point of another value of the selector."""
        return self.read({str(self.selector): selected})

    def controls(self) -> list[Control]:
        model, values = type(self), self.in_use()
        defaults = self.defaults(values)
        return [
            Control(
                name=name,
                kind=_kind(model, name),
                setting=_setting(model, name, self.selected),
                options=_options(model, name),
                text=_in_a_box(value, defaults[name]),
                default=_in_a_box(defaults[name], defaults[name]),
            )
            for name, value in values.items()
        ]


def _in_a_box(value: Any, default: Any) -> str:
    """A blank box means the default, so it can stand for an empty list only where that is one."""
    return "" if as_text(value) == as_text(default) == "[]" else as_text(value)


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, float) and len(repr(value)) > 12:
        fraction = Fraction(value).limit_denominator(9)
        return str(fraction if float(fraction) == value else value)
    return (
        json.dumps(value, separators=(",", ":"))
        if isinstance(value, bool | list | tuple)
        else str(value)
    )


@cache
def _setting(model: type[LabSettings], name: str, selected: str = "") -> Setting:
    setting = next(note for note in model.model_fields[name].metadata if isinstance(note, Setting))
    limits = setting.by.get(selected, {})
    return replace(
        setting, low=limits.get("low", setting.low), high=limits.get("high", setting.high)
    )


@cache
def _defaults(model: type[LabSettings], selected: str) -> dict[str, Any]:
    return {
        name: _adapter(model, name).validate_python(
            _setting(model, name).by.get(selected, {}).get("default", info.default)
        )
        for name, info in model.model_fields.items()
    }


def _applies(model: type[LabSettings], name: str, selected: str) -> bool:
    only = _setting(model, name).only
    return not only or selected in only


@cache
def _kind(model: type[LabSettings], name: str) -> Kind:
    annotation = model.model_fields[name].annotation
    kinds: dict[Any, Kind] = {
        bool: "switch",
        Literal: "choice",
        int: "whole",
        float: "number",
        list: "list",
        tuple: "list",
        str: "text",
    }
    return kinds[get_origin(annotation) or annotation]


@cache
def _options(model: type[LabSettings], name: str) -> dict[str, str]:
    if _kind(model, name) != "choice":
        return {}
    labels = _setting(model, name).options
    return {key: labels.get(key, key) for key in get_args(model.model_fields[name].annotation)}


@cache
def _adapter(model: type[LabSettings], name: str) -> TypeAdapter[Any]:
    annotation: Any = model.model_fields[name].annotation
    return TypeAdapter(annotation, config=ConfigDict(allow_inf_nan=False))


def _read_value(model: type[LabSettings], name: str, raw: Any, selected: str) -> Any:
    kind, setting = _kind(model, name), _setting(model, name, selected)
    text = as_text(raw).strip()
    if len(text) <= LONGEST_VALUE:
        with suppress(ValidationError, ValueError, ArithmeticError, RecursionError):
            value = _adapter(model, name).validate_python(_from_text(kind, text))
            if _within(kind, value, setting):
                return value
    shown = text if len(text) <= 40 else text[:40] + "…"
    allowed = _allowed(kind, setting, _options(model, name))
    called = name if setting.label.lower() == name else f"{setting.label} ({name})"
    raise UserError(f"{called} is {shown}, but it must be {allowed}.")


def _from_text(kind: Kind, text: str) -> Any:
    if kind == "list":
        return json.loads(text if text.startswith("[") else f"[{text}]")
    if kind in ("whole", "number"):
        top, _, bottom = text.replace("−", "-").partition("/")
        return float(top) / float(bottom or 1)
    return text


def _within(kind: Kind, value: Any, setting: Setting) -> bool:
    sizes = value if kind == "list" else [len(value) if kind == "text" else value]
    return all(
        (setting.low is None or size >= setting.low)
        and (setting.high is None or size <= setting.high)
        for size in sizes
    )


def _allowed(kind: Kind, setting: Setting, options: Mapping[str, str]) -> str:
    low, high = setting.low, setting.high
    span = ""
    if low is not None and high is not None:
        span = f" from {low:,.10g} to {high:,.10g}"
    elif low is not None:
        span = f" from {low:,.10g} up"
    elif high is not None:
        span = f" up to {high:,.10g}"
    return {
        "switch": "true or false",
        "choice": f"one of {', '.join(options)}",
        "whole": f"a whole number{span}",
        "number": f"a number{span}",
        "list": f"a list of whole numbers{span}, such as [1,2]",
        "text": f"text{span} characters long" if span else "text",
    }[kind]
