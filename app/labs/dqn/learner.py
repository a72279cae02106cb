"""DQN on CartPole: act, store, replay a batch, and now and then copy the target."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from app.labs.compiled import jitable, kernel
from app.labs.dqn import Settings
from app.labs.dqn.network import (
    INPUTS,
    Floats,
    Pass,
    backward,
    forward,
    new_head,
    new_pass,
    new_table,
    new_weights,
)
from app.rl.acting import draw_below, draw_epsilon_greedy
from app.rl.adam import adam_step
from app.rl.cartpole import REWARD, State, cartpole_ended, cartpole_start, cartpole_step
from app.rl.dqn import linear_epsilon
from app.rl.td import Array, Indices, future_value, td_error, td_target
from app.rl.values import best_value, double_q_value, greedy_action

TRANSITION = np.dtype(
    [
        ("state", np.float32, INPUTS),
        ("next_state", np.float32, INPUTS),
        ("action", np.uint8),
        ("terminal", np.uint8),
    ],
    align=True,
)
PROGRESS = np.dtype(
    [
        ("state", np.float64, INPUTS),
        ("episode_step", np.int64),
        ("step", np.int64),
        ("updates", np.int64),
    ]
)


class Plan(NamedTuple):
    """The settings that the loop reads."""

    steps: int
    batch: int
    train_every: int
    warmup: int
    target_every: int
    epsilon_steps: int
    max_steps: int
    learning_rate: float
    gamma: float
    epsilon_final: float
    lr_decay: bool
    replay: bool
    target_network: bool
    double: bool


class Batch(NamedTuple):
    states: Floats
    next_states: Floats
    actions: Indices
    terminal: Floats
    targets: Floats
    slopes: Floats
    """∂loss/∂Q(s,a)."""


class Learner(NamedTuple):
    """Everything that training changes."""

    progress: NDArray[np.void]
    memory: NDArray[np.void]
    weights: Floats
    target: Floats
    head: Floats
    gradient: Floats
    moments: Floats
    batch: Batch
    online_pass: Pass
    target_pass: Pass


def new_plan(settings: Settings) -> Plan:
    return Plan(*(getattr(settings, name) for name in Plan._fields))


def new_learner(rng: np.random.Generator, settings: Settings) -> Learner:
    head = new_head(settings.dueling)
    weights = new_weights(rng, settings.hidden, outputs=head.shape[1])
    target = new_table(*weights.shape)
    target[:] = weights
    progress = np.zeros(1, PROGRESS)
    progress["state"] = cartpole_start(rng)
    size = settings.batch
    return Learner(
        progress=progress,
        memory=np.zeros(settings.buffer if settings.replay else size, TRANSITION),
        weights=weights,
        target=target,
        head=head,
        gradient=new_table(*weights.shape),
        moments=new_table(2, weights.size),
        batch=Batch(
            new_table(size, INPUTS),
            new_table(size, INPUTS),
            np.zeros(size, np.int64),
            *new_table(3, size),
        ),
        online_pass=new_pass(weights, size),
        target_pass=new_pass(weights, size),
    )


@kernel
def train(rng: np.random.Generator, plan: Plan, learner: Learner, until: int) -> None:
    """Carry on up to and including step `until`."""
    progress = learner.progress[0]
    weights, gradient = learner.weights.reshape(-1), learner.gradient.reshape(-1)
    for step in range(progress["step"] + 1, until + 1):
        _act(rng, plan, learner, step)
        if step > plan.warmup and step % plan.train_every == 0:
            count = _draw_batch(rng, plan, learner, stored=min(step, len(learner.memory)))
            find_gradient(plan, learner, count)
            progress["updates"] += 1
            rate = plan.learning_rate * (1 - step / plan.steps if plan.lr_decay else 1)
            adam_step(weights, gradient, learner.moments, progress["updates"], rate)
        if step % plan.target_every == 0:
            _copy(weights, learner.target.reshape(-1))
        progress["step"] = step


@kernel
def find_gradient(plan: Plan, learner: Learner, count: int) -> None:
    """Differentiate the batch's mean squared TD error, holding the targets constant."""
    weights, head, batch = learner.weights, learner.head, learner.batch
    online, frozen = learner.online_pass, learner.target_pass
    evaluator = learner.target if plan.target_network else weights
    forward(evaluator, head, batch.next_states, count, frozen)
    if plan.double:
        forward(weights, head, batch.next_states, count, online)
    for row in range(count):
        next_q = frozen.q[row]
        value = double_q_value(online.q[row], next_q) if plan.double else best_value(next_q)
        future = future_value(value, batch.terminal[row])
        batch.targets[row] = td_target(REWARD, plan.gamma, future)

    forward(weights, head, batch.states, count, online)
    for row in range(count):
        error = td_error(batch.targets[row], online.q[row, batch.actions[row]])
        batch.slopes[row] = -2 * error / count
    states, actions = batch.states, batch.actions
    backward(weights, head, states, actions, batch.slopes, count, online, learner.gradient)


@kernel
def play(rng: np.random.Generator, learner: Learner, trace: Array) -> int:
    """Play a greedy episode of at most len(trace) steps, and return its length.

    Each row of the trace gets x, θ and both Q-values, as they were before that step.
    """
    state = cartpole_start(rng)
    for step in range(len(trace)):
        q = _q_values(learner, state)
        trace[step, 0], trace[step, 1] = state[0], state[2]
        trace[step, 2], trace[step, 3] = q[0], q[1]
        state = cartpole_step(state, greedy_action(q))
        if cartpole_ended(state):
            return step + 1
    return len(trace)


@jitable
def _act(rng: np.random.Generator, plan: Plan, learner: Learner, step: int) -> None:
    progress = learner.progress[0]
    x, speed, angle, spin = progress["state"]
    state = (x, speed, angle, spin)
    epsilon = linear_epsilon(step, plan.epsilon_steps, plan.epsilon_final)
    action = draw_epsilon_greedy(rng, _q_values(learner, state), epsilon)
    next_state = cartpole_step(state, action)
    terminal = cartpole_ended(next_state)

    transition = learner.memory[(step - 1) % len(learner.memory)]
    _copy(state, transition["state"])
    _copy(next_state, transition["next_state"])
    transition["action"] = action
    # The time limit is not stored: the pole was still up, so its future counts.
    transition["terminal"] = terminal

    progress["episode_step"] += 1
    if terminal or progress["episode_step"] == plan.max_steps:
        next_state = cartpole_start(rng)
        progress["episode_step"] = 0
    _copy(next_state, progress["state"])


@jitable
def _draw_batch(rng: np.random.Generator, plan: Plan, learner: Learner, stored: int) -> int:
    """Fill the batch and return its size. Without replay the memory is just the latest batch."""
    batch = learner.batch
    count = plan.batch if plan.replay else stored
    for row in range(count):
        transition = learner.memory[draw_below(rng, stored) if plan.replay else row]
        for i in range(INPUTS):
            batch.states[row, i] = transition["state"][i]
            batch.next_states[row, i] = transition["next_state"][i]
        batch.actions[row] = transition["action"]
        batch.terminal[row] = transition["terminal"]
    return count


@jitable
def _q_values(learner: Learner, state: State) -> NDArray[Any]:
    states = learner.batch.states
    _copy(state, states[0])
    # For a bare 1, numba would compile `forward` a second time.
    count: Any = np.int64(1)
    forward(learner.weights, learner.head, states, count, learner.online_pass)
    return learner.online_pass.q[0]


@jitable
def _copy(source: State | Floats, destination: Floats) -> None:
    """A slice assignment would be slower both to compile and to run."""
    for i in range(len(source)):
        destination[i] = source[i]
