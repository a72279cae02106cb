"""A shared mistake: a misunderstanding, explained once, and the wrong functions it leads to."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from markupsafe import Markup

from app.exercises.markup import FIGURE_SCOPE, page_html
from app.formulas import Entry, Formula, Scope, Text, Value, Values, read_document, same, to_value
from app.formulas.formula import parameters_of
from app.formulas.subject import rules

# A key among the values: a list that is told of each call that a wrong function gets wrong.
WRONG_CALLS = "the wrong calls"


@dataclass(frozen=True, eq=False)
class Replacement:
    """A wrong version of one function of the subject."""

    function: str
    formula: Formula
    parameters: list[str]
    defaults: Values
    says: Text | None = None

    def __call__(self, values: Values, *args: Value, **named: Value) -> Value:
        arguments = {**self.defaults, **dict(zip(self.parameters, args, strict=False)), **named}
        result = self.formula.run(arguments)
        if WRONG_CALLS in values:
            right = to_value(rules()[self.function](*args, **named))
            if not same(result, right):
                values[WRONG_CALLS].append((self, arguments))
        return result


def read_replacements(replaces: Entry, says: dict[str, Entry]) -> dict[str, Replacement]:
    found = {}
    for function, entry in replaces.mapping().items():
        parameters = parameters_of(function, entry.line)
        scope = Scope(frozenset(parameters))
        defaults = {
            name: to_value(parameter.default)
            for name, parameter in rules()[function].signature.parameters.items()
            if parameter.default is not parameter.empty
        }
        words = says[function].within(scope).text() if says.get(function) else None
        formula = entry.within(scope).formula()
        found[function] = Replacement(function, formula, parameters, defaults, words)
    return found


@dataclass(eq=False)
class Mistake:
    name: str
    title: str
    see: str = ""
    replacements: dict[str, Replacement] = field(default_factory=dict)
    body: Text = field(default_factory=lambda: Text("", Scope()))
    source: str = ""
    path: Path | None = None

    @property
    def see_url(self) -> str:
        return f"/topics/{self.see}" if self.see else ""

    @property
    def replaces(self) -> dict[str, str]:
        """Each wrong function's formula; app.formulas.wrong_version makes it callable."""
        return {name: wrong.formula.source for name, wrong in self.replacements.items()}

    @cached_property
    def html(self) -> Markup:
        return page_html(self.body.fill({}), {})


def title_from(name: str) -> str:
    return name.replace("-", " ").replace("_", " ").capitalize()


def read_mistake(name: str, source: str, path: Path | None = None) -> Mistake:
    document = read_document(source)
    fields = document.front.fields(("title", "see", "replaces", "says"))
    says = fields["says"].fields(fields["replaces"].mapping())
    return Mistake(
        name,
        fields["title"].required().word(),
        fields["see"].word(),
        read_replacements(fields["replaces"], says),
        Text(document.body, FIGURE_SCOPE, document.body_line),
        source,
        path,
    )
