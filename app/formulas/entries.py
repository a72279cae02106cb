"""A file's front matter, read as formulas, text and literals that remember their lines."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import yaml

from app.formulas.errors import FormulaError, suggest
from app.formulas.formula import Formula, Scope, compile_formula
from app.formulas.syntax import KEYWORDS, NAME, NUMBER
from app.formulas.text import Text

_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)^---[ \t]*$\n?", re.DOTALL | re.MULTILINE)
# The base loader leaves every scalar as text, so `no` and `010` stay as they were written.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_MAX_DEPTH = 8
# In double quotes, YAML reads the \a of \alpha as a control character.
_LOST_COMMAND = re.compile(r"\$[^$]*?(?<!\\)\\[A-Za-z]")
_LOST_NUMBER = re.compile(r" (#\d+)")
_LATEX_IN_QUOTES = "Double quotes swallow LaTeX's backslashes. Use single quotes, or none."


@dataclass(slots=True)
class Entry:
    """One value of the front matter. A field that was left out is an entry too, and is false."""

    node: yaml.Node | None
    key: str
    line: int
    source: str
    scope: Scope

    def __bool__(self) -> bool:
        return self.node is not None and self.node.value != ""

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.node, yaml.MappingNode)

    @property
    def is_list(self) -> bool:
        return isinstance(self.node, yaml.SequenceNode)

    def error(self, message: str) -> FormulaError:
        return FormulaError(message, self.line)

    def within(self, scope: Scope) -> "Entry":
        return Entry(self.node, self.key, self.line, self.source, scope)

    def _child(self, node: yaml.Node, key: str, place: yaml.Node) -> "Entry":
        # Lines count from 0, and after the opening ---.
        return Entry(node, key, place.start_mark.line + 2, self.source, self.scope)

    def mapping(self) -> dict[str, "Entry"]:
        if not self or self.node is None:
            return {}
        if not self.is_mapping:
            raise self.error(f"`{self.key}` must hold `name: value` lines, indented under it.")
        found: dict[str, Entry] = {}
        for key, node in self.node.value:
            entry = self._child(node, str(key.value), key)
            if not isinstance(key, yaml.ScalarNode):
                raise entry.error("A name is needed before the colon. Put the value in quotes.")
            if entry.key in found:
                raise entry.error(f"`{entry.key}` appears twice. Remove or rename one.")
            found[entry.key] = entry
        return found

    def named(self) -> dict[str, "Entry"]:
        """Return a mapping whose keys formulas can use as names."""
        found = self.mapping()
        for name, entry in found.items():
            if not NAME.fullmatch(name) or name in KEYWORDS:
                raise entry.error(f"`{name}` cannot be a name. Use letters, digits and `_`.")
        return found

    def fields(self, allowed: Collection[str]) -> dict[str, "Entry"]:
        """Return an entry for each allowed field, refusing any other field."""
        found = self.mapping()
        for name, entry in found.items():
            if name not in allowed:
                remedy = suggest(name, allowed)
                if not entry:
                    remedy += " Inside {...}, put a value that holds a comma in quotes."
                raise entry.error(f"`{name}` is not a field here. {remedy}")
        absent = {name: Entry(None, name, self.line, "", self.scope) for name in allowed}
        return absent | found

    def entries(self) -> list["Entry"]:
        """Return a list's entries. A lone value counts as a list of one."""
        if not self or self.node is None:
            return []
        if not self.is_list:
            return [self]
        return [self._child(node, self.key, node) for node in self.node.value]

    def required(self) -> "Entry":
        if not self:
            raise self.error(f"`{self.key}` is missing. Add a line `{self.key}: ...`.")
        return self

    def word(self, default: str = "") -> str:
        if not self or self.node is None:
            return default
        if not isinstance(self.node, yaml.ScalarNode):
            raise self.error(f"`{self.key}` must be one piece of text. Put it in single quotes.")
        return str(self.node.value).strip()

    def words(self) -> list[str]:
        return [entry.word() for entry in self.entries()]

    def flag(self, default: bool = False) -> bool:
        word = self.word(str(default)).lower()
        if word not in ("true", "false"):
            raise self.error(f"`{self.key}` is `{word}`, but must be true or false.")
        return word == "true"

    def number(self, default: float) -> float:
        value = self.literal() if self else default
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise self.error(f"`{self.key}` is `{value}`, but must be a number.")
        return value

    def literal(self, depth: int = 0) -> Any:
        """Return the value as JSON: a number, a boolean, text, or a list or mapping of those."""
        if depth > _MAX_DEPTH:
            raise self.error(f"`{self.key}` is nested too deeply. Simplify it.")
        if self.is_list:
            return [entry.literal(depth + 1) for entry in self.entries()]
        if self.is_mapping:
            return {key: entry.literal(depth + 1) for key, entry in self.mapping().items()}
        word = self.word()
        if NUMBER.fullmatch(word.removeprefix("-")) and math.isfinite(float(word)):
            return int(word) if word.removeprefix("-").isdigit() else float(word)
        return {"true": True, "false": False}.get(word, word)

    def formula(self) -> Formula:
        node = self.required().node
        if isinstance(node, yaml.SequenceNode):
            if node.flow_style:
                written = self.source[node.start_mark.index : node.end_mark.index]
            else:
                written = f"[{', '.join(entry.formula().source for entry in self.entries())}]"
        else:
            written = self.word()
        if written.count("(") > written.count(")") and not {'"', "'"} & set(written):
            raise self.error(
                f"A bracket in `{written}` is never closed. Inside [...] or {{...}}, put single "
                "quotes round a formula that holds a comma."
            )
        return compile_formula(written, self.scope, self.line)

    def text(self) -> Text:
        starts_below = getattr(self.node, "style", None) in ("|", ">")
        return Text(self.word(), self.scope, self.line + starts_below)

    def texts(self) -> list[Text]:
        """Return a pool of wordings, which may be a single one."""
        return [entry.text() for entry in self.entries()]


@dataclass(frozen=True)
class Document:
    front: Entry
    body: str
    body_line: int


def read_document(source: str) -> Document:
    """Split a content file into its front matter and its body."""
    found = _FRONT_MATTER.match(source)
    if not found:
        raise FormulaError("The file must start with front matter between two `---` lines.", 1)
    try:
        node = yaml.compose(found[1], Loader=_LOADER)
    except yaml.YAMLError as error:
        raise _yaml_error(error) from None
    front = Entry(node, "the front matter", 1, found[1], Scope())
    return Document(front, source[found.end() :], found[0].count("\n") + 1)


def _yaml_error(error: yaml.YAMLError) -> FormulaError:
    problem, mark = str(getattr(error, "problem", error)), getattr(error, "problem_mark", None)
    remedy = (
        "Indent with spaces, in line with the fields beside it, and put single quotes round a "
        "value that holds `: ` or starts with a bracket."
    )
    if "escape" in problem or "hex" in problem:
        remedy = _LATEX_IN_QUOTES
    elif "expected ':'" in problem:
        remedy = "Write `name: value`, with a space after the colon."
        mark = getattr(error, "context_mark", mark)
    message = f"The front matter is not valid YAML ({problem}). {remedy}"
    return FormulaError(message, mark.line + 2 if mark else 1)


def check_quoting(document: Document) -> None:
    """Refuse valid YAML that silently loses part of what its author wrote."""
    source = document.front.source
    for token in yaml.scan(source, Loader=_LOADER):
        start, end = token.start_mark, token.end_mark
        if isinstance(token, yaml.ScalarToken) and start and end:
            if token.style == '"' and _LOST_COMMAND.search(source, start.index, end.index):
                raise FormulaError(_LATEX_IN_QUOTES, start.line + 2)
            if token.plain and (lost := _LOST_NUMBER.match(source, end.index)):
                message = f"`{lost[1]}` starts a comment. Put the whole value in single quotes."
                raise FormulaError(message, end.line + 2)
