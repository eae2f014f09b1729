"""Inputs with nothing special about them."""

from collections.abc import Iterator

from curveproof.vectors.families import family
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.probes import Kind, Probe
from curveproof.vectors.search.targets import Target


@family(Kind.RANDOM, target=Target.NOTHING)
def random(ctx: SearchContext) -> Iterator[Probe]:
    for draw in range(24):
        yield Probe(f"draw-{draw}", "The inputs are random.")


@family(Kind.NO_INPUTS, target=Target.NOTHING)
def call(ctx: SearchContext) -> Iterator[Probe]:
    for draw in range(24):
        yield Probe(f"draw-{draw}", "The call has no inputs.")
