"""A simulated student, who makes the course's named mistakes and is marked by the real grader."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

import numpy as np

from app.db.tables.assessment import sittings
from app.exercises import Exercise, Variant, as_text, draw, mistake_values, with_given
from app.grading import Mark
from app.grading.tries import judge
from app.services import derived
from app.services import work as history
from app.services.coursework import Assignment
from app.services.use_case import Tx
from app.services.work import PRACTICE, Work

MOST_TRIES = 3
MINUTES_A_TRY = 2


@dataclass(frozen=True)
class Drawn:
    variant: Variant
    right: dict[str, str]
    # For each mistake, what it gives in the parts that it spoils.
    wrong: dict[str, dict[str, str]]
    _marked: dict[str, dict[str, Mark]] = field(default_factory=dict)

    def marks(self, work: Work, typed: dict[str, str]) -> dict[str, Mark]:
        """The grader is asked once for each run of answers, however many students give it."""
        key = repr([*(attempt.typed for attempt in work.tries), typed])
        if key not in self._marked:
            self._marked[key] = judge(work.exercise, self.variant, work.tries, typed).counted
        return self._marked[key]


class VariantPool:
    """Students share a few variants of each exercise: drawing is slower than marking."""

    def __init__(self, students: int) -> None:
        self._size = min(48, 4 + students // 10)
        self._drawn: dict[tuple[str, int], Drawn] = {}

    def pick(self, exercise: Exercise, rng: np.random.Generator) -> Drawn:
        key = exercise.id, int(rng.integers(self._size))
        if key not in self._drawn:
            variant = draw(exercise, key[1])
            right = {p: as_text(exercise, variant, p, v) for p, v in variant.answers.items()}
            wrong: dict[str, dict[str, str]] = {}
            for part, values in mistake_values(exercise, variant).items():
                for name, value in values.items():
                    wrong.setdefault(name, {})[part] = as_text(exercise, variant, part, value)
            self._drawn[key] = Drawn(variant, right, wrong)
        return self._drawn[key]


class SimulatedStudent:
    def __init__(
        self, rng: np.random.Generator, pool: VariantPool, faulty: Exercise | None = None
    ) -> None:
        """`faulty` marks their assigned work in place of the course's exercise of that id."""
        self.rng = rng
        self.faulty = faulty
        self.pool = pool
        self.ability = rng.beta(5, 2.5)
        # One in ten stops coming, some time in the term's second half.
        self.stays_for = rng.uniform(0.5, 0.75) if rng.random() < 0.1 else 1.0
        self.practised: Counter[str] = Counter()
        self.made: Counter[str] = Counter()

    def live_through_term(
        self, tx: Tx, began: datetime, submissions: int, assignments: Sequence[Assignment]
    ) -> None:
        """Make about that many submissions, with some for each assignment."""
        leaves = began + (tx.now - timedelta(hours=1) - began) * self.stays_for
        sessions = [
            (start, assignment)
            for assignment in assignments
            if (start := self._starts_on(assignment)) < leaves and self.rng.random() < 0.95
        ]
        exercises = list(tx.course.exercises.values())
        reach = len(exercises) * self.rng.uniform(0.5, 0.85) * self.stays_for
        done, moment = 0, began
        met: dict[str, Exercise] = {}
        while done < submissions:
            share = done / submissions
            moment = max(moment, began + (leaves - began) * min(1, share + 0.5 / submissions))
            now = replace(tx, now=moment)
            if sessions and sessions[0][0] <= moment + (leaves - began) * 8 / submissions:
                start, assignment = sessions.pop(0)
                done += self._do_assignment(replace(tx, now=start), assignment, submissions - done)
            else:
                place = int(np.clip(self.rng.normal(share * reach, 5), 0, len(exercises) - 1))
                done += self._work_on(now, exercises[place], PRACTICE, submissions - done)
                met[exercises[place].id] = exercises[place]
        # Whoever logs in as this student finds each exercise ready to answer.
        for exercise in met.values():
            history.begin(tx, exercise, self.pool.pick(exercise, self.rng).variant, PRACTICE)

    def _starts_on(self, assignment: Assignment) -> datetime:
        if assignment.closes_at > assignment.due_at and self.rng.random() < 0.1:
            return assignment.due_at + timedelta(hours=self.rng.uniform(1, 48))
        return assignment.due_at - timedelta(hours=self.rng.uniform(2, 200))

    def _do_assignment(self, tx: Tx, assignment: Assignment, most: int) -> int:
        if assignment.minutes:
            handed_in_at = tx.now + timedelta(minutes=assignment.minutes)
            whose = {"user_id": tx.user.id, "assignment_id": assignment.id}
            tx.sql.insert(sittings, started_at=tx.now, handed_in_at=handed_in_at, **whose)
        done = 0
        for item in assignment.items:
            if done < most and item.id in tx.course.exercises:
                exercise = tx.course.exercises[item.id]
                done += self._work_on(tx, exercise, assignment.context, most - done)
        return done

    def _work_on(self, tx: Tx, exercise: Exercise, context: str, most: int) -> int:
        """Return how many tries it took. The transaction's clock moves on with each."""
        drawn = self.pool.pick(exercise, self.rng)
        if self.faulty and self.faulty.id == exercise.id and context != PRACTICE:
            exercise = self.faulty
            mis_keyed = with_given(exercise, drawn.variant.given, drawn.variant.seed)
            drawn = Drawn(mis_keyed, drawn.right, drawn.wrong)
        work = history.begin(tx, exercise, drawn.variant, context)
        self.practised[exercise.topic] += 1
        learnt = 0.25 * (1 - 0.8 ** self.practised[exercise.topic])
        skill = self.ability + learnt - 0.09 * exercise.level
        for tried in range(min(most, MOST_TRIES)):
            tx.now += timedelta(minutes=MINUTES_A_TRY * self.rng.uniform(0.3, 1))
            knows = self.rng.random() < skill + 0.15 * tried
            typed = drawn.right if knows else drawn.right | self._slip(drawn)
            marks = drawn.marks(work, typed)
            if marks:
                derived.submit(tx, work, typed, marks)
            if work.solved or self.rng.random() < 0.2:
                break
            if context == PRACTICE and exercise.hints and not work.hints_at and tried:
                history.open_hint(tx, work)
        return len(work.tries)

    def _slip(self, drawn: Drawn) -> dict[str, str]:
        """A mistake made before is likelier to be made again; some slips have no name."""
        numbers = [
            p for p, value in drawn.variant.answers.items() if type(value) is float and value
        ]
        if numbers and (not drawn.wrong or self.rng.random() < 0.15):
            part = numbers[self.rng.integers(len(numbers))]
            return {part: f"{drawn.variant.answers[part] * self.rng.choice([-1, 10]):.6g}"}
        if not drawn.wrong:
            return {}
        names = list(drawn.wrong)
        weights = np.array([1 + 2 * self.made[name] for name in names])
        name = names[self.rng.choice(len(names), p=weights / weights.sum())]
        self.made[name] += 1
        return drawn.wrong[name]
