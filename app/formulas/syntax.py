"""The one grammar, for authors' formulas and students' answers alike. Text becomes a tree."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken

from app.formulas.errors import FormulaError

# A tree is a tuple: its kind, then its operands.
Node = tuple[Any, ...]

MAX_LENGTH = 2000
MAX_NESTING = 20
KEYWORDS = frozenset({"and", "or", "not", "if", "in", "for", "true", "false"})
NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
NUMBER = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")

_DOTTED = rf"{NAME.pattern}(?:\.{NAME.pattern})?"
_STRING = "\"[^\"]*\"|'[^']*'"
_WORD = re.compile(f"(?P<name>{_DOTTED})|(?P<string>{_STRING})|{NUMBER.pattern}")

_GRAMMAR = rf"""
?test: conjunction | test "or" conjunction -> either
?conjunction: negation | conjunction "and" negation -> both
?negation: comparison | "not" negation -> negate
?comparison: sum | sum (COMPARE sum)+ -> compare
    | sum "in" sum -> inside | sum "not" "in" sum -> outside
?sum: product | sum SIGN product -> binary
?product: signed | product TIMES signed -> binary
?signed: power | SIGN signed -> unary
?power: atom | atom _POWER signed -> raised
?atom: NUMBER -> number | NUMBER "%" -> percent | STRING -> string | NAME -> name
    | "true" -> yes | "false" -> no
    | "(" test ")"
    | "[" (test ("," test)* ","?)? "]" -> items
    | "[" loop "]"
    | "if" "(" test ("," test)* ")" -> branch
    | NAME "(" (argument ("," argument)* ","?)? ")" -> call
    | atom "[" subscript ("," subscript)* "]" -> index
?argument: test | loop | NAME "=" test -> keyword
?subscript: test | [test] ":" [test] -> span
loop: test clause+
clause: "for" targets "in" sum ["if" test]
targets: NAME ("," NAME)*

COMPARE: "==" | "!=" | "<=" | ">=" | "<" | ">"
SIGN: "+" | "-"
TIMES: "*" | "/" | "@"
_POWER.2: "^" | "**"
NAME: /{_DOTTED}/
NUMBER: /{NUMBER.pattern}/
STRING: /{_STRING}/
%ignore /\s+/
"""


def _tagged(kind: str) -> Callable[[Any, list[Any]], Node]:
    return lambda _, operands: (kind, *operands)


class _Builder(Transformer[Token, Node]):
    either = _tagged("or")
    both = _tagged("and")
    negate = _tagged("not")
    inside = _tagged("in")
    raised = _tagged("^")
    items = _tagged("list")
    branch = _tagged("if")
    index = _tagged("index")
    span = _tagged("span")
    loop = _tagged("loop")
    clause = _tagged("for")

    def outside(self, operands: list[Node]) -> Node:
        return ("not", ("in", *operands))

    def compare(self, chain: list[Any]) -> Node:
        return ("compare", [str(sign) for sign in chain[1::2]], *chain[::2])

    def binary(self, operands: list[Any]) -> Node:
        left, sign, right = operands
        return (str(sign), left, right)

    def unary(self, operands: list[Any]) -> Node:
        sign, operand = operands
        return ("minus", operand) if sign == "-" else operand

    def number(self, tokens: list[Token]) -> Node:
        return ("number", str(tokens[0]))

    def percent(self, tokens: list[Token]) -> Node:
        return ("percent", self.number(tokens))

    def string(self, tokens: list[Token]) -> Node:
        return ("constant", str(tokens[0])[1:-1])

    def yes(self, _: list[Token]) -> Node:
        return ("constant", True)

    def no(self, _: list[Token]) -> Node:
        return ("constant", False)

    def name(self, tokens: list[Token]) -> Node:
        return ("name", str(tokens[0]))

    def call(self, operands: list[Any]) -> Node:
        return ("call", str(operands[0]), *operands[1:])

    def keyword(self, operands: list[Any]) -> Node:
        return ("keyword", str(operands[0]), operands[1])

    def targets(self, names: list[Token]) -> list[str]:
        return [str(name) for name in names]


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="test", parser="lalr", lexer="basic", transformer=_Builder())


def parse(source: str) -> Node:
    """Return the tree of a formula, or raise FormulaError."""
    if len(source) > MAX_LENGTH:
        raise FormulaError(f"A formula may have {MAX_LENGTH} characters. Split it into steps.")
    # Most formulas differ from another only in their words and numbers, so lark is given the
    # shape, `v0(v1, 2)`, and runs once for all that share it.
    words: dict[str, str] = {}

    def stand_in(word: re.Match[str]) -> str:
        if word[0] in KEYWORDS:
            return word[0]
        key = f"v{len(words)}" if word["name"] else str(len(words))
        words[key] = word[0][1:-1] if word["string"] else word[0]
        return f' "{key}" ' if word["string"] else f" {key} "

    shape = _WORD.sub(stand_in, source)
    try:
        return _filled(_tree_of(" ".join(shape.split())), words)
    except UnexpectedInput:
        raise FormulaError(f"Cannot read `{source}`: {_complaint(source)}") from None


@lru_cache(maxsize=4096)
def _tree_of(source: str) -> Any:
    _check_nesting(source)
    return _parser().parse(source)


def _filled(operand: Any, words: dict[str, str]) -> Any:
    if type(operand) is tuple:
        return (operand[0], *[_filled(inner, words) for inner in operand[1:]])
    if type(operand) is list:
        return [words.get(word, word) for word in operand]
    return words.get(operand, operand)


def walk(tree: Node) -> list[Node]:
    """Return a tree's nodes, parents first."""
    nodes = [tree]
    for node in nodes:
        nodes += [operand for operand in node if type(operand) is tuple]
    return nodes


def _check_nesting(source: str) -> None:
    depth = 0
    for bracket in re.findall(r"[][()]", source):
        depth += 1 if bracket in "([" else -1
        if depth > MAX_NESTING:
            raise FormulaError(f"Brackets may go {MAX_NESTING} deep. Use fewer.")


def _complaint(source: str) -> str:
    rest = ""
    try:
        _tree_of(source)
    except UnexpectedInput as error:
        if not (isinstance(error, UnexpectedToken) and error.token.type == "$END"):
            rest = source[error.pos_in_stream or 0 :]
    if not rest:
        return "it stops too soon. Look for an unclosed bracket or a missing value."
    remedies = {
        "=": "Compare with `==`.",
        "if ": "Write a condition as if(test, a, b).",
        "%": "Write a remainder as mod(a, b).",
        "\\": "A formula is not LaTeX. Write it like a / b or sqrt(x).",
        **dict.fromkeys("“‘", "Use straight quotes."),
    }
    remedy = next((words for start, words in remedies.items() if rest.startswith(start)), None)
    return f"`{rest[:12]}` is out of place. {remedy or 'Look for a missing operator or comma.'}"
