"""Settings to results and frames.

Each package here is one lab, and the modules beside them are the frame that all labs share.
Importing this package or a lab's own does not load numba: only the modules that run do.
"""

from app.labs.lab import Lab, all_labs, find_lab
from app.labs.result import CancelledError, Film, Job, Result
from app.labs.settings import LabSettings, Setting

__all__ = [
    "CancelledError",
    "Film",
    "Job",
    "Lab",
    "LabSettings",
    "Result",
    "Setting",
    "all_labs",
    "find_lab",
]
