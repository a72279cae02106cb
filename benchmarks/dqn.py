"""DQN's steps a second on one core, beside Stable-Baselines3 and a fully jitted JAX program.

    pip install -e '.[peers]'
    python -m benchmarks.dqn

All three have two layers of 64, batches of 32 and an update at every step. Times are CPU time,
without imports or compilation, and the median over seeds. The lab skips silent ReLU units, and a
high learning rate silences more of them, so both its own rate and a lower one are measured.
"""

import os
import statistics
import time
from importlib.util import find_spec

# Before the numerical libraries load and size their thread pools.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", JAX_PLATFORMS="cpu")
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

import numpy as np

from app.labs.dqn import Settings, learner, network
from app.rl.cartpole import cartpole_ended, cartpole_start, cartpole_step
from benchmarks.dqn_peers import Policy, Trainer, jitted_jax, stable_baselines

SHARED = {"hidden": 64, "batch": 32, "train_every": 1, "warmup": 0}
RATES = (0.01, 0.001)
STEPS = 40_000
SEEDS = 5
# Its speed does not change as it learns, and a whole run would take a minute.
STABLE_BASELINES_STEPS = 2000


def lab(settings: Settings) -> Trainer:
    def train(seed: int) -> Policy:
        rng = np.random.default_rng(seed)
        agent = learner.new_learner(rng, settings)
        learner.train(rng, learner.new_plan(settings), agent, settings.steps)

        def greedy(state):
            states = np.array([state], np.float32)
            network.forward(agent.weights, agent.head, states, 1, agent.online_pass)
            return int(agent.online_pass.q[0].argmax())

        return greedy

    return train


def episode_return(policy: Policy, seed: int, max_steps: int) -> int:
    state = cartpole_start(np.random.default_rng(seed))
    for step in range(1, max_steps):
        state = cartpole_step(state, policy(state))
        if cartpole_ended(state):
            return step
    return max_steps


def measure(prepare, settings: Settings) -> tuple[float, float]:
    """Return the median speed, and the median return as a check that it did learn."""
    train = prepare(settings)
    train(SEEDS)
    speeds, returns = [], []
    for seed in range(SEEDS):
        start = time.process_time()
        policy = train(seed)
        speeds.append(settings.steps / (time.process_time() - start))
        returns.append(episode_return(policy, seed, settings.max_steps))
    return statistics.median(speeds), statistics.median(returns)


def main() -> None:
    contenders = (
        ("qtutor", "numba", lab, STEPS),
        ("JAX", "jax", jitted_jax, STEPS),
        ("Stable-Baselines3", "stable_baselines3", stable_baselines, STABLE_BASELINES_STEPS),
    )
    print("| Learning rate | Learner | Steps | Steps/s | qtutor's lead | Final return |")
    print("|--:|---|--:|--:|--:|--:|")
    for rate in RATES:
        speeds = []
        for name, package, prepare, steps in contenders:
            if find_spec(package) is None:
                print(f"| {rate} | {name} | | not installed | | |")
                continue
            settings = Settings.read(SHARED | {"learning_rate": rate, "steps": steps})
            speed, earned = measure(prepare, settings)
            speeds.append(speed)
            lead = f"{speeds[0] / speed:.2f}×"
            print(f"| {rate} | {name} | {steps:,} | {speed:,.0f} | {lead} | {earned} |", flush=True)


if __name__ == "__main__":
    main()
