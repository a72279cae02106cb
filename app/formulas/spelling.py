"""The many ways in which people type arithmetic, rewritten in the one grammar."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from app.formulas.builtins import CALCULATOR
from app.formulas.errors import UnreadableError
from app.formulas.syntax import NUMBER

GREEK = {
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "εϵ", "eta": "η",
    "theta": "θ", "lambda": "λ", "mu": "μ", "pi": "π", "rho": "ρ", "sigma": "σ", "tau": "τ",
}  # fmt: skip

_SYMBOLS = str.maketrans(
    {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}  # Full-width ASCII.
    | dict.fromkeys("−–—‒‐‑―﹣ー", "-")
    | dict.fromkeys("×·⋅∙•∗✕", "*")
    | dict.fromkeys("÷∕⁄", "/")
    | dict.fromkeys("′’", "'")
    | dict.fromkeys("\u200b\u200e\u200f\u2060\ufeff", "")
    | {"。": ".", "ˆ": "^", "√": " sqrt "}
)
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"
_LOWERED = str.maketrans(_RAISED, "0123456789+-")
_LATEX = {
    r"\\(?:left|right)(?![a-z])|\\!": "",
    r"\\[,;: ]": " ",
    r"\\(?:times|cdot)(?![a-z])": "*",
    r"\\div(?![a-z])": "/",
    r"\\approx(?![a-z])": "≈",
    r"\\(?:leftarrow|gets)(?![a-z])|<-(?=\s)|←|:=": "=",
    r"\\%": "%",
    r"\{,\}": ",",
    r"\\[dt]?frac\s*([0-9])\s*([0-9])": r"\\frac{\1}{\2}",
    r"\\[dt]frac": r"\\frac",
    r"\\varepsilon": "epsilon",
    r"\\(?!frac)(?=[a-z])": " ",
}
_BARE = re.compile(r"[-+*/^%.,()0-9 ]*")
_WRAPPED = re.compile(r"\$\$(.*)\$\$|\$(.*)\$|\\\((.*)\\\)|\\\[(.*)\\\]")
_LABEL = re.compile(r"(?:[^\W\d][\w' *{}]{0,24}(?:[(\[][^()=]{0,24}[)\]])?)?\s*[=≈]|~")
_DIGITS = re.compile(r"[0-9.]*,[0-9][0-9.,]*(?:[eE][-+]?[0-9]+)?")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3})+(?![0-9])")
_WORD = re.compile(r"[^\W\d]\w*")
_FUNCTION = re.compile(rf"(?:{'|'.join(CALCULATOR)})(?![a-z_])", re.IGNORECASE)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_MIXED = "A mixed fraction is easy to misread. Write it like 3/2, 1.5 or 1 + 1/2."


def plain(text: str) -> str:
    """Return text in ASCII symbols, without LaTeX dressing or a leading `Q =`."""
    text = " ".join(text.translate(_SYMBOLS).split())
    if _BARE.fullmatch(text):
        return text
    text = re.sub(f"[{_RAISED}]+", lambda power: f"^({power[0].translate(_LOWERED)})", text)
    text = re.sub("[¼-¾⅐-⅞]", _vulgar_fraction, text)
    for pattern, replacement in _LATEX.items():
        text = re.sub(pattern, replacement, text)
    text = _unwrapped(text.strip())
    if label := _LABEL.match(text):
        text = _unwrapped(text[label.end() :].strip())
    return text


def _vulgar_fraction(symbol: re.Match[str]) -> str:
    top, bottom = unicodedata.normalize("NFKC", symbol[0]).split("⁄")
    return rf"\frac{{{top}}}{{{bottom}}}"


def _unwrapped(text: str) -> str:
    wrapped = _WRAPPED.fullmatch(text)
    return wrapped[wrapped.lastindex or 0].strip() if wrapped else text


class Speller:
    """Rewrites typed text, given the variables that it may hold and their other spellings."""

    def __init__(self, variables: Mapping[str, Sequence[str]]) -> None:
        self._variables = list(variables)
        pairs = [
            (spelling.translate(_SYMBOLS).replace(" ", ""), name)
            for name, others in variables.items()
            for spelling in (name, *GREEK.get(name, ""), *others)
        ]
        pairs.sort(key=lambda pair: -len(pair[0]))
        lowered = [spelling.lower() for spelling, _ in pairs]
        self._spellings = [
            (
                re.compile(
                    " ?".join(map(re.escape, spelling)),
                    re.IGNORECASE if lowered.count(spelling.lower()) == 1 else re.NOFLAG,
                ),
                name,
            )
            for spelling, name in pairs
        ]

    def rewrite(self, text: str) -> str:
        return " ".join(_Rewriter(plain(text), self).tokens())

    def variable_at(self, text: str, start: int) -> tuple[str, int]:
        """Return the variable spelt at this place and where it ends, or ("", start)."""
        for pattern, name in self._spellings:
            if found := pattern.match(text, start):
                return name, found.end()
        return "", start

    def unknown(self, word: str) -> UnreadableError:
        if word.lower() == "log":
            return UnreadableError("Write `ln` for the natural logarithm.")
        shown = f"“{word[:20]}”" if word.isalnum() else f"`{word[:20].replace('`', chr(39))}`"
        if self._variables:
            return UnreadableError(
                f"{shown} has no meaning here. Use {', '.join(self._variables)}."
            )
        return UnreadableError(f"{shown} is not part of a number. Type one like 0.44 or 2/3.")


class _Rewriter:
    """One pass over the text, which adds the multiplications that are left unwritten."""

    def __init__(self, text: str, speller: Speller) -> None:
        self._text = text
        self._speller = speller
        self._at = 0
        self._out: list[str] = []
        # For each open bracket: its closer, what is written for that, and whether commas separate.
        self._open: list[tuple[str, str, bool]] = []

    def tokens(self) -> list[str]:
        while self._at < len(self._text):
            self._next()
        if self._open:
            raise UnreadableError("A bracket is opened but never closed.")
        return self._out

    @property
    def _last(self) -> str:
        return self._out[-1] if self._out else "("

    @property
    def _after_value(self) -> bool:
        last = self._last
        return last[-1] in ")%." or (last[-1].isalnum() and last not in CALCULATOR)

    def _start_value(self, token: str, end: int) -> None:
        self._out += ["*", token] if self._after_value else [token]
        self._at = end

    def _next(self) -> None:
        text, at = self._text, self._at
        symbol = text[at]
        if symbol in " +-/^":
            self._out += symbol.strip()
            self._at += 1
            return
        separating = bool(self._open) and self._open[-1][2]
        variable, variable_end = self._speller.variable_at(text, at)
        function = _FUNCTION.match(text, at)
        if number := (not separating and _DIGITS.match(text, at)) or NUMBER.match(text, at):
            self._number(number)
        elif function and function.end() > variable_end:
            self._start_value(function[0].lower(), function.end())
        elif variable:
            self._operand(variable, variable_end)
        elif text.startswith(r"\frac", at):
            self._fraction()
        elif symbol in _CLOSERS:
            self._open.append((_CLOSERS[symbol], ")", self._last in ("max", "min")))
            self._start_value("(", at + 1)
        elif symbol in _CLOSERS.values():
            self._close(symbol)
        else:
            self._operator(symbol, separating)

    def _operand(self, token: str, end: int) -> None:
        """Add a number or a variable. After a function's name it needs no brackets: ln 2."""
        self._start_value(f"({token})" if self._last in CALCULATOR else token, end)

    def _number(self, found: re.Match[str]) -> None:
        digits = found[0].replace(",", ".")
        if _THOUSANDS.match(found[0]) or not NUMBER.fullmatch(digits):
            raise UnreadableError(
                f"The comma in {found[0]} could be read in two ways. "
                "Use a point for decimals, and no mark for thousands."
            )
        if NUMBER.fullmatch(self._last) or self._last == "%":
            if re.match(r" [0-9]+ ?/", self._text[self._at - 1 :]):
                raise UnreadableError(_MIXED)
            raise UnreadableError("That looks like two numbers. Type just one.")
        self._operand(digits, found.end())

    def _fraction(self) -> None:
        opening = re.compile(r"\\frac ?\{").match(self._text, self._at)
        if not opening:
            raise UnreadableError(r"Write a fraction as `2/3` or `\frac{2}{3}`.")
        if self._last.isdigit() and re.match(r"[0-9]+\} ?\{[0-9]+\}", self._text[opening.end() :]):
            raise UnreadableError(_MIXED)
        self._open.append(("}", ")/(", False))
        self._start_value("((", opening.end())

    def _close(self, symbol: str) -> None:
        if not self._open or self._open[-1][0] != symbol:
            raise UnreadableError("The brackets do not match up.")
        _, written, _ = self._open.pop()
        self._out.append(written)
        self._at += 1
        if written == ")/(":
            denominator = re.compile(r" ?\{").match(self._text, self._at)
            if not denominator:
                raise UnreadableError(r"Write a fraction as `2/3` or `\frac{2}{3}`.")
            self._open.append(("}", "))", False))
            self._at = denominator.end()

    def _operator(self, symbol: str, separating: bool) -> None:
        rest = self._text[self._at :]
        if rest.startswith("**"):
            self._out.append("^")
            self._at += 1
        elif symbol in "*%" or (symbol == "," and separating):
            self._out.append(symbol)
        elif self._after_value and re.match(r"[xX] ?[-0-9.(]", rest):
            self._out.append("*")
        elif re.match(r"e ?(\^|\*\*)", rest):
            self._start_value("exp(1)", self._at)
        elif symbol in ",;":
            raise UnreadableError("That looks like two numbers. Type just one.")
        else:
            word = _WORD.match(rest)
            raise self._speller.unknown(word[0] if word else symbol)
        self._at += 1
