"""One conformance run, in a process of its own. It only talks: the dispatcher does the storing."""

import socket
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from typing import Any

from curveproof.conformance.report.model import Report
from curveproof.conformance.run.runner import Plan, Run
from curveproof.conformance.transports.http import HttpTransport, parse_endpoint
from curveproof.engine.errors import CurveproofError
from curveproof.service.addresses import AddressRules
from curveproof.service.work.child import Parent, become_child

SHORTEST_SECRET = 8
OUR_OWN_TEXT = {"id", "curve", "op", "flags", "result", "verdict", "seed", "policy", "in"}


@dataclass(frozen=True)
class Order:
    endpoint: str
    plan: Plan
    headers: Mapping[str, str] = field(repr=False)
    rules: AddressRules
    timeout: float
    proxy: str | None


def _hide(value: Any, secrets: list[str]) -> Any:
    """An endpoint may echo its headers back, in an error for instance."""
    if isinstance(value, dict):
        return {k: v if k in OUR_OWN_TEXT else _hide(v, secrets) for k, v in value.items()}
    if isinstance(value, list):
        return [_hide(item, secrets) for item in value]
    for secret in secrets if isinstance(value, str) else ():
        value = value.replace(secret, "[hidden]")
    return value


def _listening(addresses: list[str], port: int) -> str:
    """The first address that answers: localhost is often ::1 as well as 127.0.0.1."""
    for address in addresses[:-1]:
        with suppress(OSError), socket.create_connection((address, port), timeout=3):
            return address
    return addresses[-1]


def _check(order: Order, pipe: Connection) -> Report:
    url = parse_endpoint(order.endpoint)
    addresses = order.rules.resolve(url.raw_host.decode())
    port = url.port or (443 if url.scheme == "https" else 80)
    address = addresses[0] if order.proxy else _listening(addresses, port)
    transport = HttpTransport(order.endpoint, order.timeout, order.headers, address, order.proxy)
    with closing(transport):
        run = Run([transport], order.plan, progress=lambda done, total: pipe.send((done, total)))
        run.execute(keep=order.plan.seed == "0")  # other seeds must not fill the disk
        return run.report()


def perform(order: Order, pipe: Connection, parent: Parent) -> None:
    """Sends (done, total) pairs, then a Report, or a string that says why there is none."""
    become_child(parent)
    words = (word for value in order.headers.values() for word in value.split())
    secrets = [word for word in words if len(word) >= SHORTEST_SECRET]
    try:
        report = _check(order, pipe)
        pipe.send(Report.model_validate(_hide(report.model_dump(), secrets)) if secrets else report)
    except CurveproofError as error:
        pipe.send(_hide(str(error), secrets))
