"""Runs the engine's routines on batches of scalars and points."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from enum import StrEnum
from functools import cached_property, lru_cache, partial
from itertools import chain, count, product, takewhile
from operator import call
from struct import iter_unpack
from typing import NamedTuple

from curveproof.engine import _native
from curveproof.engine.curves import REJECTED, Curve, Model, Point
from curveproof.engine.curves.endomorphisms import find_endomorphism
from curveproof.engine.curves.fields import byte_length
from curveproof.engine.errors import CurveproofError

BACKENDS = ("auto", "portable", "adx", "ifma")  # as cp_backend: each needs more of the processor
THREADS = os.cpu_count() or 1
SMALLEST_SHARE = 512  # multiplications that are worth starting a thread for
QUICK_ROUTINES = ("mul", "mul_cleared")  # whose default is complete, and not the fastest
HALF_BITS = 128  # of ladder2's scalars


class Domain(StrEnum):
    """Where an algorithm is sure to answer. Elsewhere it gives the right point or REJECTED."""

    ALL = "all"  # in the order of cp_domain
    KEYS = "keys"  # scalars in [1, n), and points that the cofactor does not kill
    GENERIC = "generic"  # the cofactor kills none of p, q, p + q and p - q


class Algorithm(NamedTuple):
    routine: str
    name: str
    operands: str
    constant_time: bool
    domain: Domain


def available_backends() -> tuple[str, ...]:
    return BACKENDS[1 : _native.best_backend() + 1]


class Engine:
    """One curve on one back end: the given one, else CURVEPROOF_BACKEND, else the fastest.

    A user's own curve always gets the portable one, whose modulus is set at run time.
    """

    def __init__(self, curve: Curve, backend: str | None = None) -> None:
        backend = backend or os.environ.get("CURVEPROOF_BACKEND") or "auto"
        if backend != "auto" and backend not in available_backends():
            choices = ", ".join(available_backends())
            raise CurveproofError(f"no back end {backend!r} on this machine; it has {choices}")
        if curve.family == "custom":
            backend = "portable"
        self.curve = curve
        self.handle = self._open(backend, b"")
        if psi := find_endomorphism(curve, partial(self.run, algorithm="fixed-window")):
            self.handle = self._open(backend, psi.to_bytes(curve.field))
        self.backend = BACKENDS[_native.backend(self.handle)]

    def _open(self, backend: str, psi: bytes) -> "_native.Handle":
        curve, field = self.curve, self.curve.field
        p, order, cofactor = (
            number.to_bytes(byte_length(number))
            for number in (field.p, curve.order, curve.cofactor)
        )
        return _native.open_curve(
            BACKENDS.index(backend),
            list(Model).index(curve.model),
            field.degree,
            p,
            order,
            cofactor,
            field.to_bytes(curve.a) + field.to_bytes(curve.b) + curve.generator[1:],
            psi,
        )

    @cached_property
    def algorithms(self) -> list[Algorithm]:
        """Those that run on this curve. A routine's first is its default."""
        found = takewhile(bool, (_native.algorithm(self.handle, index) for index in count()))
        return [Algorithm(*entry[:4], list(Domain)[entry[4]]) for entry in found if entry]

    @cached_property
    def _quickest(self) -> dict[str, str]:
        names = {algorithm[:2] for algorithm in self.algorithms}
        # An affine table repays its inversion in a large field, unless there are eight lanes.
        affine = ("bcln-affine",) if self.curve.field.size > 32 and self.backend != "ifma" else ()
        faster = product(QUICK_ROUTINES, ("bcln", *affine, "gls"))
        return dict(pair for pair in faster if pair in names)

    def run(
        self,
        routine: str,
        *,
        k: Sequence[int] = (),
        l: Sequence[int] = (),
        p: Sequence[Point] = (),
        q: Sequence[Point] = (),
        algorithm: str | None = None,
    ) -> list[Point]:
        """One result per case. The time depends on the longest scalar, if that is longer than n.

        With no `algorithm`, the fastest goes first, and the default redoes what that rejects.
        """
        quick = None if algorithm else self._quickest.get(routine)
        out = self._run_in_threads(routine, algorithm or quick, k, l, p, q)
        results, tags = self._split(out), out[:: len(self.curve.generator)]
        if quick and REJECTED in tags:
            again = [index for index, tag in enumerate(tags) if tag == REJECTED]
            scalars, points = [k[i] for i in again], [p[i] for i in again]
            redone = self._run_in_threads(routine, None, scalars, (), points, ())
            for index, point in zip(again, self._split(redone), strict=True):
                results[index] = point
        return results

    def _split(self, records: bytes) -> list[Point]:
        return list(chain.from_iterable(iter_unpack(f"{len(self.curve.generator)}s", records)))

    def _run_in_threads(
        self,
        routine: str,
        algorithm: str | None,
        k: Sequence[int],
        l: Sequence[int],
        p: Sequence[Point],
        q: Sequence[Point],
    ) -> bytes:
        cases = max(len(k), len(p))
        share = max(-(-cases // THREADS), SMALLEST_SHARE) if k else cases
        if cases <= share:
            return self.packed_call(routine, algorithm, k, l, p, q)()
        parts = (slice(at, at + share) for at in range(0, max(cases, len(l), len(q)), share))
        *others, ours = (
            self.packed_call(routine, algorithm, k[s], l[s], p[s], q[s]) for s in parts
        )
        with ThreadPoolExecutor(len(others)) as pool:
            theirs, last = pool.map(call, others), ours()
            return b"".join([*theirs, last])

    def packed_call(
        self,
        routine: str,
        algorithm: str | None,
        k: Sequence[int] = (),
        l: Sequence[int] = (),
        p: Sequence[Point] = (),
        q: Sequence[Point] = (),
    ) -> Callable[[], bytes]:
        """The operands as bytes, ready for one thread to run. It gives the records end to end."""
        usual = 1 << HALF_BITS - 1 if routine == "ladder2" else self.curve.order
        bits = max((usual, *k, *l)).bit_length()
        width = (bits + 7) // 8
        return partial(
            _native.run,
            self.handle,
            routine,
            algorithm,
            max(len(k), len(p)),
            bits,
            b"".join([scalar.to_bytes(width) for scalar in k]),
            b"".join([scalar.to_bytes(width) for scalar in l]),
            b"".join(p),
            b"".join(q),
        )


@lru_cache(maxsize=256)
def engine_for(curve: Curve) -> Engine:
    return Engine(curve)
