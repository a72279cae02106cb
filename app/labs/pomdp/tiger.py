"""Tiger's exact solution, backup by backup, and the table that the playable game reads."""

from typing import Any

import numpy as np

from app.figures import Axis, Figure, Line, Reference, Table, chart, spaced
from app.labs import Film, Job, Result
from app.labs.pomdp import Settings
from app.rl.beliefs import lead_confidence
from app.rl.envelope import handovers
from app.rl.td import Array
from app.rl.tiger import ACTIONS, REWARDS, Plans, Tiger

EVERY_BACKUP_UNTIL = 15
LATER_FRAMES = 20
MOST_PRUNED_SHOWN = 40
LONGEST_LEAD = 25


def run(settings: Settings, seed: int, job: Job) -> Result:
    tiger = Tiger(settings.accuracy, settings.gamma)
    with job.timed():
        envelopes = tiger.solve(settings.horizon)
    solution = envelopes[-1]
    results = {
        "value": solution.worth(0.5).max(),
        "vectors": len(solution.vectors),
        "threshold": solution.threshold(),
        "qmdp_claim": tiger.qmdp_claim(),
        "qmdp_value": tiger.qmdp_value(),
    }
    table = {
        "first_action": [ACTIONS[action] for action in solution.actions],
        "tiger_left": solution.vectors[:, 0],
        "tiger_right": solution.vectors[:, 1],
    }
    if not job.drawing:
        return Result(results, table=table)
    films = {"backups": _backups(tiger, envelopes)}
    return Result(results, films=films, table=table, view={"game": _game(tiger, solution)})


def _game(tiger: Tiger, solution: Plans) -> dict[str, Any]:
    """The belief depends only on the lead of left sounds, so the browser can look it up."""
    leads = range(-LONGEST_LEAD, LONGEST_LEAD + 1)
    beliefs = [lead_confidence(tiger.accuracy, lead) for lead in leads]
    return {
        "accuracy": tiger.accuracy,
        "rewards": REWARDS,
        "threshold": solution.threshold(),
        "longestLead": LONGEST_LEAD,
        "beliefs": beliefs,
        "advice": [ACTIONS[solution.actions[solution.worth(b).argmax()]] for b in beliefs],
    }


def _backups(tiger: Tiger, envelopes: list[Plans]) -> Film:
    last = len(envelopes) - 1
    early = min(last, EVERY_BACKUP_UNTIL)
    later = np.geomspace(early, last, LATER_FRAMES).round().astype(int).tolist()
    captions, slides = [], []
    for backup in sorted({*range(1, early), *later}):
        kept, candidates = envelopes[backup], tiger.candidates(envelopes[backup - 1])
        value = f"{kept.worth(0.5).max():.2f}".replace("-", "−")
        captions.append(
            f"Backup {backup}: {len(kept.vectors)} of {len(candidates.vectors):,} plans are best "
            f"at some belief. An even belief is worth {value}."
        )
        slides.append(_vectors_chart(kept, candidates))
    return Film(captions, slides, rate=1.5)


def _segments(name: str, beliefs: Array, vectors: Array, **style: Any) -> Line:
    """Return the vectors as one line with gaps, each drawn between a pair of beliefs."""
    x = np.full((len(vectors), 3), np.nan)
    x[:, :2] = beliefs
    y = x * vectors[:, :1] + (1 - x) * vectors[:, 1:]
    return Line(name, x.ravel(), y.ravel(), dash="solid", **style)


def _vectors_chart(kept: Plans, candidates: Plans) -> Figure:
    whole = np.array([0, 1])
    edges = np.concatenate([[0], handovers(kept.vectors), [1]])
    reigns = np.column_stack([edges[:-1], edges[1:]])
    survivors = set(map(tuple, kept.vectors.tolist()))
    sample = candidates.vectors[spaced(len(candidates.vectors), MOST_PRUNED_SHOWN)]
    pruned = sample[[tuple(vector) not in survivors for vector in sample.tolist()]]
    lines = [_segments("Pruned", whole, pruned, colour="muted", width=1, opacity=0.3)]
    for action, name in enumerate(ACTIONS):
        mine, colour = kept.actions == action, f"series-{action + 1}"
        lines += [
            _segments("", whole, kept.vectors[mine], colour=colour, width=1, opacity=0.6),
            _segments(name, reigns[mine], kept.vectors[mine], colour=colour, width=4),
        ]
    low, high = kept.worth(0.5).max(), kept.vectors.max()
    span = max(high - low, 5)
    threshold = kept.threshold()
    rows = [
        [ACTIONS[action], *vector, *reign]
        for action, vector, reign in zip(kept.actions, kept.vectors, reigns, strict=True)
    ]
    return chart(
        "Each plan's value is a straight line; the thick upper edge is the best",
        lines,
        Axis("Belief that the tiger is on the left", (0, 1)),
        Axis("Value", (low - span, high + span / 8)),
        references=[Reference("", x=edge) for edge in (1 - threshold, threshold) if threshold < 1],
        table=Table(["First action", "Tiger left", "Tiger right", "Best from", "Best to"], rows),
        height=400,
    )
