"""Static files, compressed once and addressed so that browsers may keep them for good."""

import gzip
import hashlib
from functools import cache

from fastapi import APIRouter, Request, Response

from app.paths import STATIC

_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}
_FILES = {
    path.relative_to(STATIC).as_posix(): path
    for path in sorted(STATIC.rglob("*"))
    if path.suffix in _TYPES
}
# The stamp is in the path, not the query, so that relative imports between modules carry it too.
_STAMP = hashlib.sha256(b"".join(path.read_bytes() for path in _FILES.values())).hexdigest()[:10]

router = APIRouter()


def static_url(name: str) -> str:
    return f"/static/{_STAMP}/{name}"


@cache
def _body(name: str, zipped: bool) -> bytes:
    body = _FILES[name].read_bytes()
    return gzip.compress(body, compresslevel=6) if zipped else body


@router.get("/static/{stamp}/{name:path}")
async def static_file(request: Request, stamp: str, name: str) -> Response:
    if name not in _FILES:
        return Response("No such file.", 404, media_type="text/plain")
    suffix = _FILES[name].suffix
    zipped = suffix != ".woff2" and "gzip" in request.headers.get("accept-encoding", "")
    headers = {
        "cache-control": "public, max-age=31536000, immutable" if stamp == _STAMP else "no-cache",
        "vary": "accept-encoding",
    }
    if zipped:
        headers["content-encoding"] = "gzip"
    return Response(_body(name, zipped), headers=headers, media_type=_TYPES[suffix])
