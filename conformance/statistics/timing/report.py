"""A timing report, format 1."""

from typing import Literal, Self

from pydantic import BaseModel, computed_field

from curveproof.conformance.statistics.timing.stopwatch import Method
from curveproof.conformance.text import counted
from curveproof.vectors.release import RELEASE

Verdict = Literal["pass", "fail", "error"]
EXIT_STATUS: dict[Verdict, int] = {"pass": 0, "fail": 1, "error": 2}
IN_WORDS: dict[Verdict, str] = {
    "fail": "a leak in",
    "error": "could not measure",
    "pass": "no leak seen in",
}

# "No leak seen" is worth saying only if a difference of this share of a call would have been seen.
USEFUL_SHARE = 0.05


def duration(ns: float, sign: str = "") -> str:
    """Such as "1.25 µs". With the sign "+", a positive time has one too."""
    for unit, size in (("s", 1e9), ("ms", 1e6), ("µs", 1e3)):
        if abs(ns) >= 0.9995 * size:
            return f"{ns / size:{sign}.3g} {unit}"
    return f"{ns:{sign}.0f} ns"


class ClassResult(BaseModel):
    """The three times are None if there were too few pairs."""

    name: str
    description: str
    pairs: int
    difference_ns: float | None = None  # the median of special minus control
    interval_ns: tuple[float, float] | None = None
    visible_ns: int | None = None  # the smallest difference that would have been seen
    leak: bool = False
    retested: bool = False  # it was a suspect, and these figures are from the fresh data alone
    rare: bool = False  # it does not count towards the suite's `visible_ns`


class SuiteResult(BaseModel):
    curve: str
    op: str
    verdict: Verdict
    error: str | None = None
    call_ns: int | None = None
    visible_ns: int | None = None  # the largest of its classes'
    classes: list[ClassResult] = []

    @classmethod
    def judged(cls, curve: str, op: str, call_ns: int, classes: list[ClassResult]) -> Self:
        suite = cls(curve=curve, op=op, verdict="error", call_ns=call_ns, classes=classes)
        limits = [each.visible_ns for each in classes if not each.rare]
        if None not in limits:
            suite.visible_ns = max(filter(None, limits), default=None)
        if any(each.leak for each in classes):
            suite.verdict = "fail"
        elif suite.visible_ns is None:
            suite.error = "there was time for too few pairs; give more --seconds"
        elif suite.visible_ns > USEFUL_SHARE * call_ns:
            suite.error = (
                f"only a difference of {duration(suite.visible_ns)} would have been seen, which is"
                f" over {USEFUL_SHARE:.0%} of a call's {duration(call_ns)};"
                " give more --seconds, a quieter machine, or finer `ns`"
            )
        else:
            suite.verdict = "pass"
        return suite

    def with_share(self, ns: float, sign: str = "") -> str:
        """Such as "66 ns (0.20%)", where the share is of a call's time."""
        share = f" ({ns / self.call_ns:{sign}.2%})" if self.call_ns else ""
        return duration(ns, sign) + share

    @property
    def summary(self) -> str:
        if self.verdict == "error":
            return f"could not measure: {self.error}"
        call = f"A call takes {duration(self.call_ns or 0)}"
        if self.verdict == "fail":
            leaks = sum(each.leak for each in self.classes)
            return f"LEAK in {leaks} of {len(self.classes)} classes. {call}."
        visible = self.with_share(self.visible_ns or 0)
        return f"no leak seen. {call}, and a difference of {visible} would have been seen."


class TimingReport(BaseModel):
    format: Literal[1] = 1
    release: str = RELEASE
    implementation: dict[str, str] = {}  # its name and version
    method: Method | None = None
    seconds: float
    error: str | None = None  # why the run did not start, or did not finish
    suites: list[SuiteResult] = []

    @computed_field  # type: ignore[prop-decorator]
    @property
    def verdict(self) -> Verdict:
        verdicts = {suite.verdict for suite in self.suites}
        if "fail" in verdicts:
            return "fail"
        return "pass" if verdicts == {"pass"} and not self.error else "error"

    @property
    def summary(self) -> str:
        verdicts = [suite.verdict for suite in self.suites]
        counts = [
            f"{words} {counted(verdicts.count(verdict), 'suite')}"
            for verdict, words in IN_WORDS.items()
            if verdict in verdicts
        ]
        return f"{self.verdict.upper()}: {'; '.join(filter(None, [*counts, self.error]))}"

    def to_json(self) -> bytes:
        return self.model_dump_json(indent=1).encode() + b"\n"
