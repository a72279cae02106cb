"""An exercise file becomes an Exercise, or a FormulaError that names a line and a remedy."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from app.answers import kinds
from app.exercises.markup import FIGURE_SCOPE
from app.exercises.mistakes import Mistake, read_mistake
from app.exercises.model import LEVELS, Classic, Exercise, Part, Source
from app.exercises.reading_slips import SlipReader
from app.formulas import (
    Document,
    Entry,
    Formula,
    FormulaError,
    Scope,
    Text,
    Value,
    Values,
    read_document,
    suggest,
)
from app.formulas.compiler import function_key

_FIELDS = (
    *("title", "level", "order", "topic", "runs", "hidden"),
    *("draw", "given", "defaults", "require", "valid", "let", "functions", "pools"),
    *("parts", "mistakes", "classic"),
)
_PART_FIELDS = ("kind", "label", "answer", "weight", "mistakes")
_SECTION = re.compile(r"^##[ \t]+(hint|solution)s?(?:[ \t]+\d+)?[ \t]*$", re.I | re.MULTILINE)
_HEADING = re.compile(r"(\w+)\(\s*(\w+(?:\s*,\s*\w+)*)?\s*\)")


def restore(snapshot: str) -> Exercise:
    """Return an old revision of an exercise, with no course at hand."""
    kept = json.loads(snapshot)
    mistakes = {name: read_mistake(name, text) for name, text in kept.pop("mistakes").items()}
    return read_exercise(Source(**kept), mistakes)


def read_exercise(
    source: Source, mistakes: Mapping[str, Mistake], document: Document | None = None
) -> Exercise:
    document = document or read_document(source.text)
    fields = document.front.fields(_FIELDS)
    title, level = fields["title"].required().word(), _level(fields["level"])
    classic = _classic(fields["classic"])
    runs = _runs(fields["runs"])
    results = list(classic.given) if runs and classic else []
    named = _names(fields)
    given_names = [*results, *named["given"]]

    everything = FIGURE_SCOPE.plus([*given_names, *named["let"], *named["parts"]])
    functions, everything = _functions(fields["functions"], everything)
    pools = _pools(fields["pools"], everything)
    everything = everything.plus(f"{name}.{key}" for name in pools for key in pools[name][0])
    drawn = _draws(named["draw"] | named["given"], everything, results)

    part_fields = {name: _part_fields(e.within(everything)) for name, e in named["parts"].items()}
    parts = {name: _part(name, part_fields[name]) for name in part_fields}
    if len(parts) > 1 and any(part.kind == "written" for part in parts.values()):
        raise fields["parts"].error("A written part must be the only one. Split the file.")
    lets = {name: entry.within(everything).formula() for name, entry in named["let"].items()}
    steps, rests_on = _ordered(lets, parts)

    slips = SlipReader(mistakes, steps, parts, given_names)
    for name in parts:
        slips.read(part_fields[name]["mistakes"], site=name)
    slips.read(fields["mistakes"].within(everything))

    with_draws = everything.plus(named["draw"])
    givens_only = replace(everything, names=frozenset(given_names))
    _check_literals(fields, classic, given_names, list(parts))
    question, hints, solution = _sections(document, everything)
    return Exercise(
        source=source,
        id=source.id,
        unit=source.unit,
        topic=source.topic,
        title=title,
        level=level,
        order=fields["order"].number(1000),
        runs=runs,
        draws={name: drawn[name] for name in named["draw"]},
        givens={name: drawn[name] for name in named["given"]},
        results=results,
        defaults=fields["defaults"].literal() or {},
        requires=[entry.formula() for entry in fields["require"].within(with_draws).entries()],
        valid=[entry.formula() for entry in fields["valid"].within(givens_only).entries()],
        classic=classic,
        functions=functions,
        steps=steps,
        rests_on=rests_on,
        parts=parts,
        slips=slips.slips,
        mistake_lines=slips.lines,
        shared={name: mistakes[name] for name in slips.lines if name in mistakes},
        says=slips.says,
        pools=pools,
        question=question,
        hints=hints,
        solution=solution,
    )


def _level(entry: Entry) -> int:
    if entry.required().word() not in map(str, LEVELS):
        choices = ", ".join(f"{number} ({name})" for number, name in LEVELS.items())
        raise entry.error(f"`level` is `{entry.word()}`, but must be one of {choices}.")
    return int(entry.word())


def _names(fields: dict[str, Entry]) -> dict[str, dict[str, Entry]]:
    fields["parts"].required()
    named = {key: fields[key].named() for key in ("draw", "given", "let", "parts")}
    seen: dict[str, str] = {}
    for section, entries in named.items():
        for name, entry in entries.items():
            if name in seen:
                raise entry.error(f"`{name}` is already named under `{seen[name]}`. Rename one.")
            seen[name] = section
    return named


def _classic(entry: Entry) -> Classic | None:
    if not entry:
        return None
    fields = entry.fields(("given", "answers"))
    given, answers = fields["given"].mapping(), fields["answers"].mapping()
    return Classic(
        {name: value.literal() for name, value in given.items()},
        {name: value.literal() for name, value in answers.items()},
        entry.line,
        {name: value.line for name, value in answers.items()},
    )


def _check_literals(
    fields: dict[str, Entry], classic: Classic | None, givens: list[str], parts: list[str]
) -> None:
    fields["defaults"].fields(givens)
    if classic:
        sections = fields["classic"].fields(("given", "answers"))
        sections["given"].fields(givens)
        sections["answers"].fields(parts)


def _runs(entry: Entry) -> dict[str, Any]:
    runs = {}
    for name, run in entry.named().items():
        fields = run.fields(("lab", "seed", "settings"))
        runs[name] = {
            "lab": fields["lab"].required().word(),
            "seed": int(fields["seed"].number(0)),
            "settings": {key: e.literal() for key, e in fields["settings"].mapping().items()},
        }
    return runs


def _functions(entry: Entry, scope: Scope) -> tuple[Values, Scope]:
    """Return the file's own functions, which may call each other but not themselves."""
    written = {}
    for heading, definition in entry.mapping().items():
        found = _HEADING.fullmatch(heading)
        if not found:
            raise definition.error("Write a function as `name(x, y): formula`.")
        written[found[1]] = (re.findall(r"\w+", found[2] or ""), definition)
    bodies = {**scope.functions, **dict.fromkeys(written)}
    scope = replace(scope, functions=bodies)

    def compiled(name: str) -> Formula:
        parameters, definition = written[name]
        return definition.within(scope.plus(parameters)).formula()

    functions: Values = {}
    for name in _in_order({name: compiled(name) for name in written}, lambda body: body.calls):
        parameters, definition = written[name]
        body = compiled(name)
        functions[function_key(name)] = _own_function(definition.key, parameters, body)
        bodies[name] = replace(body, names=body.names.difference(parameters))
    return functions, scope


def _own_function(heading: str, parameters: list[str], body: Formula) -> Any:
    def call(values: Values, *args: Value, **named: Value) -> Value:
        arguments = dict(zip(parameters, args, strict=False)) | named
        if len(args) > len(parameters) or set(arguments) != set(parameters):
            raise FormulaError(f"the function is called as {heading}")
        return body.run(values | arguments)

    return call


def _pools(entry: Entry, scope: Scope) -> dict[str, list[dict[str, Text]]]:
    pools = {}
    for name, pool in entry.within(scope).named().items():
        pools[name] = [
            {key: e.text() for key, e in one.named().items()}
            if one.is_mapping
            else {"": one.text()}
            for one in pool.required().entries()
        ]
        if len({frozenset(one) for one in pools[name]}) != 1:
            raise pool.error(f"Give every entry of the pool `{name}` the same fields.")
    return pools


def _draws(entries: dict[str, Entry], scope: Scope, results: list[str]) -> dict[str, Formula]:
    scope = replace(scope, names=frozenset(results), may_draw=True)
    formulas = {}
    for name, entry in entries.items():
        formulas[name] = entry.within(scope).formula()
        if later := formulas[name].names - scope.names:
            raise entry.error(f"`{name}` needs `{min(later)}`, which is not drawn before it.")
        scope = scope.plus([name])
    return formulas


def _part_fields(entry: Entry) -> dict[str, Entry]:
    kind = entry.required().mapping().get("kind")
    if kind and kind.word() not in kinds():
        raise kind.error(f"There is no kind `{kind.word()}`. {suggest(kind.word(), kinds())}")
    if not kind and "options" in entry.mapping():
        raise entry.error(f"`{entry.key}` has options, so add `kind: choice` or another kind.")
    return entry.fields((*_PART_FIELDS, *kinds()[kind.word() if kind else "number"].fields))


def _part(name: str, fields: dict[str, Entry]) -> Part:
    form = kinds()[fields["kind"].word("number")](fields)
    weight = fields["weight"].number(1)
    if weight <= 0:
        raise fields["weight"].error("`weight` must be above 0.")
    labels = fields["label"].texts() or [Text(name.replace("_", " ").capitalize(), Scope())]
    return Part(name, form, form.formula(fields["answer"].required()), labels, weight)


def _ordered(
    lets: dict[str, Formula], parts: dict[str, Part]
) -> tuple[dict[str, Formula], dict[str, frozenset[str]]]:
    """Return the steps, each after those that it uses, and all that each one rests on."""
    formulas = {name: part.answer for name, part in parts.items()} | lets
    rests_on = _in_order(formulas, lambda formula: formula.names)
    for index, name in enumerate(parts):
        if later := rests_on[name].intersection(list(parts)[index:]):
            message = f"`{name}` uses the later part `{min(later)}`. Put that part first."
            raise FormulaError(message, formulas[name].line)
    return {name: formulas[name] for name in rests_on}, rests_on


def _in_order(
    formulas: dict[str, Formula], uses: Callable[[Formula], frozenset[str]]
) -> dict[str, frozenset[str]]:
    """Return each name after those that it uses, with all that it rests on.

    The order is otherwise the author's, as feedback speaks of the first call that goes wrong.
    """
    rests_on: dict[str, frozenset[str]] = {}

    def visit(name: str, path: tuple[str, ...]) -> None:
        if name in path:
            circle = " → ".join((*path[path.index(name) :], name))
            raise FormulaError(f"These go in a circle: {circle}. Break it.", formulas[name].line)
        if name not in rests_on:
            used = sorted(uses(formulas[name]).intersection(formulas))
            for other in used:
                visit(other, (*path, name))
            rests_on[name] = frozenset(used).union(*(rests_on[other] for other in used))

    for name in formulas:
        visit(name, ())
    return rests_on


def _sections(document: Document, scope: Scope) -> tuple[Text, list[Text], Text]:
    body = document.body
    headings = list(_SECTION.finditer(body))
    starts = [0, *(heading.end() for heading in headings)]
    ends = [*(heading.start() for heading in headings), len(body)]
    question, *rest = (
        Text(
            body[start:end].rstrip() + "\n", scope, document.body_line + body.count("\n", 0, start)
        )
        for start, end in zip(starts, ends, strict=True)
    )
    hints = [text for text, h in zip(rest, headings, strict=True) if h[1].lower() == "hint"]
    solutions = [text for text in rest if text not in hints]
    if len(solutions) > 1:
        raise FormulaError("There are two `## Solution` sections. Join them.", solutions[1].line)
    return question, hints, solutions[0] if solutions else Text("", scope)
