"""The tables, and the one writer."""
