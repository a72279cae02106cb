"""Many runs as one curve."""

import numpy as np

from app.figures import Line
from app.figures.values import Numbers
from app.rl.td import Array


def quartile_line(name: str, x: Numbers, runs: Array) -> Line:
    """Return the median of the rows, in a band that holds their middle half."""
    low, median, high = np.quantile(runs, [0.25, 0.5, 0.75], axis=0)
    return Line(name, x, median, band=(low, high))
