"""Runs the shipped adapters, for the table of libraries."""

from collections.abc import Iterable
from contextlib import ExitStack, closing
from typing import NamedTuple

from curveproof.conformance.adapters.support.programs import prepare_adapter
from curveproof.conformance.check import check
from curveproof.conformance.protocol.messages import handshake
from curveproof.conformance.report.forms.markdown import code, table
from curveproof.conformance.report.model import Report
from curveproof.conformance.run.options import Options, Origin
from curveproof.conformance.run.plan import Plan
from curveproof.conformance.run.runner import Progress
from curveproof.conformance.transports.command import CommandTransport

CURVES = ["P-256", "secp256k1", "X25519", "X448", "Ed25519", "Ed448"]


class Library(NamedTuple):
    adapter: str
    policy: str = "default"  # the one named after the library's own rules

    @property
    def file_name(self) -> str:
        return f"{self.adapter.replace(':', '-')}.json"

    def supported(self, curves: list[str]) -> list[str]:
        """Those of `curves` on which the library has an operation."""
        with ExitStack() as cleanup:
            program = prepare_adapter(self.adapter, cleanup)
            with closing(CommandTransport(program.command, folder=program.folder)) as transport:
                hello = handshake(transport)
        plan = Plan(curves=curves)
        suites = hello.offers(plan.suites(), plan.named_curves())
        return list(dict.fromkeys(curve.name for curve, _ in suites))

    def check(self, curves: list[str], progress: Progress) -> Report | None:
        """None if the library has none of the curves. By default they are the six of CURVES."""
        if not (supported := self.supported(curves or CURVES)):
            return None
        options = Options(adapter=self.adapter, policy=[self.policy], curves=supported)
        return check(options, Origin(), progress)


LIBRARIES = [
    Library("cryptography"),
    Library("ecdsa"),
    Library("coincurve", "bitcoin"),
    Library("pycryptodome"),
    Library("libsodium", "libsodium"),
    Library("openssl"),
    Library("node"),
    Library("java"),
    Library("go"),
    Library("rust:p256"),
    Library("rust:k256", "low-s"),
    Library("rust:dalek"),
    Library("libgcrypt"),
]


def library_tables(results: Iterable[tuple[Library, Report]]) -> str:
    verdicts, choices = [], []
    stances = ["accepts", "accepts some", "rejects"]
    for library, report in results:
        causes = ", ".join(f"{cause.id} ({cause.count})" for cause in report.causes)
        names = [code(library.adapter), code(report.implementation), report.policy]
        verdicts.append([*names, report.verdict, f"{report.counts.total:,}", causes])
        flags = report.stances()
        choices.append([names[0], *(", ".join(flags.get(stance, ())) for stance in stances)])
    first = table(["Adapter", "Library", "Policy", "Verdict", "Cases", "Failures"], verdicts)
    return f"{first}\n\n{table(['Adapter', *map(str.capitalize, stances)], choices)}"
