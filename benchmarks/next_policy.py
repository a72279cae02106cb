"""A simulation: following "What next?" against working straight down the list of exercises.

    python -m benchmarks.next_policy [STUDENTS]

The simulated students are not the tutor's model of them. The tutor assumes a skill that is known
or not, and never lost. Here a skill is a number that grows with practice (most where success is
uncertain, and little where its foundations are weak), spills over to the levels beside it, and
fades. Students also hold named misconceptions, which spoil answers until they are corrected.
All of these rates are assumptions: none is fitted to real students.
"""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import cycle

import numpy as np

from app.exercises import Exercise, draw, load_course
from app.grading import guess_chance
from app.mastery import policy, setting
from app.mastery.learner import Ladder, Learner, Opened
from app.mastery.record import Answer, FirstTry, TopicRecord, after
from app.paths import CONTENT

COURSE = load_course(CONTENT)
LADDERS = {id: Ladder.of(topic) for id, topic in COURSE.topics.items()}
EXERCISES = [exercise for ladder in LADDERS.values() for exercise in ladder.exercises]
BLIND = {exercise.id: guess_chance(exercise, draw(exercise, 0)) for exercise in EXERCISES}
ROW = {id: row for row, id in enumerate(LADDERS)}
EXERCISES_IN = np.array(
    [[len(each.rungs.get(n, ())) for n in range(1, 6)] for each in LADDERS.values()]
)
START = datetime(2027, 1, 11, 18, tzinfo=UTC)
A_DAY = 8
STEPS = 5 * len(EXERCISES)
READ_AT = (len(EXERCISES), 3 * len(EXERCISES))


@dataclass(frozen=True)
class Cohort:
    name: str
    # The chance that a student comes knowing a topic.
    knows: float = 0.0
    # The share of what was learnt that fades overnight, after one day's practice of it.
    fades: float = 0.03


COHORTS = [
    Cohort("beginners"),
    Cohort("beginners who never forget", fades=0),
    Cohort("knowing a third of the topics", knows=1 / 3),
    Cohort("knowing two thirds", knows=2 / 3),
]


class Student:
    def __init__(self, cohort: Cohort, seed: int) -> None:
        self.rng = rng = np.random.default_rng(seed)
        self.cohort = cohort
        self.familiar = rng.random(len(LADDERS)) < cohort.knows
        # Log-odds of a right answer, by topic and level.
        self.base = rng.normal(0, 0.5) + rng.normal(0, 0.5, (len(LADDERS), 1)) - 0.5 * np.arange(5)
        self.base += 4 * self.familiar[:, None]
        self.learnt = np.zeros_like(self.base)
        self.days_practised = np.zeros_like(self.base)
        self.practised_today = np.zeros_like(self.base, dtype=bool)
        self.rate = rng.lognormal(0, 0.3)
        self.misconceptions = {name for name in COURSE.mistakes if rng.random() < 0.1}
        self.steps = 0
        self.records: dict[str, TopicRecord] = {}
        self.opened: list[Opened] = []

    @property
    def now(self) -> datetime:
        day, place = divmod(self.steps, A_DAY)
        return START + timedelta(days=day, minutes=4 * place)

    @property
    def chances(self) -> np.ndarray:
        return 1 / (1 + np.exp(-(self.base + self.learnt)))

    @property
    def learner(self) -> Learner:
        return Learner(LADDERS, self.records, self.now, self.now.date(), opened=self.opened[-20:])

    def knowledge(self) -> tuple[float, float]:
        """The true chance of a right answer, averaged over levels, and over exercises."""
        chances = self.chances
        return chances[EXERCISES_IN > 0].mean(), np.average(chances, weights=EXERCISES_IN)

    def attempt(
        self, exercise: Exercise, provoke: str | None = None, practice: bool = True
    ) -> bool:
        rng, chance = self.rng, self.chances[ROW[exercise.topic], exercise.level - 1]
        held = [name for name in exercise.mistake_names if name in self.misconceptions]
        made = tuple(name for name in held if rng.random() < (0.8 if name == provoke else 0.5))[:1]
        right = not made and (rng.random() < chance or rng.random() < BLIND[exercise.id])
        if made and rng.random() < 0.5:
            self.misconceptions.discard(made[0])
        first = FirstTry(right, self.learner.can_count(exercise), blind_chance=BLIND[exercise.id])
        answer = Answer(exercise.id, exercise.level, self.steps, self.now, self.now.date())
        answer = replace(
            answer,
            randomised=exercise.randomised,
            in_practice=practice,
            first_try=first,
            solved=right,
            mistakes=made,
            would_show=lambda name: name in exercise.mistake_names,
        )
        self.records[exercise.topic] = after(
            self.records.get(exercise.topic, TopicRecord()), answer
        )
        self._learn(exercise)
        return right

    def read_example(self, exercise: Exercise) -> None:
        """This takes a step, and teaches as much, as an exercise does."""
        self.opened.append(Opened(exercise.id, self.steps - 1, self.now))
        self._learn(exercise)

    def _learn(self, exercise: Exercise) -> None:
        row, column, chances = ROW[exercise.topic], exercise.level - 1, self.chances
        below = [chances[ROW[id], :2].mean() for id in COURSE.topics[exercise.topic].builds_on]
        footing = (chances[row, column - 1] if column else 1) * (np.mean(below) if below else 1)
        chance = chances[row, column]
        gain = self.rate * (0.25 + 0.75 * footing) * (0.3 + 2.8 * chance * (1 - chance))
        self.learnt[row] += gain * 0.3 ** np.abs(np.arange(5) - column)
        self.practised_today[row, column] = True
        self.steps += 1
        if self.steps % A_DAY == 0:
            self.days_practised += self.practised_today
            self.practised_today[:] = False
            self.learnt *= 1 - self.cohort.fades / np.maximum(1, self.days_practised)


def down_the_list(student: Student, tries: int = 1) -> Iterator[None]:
    for exercise in cycle(EXERCISES):
        for _ in range(tries):
            right = student.attempt(exercise)
            yield
            if right:
                break


def down_the_list_retrying(student: Student) -> Iterator[None]:
    return down_the_list(student, tries=3)


def following_next(student: Student) -> Iterator[None]:
    """Those who think they know a topic take the placement quiz on it, which costs steps too."""
    claimed = [ladder for id, ladder in LADDERS.items() if student.familiar[ROW[id]]]
    for exercise in setting.placement(claimed, ()):
        student.attempt(exercise, practice=False)
        yield
    while True:
        step = next(policy.suggestions(student.learner), None)
        if step is None:  # The page offers a mock exam.
            student.attempt(EXERCISES[student.rng.integers(len(EXERCISES))], practice=False)
        elif step.why is policy.Why.EXAMPLE:
            student.read_example(step.exercise)
        else:
            student.attempt(step.exercise, step.mistake)
        yield


def curve(way: Callable[[Student], Iterator[None]], cohort: Cohort, students: int) -> np.ndarray:
    """Mean knowledge, by both measures, after each number of steps from 1."""
    total = np.zeros((STEPS, 2))
    for seed in range(students):
        student = Student(cohort, seed)
        for step, _ in zip(range(STEPS), way(student), strict=False):
            total[step] += student.knowledge()
    return total / students


def _share_needed(tutored: np.ndarray, listed: np.ndarray, steps: int) -> str:
    reached = np.flatnonzero(tutored >= listed[steps - 1])
    return f"{(reached[0] + 1) / steps:.2f}" if reached.size else f">{STEPS / steps:.1f}"


def main(students: int) -> None:
    print(f"SIMULATION: {students} simulated students a cohort, {A_DAY} exercises a day.")
    print("Each ratio is the exercises that Next needs to reach the list's knowledge, as a share")
    print("of the list's. Knowledge is averaged over levels, and then over exercises.\n")
    print(
        f"{'cohort':31}{'list':15}{'after':>6}{'knowledge':>11}{'by level':>10}{'by exercise':>13}"
    )
    for cohort in COHORTS:
        tutored = curve(following_next, cohort, students)
        for name, way in (
            ("one try each", down_the_list),
            ("up to 3 tries", down_the_list_retrying),
        ):
            listed = curve(way, cohort, students)
            for steps in READ_AT:
                by_level, by_exercise = (
                    _share_needed(tutored[:, n], listed[:, n], steps) for n in (0, 1)
                )
                print(
                    f"{cohort.name:31}{name:15}{steps:6}{listed[steps - 1, 0]:11.2f}"
                    f"{by_level:>10}{by_exercise:>13}"
                )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 40)
