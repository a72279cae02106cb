"""The agents that settings ask for: sound, mistaken, following a typed rule, or driven by hand."""

from collections.abc import Callable
from dataclasses import replace
from math import nan
from types import FunctionType
from typing import Any, NamedTuple

from app.errors import UserError
from app.formulas import FormulaError, wrong_version
from app.formulas.formula import reason
from app.labs.gridworld import kernels, loop, rules
from app.labs.gridworld.chance import Agent
from app.labs.gridworld.group import Learner
from app.labs.gridworld.mistakes import SHOWN_BY, hidden_in, read_mistake
from app.labs.gridworld.rules import DivergedError, Rule, Step, Update
from app.labs.gridworld.settings import ALGORITHMS, MOVE_LETTERS, Settings
from app.labs.gridworld.typed_rule import read_rule
from app.rl.gridworld import Row
from app.rl.td import future_value
from app.rl.values import best_value, mean_value

TOO_LARGE = 1e12

SOUND = {
    "q-learning": Learner(rules.q_learning, loop.ONE_STEP, kernels.q_learning),
    "sarsa": Learner(rules.sarsa, loop.NEXT_ACTION_FIRST, kernels.sarsa),
    "expected-sarsa": Learner(rules.expected_sarsa, loop.ONE_STEP, kernels.expected_sarsa),
    "double-q": Learner(rules.double_q, loop.TWO_TABLES, kernels.double_q),
    "monte-carlo": Learner(rules.monte_carlo, loop.AFTER_EPISODE, kernels.monte_carlo),
}

# These mistakes are in what a formula is given, so their files replace no function.
_MISREADINGS: dict[str, Callable[[Step], Step]] = {
    "wrong-row": lambda step: step._replace(next_row=step.row),
    "stops-at-time-limit": lambda step: step._replace(terminal=max(step.terminal, step.timed_out)),
}


class Contender(NamedTuple):
    title: str
    kind: str
    """An algorithm's name, or `rule`, `mistake` or `bug`."""
    learner: Learner | None
    """None for value iteration, which has no loop to run."""


def contenders(settings: Settings) -> list[Contender]:
    name, versus = settings.algorithm, settings.versus
    found = [Contender(ALGORITHMS[name], name, SOUND.get(name))]
    if versus != "none":
        title = ALGORITHMS[versus] + (" again" if versus == name else "")
        found.append(Contender(title, versus, SOUND.get(versus)))
    elif settings.rule:
        found.append(Contender("Your rule", "rule", _typed(settings.rule)))
    elif settings.mistake:
        found.append(Contender("With the mistake", "mistake", mistaken(name, settings.mistake)))
    elif settings.bug:
        found.append(Contender("With the bug", "bug", mistaken(name, hidden_in(settings.bug))))
    if settings.moves:
        return [
            one._replace(learner=one.learner and driven(one.learner, settings)) for one in found
        ]
    return found


def mistaken(algorithm: str, name: str) -> Learner:
    """Return the algorithm with the mistake's wrong functions in place of the right ones."""
    if algorithm in SOUND:
        rule, style = SOUND[algorithm].rule, SOUND[algorithm].style
        if name in _MISREADINGS and style != loop.AFTER_EPISODE:
            return Learner(_guarded(lambda step: rule(_MISREADINGS[name](step))), style)
        called = rule.__code__.co_names + rules.bootstrap.__code__.co_names
        replaces = read_mistake(name).replaces
        if wrong := {key: wrong_version(key, replaces[key]) for key in called if key in replaces}:
            names: dict[str, Any] = vars(rules) | wrong
            names["bootstrap"] = FunctionType(rules.bootstrap.__code__, names)
            return Learner(_guarded(FunctionType(rule.__code__, names)), style)
    raise UserError(
        f"{ALGORITHMS[algorithm]} has no step at which to make the mistake {name}. "
        f"Set algorithm to {SHOWN_BY[name].get('algorithm', 'q-learning')}."
    )


def _typed(text: str) -> Learner:
    formula = read_rule(text)

    def rule(step: Step) -> Update:
        values = {
            "q": step.old,
            "r": step.reward,
            "alpha": step.alpha,
            "gamma": step.gamma,
            "epsilon": step.epsilon,
            "best_next": future_value(best_value(step.next_row), step.terminal),
            "taken_next": future_value(step.taken_next, step.terminal),
            "mean_next": future_value(mean_value(step.next_row), step.terminal),
            "best_here": best_value(step.row),
        }
        return Update(nan, nan, nan, float(formula(values)))

    looks_ahead = "taken_next" in formula.names
    return Learner(_guarded(rule), loop.NEXT_ACTION_FIRST if looks_ahead else loop.ONE_STEP)


def _guarded(rule: Rule) -> Rule:
    def guarded(step: Step) -> Update:
        try:
            update = rule(step)
        except FormulaError as error:
            why = reason(error.__cause__ or error)
            raise DivergedError(f"the rule had no value, as {why}") from None
        if not abs(update.new) < TOO_LARGE:
            raise DivergedError("the size of a value passed 10¹²")
        return update

    return guarded


def driven(learner: Learner, settings: Settings) -> Learner:
    """Return the learner with its actions taken from `moves`."""
    script = [MOVE_LETTERS.index(letter) for letter in settings.moves]
    unknown = False

    def choose(_: Row, agent: Agent) -> int:
        nonlocal unknown
        made = agent.get("made", 0)
        # At the time limit SARSA looks at its next action, but never takes it.
        agent["made"] = made + (agent["step"] < settings.max_steps)
        unknown = made == len(script)
        return 0 if unknown else script[made]

    def rule(step: Step) -> Update:
        # SARSA's last update has to wait for the next key.
        waits = unknown and not step.terminal
        return Update(nan, nan, nan, step.old) if waits else learner.rule(step)

    return replace(learner, rule=rule, choose=choose, kernel=None)
