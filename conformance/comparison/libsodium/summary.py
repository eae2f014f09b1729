"""A comparison for the terminal."""

from collections.abc import Iterator
from itertools import groupby

from curveproof.conformance.comparison.libsodium.model import Comparison
from curveproof.conformance.text import counted, printable


def _lines(result: Comparison) -> Iterator[str]:
    yield f"libsodium {result.version}"
    yield f"{'':45}{'agreed':>9}{'deliberate':>12}{'disagreed':>11}"
    for function, rows in groupby(result.rows, lambda row: row.function):
        yield function
        for row in rows:
            yield f"  {row.path:43}{row.agreed:9}{row.deliberate:12}{row.disagreed:11}"
    yield ""
    yield "Deliberate differences, where the engine answers and libsodium does otherwise:"
    for reason, functions in result.differences.items():
        yield f"  {reason}: {', '.join(f'{name} ({n})' for name, n in functions.items())}"
    if result.missing:
        yield ""
        yield f"Not compared, since this build lacks them: {', '.join(result.missing)}"
    yield ""
    yield f"{'Microseconds a call':45}{'engine':>9}{'libsodium':>12}"
    for speed in result.speeds:
        yield f"  {speed.function:43}{speed.engine_us:9.1f}{speed.libsodium_us:12.1f}"
    for wrong in result.disagreements[:10]:
        yield ""
        yield f"Disagreement: {wrong.function} against {wrong.path}"
        yield f"  {wrong.id}"
        values = {**wrong.inputs, "engine": wrong.engine, "libsodium": wrong.libsodium}
        yield from (f"  {name:10}{value}" for name, value in values.items())
    disagreed = counted(sum(row.disagreed for row in result.rows), "disagreement")
    verdict = "PASS" if result.ok else "FAIL"
    yield ""
    yield f"{verdict}: {counted(result.compared, 'comparison')}, {disagreed}"


def summarise(result: Comparison) -> str:
    return "\n".join(map(printable, _lines(result)))
