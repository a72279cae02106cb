"""Each iteration's fit, and how the three regressors compare on one batch."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.figures import Axis, Dots, Figure, Line, Table, chart, spaced
from app.labs import Film
from app.labs.fitted_q import LAB, REGRESSORS, Settings
from app.labs.fitted_q.fitting import Fits, goes_right, has_diverged, is_wrong, iterate
from app.rl.bellman import largest_gap
from app.rl.chain import Chain
from app.rl.td import Array

# Every early iteration gets a frame, since that is when most happens.
EARLY_FRAMES = 30
LATE_FRAMES = 25
CURVE_POINTS = 400


def cell_switches(settings: Settings) -> list[dict[str, Any]]:
    """Return, for each cell, the address of the run with its data removed or put back."""
    return [
        {
            "missing": cell in settings.missing,
            "url": LAB.url(
                settings.model_copy(
                    update={"missing": tuple(sorted(set(settings.missing) ^ {cell}))}
                )
            ),
        }
        for cell in range(settings.states)
    ]


def fit_film(settings: Settings, fits: Fits, optimal: Array) -> Film:
    done = len(fits.q) - 1
    early = min(done, EARLY_FRAMES)
    late = np.geomspace(early, done, LATE_FRAMES).round().astype(int)
    shown = sorted({*range(1, early), *late.tolist()})
    links = [switch["url"] for switch in cell_switches(settings)]
    captions = [_caption(k, fits.q[k], optimal) for k in shown]
    stills = [_fit(settings, fits.q[k], fits.targets[k], optimal, links) for k in shown]
    return Film(captions, stills)


def error_curves(settings: Settings, chain: Chain, optimal: Array) -> Figure:
    degree = settings.feasible_degree
    details = {
        "averager": f", bandwidth {settings.bandwidth:g}",
        "least-squares": f", degree {degree}",
    }
    curves, diverged = [], False
    for regressor, name in REGRESSORS.items():
        q = iterate(chain, settings.model_copy(update={"regressor": regressor, "degree": degree})).q
        shown = spaced(len(q), CURVE_POINTS)
        errors = [largest_gap(q[k], optimal) for k in shown]
        width = 3 if regressor == settings.regressor else 1.5
        curves.append(Line(name + details.get(regressor, ""), shown, errors, width=width))
        diverged |= has_diverged(q[-1])
    title = "All three regressors on this batch"
    return chart(title, curves, Axis("Iteration"), Axis("Largest error in Q", log=diverged))


def _caption(iteration: int, q: Array, optimal: Array) -> str:
    caption = (
        f"Iteration {iteration:,}: the largest error is {largest_gap(q, optimal):,.2f}, and the "
        f"action is wrong in {is_wrong(q, optimal).sum()} of {len(q)} cells."
    )
    return caption + (" Q has passed a million, so the run stops." if has_diverged(q) else "")


def _fit(settings: Settings, q: Array, targets: Array, optimal: Array, links: list[str]) -> Figure:
    cells = np.arange(settings.states)
    low, high = min(q.min(), 0), max(q.max(), optimal.max(), 1e-3)
    gap = 0.08 * (high - low)
    wrong, right = is_wrong(q, optimal), goes_right(q)

    def arrows(name: str, chosen: NDArray[np.intp], colour: str, style: str) -> Dots:
        return Dots(
            name,
            chosen,
            np.full(len(chosen), low - gap),
            colour,
            symbol=[f"triangle-{'right' if right[cell] else 'left'}{style}" for cell in chosen],
            size=min(11, 4 + 140 / settings.states),
            links=[links[cell] for cell in chosen],
        )

    fitted = np.repeat(settings.covered, 2)
    series: list[Line | Dots] = [
        Line("Q*", cells, optimal[:, 0], "muted", "dash", width=1.5),
        Line("", cells, optimal[:, 1], "muted", "dash", width=1.5),
        Line("Q(left)", cells, q[:, 0], "new", "dot", width=2.5),
        Line("Q(right)", cells, q[:, 1], "new", "solid", width=2.5),
        Dots(
            "Targets",
            fitted,
            targets.ravel(),
            "target",
            "circle",
            size=6,
            links=[links[cell] for cell in fitted],
        ),
        arrows("Best action", cells[~wrong], "muted", "-open"),
        arrows("Wrong action", cells[wrong], "wrong", ""),
    ]
    table = Table(
        ["Cell", "Q(left)", "Q(right)", "Q*(left)", "Q*(right)", "Greedy action"],
        [
            [cell, *q[cell], *optimal[cell], _action_name(right[cell], wrong[cell])]
            for cell in range(settings.states)
        ],
    )
    return chart(
        "The targets, and the Q fitted to them",
        series,
        Axis("Cell", (-0.6, settings.states - 0.4)),
        Axis("Value", (low - 1.6 * gap, high + gap)),
        table=table,
        height=400,
    )


def _action_name(right: bool, wrong: bool) -> str:
    return ("right" if right else "left") + (" (not optimal)" if wrong else "")
