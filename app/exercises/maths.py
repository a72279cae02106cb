"""LaTeX to MathML, within limits that suit anyone's text."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from markupsafe import Markup
from math_core import LatexError, LatexToMathML

MATHS_ERROR = re.compile(r'<code class="maths-error" title="(.*?)">(.*?)</code>', re.DOTALL)

# LaTeX knows only fixed colours, so each macro takes one that is then swapped for a variable.
_COLOURS = {"old": 1, "target": 2, "new": 3}
_MATHS = LatexToMathML(
    macros={name: rf"{{\color[RGB]{{0,0,{blue}}}#1}}" for name, blue in _COLOURS.items()},
    fancy_error=False,
)
MAX_LATEX = 2000
MAX_NESTING = 60
_LATEX_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\S")
_DEFINES = re.compile(r"\\(?:\w*command|[gex]?def|let|Declare\w+|\w*environment)(?![A-Za-z])")

# In characters that show.
FITS_A_PHONE = 22
_UNSEEN = re.compile(r"<[^>]*>|&\w+;")
_TOKEN = re.compile(r"<mo\b[^>]*>(?P<operator>[^<]*)</mo>|<(?P<closes>/)?[^>]*>")


def maths_html(latex: str, display: bool = False) -> Markup:
    """Return MathML, or the LaTeX itself, marked as an error, if it cannot be converted."""
    if len(latex) > MAX_LATEX:
        return _maths_error(f"Keep one piece of maths to {MAX_LATEX} characters.", latex)
    return _converted(latex, display)


def _maths_error(why: str, latex: str) -> Markup:
    return Markup('<code class="maths-error" title="{}">{}</code>').format(why, latex)


def _nesting(latex: str) -> int:
    """Return roughly how deep the converter will recurse. The limit on length bounds the rest."""
    depth = deepest = 0
    # For each open group, the depth to go back to. A command may take the next as its argument.
    groups = [0]
    for token in _LATEX_TOKEN.findall(latex):
        if token in ("{", "\\left", "\\begin"):
            groups.append(depth + 1)
        elif token in ("}", "\\right", "\\end") and len(groups) > 1:
            groups.pop()
        nests = token[0] in "\\^_[{"
        depth = depth + 1 if nests else groups[-1]
        deepest = max(deepest, depth)
    return deepest


@lru_cache(maxsize=2048)
def _converted(latex: str, display: bool) -> Markup:
    # The converter is native code that recurses: nesting deep enough would end the process.
    if _DEFINES.search(latex) or _nesting(latex) > MAX_NESTING:
        return _maths_error("Nest it less deeply, and define no commands in it.", latex)
    try:
        mathml = _MATHS.convert_with_local_state(latex, displaystyle=display)
    except LatexError as error:
        return _maths_error(str(error).partition(": ")[2], latex)
    if "color:" in mathml:
        for name, blue in _COLOURS.items():
            mathml = mathml.replace(f"color:#{blue:06x}", f"color:var(--{name})")
    return Markup(_breakable(mathml.replace("<mo>′</mo>", '<mo class="prime">′</mo>'), display))


def _breakable(mathml: str, display: bool) -> str:
    """Browsers break no line inside <math>, so a formula too long for a phone becomes several."""
    if len(_UNSEEN.sub("", mathml)) <= FITS_A_PHONE:
        return mathml
    body = mathml[mathml.index(">") + 1 :].removesuffix("</math>")
    pieces = [body[start:end] for start, end in pairwise(sorted({0, *_breaks(body), len(body)}))]
    if len(pieces) == 1:
        return mathml
    opening = '<math displaystyle="true">' if display else "<math>"
    joined = "".join(f"{opening}{piece}</math>" for piece in pieces)
    if display:
        return f'<span class="math math-lines">{joined}</span>'
    return f'<span style="white-space:normal">{joined}</span>'


def _breaks(body: str) -> Iterator[int]:
    """Yield the places before each relation, and after each sign, that nothing encloses."""
    elements = brackets = 0
    for token in _TOKEN.finditer(body):
        operator = token["operator"]
        if operator is None:
            elements += -1 if token["closes"] else not token[0].endswith("/>")
        elif not elements:
            brackets += (operator in ("(", "[", "{")) - (operator in (")", "]", "}"))
            if not brackets and operator in ("=", "≈"):
                yield token.start()
            # A sign with attributes is one that belongs to the number after it.
            elif not brackets and token[0] in ("<mo>+</mo>", "<mo>−</mo>"):
                yield token.end()
