"""Serving a course with uvicorn."""

import gc
import os
import socket

import uvicorn
from fastapi import FastAPI
from uvicorn.supervisors import Multiprocess

from app.errors import UserError
from app.services.tutor import Tutor
from app.settings import Settings
from app.web.site import create_site


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=4096)
    except OSError as error:
        raise UserError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. "
            "Choose another with --host or --port."
        ) from error


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def ready_site(tutor: Tutor | None = None) -> FastAPI:
    tutor = tutor or Tutor(Settings())
    tutor.library  # noqa: B018 - loaded before the first request
    site = create_site(tutor)
    # What start-up made lives for good, and walking it would pause every full collection.
    gc.freeze()
    return site


def run(tutor: Tutor, listener: socket.socket, workers: int = 1) -> None:
    site = ready_site(tutor) if workers == 1 else f"{__name__}:ready_site"
    config = uvicorn.Config(
        site,
        factory=workers > 1,
        workers=workers,
        # Addresses hold set-up, join and reset secrets.
        access_log=False,
        log_level="warning",
        server_header=False,
        ws="none",
    )
    if workers == 1:
        uvicorn.Server(config).run([listener])
    else:
        os.environ["QTUTOR_DATA"] = str(tutor.settings.data)
        Multiprocess(config, sockets=[listener]).run()
