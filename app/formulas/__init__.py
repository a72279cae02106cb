"""The one small expression language: authors' formulas, typed numbers and typed update rules."""

from app.formulas.entries import Document, Entry, read_document
from app.formulas.errors import FormulaError, UnreadableError, located, suggest
from app.formulas.formula import (
    Formula,
    Scope,
    compile_formula,
    constant,
    wrong_version,
)
from app.formulas.latex import latex
from app.formulas.printing import Page, number_text
from app.formulas.spelling import Speller
from app.formulas.text import Text
from app.formulas.typed import TypedNumber, read_number, typed_formula, typed_tree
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
    "compile_formula",
    "constant",
    "latex",
    "located",
    "number_text",
    "read_document",
    "read_number",
    "same",
    "suggest",
    "to_json",
    "to_value",
    "truth",
    "typed_formula",
    "typed_tree",
    "wrong_version",
]
