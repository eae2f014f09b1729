"""The tools with which a family looks for inputs, and an operation builds them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any, TypeVar

from curveproof.engine.curves import AFFINE, EVEN, Curve, Model, Point
from curveproof.engine.curves.fields import Element, Gaussian, parts
from curveproof.vectors.encodings.digests import digest_of, usual_hash
from curveproof.vectors.encodings.points import encode_point
from curveproof.vectors.judging import requests
from curveproof.vectors.search.algebra import inverse, is_square
from curveproof.vectors.search.probes import Message, Probe
from curveproof.vectors.search.randomness import Stream

T = TypeVar("T")

# A search whose draws succeed one time in 2^b gives up after PATIENCE 2^b. On a catalogue curve
# that happens with probability e^-PATIENCE; on a toy curve, what it looks for may not exist.
PATIENCE = 32
POOL_SIZE = 16
WORTH_A_BATCH = ("mul", "mul_double", "ladder")


def first(found: Iterable[T | None], bits: int) -> T | None:
    """The first true value, where one draw in 2^bits gives one."""
    return next(filter(None, islice(found, PATIENCE << bits)), None)


def _other_squared(curve: Curve, u: Element) -> Element:
    """The square of the coordinate that goes with u, times some square."""
    if curve.model is Model.EDWARDS:
        square = u * u % curve.field.p
        return (square - 1) * (curve.b * square - curve.a)
    if curve.model is Model.MONTGOMERY:
        return ((u + curve.a) * u + 1) * u * curve.b
    return (u * u + curve.a) * u + curve.b


class PostponedError(Exception):
    """A patient context lacks the answer to the request that is the argument."""


class SearchCache:
    """What the suites of one curve and seed share, so that it is computed once."""

    def __init__(self, curve: Curve, seed: str) -> None:
        self.curve = curve
        self.seed = seed
        self.answers: requests.Answers = {}
        self.logs: dict[Point, int] = {}  # of the multiples of G made so far
        self.made: dict[Any, Any] = {}

    def context(self, label: str, patient: bool = False) -> "SearchContext":
        """Each family and case has its own stream, so adding one changes no other."""
        return SearchContext(self, Stream(self.seed, self.curve.name, label), patient)

    def once(self, label: str, make: Callable[["SearchContext"], T]) -> T:
        if (label, make) not in self.made:
            self.made[label, make] = make(self.context(label))
        made: T = self.made[label, make]
        return made

    def batched(self, jobs: Sequence[tuple[str, Callable[["SearchContext"], T]]]) -> list[T]:
        """Runs each job with its label's context, and the multiplications of all in batches.

        A job that needs a product is dropped, and run again from its start once that is known.
        """
        done: dict[int, T] = {}
        while len(done) < len(jobs):
            pending = []
            for index, (label, job) in enumerate(jobs):
                try:
                    if index not in done:
                        done[index] = job(self.context(label, patient=True))
                except PostponedError as postponed:
                    pending.append(postponed.args[0])
            requests.answer(self.curve, pending, self.answers)
        return [done[index] for index in range(len(jobs))]

    @cached_property
    def pool(self) -> list[Point]:
        ctx = self.context("pool")
        return [ctx.mul_base(ctx.scalar()) for _ in range(POOL_SIZE)]


search_cache_for = lru_cache(maxsize=2)(SearchCache)


class SearchContext:
    """On a Montgomery curve points have an x only, and can be multiplied but not added."""

    def __init__(self, cache: SearchCache, rng: Stream, patient: bool = False) -> None:
        self.patient = patient
        self.cache = cache
        self.curve = cache.curve
        self.field = cache.curve.field
        self.n = cache.curve.order
        self.rng = rng

    def run(self, request: requests.Request) -> Point:
        if request not in self.cache.answers:
            if self.patient and request[0] in WORTH_A_BATCH:
                raise PostponedError(request)
            requests.answer(self.curve, [request], self.cache.answers)
        return self.cache.answers[request]

    def product(self, k: int, point: Point) -> requests.Request:
        return (requests.ladder if self.curve.model is Model.MONTGOMERY else requests.mul)(k, point)

    def mul(self, k: int, point: Point) -> Point:
        return self.run(self.product(k, point))

    def mul_base(self, k: int) -> Point:
        if self.curve.model is Model.MONTGOMERY:
            point = self.mul(k % self.n, self.curve.generator)
        else:
            point = self.run(requests.mul_base(k % self.n))
        self.cache.logs[point] = k % self.n
        return point

    def divide(self, point: Point, k: int) -> Point:
        """Within the subgroup."""
        return self.mul(inverse(k, self.n), point)

    def ratio(self, top: int, bottom: int) -> int:
        """Modulo n; zero if `bottom` is."""
        return top * inverse(bottom, self.n) % self.n

    def add(self, p: Point, q: Point) -> Point:
        return self.run(requests.add(p, q))

    def negate(self, point: Point) -> Point:
        return self.run(requests.sub(self.curve.neutral, point))

    def in_subgroup(self, point: Point) -> bool:
        return self.curve.cofactor == 1 or self.mul(self.n, point) == self.curve.neutral

    def lift(self, u: Element, tag: int = EVEN) -> Point | None:
        """A point whose x is u; on an Edwards curve, whose y is u."""
        curve, u = self.curve, u % self.field.p
        if not is_square(self.field, _other_squared(curve, u)):
            return None
        if curve.model is Model.MONTGOMERY:
            return curve.point(u)
        x, y = (0, u) if curve.model is Model.EDWARDS else (u, 0)
        point = self.run(requests.decode(curve.point(x, y, tag)))
        return point if point[0] == AFFINE else None

    def x(self, point: Point) -> int:
        """In F_p², its first part."""
        return parts(self.curve.coordinates(point)[0])[0]

    def encode(self, point: Point) -> bytes:
        return encode_point(self.curve, point)

    def scalar(self) -> int:
        return 1 + self.rng.below(self.n - 1)

    def scalars(self) -> Iterator[int]:
        return iter(self.scalar, None)

    def element(self) -> Element:
        c0 = self.rng.below(self.field.p)
        return c0 if self.field.degree == 1 else Gaussian(c0, self.rng.below(self.field.p))

    def elements(self) -> Iterator[Element]:
        return iter(self.element, None)

    def rootless(self) -> Element | None:
        """A random value that `lift` refuses: for an x, one of the twist."""
        return first((None if self.lift(u) else u for u in self.elements()), 2)

    def subgroup_point(self) -> Point:
        """One of a few random ones, whose logarithms are in `cache.logs`."""
        return self.rng.choice(self.cache.pool[::2])

    def other_point(self) -> Point:
        """As `subgroup_point`, but never one of those."""
        return self.rng.choice(self.cache.pool[1::2])

    def log(self, point: Point) -> int | None:
        """Of a point that `subgroup_point` or `other_point` gave."""
        return self.cache.logs[point] if point in self.cache.pool else None

    def message(self, hash_name: str = "", size: int = 12) -> Message:
        hash_name, msg = hash_name or usual_hash(self.curve), self.rng.take(size)
        return Message(hash_name, digest_of(hash_name, msg), msg)

    def messages(self, hash_name: str = "") -> Iterator[Message]:
        return iter(lambda: self.message(hash_name), None)

    def k(self, probe: Probe) -> int:
        return self.scalar() if probe.k is None else probe.k

    def p(self, probe: Probe) -> bytes:
        """The probe's point as an input."""
        return self.encode(probe.p or self.subgroup_point()) if probe.data is None else probe.data
