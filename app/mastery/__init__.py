"""A student's history to what comes next."""
