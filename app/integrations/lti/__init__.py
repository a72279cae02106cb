"""LTI 1.3 Advantage, from the tool's side."""
