"""Settings to results and frames."""
