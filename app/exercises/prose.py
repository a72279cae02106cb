"""A student's long answer as HTML."""

from functools import cache

from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from app.exercises.maths import maths_html


@cache
def _parser() -> MarkdownIt:
    # Brackets, bars, stars and indents are more often plain-text maths than Markdown. Links and
    # tables can also take seconds to parse.
    unwanted = ["link", "autolink", "image", "reference", "table", "emphasis", "code"]
    parser = MarkdownIt("js-default").disable(unwanted)
    return parser.use(
        dollarmath_plugin,
        allow_labels=False,
        double_inline=True,
        renderer=lambda latex, options: str(maths_html(latex, options["display_mode"])),
    )


def prose_html(text: str) -> Markup:
    """Paragraphs, lists, headings and maths; all else stays as it was typed."""
    return Markup(_parser().render(text))
