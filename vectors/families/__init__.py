"""Families of inputs. A family is one decorated function, whose name goes into its cases' ids.

A family proposes inputs and never sets a verdict: the operation derives that.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from curveproof.engine.curves import Curve
from curveproof.vectors.discovery import import_all
from curveproof.vectors.search.context import SearchCache, SearchContext
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.targets import Target

Search = Callable[[SearchContext], Iterator[Probe]]


def stream_label(family_name: str, gives: Kind) -> str:
    """Names a family's random stream, so renaming a family or a kind changes inputs."""
    return f"{family_name} {gives.name}"


@dataclass(frozen=True)
class Family:
    name: str
    gives: Kind
    search: Search
    seeded: bool = True
    target: Target | None = None

    @property
    def label(self) -> str:
        return stream_label(self.name, self.gives)

    def probes(self, ctx: SearchContext) -> list[Probe]:
        if self.seeded:
            return list(self.search(ctx))
        return list(_for_every_seed(self.search, ctx.curve))


@lru_cache(maxsize=64)
def _for_every_seed(search: Search, curve: Curve) -> tuple[Probe, ...]:
    """A SearchCache lasts for one seed, and these probes are worth keeping for longer."""
    return tuple(search(SearchCache(curve, "").context("")))


def family(
    gives: Kind, name: str = "", seeded: bool = True, target: Target | None = None
) -> Callable[[Search], Family]:
    """Makes a family of a function that yields probes of the kind `gives`.

    `name` is the function's unless given; families that give different kinds may share one.
    A family that is not `seeded` makes no free choice, so all seeds share its probes.
    `target` is that of every probe that states none of its own.
    """

    def decorate(search: Search) -> Family:
        return Family(name or search.__name__.replace("_", "-"), gives, search, seeded, target)

    return decorate


@cache
def all_families() -> list[Family]:
    """Random cases first: when those fail, the rest says little."""
    values = (value for module in import_all(__name__) for value in vars(module).values())
    found = dict.fromkeys(value for value in values if isinstance(value, Family))
    return sorted(found, key=lambda family: family.gives is not Kind.RANDOM)
