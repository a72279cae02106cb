"""Units and topics: what groups the exercises, and the lesson that each topic teaches."""

import hashlib
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from markupsafe import Markup

from app.exercises.exam import Exam, read_exam
from app.exercises.markup import FIGURE_SCOPE, inline_html, page_html
from app.exercises.maths import maths_html
from app.exercises.model import Exercise, Source
from app.formulas import Document, Entry, Text

_HEADING = re.compile(r"^(#+) +(.*?) *\{#([\w-]+)\} *$", re.MULTILINE)
_UNIT_FIELDS = ("title", "order", "summary", "hidden")
_LESSON_FIELDS = (*_UNIT_FIELDS, "builds_on", "labs", "formula", "glossary", "cards")
_NO_TEXT = Text("", FIGURE_SCOPE)


class Term(NamedTuple):
    term: str
    term_html: Markup
    html: Markup


class Card(NamedTuple):
    id: str
    front_html: Markup
    back_html: Markup


@dataclass(eq=False)
class Chapter:
    """What units and topics share. A folder with no file of its own has only a title."""

    id: str
    title: str
    summary: str = ""
    order: float = 1000
    body: Text = _NO_TEXT
    source: Source | None = None

    @cached_property
    def html(self) -> Markup:
        return page_html(self.body.fill({}), self.source.svgs if self.source else {})


@dataclass(eq=False)
class Topic(Chapter):
    unit: str = ""
    builds_on: list[str] = field(default_factory=list)
    labs: list[str] = field(default_factory=list)
    formula: str = ""
    terms: list[tuple[Text, Text]] = field(default_factory=list)
    card_texts: dict[str, tuple[Text, Text]] = field(default_factory=dict)
    exercises: list[Exercise] = field(default_factory=list)
    challenges: list[Exercise] = field(default_factory=list)
    written: list[Exercise] = field(default_factory=list)

    @property
    def lesson_html(self) -> Markup:
        return self.html

    @cached_property
    def outline(self) -> list[tuple[str, Markup]]:
        return [
            (anchor, inline_html(Text(title, FIGURE_SCOPE)))
            for depth, title, anchor in _HEADING.findall(self.body.source)
            if depth == "##"
        ]

    @property
    def anchors(self) -> list[str]:
        return [anchor for _, _, anchor in _HEADING.findall(self.body.source)]

    @cached_property
    def formula_html(self) -> Markup:
        return maths_html(self.formula, display=True) if self.formula else Markup()

    @cached_property
    def glossary(self) -> list[Term]:
        return [
            Term(term.source, inline_html(term), inline_html(words)) for term, words in self.terms
        ]

    @cached_property
    def cards(self) -> list[Card]:
        return [Card(key, *map(inline_html, sides)) for key, sides in self.card_texts.items()]


@dataclass(eq=False)
class Unit(Chapter):
    topics: list[Topic] = field(default_factory=list)
    exam: Exam | None = None

    @property
    def intro_html(self) -> Markup:
        return self.html


def read_unit(source: Source, document: Document) -> Unit:
    fields = document.front.fields((*_UNIT_FIELDS, "exam"))
    return Unit(
        source.id, *_heading(fields), _body(document), source, exam=read_exam(fields["exam"])
    )


def read_topic(source: Source, document: Document) -> Topic:
    fields = document.front.fields(_LESSON_FIELDS)
    glossary = fields["glossary"].mapping()
    return Topic(
        source.id,
        *_heading(fields),
        _body(document),
        source,
        unit=source.unit,
        builds_on=fields["builds_on"].words(),
        labs=fields["labs"].words(),
        formula=fields["formula"].word().strip("$"),
        terms=[(Text(term, e.scope, e.line), e.required().text()) for term, e in glossary.items()],
        card_texts=dict(_card(source.id, entry) for entry in fields["cards"].entries()),
    )


def _heading(fields: dict[str, Entry]) -> tuple[str, str, float]:
    return fields["title"].required().word(), fields["summary"].word(), fields["order"].number(1000)


def _body(document: Document) -> Text:
    return Text(document.body, FIGURE_SCOPE, document.body_line)


def _card(topic: str, entry: Entry) -> tuple[str, tuple[Text, Text]]:
    """A card's id comes from its front, so its history survives the adding of other cards."""
    fields = entry.fields(("front", "back"))
    front, back = fields["front"].required().text(), fields["back"].required().text()
    return f"{topic}-{hashlib.sha256(front.source.encode()).hexdigest()[:8]}", (front, back)
