"""The subject: update rules, worlds and exact solvers, on numpy alone."""
