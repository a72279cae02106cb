"""CPU time of marking, drawing, rendering and loading: python -m benchmarks.marking"""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from app.exercises import Variant, draw, fields, load_course, question_html
from app.grading import mark
from app.paths import CONTENT

VARIANTS = 2000


def milliseconds_each(work: Callable[..., object], cases: Sequence[tuple[Any, ...]]) -> float:
    # A variant remembers its working, and a request starts from one that has just been read.
    cases = [[replace(a) if isinstance(a, Variant) else a for a in case] for case in cases]
    start = time.process_time()
    for case in cases:
        work(*case)
    return 1000 * (time.process_time() - start) / len(cases)


def main() -> None:
    rows = {"Load the course, in a new process": milliseconds_each(load_course, [(CONTENT,)])}
    course = load_course(CONTENT)
    exercise = course.exercises["q-late-update"]
    variants = [draw(exercise, seed) for seed in range(VARIANTS)]

    def no_discount(q: float, r: float, best_next: float, alpha: float, **_: float) -> list[str]:
        error = r + best_next - q
        return [f"{value:.6g}" for value in (r + best_next, error, q + alpha * error)]

    def worked_out(q: float, r: float, best_next: float, alpha: float, gamma: float) -> list[str]:
        target = f"{r} + {gamma} × {best_next}"
        return [target, f"{target} − ({q})", f"{q} + {alpha}({target} − ({q}))"]

    students: dict[str, Callable[[Any], list[str]]] = {
        "right": lambda variant: [str(answer) for answer in variant.answers.values()],
        "one mistake, carried": lambda variant: no_discount(**variant.given),
        "all wrong, no known mistake": lambda _: ["101.5", "-77.25", "33.125"],
        "right, typed as long calculations": lambda variant: worked_out(**variant.given),
    }
    for name, student in students.items():
        cases = [(exercise, v, dict(zip(v.answers, student(v), strict=True))) for v in variants]
        rows[f"Mark three parts: {name}"] = milliseconds_each(mark, cases)

    seeds = [(each, seed) for each in course.exercises.values() for seed in range(20)]
    rows["Draw a variant, mean over the course"] = milliseconds_each(draw, seeds)
    drawn = [(each, draw(each, seed)) for each, seed in seeds]
    rows["Render its question"] = milliseconds_each(question_html, drawn)
    rows["Render its labels and options"] = milliseconds_each(fields, drawn)

    print(f"{len(course.exercises)} exercises; CPU milliseconds each")
    for name, cost in rows.items():
        print(f"{name:<55}{cost:>9.3f}")


if __name__ == "__main__":
    main()
