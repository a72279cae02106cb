"""Markdown with maths to HTML. Raw HTML stays text, and nothing is loaded from elsewhere."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from html import unescape
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin

from app.exercises.maths import maths_html
from app.figures import FIGURES
from app.formulas import Page, Scope, Text, Values, to_json
from app.formulas.compiler import function_key
from app.formulas.errors import FormulaError
from app.formulas.printing import SLOT
from app.formulas.text import FigureCall

FIGURE_SCOPE = Scope(functions=dict.fromkeys(FIGURES))
IMAGE = re.compile(r"!\[[^\]]*\]\(([^)\s]+)")

# Markdown escapes every "<" in text, so only the parser itself can write this tag.
_LATEX = re.compile(r"<latex( display)?>(.*?)</latex>", re.DOTALL)
_IMG = re.compile(r'<img src="([^"]*)" alt="([^"]*)"(?: title="([^"]*)")?[^>]*>')
_INLINE = '<span class="math inline"><latex>[^<]*</latex></span>'
_POLISH = [
    (re.compile(r"<h(\d)>(.*?) ?\{#([\w-]+)\}</h\1>"), r'<h\1 id="\3">\2</h\1>'),
    (re.compile(r"<thead>\n<tr>\n(?:<th[^>]*></th>\n)+</tr>\n</thead>\n"), ""),
    (re.compile(r"<th(?: [^>]*)?></th>"), "<td></td>"),
    (re.compile(r"<tr>\n<td[^>]*><strong>(.*)</strong></td>"), r'<tr><th scope="row">\1</th>'),
    # Punctuation stays on the line of the maths beside it.
    (re.compile(rf"\({_INLINE}[.,:;?!)]*|{_INLINE}(?:th\b|[.,:;?!)]+)"),
     r'<span style="white-space:nowrap">\g<0></span>'),
    # A wide table scrolls, so the keyboard must be able to reach it.
    (re.compile(r"<table>"), '<table tabindex="0">'),
    (re.compile(r'<div class="math (?:block|inline)">\n?(.*?)\n?</div>', re.DOTALL),
     r'<span class="math block">\1</span>'),
]  # fmt: skip


def _hold_maths(latex: str, options: dict[str, Any]) -> str:
    return f"<latex{' display' if options['display_mode'] else ''}>{escape(latex)}</latex>"


@cache
def _markdown() -> MarkdownIt:
    return MarkdownIt("js-default").use(
        dollarmath_plugin,
        allow_space=False,
        allow_digits=False,
        allow_labels=False,
        double_inline=True,
        renderer=_hold_maths,
    )


def _structure(source: str, inline: bool) -> str:
    """Return HTML in which maths and images are still to be filled in."""
    parser = _markdown()
    html = parser.renderInline(source) if inline and "\n\n" not in source else parser.render(source)
    for pattern, replacement in _POLISH:
        html = pattern.sub(replacement, html)
    return html


_cached_structure = lru_cache(maxsize=8192)(_structure)


def _finish(html: str, svgs: Mapping[str, str]) -> str:
    def picture(image: re.Match[str]) -> str:
        svg = svgs.get(unquote(unescape(image[1])))
        if svg is None:
            return image[2]
        caption = f'<span class="muted small">{image[3]}</span>' if image[3] else ""
        return f'<span class="diagram" role="img" aria-label="{image[2]}">{svg}</span>{caption}'

    html = _LATEX.sub(lambda held: maths_html(unescape(held[2]), bool(held[1])), html)
    return _IMG.sub(picture, html) if "<img" in html else html


def markdown_html(text: str) -> Markup:
    """Return anyone's Markdown, with maths, as safe HTML."""
    convert = _cached_structure if len(text) < 1000 else _structure
    return Markup(_finish(convert(text, False), {}))


def page_html(
    page: Page, svgs: Mapping[str, str], *, inline: bool = False, yours: Values | None = None
) -> Markup:
    """Return filled-in text as HTML. `yours` holds a student's wrong numbers, by part."""
    html = _cached_structure(page.skeleton.strip(" "), inline)
    figures = {}

    def fill(slot: re.Match[str]) -> str:
        content = page.slots[int(slot[1])]
        if isinstance(content, FigureCall):
            figures[slot[0]] = _figure_html(content, yours or {})
            return slot[0]
        return content

    html = _finish(SLOT.sub(fill, html), svgs)
    for slot, figure in figures.items():
        html = html.replace(f"<p>{slot}</p>", slot).replace(slot, figure)
    return Markup(html)


def inline_html(text: Text) -> Markup:
    """Return a line of text that depends on no variant."""
    return page_html(text.fill({}), {}, inline=True)


def _figure_html(call: FigureCall, yours: Values) -> str:
    drawn = [value for part, value in yours.items() if part in call.formula.names]

    def builder(name: str) -> Any:
        def build(_: Values, *args: Any, **named: Any) -> Any:
            if name == "number_line" and drawn and len(args) < 4:
                named.setdefault("yours", drawn[-1])
            return FIGURES[name](*map(to_json, args), **{k: to_json(v) for k, v in named.items()})

        return build

    figure = call.formula(call.values | {function_key(name): builder(name) for name in FIGURES})
    if not hasattr(figure, "html"):
        known = ", ".join(FIGURES)
        raise FormulaError(f"A figure block holds one call of: {known}.", call.formula.line)
    return str(figure.html())
