"""Typed answers to marks."""
