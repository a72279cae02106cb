"""Keeping the web process small, however long it serves."""

import ctypes
import gc
import platform
import threading
import time

TIDY_SECONDS = 10
# Options of glibc's mallopt.
_MMAP_THRESHOLD, _ARENA_MAX = -3, -8


def keep_flat() -> None:
    glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
    if glibc:
        # It would keep, for good, the 19 MB that each check of a password uses for a moment.
        glibc.mallopt(_MMAP_THRESHOLD, 2**20)
        glibc.mallopt(_ARENA_MAX, 2)
    threading.Thread(target=_tidy, args=[glibc], name="tidy", daemon=True).start()


def _tidy(glibc: ctypes.CDLL | None) -> None:
    while True:
        time.sleep(TIDY_SECONDS)
        # Python would put off a full collection for many minutes. One is quick, since what
        # start-up made is frozen.
        gc.collect()
        if glibc:
            # Large pages and lab results leave holes in the heap, which it never returns unasked.
            glibc.malloc_trim(0)
