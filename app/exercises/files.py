"""Which file of a content folder is what, and how it is read."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from app.exercises.markup import IMAGE
from app.exercises.model import Source
from app.formulas import FormulaError

MAX_BYTES = 500_000
ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,79}")
# Where an exercise goes when its file lies in no unit's or topic's folder.
SPARE_UNIT, SPARE_TOPIC = "more", "more-exercises"


class Problem(NamedTuple):
    path: Path
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.path}, line {self.line}: {self.message}"


class Place(NamedTuple):
    """A file's role (mistake, unit, topic or item) and id, and the folders that it lies in."""

    role: str
    id: str
    path: Path
    unit: str = ""
    topic: str = ""


def places(root: Path) -> Iterator[Place]:
    # Notepad adds .txt unasked. Such a file is found, so that its author can be told.
    found = [root] if root.is_file() else [*root.rglob("*.[mM][dD]"), *root.rglob("*.md.txt")]
    for path in sorted(found):
        *folders, name = path.relative_to(root).parts or [path.name]
        if name.lower() == "readme.md" or any(n.startswith((".", "~")) for n in (*folders, name)):
            continue
        unit, topic = ["", "", *folders[:2]][-2:]
        if folders[:1] == ["mistakes"]:
            yield Place("mistake", path.stem, path)
        elif folders[:1] == ["challenges"]:
            yield Place("item", path.stem, path)
        elif name == "_unit.md":
            yield Place("unit", path.parent.resolve().name, path)
        elif name == "_lesson.md":
            yield Place("topic", path.parent.resolve().name, path, unit)
        else:
            yield Place("item", path.stem, path, unit, topic)


def read_text(path: Path, line: int = 1) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise FormulaError(f"{path.name} is over {MAX_BYTES // 1000} kB. Shorten it.", line)
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise FormulaError(
            f"{path.name} is not UTF-8 text. Save it again as UTF-8.", line
        ) from None
    except OSError as error:
        raise FormulaError(f"Cannot read {path.name}: {error.strerror}.", line) from None


def read_source(place: Place) -> Source:
    if place.path.suffix == ".txt":
        raise FormulaError(f"A content file's name ends in .md. Rename it {place.path.stem}.", 1)
    if not ID.fullmatch(place.id):
        raise FormulaError(
            f"`{place.id}` cannot be an id. Rename it with letters, digits and -.", 1
        )
    text = read_text(place.path)
    svgs = {
        image[1]: _svg(place.path.parent, image[1], text.count("\n", 0, image.start()) + 1)
        for image in IMAGE.finditer(text)
    }
    return Source(place.id, place.unit, place.topic, text, svgs, place.path)


def _svg(folder: Path, name: str, line: int) -> str:
    if not re.fullmatch(r"[\w.-]+\.svg", name):
        raise FormulaError(f"`{name}` must be the name of an SVG file in the same folder.", line)
    text = read_text(folder / name, line)
    try:
        ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise FormulaError(f"{name} is not a valid SVG file: {error}.", line) from None
    return text[text.find("<svg") :].strip()
