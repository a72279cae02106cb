"""The one tabular training loop. It takes the rule as an argument, and runs compiled or not.

Several agents take a step in turn, so that the processor has other work while one waits on its
table. Each has its own random stream, so a run is the same alone or in company.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from app.labs.compiled import jitable
from app.labs.gridworld.chance import DRAWS, Agent, next_draw, pick_among, tied_for_best
from app.labs.gridworld.rules import Rule, Step, Update
from app.rl.gridworld import Moves, Row, row_at, slipped_direction
from app.rl.td import Array, Flags

# How the loop serves a rule.
ONE_STEP = 0
NEXT_ACTION_FIRST = 1
TWO_TABLES = 2
AFTER_EPISODE = 3

AGENT = np.dtype(
    [
        ("random", np.uint64),
        ("explore_below", np.int64),  # ε, on the scale of a draw
        ("earned", np.float64),
        ("run", np.uint32),
        ("table", np.uint32),  # where its entries begin in Tables.q
        ("episode", np.uint32),
        ("step", np.uint32),
        ("state", np.uint16),
        ("pair", np.uint16),  # the entry of the state and the action chosen
        ("move", np.uint16),  # the same, with the direction that it really took
        ("coin", np.uint16),  # which of two tables the coin chose, as an offset
        ("next_action", np.uint8),
    ],
    align=True,
)
NO_UPDATE = Update(np.nan, np.nan, np.nan, np.nan)

Choose = Callable[[Row, Agent], int]


class Plan(NamedTuple):
    gamma: float
    alpha: float
    alpha_power: float
    counts_visits: bool
    early_alphas: Array
    """α/n^power for small n, as a power costs more than the rest of a step."""
    epsilons: Array
    max_steps: int


class Tables(NamedTuple):
    """Everything that the loop changes."""

    agents: Any
    q: Array
    visits: NDArray[np.uint32]
    returns: Array
    lengths: NDArray[np.uint32]
    trail: NDArray[np.uint16]
    """Monte Carlo's episode so far, by run and step: entry, direction, whether a first visit."""
    seen: Flags


@jitable
def _led_by(action: int, q: Array, first: int) -> Row:
    """Return a state's values, reordered so that this action comes first and wins any tie."""
    return (
        q[first + action],
        q[first + (action ^ 1)],
        q[first + (action ^ 2)],
        q[first + (action ^ 3)],
    )


@jitable
def _mean_row(first: Row, second: Row) -> Row:
    return (
        (first[0] + second[0]) / 2,
        (first[1] + second[1]) / 2,
        (first[2] + second[2]) / 2,
        (first[3] + second[3]) / 2,
    )


@jitable
def _step_size(plan: Plan, tables: Tables, entry: int) -> float:
    """Count an update of this entry, and return its α."""
    if not plan.counts_visits:
        return plan.alpha
    tables.visits[entry] += 1
    count = tables.visits[entry]
    if count <= len(plan.early_alphas):
        return plan.early_alphas[count - 1]
    return plan.alpha / float(count) ** plan.alpha_power


@jitable
def _write(log: Array, at: int, move: tuple[Any, Any, Any], alpha: float, update: Update) -> int:
    """Fill a row of the log, in the order of `packing.LOG_COLUMNS`."""
    log[at, 0], log[at, 1], log[at, 2] = move
    log[at, 3] = alpha
    log[at, 4], log[at, 5], log[at, 6], log[at, 7] = update
    return at + 1


@jitable
def _learn_backwards(
    rule: Rule, moves: Moves, plan: Plan, tables: Tables, agent: Agent, log: Array, logged: int
) -> int:
    """Move each pair of a finished episode towards the return from its first visit."""
    following = 0.0
    unused = (0.0, 0.0, 0.0, 0.0)
    for time in range(int(agent["step"]) - 1, -1, -1):
        pair = tables.trail[agent["run"], time, 0]
        reward = moves.reward[tables.trail[agent["run"], time, 1]]
        is_first = tables.trail[agent["run"], time, 2]
        entry = agent["table"] + pair
        alpha = _step_size(plan, tables, entry) if is_first else 0.0
        old = tables.q[entry]
        update = rule(
            Step(old, reward, plan.gamma, alpha, 0.0, 0.0, False, unused, unused, unused, following)
        )
        following = update.target
        if is_first:
            tables.q[entry] = update.new
            tables.seen[entry] = False
            if len(log):
                direction = tables.trail[agent["run"], time, 1] & 3
                logged = _write(log, logged, (pair, direction, -1), alpha, update)
    return logged


@jitable
def _act(choose: Choose, style: int, moves: Moves, q: Array, agent: Agent) -> None:
    """Choose an action, and see which way it goes."""
    here = 4 * agent["state"]
    if style == NEXT_ACTION_FIRST and agent["step"] > 0:
        action = int(agent["next_action"])
    else:
        row = row_at(q, agent["table"] + here)
        if style == TWO_TABLES:
            row = _mean_row(row, row_at(q, agent["table"] + len(moves.reward) + here))
        action = choose(row, agent)
    agent["pair"] = here + action
    if moves.slip > 0:
        action = slipped_direction(action, moves.slip, next_draw(agent) / DRAWS)
    agent["move"] = here + action
    if style == TWO_TABLES:
        agent["coin"] = len(moves.reward) * (next_draw(agent) >> 47)


@jitable
def _learn(
    rule: Rule,
    choose: Choose,
    style: int,
    moves: Moves,
    plan: Plan,
    tables: Tables,
    agent: Agent,
    log: Array,
    logged: int,
) -> int:
    """Make the agent's move, and update its table."""
    q, size = tables.q, len(moves.reward)
    pair, move, table = agent["pair"], agent["move"], agent["table"]
    reward, terminal = moves.reward[move], moves.terminal[move]
    here, there = 4 * agent["state"], 4 * moves.next_state[move]
    agent["state"] = moves.next_state[move]
    agent["earned"] += reward
    agent["step"] += 1
    timed_out = agent["step"] == plan.max_steps

    other = table
    if style == TWO_TABLES:
        table, other = table + agent["coin"], table + size - agent["coin"]
    entry = table + pair
    if style == AFTER_EPISODE:
        tables.trail[agent["run"], agent["step"] - 1, 0] = pair
        tables.trail[agent["run"], agent["step"] - 1, 1] = move
        tables.trail[agent["run"], agent["step"] - 1, 2] = 1 - tables.seen[entry]
        tables.seen[entry] = True
        alpha, update = 0.0, NO_UPDATE
    else:
        next_row = other_next_row = row_at(q, table + there)
        if style == TWO_TABLES:
            agent["next_action"] = best = pick_among(tied_for_best(next_row), next_draw(agent))
            next_row = _led_by(best, q, table + there)
            other_next_row = _led_by(best, q, other + there)
        if style == NEXT_ACTION_FIRST and not terminal:
            agent["next_action"] = choose(next_row, agent)
        alpha = _step_size(plan, tables, entry)
        step = Step(
            old=q[entry],
            reward=reward,
            gamma=plan.gamma,
            alpha=alpha,
            epsilon=plan.epsilons[agent["episode"]],
            terminal=terminal,
            timed_out=timed_out,
            row=row_at(q, table + here),
            next_row=next_row,
            other_next_row=other_next_row,
            taken_next=q[table + there + agent["next_action"]],
        )
        update = rule(step)
        q[entry] = update.new
    if len(log):
        what = (entry - agent["table"], move & 3, agent["next_action"])
        logged = _write(log, logged, what, alpha, update)

    if terminal or timed_out:
        if style == AFTER_EPISODE:
            logged = _learn_backwards(rule, moves, plan, tables, agent, log, logged)
        _next_episode(moves, plan, tables, agent)
    return logged


@jitable
def advance(
    rule: Rule,
    choose: Choose,
    style: int,
    moves: Moves,
    plan: Plan,
    tables: Tables,
    until_episode: int,
    turns: int,
    log: Array,
) -> int:
    """Give each agent up to `turns` moves, and return how many rows were written to the log.

    An empty log records nothing.
    """
    logged = 0
    for _ in range(turns):
        finished = True
        for run in range(len(tables.agents)):
            agent = tables.agents[run]
            if agent["episode"] < until_episode:
                finished = False
                _act(choose, style, moves, tables.q, agent)
        if finished:
            break
        for run in range(len(tables.agents)):
            agent = tables.agents[run]
            if agent["episode"] < until_episode:
                logged = _learn(rule, choose, style, moves, plan, tables, agent, log, logged)
    return logged


@jitable
def _next_episode(moves: Moves, plan: Plan, tables: Tables, agent: Agent) -> None:
    tables.returns[agent["run"], agent["episode"]] = agent["earned"]
    tables.lengths[agent["run"], agent["episode"]] = agent["step"]
    agent["episode"] += 1
    agent["explore_below"] = int(plan.epsilons[agent["episode"]] * DRAWS)
    agent["state"] = moves.start
    agent["earned"] = 0
    agent["step"] = 0
