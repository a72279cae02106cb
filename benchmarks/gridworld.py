"""Steps a second of the gridworld engine, beside Gymnasium and JAX, on one core.

    pip install -e '.[peers]'
    python -m benchmarks.gridworld

Each contender runs Q-learning on the cliff with α = 0.5, ε = 0.1 and random tie-breaks, and keeps
every episode's return. Compilation is not timed. They take turns, and each keeps its best time.
"""

import os
import random
import time
from collections.abc import Callable
from importlib.util import find_spec

import numpy as np

from app.labs import Job
from app.labs.gridworld import LAB, Settings
from app.labs.gridworld.learners import SOUND
from app.labs.output import finish

RUNS, EPISODES, ALPHA, EPSILON = 100, 500, 0.5, 0.1
ROUNDS = 15
OPEN_FIELD = "/".join(["." * 29 + "G", *["." * 30] * 28, "S" + "." * 29])

# Steps, seconds and the mean return of late episodes.
Trial = Callable[[], tuple[int, float, float]]


def ours(**given: object) -> Trial:
    settings = Settings.read({"runs": RUNS, "episodes": EPISODES} | given)

    def trial() -> tuple[int, float, float]:
        job = Job(drawing=False)
        result = LAB.run(settings, 0, job)
        return result.steps, job.seconds, result.results["mean_return"]

    return trial


def with_gymnasium() -> Trial:
    """One run stands for the hundred, as each step costs the same."""
    import gymnasium

    world = gymnasium.make("CliffWalking-v1").unwrapped
    rng = random.Random(0)

    def trial() -> tuple[int, float, float]:
        start, steps = time.perf_counter(), 0
        q, returns = [[0.0] * 4 for _ in range(48)], [0.0] * EPISODES
        for episode in range(EPISODES):
            state, _ = world.reset()
            done = False
            while not done:
                best = [action for action in range(4) if q[state][action] == max(q[state])]
                choices = range(4) if rng.random() < EPSILON else best
                action = choices[int(rng.random() * len(choices))]
                reached, reward, done, _, _ = world.step(action)
                target = reward + (0 if done else max(q[reached]))
                q[state][action] += ALPHA * (target - q[state][action])
                returns[episode] += reward
                state, steps = reached, steps + 1
        return steps, time.perf_counter() - start, float(np.mean(returns[-100:]))

    return trial


def with_jax(unroll: int) -> Trial:
    """vmap over runs and scan over steps, with every advantage found.

    It works in float32, draws its random numbers in bulk with numpy, which is quicker than JAX's
    own generators, checks no index, and runs a fixed number of steps with no time limit.
    """
    import jax
    import jax.numpy as jnp

    steps = 10_300
    moves = Settings.read({}).gridworld().moves
    start, goal = int(moves.start), 47
    next_states, rewards = jnp.array(moves.next_state, int), jnp.array(moves.reward, "float32")
    # For each set of tied actions as a bit mask, twelve slots that its members share equally.
    members = [[a for a in range(4) if mask >> a & 1] or [0] for mask in range(16)]
    picks = jnp.array(np.ravel([np.resize(actions, 12) for actions in members]))
    unchecked = {"mode": "promise_in_bounds", "wrap_negative_indices": False}

    def at(table, index):
        return table.at[index].get(**unchecked)

    def best_of(row):
        return jnp.maximum(jnp.maximum(row[0], row[1]), jnp.maximum(row[2], row[3]))

    def step(carried, draw):
        q, state, earned = carried
        row = at(q, state)
        tied = sum((row[action] == best_of(row)) * (1 << action) for action in range(4))
        candidates = jnp.where(draw >> 16 < round(EPSILON * 2**16), 15, tied)
        action = at(picks, 12 * candidates + (12 * (draw & 0xFFFF) >> 16).astype(int))
        reached, reward = at(next_states, 4 * state + action), at(rewards, 4 * state + action)
        done = reached == goal
        target = reward + jnp.where(done, 0, best_of(at(q, reached)))
        row = jnp.where(jnp.arange(4) == action, row + ALPHA * (target - row), row)
        earned += reward
        q = q.at[state].set(row, **unchecked)
        carried = q, jnp.where(done, start, reached), jnp.where(done, 0, earned)
        return carried, jnp.where(done, earned, jnp.nan)

    def one_run(draws):
        return jax.lax.scan(step, (jnp.zeros((48, 4)), start, 0.0), draws, unroll=unroll)[1]

    all_runs = jax.jit(jax.vmap(one_run, in_axes=1, out_axes=1))
    bits = np.random.SFC64(0)

    def trial() -> tuple[int, float, float]:
        began = time.perf_counter()
        draws = bits.random_raw((steps, RUNS // 2)).view(np.uint32)
        returns = all_runs(draws).block_until_ready()
        seconds = time.perf_counter() - began
        return steps * RUNS, seconds, float(np.nanmean(np.asarray(returns)[-1700:]))

    return trial


def race(trials: dict[str, Trial], rounds: int) -> dict[str, tuple[float, float]]:
    """Return each trial's best steps a second, and its return."""
    best: dict[str, tuple[float, float]] = {}
    for _ in range(rounds):
        for name, trial in trials.items():
            steps, seconds, late_return = trial()
            best[name] = max(best.get(name, (0, 0)), (steps / seconds, late_return))
    return best


def against_peers() -> None:
    trials = {"qtutor": ours()}
    if find_spec("jax"):
        trials |= {f"JAX, unrolled {unroll}": with_jax(unroll) for unroll in (1, 4, 16)}
    if find_spec("gymnasium"):
        trials["Gymnasium"] = with_gymnasium()
    best = race(trials, ROUNDS)
    print(f"{'Q-learning on the cliff':28}{'steps/s':>14}{'qtutor is':>11}{'return':>9}")
    for name, (speed, late_return) in best.items():
        print(f"{name:28}{speed:14,.0f}{best['qtutor'][0] / speed:10.1f}×{late_return:9.1f}")


def every_algorithm() -> None:
    worlds = {
        "cliff": {},
        "slippery 30×30": {"map": OPEN_FIELD, "slip": 0.2, "step_reward": -1, "runs": 20},
    }
    print(f"\n{'Millions of steps/s':28}" + "".join(f"{world:>16}" for world in worlds))
    for algorithm in SOUND:
        trials = {world: ours(algorithm=algorithm, **given) for world, given in worlds.items()}
        speeds = (speed / 1e6 for speed, _ in race(trials, 4).values())
        print(f"{algorithm:28}" + "".join(f"{speed:16.0f}" for speed in speeds))


def whole_runs() -> None:
    cases = {
        "default": {},
        "100 runs": {"runs": 100},
        "100 runs beside SARSA": {"runs": 100, "versus": "sarsa"},
        "sweep of α and ε": {"sweep": "alpha-epsilon"},
        "typed rule": {"rule": "q + alpha * (r + gamma * best_next - q)"},
        "30×30, value iteration": {"map": OPEN_FIELD, "slip": 0.2, "algorithm": "value-iteration"},
        "a million episodes": {"episodes": 1000, "runs": 1000},
    }
    print(f"\n{'With pictures':28}{'ms':>8}{'frames, KB':>12}")
    for name, given in cases.items():
        seconds = []
        for _ in range(3):
            start = time.perf_counter()
            output = finish(LAB.run(Settings.read(given), 0), 0)
            seconds.append(time.perf_counter() - start)
        print(f"{name:28}{min(seconds) * 1000:8.0f}{len(output.films['grid'].script) / 1000:12.0f}")


if __name__ == "__main__":
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    against_peers()
    every_algorithm()
    whole_runs()
