"""Text with <<formulas>>, <<if>>, <<for>> and figure blocks in it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from app.errors import UserError
from app.formulas.compiler import WORDINGS, loop_scope, take_turn
from app.formulas.errors import FormulaError, located
from app.formulas.formula import Formula, Scope, compile_formula, constant
from app.formulas.printing import Page
from app.formulas.values import Values, entries_of, truth

_CONTROL = r"(?:if|elif|for) (?:(?!>>).)+|else|end|sep"
_TAG = re.compile(
    r"^[ \t]*```figure[ \t]*\n(?P<figure>(?s:.*?))\n[ \t]*```[ \t]*$"
    rf"|^[ \t]*<<(?P<line>{_CONTROL})>>[ \t]*\n"
    r"|<<(?P<tag>(?s:.+?))>>",
    re.MULTILINE,
)
_FOR = re.compile(r"for\s+(\w+(?:\s*,\s*\w+)*)\s+in\s+(.+)", re.DOTALL)
_ENDINGS = ("elif", "else", "end", "sep")
_UNCLOSED = "This `<<` is never closed. Add `>>`."


@dataclass(frozen=True)
class FigureCall:
    """A figure block with the values in reach of it, for whoever can draw figures."""

    formula: Formula
    values: Values

    def __str__(self) -> str:
        return f"[figure: {self.formula.source}]"


@dataclass
class _Print:
    formula: Formula
    following: str = ""


@dataclass
class _Figure:
    formula: Formula


@dataclass
class _Wording:
    name: str


@dataclass
class _Branch:
    cases: list[tuple[Formula, list["_Piece"]]]


@dataclass
class _Loop:
    targets: list[str]
    entries: Formula
    body: list["_Piece"]
    separator: list["_Piece"] = field(default_factory=list)


_Piece = str | _Print | _Figure | _Wording | _Branch | _Loop


class Text:
    """A template, parsed once. Pools are in its scope as `pool.` or `pool.field`."""

    def __init__(self, source: str, scope: Scope, line: int = 0) -> None:
        self.source = source
        self.line = line
        varies = "<<" in source or "```figure" in source
        self._pieces: list[_Piece] = _Parser(source, line).whole(scope) if varies else [source]

    def fill(self, values: Values) -> Page:
        page = Page()
        self.write(page, values)
        return page

    def write(self, page: Page, values: Values) -> None:
        try:
            _write(self._pieces, page, values)
        except UserError as error:
            raise located(error, self.line) from None


def _write(pieces: list[_Piece], page: Page, values: Values) -> None:
    for piece in pieces:
        match piece:
            case str():
                page.write(piece)
            case _Print(formula, following):
                wording = values.get(WORDINGS, {}).get(formula.source)
                if wording and not page.in_maths and wording.stands_for(values[formula.source]):
                    wording.text.write(page, values)
                else:
                    page.print(formula(values), following)
            case _Wording(name):
                values[WORDINGS][name].text.write(page, values)
            case _Figure(formula):
                page.write("\n")
                page.hold(FigureCall(formula, dict(values)))
                page.write("\n")
            case _Branch(cases):
                _write(
                    next((body for test, body in cases if truth(test(values))), []), page, values
                )
            case _Loop(targets, entries, body, separator):
                scope = loop_scope(values)
                for index, entry in enumerate(entries_of(entries(values))):
                    _write(separator if index else [], page, scope)
                    take_turn(scope, targets, entry)
                    _write(body, page, scope)


@dataclass(frozen=True)
class Wording:
    """Words that print in place of a name, as long as the name still has this value."""

    text: Text
    value: object = None

    def stands_for(self, value: object) -> bool:
        return type(value) is type(self.value) and value == self.value


class _Parser:
    def __init__(self, source: str, first_line: int) -> None:
        self._line = first_line
        self._tokens = self._scan(source, first_line)

    def _scan(self, source: str, first_line: int) -> Iterator[tuple[str, str]]:
        done = 0
        for tag in _TAG.finditer(source):
            yield "text", source[done : tag.start()]
            self._line = first_line + source.count("\n", 0, tag.start())
            if tag["figure"] is not None:
                self._line += 1
                yield "figure", tag["figure"]
            else:
                yield "tag", (tag["line"] or tag["tag"]).strip()
            done = tag.end()
        if (unclosed := source.find("<<", done)) >= 0:
            line = first_line + source.count("\n", 0, unclosed)
            raise FormulaError(_UNCLOSED, line)
        yield "text", source[done:]

    def whole(self, scope: Scope) -> list[_Piece]:
        pieces, ending = self._block(scope)
        if ending:
            raise FormulaError(f"<<{ending}>> has no <<if>> or <<for>> before it.", self._line)
        return pieces

    def _block(self, scope: Scope) -> tuple[list[_Piece], str]:
        """Return the pieces up to the next tag that ends a block, and that tag."""
        pieces: list[_Piece] = []
        for kind, content in self._tokens:
            if kind == "text":
                if pieces and isinstance(pieces[-1], _Print):
                    pieces[-1].following = content[:4]
                pieces.append(content)
            elif kind == "figure":
                pieces.append(_Figure(self._formula(content, scope)))
            elif content in _ENDINGS or content.startswith("elif "):
                return pieces, content
            elif content.startswith("if "):
                pieces.append(self._branch(content, scope))
            elif content.startswith("for "):
                pieces.append(self._loop(content, scope))
            elif (name := content if "." in content else f"{content}.") in scope.names:
                pieces.append(_Wording(name))
            else:
                pieces.append(_Print(self._formula(content, scope)))
        return pieces, ""

    def _formula(self, source: str, scope: Scope) -> Formula:
        if "<<" in source and not re.match(r"[^<]*[\"']", source):
            raise FormulaError(_UNCLOSED, self._line)
        return compile_formula(source, scope, self._line)

    def _branch(self, tag: str, scope: Scope) -> _Branch:
        opened = self._line
        cases = []
        while tag.startswith(("if ", "elif ", "else")):
            _, _, condition = tag.partition(" ")
            test = self._formula(condition, scope) if condition else constant(True)
            body, tag = self._block(scope)
            cases.append((test, body))
        if tag != "end":
            raise FormulaError("This <<if>> is never closed. Add <<end>>.", opened)
        return _Branch(cases)

    def _loop(self, tag: str, scope: Scope) -> _Loop:
        opened = self._line
        header = _FOR.fullmatch(tag)
        if not header:
            raise FormulaError("Write a loop as <<for x in list>> ... <<end>>.", opened)
        targets = re.findall(r"\w+", header[1])
        entries = self._formula(header[2], scope)
        body, tag = self._block(scope.plus(targets))
        loop = _Loop(targets, entries, body)
        if tag == "sep":
            loop.separator, tag = self._block(scope.plus(targets))
        if tag != "end":
            raise FormulaError("This <<for>> is never closed. Add <<end>>.", opened)
        return loop
