"""Runs the shipped adapters, for the table of libraries and the results board."""

from collections.abc import Iterable, Sequence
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
from curveproof.vectors.operations import check_operation_name

CURVES = ["P-256", "secp256k1", "X25519", "X448", "Ed25519", "Ed448"]
OTHER_CURVES = ["ristretto255", "decaf448", "bls12-381-g1"]  # for a library with none of those


class Library(NamedTuple):
    adapter: str
    policy: str = "default"  # the one named after the library's own rules

    @property
    def file_name(self) -> str:
        return f"{self.adapter.replace(':', '-')}.json"

    def offered(self, curves: Sequence[str] = (), ops: Sequence[str] = ()) -> list[tuple[str, str]]:
        """The library's suites among these, by curve and operation. By default the curves are
        CURVES or, if it has none of them, OTHER_CURVES."""
        with ExitStack() as cleanup:
            program = prepare_adapter(self.adapter, cleanup)
            with closing(CommandTransport(program.command, folder=program.folder)) as transport:
                hello = handshake(transport)
        for names in [curves] if curves else [CURVES, OTHER_CURVES]:
            plan = Plan(curves=list(names))
            if suites := hello.offers(plan.suites(), plan.named_curves()):
                wanted = set(map(check_operation_name, ops))
                return [(curve.name, op) for curve, op in suites if op in wanted or not ops]
        return []

    def check(self, curves: Sequence[str], ops: Sequence[str], progress: Progress) -> Report | None:
        """None if the library has none of the suites."""
        if not (suites := self.offered(curves, ops)):
            return None
        # To name a curve or an operation that it lacks would put the run below the floor.
        options = Options(
            adapter=self.adapter,
            policy=[self.policy],
            curves=list(dict.fromkeys(curve for curve, _ in suites)),
            ops=sorted({op for _, op in suites}) if ops else [],
        )
        return check(options, Origin(), progress)


# A token is never run unless the user names it, so `pkcs11` is not here.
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
    Library("mbedtls"),
    Library("wolfssl"),
    Library("botan"),
    Library("bearssl"),
    Library("aws-lc"),
    Library("bouncycastle"),
    Library("noble"),
    Library("blst"),
    Library("arkworks"),
    Library("decaf"),
]


def find_library(adapter: str) -> Library:
    """With its own policy, if it has one. An argument such as a path does not change that."""
    policies = {library.adapter: library.policy for library in LIBRARIES}
    name = adapter.partition(":")[0]
    return Library(adapter, policies.get(adapter) or policies.get(name, "default"))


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
