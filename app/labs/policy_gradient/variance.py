"""Many one-episode estimates of the same gradient, by each method."""

import numpy as np

from app.figures import Axis, Figure, Line, Reference, Table, chart
from app.labs import Job, Result
from app.labs.policy_gradient import METHODS, Settings
from app.labs.policy_gradient.corridor import estimate_gradients
from app.rl.short_corridor import corridor_cell_values, corridor_gradient, corridor_value
from app.rl.td import Array

BATCH = 50_000
BINS = 41


def run(settings: Settings, seed: int, job: Job) -> Result:
    rng = np.random.default_rng(seed)
    values, exact = corridor_cell_values(settings.p), corridor_gradient(settings.p)
    estimates = np.empty((settings.samples, len(METHODS)))
    steps = 0
    for first in range(0, settings.samples, BATCH):
        job.report(first / settings.samples)
        with job.timed():
            steps += estimate_gradients(rng, settings.p, values, estimates[first : first + BATCH])

    results = {"value": corridor_value(settings.p), "grad_exact": exact}
    counts = np.unique(np.geomspace(1, settings.samples, 120).round()).astype(int)
    means = {}
    for method, column in zip(METHODS, estimates.T, strict=True):
        results[f"grad_{method}"] = column.mean()
        results[f"var_{method}"] = column.var(ddof=1)
        means[f"grad_{method}"] = column.cumsum()[counts - 1] / counts
    figures = {}
    if job.drawing:
        reach = 1.5 * estimates[:, 0].std()
        edges = np.linspace(exact - reach, exact + reach, BINS + 1)
        for position, method in enumerate(METHODS):
            figures[method] = _histogram(position, estimates[:, position], edges, exact)
        figures["means"] = chart(
            "The mean of the estimates so far",
            [Line(METHODS[method], counts, means[f"grad_{method}"]) for method in METHODS],
            Axis("Episodes averaged (log scale)", log=True),
            Axis("Estimate of dJ/dθ", (exact - reach / 4, exact + reach / 4)),
            references=[Reference("exact", y=exact)],
            height=240,
        )
    return Result(results, steps, figures, table={"episodes": counts} | means)


def _histogram(position: int, estimates: Array, edges: Array, exact: float) -> Figure:
    shares = np.histogram(estimates, edges)[0] / len(estimates)
    outline = np.concatenate([[0], shares.repeat(2), [0]])
    name, colour = list(METHODS.values())[position], f"series-{position + 1}"
    return chart(
        f"{name}: standard deviation {estimates.std(ddof=1):,.1f}",
        [Line(name, edges.repeat(2), outline, colour, "solid", width=1, opacity=0.75, filled=True)],
        Axis(f"One estimate ({1 - shares.sum():z.0%} lie off the chart)", (edges[0], edges[-1])),
        Axis("Share", (0, 1.2 * shares.max()), format=".0%"),
        references=[Reference("exact", x=exact, colour="ink")],
        table=Table(
            ["From", "To", "Share"], np.column_stack([edges[:-1], edges[1:], shares]).tolist()
        ),
        height=240,
    )
