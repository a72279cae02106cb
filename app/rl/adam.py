"""Adam (Kingma and Ba, 2015), with its usual constants."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

# It changes its arguments, so it is not for exercises' formulas.
__all__: list[str] = []

MEAN_DECAY = 0.9
SQUARE_DECAY = 0.999
EPSILON = 1e-8
# A unit that has stopped firing would decay into subnormal numbers, which are very slow.
NEGLIGIBLE = 1e-30


def adam_step(
    weights: NDArray[Any], gradient: NDArray[Any], moments: NDArray[Any], step: int, rate: float
) -> None:
    """Move a flat array of weights downhill, in place: w ← w − rate·m̂ / (√v̂ + ε).

    `moments` has two rows, m and v, that start at 0: running means of the gradient and of its
    square. The hats undo that start, for which `step` counts updates from 1.
    """
    # Keeping to the weights' own precision lets a compiled loop take several at once.
    real = weights.dtype.type
    means, squares = moments[0], moments[1]
    stride = real(rate / (1 - MEAN_DECAY**step))
    square_correction = real(1 / (1 - SQUARE_DECAY**step))
    for i in range(len(weights)):
        slope = gradient[i]
        mean = real(MEAN_DECAY) * means[i] + real(1 - MEAN_DECAY) * slope
        square = real(SQUARE_DECAY) * squares[i] + real(1 - SQUARE_DECAY) * slope * slope
        weights[i] -= stride * mean / (np.sqrt(square * square_correction) + real(EPSILON))
        means[i] = real(0) if abs(mean) < real(NEGLIGIBLE) else mean
        squares[i] = real(0) if square < real(NEGLIGIBLE) else square
