"""Content files to a checked course; a seed to a variant; a variant to HTML."""
