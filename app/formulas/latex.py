"""Typed arithmetic set as maths, to show how it was read."""

from app.formulas.spelling import GREEK
from app.formulas.syntax import Node

_BINDING = {"+": 1, "-": 1, "minus": 2, "*": 2, "/": 3, "^": 4}
_TIGHTEST = 5


def latex(node: Node) -> str:
    match node:
        case ("number", digits):
            mantissa, _, exponent = digits.lower().partition("e")
            return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa
        case ("percent", number):
            return latex(number) + r"\%"
        case ("name", name):
            if name in GREEK:
                return "\\varepsilon " if name == "epsilon" else f"\\{name} "
            return name if len(name) == 1 else r"\mathrm{" + name.replace("_", r"\_") + "}"
        case ("minus", operand):
            return "-" + _operand(operand, 2)
        case ("+", left, right):
            return f"{latex(left)} + {_operand(right, 1)}"
        case ("-", left, right):
            return f"{latex(left)} - {_operand(right, 2)}"
        case ("*", left, right):
            return rf"{_bracketed(left, 2)} \times {_operand(right, 2)}"
        case ("/", top, bottom):
            return rf"\frac{{{latex(top)}}}{{{latex(bottom)}}}"
        case ("^", base, power):
            return f"{{{_bracketed(base, _TIGHTEST)}}}^{{{latex(power)}}}"
        case ("call", "sqrt", operand):
            return rf"\sqrt{{{latex(operand)}}}"
    _, name, *arguments = node
    return rf"\operatorname{{{name}}}\left({', '.join(map(latex, arguments))}\right)"


def _bracketed(node: Node, binding: int) -> str:
    scientific = node[0] == "number" and "e" in node[1].lower()
    own = _BINDING.get("*" if scientific else node[0], _TIGHTEST)
    return rf"\left({latex(node)}\right)" if own < binding else latex(node)


def _operand(node: Node, binding: int) -> str:
    """Set what follows an operator, where a leading minus needs brackets too."""
    shown = _bracketed(node, binding)
    return rf"\left({shown}\right)" if shown.startswith("-") else shown
