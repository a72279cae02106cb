"""The one small expression language: authors' formulas, typed numbers and typed rules."""
