"""The loop bound to each rule. numba can cache a function only if its callees are fixed."""

from typing import Any

from app.labs.compiled import kernel, kernel_with
from app.labs.gridworld import loop, rules
from app.labs.gridworld.chance import epsilon_greedy
from app.labs.gridworld.loop import advance
from app.rl.gridworld import Moves, greedy_path_length, sweep_q
from app.rl.td import Array, Flags

# The loop allocates nothing, so it can do without numba's reference counts.
loop_kernel = kernel_with(_nrt=False)


@loop_kernel
def q_learning(*work: Any) -> int:
    return advance(rules.q_learning, epsilon_greedy, loop.ONE_STEP, *work)


@loop_kernel
def sarsa(*work: Any) -> int:
    return advance(rules.sarsa, epsilon_greedy, loop.NEXT_ACTION_FIRST, *work)


@loop_kernel
def expected_sarsa(*work: Any) -> int:
    return advance(rules.expected_sarsa, epsilon_greedy, loop.ONE_STEP, *work)


@loop_kernel
def double_q(*work: Any) -> int:
    return advance(rules.double_q, epsilon_greedy, loop.TWO_TABLES, *work)


@loop_kernel
def monte_carlo(*work: Any) -> int:
    return advance(rules.monte_carlo, epsilon_greedy, loop.AFTER_EPISODE, *work)


@kernel
def sweep_until(
    moves: Moves, acting: Flags, gamma: float, q: Array, sweeps: int, tolerance: float
) -> bool:
    """Sweep at most so many times, and return whether the changes fell below the tolerance."""
    for _ in range(sweeps):  # noqa: SIM110 (numba compiles no generator expressions)
        if sweep_q(moves, acting, gamma, q) < tolerance:
            return True
    return False


@kernel
def path_length(moves: Moves, goals: Flags, q: Array) -> float:
    return greedy_path_length(moves, goals, q)
