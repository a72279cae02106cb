"""Studying for oneself: what to do next, reviews, mistakes, papers and progress."""
