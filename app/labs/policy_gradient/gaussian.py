"""REINFORCE with a continuous action: a normal policy learns its gain and its own noise."""

import math

import numpy as np

from app.figures import Axis, Figure, Reference, chart, spaced
from app.labs import Film, Job, Result
from app.labs.compiled import jitable, kernel, kernel_with
from app.labs.policy_gradient import Settings
from app.labs.quartiles import quartile_line
from app.rl.policy_gradient import gaussian_log_sigma_score, gaussian_mean_score, policy_step
from app.rl.regulator import STEPS, regulator_best_gain, regulator_reward, regulator_value
from app.rl.td import Array, td_target

LEAST_SIGMA = 0.1
CHECKPOINTS = 201
FRAMES = 51
PATHS_SHOWN = 12


@jitable
def play(rng: np.random.Generator, gain: float, sigma: float, x: Array, actions: Array) -> None:
    """Fill in a batch of episodes, indexed [step, episode]."""
    for episode in range(x.shape[1]):
        x[0, episode] = rng.standard_normal()
    for t in range(STEPS):
        for episode in range(x.shape[1]):
            actions[t, episode] = -gain * x[t, episode] + sigma * rng.standard_normal()
            x[t + 1, episode] = x[t, episode] + actions[t, episode]


@kernel_with(fastmath=True)
def batch_gradient(
    gain: float, sigma: float, effort: float, x: Array, actions: Array
) -> tuple[float, float]:
    """Return the estimates of ∂J/∂k and ∂J/∂ln σ. The baseline is each step's mean return."""
    batch = x.shape[1]
    returns = np.zeros(batch)
    along_gain = along_log_sigma = 0.0
    for t in range(STEPS - 1, -1, -1):
        for episode in range(batch):
            reward = regulator_reward(x[t, episode], actions[t, episode], effort)
            returns[episode] = td_target(reward, 1.0, returns[episode])
        baseline = returns.mean()
        for episode in range(batch):
            state, action = x[t, episode], actions[t, episode]
            advantage = returns[episode] - baseline
            along_gain += advantage * gaussian_mean_score(action, -gain * state, sigma) * -state
            along_log_sigma += advantage * gaussian_log_sigma_score(action, -gain * state, sigma)
    return along_gain / batch, along_log_sigma / batch


@kernel
def learn(rng: np.random.Generator, effort: float, batch: int, rate: float, history: Array) -> None:
    """Fill `history` with rows of (k, σ), before each update and after the last."""
    x, actions = np.empty((STEPS + 1, batch)), np.empty((STEPS, batch))
    gain, sigma = 0.0, 1.0
    history[0, 0], history[0, 1] = gain, sigma
    for update in range(1, len(history)):
        play(rng, gain, sigma, x, actions)
        along_gain, along_log_sigma = batch_gradient(gain, sigma, effort, x, actions)
        shorten = 1 / max(1.0, math.hypot(along_gain, along_log_sigma))
        gain = policy_step(gain, rate, shorten, along_gain)
        log_sigma = policy_step(math.log(sigma), rate, shorten, along_log_sigma)
        sigma = max(math.exp(log_sigma), LEAST_SIGMA)
        history[update, 0], history[update, 1] = gain, sigma


def run(settings: Settings, seed: int, job: Job) -> Result:
    rng = np.random.default_rng(seed)
    best_gain = regulator_best_gain(settings.effort)
    history = np.empty((settings.runs, settings.updates + 1, 2))
    for index in range(settings.runs):
        with job.timed():
            learn(rng, float(settings.effort), settings.batch, settings.rate, history[index])
        so_far = history[: index + 1]
        job.report((index + 1) / settings.runs, lambda: [_curves(so_far, best_gain)])  # noqa: B023

    updates = spaced(settings.updates + 1, CHECKPOINTS)
    gains, sigmas = history[:, updates, 0], history[:, updates, 1]
    values = regulator_value(gains, sigmas, settings.effort)
    medians = {
        name: np.median(runs, axis=0)
        for name, runs in {"gain": gains, "sigma": sigmas, "value": values}.items()
    }
    results = {"best_gain": best_gain, "start_value": values[0, 0]}
    results |= {name: curve[-1] for name, curve in medians.items()}
    steps = settings.runs * settings.updates * settings.batch * STEPS
    table = {"update": updates} | medians
    if not job.drawing:
        return Result(results, steps, table=table)
    value_curve = quartile_line("Value", updates, values)
    figures = {
        "curves": _curves(history, best_gain),
        "value": chart("The policy's exact value", [value_curve], Axis("Update"), Axis("Value")),
    }
    return Result(results, steps, figures, {"narrowing": _narrowing(history[0], seed)}, table)


def _curves(history: Array, best_gain: float) -> Figure:
    updates = spaced(history.shape[1], CHECKPOINTS)
    return chart(
        "Gain and noise: median and middle half of the runs",
        [
            quartile_line("Gain k", updates, history[:, updates, 0]),
            quartile_line("Noise σ", updates, history[:, updates, 1]),
        ],
        Axis("Update"),
        Axis("k and σ"),
        references=[Reference("best gain", y=best_gain)],
    )


def _narrowing(history: Array, seed: int) -> Film:
    """Every frame replays the same random draws, so only the policy changes."""
    captions, frames = [], []
    for update in spaced(len(history), FRAMES):
        gain, sigma = history[update]
        x, actions = np.empty((STEPS + 1, PATHS_SHOWN)), np.empty((STEPS, PATHS_SHOWN))
        play(np.random.default_rng(seed), gain, sigma, x, actions)
        grid = np.linspace(-4, 4, 49)
        density = np.exp(-(grid**2) / 2) / (sigma * math.sqrt(2 * math.pi))
        curve = np.column_stack([-gain + sigma * grid, density])
        frames.append({"density": curve.round(3), "paths": x.T.round(3)})
        caption = f"After {update:,} updates of the first run: k = {gain:z.2f}, σ = {sigma:.2f}."
        captions.append(caption.replace("-", "−"))
    return Film(captions, data=frames, rate=6)
