"""Parts of an address that several routes take."""

from typing import Annotated

from fastapi import Path, Query

from app.web.visit import LARGEST_ID

Id = Annotated[int, Path(ge=1, le=LARGEST_ID)]
OptionalId = Annotated[int | None, Query(ge=1, le=LARGEST_ID)]
