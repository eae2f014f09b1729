"""Runs the shipped adapters, for the table of libraries."""

from collections.abc import Iterable
from typing import NamedTuple

from curveproof.conformance.report.forms.markdown import code, table
from curveproof.conformance.report.model import Report
from curveproof.conformance.run.options import Options

CURVES = ["P-256", "secp256k1", "X25519", "X448", "Ed25519", "Ed448"]


class Subject(NamedTuple):
    adapter: str
    policy: str = "default"  # the one named after the library's own rules

    @property
    def file_name(self) -> str:
        return f"{self.adapter.replace(':', '-')}.json"

    def options(self, curves: list[str]) -> Options:
        return Options(adapter=self.adapter, policy=[self.policy], curves=curves or CURVES)


SUBJECTS = [
    Subject("cryptography"),
    Subject("ecdsa"),
    Subject("coincurve", "bitcoin"),
    Subject("libsodium", "libsodium"),
    Subject("openssl"),
    Subject("node"),
    Subject("java"),
    Subject("go"),
    Subject("rust:p256"),
    Subject("rust:k256", "low-s"),
    Subject("rust:dalek"),
]


def library_tables(results: Iterable[tuple[Subject, Report]]) -> str:
    verdicts, choices = [], []
    stances = ["accepts", "accepts some", "rejects"]
    for subject, report in results:
        causes = ", ".join(f"{cause.id} ({cause.count})" for cause in report.causes)
        names = [code(subject.adapter), code(report.implementation), report.policy]
        verdicts.append([*names, report.verdict, f"{report.counts.total:,}", causes])
        flags = report.stances()
        choices.append([names[0], *(", ".join(flags.get(stance, ())) for stance in stances)])
    first = table(["Adapter", "Library", "Policy", "Verdict", "Cases", "Failures"], verdicts)
    return f"{first}\n\n{table(['Adapter', *map(str.capitalize, stances)], choices)}"
