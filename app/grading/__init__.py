"""Typed answers to marks, and marks to scores."""

from app.grading.marking import Mark, Verdict, mark, preview, same_answer
from app.grading.scores import guess_chance, score

__all__ = ["Mark", "Verdict", "guess_chance", "mark", "preview", "same_answer", "score"]
