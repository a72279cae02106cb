"""How the film's numbers travel: by columns, as deflated little-endian float32, in base 64."""

import base64
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from app.rl.td import Array

# A row of the log is a move, an update or both; what it lacks is NaN. An update that comes with no
# move has a next action of −1.
LOG_COLUMNS = ("entry", "direction", "next_action", "alpha", "next_value", "target", "error", "new")
PATCH_COLUMNS = ("entry", "value", "visits")


def pack(columns: Any) -> str:
    return base64.b64encode(zlib.compress(np.asarray(columns, "<f4").tobytes(), 1)).decode()


def unpack(text: str, names: Sequence[str]) -> dict[str, Array]:
    numbers = np.frombuffer(zlib.decompress(base64.b64decode(text)), "<f4").astype(float)
    return dict(zip(names, np.split(numbers, len(names)), strict=True))
