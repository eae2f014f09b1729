"""A good point, in a SubjectPublicKeyInfo of which one field is damaged and the rest is not."""

from collections.abc import Iterator

from curveproof.vectors.encodings import der
from curveproof.vectors.encodings.der import BIT_STRING, NULL, OID, SEQUENCE, element
from curveproof.vectors.families import family
from curveproof.vectors.families.signature_encodings import (
    CONSTRUCTED,
    Spelling,
    ber_lengths,
    wrong_headers,
)
from curveproof.vectors.families.wording import counted
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.probes import Kind, Probe

A_NULL = element(NULL, b"")


def _damaged_headers(tag: int, contents: bytes) -> Iterator[Spelling]:
    """Those that keep the contents. `key_info` has the lengths that BER allows."""
    left_out = {"empty", *(name for name, _, _ in ber_lengths(tag, contents))}
    return (spelling for spelling in wrong_headers(tag, contents) if spelling[0] not in left_out)


def _damaged_sequences(first: bytes, second: bytes) -> Iterator[Spelling]:
    yield from _damaged_headers(SEQUENCE, first + second)
    yield "leading-null", "starts with a NULL", element(SEQUENCE, A_NULL + first + second)
    yield "middle-null", "has a NULL as a middle member", element(SEQUENCE, first + A_NULL + second)
    yield "extra-null", "ends with a NULL", element(SEQUENCE, first + second + A_NULL)
    yield "extra-zeros", "ends with two zero bytes", element(SEQUENCE, first + second + bytes(2))
    yield "nested", "is inside another", element(SEQUENCE, element(SEQUENCE, first + second))


def _damaged_oids(whole: bytes) -> Iterator[Spelling]:
    contents = whole[2:]
    yield from wrong_headers(OID, contents)
    padded = contents[:1] + b"\x80" + contents[1:]
    yield "padded-arc", "has an arc that starts with the byte 80", element(OID, padded)
    yield "open-arc", "ends in the middle of an arc", element(OID, contents + b"\x81")
    yield "null", "is replaced by a NULL", A_NULL
    yield "missing", "is missing", b""


def _damaged_strings(point: bytes) -> Iterator[Spelling]:
    yield from _damaged_headers(BIT_STRING, b"\0" + point)
    for unused in (8, 128):
        yield f"unused-{unused}", f"declares {unused} unused bits", _string(unused, point)
    inner = _string(0, point)
    yield "constructed", "is constructed, of one part", element(BIT_STRING | CONSTRUCTED, inner)


def _string(unused: int, point: bytes) -> bytes:
    return element(BIT_STRING, bytes([unused]) + point)


@family(Kind.KEY_INFO)
def key_info_field(ctx: SearchContext) -> Iterator[Probe]:
    algorithm, curve, point, _ = der.named_key(ctx.curve.oid or "", ctx.subgroup_point())
    identifier, string = element(SEQUENCE, algorithm + curve), _string(0, point)

    def with_names(names: bytes) -> bytes:
        return element(SEQUENCE, element(SEQUENCE, names) + string)

    for name, what, data in _damaged_sequences(identifier, string):
        yield Probe(f"outer/{name}", f"The outer SEQUENCE {what}.", data=data)
    for name, what, wrong in _damaged_sequences(algorithm, curve):
        data = element(SEQUENCE, wrong + string)
        yield Probe(f"algorithm/{name}", f"The AlgorithmIdentifier {what}.", data=data)
    for name, what, wrong in _damaged_oids(algorithm):
        comment = f"The algorithm's OID {what}."
        yield Probe(f"algorithm-oid/{name}", comment, data=with_names(wrong + curve))
    for name, what, wrong in _damaged_oids(curve):
        comment = f"The curve's OID {what}."
        yield Probe(f"curve-oid/{name}", comment, data=with_names(algorithm + wrong))
    for name, what, wrong in _damaged_strings(point):
        data = element(SEQUENCE, identifier + wrong)
        yield Probe(f"key/{name}", f"The BIT STRING {what}.", data=data)


@family(Kind.KEY_INFO)
def unused_bits(ctx: SearchContext) -> Iterator[Probe]:
    """DER wants unused bits to be zero, and some parsers clear them. That changes only an odd y."""
    points = (ctx.mul_base(k) for k in ctx.scalars())
    ending_in_zeros = next(point for point in points if point[-1] % 8 == 0)
    ending_in_one = next(point for point in points if point[-1] % 2 == 1)
    for name, bits, point, unused in (
        ("zero/1", "it is zero", ending_in_zeros, 1),
        ("zero/3", "they are zeros", ending_in_zeros, 3),
        ("set/1", "it is set", ending_in_one, 1),
        ("set/7", "the last is set", ending_in_one, 7),
    ):
        key = der.named_key(ctx.curve.oid or "", point)._replace(unused_bits=unused)
        comment = f"The BIT STRING declares {counted(unused, 'unused bit')}, and {bits}."
        yield Probe(name, comment, data=key.write())
