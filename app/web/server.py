"""Serving a course with uvicorn."""

import gc
import os
import signal
import socket
import sys

import uvicorn
from fastapi import FastAPI
from uvicorn.supervisors import Multiprocess

from app.errors import UserError
from app.services.tutor import Tutor
from app.settings import Settings
from app.web import memory
from app.web.addresses import own_address
from app.web.monitoring import start_logging
from app.web.site import create_site

DRAIN_SECONDS = 20
# Longer than a proxy keeps an idle connection, or it could send a post down one that is closing.
KEEP_ALIVE_SECONDS = 125
OPEN_FILES_WANTED = 16_384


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
    return own_address(*listener.getsockname()[:2])


def ready_site(tutor: Tutor | None = None) -> FastAPI:
    tutor = tutor or Tutor(Settings.read())
    start_logging(tutor.settings)
    memory.keep_flat()
    tutor.library  # noqa: B018 - loaded before the first request
    site = create_site(tutor)
    # What start-up made lives for good, and walking it would pause every full collection.
    gc.freeze()
    gc.enable()
    gc.set_threshold(10_000)
    # Each statement gives up the interpreter lock, and would wait 5 ms for a dashboard's thread.
    sys.setswitchinterval(0.0002)
    return site


def _allow_many_connections() -> None:
    """The usual limit, 1,024 open files, is fewer than one hall's browsers."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        most = OPEN_FILES_WANTED if hard == resource.RLIM_INFINITY else hard
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(most, OPEN_FILES_WANTED)), hard))


def run(tutor: Tutor, listener: socket.socket, workers: int = 1) -> None:
    settings = tutor.settings
    _allow_many_connections()
    # uvicorn raises the signal again once it has drained, which would skip all tidying up.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    config = uvicorn.Config(
        ready_site(tutor) if workers == 1 else f"{__name__}:ready_site",
        factory=workers > 1,
        workers=workers,
        # Addresses hold set-up, join and reset secrets.
        access_log=False,
        log_config=None,
        log_level="warning",
        server_header=False,
        ws="none",
        backlog=4096,
        proxy_headers=bool(settings.trusted_proxies),
        forwarded_allow_ips=settings.trusted_proxies,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=DRAIN_SECONDS,
        # A worker loads the course before it first answers the supervisor.
        timeout_worker_healthcheck=60,
    )
    if workers == 1:
        uvicorn.Server(config).run([listener])
    else:
        start_logging(settings)
        gc.enable()
        tutor.database.disconnect()
        os.environ.update(QTUTOR_DATA=str(settings.data), QTUTOR_HOST=settings.host)
        Multiprocess(config, sockets=[listener]).run()
