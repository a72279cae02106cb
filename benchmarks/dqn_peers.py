"""The dqn lab's algorithm in Stable-Baselines3 and in JAX. Both need the `peers` extra.

Each function prepares its learner and returns a function that trains it from a seed. That one
returns a greedy policy, from a state to an action.
"""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from app.labs.dqn import Settings
from app.rl import cartpole

Policy = Callable[[cartpole.State], int]
Trainer = Callable[[int], Policy]


def stable_baselines(settings: Settings) -> Trainer:
    """Its loss is Huber's and it clips gradients; the network and the schedule are the lab's."""
    import torch
    from stable_baselines3 import DQN

    torch.set_num_threads(1)

    def train(seed: int) -> Policy:
        model = DQN(
            "MlpPolicy",
            "CartPole-v1",
            policy_kwargs={"net_arch": [settings.hidden] * 2},
            learning_rate=lambda remaining: settings.learning_rate * remaining,
            buffer_size=settings.buffer,
            learning_starts=settings.warmup,
            batch_size=settings.batch,
            gamma=settings.gamma,
            train_freq=settings.train_every,
            target_update_interval=settings.target_every,
            exploration_fraction=settings.epsilon_steps / settings.steps,
            exploration_final_eps=settings.epsilon_final,
            device="cpu",
            seed=seed,
        )
        model.learn(settings.steps)
        return lambda state: int(model.predict(np.array(state), deterministic=True)[0])

    return train


def jitted_jax(settings: Settings) -> Trainer:
    """The world, the buffer and the learner in one compiled program, updating at every step."""
    import jax
    import jax.numpy as jnp

    def q_values(layers, states):
        for weights, bias in layers[:-1]:
            states = jax.nn.relu(states @ weights + bias)
        return states @ layers[-1][0] + layers[-1][1]

    def loss(layers, target, batch):
        states, next_states, actions, terminal = jnp.split(batch, [4, 8, 9], axis=1)
        future = (1 - terminal) * q_values(target, next_states).max(axis=1, keepdims=True)
        taken = jnp.take_along_axis(q_values(layers, states), actions.astype(int), axis=1)
        return jnp.mean((1 + settings.gamma * future - taken) ** 2)

    def adam(layers, moments, gradient, t):
        means = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * g, moments[0], gradient)
        squares = jax.tree.map(lambda v, g: 0.999 * v + 0.001 * g * g, moments[1], gradient)
        stride = settings.learning_rate * (1 - t / settings.steps) / (1 - 0.9**t)
        correction = 1 / (1 - 0.999**t)

        def moved(w, m, v):
            return w - stride * m / (jnp.sqrt(v * correction) + 1e-8)

        return jax.tree.map(moved, layers, means, squares), (means, squares)

    def move(state, action):
        _, speed, angle, spin = state
        sin, cos = jnp.sin(angle), jnp.cos(angle)
        push = (20.0 * action - 10 + 0.05 * spin**2 * sin) / 1.1
        turn = (9.8 * sin - push * cos) / (0.5 * (4 / 3 - 0.1 * cos**2 / 1.1))
        state += 0.02 * jnp.stack([speed, push - 0.05 * turn * cos / 1.1, spin, turn])
        ended = (abs(state[0]) > cartpole.TRACK_LIMIT) | (abs(state[2]) > cartpole.ANGLE_LIMIT)
        return state, ended

    def step(target, carry, inputs):
        layers, moments, memory, state, age = carry
        t, (explore, coin), start, picks = inputs
        fall = (1 - settings.epsilon_final) * t / settings.epsilon_steps
        explores = explore < jnp.maximum(settings.epsilon_final, 1 - fall)
        action = jnp.where(explores, coin < 0.5, q_values(layers, state).argmax())
        next_state, ended = move(state, action)
        transition = jnp.concatenate([state, next_state, jnp.stack([action, ended])])
        memory = memory.at[(t - 1) % settings.buffer].set(transition)
        batch = memory[(picks * jnp.minimum(t, settings.buffer)).astype(int)]
        layers, moments = adam(layers, moments, jax.grad(loss)(layers, target, batch), t)
        over = ended | (age + 1 == settings.max_steps)
        state, age = jnp.where(over, start, next_state), jnp.where(over, 0, age + 1)
        return (layers, moments, memory, state, age), None

    def uniform(key, shape, reach):
        return jax.random.uniform(key, shape, minval=-reach, maxval=reach)

    def between_copies(carry, inputs):
        # Drawing a stretch's random numbers at once is much quicker than a key for each step.
        times, key = inputs
        choosing, starting, picking = jax.random.split(key, 3)
        draws = (
            times,
            jax.random.uniform(choosing, (len(times), 2)),
            uniform(starting, (len(times), 4), cartpole.START_SPREAD),
            jax.random.uniform(picking, (len(times), settings.batch)),
        )
        target = carry[0]
        return jax.lax.scan(lambda now, drawn: step(target, now, drawn), carry, draws)

    @jax.jit
    def learn(key):
        keys = iter(jax.random.split(key, 8))
        layers = [
            (uniform(next(keys), (n, m), n**-0.5), uniform(next(keys), (m,), n**-0.5))
            for n, m in pairwise([4, settings.hidden, settings.hidden, 2])
        ]
        zeros = jax.tree.map(jnp.zeros_like, layers)
        state = uniform(next(keys), (4,), cartpole.START_SPREAD)
        carry = (layers, (zeros, zeros), jnp.zeros((settings.buffer, 10)), state, 0)
        times = jnp.arange(1, settings.steps + 1).reshape(-1, settings.target_every)
        stretches = (times, jax.random.split(next(keys), len(times)))
        return jax.lax.scan(between_copies, carry, stretches)[0][0]

    compiled = learn.lower(jax.random.key(0)).compile()
    greedy = jax.jit(lambda layers, state: q_values(layers, state).argmax())

    def train(seed: int) -> Policy:
        layers = jax.block_until_ready(compiled(jax.random.key(seed)))
        return lambda state: int(greedy(layers, np.array(state)))

    return train
