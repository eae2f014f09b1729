"""One conformance run, in a process of its own. It only talks: the dispatcher does the storing."""

import socket
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection

from curveproof.conformance.report.model import Report
from curveproof.conformance.run.runner import Plan, Run
from curveproof.conformance.transports.http import HttpTransport, parse_endpoint
from curveproof.engine.errors import CurveproofError
from curveproof.service.addresses import AddressRules
from curveproof.service.work.child import Parent, become_child


@dataclass(frozen=True)
class Order:
    endpoint: str
    plan: Plan
    headers: Mapping[str, str] = field(repr=False)
    rules: AddressRules
    timeout: float
    proxy: str | None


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
        plan = order.plan
        run = Run([transport], plan, progress=lambda done, total: pipe.send((done, total)))
        # Other seeds and curves must not fill the disk.
        run.execute(keep=plan.seed == "0" and not plan.own_curve)
        report = run.report()
    if plan.cases or plan.shard:
        report.supported_suites = run.supported_suites
    return report


def perform(order: Order, pipe: Connection, parent: Parent) -> None:
    """Sends (done, total) pairs, then a Report, or a string that says why there is none."""
    become_child(parent)
    try:
        pipe.send(_check(order, pipe))
    except CurveproofError as error:
        pipe.send(str(error))
