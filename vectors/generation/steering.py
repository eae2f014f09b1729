"""Ways to build an operation's inputs so that a chosen number, or chosen bytes, turn up in it.

The operation's own builders do the work. Which of the ways puts the value where the caller wants
it, in an input, an intermediate or the result, is for the caller to try.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from curveproof.engine.curves import Curve
from curveproof.vectors.encodings.digests import digest_of, usual_hash
from curveproof.vectors.judging.judgement import Inputs
from curveproof.vectors.operations import Operation
from curveproof.vectors.operations.declaration import InputBuilder
from curveproof.vectors.search import forging
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.probes import Kind, Message, Probe
from curveproof.vectors.search.quantities import point_with, quantities

# Each takes values that would all do, and uses the first that it can.
Steer = Callable[[SearchContext, Iterator[Any]], Inputs | None]
MakeProbe = Callable[[SearchContext, Iterator[Any]], Probe | None]

_probe = partial(Probe, "", "")


def _as_scalar(ctx: SearchContext, values: Iterator[int]) -> Probe:
    return _probe(k=next(values))


def _as_second_scalar(ctx: SearchContext, values: Iterator[int]) -> Probe:
    return _probe(k=ctx.scalar(), l=next(values))


def _as_first_scalar(ctx: SearchContext, values: Iterator[int]) -> Probe:
    return _probe(k=next(values), l=ctx.scalar())


def _as_element(ctx: SearchContext, values: Iterator[int]) -> Probe:
    return _probe(a=next(values) % max(ctx.field.p, ctx.n))


def _as_s(ctx: SearchContext, values: Iterator[int]) -> Probe:
    result = ctx.mul_base(ctx.scalar())
    return _probe(signed=forging.with_s(ctx, result, ctx.message(), next(values)))


def _as_inverse_of_s(ctx: SearchContext, values: Iterator[int]) -> Probe | None:
    inverse = next(values) % ctx.n
    return _as_s(ctx, iter([pow(inverse, -1, ctx.n)])) if inverse else None


def _as_coordinate(name: str, ctx: SearchContext, values: Iterator[int]) -> Probe | None:
    reduced = (value % ctx.field.p for value in values)
    point = point_with(ctx, quantities(ctx.curve)[name].solve, reduced)
    return _probe(p=point) if point else None


def _digest_of_number(ctx: SearchContext, values: Iterator[int]) -> Message:
    return forging.chosen_digest(ctx, next(values) % 2 ** ctx.n.bit_length())


def _digest_of_bytes(ctx: SearchContext, values: Iterator[bytes]) -> Message:
    return Message(usual_hash(ctx.curve), next(values))


def _message_of_bytes(ctx: SearchContext, values: Iterator[bytes]) -> Message:
    hash_name, msg = usual_hash(ctx.curve), next(values)
    return Message(hash_name, digest_of(hash_name, msg), msg)


def _to_sign(
    message: Callable[[SearchContext, Iterator[Any]], Message],
) -> list[tuple[Kind, MakeProbe]]:
    """Probes for signing this message, and for verifying its signature."""

    def signing(ctx: SearchContext, values: Iterator[Any]) -> Probe:
        return _probe(message=message(ctx, values))

    def verifying(ctx: SearchContext, values: Iterator[Any]) -> Probe:
        return _probe(signed=forging.with_key(ctx, ctx.scalar(), message(ctx, values)))

    return [(Kind.SIGNING, signing), (Kind.SIGNATURE, verifying)]


def _as_eddsa_message(ctx: SearchContext, values: Iterator[bytes]) -> Probe:
    key_size = ctx.field.p.bit_length() // 8 + 1
    return _probe(inputs={"private": ctx.rng.take(key_size), "msg": next(values)})


def _steers(operation: Operation, makers: list[tuple[Kind, MakeProbe]]) -> list[Steer]:
    def steer(
        make: MakeProbe, builder: InputBuilder, ctx: SearchContext, values: Iterator[Any]
    ) -> Inputs | None:
        probe = make(ctx, values)
        return builder.build(ctx, probe) if probe else None

    return [
        partial(steer, make, builder)
        for kind, make in makers
        for builder in operation.builders
        if kind in builder.kinds
    ]


def steers_for_number(curve: Curve, operation: Operation, modulus: int) -> list[Steer]:
    """For a scalar if the modulus is the group's order, and for a coordinate otherwise."""
    makers: list[tuple[Kind, MakeProbe]] = []
    if modulus == curve.order:
        makers += [(Kind.SUM, _as_first_scalar), (Kind.SUM, _as_second_scalar)]
        makers += [(Kind.SCALAR, _as_scalar), (Kind.SIGNATURE, _as_s), *_to_sign(_digest_of_number)]
        makers += [(Kind.SIGNATURE, _as_inverse_of_s), (Kind.SCALAR_RESULT, _as_element)]
    if curve.field.degree == 1:
        makers += [(Kind.FIELD_RESULT, _as_element), (Kind.FIELD_SQUARE, _as_element)]
        # ECDSA's r is a scalar, but is set through R's x.
        names = ["x"] if modulus == curve.order else ["x", "y"]
        for name in filter(quantities(curve).__contains__, names):
            make = partial(_as_coordinate, name)
            makers += [(Kind.POINT, make), (Kind.RESULT, make)]
    return _steers(operation, makers)


def steers_for_bytes(operation: Operation) -> list[Steer]:
    """For a message or a digest."""
    makers = [*_to_sign(_message_of_bytes), *_to_sign(_digest_of_bytes)]
    return _steers(operation, [*makers, (Kind.EDDSA_MESSAGE, _as_eddsa_message)])
