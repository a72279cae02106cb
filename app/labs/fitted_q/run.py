"""Run fitted Q iteration and compare it with Q*."""

import numpy as np

from app.labs import Job, Result
from app.labs.fitted_q import Settings
from app.labs.fitted_q.fitting import has_diverged, is_wrong, iterate, regressor_matrix
from app.labs.fitted_q.pictures import cell_switches, error_curves, fit_film
from app.rl.approximation import fit_stretch
from app.rl.bellman import largest_gap
from app.rl.chain import make_chain, optimal_chain_q
from app.rl.values import best_value


def run(settings: Settings, seed: int, job: Job) -> Result:
    chain = make_chain(settings.states, settings.left_reward, settings.right_reward)
    optimal = optimal_chain_q(chain, settings.gamma)
    with job.timed():
        fits = iterate(chain, settings)
    job.report(1)
    last = fits.q[-1]
    return Result(
        results={
            "start_value": best_value(last[0]),
            "optimal_start_value": best_value(optimal[0]),
            "max_q_error": largest_gap(last, optimal),
            "wrong_actions": int(is_wrong(last, optimal).sum()),
            "last_change": largest_gap(last, fits.q[-2]),
            "diverged": has_diverged(last),
            "iterations_done": len(fits.q) - 1,
            "stretch": fit_stretch(regressor_matrix(settings)),
        },
        figures={"errors": error_curves(settings, chain, optimal)} if job.drawing else {},
        films={"fit": fit_film(settings, fits, optimal)} if job.drawing else {},
        table={
            "cell": np.arange(settings.states),
            "q_left": last[:, 0],
            "q_right": last[:, 1],
            "optimal_q_left": optimal[:, 0],
            "optimal_q_right": optimal[:, 1],
        },
        view={"cells": cell_switches(settings)} if job.drawing else {},
    )
