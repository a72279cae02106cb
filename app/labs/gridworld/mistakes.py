"""Which of the course's shared mistakes an agent can make, and where each one shows."""

import hashlib
from functools import cache
from typing import Any, NamedTuple

from app.formulas import read_document
from app.paths import CONTENT

# Here γ, α, the step reward and the terminal rows are all such that any slip changes an update.
TELLING: dict[str, Any] = {
    "world": "four-by-three",
    "step_reward": -0.1,
    "gamma": 0.9,
    "alpha": 0.2,
    "initial_q": 0.2,
    "episodes": 150,
    "runs": 10,
    "max_steps": 40,
}
_EXPECTED = TELLING | {"algorithm": "expected-sarsa", "epsilon": 0.3}
_DOUBLE = TELLING | {"algorithm": "double-q"}

SHOWN_BY: dict[str, dict[str, Any]] = {
    "no-discount": TELLING,
    "discounts-reward": TELLING,
    "no-reward": TELLING,
    "reward-only": TELLING,
    "old-value-not-subtracted": TELLING,
    "error-sign-flipped": TELLING,
    "no-step-size": TELLING,
    "step-size-swapped": TELLING,
    "bootstraps-past-end": TELLING | {"initial_q": 2},
    "mean-instead-of-max": TELLING,
    "largest-magnitude": TELLING | {"initial_q": 0},
    "wrong-row": TELLING,
    "stops-at-time-limit": TELLING | {"max_steps": 6, "initial_q": 1},
    "complement-used": _EXPECTED,
    "explores-others-only": _EXPECTED,
    "max-instead-of-mean": _EXPECTED,
    "not-normalised": _EXPECTED,
    "unweighted-mean": _EXPECTED,
    "same-table-evaluates": _DOUBLE,
    "same-table-selects": _DOUBLE,
    "tables-swapped": _DOUBLE,
}
# These turn one sound algorithm into another.
_CONFUSIONS = {
    "taken-instead-of-max": {"algorithm": "q-learning", "versus": "sarsa"},
    "max-instead-of-taken": {"algorithm": "sarsa", "versus": "q-learning"},
}
SUSPECTS = tuple(
    name
    for name, settings in SHOWN_BY.items()
    if "algorithm" not in settings and name != "stops-at-time-limit"
)


class Mistake(NamedTuple):
    title: str
    replaces: dict[str, str]


@cache
def read_mistake(name: str) -> Mistake:
    source = (CONTENT / "mistakes" / f"{name}.md").read_text(encoding="utf-8")
    front = read_document(source).front.mapping()
    replaces = front["replaces"].mapping() if "replaces" in front else {}
    return Mistake(front["title"].word(), {key: value.word() for key, value in replaces.items()})


def settings_showing(name: str) -> dict[str, Any] | None:
    """Return settings that put an agent with this mistake beside one without, if any do."""
    return SHOWN_BY[name] | {"mistake": name} if name in SHOWN_BY else _CONFUSIONS.get(name)


def hidden_in(puzzle: int) -> str:
    digest = hashlib.sha256(str(puzzle).encode()).digest()
    return SUSPECTS[int.from_bytes(digest) % len(SUSPECTS)]
