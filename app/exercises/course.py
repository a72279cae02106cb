"""Folders of content, laid one over another, become a course."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

from app.errors import NotFoundError
from app.exercises.files import SPARE_TOPIC, SPARE_UNIT, Place, Problem, places, read_source
from app.exercises.lessons import Topic, Unit, read_topic, read_unit
from app.exercises.mistakes import Mistake, read_mistake, title_from
from app.exercises.model import Exercise, Source
from app.exercises.reading import read_exercise
from app.exercises.trial import try_out
from app.formulas import Document, FormulaError, read_document, suggest
from app.formulas.entries import check_quoting

Thing = TypeVar("Thing", Mistake, Unit, Topic, Exercise)


@dataclass
class Course:
    """Each dict is by id, in course order."""

    units: dict[str, Unit] = field(default_factory=dict)
    topics: dict[str, Topic] = field(default_factory=dict)
    exercises: dict[str, Exercise] = field(default_factory=dict)
    challenges: dict[str, Exercise] = field(default_factory=dict)
    written: dict[str, Exercise] = field(default_factory=dict)
    items: dict[str, Exercise] = field(default_factory=dict)
    mistakes: dict[str, Mistake] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    # The ids of the units, topics and items that a file hides.
    hidden: set[str] = field(default_factory=set)

    def item(self, item_id: str) -> Exercise:
        if item_id in self.items:
            return self.items[item_id]
        for problem in self.problems:
            if problem.path.stem == item_id:
                raise NotFoundError(str(problem))
        raise NotFoundError(f"There is no exercise `{item_id}`. {suggest(item_id, self.items)}")


def load_course(*roots: Path, previous: Course | None = None, only: str = "") -> Course:
    """Read the course. Later roots add, replace or hide, and one that does not exist is empty.

    A broken file goes to `problems`; its version in `previous`, or else the one that it would
    replace, keeps serving. Files of later roots are also tried out, as nobody may have checked
    them. With `only`, no other exercise is read.
    """
    return _Loader(roots, previous or Course(), only).load()


def _mistake(source: Source, _: Document) -> Mistake:
    return read_mistake(source.id, source.text, source.path)


def _same_mistake(known: Mistake, source: Source) -> bool:
    return (known.source, known.path) == (source.text, source.path)


class _Loader:
    def __init__(self, roots: tuple[Path, ...], previous: Course, only: str) -> None:
        self._previous = previous
        self._course = Course()
        self._overlaid: set[Path] = set()
        self._hidden: set[tuple[str, str]] = set()
        # By role and id, the files that claim it, the uppermost first.
        self._stacks: dict[tuple[str, str], list[Place]] = {}
        for depth, root in enumerate(roots):
            seen: dict[tuple[str, str], Place] = {}
            for place in places(root):
                first = seen.setdefault((place.role, place.id), place)
                if first is not place:
                    message = f"The id `{place.id}` is taken by {first.path}. Rename one of them."
                    self._course.problems.append(Problem(place.path, 1, message))
                elif place.role != "item" or only in ("", place.id):
                    self._stacks.setdefault((place.role, place.id), []).insert(0, place)
                    self._overlaid.update([place.path] if depth else [])

    def load(self) -> Course:
        course, previous = self._course, self._previous
        course.mistakes = self._read_all("mistake", _mistake, previous.mistakes, _same_mistake)
        self._units = self._read_all("unit", read_unit, previous.units)
        self._topics = self._read_all("topic", read_topic, previous.topics)
        items = self._read_all("item", self._item, previous.items, self._same_item)
        self._arrange(list(items.values()))
        for item in course.items.values():
            for name in item.mistake_names:
                course.mistakes.setdefault(name, Mistake(name, title_from(name)))
        return course

    def _read_all(
        self,
        role: str,
        read: Callable[[Source, Document], Thing],
        previous: Mapping[str, Thing],
        is_same: Callable[[Thing, Source], bool] = lambda *_: False,
    ) -> dict[str, Thing]:
        """What `is_same` is not parsed again, so that saving one file disturbs a class little."""
        found = {}
        for (its_role, name), stack in self._stacks.items():
            for place in stack if its_role == role else []:
                try:
                    source = read_source(self._placed(place, stack))
                    if name in previous and is_same(previous[name], source):
                        found[name] = previous[name]
                        break
                    document = read_document(source.text)
                    hidden = document.front.mapping().get("hidden")
                    if hidden and hidden.flag():
                        self._hidden.add((role, name))
                        break
                    thing = read(source, document)
                    if place.path in self._overlaid:
                        check_quoting(document)
                        try_out(thing)
                    found[name] = thing
                    break
                except FormulaError as error:
                    self._course.problems.append(Problem(place.path, error.line or 1, str(error)))
                    if name in previous:
                        found[name] = previous[name]
                        break
        return found

    def _placed(self, place: Place, stack: list[Place]) -> Place:
        """A file outside the usual folders takes the place of the one that it replaces."""
        unit = next((other.unit for other in stack if other.unit), SPARE_UNIT)
        topic = next((other.topic for other in stack if other.topic), SPARE_TOPIC)
        return place._replace(unit=unit, topic=topic)

    def _same_item(self, known: Exercise, source: Source) -> bool:
        mistakes, topic = self._course.mistakes, self._topics.get(known.topic)
        placed = replace(source, topic=topic.id, unit=topic.unit) if topic else source
        return known.source == placed and all(
            mistakes.get(name) is known.shared.get(name) for name in known.mistake_lines
        )

    def _item(self, source: Source, document: Document) -> Exercise:
        front = document.front.mapping()
        if not front.keys() & {"level", "parts"}:
            raise document.front.error(
                "An exercise needs `level` and `parts`. If this is a lesson, name it _lesson.md; "
                "if it is a shared mistake, move it to the folder mistakes."
            )
        if named := front.get("topic"):
            if ("topic", named.word()) not in self._stacks:
                remedy = suggest(named.word(), self._topics)
                raise named.error(f"There is no topic `{named.word()}` with a lesson. {remedy}")
            source = replace(source, topic=named.word())
        if source.topic in self._topics:
            source = replace(source, unit=self._topics[source.topic].unit)
        return read_exercise(source, self._course.mistakes, document)

    def _arrange(self, items: list[Exercise]) -> None:
        course = self._course
        course.hidden = {name for _, name in self._hidden}
        # Copies, so that a course still in use keeps its own lists.
        topics = {
            k: replace(t, exercises=[], challenges=[], written=[]) for k, t in self._topics.items()
        }
        units = {k: replace(unit, topics=[]) for k, unit in self._units.items()}
        for item in sorted(items, key=lambda item: (item.level, item.order, item.id)):
            bare = Topic(item.topic, title_from(item.topic), unit=item.unit)
            topic = topics.setdefault(item.topic, bare)
            graded = topic.challenges if item.runs else topic.exercises
            (topic.written if item.written else graded).append(item)
        for topic in sorted(topics.values(), key=lambda topic: (topic.order, topic.id)):
            if self._hidden & {("topic", topic.id), ("unit", topic.unit)}:
                course.hidden |= {topic.id, *(item.id for item in items if item.topic == topic.id)}
            else:
                unit = units.setdefault(topic.unit, Unit(topic.unit, title_from(topic.unit)))
                unit.topics.append(topic)
        for unit in sorted(units.values(), key=lambda unit: (unit.order, unit.id)):
            course.units[unit.id] = unit
            for topic in unit.topics:
                course.topics[topic.id] = topic
                course.exercises |= {exercise.id: exercise for exercise in topic.exercises}
                course.challenges |= {challenge.id: challenge for challenge in topic.challenges}
                course.written |= {question.id: question for question in topic.written}
        course.items = course.exercises | course.challenges | course.written
        for topic in course.topics.values():
            topic.builds_on = [name for name in topic.builds_on if name not in course.hidden]
