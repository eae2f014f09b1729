"""JSON logs and Prometheus metrics.

Both name a request by its route and not by its URL, which may hold a run's secret id.
"""

import logging
from time import perf_counter
from typing import Any, get_args

from flask import Flask, Response, g, request
from prometheus_client import (
    CONTENT_TYPE_PLAIN_0_0_4,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)

from curveproof.service.runs import Status
from curveproof.service.web.repeats import Recorder
from curveproof.service.web.state import service

log = logging.getLogger("curveproof.requests")


def install_monitoring(app: Flask) -> Recorder:
    """Records every request, and adds /metrics. Returns the function that records one."""
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    common: dict[str, Any] = {"namespace": "curveproof", "registry": registry}
    requests = Counter("requests", "Requests answered.", ["route", "status"], **common)
    seconds = Histogram("request_seconds", "Time to answer.", ["route"], **common)
    runs = Gauge("runs", "Stored runs.", ["status"], **common)

    @app.before_request
    def start_clock() -> None:
        g.started = perf_counter()

    def record(method: str, route: str, status: int, elapsed: float) -> None:
        requests.labels(route, status).inc()
        seconds.labels(route).observe(elapsed)
        ms = round(1000 * elapsed, 1)
        log.info("request", extra={"method": method, "route": route, "status": status, "ms": ms})

    @app.after_request
    def stop_clock(response: Response) -> Response:
        route = str(request.url_rule or "unknown")
        record(request.method, route, response.status_code, perf_counter() - g.started)
        return response

    @app.get("/metrics")
    def metrics() -> Response:
        counts = service().runs.counts()
        for status in get_args(Status):
            runs.labels(status).set(counts.get(status, 0))
        return Response(generate_latest(registry), content_type=CONTENT_TYPE_PLAIN_0_0_4)

    return record
