"""Search over lessons, the glossary and exercises.

Of an exercise only the title and the question's fixed wording are searched, and only the title is
shown, so that no hint, option, answer or solution can be found.
"""

import asyncio
import math
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from markupsafe import Markup, escape

from app.errors import UserError
from app.exercises import LEVELS, Topic
from app.services import catalogue
from app.services.reference import glossary
from app.services.reference.words import WORD, words_of
from app.services.use_case import Caller

LONGEST_QUERY = 200
SHOWN = 10
KINDS = ("Glossary", "Lessons", "Exercises")
_EXCERPT_WORDS = 34
_TITLE_WEIGHT = 4
_FILLERS = frozenset(words_of("a an and are do does how in is of or the to what when why"))

_SECTION = re.compile(r'<h2 id="([\w-]+)">(.*?)</h2>', re.DOTALL)
_NOT_TEXT = re.compile(r"<(svg|figure)\b.*?</\1>|(?:<math display.*?</math>)+", re.DOTALL)
_MATHS_OR_TAG = re.compile(r"(<math\b.*?</math>)|<(?:/p|/li|/h\d)>()|<[^>]*>", re.DOTALL)
# Maths stays whole, since as plain text a power would read as a product.
_PIECE = re.compile(r"(?:<math\b.*?</math>|\S)+", re.DOTALL)
_CELL_END = re.compile(r"</t[dh]>")
_GAPS = re.compile(r"(?:…\s*){2,}")
_FILLED_IN = re.compile(r"<<.*?>>|```.*?```|\]\(.*?\)", re.DOTALL)
_ENDING = re.compile(r"(?<=\w{3})(?:ations?|at(?:e|es|ed|ing)|ies|ing|ed|es|[esy])$")


@dataclass(frozen=True)
class Passage:
    kind: str
    title: Markup
    address: str
    place: str
    # HTML whose only elements are maths, as is the title.
    text: Markup

    @cached_property
    def title_words(self) -> str:
        return _joined(self.title.striptags())

    @cached_property
    def words(self) -> str:
        return _joined(self.text.striptags())

    @cached_property
    def pieces(self) -> list[tuple[str, str]]:
        """Each word or formula of the text, as HTML and as it is searched."""
        found = _PIECE.findall(_GAPS.sub("… ", self.text))
        return [(piece, _joined(Markup(piece).striptags())) for piece in found]


@dataclass(frozen=True)
class Hit:
    passage: Passage
    excerpt: Markup


def _joined(text: str) -> str:
    return f" {' '.join(words_of(text))} "


def _plain(html: Markup | str) -> Markup:
    """Return rendered content with no element but inline maths."""
    text = _CELL_END.sub(" · ", html)
    bare = _MATHS_OR_TAG.sub(
        lambda tag: tag[1] or (" " if tag[2] == "" else ""), _NOT_TEXT.sub(" … ", text)
    )
    return Markup(bare)


def _sections(topic: Topic) -> Iterator[Passage]:
    opening, *rest = _SECTION.split(topic.lesson_html)
    address = f"/topics/{topic.id}"
    yield Passage(
        "Lessons", escape(topic.title), address, "", f"{topic.summary} " + _plain(opening)
    )
    for anchor, title, body in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        yield Passage("Lessons", _plain(title), f"{address}#{anchor}", topic.title, _plain(body))


@lru_cache(maxsize=256)
def _passages(topic: Topic) -> list[Passage]:
    found = list(_sections(topic))
    for entry in glossary.entries([topic]):
        term, meaning = _plain(entry.term.term_html), _plain(entry.term.html)
        found.append(Passage("Glossary", term, f"/glossary#{entry.anchor}", topic.title, meaning))
    for item in (*topic.exercises, *topic.challenges, *topic.written):
        level = "Written answer" if item.written else f"Level {item.level}, {LEVELS[item.level]}"
        wording = f"{topic.title} {_FILLED_IN.sub(' ', item.question.source)}"
        place = f"{topic.title} · {level}"
        found.append(
            Passage(
                "Exercises", escape(item.title), f"/exercises/{item.id}", place, escape(wording)
            )
        )
    return found


def _needles(query: str) -> list[str]:
    """What to find in words joined by spaces: a word's stem starts a word, a short word is one."""
    words = words_of(query)
    telling = [word for word in words if word not in _FILLERS] or words
    return [f" {word} " if len(word) < 3 else f" {_ENDING.sub('', word)}" for word in telling]


def _score(passage: Passage, needles: Sequence[str], phrase: str) -> float:
    """0 unless every word is there."""
    title, text = passage.title_words, passage.words
    counts = [
        _TITLE_WEIGHT * (needle in title) + math.log1p(text.count(needle)) for needle in needles
    ]
    if not all(counts):
        return 0
    return sum(counts) + _TITLE_WEIGHT * ((phrase == title) + (phrase in title)) + (phrase in text)


def _excerpt(passage: Passage, needles: Sequence[str]) -> Markup:
    """The stretch with the most of the words sought, which are marked."""
    pieces = passage.pieces
    places = [[at for at, (_, words) in enumerate(pieces) if each in words] for each in needles]
    marked = {at for each in places for at in each}

    def words_found(start: int) -> int:
        return sum(
            bisect_left(each, start) < bisect_left(each, start + _EXCERPT_WORDS) for each in places
        )

    starts = [max(0, at - 8) for at in sorted(marked)] if len(pieces) > _EXCERPT_WORDS else []
    start = max(starts, key=words_found, default=0)
    end = start + _EXCERPT_WORDS
    shown = " ".join(
        f"<mark>{html}</mark>" if at in marked else html
        for at, (html, _) in enumerate(pieces[start:end], start)
    )
    return Markup(("… " if start else "") + shown + (" …" if end < len(pieces) else ""))


def _search(topics: Sequence[Topic], query: str) -> dict[str, list[Hit]]:
    needles, phrase = _needles(query), _joined(query)
    passages = [passage for topic in topics for passage in _passages(topic)]
    scored = [(score, each) for each in passages if (score := _score(each, needles, phrase))]
    scored.sort(key=lambda pair: -pair[0])
    best = {kind: [each for _, each in scored if each.kind == kind][:SHOWN] for kind in KINDS}
    return {
        kind: [
            Hit(each, Markup() if kind == "Exercises" else _excerpt(each, needles))
            for each in found
        ]
        for kind, found in best.items()
        if found
    }


async def search(caller: Caller, query: str) -> dict[str, list[Hit]]:
    """The best hits of each kind that has any, among the topics open to the caller."""
    topics = catalogue.open_topics(caller)
    if len(query) > LONGEST_QUERY:
        raise UserError(f"Keep a search to {LONGEST_QUERY} characters.")
    # The first search renders every lesson, which must not hold up anyone's answer.
    return await asyncio.to_thread(_search, topics, query) if WORD.search(query) else {}
