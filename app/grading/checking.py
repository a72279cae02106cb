"""Holding content to its promises, by drawing, rendering and marking it as a student would."""

import re
from collections.abc import Collection, Iterator
from itertools import chain
from pathlib import Path

from app.answers.options import Options, key_of
from app.errors import UserError
from app.exercises import Course, Exercise, Problem, Topic, Variant, classic, draw, markdown_html
from app.exercises.trial import Content, all_html, blemishes, line_of, variant_html
from app.exercises.variants import drawn_with
from app.exercises.working import Working
from app.formulas import FormulaError, located, same, suggest, to_value
from app.grading.marking import mark

Finding = tuple[int, str]

# Rendering and marking cost far more than drawing, so only every so many variants get them.
THOROUGH_EVERY = 10
FIXED_VARIANTS = 50
_LINK = re.compile(r"\]\(((?:/|#)[^)\s]*)\)")


def contents(course: Course) -> list[tuple[Path, str, Content]]:
    """Return each piece of the course that has a file, with the file's path and text."""
    found: list[tuple[Path | None, str, Content]] = [
        (mistake.path, mistake.source, mistake) for mistake in course.mistakes.values()
    ]
    for group in (course.units, course.topics, course.items):
        found += [(c.source.path, c.source.text, c) for c in group.values() if c.source]
    return [(path, text, content) for path, text, content in found if path]


def check_content(
    course: Course,
    path: Path,
    text: str,
    content: Content,
    labs: Collection[str],
    variants: int,
    thorough_every: int = THOROUGH_EVERY,
) -> list[Problem]:
    """Return the problems of one file, at most one to a line."""
    findings = dict(_references(course, text, content, labs))
    try:
        for line, html in all_html(content):
            findings |= dict(blemishes(html, text, line))
        if isinstance(content, Exercise):
            for line, message in _exercise(content, variants, thorough_every):
                findings.setdefault(line, message)
    except UserError as error:
        findings[located(error, 1).line] = str(error)
    return [Problem(path, line, message) for line, message in sorted(findings.items())]


def _references(
    course: Course, text: str, content: Content, labs: Collection[str]
) -> Iterator[Finding]:
    here = content.id if isinstance(content, Topic) else ""
    links = [(line_of(link[0], text), link[1]) for link in _LINK.finditer(text)]
    if isinstance(content, Topic):
        links += [(line_of("builds_on", text), f"/topics/{name}") for name in content.builds_on]
        links += [(line_of("labs:", text), f"/labs/{name}") for name in content.labs]
    elif isinstance(content, Exercise):
        links += [(line_of("lab:", text), f"/labs/{run['lab']}") for run in content.runs.values()]
        yield from _mistake_names(course, content)
    elif exam := getattr(content, "exam", None):
        links += [(line_of(link.rpartition("/")[2], text), link) for link in exam.links]
    elif url := getattr(content, "see_url", ""):
        links.append((line_of("see:", text), url))
    for line, link in links:
        if problem := _broken_link(
            course, f"/topics/{here}{link}" if link[0] == "#" else link, labs
        ):
            yield line, problem


def _broken_link(course: Course, link: str, labs: Collection[str]) -> str:
    address, _, anchor = link.partition("#")
    area, _, name = address.partition("?")[0].strip("/").partition("/")
    areas: dict[str, Collection[str]]
    areas = {"topics": course.topics, "exercises": course.items, "labs": labs}
    known = areas.get(area)
    if known is None or not name or name in course.hidden:
        return ""
    if name not in known:
        return f"The link to /{area}/{name} leads nowhere. {suggest(name, known)}"
    if area == "topics" and anchor and anchor not in course.topics[name].anchors:
        remedy = suggest(anchor, course.topics[name].anchors)
        return f"The lesson `{name}` has no heading marked {{#{anchor}}}. {remedy}"
    return ""


def _mistake_names(course: Course, exercise: Exercise) -> Iterator[Finding]:
    shared = [name for name, mistake in course.mistakes.items() if mistake.path]
    worded = {*exercise.says, *(slip.name for slip in exercise.slips if slip.says)}
    for name, line in exercise.mistake_lines.items():
        if name not in shared and name not in worded:
            remedy = f"Add mistakes/{name}.md, or give it `says`. {suggest(name, shared)}"
            yield line, f"Nothing explains the mistake `{name}`. {remedy}"


def advice(course: Course, path: Path, content: Content) -> Iterator[Problem]:
    """Yield what harms no student, but is probably not what the author meant."""
    if not isinstance(content, Exercise):
        return
    if (topic := course.topics[content.topic]).source is None:
        taught = [name for name, each in course.topics.items() if each.source]
        message = (
            f"This is listed under “{topic.title}”, which has no lesson. Move it to a folder "
            f"<unit>/<topic>/ that has a _lesson.md. {suggest(topic.id, taught)}"
        )
        yield Problem(path, 1, message)
    for slip in content.slips:
        if not slip.parts:
            remedy = f"Call {' or '.join(slip.replaces)}" if slip.replaces else "Give it a value"
            message = f"`{slip.name}` changes no answer here. {remedy}, or remove it."
            yield Problem(path, slip.line, message)


def _exercise(exercise: Exercise, count: int, thorough_every: int) -> Iterator[Finding]:
    if exercise.classic:
        variant = classic(exercise)
        yield from _classic_answers(exercise, variant)
        yield from _marked(exercise, variant, fresh=False)
    if exercise.runs:
        return
    if not exercise.randomised:
        # Only its wording and the order of its options can vary.
        count = min(count, FIXED_VARIANTS)
    variants = [draw(exercise, seed, strict=True) for seed in range(count)]
    for variant in variants[::thorough_every]:
        try:
            findings = chain(_rendered(exercise, variant), _marked(exercise, variant, fresh=True))
            for line, message in findings:
                yield line, f"{message} {drawn_with(variant.given)}".strip()
        except FormulaError as error:
            raise FormulaError(f"{error} {drawn_with(variant.given)}", error.line) from None
    yield from _lost_cases(exercise, variants)


def _classic_answers(exercise: Exercise, variant: Variant) -> Iterator[Finding]:
    assert exercise.classic
    working = Working.of(exercise, variant)
    for name, written in exercise.classic.answers.items():
        form, scene = exercise.parts[name].form, working.scene(name)
        try:
            value = form.settle(to_value(written), scene)
            text = repr(written) if isinstance(written, float) else form.as_text(value)
            if exercise.parts[name].kind in ("list", "table"):
                text = re.sub(r"[][]", "", repr(written)).replace(",", ";")
            agrees = same(value, scene.expected) or form.accepts(
                form.read(text, scene), scene.expected, scene
            )
        except UserError:
            agrees = False
        if not agrees:
            yield (
                exercise.classic.answer_lines[name],
                f"The classic answer to `{name}` is {written}, but its formula gives "
                f"{scene.expected}. Correct whichever is wrong.",
            )


def _rendered(exercise: Exercise, variant: Variant) -> Iterator[Finding]:
    for line, html in variant_html(exercise, variant):
        yield from blemishes(html, exercise.source.text, line)
    working = Working.of(exercise, variant)
    for name, part in exercise.parts.items():
        if isinstance(part.form, Options):
            scene = working.scene(name)
            labels = list(part.form.labels(scene).values())
            if len(set(labels)) < len(labels):
                remedy = "Reword one, or add a `require` that keeps them apart."
                yield part.answer.line, f"Two options of `{name}` read the same. {remedy}"
            for option in part.form.offered(scene).values():
                if option.feedback:
                    html = markdown_html(str(option.feedback.fill(scene.values)))
                    yield from blemishes(html, exercise.source.text, option.feedback.line)


def _marked(exercise: Exercise, variant: Variant, fresh: bool) -> Iterator[Finding]:
    """Type in the right answers as they print, then each mistake's."""
    if exercise.written:
        return
    working = Working.of(exercise, variant)
    for name, part in exercise.parts.items():
        text = part.form.as_text(variant.answers[name])
        if mark(exercise, variant, {name: text})[name].verdict != "right":
            yield part.answer.line, f"The answer `{text}` to `{name}` is not marked right."
    for slip, values in working.slips():
        for name, value in values.items():
            if working.passes(name, value):
                continue
            found = mark(exercise, variant, {name: exercise.parts[name].form.as_text(value)})[name]
            if fresh and slip.name not in found.diagnosis:
                yield slip.line, f"`{slip.name}` is not diagnosed at `{name}`."
            if words := slip.says or exercise.says.get(slip.name):
                words.fill(working.values | {"yours": to_value(value)})
            yield from blemishes(markdown_html(found.feedback), "", slip.line)


def _lost_cases(exercise: Exercise, variants: list[Variant]) -> Iterator[Finding]:
    """Find a yes-or-no given that is drawn both ways, of which redrawing keeps only one."""
    for name, formula in exercise.givens.items():
        if not formula.draws or not all(isinstance(v.given[name], bool) for v in variants):
            continue
        usual = variants[0].given[name]
        more = (draw(exercise, seed) for seed in range(len(variants), len(variants) + 100))
        if all(v.given[name] == usual for v in chain(variants, more)):
            remedy = "Give `when` to the mistakes that mean nothing in the other case."
            yield formula.line, f"After redrawing, `{name}` is always {key_of(usual)}. {remedy}"
