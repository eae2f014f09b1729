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
from curveproof.vectors.judging.twists import has_point_with
from curveproof.vectors.search.algebra import inverse
from curveproof.vectors.search.probes import Message, Probe
from curveproof.vectors.search.randomness import Stream

T = TypeVar("T")

# A search whose draws succeed one time in 2^b gives up after PATIENCE 2^b. On a catalogue curve
# that happens with probability e^-PATIENCE; on a toy curve, what it looks for may not exist.
PATIENCE = 32
POOL_SIZE = 16
WORTH_A_BATCH = ("mul", "mul_double", "ladder")


def first(attempts: Iterable[T | None], bits: int) -> T | None:
    """The first attempt that is not None, where about one in 2^bits is. It may give up."""
    return next(filter(None, islice(attempts, PATIENCE << bits)), None)


def first_where(draws: Iterable[T], wanted: Callable[[T], bool], bits: int) -> T | None:
    """The first draw that is wanted, where about one in 2^bits is. It may give up."""
    return next(filter(wanted, islice(draws, PATIENCE << bits)), None)


class PostponedError(Exception):
    """Stops a job of `SearchCache.batched` until its argument, a request, has been answered."""


class SearchCache:
    """What the suites of one curve and seed share, so that it is computed once.

    It lives in one process's memory, and holds searches' results. Finished suites are cached on
    disk by conformance/run/cache.py.
    """

    def __init__(self, curve: Curve, seed: str) -> None:
        self.curve = curve
        self.seed = seed
        self.answers: requests.Answers = {}
        self.logs: dict[Point, int] = {}  # of the multiples of G made so far
        self.made: dict[Any, Any] = {}  # the results of searches

    def stream(self, label: str) -> Stream:
        """Each label has its own, so that a new case changes no other."""
        return Stream(self.seed, self.curve.name, label)

    def context(self, label: str, postpones: bool = False) -> "SearchContext":
        return SearchContext(self, self.stream(label), postpones)

    def once(self, label: str, make: Callable[["SearchContext"], T]) -> T:
        """Calls `make` with the label's context, or gives what that call gave before."""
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
                if index in done:
                    continue
                try:
                    done[index] = job(self.context(label, postpones=True))
                except PostponedError as postponed:
                    pending.append(postponed.args[0])
            requests.answer(self.curve, pending, self.answers)
        return [done[index] for index in range(len(jobs))]

    @cached_property
    def pool(self) -> list[Point]:
        """A few random points of the subgroup, which save most cases a multiplication."""
        ctx = self.context("pool")
        return [ctx.mul_base(ctx.scalar()) for _ in range(POOL_SIZE)]


search_cache_for = lru_cache(maxsize=2)(SearchCache)


class SearchContext:
    """A curve's arithmetic and one random stream.

    On a Montgomery curve points have an x only, and can be multiplied but not added.
    """

    def __init__(self, cache: SearchCache, rng: Stream, postpones: bool = False) -> None:
        self.postpones = postpones
        self.cache = cache
        self.curve = cache.curve
        self.field = cache.curve.field
        self.n = cache.curve.order
        self.rng = rng

    def run(self, request: requests.Request) -> Point:
        """The engine's answer to the request."""
        if request not in self.cache.answers:
            routine = request[0]
            if self.postpones and routine in WORTH_A_BATCH:
                raise PostponedError(request)
            requests.answer(self.curve, [request], self.cache.answers)
        return self.cache.answers[request]

    def product(self, k: int, point: Point) -> requests.Request:
        """The request for [k]point."""
        if self.curve.model is Model.MONTGOMERY:
            return requests.ladder(k, point)
        return requests.mul(k, point)

    def mul(self, k: int, point: Point) -> Point:
        return self.run(self.product(k, point))

    def mul_base(self, k: int) -> Point:
        """[k]G, whose logarithm is then in `cache.logs`."""
        k %= self.n
        if self.curve.model is Model.MONTGOMERY:
            point = self.mul(k, self.curve.generator)
        else:
            point = self.run(requests.mul_base(k))
        self.cache.logs[point] = k
        return point

    def divide(self, point: Point, k: int) -> Point:
        """[1/k]point, for a point of the subgroup."""
        return self.mul(inverse(k, self.n), point)

    def ratio(self, top: int, bottom: int) -> int:
        """top/bottom modulo n. Dividing by zero gives zero."""
        return top * inverse(bottom, self.n) % self.n

    def add(self, p: Point, q: Point) -> Point:
        return self.run(requests.add(p, q))

    def negate(self, point: Point) -> Point:
        return self.run(requests.sub(self.curve.neutral, point))

    def in_subgroup(self, point: Point) -> bool:
        return self.curve.cofactor == 1 or self.mul(self.n, point) == self.curve.neutral

    def lift(self, u: Element, tag: int = EVEN) -> Point | None:
        """A point whose x is u, or on an Edwards curve whose y is. `tag` picks one of the two."""
        curve = self.curve
        u %= self.field.p
        if not has_point_with(curve, u):
            return None
        if curve.model is Model.MONTGOMERY:
            return curve.point(u)
        x, y = (0, u) if curve.model is Model.EDWARDS else (u, 0)
        point = self.run(requests.decode(curve.point(x, y, tag)))
        return point if point[0] == AFFINE else None

    def x(self, point: Point) -> int:
        """The point's x as a number. In F_p², its first part."""
        x, _ = self.curve.coordinates(point)
        return parts(x)[0]

    def encode(self, point: Point) -> bytes:
        return encode_point(self.curve, point)

    def scalar(self) -> int:
        """A random number in [1, n - 1]."""
        return 1 + self.rng.below(self.n - 1)

    def scalars(self) -> Iterator[int]:
        while True:
            yield self.scalar()

    def element(self) -> Element:
        """A random element of the field."""
        c0 = self.rng.below(self.field.p)
        return c0 if self.field.degree == 1 else Gaussian(c0, self.rng.below(self.field.p))

    def elements(self) -> Iterator[Element]:
        while True:
            yield self.element()

    def rootless(self) -> Element | None:
        """A random nonzero value that `lift` refuses. As an x, it is one of the twist."""
        return first_where(self.elements(), lambda u: bool(u) and not self.lift(u), 2)

    def subgroup_point(self) -> Point:
        """One of a few random points, whose logarithms are in `cache.logs`."""
        return self.rng.choice(self.cache.pool[::2])

    def other_point(self) -> Point:
        """Like `subgroup_point`, but never a point that it gives."""
        return self.rng.choice(self.cache.pool[1::2])

    def log(self, point: Point) -> int | None:
        """The logarithm of a point that `subgroup_point` or `other_point` gave, or else None."""
        return self.cache.logs[point] if point in self.cache.pool else None

    def message(self, hash_name: str = "", size: int = 12) -> Message:
        """A random message, hashed with the curve's usual hash unless another is named."""
        hash_name = hash_name or usual_hash(self.curve)
        msg = self.rng.take(size)
        return Message(hash_name, digest_of(hash_name, msg), msg)

    def messages(self, hash_name: str = "") -> Iterator[Message]:
        while True:
            yield self.message(hash_name)

    def k(self, probe: Probe) -> int:
        """The probe's scalar, or else a random one."""
        return self.scalar() if probe.k is None else probe.k

    def p(self, probe: Probe) -> bytes:
        """The probe's point as an input, or else a random one."""
        if probe.data is not None:
            return probe.data
        return self.encode(probe.p or self.subgroup_point())
