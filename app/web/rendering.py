"""The Jinja environment, and the filters that every page may use."""

import re
from collections.abc import MutableMapping
from datetime import datetime
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from app.exercises import LEVELS, markdown_html
from app.labs import all_labs
from app.paths import TEMPLATES
from app.services import labs, times
from app.web.assets import static_url

_ADDRESS = re.compile(r'(\s(?:href|src|action|formaction|hx-get|hx-post|data-url)=")/(?!/)')


@pass_context
def _when(context: Context, moment: datetime) -> Markup:
    shown = times.show(moment, context["info"].zone)
    return Markup('<time datetime="{}">{}</time>').format(moment.isoformat("T", "seconds"), shown)


@pass_context
def _wall(context: Context, moment: datetime | None) -> str:
    """The value of a datetime-local field."""
    return times.to_wall(moment, context["info"].zone).isoformat("T", "minutes") if moment else ""


@pass_context
def _item_title(context: Context, item_id: str) -> str:
    """History can name an exercise that has left the course."""
    item = context["course"].items.get(item_id)
    return item.title if item else item_id


@pass_context
def _mistake_title(context: Context, name: str) -> str:
    mistake = context["course"].mistakes.get(name)
    return mistake.title if mistake else name.replace("-", " ").capitalize()


def _points(points: float | None) -> str:
    return "" if points is None else f"{points:.2f}".rstrip("0").rstrip(".")


def _count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


class _Templates(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """A plain dict, since the usual ChainMap is slow to copy for every include."""
        return {**self.globals, **(d or {})}


templates = _Templates(
    loader=FileSystemLoader(TEMPLATES),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.globals.update(
    static=static_url, LEVELS=LEVELS, labs_by_name=all_labs, mistake_lab_url=labs.mistake_url
)
templates.filters.update(
    when=_when,
    wall=_wall,
    item_title=_item_title,
    mistake_title=_mistake_title,
    points=_points,
    percent=lambda share: f"{share:.0%}",
    counted=_count,
    markdown=markdown_html,
)


def render(template: str, root: str, context: dict[str, Any]) -> str:
    """Templates and lessons write addresses from `/`; they are moved under the site's root here.

    Users' text cannot match, since its quotes are escaped.
    """
    html = templates.get_template(template).render(context, root=root)
    return _ADDRESS.sub(rf"\g<1>{root}/", html) if root else html
