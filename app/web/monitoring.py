"""Logs and metrics. A request is known by its route, since its address may hold a secret."""

import logging
import os
import sys
from collections.abc import Callable
from datetime import UTC, datetime
from time import perf_counter

import orjson
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.services import backups
from app.services.tutor import Tutor
from app.settings import Settings

log = logging.getLogger(__name__)


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage().strip(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return orjson.dumps(line).decode()


def start_logging(settings: Settings) -> None:
    handler = logging.StreamHandler(sys.stderr)
    plain = logging.Formatter("%(asctime)s %(levelname)s %(message)s")
    handler.setFormatter(_JsonLines() if settings.log_format == "json" else plain)
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.getLogger("app").setLevel(logging.INFO)


class Metrics:
    """One process's figures. Its id is a label, so that those of several can be added up."""

    def __init__(self, tutor: Tutor) -> None:
        from prometheus_client import CollectorRegistry, Gauge, Histogram, ProcessCollector

        self._registry, self._worker = CollectorRegistry(), str(os.getpid())
        ProcessCollector(registry=self._registry)
        self._seconds = Histogram(
            "qtutor_request_seconds",
            "The time taken to reply.",
            ["worker", "method", "route", "status"],
            buckets=(0.005, 0.025, 0.1, 0.25, 1, 5),
            registry=self._registry,
        )

        def gauge(name: str, meaning: str, value: Callable[[], float]) -> None:
            made = Gauge(name, meaning, ["worker"], registry=self._registry)
            made.labels(self._worker).set_function(value)

        waiting = "Changes queued for the database."
        gauge("qtutor_writes_waiting", waiting, lambda: tutor.database.writes_waiting)
        gauge(
            "qtutor_last_backup_timestamp_seconds",
            "When the newest daily backup was made, or 0.",
            lambda: backups.last_daily(tutor.settings) or 0,
        )

    def count(self, method: str, route: str, status: int, seconds: float) -> None:
        self._seconds.labels(self._worker, method, route, status).observe(seconds)

    def as_text(self) -> bytes:
        from prometheus_client import generate_latest

        return generate_latest(self._registry)


class Monitor:
    """Times each request. It is added only where logs or metrics of requests are wanted."""

    def __init__(self, app: ASGIApp, tutor: Tutor) -> None:
        self.app = app
        self._logs = tutor.settings.log_requests
        self._metrics = tutor.part(Metrics) if tutor.settings.metrics_token else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began, status = perf_counter(), 500

        async def note_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self.app(scope, receive, note_status)
        finally:
            if scope["type"] == "http":
                self._record(scope, status, perf_counter() - began)

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        route = getattr(scope.get("route"), "path", "unknown")
        method = scope["method"] if scope["method"] in ("GET", "HEAD", "POST") else "other"
        if self._metrics:
            self._metrics.count(method, route, status, seconds)
        if self._logs:
            fields = {"method": method, "route": route, "status": status}
            fields["milliseconds"] = round(1000 * seconds, 1)
            log.info("%s %s %s %s ms", *fields.values(), extra={"fields": fields})
