"""The one small expression language: authors' formulas, typed numbers and typed update rules.

To run a rule as a plain Python function:

    typed_function("q + alpha * (y - q)", {"q": ["Q(s,a)"], "y": [], "alpha": []})(1, 5, 0.5)
    wrong_version("td_target", mistake.replaces["td_target"])(reward, gamma, next_value)
"""

from app.formulas.entries import Document, Entry, read_document
from app.formulas.errors import FormulaError, UnreadableError, suggest
from app.formulas.formula import (
    Formula,
    Scope,
    as_function,
    compile_formula,
    constant,
    wrong_version,
)
from app.formulas.latex import latex
from app.formulas.printing import Page, number_text
from app.formulas.spelling import Speller
from app.formulas.text import Text
from app.formulas.typed import TypedNumber, read_number, typed_formula, typed_function, typed_tree
from app.formulas.values import Value, Values, same, to_json, to_value, truth

__all__ = [
    "Document",
    "Entry",
    "Formula",
    "FormulaError",
    "Page",
    "Scope",
    "Speller",
    "Text",
    "TypedNumber",
    "UnreadableError",
    "Value",
    "Values",
    "as_function",
    "compile_formula",
    "constant",
    "latex",
    "number_text",
    "read_document",
    "read_number",
    "same",
    "suggest",
    "to_json",
    "to_value",
    "truth",
    "typed_formula",
    "typed_function",
    "typed_tree",
    "wrong_version",
]
