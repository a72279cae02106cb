"""Fitted Q iteration on a chain: rounds of regression on one fixed batch."""

from typing import Annotated, Literal, Self

from app.errors import UserError
from app.labs import Lab, LabSettings, Setting

MOST_STATES = 100
REGRESSORS = {"table": "Table", "averager": "Averager", "least-squares": "Least squares"}


class Settings(LabSettings):
    selector = "regressor"

    regressor: Annotated[
        Literal["table", "averager", "least-squares"], Setting("Regressor", options=REGRESSORS)
    ] = "table"
    bandwidth: Annotated[
        float,
        Setting(
            "Bandwidth", "How far it averages, in cells.", low=0.1, high=20, only=("averager",)
        ),
    ] = 1.0
    degree: Annotated[
        int, Setting("Degree of the polynomial", low=0, high=10, only=("least-squares",))
    ] = 3
    missing: Annotated[
        tuple[int, ...],
        Setting(
            "Cells with no data", "Counted from 0, such as 10,11.", low=0, high=MOST_STATES - 1
        ),
    ] = ()
    gamma: Annotated[float, Setting("Discount γ", low=0, high=0.999)] = 0.95
    iterations: Annotated[int, Setting("Iterations", low=1, high=5000)] = 200
    states: Annotated[int, Setting("Cells", low=2, high=MOST_STATES, advanced=True)] = 20
    left_reward: Annotated[
        float, Setting("Reward for leaving on the left", low=0, high=100, advanced=True)
    ] = 1.0
    right_reward: Annotated[
        float, Setting("Reward for leaving on the right", low=0, high=100, advanced=True)
    ] = 10.0

    @property
    def covered(self) -> list[int]:
        """The cells that the batch holds."""
        return [cell for cell in range(self.states) if cell not in self.missing]

    def switched(self, selected: str) -> Self:
        """Keep the batch, so that the regressors can be compared on it."""
        return self.changed(regressor=selected, degree=self.feasible_degree)

    @property
    def feasible_degree(self) -> int:
        return min(self.degree, len(self.covered) - 1)

    def check(self) -> None:
        if max(self.missing, default=0) >= self.states:
            raise UserError(
                f"missing holds {max(self.missing)}, but with {self.states} states its cells must "
                f"be from 0 to {self.states - 1}."
            )
        covered = len(self.covered)
        if covered == 0:
            raise UserError("missing holds every cell, so there is nothing to fit. Leave one out.")
        if self.regressor == "least-squares" and self.degree >= covered:
            raise UserError(
                f"degree is {self.degree}, but it must be from 0 to {covered - 1}: below the "
                "number of cells that have data."
            )


_FAR_END = [15, 16, 17, 18, 19]

LAB = Lab(
    name="fitted-q",
    title="Fitted Q iteration",
    question="When does repeated regression on a fixed batch find $Q^*$?",
    settings=Settings,
    look_for={
        "table": "Value spreads from each exit by one cell an iteration until the fit lies on "
        "$Q^*$; a cell with no data stops it dead.",
        "averager": "The fit borrows from its neighbours, so it crosses a gap in the data and "
        "always settles, though not exactly on $Q^*$.",
        "least-squares": "Where there are no data the curve can swing beyond every target, and "
        "the max feeds that swing into the next iteration's targets.",
    },
    labels={
        "start_value": "Fitted value of cell 0",
        "optimal_start_value": "True value of cell 0",
        "max_q_error": "Largest error in Q",
        "wrong_actions": "Cells with a wrong action",
        "stretch": "Stretch of the regressor",
        "last_change": "Largest change in the last iteration",
        "diverged": "Diverged",
        "iterations_done": "Iterations done",
    },
    tries={
        "A gap, with a table": {"missing": [10]},
        "The same gap, with an averager": {"regressor": "averager", "missing": [10]},
        "No data near the big reward, with an averager": {
            "regressor": "averager",
            "missing": _FAR_END,
        },
        "The same, with a polynomial": {
            "regressor": "least-squares",
            "degree": 6,
            "missing": _FAR_END,
        },
    },
    order=20,
    seeded=False,
)
