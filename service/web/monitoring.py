"""JSON logs and Prometheus metrics. Both name a request by its route: a run's id is a secret."""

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
    shared: dict[str, Any] = {"namespace": "curveproof", "registry": CollectorRegistry()}
    ProcessCollector(registry=shared["registry"])
    requests = Counter("requests", "Requests answered.", ["route", "status"], **shared)
    seconds = Histogram("request_seconds", "Time to answer.", ["route"], **shared)
    runs = Gauge("runs", "Stored runs.", ["status"], **shared)

    @app.before_request
    def start_clock() -> None:
        g.started = perf_counter()

    def record(method: str, route: str, status: int, elapsed: float) -> None:
        requests.labels(route, status).inc()
        seconds.labels(route).observe(elapsed)
        facts = {"method": method, "route": route, "status": status}
        log.info("request", extra={**facts, "ms": round(1000 * elapsed, 1)})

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
        return Response(generate_latest(shared["registry"]), content_type=CONTENT_TYPE_PLAIN_0_0_4)

    return record
