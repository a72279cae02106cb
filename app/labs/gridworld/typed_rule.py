"""An update rule that a student types."""

from app.errors import UserError
from app.formulas import Formula, Speller, UnreadableError, typed_formula

_SPELLER = Speller(
    {
        "q": ["Q(s,a)", "old"],
        "r": ["reward"],
        "alpha": [],
        "gamma": [],
        "epsilon": [],
        "best_next": ["max Q(s',a')", "max Q(s',a)", "max Q(s',·)", "max(Q(s',a'))"],
        "taken_next": ["Q(s',a')"],
        "mean_next": [],
        "best_here": [],
    }
)


def read_rule(text: str) -> Formula:
    try:
        return typed_formula(text, _SPELLER)
    except UnreadableError as error:
        raise UserError(f"The rule cannot be read. {error}") from None
