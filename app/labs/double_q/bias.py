"""Sutton and Barto's Example 6.7: from A, right ends at once and left leads to B's noisy exits."""

from typing import NamedTuple

import numpy as np

from app.figures import Axis, Figure, Line, Reference, chart, spaced
from app.labs import Job, Result
from app.labs.compiled import jitable, kernel
from app.labs.double_q import Settings
from app.rl.acting import draw_below, draw_epsilon_greedy
from app.rl.td import Array, td_error, td_target, td_update
from app.rl.values import best_value

LEFT, RIGHT = 0, 1
GAMMA = 1.0
FINAL_EPISODES = 50
EPISODES_A_TURN = 100_000
CURVE_POINTS = 400
# The prefix of each learner's result keys, its name and its number of tables.
LEARNERS = (("q", "Q-learning", 1), ("double", "Double Q-learning", 2))


class Plan(NamedTuple):
    actions: int
    mean: float
    noise: float
    alpha: float
    epsilon: float


def run(settings: Settings, seed: int, job: Job) -> Result:
    rng = np.random.default_rng(seed)
    plan = Plan(*(getattr(settings, name) for name in Plan._fields))
    lefts, beliefs = np.zeros((2, len(LEARNERS), settings.episodes))
    turn, done = EPISODES_A_TURN // settings.episodes, 0

    def curves() -> dict[str, Figure]:
        return _curves(settings, lefts / done, beliefs / done)

    while done < settings.runs:
        runs = min(turn, settings.runs - done)
        with job.timed():
            for index, (_, _, tables) in enumerate(LEARNERS):
                learn(rng, plan, tables, runs, lefts[index], beliefs[index])
        done += runs
        job.report(done / settings.runs, lambda: list(curves().values()))

    results, table = {}, {"episode": np.arange(1, settings.episodes + 1)}
    for (key, _, _), share in zip(LEARNERS, lefts / done, strict=True):
        results[f"{key}_left_peak"] = share.max()
        results[f"{key}_left_mean"] = share.mean()
        results[f"{key}_left_final"] = share[-FINAL_EPISODES:].mean()
        table[f"{key}_left"] = share
    return Result(
        results=results,
        # An episode has a second step if it goes left.
        steps=done * lefts.size + int(lefts.sum()),
        figures=curves() if job.drawing else {},
        table=table,
    )


@kernel
def learn(
    rng: np.random.Generator, plan: Plan, tables: int, runs: int, lefts: Array, beliefs: Array
) -> None:
    """For each episode, count the runs that go left and total their Q(A, left) afterwards."""
    for _ in range(runs):
        # The last row is the mean of the tables, which is what the agent acts on.
        in_a, in_b = np.zeros((tables + 1, 2)), np.zeros((tables + 1, plan.actions))
        for episode in range(len(lefts)):
            action = draw_epsilon_greedy(rng, in_a[tables], plan.epsilon)
            table = draw_below(rng, tables)
            if action == RIGHT:
                _update(in_a, table, RIGHT, 0.0, plan.alpha)
            else:
                lefts[episode] += 1
                if tables == 1:
                    next_value = best_value(in_b[table])
                else:
                    # This is double_q_value with fair ties: untried actions all tie at 0.
                    next_value = in_b[1 - table, draw_epsilon_greedy(rng, in_b[table], 0.0)]
                _update(in_a, table, LEFT, td_target(0.0, GAMMA, next_value), plan.alpha)
                action = draw_epsilon_greedy(rng, in_b[tables], plan.epsilon)
                reward = rng.normal(plan.mean, plan.noise)
                _update(in_b, draw_below(rng, tables), action, reward, plan.alpha)
            beliefs[episode] += in_a[tables, LEFT]


@jitable
def _update(rows: Array, table: int, action: int, target: float, alpha: float) -> None:
    old = rows[table, action]
    rows[table, action] = td_update(old, td_error(target, old), alpha)
    # With one table, its first and last are the same.
    rows[-1, action] = (rows[0, action] + rows[-2, action]) / 2


def _curves(settings: Settings, shares: Array, beliefs: Array) -> dict[str, Figure]:
    shown = spaced(settings.episodes, CURVE_POINTS)

    def by_learner(rows: Array) -> list[Line]:
        pairs = zip(LEARNERS, rows, strict=True)
        return [Line(name, shown + 1, row[shown]) for (_, name, _), row in pairs]

    return {
        "left": chart(
            "The share of runs that go left from A",
            by_learner(shares),
            Axis("Episode"),
            Axis("Going left", (0, 1.02), format=".0%"),
            references=[Reference("ε/2", y=settings.epsilon / 2, at="start")],
        ),
        "belief": chart(
            "What going left is believed to be worth, averaged over runs",
            by_learner(beliefs),
            Axis("Episode"),
            Axis("Q(A, left)"),
            references=[Reference("True value", y=settings.mean)],
        ),
    }
