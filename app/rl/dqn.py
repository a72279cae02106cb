"""DQN's clocks: when it explores, when it updates, and how its target lags behind."""


def linear_epsilon(step: float, decay_steps: float, final_epsilon: float) -> float:
    """Return ε = 1 − (1 − f)·min(t/N, 1): a straight fall from 1 to f, then level."""
    if step >= decay_steps:
        return final_epsilon
    return 1 - (1 - final_epsilon) * step / decay_steps


def updates_done(steps: int, warmup: int, train_every: int) -> int:
    """Return ⌊max(n − W, 0)/u⌋, when updates follow steps W + u, W + 2u and so on."""
    return max(steps - warmup, 0) // train_every


def chase_frozen_target(value: float, target: float, alpha: float, updates: int) -> float:
    """Return y + (1 − α)^C·(Q − y): the estimate after C updates towards one fixed target."""
    return target + (1 - alpha) ** updates * (value - target)


def shrink_per_copy(gamma: float, alpha: float, copy_every: int) -> float:
    """Return γ + (1 − γ)(1 − α)^C, the share of a lone state's error left after each copy."""
    return gamma + (1 - gamma) * (1 - alpha) ** copy_every
