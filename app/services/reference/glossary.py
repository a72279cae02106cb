"""The course's terms, and lessons in which they explain themselves."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from markupsafe import Markup, escape

from app.exercises import Topic
from app.exercises.lessons import Term
from app.services.reference.prerequisites import ancestors
from app.services.reference.words import words_of

# An element in which no term is marked, any other tag, or text.
_PIECES = re.compile(r"<(a|math|svg|code|figure|table|h\d)\b.*?</\1>|<[^>]*>|([^<]+)", re.DOTALL)


@dataclass(frozen=True)
class Entry:
    term: Term
    topic: Topic

    @property
    def is_symbol(self) -> bool:
        return "$" in self.term.term

    @cached_property
    def words(self) -> list[str]:
        return words_of(self.term.term)

    @property
    def anchor(self) -> str:
        return f"{self.topic.id}-{self.topic.glossary.index(self.term) + 1}"

    @property
    def letter(self) -> str:
        return "Symbols" if self.is_symbol or not self.words else self.words[0][0].upper()


@dataclass(frozen=True)
class Lesson:
    html: Markup
    # The terms that have a button in it.
    entries: list[Entry]


def entries(topics: Sequence[Topic]) -> list[Entry]:
    """In alphabetical order, with symbols last."""
    found = [Entry(term, topic) for topic in topics for term in topic.glossary]
    return sorted(found, key=lambda entry: (entry.letter == "Symbols", entry.words))


def _pattern(term: str) -> str:
    """The term or its plural. One with capitals of its own, such as an acronym, must have them."""
    stem = re.escape(escape(term)).replace(r"\ ", r"\s+")
    stem = f"{stem[:-1]}(?:y|ies)" if term.endswith("y") else f"{stem}(?:e?s)?"
    return stem if term[1:] != term[1:].lower() else f"(?i:{stem})"


# Topics are replaced, never changed, when content is, so they can be the key.
@lru_cache(maxsize=128)
def lesson(topic: Topic, open_topics: tuple[Topic, ...]) -> Lesson:
    """The first use of a term in each section gets a button that opens its meaning.

    The terms are the topic's own and those of all that it builds on. A later topic's would catch
    ordinary words, such as “option” and “worker”.
    """
    earlier = ancestors(topic, {each.id: each for each in open_topics})
    sources = [*(each for each in open_topics if each.id in earlier), topic]
    by_name = {term.term.lower(): Entry(term, each) for each in sources for term in each.glossary}
    known = [entry for entry in by_name.values() if not entry.is_symbol]
    if not known:
        return Lesson(topic.lesson_html, [])
    known.sort(key=lambda entry: -len(entry.term.term))
    either = "|".join(f"({_pattern(entry.term.term)})" for entry in known)
    terms = re.compile(rf"(?<![\w&-])(?:{either})(?![\w-])")
    used: dict[str, Entry] = {}
    in_section: set[str] = set()

    def button(use: re.Match[str]) -> str:
        entry = known[(use.lastindex or 1) - 1]
        if entry.anchor in in_section:
            return use[0]
        in_section.add(entry.anchor)
        used[entry.anchor] = entry
        return f'<button class="term" popovertarget="term-{entry.anchor}">{use[0]}</button>'

    def piece(found: re.Match[str]) -> str:
        if found[1] == "h2":
            in_section.clear()
        return terms.sub(button, found[2]) if found[2] else found[0]

    return Lesson(Markup(_PIECES.sub(piece, str(topic.lesson_html))), list(used.values()))
